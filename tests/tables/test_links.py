"""Ids are matched by their hashes, which two ids may share."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused
from hydrorate.inlets.links import link


class Name(str):
    def __hash__(self):
        return len(self)


@given(st.lists(st.text("ab1", min_size=1), unique=True), st.randoms())
def test_names_that_share_a_hash_are_told_apart(names, chance):
    below = [chance.randrange(-1, row) if row else -1 for row in range(len(names))]
    ids = [*map(Name, names)]
    target, _ = link([*ids, None, None], [ids[it] if it >= 0 else None for it in [*below, -1, -1]])
    assert target.tolist() == [*below, -1, -1]


def test_a_stray_link_from_a_blank_id_says_so():
    with pytest.raises(Refused, match=r"not in the table: c \(from no id\)$"):
        link([None], ["c"])


def test_a_shared_hash_is_no_match():
    with pytest.raises(Refused, match=r"not in the table: c \(from a\)$"):
        link([Name("a"), Name("b")], [Name("c"), None])
