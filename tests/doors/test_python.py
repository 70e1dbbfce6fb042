import inspect
import os
import subprocess
import sys
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate import Refused, curb_inlet, radial_gate
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.models.registry import default_registry
from support import CALCULATIONS, is_job

ROAD = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013}
ONE = curb_inlet.length(**ROAD, flow=0.005)


def test_arrays_broadcast():
    result = curb_inlet.length(**ROAD | {"cross_slope": [[0.02], [0.04]]}, flow=[0.002, 0.005, 9])
    assert result.length.shape == result.status.shape == (2, 3)
    assert result.length[1, 1] == pytest.approx(ONE.length)
    assert list(result.status[1]) == ["ok", "ok", "error"]
    with pytest.raises(Refused, match=r"cross_slope \(2,\), flow \(3,\)"):
        curb_inlet.length(**ROAD | {"cross_slope": [0.02, 0.04]}, flow=[0.002, 0.005, 9])


@pytest.mark.parametrize(
    "flow",
    [
        [0.005, None],
        np.ma.masked_array([0.005, 0.005], [False, True]),
        pd.Series([0.005, None], index=[7, 3]),
        pd.Series([0.005, None], dtype="Float64"),
        pd.Series(["0.005", None], dtype="string"),
        pl.Series([0.005, None]),
    ],
)
def test_columns_with_a_blank(flow):
    result = curb_inlet.length(**ROAD, flow=flow)
    assert result.length[0] == pytest.approx(ONE.length)
    assert "blank" in result.message[1]
    assert pd.DataFrame(result)["status"].tolist() == result.to_polars()["status"].to_list()


@pytest.mark.parametrize("value", [True, "smooth", float("nan"), float("inf"), 1j, 10**400])
def test_what_is_no_number_never_becomes_the_default(value):
    with pytest.raises(Refused, match="manning_n is") as refusal:
        curb_inlet.length(**ROAD | {"manning_n": value}, flow=0.005)
    assert refusal.value.field == "manning_n"


def test_a_boolean_among_numbers_costs_its_own_row():
    result = curb_inlet.capture(**ROAD, flow=0.01, inlet_length=[1.0, True])
    assert list(result.status) == ["ok", "error"]


def test_cells_are_read_as_in_a_table():
    rough = curb_inlet.length(
        **ROAD | {"manning_n": np.float32([0.05]), "cross_slope": ["4%"]}, flow=0.005
    )
    assert (
        rough.length[0] == curb_inlet.length(**ROAD | {"manning_n": [0.05]}, flow=0.005).length[0]
    )
    street = curb_inlet.route(
        **ROAD, id=[1, "2"], bypass_to=["2.0", None], flow=0.05, inlet_length=1
    )
    assert street.total_flow[1] == 0.05 + street.bypass[0]


def test_a_masked_value_is_a_blank():
    flow = np.ma.masked_array([0.005, 0.005], mask=[False, True])
    assert list(curb_inlet.length(**ROAD, flow=flow).status == "error") == [False, True]


def test_an_array_in_percent_is_refused_whole_and_without_polars():
    script = (
        "import sys, hydrorate\n"
        "try: hydrorate.curb_inlet.length(longitudinal_slope=[1.5, 0.8, 0.2], cross_slope=0.02, "
        "flow=0.01)\n"
        "except hydrorate.Refused as refusal: print(refusal, 'polars' in sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert said.startswith("longitudinal_slope seems to be in percent")
    assert said.endswith("False\n")
    stated = curb_inlet.length(**ROAD | {"cross_slope": ["40%", "50%", 0.04]}, flow=0.005)
    assert list(stated.status) == ["error", "error", "ok"]


@pytest.mark.parametrize("end", ["NULL", "<Null>", "-", "--", "n/a", "#N/A", "N.A.", "None", "nan"])
def test_a_placeholder_ends_a_run_unless_an_inlet_has_that_id(end):
    street = ROAD | {"flow": 0.05, "inlet_length": 1}
    ended = curb_inlet.route(**street, id=["A", "B"], bypass_to=[end, end])
    assert list(ended.total_flow) == [0.05, 0.05]
    linked = curb_inlet.route(**street, id=["A", end], bypass_to=[end, None])
    assert linked.total_flow[1] == 0.05 + linked.bypass[0] > 0.05
    stray = curb_inlet.route(**street, id=["A", "B"], bypass_to=[f"{end}1", None])
    assert (list(stray.status), stray.codes[0]) == (["error", "ok"], "broken_link")


def test_only_the_usual_options_go_by_position():
    """In the order that they were released in."""
    wanted = "table model units extrapolate idf return_period check_idf check_return_period"
    parameters = inspect.signature(curb_inlet.layout).parameters.values()
    by_position = [it.name for it in parameters if it.kind != it.KEYWORD_ONLY]
    assert by_position == [*wanted.split(), "columns", "sheet", "encoding", "format"]


def test_pandas_columns_in_another_order_are_refused():
    flow, length = pd.Series([0.01, 0.2], index=["a", "b"]), pd.Series([9, 1], index=["b", "a"])
    with pytest.raises(Refused, match="different indexes"):
        curb_inlet.capture(**ROAD, flow=flow, inlet_length=length)


def test_to_polars_types_a_result_whose_first_row_was_refused():
    gate = {**CALCULATIONS["/radial-gate/discharge"].example, "opening": [9, 0.5]}
    frame = radial_gate.discharge(**gate).to_polars()
    assert frame["regime"].dtype == pl.String
    assert frame.select("discharge", "regime").row(0) == (None, None)


def test_bad_names_and_options_raise():
    with pytest.raises(TypeError, match="did you mean flow"):
        curb_inlet.length(**ROAD, flwo=0.005)
    with pytest.raises(Refused, match="units must be 'si' or 'us'"):
        curb_inlet.length(**ROAD, flow=0.005, units="feet")


def test_no_rows_and_many_rows():
    assert curb_inlet.length(**ROAD, flow=[]).length.shape == (0,)
    flows = np.linspace(0.001, 0.005, 2 * BLOCK_ROWS + 1)
    before = flows.copy()
    lengths = curb_inlet.length(**ROAD, flow=flows).length
    assert (np.diff(lengths) > 0).all()
    assert lengths[-1] == pytest.approx(ONE.length)
    assert (flows == before).all()


def test_compare():
    rows = curb_inlet.compare(**ROAD, flow=0.005)
    assert rows[0] == ONE
    assert len(radial_gate.compare(**CALCULATIONS["/radial-gate/discharge"].example)) == 6


@pytest.mark.parametrize("path", [path for path, it in CALCULATIONS.items() if not is_job(it)])
@given(data=st.data())
def test_any_numbers_give_a_sound_answer_or_a_refusal(path, data):
    calculation = CALCULATIONS[path]
    function = getattr(radial_gate if "gate" in path else curb_inlet, calculation.name)
    models = [model.id for model in default_registry().of(calculation.structure)]
    model = (
        calculation.default_model
        if calculation.only_default_model
        else data.draw(st.sampled_from(models))
    )
    rng = np.random.default_rng(data.draw(st.integers(0, 2**16)))
    extremes = [0, -0.0, -1, 5e-324, 1e-300, 1e-12, 1e12, 1e308, np.inf, np.nan]
    columns = {}
    for name in calculation.inputs:
        usual = calculation.example.get(name, np.nan) * rng.uniform(0.5, 1.2, 30)
        columns[name] = np.where(rng.random(30) < 0.15, rng.choice(extremes, 30), usual)
        # Only once, or the column as a whole would be taken for percents.
        columns[name][rng.integers(30)] = 1
    result = function(**columns, model=model, extrapolate=True)
    refused = result.status == "error"
    assert all(result.message[refused])
    for declared in calculation.results:
        values = result[declared.name]
        if values.dtype == float:
            assert np.isnan(values[refused]).all()
            answered = values[~refused]
            sound = np.isfinite(answered) & (answered >= 0)
            assert (sound | np.isnan(answered) & declared.nullable).all()


def test_the_stubs_type_numbers_and_arrays(tmp_path):
    (tmp_path / "use.py").write_text(
        "import hydrorate\n"
        "road = hydrorate.curb_inlet.length(longitudinal_slope=0.01, cross_slope=0.02, flow=0.01)\n"
        "metres: float = road.length\n"
        "many = hydrorate.curb_inlet.length(longitudinal_slope=0.01, cross_slope=0.02, flow=[1])\n"
        "many.length.mean()\n"
        "hydrorate.curb_inlet.length(longitudinal_slope=0.01, flow=0.01)\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert [line.split(":")[1] for line in errors] == ["6"], done.stdout


def test_the_functions_run_under_dask():
    import dask.dataframe as dd
    from dask.distributed import Client

    def with_lengths(part):
        return part.assign(**curb_inlet.length(**ROAD, flow=part["flow"]))

    table = pd.DataFrame({"flow": np.linspace(0.001, 0.06, 1000)})
    with (
        mock.patch.dict(os.environ),  # Dask sets counts of threads there, for all later tests.
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None),
    ):
        parts = dd.from_pandas(table, npartitions=4)
        spread = parts.map_partitions(with_lengths, meta=with_lengths(table.head())).compute()
    whole = with_lengths(table)
    np.testing.assert_allclose(spread["length"], whole["length"], rtol=1e-10)
    assert list(spread["status"]) == list(whole["status"])
    assert set(whole["status"]) == {"ok", "extrapolated", "error"}
