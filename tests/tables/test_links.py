"""Ids are matched by their hashes, which two ids may share."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hydrorate.engine.verdicts import Verdicts
from hydrorate.inlets.links import link, refuse_strays


class Name(str):
    def __hash__(self):
        return len(self)


@given(st.lists(st.text("ab1", min_size=1), unique=True), st.randoms())
def test_names_that_share_a_hash_are_told_apart(names, chance):
    below = [chance.randrange(-1, row) if row else -1 for row in range(len(names))]
    ids = [*map(Name, names)]
    target, _ = link([*ids, None, None], [ids[it] if it >= 0 else None for it in [*below, -1, -1]])
    assert target.tolist() == [*below, -1, -1]


def test_a_stray_link_from_a_blank_id_fails_its_row():
    verdicts = Verdicts(1)
    refuse_strays(verdicts, np.array(["c"], object), link([None], ["c"])[0])
    assert verdicts.refusal(0).code == "broken_link"


def test_a_shared_hash_is_no_match():
    assert link([Name("a"), Name("b")], [Name("c"), None])[0].tolist() == [-1, -1]
