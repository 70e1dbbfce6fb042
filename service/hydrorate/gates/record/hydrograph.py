"""Each site's flow through time, in few enough rows to draw."""

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.answer import Answer
from hydrorate.gates.record.flows import Record
from hydrorate.gates.record.names import AFTER_GAP, CLOCK, MOMENT
from hydrorate.gates.record.volumes import FLOWS
from hydrorate.gates.sites import SITE

# A site's time is cut into equal spans, each of which keeps at most five readings.
_MOST_SPANS, _SPANS_OF_ALL_SITES = 400, 25_000


def hydrograph(record: Record, answer: Answer, max_gap: float) -> pl.DataFrame:
    timeline, results = record.timeline, answer.frame()
    flows, refused = np.asarray(answer.columns[FLOWS[0].name]), answer.verdicts.refused
    doubtful = (results["status"] != "ok").to_numpy()
    spans = min(_MOST_SPANS, _SPANS_OF_ALL_SITES // len(record.loggers))
    kept, gaps = [], []
    for logger in record.loggers:
        # Of rows that share a time, a good one stands for all.
        rows = logger.in_time[np.argsort(refused[logger.in_time], kind="stable")]
        moments, first = np.unique(timeline.moments[rows], return_index=True)
        rows = rows[first]
        own = _telling(moments, flows[rows], refused[rows], doubtful[rows], spans)
        broken = (np.diff(moments) > max_gap) | refused[rows[1:]] | refused[rows[:-1]]
        kept.append(rows[own])
        gaps.append(np.diff(np.append(0, np.cumsum(broken))[own], prepend=0) > 0)

    rows, sites = np.concatenate(kept), np.arange(len(kept)).repeat([len(it) for it in kept])
    zone = timeline.zone
    clocks = zone.clocks(timeline.moments[rows]) if zone else timeline.shown[rows]
    return results[rows].select(
        pl.Series(SITE.name, [it.name for it in record.loggers], pl.String).gather(sites),
        pl.Series(CLOCK.name, np.datetime_as_string(clocks.astype("datetime64[s]")), pl.String),
        pl.Series(MOMENT.name, timeline.moments[rows]),
        *(it.name for it in FLOWS),
        pl.Series(AFTER_GAP.name, np.concatenate(gaps)),
        "status",
    )


def _telling(moments: Column, flows: Column, refused: Mask, doubtful: Mask, spans: int) -> Rows:
    """The two ends, and each span's first, last, lowest, highest and first doubtful flow."""
    if len(moments) <= spans:
        return np.arange(len(moments))
    good = np.flatnonzero(~refused)
    within = np.digitize(moments[good], np.linspace(moments[0], moments[-1], spans + 1)[1:-1])
    firsts = np.flatnonzero(np.diff(within, prepend=-1))
    keys = good, -good, flows[good], -flows[good], ~doubtful[good]
    chosen = (good[np.lexsort((it, within))[firsts]] for it in keys)
    return np.unique(np.concatenate([[0, len(moments) - 1], *chosen]))
