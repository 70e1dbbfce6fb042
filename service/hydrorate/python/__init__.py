"""The Python door, behind `hydrorate.radial_gate` and `hydrorate.curb_inlet`."""
