"""Works out printed equations as a reviewer would, knowing nothing of hydraulics."""

import re

import numpy as np
from scipy.optimize import brentq

TOKEN = re.compile(r"[A-Za-z]\w*\(?|\d+\.?\d*|\S")
OVER = re.compile(r"(min|max) over x up to (\w+) of (.+)")
FUNCTIONS = {
    "min": np.minimum,
    "max": np.maximum,
    "sqrt": np.sqrt,
    "sum": np.sum,
    "over": lambda pick, top, f: pick(f(np.linspace(top / 2000, top, 2000))),
    "min_of": np.min,
    "max_of": np.max,
}


def as_python(text):
    if over := OVER.fullmatch(text):
        return f"over({over[1]}_of, {over[2]}, lambda x: {as_python(over[3])})"
    code = ""
    for token in TOKEN.findall(text):
        is_product = re.search(r"[\w)]$", code) and re.match(r"[\w(]", token)
        code += "*" * bool(is_product) + token.replace("^", "**")
    return code


def work_out(equations, given):
    """Every symbol that follows from `given`, by taking each step that has one unknown."""
    known = FUNCTIONS | given
    steps, needs = [], {}
    for left, right in (step.split(" = ") for each in equations for step in each.split("; ")):
        if function := re.fullmatch(r"(\w+)\((\w)\)", left):
            known[function[1]] = eval(f"lambda {function[2]}: {as_python(right)}", known)
            needs[function[1]] = symbols_in(right) - {function[2]}
        else:
            steps.append((left, right))

    def unknown_in(symbols):
        found = symbols - known.keys()
        return found.union(*(unknown_in(needs[it]) for it in symbols & needs.keys()))

    def take(left, right):
        unknown = unknown_in(symbols_in(left) | symbols_in(right))
        if len(unknown) != 1:
            return False
        [name] = unknown

        def gap(value):
            known[name] = value
            return eval(f"{as_python(left)} - ({as_python(right)})", known)

        is_explicit = left == name
        known[name] = eval(as_python(right), known) if is_explicit else brentq(gap, 1e-9, 1e3)
        return True

    while any(take(*step) for step in steps):
        pass
    return known


def symbols_in(text):
    over = OVER.fullmatch(text)
    found = set(re.findall(r"[A-Za-z]\w*", f"{over[2]} {over[3]}" if over else text))
    return found - {"x"} if over else found
