import gzip

import numpy as np
import pandas as pd
import pytest

import dimscope as ds
from dimscope.datasets import dice

VALUES = np.round(np.random.default_rng(5).normal(3, 2, (30, 4)), 4)
FRAME = pd.DataFrame(VALUES, columns=["größe", "b", "c c", "d"])
CLEAN = FRAME.to_csv(index=False)
EUROPEAN = FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")


@pytest.fixture
def load(tmp_path):
    def load(content, name="table.csv", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ds.load(tmp_path / name, **settings)

    return load


def lines(template, rows=VALUES, separator=","):
    return "".join(template.format(n=n + 1, row=separator.join(map(str, row))) for n, row in enumerate(rows))


SAME_TABLE = {
    "clean": CLEAN,
    "pandas with its index": FRAME.to_csv(),
    "pandas with numbered columns": pd.DataFrame(VALUES).to_csv(index=False),
    "pandas with both": pd.DataFrame(VALUES).to_csv(),
    "pandas with a shuffled index": FRAME.set_index(np.arange(30)[::-1] * 7).to_csv(),
    "R write.csv": '"","a","b","c","d"\n' + lines('"{n}",{row}\n'),
    "R write.table": '"a" "b" "c" "d"\n' + lines('"{n}" {row}\n', separator=" "),
    "NumPy": "".join(" ".join(f"{value:.18e}" for value in row) + "\n" for row in VALUES),
    "NumPy with a header": "# a b c d\n" + lines("{row}\n", separator=" "),
    "aligned": "".join("".join(f"{value:10.4f}" for value in row) + "\n" for row in VALUES),
    "no header": lines("{row}\n"),
    "wavelengths as names": "400,410,420,430\n" + lines("{row}\n"),
    "European with a byte-order mark": EUROPEAN.encode("utf-8-sig"),
    "European in Windows-1252": EUROPEAN.encode("cp1252"),
    "Excel's Unicode text": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "a title and empty rows": "Wave 2, final\n\n" + CLEAN.replace("\n", "\n\n,,,\n", 3) + ",,,\n",
    "a title as wide as the table": "Wave two, final, May, Leeds\n\n" + CLEAN,
    "spaces and decimal commas": lines("{row}\n", separator=" ").replace(".", ","),
    "a padded title": "Wave 2,,,\n,,,\n" + CLEAN,
    "a footnote": CLEAN + "\nSource: our survey\n",
    "a trailing delimiter": "a,b,c,d\n" + lines("{row},\n"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "text and identifiers": "who,user_id,a,b,c,d,when\n" + lines('"P, {n}",{n}0{n}7,{row},2026-01-02\n'),
    "dates with dots": "a,b,c,d,when\n" + lines("{row},05.01.2026\n"),
    "a row of units": "a,b,c,d\nkg,-,m,s\n" + lines("{row}\n"),
    "bars in a text column": "a,b,c,d,t\n" + lines("{row},sp|{n}|P\n"),
    "semicolons in a text column": "a,b,c,d,t\n" + lines("{row},1;{n}\n"),
    "uneven wavelengths as names": "443,490,560,865\n" + lines("{row}\n"),
    "numbers as names over an index": ",3,1,4,2\n" + lines("{n},{row}\n"),
    "row numbers": "n,a,b,c,d\n" + lines("{n},{row}\n"),
    "a row of totals": "who,a,b,c,d\n" + lines("p{n},{row}\n") + "Total,1,2,3,4\n",
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_every_way_to_save_a_table_gives_the_same_matrix(load, content):
    np.testing.assert_array_equal(load(content).values, VALUES)


def test_gzip(load):
    np.testing.assert_array_equal(load(gzip.compress(CLEAN.encode()), "table.csv.gz").values, VALUES)


def test_what_is_left_out_is_named_and_names_the_rows(load):
    data = load("n,who,a,b,c,d,label\n" + lines("{n},p{n},{row},1\n"))
    assert data.provenance.left_out == {"n": "row numbers", "who": "text", "label": "a label"}
    assert list(data.names[:2]) == ["p1", "p2"]


def test_dropped_rows_are_counted_by_reason(load):
    text = "g,a,b\nx,1,2\nx,NA,1\ny,2,2\nx,-9,3\nx,3,1\nx,2,skip\nx,2,4\nx,1,1\n"
    data = load(text, missing=[-9, "skip"], where={"g": "x"})
    assert data.values.tolist() == [[1, 2], [3, 1], [2, 4], [1, 1]]
    assert data.names.tolist() == [1, 5, 7, 8]
    assert data.provenance.dropped_rows == {"outside the row filter": 1, "with a missing value": 3}


def test_thousands_marks(load):
    assert load("a;b\n1.234,5;2.000\n7,25;1 000\n").values.tolist() == [[1234.5, 2000], [7.25, 1000]]


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (CLEAN + "1,oops,3,4\n", {}, "column 'b'.*row 31 has 'oops'"),
        (CLEAN + "1,2,3\n", {}, "line 32 has 3 values"),
        (CLEAN + "1,2,inf,4\n", {}, "row 31 is infinite in column 'c c'"),
        ("a\tb\n1,234\t5\n2,345\t7\n", {}, "decimal"),
        ("a,b\n1%,5\n2%,7\n", {}, "column 'a'"),
        ("a,b\nx,y\nz,w\n", {}, "no column holds measurements"),
        ("a,b\n\nx,y\nz,w\n", {"header": False}, "no column holds measurements"),
        (CLEAN, {"columns": ["e"]}, "`columns` names 'e'"),
        (CLEAN, {"columns": "("}, "regular expression"),
        (CLEAN, {"where": {"b": 99}}, "no row passes"),
        (lines("[{row}]\n"), {}, "column '1'"),
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        (bytes(range(256)), {}, "not text"),
    ],
)
def test_a_bad_table_is_refused_with_the_file_and_the_cause(load, content, settings, message):
    with pytest.raises(ValueError, match=f"table.csv.*{message}"):
        load(content, **settings)


def test_a_swamping_column_stops_the_run_unless_the_user_has_chosen(real_data):
    file = real_data / "big5-2014.csv"
    with pytest.raises(ValueError, match=r"'age' swamps.*`columns`.*`standardise`"):
        ds.load(file)
    np.testing.assert_allclose(ds.load(file, standardise=True).values.std(axis=0), 1)


def test_rendered_dice_resemble_the_real_ones(real_data, rng):
    real = ds.load(real_data / "snakeeyes_test.dat.gz", where={"label": 1}).values
    rendered = dice.simulate(rng, 5000)
    assert rendered.mean() == pytest.approx(real.mean(), rel=0.002)
    assert np.abs(rendered.mean(axis=0) - real.mean(axis=0)).mean() < 2.5


def test_missing_codes_in_quotes_in_float32_and_in_a_range_filter(load):
    text = f"age,a,b\n30,1,2\n999,2,1\n40,-9,2\n50,3,{float(np.float32(-99.9))}\n60,2,2\n70,1,3\n"
    assert load(text, missing=["-9", -99.9, 999], where={"age": {"min": 18}}).names.tolist() == [1, 5, 6]


def test_empty_rows_are_counted_and_keep_the_numbering(load):
    data = load("a,b\n1,2\n,\n2,1\n")
    assert data.names.tolist() == [1, 3]
    assert "Skipped 1 row" in data.notes[1]


def test_one_column_of_decimal_commas_and_booleans(load):
    assert load("x\n3,14\n2,5\n").values.tolist() == [[3.14], [2.5]]
    assert load("a,b\nTRUE,1\nFALSE,1\ntrue,0\n").values.tolist() == [[1, 1], [0, 1], [1, 0]]


def test_two_dominant_columns_are_named(load):
    with pytest.raises(ds.InputError, match="columns 'b', 'd' swamp the distances"):
        load((FRAME * [1, 1e6, 1, 1e5 * 9]).to_csv())


@pytest.mark.parametrize(("stems", "pattern"), [("Q", r"Q\d+"), ("EN", r"(E|N)\d+")])
def test_a_swamped_survey_is_told_how_to_choose_its_items(tmp_path, rng, stems, pattern):
    items = [f"{stem}{number}" for stem in stems for number in range(1, 6)]
    answers = pd.DataFrame(rng.integers(1, 6, (80, len(items))), columns=items)
    answers.assign(age=rng.integers(18, 90, 80), wave2=rng.integers(2, size=80)).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(ds.InputError) as raised:
        ds.load(tmp_path / "a.csv")
    assert str(raised.value).endswith(f"set `columns` to '{pattern}'")
    assert ds.load(tmp_path / "a.csv", columns=pattern).provenance.columns == items
