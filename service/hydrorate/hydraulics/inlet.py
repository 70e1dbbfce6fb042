"""Curb-opening inlets by FHWA HEC-22, 4th edition, chapter 7, in metres and seconds."""

import numpy as np

from hydrorate.hydraulics import GRAVITY, Column

FLOW_EXPONENT = 0.42

_ROOT_2G = (2 * GRAVITY) ** 0.5
_LONGEST_DEPRESSED_WEIR = 3.66
# A weir capped at the whole of the first orifice flow would make depth jump at that flow.
_WEIR_SHARE_OF_ORIFICE = 0.95


def full_capture_length(flow: Column, grade: Column, manning_n: Column, slope: Column) -> Column:
    """L_T, where `slope` is the cross slope or, with a depression, the equivalent one."""
    return 0.817 * flow**FLOW_EXPONENT * grade**0.3 * (manning_n * slope) ** -0.6


def equivalent_slope(
    cross_slope: Column, depression: Column, width: Column, frontal_ratio: Column
) -> Column:
    """S_e, for the gutter's plus the local depression, and Eo of the gutter upstream."""
    return cross_slope + np.where(depression > 0, depression / width * frontal_ratio, 0.0)


def efficiency(inlet_length: Column, full_length: Column) -> Column:
    """The share of the flow that an opening shorter than `full_length` takes."""
    uncovered = np.where(inlet_length >= full_length, 0.0, 1 - inlet_length / full_length)
    return 1 - uncovered**1.8


def sag_depth(
    flow: Column, length: Column, height: Column, depression: Column, width: Column
) -> tuple[Column, Column]:
    """The ponded depth above the normal cross slope, and how far the opening has drowned.

    The second column is 0 for a weir, 1 for an orifice with a horizontal throat, and between them
    in the transition, where flow is interpolated linearly in depth.
    """
    side_fed = (depression > 0) & (length <= _LONGEST_DEPRESSED_WEIR)
    weir = _ROOT_2G * np.where(side_fed, 0.29 * (length + 1.8 * width), 0.37 * length)
    orifice = 0.67 * _ROOT_2G * height * length
    head_at_zero_depth = depression - height / 2

    # However deep the depression, shallow water still has to spill over its edge as a weir.
    drowning = np.minimum(depression, height / 2)
    first_orifice_depth = 1.4 * height - drowning
    first_orifice_flow = orifice * np.sqrt(first_orifice_depth + head_at_zero_depth)
    last_weir_flow = np.minimum(
        weir * (height - drowning) ** 1.5, _WEIR_SHARE_OF_ORIFICE * first_orifice_flow
    )

    drowned = np.clip((flow - last_weir_flow) / (first_orifice_flow - last_weir_flow), 0.0, 1.0)
    weir_depth = (np.minimum(flow, last_weir_flow) / weir) ** (2 / 3)
    depth = np.where(
        drowned < 1,
        weir_depth + drowned * (first_orifice_depth - weir_depth),
        (flow / orifice) ** 2 - head_at_zero_depth,
    )
    return depth, drowned


def rational_runoff(coefficient: Column, intensity: Column, area: Column) -> Column:
    """Q = C i A, with the intensity in m/s."""
    return coefficient * intensity * area
