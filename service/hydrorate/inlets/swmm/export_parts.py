"""Our inlets and sections as SWMM's. Sizes come in SI, and `metre` is the file's unit of length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import above
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import FOOT
from hydrorate.errors import Refused
from hydrorate.hydraulics.grate import CHARTED_FEET
from hydrorate.inlets import dispatch, grates
from hydrorate.inlets import glossary as g
from hydrorate.inlets.kinds import INLET_TYPE, KINDS
from hydrorate.inlets.kinds.combination import GRATE_LENGTH
from hydrorate.inlets.kinds.curb import THROAT
from hydrorate.inlets.kinds.ditch import DITCH_WIDTH, SIDE_SLOPE
from hydrorate.inlets.kinds.slotted import SLOT_WIDTH
from hydrorate.inlets.swmm.designs import GRATES, MISREAD
from hydrorate.inlets.swmm.export_network import Gutter

# What SWMM must be told, where the design had no need of it.
_NOMINAL = {
    g.OPENING_HEIGHT.name: 0.15,
    SLOT_WIDTH.name: 0.045,
    grates.OPEN_RATIO.name: 0.8,
    g.CROWN_WIDTH.name: 10.0,
    DITCH_WIDTH.name: 1.0,
    SIDE_SLOPE.name: 4.0,
}
# SWMM's section carries less than HEC-22's gutter at the same depth, and spills what it cannot.
_FREEBOARD = 1.3
_MOST_CLOGGING = 0.99


class Channel(NamedTuple):
    """`size` follows TRAPEZOIDAL in [XSECTIONS] for a ditch, and else the name in [STREETS]."""

    is_ditch: bool
    size: str
    manning_n: float
    velocity: float
    enlarged: bool


def numbers(*values: float) -> str:
    return ("%.10g " * len(values) % values)[:-1]


class Parts:
    """`assumed` gathers the names of the inputs that were blank and had to be given a value."""

    def __init__(self, site: Columns, metre: float) -> None:
        self._site, self._metre = site, metre
        self.assumed: set[str] = set()

    def design(self, row: int) -> tuple[str, ...]:
        """Its lines of [INLETS], without the name."""
        return tuple(self._design(self._site.subset(np.array([row]))))

    def usage(self, row: int) -> str:
        """The count, clogging, flow cap and local depression of its line of [INLET_USAGE]."""
        inlet = self._site.subset(np.array([row]))
        clogging, local = inlet[g.CLOGGING][0], inlet[g.LOCAL_DEPRESSION][0]
        if clogging > _MOST_CLOGGING:
            raise Refused("SWMM takes a clogging of at most 0.99", g.CLOGGING.name, "unsupported")
        width = inlet[g.GUTTER_WIDTH][0] if local else 0.0
        return numbers(1, 100 * clogging, 0, local / self._metre, width / self._metre)

    def _design(self, inlet: Columns) -> Iterator[str]:
        kind = KINDS[int(inlet.choices(INLET_TYPE)[0])].name
        length = self._size(inlet, g.INLET_LENGTH)
        if kind == "slotted":
            yield f"SLOTTED {numbers(length, self._size(inlet, SLOT_WIDTH))}"
        if kind in ("grate", "ditch"):
            yield f"{'DROP_GRATE' if kind == 'ditch' else 'GRATE'} {self._grate(inlet, length)}"
        if kind == "combination":
            same = np.isnan(inlet[GRATE_LENGTH][0])
            yield f"GRATE {self._grate(inlet, length if same else self._size(inlet, GRATE_LENGTH))}"
        if kind in ("curb", "combination"):
            throat = THROAT.values[int(inlet.choices(THROAT)[0])].upper()
            yield f"CURB {numbers(length, self._size(inlet, g.OPENING_HEIGHT))} {throat}"

    def _grate(self, inlet: Columns, length: float) -> str:
        size, metres = numbers(length, self._size(inlet, grates.GRATE_WIDTH)), length * self._metre
        choice = int(inlet.filled(grates.GRATE_TYPE, -1)[0])
        name = grates.GRATE_TYPE.values[choice]
        own = np.fmax(inlet[grates.SPLASH_VELOCITY], inlet[grates.OPEN_RATIO])[0]
        is_standard = name not in (MISREAD, "generic") and np.isnan(own)
        if is_standard and not above(np.array(metres), CHARTED_FEET[1] * FOOT):
            return f"{size} {GRATES[name]}"
        described = inlet.with_column(grates.OPEN_RATIO, grates.open_ratio(inlet))
        ratio = self._size(described, grates.OPEN_RATIO) * self._metre
        splash = grates.splash_velocity(inlet, np.array([metres])) / self._metre
        return f"{size} GENERIC {numbers(ratio, *splash[~np.isnan(splash)])}"

    def _size(self, inlet: Columns, item: Quantity) -> float:
        size = float(self._filled(inlet, item)[0])
        if size <= 0:
            raise Refused(f"SWMM takes no {item.name} of 0", item.name, "unsupported")
        return size / self._metre

    def _filled(self, site: Columns, item: Quantity, usual: float | None = None) -> Column:
        if not np.isnan(site[item]).any():
            return site[item]
        self.assumed.add(item.name)
        return site.filled(item, usual or _NOMINAL[item.name])

    def channels(self, gutters: Sequence[Gutter], site: Columns) -> list[Channel]:
        """`site` has a row for each. Where one holds an inlet, capture needs the true spread."""
        at_inlet = np.array([it.inlet >= 0 for it in gutters])
        site = site.with_column(g.LONGITUDINAL_SLOPE, np.array([it.grade for it in gutters]))
        flows, kinds = np.array([it.flow for it in gutters]), site.choices(INLET_TYPE)
        found: dict[int, Channel] = {}
        for code, kind in enumerate(KINDS):
            if not (some := np.flatnonzero(kinds == code)).size:
                continue
            part = site.subset(some)
            usual = {g.MANNING_N: kind.setting.rough_n, g.CURB_HEIGHT: kind.setting.usual_height}
            shape = (DITCH_WIDTH, SIDE_SLOPE) if kind.name == "ditch" else (g.CROWN_WIDTH,)
            for item in (*usual, *shape):
                part = part.with_column(item, self._filled(part, item, usual.get(item)))
            sized = self._sized(part, flows[some], at_inlet[some], kind.name == "ditch")
            found.update(zip(some.tolist(), sized, strict=True))
        return [found[index] for index in range(len(gutters))]

    def _sized(
        self, site: Columns, flow: Column, at_inlet: np.ndarray, is_ditch: bool
    ) -> Iterator[Channel]:
        water = dispatch.water_of_flow(site, np.maximum(flow, 1e-9))
        depth, spread, top = _FREEBOARD * water["depth"], water["spread"], site[g.CURB_HEIGHT]
        if is_ditch:
            enlarged = depth > top
            bottom, sides = site[DITCH_WIDTH] / self._metre, site[SIDE_SLOPE]
            columns = [np.where(enlarged, _up(depth), top) / self._metre, bottom, sides, sides]
        else:
            slope, depression = site[g.CROSS_SLOPE], site[g.GUTTER_DEPRESSION]
            widened = at_inlet & above(spread, site[g.CROWN_WIDTH])
            crown = np.where(widened, np.ceil(_FREEBOARD * spread), site[g.CROWN_WIDTH])
            # SWMM has a wall at the crown, and measures the curb from the pavement's plane.
            depth = depth * np.maximum(spread / crown, 1.0) ** 0.6 - depression
            curb = top - depression
            raised = (depth > np.maximum(curb, crown * slope)) | (curb <= 0)
            curb = np.where(raised, _up(np.maximum(depth, 0.01)), curb)
            enlarged, width = raised | widened, np.where(depression > 0, site[g.GUTTER_WIDTH], 0.0)
            columns = [crown / self._metre, curb / self._metre, 100 * slope, site[g.MANNING_N]]
            columns += [depression / self._metre, width / self._metre, np.ones(len(site))]
        sizes = (numbers(*row) for row in np.column_stack(columns).tolist())
        for size, *rest in zip(
            sizes, site[g.MANNING_N], flow / water["area"], enlarged, strict=True
        ):
            yield Channel(is_ditch, size, *rest)


def _up(metres: Column) -> Column:
    """In steps, so that few sections differ."""
    return np.ceil(metres / 0.05) * 0.05
