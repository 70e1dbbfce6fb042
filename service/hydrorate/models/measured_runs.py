"""The laboratory runs behind the curb models, which are bundled so that plots can show them."""

from pydantic import Field

from hydrorate.models.manifest import Record

RUNS_FILE = "measured_runs.json"


class MeasuredRun(Record):
    """A run of Cavdar, Muhammad and Hodges (2026), doi:10.3390/w18101153, Table A1, in SI units."""

    run: int
    longitudinal_slope: float
    cross_slope: float
    manning_n: float
    flow: float
    depth: float
    length: float
    suspect: bool = Field(description="Its flow and depth disagree with the runs around it")
