"""A logger's record of a gate: the flow in each row, and the volume in each period."""
