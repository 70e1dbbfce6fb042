"""Our inlets and sections as SWMM's. Sizes come in SI, and `metre` is the file's unit of length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Mask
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
_NOMINAL = {g.OPENING_HEIGHT.name: 0.15, SLOT_WIDTH.name: 0.045, grates.OPEN_RATIO.name: 0.8}
_CROWN_WIDTH, _DITCH_WIDTH, _SIDE_SLOPE = 10.0, 1.0, 4.0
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
        size = float(self._filled(inlet, item, _NOMINAL.get(item.name, np.nan))[0])
        if size <= 0:
            raise Refused(f"SWMM takes no {item.name} of 0", item.name, "unsupported")
        return size / self._metre

    def _filled(self, site: Columns, item: Quantity, nominal: Column | float) -> Column:
        """`nominal` is blank where SWMM has no need of a value."""
        if (np.isnan(site[item]) & ~np.isnan(nominal)).any():
            self.assumed.add(item.name)
        return site.filled(item, nominal)

    def channels(self, gutters: Sequence[Gutter], site: Columns) -> Iterator[Channel]:
        """`site` has a row for each gutter."""
        in_ditch = site.chose(INLET_TYPE, "ditch")
        settings = [KINDS[int(it)].setting for it in site.choices(INLET_TYPE)]
        site = site.with_column(g.LONGITUDINAL_SLOPE, np.array([it.grade for it in gutters]))
        for item, nominal in (
            (g.MANNING_N, np.array([it.rough_n for it in settings])),
            (g.CURB_HEIGHT, np.array([it.usual_height for it in settings])),
            (g.CROWN_WIDTH, np.where(in_ditch, np.nan, _CROWN_WIDTH)),
            (DITCH_WIDTH, np.where(in_ditch, _DITCH_WIDTH, np.nan)),
            (SIDE_SLOPE, np.where(in_ditch, _SIDE_SLOPE, np.nan)),
        ):
            site = site.with_column(item, self._filled(site, item, nominal))
        flow, at_inlet = np.array([(it.flow, it.inlet >= 0) for it in gutters]).T
        water = dispatch.water_of_flow(site, np.maximum(flow, 1e-9))
        depth, velocity = _FREEBOARD * water["depth"], flow / water["area"]
        ditches = self._ditches(site, depth)
        streets = self._streets(site, depth, water["spread"], at_inlet > 0)
        for row, manning_n in enumerate(site[g.MANNING_N]):
            sizes, enlarged = ditches if in_ditch[row] else streets
            size = numbers(*sizes[row])
            yield Channel(in_ditch[row], size, manning_n, velocity[row], enlarged[row])

    def _ditches(self, site: Columns, depth: Column) -> tuple[Column, Mask]:
        enlarged, sides = depth > site[g.CURB_HEIGHT], site[SIDE_SLOPE]
        top = np.where(enlarged, _up(depth), site[g.CURB_HEIGHT]) / self._metre
        return np.column_stack([top, site[DITCH_WIDTH] / self._metre, sides, sides]), enlarged

    def _streets(
        self, site: Columns, depth: Column, spread: Column, at_inlet: Mask
    ) -> tuple[Column, Mask]:
        """Where one holds an inlet, capture needs the true spread."""
        slope, depression = site[g.CROSS_SLOPE], site[g.GUTTER_DEPRESSION]
        widened = at_inlet & above(spread, site[g.CROWN_WIDTH])
        crown = np.where(widened, np.ceil(_FREEBOARD * spread), site[g.CROWN_WIDTH])
        # SWMM has a wall at the crown, and measures the curb from the pavement's plane.
        depth = depth * np.maximum(spread / crown, 1.0) ** 0.6 - depression
        curb = site[g.CURB_HEIGHT] - depression
        raised = (depth > np.maximum(curb, crown * slope)) | (curb <= 0)
        curb = np.where(raised, _up(np.maximum(depth, 0.01)), curb)
        width = np.where(depression > 0, site[g.GUTTER_WIDTH], 0.0)
        columns = [crown / self._metre, curb / self._metre, 100 * slope, site[g.MANNING_N]]
        columns += [depression / self._metre, width / self._metre, np.ones(len(site))]
        return np.column_stack(columns), raised | widened


def _up(metres: Column) -> Column:
    """In steps, so that few sections differ."""
    return np.ceil(metres / 0.05) * 0.05
