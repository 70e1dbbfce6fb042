"""Pure NumPy equations over columns. No I/O and no range checks.

Unless a docstring says otherwise, lengths are in m, areas in m2, times in s, velocities in m/s and
flows in m3/s. Slopes, grades and shares are fractions, and Manning's n is in s/m^(1/3).

HEC-22 is FHWA's Urban Drainage Design Manual. Its equations are cited by the numbers of its 3rd
edition, as in Eq. 4-2, and its sections and examples by those of the 4th. The curb paper is
doi:10.3390/w18101153, and the gate paper doi:10.3390/su142215145. A rule marked "ours" is in none
of them; docs/equations.md sets out the hydraulic ones.
"""

GRAVITY = 9.80665
ROOT_2G: float = (2 * GRAVITY) ** 0.5
