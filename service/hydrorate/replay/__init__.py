"""Doing again, on one case's bare numbers, the arithmetic that code for columns did on another's.

On one row NumPy's time is nearly all overhead. So the code is run once on stand-ins for its
columns, which note each operation and the outcome of each comparison. A later case that compares
alike would meet the same operations and verdicts, so only the operations are repeated.

Cases that are replayed together share each call of a function that NumPy does not see, such as
an ONNX graph.

A path is kept only if its case gets the function's own answer, bit for bit. Refusals, lists and
solvers that sample a model would show a stand-in's value, so they are not replayed.
"""
