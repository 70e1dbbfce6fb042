"""Names come back as they were typed, whatever the file's encoding."""

import json
import random

import pytest

from hydrorate.errors import Refused, Unreadable

STREETS = [
    ("gbk", "gb18030", ["长安街", "南京西路", "解放大道"]),
    ("cp932", "shift_jis", ["銀座通り", "表参道①", "御堂筋"]),
    ("cp1251", "windows-1251", ["Садовая улица", "Невский проспект"]),
    ("cp949", "euc-kr", ["세종대로", "테헤란로"]),
    ("cp950", "big5", ["中山北路", "忠孝東路", "信義路"]),
    ("cp1253", "windows-1253", ["Οδός Ερμού", "Λεωφόρος Αθηνών"]),
    ("cp1252", "windows-1252", ["Mühlweg", "Hauptstraße"]),
    ("cp1252", "windows-1252", ["Rue Émile"]),
    ("cp1252", "windows-1252", ["Åboulevard", "Søndergade"]),
    ("cp1252", "windows-1252", ["Calle Cañón", "2 m³/s"]),
    ("utf-8", "utf-8", ["é"]),
    ("utf-16-be", "utf-16be", ["长安街"]),
]


def table(names, plain_rows=0):
    """Varied digits, as in a real table, mislead a detector that weighs every byte."""
    chance = random.Random(1)
    names = [*(f"CB-{row}" for row in range(plain_rows)), *names]
    rows = [f"{name},{chance.uniform(0.01, 0.03):.4f},0.04,0.01\n" for name in names]
    return "name,SL,Sx,Q\n" + "".join(rows)


@pytest.mark.parametrize("plain_rows", [0, 30, 10_000])
@pytest.mark.parametrize(("codec", "charset", "names"), STREETS)
def test_names_come_back_however_late_they_come(answer, codec, charset, names, plain_rows):
    content = table(names, plain_rows).encode(codec)
    same = answer(content)
    assert same.summary.media_type == f"text/csv; charset={charset}"
    lines = same.content.decode(codec).splitlines()
    assert [line.partition(",")[0] for line in lines[-len(names) :]] == names
    assert answer(content, "json").column("name")[-len(names) :] == names


@pytest.mark.parametrize(("codec", "charset", "names"), STREETS)
def test_names_come_back_from_far_along_one_line(answer, codec, charset, names):
    rows = [{"name": it, "SL": 0.01, "Sx": 0.04, "Q": 0.01} for it in ["CB"] * 2000 + names]
    content = json.dumps(rows, ensure_ascii=False).encode(codec)
    assert answer(content).column("name")[2000:] == names


def test_a_file_may_end_on_its_only_accent(answer):
    content = "SL,Sx,Q,name\n0.01,0.04,0.01,Café".encode("cp1252")
    assert answer(content, "json").column("name") == ["Café"]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_json_is_answered_in_utf_8(answer, codec):
    rows = [{"name": "Rue Émile", "SL": 0.01, "Sx": 0.04, "Q": 0.01}]
    answered = answer(json.dumps(rows, ensure_ascii=False).encode(codec))
    assert '"Rue Émile"' in answered.content.decode()


@pytest.mark.parametrize("to", [None, "json"])
def test_a_change_of_encoding_far_down_is_refused(answer, to):
    content = table(["Rue Émile"]).encode() + b"a,0.01,0.04,0.01\n" * 20_000 + b"Caf\xe9,1,1,1\n"
    with pytest.raises(Unreadable, match=r"not utf-8 text throughout.*encoding="):
        answer(content, to)


@pytest.mark.parametrize(("name", "street"), [("Windows-1250", "Łąkowa"), ("cp850", "Mühlweg")])
def test_the_caller_can_name_the_encoding(answer, name, street):
    content = table([street]).encode(name)
    assert answer(content, "json").column("name") != [street]
    assert answer(content, "json", encoding=name).column("name") == [street]
    assert answer(content, encoding=name).summary.media_type.endswith(f"charset={name.lower()}")


def test_a_byte_order_mark_beats_the_name(answer):
    content = table(["é"]).encode("utf-8-sig")
    assert answer(content, "json", encoding="utf-8").column("name") == ["é"]


def test_a_name_that_the_bytes_belie_is_refused(answer):
    with pytest.raises(Unreadable, match="not utf-8 text"):
        answer(table(["Rue Émile"]).encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("name", ["klingon", "", "base64", "idna", "utf\r\n8"])
def test_an_unknown_encoding_is_refused(answer, name):
    with pytest.raises(Refused, match="is not known") as refusal:
        answer(table(["a"]), encoding=name)
    assert (refusal.value.field, refusal.value.code) == ("encoding", "invalid")


@pytest.mark.parametrize("flow", ["Q", "Q (m³/s)"])
@pytest.mark.parametrize("name", ["45°", "{}°", "½ mile", "CB{}±5"])
def test_a_frequent_symbol_is_not_taken_for_kana(answer, flow, name):
    names = [name.format(row) for row in range(1000)]
    content = table(names).replace("Q", flow, 1).encode("cp1252")
    assert answer(content, "json").column("name") == names
