"""The API's names, as a reader of the sheet would say them."""

from hydrorate.inlets import glossary as g
from hydrorate.inlets.road import table as t
from hydrorate.inlets.route import ROUTE
from hydrorate.tables.printed.words import Labels

_DECLARED = (t.ROAD, ROUTE, *(it.rows for it in (*t.ROAD.further_tables, *ROUTE.further_tables)))
# T is the spread itself here, and not its limit.
SYMBOLS = {
    it.name: ROUTE.domain.symbols[it.name]
    for it in (*ROUTE.inputs.values(), *ROUTE.results)
    if it.name in ROUTE.domain.symbols and it.name != g.MAX_SPREAD.name
}
LABELS = Labels(
    (
        *(it.name for each in _DECLARED if each for it in (*each.inputs.values(), *each.options)),
        *(it.name for it in (*t.PARAMETERS, *ROUTE.results)),
    ),
    {
        "longitudinal_slope": "grade",
        "manning_n": "Manning's n",
        "curb_depth": "depth at the curb",
        "full_length": "length for full capture",
        "splash_velocity": "splash-over velocity",
        "flank_rise": "height above the sag",
        "max_spread": "allowed spread",
        "max_bypass": "allowed bypass",
        "max_leaving": "flow allowed to leave the road",
        "max_crossing": "flow allowed to cross the road",
        "max_spacing": "greatest spacing",
        "min_spacing": "least spacing",
        "check_max_spread": "check storm's allowed spread",
        "check_max_depth": "check storm's allowed depth",
        "check_max_dv": "check storm's allowed depth x velocity",
        "flanking": "need for flanking inlets",
        "place": "inlets placed by the search",
        "fixed": "fixed stations",
        # Limits that are no input.
        "spill": "high point beside the pond",
        "check_spill": "high point beside the check storm's pond",
        "blocked": "limit on the pond with the sag's own inlet blocked",
        "no_inlet": "need for an inlet at each low point",
        "zone": "zone without inlets",
    },
)
