import json
import os

import pytest

from hydrorate import curb_inlet
from hydrorate.cli.commands import parse
from support import CALCULATIONS, run_cli

LENGTH = ("curb-inlet", "length")
SLOPES = ("--longitudinal-slope", 0.01, "--cross_slope", 0.04)
TABLE = b"name,SL,Sx,flow\na,0.01,0.04,0.005\n"
EXPECTED = curb_inlet.length(longitudinal_slope=0.01, cross_slope=0.04, flow=0.005).length


def test_one_case():
    assert json.loads(run_cli(*LENGTH, *SLOPES, "--flow", 0.005).stdout)["length"] == EXPECTED
    bare = run_cli(*LENGTH, *SLOPES, "--flow", 0.005, "--value", "length")
    assert float(bare.stdout) == EXPECTED
    assert b"manning_n is taken as" in bare.stderr


@pytest.mark.parametrize("source", [(), ("-",), ("/dev/stdin",)])
def test_a_table_from_standard_input(source):
    done = run_cli(*LENGTH, *source, "--format", "json", stdin=TABLE)
    assert json.loads(done.stdout)[0]["length"] == pytest.approx(EXPECTED)
    assert b"1 ok, 0 extrapolated, 0 error" in done.stderr
    assert done.returncode == 0


def test_failed_rows_are_written_summed_up_and_exit_1(tmp_path):
    out = tmp_path / "out.json"
    done = run_cli(*LENGTH, "-", "-o", out, stdin=TABLE + b"b,0.01,0.04,lots\n")
    assert [row["status"] for row in json.loads(out.read_text())] == ["ok", "error"]
    assert b"1 ok, 0 extrapolated, 1 error" in done.stderr
    assert done.returncode == 1


def test_a_failure_leaves_the_old_output_and_nothing_else(tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("kept")
    assert run_cli(*LENGTH, "-", "-o", out, stdin=b"a,b\n1,2\n").returncode == 2
    assert (out.read_text(), list(tmp_path.iterdir())) == ("kept", [out])


def test_a_replaced_output_stays_as_private_as_it_was(tmp_path):
    (out := tmp_path / "out.csv").touch(0o600)
    assert run_cli(*LENGTH, "-", "-o", out, stdin=TABLE).returncode == 0
    assert (out.stat().st_mode & 0o777, out.read_bytes()[:4]) == (0o600, b"name")


def test_a_pipe_as_output_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert run_cli(*LENGTH, "-", "-o", pipe, stdin=TABLE).returncode == 0
    assert os.read(reader, 4096).startswith(b"name,SL,Sx,flow,length")
    assert pipe.is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((*SLOPES,), "flow or depth"),
        ((*SLOPES, "--flow", "nan"), "must be a finite number"),
        ((*SLOPES, "--flow", 5), "extrapolate=true"),
        ((*SLOPES, "--flo", 0.01), "--flo"),
        (("--cross-slope", "2 cfs"), "finite number"),
        ((*SLOPES, "--flow", 0.01, "--model", "best"), "choose from"),
        (("absent.csv",), "absent.csv: No such file"),
        ((".",), "directory"),
        (("in.csv", "-o", "in.csv"), "is the input"),
        (("in.csv", "-o", "no/out.csv"), "No such file"),
        (("in.csv", "-o", "out.docx"), ".docx"),
        (("in.csv", "-o", "old.gpkg"), "layers would be lost"),
        (("in.csv", "-o", "locked.csv"), "locked.csv is read-only"),
        (("in.shp", "-o", "locked.shp"), "locked.dbf is read-only"),
        (("in.shp", "-o", "in.SHP"), "is the input"),
        (("in.shp", "-o", "in.dbf", "--format", "csv"), "is the input"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, words):
    (tmp_path / "in.csv").write_bytes(TABLE)
    for name in ("old.gpkg", "in.shp", "in.dbf"):
        (tmp_path / name).touch()
    for name in ("locked.csv", "locked.dbf"):
        (tmp_path / name).touch(0o444)
    done = run_cli(*LENGTH, *arguments, cwd=tmp_path)
    (line,) = done.stderr.decode().splitlines()
    assert line.startswith("hydrorate: ")
    assert words in line
    assert (done.returncode in (1, 2), done.stdout) == (True, b"")


@pytest.mark.parametrize("path", [*CALCULATIONS, "/radial-gate/rating", "/radial-gate/compare"])
def test_help_lists_the_inputs(path, capsys):
    with pytest.raises(SystemExit):
        parse([*path.split("/")[1:], "--help"])
    shown = capsys.readouterr().out
    inputs = CALCULATIONS.get(path, CALCULATIONS["/radial-gate/discharge"]).inputs
    numbers = inputs.keys() - {"id", "bypass_to", "station", "laid_out_at", "time", "date", "tz_cd"}
    numbers -= {"am_pm"}
    assert all(f"--{name.replace('_', '-')} " in shown for name in numbers)
