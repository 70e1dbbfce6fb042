"""What the report can say of an inlet, besides what `capture` says. The codes are stable."""

from hydrorate.engine.verdicts import Remark

CUSTOM = Remark("custom_inlet", "it has a curve of its own")
DROP_CURB = Remark("drop_curb", "SWMM treats a DROP_CURB inlet as in a sag, wherever it is")
NOT_A_STREET = Remark("wrong_conduit", "its conduit is not a street")
NOT_A_DITCH = Remark("wrong_conduit", "its conduit is not a single trapezoidal channel")
PLACED_IN_SAG = Remark("in_sag", "it is placed in a sag")
FOUND_IN_SAG = Remark("in_sag", "SWMM takes it for a sag, finding no way on from its bypass node")
NO_FALL = Remark("no_fall", "its conduit does not fall gently towards the bypass node")

MISREAD_GRATE = Remark("misread_grate", "SWMM reads P_BAR-50x100 as P_BAR-50, and we as written")
NO_SPLASH = Remark("no_splash_velocity", "its splash-over velocity is taken as 0, as SWMM takes it")
NO_LOCAL_WIDTH = Remark("no_local_width", "its local depression has no width, so it is not used")
TWO_WIDTHS = Remark(
    "two_widths", "its local depression is taken at the gutter's width, no deeper and no steeper"
)
UNEQUAL_SIDES = Remark("unequal_sides", "both of the channel's sides are taken at their mean slope")


def needs_hec22(model_id: str) -> Remark:
    message = f"{model_id} is for undepressed curb openings; model=hec22 covers this inlet"
    return Remark("needs_hec22", message)
