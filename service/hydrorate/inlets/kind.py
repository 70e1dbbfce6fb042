"""What a kind of inlet declares. Each kind is one file in `kinds`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.engine.quantities import Choice, Quantity
from hydrorate.inlets import checks, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.street import Channel


class Intercepted(NamedTuple):
    """What a clean inlet does on grade. `full_length` is None if no length would take it all.

    `beyond_manual` marks the rows where a rule of ours gives clearly more than HEC-22's.
    """

    efficiency: Column
    full_length: Column | None = None
    beyond_manual: Mask | None = None


class Pond(NamedTuple):
    """`regime` indexes the glossary's `SAG_REGIME`. The depth is infinite if nothing drains."""

    curb_depth: Column
    regime: Rows


class Water(NamedTuple):
    """What reaches an inlet on grade. `field` is the input behind it."""

    flow: Column
    depth: Column
    field: Quantity


@dataclass(frozen=True)
class Placement:
    """The kind's own inputs on grade or in a sag, and its equations there. `needs` are above 0."""

    needs: tuple[Quantity, ...] = ()
    takes: tuple[Quantity | Choice, ...] = ()
    equations: tuple[Equation, ...] = ()


@dataclass(frozen=True)
class Setting:
    """What carries water to an inlet. `rough_n` stands in for a blank roughness beside a sag.

    With no `curb_height`, water up to `usual_height` is in no doubt.
    """

    channel: Callable[[Columns], Channel]
    check: Callable[[Cases], None]
    check_water: Callable[[Cases, Column, Column, Quantity, str], None]
    inputs: tuple[Quantity, ...]
    rough_n: float
    usual_height: float
    check_fills_to_max_spread: Callable[[Cases], None] = lambda _: None


AT_THE_CURB = Setting(
    street.gutter_of,
    checks.check_section,
    checks.check_water,
    (g.CROSS_SLOPE, *street.SECTION),
    rough_n=0.016,
    usual_height=checks.USUAL_CURB,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    """`capture` and `pond` pass no verdict, so solvers call them too.

    `capture` takes the approaching flow and its depth, and clogging is applied to its result.
    `pond` takes the flow, and applies clogging itself. A kind that is not `modelled` follows HEC-22
    whatever the model. A lone grate's length is `inlet_length`, and no `grate_length` may differ.
    """

    name: str
    aliases: tuple[str, ...]
    capture: Callable[[Columns, Column, Column], Intercepted]
    pond: Callable[[Columns, Column], Pond]
    on_grade: Placement
    in_sag: Placement
    check_capture: Callable[[Cases, Water, Intercepted], None] = lambda *_: None
    check_pond: Callable[[Cases], None] = lambda _: None
    is_lone_grate: bool = False
    setting: Setting = AT_THE_CURB
    modelled: bool = False
