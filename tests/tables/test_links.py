"""Ids and the links that name them, of which any may be blank."""

import numpy as np

from hydrorate.engine.verdicts import Verdicts
from hydrorate.inlets.links import link, refuse_strays


def test_blank_ids_are_neither_repeats_nor_targets():
    target, _ = link(["a", None, "b", None], ["b", "a", None, None])
    assert target.tolist() == [2, 0, -1, -1]


def test_a_stray_link_from_a_blank_id_fails_its_row():
    verdicts = Verdicts(1)
    refuse_strays(verdicts, np.array(["c"], object), link([None], ["c"])[0])
    assert verdicts.refusal(0).code == "broken_link"
