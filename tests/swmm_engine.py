"""Building street models and running them in the real EPA SWMM engine."""

import math
import re
from typing import NamedTuple

import pytest
from swmm.toolkit import solver
from swmm.toolkit.shared_enum import NodeResult, ObjectType

from hydrorate import curb_inlet

GRATES = {
    "p-50": "P_BAR-50",
    "p-50x100": "P_BAR-50x100",
    "p-30": "P_BAR-30",
    "curved-vane": "CURVED_VANE",
    "tilt-45": "TILT_BAR-45",
    "tilt-30": "TILT_BAR-30",
    "reticuline": "RETICULINE",
    "generic": "GENERIC",
}


def design_lines(name, inlet):
    """The lines of [INLETS] for a dict of `capture`'s or `sag`'s inputs."""
    kind, length = inlet.get("inlet_type", "curb"), inlet["inlet_length"]
    if kind == "slotted":
        yield f"{name} SLOTTED {length} {inlet['slot_width']}"
    if kind in ("grate", "combination", "ditch"):
        grate = GRATES[inlet["grate_type"]]
        if grate == "GENERIC":
            grate += f" {inlet.get('open_ratio', 0.6)} {inlet.get('splash_velocity', '')}"
        size = f"{inlet.get('grate_length', length)} {inlet['grate_width']}"
        yield f"{name} {'DROP_GRATE' if kind == 'ditch' else 'GRATE'} {size} {grate}"
    if kind in ("curb", "combination"):
        throat = inlet.get("throat", "horizontal").upper()
        yield f"{name} CURB {length} {inlet.get('opening_height', 0.15)} {throat}"


def random_inlet(rng, kind, depressions=()):
    """Inputs of `capture` but the flow, in SI. Grates are of charted lengths."""
    inlet = {
        "inlet_type": kind,
        "longitudinal_slope": rng.uniform(0.004, 0.06),
        "manning_n": rng.uniform(0.012, 0.017),
        "inlet_length": rng.uniform(0.6, 3),
    }
    if kind in ("grate", "combination", "ditch"):
        inlet["grate_length" if kind == "combination" else "inlet_length"] = rng.uniform(0.45, 1.3)
        inlet |= {"grate_width": rng.uniform(0.3, 0.9), "grate_type": str(rng.choice([*GRATES]))}
        if inlet["grate_type"] == "generic":
            inlet |= {"splash_velocity": rng.uniform(1, 2.5)}
    if kind == "slotted":
        inlet["slot_width"] = rng.uniform(0.045, 0.07)
    if kind == "ditch":
        shape = {"ditch_width": rng.uniform(0.3, 1.5), "side_slope": rng.uniform(2, 6)}
        return inlet | shape | {"manning_n": rng.uniform(0.02, 0.05)}
    inlet["cross_slope"] = rng.uniform(0.015, 0.05)
    for depression in depressions:
        inlet |= {depression: rng.uniform(0.02, 0.06), "gutter_width": rng.uniform(0.45, 0.9)}
    return inlet


def street_model(inlets, flow_units="CFS", sides=1):
    """A chain of streets or ditches, each ending at an inlet with a sewer of its own.

    Each inlet is a dict of `capture`'s inputs, where `flow` is its own inflow to the whole street.
    It may also have SWMM's `count`, `cap`, `local_width` and the text of a street's `backing`.
    """
    feet = flow_units in ("CFS", "GPM", "MGD")
    run, crown, curb = (60, 80, 1.5) if feet else (20, 25, 0.45)
    sections = {name: [] for name in ("JUNCTIONS", "OUTFALLS", "CONDUITS", "XSECTIONS")}
    sections |= {name: [] for name in ("STREETS", "INLETS", "INLET_USAGE", "INFLOWS")}
    level = 100.0
    for index, inlet in enumerate([*inlets, inlets[-1]]):
        grade, last = inlet["longitudinal_slope"], index == len(inlets)
        sections["JUNCTIONS"].append(f"J{index} {level:.10f} 0")
        level -= grade * run
        sections["CONDUITS"].append(
            f"C{index} J{index} J{index + 1} {run * math.hypot(1, grade):.10f} "
            f"{inlet['manning_n']} 0 0"
        )
        if inlet.get("inlet_type") == "ditch":
            shape = "{ditch_width} {side_slope} {side_slope}".format(**inlet)
            sections["XSECTIONS"].append(f"C{index} TRAPEZOIDAL {2 * curb} {shape}")
        else:
            sections["XSECTIONS"].append(f"C{index} STREET S{index}")
            sections["STREETS"].append(
                f"S{index} {inlet.get('crown_width', crown)} {inlet.get('curb_height', curb)} "
                f"{100 * inlet['cross_slope']} {inlet['manning_n']} "
                f"{inlet.get('gutter_depression', 0)} {inlet.get('gutter_width', 0)} {sides}"
                f"{inlet.get('backing', '')}"
            )
        if last:
            sections["OUTFALLS"].append(f"J{index + 1} {level:.10f} NORMAL")
            break
        sections["OUTFALLS"].append(f"SEWER{index} 0 FREE")
        sections["INLETS"] += design_lines(f"I{index}", inlet)
        sections["INLET_USAGE"].append(
            f"C{index} I{index} SEWER{index} {inlet.get('count', 1)} "
            f"{100 * inlet.get('clogging', 0)} {inlet.get('cap', 0)} "
            f"{inlet.get('local_depression', 0)} "
            f"{inlet.get('local_width', inlet.get('gutter_width', 0))} ON_GRADE"
        )
        sections["INFLOWS"].append(f'J{index} FLOW "" FLOW 1 1 {inlet["flow"]}')
    options = [
        f"FLOW_UNITS {flow_units}",
        "FLOW_ROUTING STEADY",
        "START_DATE 01/01/2027",
        "END_DATE 01/01/2027",
        "END_TIME 00:05:00",
        "REPORT_STEP 00:01:00",
        "ROUTING_STEP 1",
    ]
    return "".join(
        f"[{name}]\n" + "".join(f"{line}\n" for line in lines) + "\n"
        for name, lines in {"OPTIONS": options, **sections}.items()
    ).encode()


def captured_flow(inp, folder):
    return captured_flows(inp, folder, ["SEWER0"])[0]


def sag_model(inlet, depth):
    """One inlet in a sag, in CMS, where an outfall holds the water at a depth."""
    street = {"longitudinal_slope": 0.05, "manning_n": 0.016, "flow": 0}
    lines = street_model([street | inlet], "CMS").decode().splitlines()
    kept = "\n".join(it for it in lines if not it.startswith(("J1 ", "C1 ", "J2 ")))
    return (
        kept.replace("[OUTFALLS]", f"[OUTFALLS]\nJ1 99 FIXED {99 + depth}")
        .replace("ON_GRADE", "ON_SAG")
        .replace("STEADY", "DYNWAVE")
        .encode()
    )


def captured_flows(inp, folder, sewers):
    """The steady flow into each named node, in the model's flow units."""
    return run_model(inp, folder, sewers).inflows


class Run(NamedTuple):
    """Of the named nodes at the last step; the continuity error in percent; and the report."""

    inflows: list
    depths: list
    continuity: float
    report: str


def run_model(inp, folder, names):
    path, report = folder / "model.inp", folder / "model.rpt"
    path.write_bytes(inp)
    solver.swmm_open(str(path), str(report), str(folder / "model.out"))
    try:
        solver.swmm_start(False)
        while solver.swmm_step():
            pass
        nodes = [solver.project_get_index(ObjectType.NODE, name) for name in names]
        inflows, depths = (
            [solver.node_get_result(node, result) for node in nodes]
            for result in (NodeResult.TOTAL_INFLOW, NodeResult.DEPTH)
        )
        solver.swmm_end()
        continuity = solver.swmm_get_mass_balance()[1]
    finally:
        solver.swmm_close()
    return Run(inflows, depths, continuity, report.read_text(errors="replace"))


def run_cleanly(inp, folder, names):
    run = run_model(inp, folder, names)
    assert not re.search("ERROR|WARNING", run.report)
    assert "No nodes were flooded" in run.report
    assert abs(run.continuity) < 1
    return run


def sewers(ids):
    return [f"{name}:sewer" for name in ids]


def notes(inp):
    return " ".join(it[2:] for it in inp.decode().splitlines() if it.startswith("; "))


def section(inp, name):
    """The items of each of its lines, by the first."""
    lines = inp.decode().partition(f"\n[{name}]\n")[2].partition("\n\n")[0].splitlines()
    return {key: rest for key, *rest in map(str.split, lines) if not key.startswith(";")}


def check_road(road, folder, inp=None):
    """Run a layout's export: the same captures, the same flow off each end, and no water lost."""
    table, inp = curb_inlet.layout(**road), inp or curb_inlet.layout(**road, format="inp")
    outfalls = [*section(inp, "OUTFALLS")]
    flows = dict(zip(outfalls, run_cleanly(inp, folder, outfalls).inflows, strict=True))
    # The engine captures nothing of under 0.001 cfs.
    least = 0.001 if road.get("units") == "us" else 0.001 * 0.3048**3
    captured = [flows[it] for it in sewers(table["id"])]
    assert captured == pytest.approx(list(table["captured"]), rel=0.02, abs=least)
    for end in ("start", "end"):
        leaving = sum(flow for name, flow in flows.items() if name.endswith(f":{end}"))
        assert leaving == pytest.approx(table[f"leaves_{end}"][0], rel=0.02, abs=least)
    entering = sum(float(it[-1]) for it in section(inp, "INFLOWS").values())
    assert sum(flows.values()) == pytest.approx(entering, rel=0.001)
    return table, inp
