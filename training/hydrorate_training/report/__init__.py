"""The papers' comparisons, as one self-contained HTML page."""
