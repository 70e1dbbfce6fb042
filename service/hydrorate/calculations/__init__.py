"""Each calculation, declared once: its inputs, its results and a function over columns."""
