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
    results = answer.frame()
    flows, refused = np.asarray(answer.columns[FLOWS[0].name]), answer.verdicts.refused
    doubtful = (results["status"] != "ok").to_numpy()
    spans = min(_MOST_SPANS, _SPANS_OF_ALL_SITES // len(record.loggers))
    frames = []
    for logger in record.loggers:
        line = logger.timeline
        # Of rows that share a time, a good one stands for all.
        places = line.timed[np.argsort(refused[logger.in_time], kind="stable")]
        moments, first = np.unique(line.moments[places], return_index=True)
        rows, shown = line.rows[places[first]], line.shown[places[first]]
        own = _telling(moments, flows[rows], refused[rows], doubtful[rows], spans)
        broken = (np.diff(moments) > max_gap) | refused[rows[1:]] | refused[rows[:-1]]
        gaps = np.diff(np.append(0, np.cumsum(broken))[own], prepend=0) > 0
        clocks = line.zone.clocks(moments[own]) if line.zone else shown[own]
        frames.append(
            results[rows[own]].select(
                pl.Series(SITE.name, [logger.name] * len(own), pl.String),
                pl.Series(CLOCK.name, np.datetime_as_string(clocks.astype("M8[s]")), pl.String),
                pl.Series(MOMENT.name, moments[own]),
                *(it.name for it in FLOWS),
                pl.Series(AFTER_GAP.name, gaps),
                "status",
            )
        )
    return pl.concat(frames)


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
