"""Every code that a refusal or a remark can carry, by subject. Once released, a code is stable."""

CODES = {
    "Any case": {
        "invalid": "A value of the wrong kind, such as text or NaN for a number",
        "unknown_name": "A name that is not taken here",
        "missing": "A required input is absent or blank",
        "impossible": "Outside the name's possible range",
        "implausible": "Outside the name's plausible range",
        "out_of_range": "Outside the model's ranges in `/models`, or a depth that implies over "
        "1.25 times its largest flow. `extrapolate=true` answers anyway",
        "conflict": "Inputs contradict each other, as `flow` and `depth` do if over fivefold apart",
        "unsupported": "The model or the calculation does not cover this",
        "no_solution": "No answer exists, as for a flow that the gate cannot pass",
        "model_fails": "The model's result is impossible, as a negative length or a Cd above 1 is",
        "model_misbehaves": "The model's result is possible but unphysical, such as a longer "
        "inlet for less water; or may be, as with h/R over 1.85",
        "assumed": "An input was assumed",
        "unused": "An input was given and not used",
        "model_notice": "What the model's card says in every answer",
        "model_changed": "The model is not the one that the project was saved with",
    },
    "Inlets": {
        "same_as_hec22": "A fitted model gave HEC-22's answer",
        "untested_length": "The length is outside the fitted model's tests: 0.5 to 3.5 m for "
        "those bundled",
        "untested_grade_ratio": "The grade is steeper, for its cross slope, than was tested",
        "untested_equivalent_grade": "The roughness-equivalent grade is outside the tests: under "
        "0.1% for the bundled models",
        "too_deep": "Over 0.5 m of water at the curb, which is always refused",
        "over_curb": "Water over `curb_height`, or without one over 6 in (0.15 m)",
        "past_crown": "Water past `crown_width`",
        "long_opening": "The answer relies on 10 ft (3.05 m) or more of a depressed opening on "
        "grade",
        "steep_depression": "A depression over half as deep as it is wide",
        "uncharted_grate": "A standard grate on grade outside 0.5 to 4.5 ft (0.15 to 1.37 m) long",
        "narrow_slot": "A slot on grade under 1.75 in (45 mm) wide",
        "depression_loss": "By HEC-22 the grate would lose over 1% to its depressed gutter",
        "unchecked_spread": "A limit on spread at a yard inlet, which has no spread",
    },
    "Streets": {
        "upstream": "The verdict comes from an inlet above",
        "broken_link": "An `id` or a `bypass_to` is repeated, unknown or in a cycle",
        "overflow": "A sag passes on what it cannot take, or spills in the check storm",
        "bad_profile": "The profile is no road",
        "outside_idf": "A time outside the rainfall table. `extrapolate=true` answers anyway",
        "flat_sag": "A long, flat sag curve",
        "flat_grade": "A gutter under 0.3%",
        "no_inlet": "No inlet covers a low point",
        "unflanked": "A sag lacks a flanking inlet",
        "station_equation": "The plans number this station otherwise",
    },
    "Gates": {
        "untested_lip_angle": "The lip angle is outside the model's tests: 45 to 90 degrees for "
        "those bundled",
        "untested_h_r": "h/R is outside the model's tests: 0.58 to 0.73 for the regressions",
        "untested_b_r": "B/R is outside the model's tests: 0.9 to 1.1 for the regressions",
        "no_data": "A reading looks like a logger's code for no data, such as -999",
        "below_sill": "The upstream level is below the sill. From 11 mm to 1 m it passes 0, and "
        "lower it is taken for an outage",
        "long_drop": "The tailwater is over 30 m below the sill",
        "free_outfall": "The tailwater is below the sill",
        "dry": "There is no water upstream",
        "reverse_flow": "The tailwater is above the upstream water",
        "clear_of_water": "The gate is clear of the water, or nearly. `cd` and the regressions "
        "refuse one that is clear",
        "out_of_reach": "The gate's radius or its hoist cannot reach this opening",
        "forced_regime": "The tailwater contradicts the forced `regime`",
        "needs_canal_width": "No `canal_width` was given, and twice the width would pass over "
        "35% less",
        "held_gates": "`opening` held the gates in `openings`",
        "unknown_site": "The `site` is not in `sites`, or moves a gate but has no run of levels",
        "before_site": "A reading is earlier than its site's first `valid_from`",
        "ungauged": "The calibration saw no such regime, gates or canal",
        "poor_fit": "The calibration could not follow its gaugings",
        "as_last_gauged": "With no date, the calibration rates the gate as at its last gauging",
    },
    "Records": {
        "ambiguous_date": "Day and month, or AM and PM, could be swapped",
        "stray_time": "A lone time is over 366 days from all others",
        "clock_change": "An hour is skipped or repeated. With no zone, that is looked for by "
        "04:00 on Sundays in March, April and September to November",
        "repeated_time": "Rows of one time agree. Readings within 0.02 m are averaged",
        "conflicting_time": "Rows of one time give different flows, so all fail",
        "zero_noise": "An opening or a depth up to 0.01 m below 0 is taken as 0",
        "head_noise": "A tailwater up to 0.02 m above the upstream water is taken as no flow",
        "bridged": "The period has a step within `max_gap` that is over 1.5 times the median one: "
        "the upstream gauge's, where sensors report apart",
        "missed_move": "A gate that is logged on change may have moved since its last report",
        "partial": "The volume leaves out some of the period",
        "no_readings": "None of the period is covered",
    },
    "SWMM inlets that are left": {
        "needs_hec22": "The model is a fitted one, and only `model=hec22` covers this inlet",
        "in_sag": "It is placed `ON_SAG`, or SWMM's automatic placement makes it a sag",
        "no_fall": "Its conduit is level or sheer, or runs uphill under any routing but `DYNWAVE`",
        "wrong_conduit": "Its conduit is not a street or, for a drop grate, a trapezoid of one "
        "barrel",
        "drop_curb": "It is a `DROP_CURB`, which SWMM always treats as in a sag",
        "custom_inlet": "It has a curve already",
    },
    "SWMM inlets that are replaced": {
        "misread_grate": "Its `P_BAR-50x100` is taken as written, which SWMM does not do",
        "no_splash_velocity": "Its `GENERIC` grate gives no splash-over velocity, which is taken "
        "as 0, as in SWMM",
        "no_local_width": "Its local depression has no width, so it is not used, as in SWMM",
        "two_widths": "Its local depression is taken at the gutter's width, no deeper and no "
        "steeper than drawn, which errs towards less capture",
        "unequal_sides": "Both sides of its channel are taken at their mean slope",
    },
    "Tables": {
        "missing_column": "No column gives a required input",
        "ambiguous_column": "It is unclear which column is meant",
        "overlooked_column": "An unused column looks like an input or an option",
        "unused_column": "An unused column or tag has numbers that may change the answer",
        "unclear_units": "A unit is in doubt",
        "bad_row": "A row's cells cannot be told apart",
    },
    "The request as a whole": {
        "unreadable": "Not a file or a body that we read (422)",
        "too_large": "Past a limit of size, memory or time (413)",
        "not_found": "No such path (404)",
        "wrong_method": "The path does not take this method (405)",
        "stalled": "The body stopped arriving (408)",
        "busy": "The queue of batches is full; try again after `Retry-After` seconds (503)",
        "no_room": "The server's temporary folder is full or gone (503)",
        "failed": "Anything else",
    },
}
