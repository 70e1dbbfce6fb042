"""A design as an EPA SWMM model that settles to its steady flows.

It reports on the last ten minutes. An off-site inflow adds what it adds to the design's peak, which
may be less than its own. A sag with a `bypass_to` overflows by an outlet at `curb_height`. Names
are cut to 40 characters that SWMM can read, and numbered where it would confuse two.
"""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from importlib.metadata import version

import numpy as np

from hydrorate.engine.units import HOUR
from hydrorate.errors import Refused
from hydrorate.inlets import INLETS
from hydrorate.inlets import glossary as g
from hydrorate.inlets.design import Design
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.street import HEC22
from hydrorate.inlets.swmm.export_network import LEAST_DROP, Node, safe_names, sketch
from hydrorate.inlets.swmm.export_parts import Parts, numbers
from hydrorate.inlets.swmm.export_road import RoadNetwork
from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.own_rule import LEAST_FLOW, own_capture
from hydrorate.inlets.swmm.patch import patch
from hydrorate.inlets.swmm.usages import usages_of
from hydrorate.models.registry import default_registry

_HEADINGS = {
    "OPTIONS": "Option Value",
    "JUNCTIONS": "Name Elevation MaxDepth InitDepth SurDepth Aponded",
    "OUTFALLS": "Name Elevation Type",
    "STORAGE": "Name Elevation MaxDepth InitDepth Shape Coefficient Exponent Area",
    "CONDUITS": "Name From To Length Roughness InOffset OutOffset",
    "OUTLETS": "Name From To Offset Type Coefficient Exponent",
    "XSECTIONS": "Link Shape Geometry",
    "STREETS": "Name Tcrown Hcurb Sx% n a W Sides",
    "INLETS": "Name Type Parameters",
    "INLET_USAGE": "Conduit Inlet Node Number %Clogged Qmax aLocal wLocal Placement",
    "INFLOWS": "Node Constituent TimeSeries Type Mfactor Sfactor Baseline",
    "REPORT": "Option Value",
    "COORDINATES": "Node X Y",
}
# Under kinematic wave routing the engine makes water in a pond that has an inlet. Without the
# damping and the limit, flows in the short conduits keep swinging by up to 15%.
_ROUTING = (
    "FLOW_ROUTING DYNWAVE",
    "INERTIAL_DAMPING FULL",
    "NORMAL_FLOW_LIMITED SLOPE",
    "ALLOW_PONDING YES",
    "ROUTING_STEP 1",
    "VARIABLE_STEP 0.5",
    "LENGTHENING_STEP 4",
)
_PONDED_AREA = 10.0
_START = datetime(2000, 1, 1)
_SEWER_BELOW, _SEWER_ASIDE = 1.5, 8.0
# A pond's area is such that its inflow would fill it in this many seconds. With an overflow that
# passes that inflow at this share of the curb's height over it, steps of a second are stable.
_FILLING, _OVERFLOW_HEAD = 120.0, 0.01
_SLOWEST = 0.05
_AGREEMENT = 0.02
# The engine cuts a long line, and would read its rest as data.
_WIDEST = 96


@np.errstate(all="ignore")
def write(design: Design) -> bytes:
    return _Model(design).content()


class _Model:
    def __init__(self, design: Design) -> None:
        self._design, placed = design, design.placed
        self._network = sketch(design) if placed is None else RoadNetwork(design, placed)
        self._metre, self._cumec = self._network.metre, self._network.cumec
        self._parts = Parts(self._network.site, self._metre)
        self._lines: dict[str, list[str]] = defaultdict(list)
        self._enlarged: list[str] = []
        self._seconds: dict[Node, float] = defaultdict(float)
        self._add_gutters()
        self._add_inlets()
        self._add_crossings()
        handed_to = set(self._network.crossings.values())
        for end in self._network.ends:
            self._add_node("OUTFALLS", end, "FREE" if end in handed_to else "NORMAL")
        self._add_options()

    def content(self) -> bytes:
        body = "".join(
            f"\n[{name}]\n;;{heading}\n" + "".join(f"{line}\n" for line in self._lines[name])
            for name, heading in _HEADINGS.items()
            if self._lines[name]
        ).encode()
        body, with_curves = self._with_curves(body)
        differences, count = list(self._differences(InpFile(body))), len(self._network.ids)
        made = f"hydrorate {version('hydrorate')} ({self._design.model.id})"
        block = [f"{key.capitalize()}: {it}" for key, it in self._design.title.items() if it]
        title = [
            "[TITLE]",
            *(_printable(it)[:_WIDEST] for it in block[:1]),
            f"Street inlets at steady design flow, by {made}",
            f"Inlets at which SWMM's own rule is over 2% from the design's: {len(differences)} "
            f"of {count}",
            "The comments under [TITLE] in the input file say how the model was made",
        ]
        notes = (*block, *self._notes(), *with_curves, *differences, *self._notes_on_inlets())
        return "".join(f"{line}\n" for line in (*title, *_comments(notes))).encode() + body

    def _with_curves(self, body: bytes) -> tuple[bytes, list[str]]:
        """SWMM knows no cap, so long depressed openings on grade get the design's own rule."""
        inp = InpFile(body)
        long = [it for it in usages_of(inp) if it.inlet and it.inlet.has_long_opening(inp.metres)]
        if not long:
            return body, []
        chosen, registry = self._design.options[LONG_OPENINGS], default_registry()
        patched = patch(inp, long, registry.get(INLETS.name, HEC22), chosen, registry)
        conduits = " ".join(it["conduit"] for it in patched.inlets if it["curve"])
        return patched.inp, [
            "Depressed openings of 10 ft (3.05 m) or more have the design's capture, with "
            f"long_openings={chosen}, as a curve that holds for their present grade and section. "
            f"They are on these conduits: {conduits}"
        ]

    def _add_node(self, section: str, node: Node, rest: str) -> None:
        self._lines[section] += _comments(node.notes)
        self._lines[section].append(f"{node.name} {node.level / self._metre:.9f} {rest}")
        place = numbers(node.x / self._metre, node.y / self._metre)
        self._lines["COORDINATES"].append(f"{node.name} {place}")
        if node.inflow > 1e-12:
            flow = numbers(node.inflow / self._cumec)
            self._lines["INFLOWS"].append(f'{node.name} FLOW "" FLOW 1 1 {flow}')

    def _add_junction(self, node: Node) -> None:
        self._add_node("JUNCTIONS", node, numbers(0, 0, 0, _PONDED_AREA / self._metre**2))

    def _add_crossings(self) -> None:
        """A dummy conduit hands on all that reaches it. Its size and fall are nominal."""
        for upper, lower in self._network.crossings.items():
            self._add_junction(upper)
            offset = max(lower.level + LEAST_DROP - upper.level, 0.0)
            length = abs(upper.y - lower.y) + abs(upper.level - lower.level) + 1
            size = numbers(length / self._metre, 0.016, offset / self._metre, 0)
            self._lines["CONDUITS"].append(f"{upper.name} {upper.name} {lower.name} {size}")
            self._lines["XSECTIONS"].append(f"{upper.name} DUMMY 0 0 0 0")

    def _add_gutters(self) -> None:
        gutters, streets = self._network.gutters, dict[str, str]()
        channels = self._parts.channels(gutters, self._network.sections)
        for gutter, channel in zip(gutters, channels, strict=True):
            name, length = gutter.upper.name, gutter.length * math.hypot(1, gutter.grade)
            self._add_junction(gutter.upper)
            size = numbers(length / self._metre, channel.manning_n, 0, 0)
            self._lines["CONDUITS"].append(f"{name} {name} {gutter.lower.name} {size}")
            if channel.is_ditch:
                shape = f"TRAPEZOIDAL {channel.size}"
            else:
                shape = f"STREET {streets.setdefault(channel.size, f'Street{len(streets) + 1}')}"
            self._lines["XSECTIONS"].append(f"{name} {shape}")
            self._enlarged += [name] * bool(channel.enlarged)
            travel = length / max(channel.velocity, _SLOWEST)
            self._seconds[gutter.upper] = self._seconds[gutter.lower] + travel
        self._lines["STREETS"] = [f"{name} {size}" for size, name in streets.items()]

    def _add_inlets(self) -> None:
        network, used = self._network, []
        for row, entry in enumerate(network.entries):
            try:
                used.append(((entry, self._parts.design(row)), self._parts.usage(row)))
            except Refused as refusal:
                raise refusal.within(network.called(row)) from None
        designs = dict.fromkeys(design for design, _ in used)
        texts = (entry or f"Inlet{number}" for number, (entry, _) in enumerate(designs, 1))
        names = dict(zip(designs, safe_names(texts), strict=True))
        for (entry, lines), name in names.items():
            if entry and entry != name:
                self._lines["INLETS"] += _comments([f"{entry[:80]!r} in the catalogue"])
            self._lines["INLETS"] += [f"{name} {it}" for it in lines]
        conduits = {it.inlet: it.upper.name for it in network.gutters}
        for row, (design, usage) in enumerate(used):
            node = network.inlets[row]
            aside = node.y + (_SEWER_ASIDE if node.y > 0 else -_SEWER_ASIDE)
            sewer = Node(f"{node.name}:sewer", node.x, aside, node.level - _SEWER_BELOW)
            self._add_node("OUTFALLS", sewer, "FREE")
            placement = "ON_SAG" if network.in_sag[row] else "ON_GRADE"
            self._lines["INLET_USAGE"].append(
                f"{conduits[row]} {names[design]} {sewer.name} {usage} {placement}"
            )
            if network.in_sag[row]:
                self._add_pond(row, node)

    def _add_pond(self, row: int, node: Node) -> None:
        network, metre = self._network, self._metre
        flow, depth = max(network.total[row], LEAST_FLOW), max(network.depth[row], 0.001)
        area, deepest = _FILLING * flow / depth, 1 + 5 * depth
        if row in network.spills:
            curb = network.site[g.CURB_HEIGHT][row]
            rate = flow / (_OVERFLOW_HEAD * curb) * metre / self._cumec
            self._lines["OUTLETS"].append(
                f"{node.name} {node.name} {network.spills[row].name} {numbers(curb / metre)} "
                f"FUNCTIONAL/DEPTH {numbers(rate, 1)}"
            )
        shape = f"{numbers(deepest / metre)} 0 FUNCTIONAL 0 0 {numbers(area / metre**2)}"
        self._add_node("STORAGE", node, shape)

    def _add_options(self) -> None:
        settling = 2 * max(self._seconds.values()) + _FILLING * (30 + 5 * len(self._network.spills))
        end = _START + timedelta(hours=math.ceil(settling / HOUR))
        self._lines["OPTIONS"] = [
            f"FLOW_UNITS {'CMS' if self._design.options.units == 'si' else 'CFS'}",
            *_ROUTING,
            *_moment("START", _START),
            *_moment("REPORT_START", end - timedelta(minutes=10)),
            *_moment("END", end),
            "REPORT_STEP 00:01:00",
        ]
        self._lines["REPORT"] = ["NODES ALL", "LINKS ALL"]

    def _notes(self) -> Iterator[str]:
        yield (
            "Inflows are the design storm's steady runoff, and the report covers the last ten "
            "minutes. Inlet X is on a conduit at its design grade that ends at node X, and drains "
            "to the outfall X:sewer, whose level is nominal. Streets are one-sided."
        )
        if self._design.placed is not None:
            yield (
                "X coordinates are stations. Levels are each gutter's own, except where it is "
                "nearly level, where they follow the least grade that the design counts."
            )
        else:
            yield "The table has no profile, so all lengths, levels and coordinates are nominal."
        if self._network.in_sag.any():
            yield (
                "A sag is a storage node of nominal area. SWMM's rules set its depth, and so any "
                "overflow. They differ from the design's for depressed, clogged and combination "
                "inlets, and between weir and orifice flow, where a grate's flow may keep "
                "swinging. Flanking inlets work here, where the design's pond does without them."
            )
        if self._parts.assumed:
            names = ", ".join(sorted(self._parts.assumed))
            yield f"These were blank somewhere, and have nominal values there: {names}."
        if self._enlarged:
            yield (
                "These conduits are deeper or wider than the design's section, so that SWMM "
                f"carries all their water as the design does: {' '.join(self._enlarged)}"
            )

    def _differences(self, inp: InpFile) -> Iterator[str]:
        """SWMM's rule on the file as written, at the design's flow."""
        network = self._network
        for row, usage in enumerate(usages_of(inp)):
            if usage.inlet is None or network.total[row] < LEAST_FLOW:
                continue
            clean = own_capture(usage.inlet, self._metre, network.total[row : row + 1])[0]
            swmms, ours = clean * (1 - usage.line.value(4) / 100), network.captured[row]
            if not abs(swmms - ours) <= _AGREEMENT * ours:
                yield (
                    f"{network.names[row]}: SWMM captures {swmms / self._cumec:.4g} where the "
                    f"design has {ours / self._cumec:.4g}, which changes the flows below it. "
                    f"hydrorate's swmm job, with model={self._design.model.id}, puts the design's "
                    "rule in this file."
                )

    def _notes_on_inlets(self) -> Iterator[str]:
        network, verdicts = self._network, self._design.answer.verdicts
        for row, (name, text) in enumerate(zip(network.names, network.ids, strict=True)):
            if name != text:
                yield f"{name} is {network.called(row)}."
        if doubted := [network.names[row] for row in np.flatnonzero(verdicts.extrapolated)]:
            yield f"The design's answer is extrapolated at: {' '.join(doubted)}"


def _printable(text: str) -> str:
    return "".join(it if it.isprintable() else " " for it in text)


def _comments(notes: Iterable[str]) -> list[str]:
    return [f"; {line}" for note in notes for line in textwrap.wrap(_printable(note), _WIDEST)]


def _moment(name: str, moment: datetime) -> tuple[str, str]:
    return f"{name}_DATE {moment:%m/%d/%Y}", f"{name}_TIME {moment:%H:%M:%S}"
