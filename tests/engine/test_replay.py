"""A replayed case gets, bit for bit, what `evaluate` gives it."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

from hydrorate import Refused, curb_inlet
from hydrorate.engine.quantities import Choice, Quantity
from hydrorate.engine.single import evaluated, replayed, rows_of
from hydrorate.models.registry import load_registry
from hydrorate.replay import paths
from hydrorate.replay.paths import MISSES, Replay, ends_of
from hydrorate.replay.source import _EXPRESSIONS, follower_of
from hydrorate.replay.tape import LONGEST_TAPE, ByRows, Step, in_one_step
from support import CALCULATIONS, is_job

SINGLE = [each for each in CALCULATIONS.values() if not is_job(each)]
PAIRS = [
    pytest.param(calculation, model.id, id=f"{calculation.name}-{model.id}")
    for calculation in SINGLE
    for model in load_registry().of(calculation.structure)
    if model.id == calculation.default_model or not calculation.only_default_model
]
GRATE = {"grate_type": "p-50", "grate_width": 0.6}
DEPRESSED = {"gutter_depression": 0.05, "gutter_width": 0.6}
VARIANTS = [
    {"units": "us", "extrapolate": True},
    {"regime": "submerged"},
    {"canal_width": 12.0, "gates": 2.0},
    {"depth": 0.035},
    {**DEPRESSED, "curb_height": 0.15, "crown_width": 3.0},
    {"local_depression": 0.05, "gutter_width": 0.6, "clogging": 0.3, "throat": "inclined"},
    {"inlet_type": "grate", **GRATE, **DEPRESSED},
    {"inlet_type": "combination", **GRATE, "grate_length": 0.6},
    {**DEPRESSED, "inlet_length": 4.0},
    {**DEPRESSED, "inlet_length": 4.0, "long_openings": "as_printed"},
    {"inlet_type": "slotted", "slot_width": 0.045},
    {"inlet_type": "ditch", **GRATE, "ditch_width": 0.6, "side_slope": 4.0},
]


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(paths, "MISSES", 1)


def scattered(calculation, base, count, spread):
    """Cases about `base`, some with a value that is 0, negative, huge or on one of its limits."""
    rng = np.random.default_rng(17)

    def drawn(name, value):
        item = calculation.inputs.get(name)
        if not isinstance(item, Quantity):
            return value
        if rng.random() < spread / 10:
            edges = [0.0, -value, 1e300, *(item.limits.plausible or ()), item.limits.high]
            return float(min(rng.choice(edges), 1e300))
        return float(value) if item.limits.whole else value * float(rng.lognormal(0, spread))

    return [{name: drawn(name, value) for name, value in base.items()} for _ in range(count)]


def share_replayed(calculation, cases):
    registry, count = load_registry(), 0
    for given in cases:
        if row := replayed(calculation, [given], registry)[0]:
            assert repr([row]) == repr(rows_of(evaluated(calculation, [given], registry))), given
            count += 1
    return count / len(cases)


@pytest.mark.parametrize(("calculation", "model"), PAIRS)
def test_every_model_replays_as_it_evaluates(at_once, calculation, model):
    base = {**calculation.example, "model": model, "extrapolate": True}
    share = share_replayed(calculation, scattered(calculation, base, 100, 0.25))
    # A solver samples a model that may fold back, which is too much to record.
    assert share > 0.1 or (calculation.name in ("opening", "capacity") and model != "physics")


@pytest.mark.parametrize("calculation", SINGLE, ids=lambda each: each.name)
def test_options_and_kinds_replay_as_they_evaluate(at_once, calculation):
    known = {*calculation.inputs, *calculation.option_names}
    for more in VARIANTS:
        if known >= more.keys():
            base = calculation.example | more
            cases = scattered(calculation, base, 20, 0.001) + scattered(calculation, base, 60, 0.5)
            assert share_replayed(calculation, cases) > 0, more


def declared_variants(calculation):
    """Each choice and each optional number in turn, so that a new one needs no entry above."""
    for item in (*calculation.optional, *calculation.options):
        if isinstance(item, Choice):
            yield from ({item.name: value} for value in item.values)
        elif type(item) is Quantity and item.limits.plausible:
            low, high = item.limits.plausible
            yield {item.name: float(low if item.limits.whole else low + (high - low) / 4)}


@pytest.mark.parametrize("calculation", SINGLE, ids=lambda each: each.name)
def test_all_that_is_declared_replays_as_it_evaluates(at_once, calculation):
    shares = [
        share_replayed(calculation, scattered(calculation, calculation.example | more, 12, 0.2))
        for more in declared_variants(calculation)
    ]
    assert max(shares) > 0


@pytest.mark.parametrize("calculation", SINGLE, ids=lambda each: each.name)
def test_most_ordinary_cases_are_replayed(at_once, calculation):
    assert share_replayed(calculation, scattered(calculation, calculation.example, 100, 0.01)) > 0.7


def test_a_rows_remarks_keep_their_order_in_any_company():
    """Each kind of inlet is answered in turn, and an earlier kind may make a later remark first."""
    capture, registry = CALCULATIONS["/curb-inlet/capture"], load_registry()
    base = capture.example | GRATE | {"model": "li", "extrapolate": True}
    cases = [base | {"inlet_type": kind} for kind in ("combination", "grate", "curb")]
    alone = [rows_of(evaluated(capture, [case], registry))[0] for case in cases]
    assert alone[1][0]["codes"] == "same_as_hec22 uncharted_grate"
    assert rows_of(evaluated(capture, cases, registry)) == alone


def test_the_service_answers_alike_before_and_after_it_has_recorded(client):
    case = {"longitudinal_slope": 0.0123, "cross_slope": 0.03, "flow": 0.004, "remarks": True}
    for path, more in (("/curb-inlet/length", {}), ("/curb-inlet/gutter", {"manning_n": 0.016})):
        answers = [client.post(path, json=case | more) for _ in range(2 * MISSES)]
        assert {each.status_code for each in answers} == {200}
        assert len({(each.content, each.headers["X-Hydrorate-Digest"]) for each in answers}) == 1


@pytest.mark.parametrize("odd", [1, np.float64(1), True, "1", "1 m", np.nan, np.inf, 10**400, None])
def test_python_answers_alike_before_and_after_it_has_recorded(odd):
    def outcome():
        try:
            return curb_inlet.gutter(
                longitudinal_slope=0.01, cross_slope=0.02, manning_n=0.016, max_spread=odd
            )
        except Refused as refusal:
            return str(refusal)

    first = outcome()
    assert [outcome() for _ in range(2 * MISSES)] == [first] * 2 * MISSES


@pytest.mark.parametrize("path", ["/radial-gate/cd", "/curb-inlet/length", "/curb-inlet/capture"])
def test_a_crowd_is_replayed_as_each_case_is_evaluated(at_once, path):
    """A graph's last digits depend on how many rows it is given."""
    calculation, registry = CALCULATIONS[path], load_registry()
    base = calculation.example | {"model": "gp", "extrapolate": True}
    cases = scattered(calculation, base, 200, 0.2)
    replayed(calculation, cases, registry)
    rows = replayed(calculation, cases, registry)
    assert sum(map(bool, rows)) > 50
    for case, row in zip(cases, rows, strict=True):
        if row:
            ((record, basis),) = rows_of(evaluated(calculation, [case], registry))
            near = {k: pytest.approx(v, 1e-9) for k, v in record.items() if type(v) is float}
            assert row == (record | near, basis)


@pytest.mark.parametrize("ufunc", _EXPRESSIONS, ids=lambda each: each.__name__)
def test_each_expression_gives_what_numpy_gives(ufunc):
    edges = [0.0, -0.0, 5e-324, 0.3, -0.3, 7.0, 1e308, np.inf, -np.inf, np.nan]
    follow = follower_of([Step(ufunc.nin, ufunc, tuple(range(ufunc.nin)), None)])
    for numbers in product(edges, repeat=ufunc.nin):
        ends_of([follow(values := [*numbers, None])])
        with np.errstate(all="ignore"):
            expected = ufunc(*np.array(numbers)[:, None]).item()
        assert repr(values[-1]) == repr(expected), numbers


def replaying(function):
    replay = Replay(function)
    return lambda numbers: ends_of([replay.walk(numbers)])[0]


def stepped(numbers):
    x = numbers[:1]
    return {"y": np.where(x > 2, x * x, 1 / x).tolist()[0]}, bool(np.count_nonzero(x > 3))


def test_a_path_is_recorded_once_it_has_been_missed_often():
    replay = replaying(stepped)
    assert [replay([1.0]) for _ in range(MISSES)] == [None] * MISSES
    assert replay([0.5]) == ({"y": 2.0}, False)


def test_both_sides_of_each_comparison_have_their_own_path(at_once):
    replay, over = replaying(stepped), float(np.nextafter(2, 3))
    assert replay([1.0]) is None
    assert replay([2.0]) == ({"y": 0.5}, False)
    assert replay([0.0]) == ({"y": np.inf}, False)
    assert replay([over]) is None
    assert replay([3.0]) == ({"y": 9.0}, False)
    assert replay([4.0]) is None
    assert replay([5.0]) == ({"y": 25.0}, True)


@pytest.mark.parametrize(
    "leak",
    [
        lambda x: float(x.item()),
        lambda x: int(x.item()),
        lambda x: bool(x.item()),
        lambda x: f"{x.item()}",
        lambda x: f"{x.item():.0f}",
        lambda x: round(x.item()),
        lambda x: np.array([x]).tolist(),
        lambda x: np.zeros(1).__setitem__(0, x.item()),
        lambda x: np.searchsorted([0.0, 5.0], x).tolist(),
        lambda x: np.interp(x, [0, 9], [0, 9]).tolist(),
        lambda x: x.astype(int).tolist(),
        lambda x: x.item(),
    ],
)
def test_what_lets_a_number_out_is_never_replayed(at_once, leak):
    replay = replaying(lambda numbers: ({}, leak(numbers)))
    assert [replay([1.0]), replay([1.0]), replay([7.0])] == [None] * 3


@pytest.mark.parametrize(
    "over_five",
    [
        lambda x: np.clip(x, 0, None) > 5,
        lambda x: np.clip(x, None, 9) > 5,
        lambda x: np.where(x > 0, x, None) > 5,
    ],
)
def test_what_is_no_number_is_never_recorded(at_once, over_five):
    """Taken for NaN, a bound of None would leave every later case on the first one's side."""
    replay = replaying(lambda numbers: ({}, bool(over_five(numbers)[0])))
    assert [replay([1.0]), replay([7.0])] == [None, None]


def test_a_function_that_numpy_does_not_see_is_called_once_for_a_crowd(at_once):
    sizes = []

    def outside(rows):
        sizes.append(len(rows))
        return [rows[:, :1] + rows[:, 1:], rows[:, :1] * rows[:, 1:]]

    def function(numbers):
        columns = [numbers[:1], numbers[1:]]
        results = in_one_step(ByRows(outside), columns) or outside(np.stack(columns, axis=1))
        return {"sum": results[0].item(), "product": results[1].item()}, None

    replay = Replay(function)
    assert ends_of([replay.walk([1.0, 2.0])]) == [None]
    sizes.clear()
    assert ends_of([replay.walk([3.0, 4.0]), replay.walk([5.0, 6.0])]) == [
        ({"sum": 7.0, "product": 12.0}, None),
        ({"sum": 11.0, "product": 30.0}, None),
    ]
    assert sizes == [2]


@pytest.mark.parametrize(
    ("steps", "recorded"), [(LONGEST_TAPE - 3, True), (LONGEST_TAPE - 2, False)]
)
def test_both_sides_of_the_longest_tape(at_once, steps, recorded):
    def counting(numbers):
        for _ in range(steps):
            numbers = numbers + 1
        return {"y": numbers.item()}, None

    replay = replaying(counting)
    replay([0.0])
    assert replay([1.0]) == (({"y": steps + 1}, None) if recorded else None)


@pytest.mark.parametrize(("most", "recorded"), [(4, False), (5, True)])
def test_both_sides_of_the_most_steps(at_once, monkeypatch, most, recorded):
    monkeypatch.setattr(paths, "MOST_STEPS", most)
    replay = replaying(stepped)
    assert [replay([1.0]), replay([4.0])] == [None, None]
    assert (replay([4.0]) is not None) == recorded
    assert replay([1.0]) == ({"y": 1.0}, False)


def test_threads_share_the_paths(at_once):
    calculation, registry = CALCULATIONS["/radial-gate/discharge"], load_registry()
    cases = scattered(calculation, calculation.example, 400, 0.2)
    with ThreadPoolExecutor(8) as pool:
        rows = list(pool.map(lambda case: replayed(calculation, [case], registry)[0], cases))
    expected = rows_of(evaluated(calculation, cases, registry))
    pairs = [(row, wanted) for row, wanted in zip(rows, expected, strict=True) if row]
    assert len(pairs) > 100
    assert all(row == wanted for row, wanted in pairs)
