import asyncio
from dataclasses import replace

import pytest

from hydrorate.api.coalescing import Coalescer
from hydrorate.engine.single import answer_one
from hydrorate.errors import Refused
from hydrorate.gates.cd import CD
from hydrorate.models.registry import load_registry
from hydrorate.replay.paths import MISSES

REGISTRY = load_registry()


def answers(calculation, cases, turns_apart=0):
    async def arrive():
        coalescer, asked = Coalescer(calculation, REGISTRY), []
        for case in cases:
            asked.append(asyncio.create_task(coalescer.answer(case)))
            for _ in range(turns_apart):
                await asyncio.sleep(0)
        return await asyncio.gather(*asked, return_exceptions=True)

    return asyncio.run(arrive())


def sizes_of_calls(count, turns_apart, *, recorded=False):
    """A list is never replayed, and `cd` passes over one that is not its input."""
    sizes = []

    def compute(cases):
        sizes.append(len(cases))
        return CD.compute(cases)

    counting, case = replace(CD, compute=compute), CD.example | ({} if recorded else {"list": []})
    for _ in range(MISSES):
        answer_one(counting, case, REGISTRY)
    sizes.clear()
    answers(counting, [case] * count, turns_apart)
    return sizes


def test_cases_that_arrive_turn_after_turn_share_a_call():
    assert sizes_of_calls(3, turns_apart=1) == [3]


def test_a_turn_that_brings_none_ends_the_gathering():
    assert sizes_of_calls(3, turns_apart=3) == [1, 1, 1]


def test_a_stream_of_cases_holds_none_up_for_long():
    assert max(sizes_of_calls(30, turns_apart=1)) == 5


def test_recorded_cases_are_replayed_however_many_come():
    assert sizes_of_calls(30, turns_apart=0, recorded=True) == []


def test_a_fault_of_ours_in_one_kind_of_case_spares_the_others():
    def compute(cases):
        if cases.options.model == "mars":
            raise ValueError("shapes do not match")
        return CD.compute(cases)

    cases = [CD.example | more for more in ({}, {"model": "mars"}, {})]
    first, second, third = answers(replace(CD, compute=compute), cases)
    assert isinstance(second, ValueError)
    assert first == third == answer_one(CD, CD.example, REGISTRY)


@pytest.mark.parametrize("count", [2, 30])
def test_each_of_mixed_cases_gets_its_own_answer_or_refusal(count):
    kinds = [{}, {"model": "mars"}, {"regime": "free"}, {"w_y0": -1.0}, {"model": "none"}]
    cases = [
        CD.example | {"yt_y0": 0.7 + it / 1000} | more for it in range(count) for more in kinds
    ]
    for case, found in zip(cases, answers(CD, cases), strict=True):
        try:
            assert found == answer_one(CD, case, REGISTRY)
        except Refused as refusal:
            assert str(found) == str(refusal)
