"""Building street models and running them in the real EPA SWMM engine."""

import math

from swmm.toolkit import solver
from swmm.toolkit.shared_enum import NodeResult, ObjectType


def street_model(inlets, flow_units="CFS", sides=1):
    """A chain of street conduits, each ending at a curb inlet with a sewer of its own.

    Each inlet is a dict of `capture`'s inputs, where `flow` is its own inflow to the whole street.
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
        sections["XSECTIONS"].append(f"C{index} STREET S{index}")
        sections["STREETS"].append(
            f"S{index} {crown} {curb} {100 * inlet['cross_slope']} {inlet['manning_n']} "
            f"{inlet.get('gutter_depression', 0)} {inlet.get('gutter_width', 0)} {sides}"
        )
        if last:
            sections["OUTFALLS"].append(f"J{index + 1} {level:.10f} NORMAL")
            break
        sections["OUTFALLS"].append(f"SEWER{index} 0 FREE")
        sections["INLETS"].append(f"I{index} CURB {inlet['inlet_length']} {curb} VERTICAL")
        sections["INLET_USAGE"].append(
            f"C{index} I{index} SEWER{index} 1 {100 * inlet.get('clogging', 0)} 0 "
            f"{inlet.get('local_depression', 0)} {inlet.get('gutter_width', 0)} ON_GRADE"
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


def captured_flows(inp, folder, sewers):
    """The steady flow into each named node, in the model's flow units."""
    path = folder / "model.inp"
    path.write_bytes(inp)
    solver.swmm_open(str(path), str(folder / "model.rpt"), str(folder / "model.out"))
    try:
        solver.swmm_start(False)
        while solver.swmm_step():
            pass
        nodes = [solver.project_get_index(ObjectType.NODE, name) for name in sewers]
        flows = [solver.node_get_result(node, NodeResult.TOTAL_INFLOW) for node in nodes]
        solver.swmm_end()
    finally:
        solver.swmm_close()
    return flows
