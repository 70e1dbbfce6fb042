"""Finding a SWMM model's inlets on grade, and the street or channel at each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Unreadable
from hydrorate.inlets.long_openings import is_long
from hydrorate.inlets.swmm import reasons
from hydrorate.inlets.swmm.designs import Design, design_of
from hydrorate.inlets.swmm.inp import InpFile, Line
from hydrorate.inlets.swmm.network import Network


class Section(NamedTuple):
    """One side of a street, or a channel, in the file's units and by the names of `capture`.

    `curb_height` and `full_depth`, that of the deepest water, are above the lowest point.
    """

    longitudinal_slope: float
    manning_n: float
    curb_height: float
    full_depth: float
    cross_slope: float | None = None
    crown_width: float | None = None
    gutter_depression: float = 0.0
    gutter_width: float = 0.0
    local_depression: float = 0.0
    local_width: float = 0.0
    ditch_width: float | None = None
    side_slope: float | None = None


class Inlet(NamedTuple):
    design: Design
    section: Section

    @property
    def is_depressed(self) -> bool:
        return bool(self.section.gutter_depression or self.section.local_depression)

    @property
    def is_plain_curb(self) -> bool:
        return self.design.inlet_type == "curb" and not self.is_depressed

    def has_long_opening(self, metres: float) -> bool:
        """`metres` is the file's unit of length."""
        return self.is_depressed and bool(is_long(self.design.opening_length * metres))


class Usage(NamedTuple):
    """A line of [INLET_USAGE]. With no `inlet`, `reasons` has why it must be left alone."""

    line: Line
    inlet: Inlet | None
    reasons: list[Remark]


def usages_of(inp: InpFile) -> Iterator[Usage]:
    network, streets, parts = Network(inp), inp.by_name("STREET"), defaultdict(list)
    for part in inp.sections["INLET"]:
        parts[part.key(0)].append(part)
    designs: dict[bytes, Design | Remark] = {}
    for line in inp.by_name("INLET_USAGE").values():
        if line.key(1) not in designs:
            designs[line.key(1)] = design_of(line.named(1, parts, "inlet"))
        yield _usage(line, designs[line.key(1)], network, streets)


def _usage(
    line: Line, design: Design | Remark, network: Network, streets: Mapping[bytes, Line]
) -> Usage:
    conduit, shape = line.named(0, network.conduits, "conduit"), network.shapes.get(line.key(0))
    if isinstance(design, Remark):
        return Usage(line, None, [design])
    in_ditch = design.inlet_type == "ditch"
    if shape is None or not (_is_ditch(shape) if in_ditch else shape.word(1, ["STREET"])):
        return Usage(line, None, [reasons.NOT_A_DITCH if in_ditch else reasons.NOT_A_STREET])
    placement = line.word(8, ("ON_GRADE", "ON_SAG")) if line.tokens[8:] else None
    if placement == "ON_SAG":
        return Usage(line, None, [reasons.PLACED_IN_SAG])
    if placement is None and network.ends_in_sag(conduit):
        return Usage(line, None, [reasons.FOUND_IN_SAG])
    if (grade := network.grade(conduit)) is None:
        return Usage(line, None, [reasons.NO_FALL])
    if in_ditch:
        section, remarks = _ditch(grade, conduit, shape)
    else:
        section, remarks = _street(grade, shape.named(2, streets, "street"), line, design)
    return Usage(line, Inlet(design, section), [*design.remarks, *remarks])


def _is_ditch(shape: Line) -> bool:
    return bool(shape.word(1, ["TRAPEZOIDAL"])) and shape.value(6, 1.0) == 1


def _ditch(grade: float, conduit: Line, shape: Line) -> tuple[Section, list[Remark]]:
    depth, bottom, left, right = map(shape.value, (2, 3, 4, 5))
    section = Section(
        grade, conduit.value(4), depth, depth, ditch_width=bottom, side_slope=(left + right) / 2
    )
    return section, [] if left == right else [reasons.UNEQUAL_SIDES]


def _street(
    grade: float, street: Line, usage: Line, design: Design
) -> tuple[Section, list[Remark]]:
    crown, curb, cross_slope = street.value(1), street.value(2), street.value(3) / 100
    depression, width = street.value(5, 0.0), street.value(6, 0.0)
    backing = street.value(8, 0.0) * street.value(9, 0.0) / 100
    local, local_width = usage.value(6, 0.0), usage.value(7, 0.0)
    if min(local, local_width) < 0:
        raise Unreadable(f"line {usage.number}: a local depression cannot have a negative size")
    remarks = []
    if local and not local_width:
        local, remarks = 0.0, [reasons.NO_LOCAL_WIDTH]
    if local and depression and local_width != width and design.opening_length:
        remarks = [reasons.TWO_WIDTHS]
    section = Section(
        longitudinal_slope=grade,
        manning_n=street.value(4),
        curb_height=curb + depression,
        full_depth=max(curb + backing, crown * cross_slope) + depression,
        cross_slope=cross_slope,
        crown_width=crown,
        gutter_depression=depression,
        gutter_width=width if depression else 0.0,
        local_depression=local,
        local_width=local_width if local else 0.0,
    )
    return section, remarks
