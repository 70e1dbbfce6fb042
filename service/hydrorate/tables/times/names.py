"""The inputs and options that place a table's rows in time."""

from hydrorate.engine.declaration import Either
from hydrorate.engine.quantities import Choice, Label, Timestamp

TIME = Timestamp(
    "time",
    "When the row was read: a date and time, or beside `date` the time of day",
    symbols=("timestamp", "tmstamp", "datetime", "date and time", "utc", "gmt", "local time"),
    suggested_by=r"\btime(stamp)?\b",
)
DATE = Timestamp("date", "The day, where it has a column of its own")
ZONE_CODE = Label(
    "tz_cd", "The row's zone, such as MST or -07:00", symbols=("tz", "time zone", "utc offset")
)
AM_PM = Label("am_pm", "AM or PM, where that has a column of its own")
WHEN = Either(((TIME,), (DATE,)))

TIMEZONE = Label(
    "timezone",
    "Of the times that state none, and of the periods: a name such as America/Denver, or an "
    "offset such as -07:00 for a logger that keeps standard time",
)
CLOCK_ZONE = Label(
    "clock_zone",
    "The zone that the logger's clock kept, whatever the table says; `timezone` is then only of "
    "the periods",
)
TIME_FORMAT = Choice(
    "time_format",
    "Of times with no AM or PM, if none is 13:00 or later: `12h` takes the afternoons from the "
    "order of the rows",
    ("12h", "24h"),
    {"12h": ("12",), "24h": ("24",)},
)
DATE_ORDER = Choice(
    "date_order",
    "Of day, month and year in a date such as 01/02/2024, if the dates do not show it",
    ("dmy", "mdy", "ymd"),
    {"dmy": ("day first",), "mdy": ("month first",)},
)
# With NumPy's unit for each.
PERIODS = {"day": "D", "month": "M", "year": "Y"}
