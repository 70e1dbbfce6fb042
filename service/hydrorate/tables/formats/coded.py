"""A GIS field's codes, and the labels that they stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable


def labels_of(pairs: Iterable[tuple[object, object]]) -> dict[str, str]:
    """By the code as text, a whole number both as 2 and as 2.0.

    A code with several labels, as subtypes may give it, has them all, and so names no one choice.
    """
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for code, label in pairs:
        if code is not None and isinstance(label, str) and label.strip():
            whole = re.fullmatch(r"(-?\d+)(\.0)?", str(code))
            for spelling in (whole[1], f"{whole[1]}.0") if whole else (str(code),):
                found[spelling][label] = None
    return {code: " or ".join(labels) for code, labels in found.items()}
