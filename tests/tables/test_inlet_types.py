"""An inlet of another kind is never calculated as a curb opening."""

import pytest

from hydrorate.errors import Refused

CURBS = ["curb", "CURB INLET", "Curb-opening", "KerbInlet", "Curb opening (no grate)", "", "<Null>"]
OTHERS = ["GRATE", "COMBO INLET", "SLOTTED", "DROP INLET", "MANHOLE", "curb and grate", "CB-3"]


def table(header, cells):
    return f"{header},SL,Sx,n,Q\n" + "".join(f"{it},0.01,0.04,0.013,0.01\n" for it in cells)


@pytest.mark.parametrize("header", ["inlet_type", "Inlet Type", "STRUCT_TYP", "STRUC_TYPE"])
def test_only_curb_openings_are_answered(answer, hec22, header):
    answered = answer(table(header, CURBS + OTHERS), "json")
    assert answered.column("length") == [hec22()] * len(CURBS) + [None] * len(OTHERS)
    codes = ["invalid" if kind in ("MANHOLE", "CB-3") else "unsupported" for kind in OTHERS]
    assert answered.column("codes")[len(CURBS) :] == codes
    aside = answer(table(header, OTHERS), "json", columns="inlet_type:")
    assert aside.column("length") == [hec22()] * len(OTHERS)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("surface", ["asphalt", "Other", "concrete"]),
        ("edge", ["Curb and gutter"]),
        ("Inlet", ["MH-2", "Grate 14", "CB-1"]),
        ("DESCRIPTION", ["yard", "by the school", "north side"]),
    ],
)
def test_other_words_are_not_in_the_way(answer, hec22, header, cells):
    assert answer(table(header, cells), "json").column("length") == [hec22()] * len(cells)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *((it, ["CI", "GI"]) for it in ("TYPE", "swInletType", "SUBTYPECD", "kind", "Structure")),
        ("Shoulder type", ["Curb"]),
        ("type", [1, 2]),
        ("DESCRIPTION", ["Curb inlet, 10 ft", "Grate inlet G-2", "headwall"]),
        ("what", ["a", "b", "c", "GRATE"]),
    ],
)
def test_a_column_that_may_hold_kinds_is_asked_about_and_never_used(asked, hec22, header, cells):
    refusal = asked(table(header, [f'"{it}"' for it in cells]))
    assert (refusal.code, refusal.field) == ("overlooked_column", "inlet_type")
    assert refusal.ways_on[:2] == [{"columns": f"inlet_type:{header}"}, {"columns": "inlet_type:"}]
    assert {"inlet_type": "grate"} in refusal.ways_on
    assert [row["length"] for row in refusal.answers[1]] == [hec22()] * len(cells)


def test_terms_name_a_tables_own_words(answer):
    def codes(terms):
        inventory = table("TYPE", ["CI", "gi ", "2.0", "NA", "MH", "grate"])
        return answer(inventory, "json", columns="inlet_type:TYPE", terms=terms).column("codes")

    other = "unsupported"
    assert codes("ci:curb,GI:Grate,2:combo,NA:slotted") == ["", *[other] * 3, "invalid", other]
    for terms in ("CI", "CI:", "CI:manhole", ":curb", "CI:curb,ci:grate"):
        with pytest.raises(Refused) as raised:
            codes(terms)
        assert raised.value.field == "terms"


def test_a_length_says_that_it_applies_no_grate(answer):
    assert answer(table("grate_type", ["Curved Vane"]), "json", columns="inlet_type:").column(
        "codes"
    ) == ["unused"]


@pytest.mark.parametrize(
    ("header", "cells", "terms"),
    [
        ("inlet_type", ["Sag", "On Grade"], None),
        ("where", ["SUMP", "on-grade"], None),
        ("SUMP", ["Y", "N"], "Y:sag,N:grade"),
    ],
)
def test_a_row_marked_as_a_sag_is_not_routed_on_grade(answer, asked, header, cells, terms):
    rows = [
        f"{name},,{it},0.005,0.02,0.016,4,0.5,2.4\n" for name, it in zip("AB", cells, strict=True)
    ]
    street = f"id,bypass_to,{header},SL,Sx,n,L,opening_height,Q\n{''.join(rows)}"
    request = {"path": "/curb-inlet/route", "units": "us"}
    sag, on_grade = asked(street, terms=terms, **request).answers[0]
    (level,) = answer(
        street.replace(rows[1], "").replace("0.005", "0"), "json", ignore=header, **request
    ).json
    # By hand: the weir's depth (2.4 / (2.97 x 4))^(2/3) over 2%, and the gutter equation.
    assert sag["spread"] == level["spread"] == pytest.approx(17.2, abs=0.05)
    assert on_grade["spread"] == pytest.approx(11.4, abs=0.05)


@pytest.mark.parametrize("cell", ["N/A", "<Null>", "-", "-9999", "9999", "4"])
@pytest.mark.parametrize("path", ["/curb-inlet/capture", "/curb-inlet/route"])
def test_cells_that_a_stated_kind_does_not_use_cannot_fail_it(answer, cell, path):
    rows = ["A,,CURB INLET,,", f"B,,CURB INLET,UNKNOWN,{cell}", f"C,,GRATE,p-50,{cell}"]
    rows += [f"D,,,,{cell}", "E,,GRATE,UNKNOWN,0.6"]
    inventory = table("id,bypass_to,inlet_type,grate_type,grate_width (m)", rows)
    answered = answer(inventory, "json", path=path, constants={"inlet_length": 1})
    in_a_grate = "extrapolated" if cell == "4" else "error"
    assert answered.column("status") == ["ok", "ok", in_a_grate, "error", "error"]
    assert answered.column("captured")[0] == answered.column("captured")[1]
    assert "grate_width" in answered.column("message")[2]


def test_a_named_or_mapped_column_is_believed_whatever_it_says(answer):
    assert answer(table("inlet_type", ["G-2"]), "json").column("status") == ["error"]
    mapped = answer(table("what", ["G-2", "curb"]), "json", columns="inlet_type:what")
    assert mapped.column("status") == ["error", "ok"]


def test_a_grate_with_no_size_fails_the_inlets_below_it(answer):
    links = ["A,B,curb", "B,C,GRATE", "C,,curb", "D,,curb"]
    answered = answer(
        table("id,bypass_to,inlet_type", links),
        "json",
        path="/curb-inlet/route",
        constants={"inlet_length": 2},
    )
    assert [it == "error" for it in answered.column("status")] == [False, True, True, False]
    assert "inlet B, upstream, was refused" in answered.column("message")[2]


def test_an_inventorys_type_column_picks_each_rows_kind(answer):
    inventory = (
        "Inlet type,Grate type,Wg (in),L (ft),SL,Sx,n,Q (cfs)\n"
        "GRATE INLET,P-1-7/8-4,24,3,0.03,0.04,0.016,3.317\n"
        "CURB INLET,,,9.84,0.01,0.02,0.016,1.77\n"
        "MANHOLE,,,3,0.01,0.02,0.016,1\n"
    )
    answered = answer(inventory, "json", path="/curb-inlet/capture", units="us")
    # HEC-22's examples 7.9 and 7.2.
    assert answered.column("captured")[:2] == pytest.approx([2.393, 1.087], rel=0.01)
    assert answered.column("codes") == ["", "", "invalid"]


def test_gates_have_no_inlet_type(answer):
    gates = "type,Y0,YT,W,B,R,h\nslotted,3,1,0.5,4,4,3\n"
    assert answer(gates, path="/radial-gate/discharge").summary.counts["error"] == 0
    with pytest.raises(Refused, match="not an input"):
        answer(gates, path="/radial-gate/discharge", columns="inlet_type:")
