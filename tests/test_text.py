"""Text is read whole and exactly, or is refused."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest

import dimscope as ds

VALUES = np.round(np.random.default_rng(1).normal(size=(300, 4)), 5)
FRAME = pd.DataFrame(VALUES, columns=list("abcd"))


@pytest.fixture
def load(tmp_path):
    def load(content, name="table.csv", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ds.load(tmp_path / name, **settings)

    return load


def with_remarks(remarks, separator, is_first=False):
    lines = []
    for row, cells in enumerate([list("abcd"), *VALUES.astype(str).tolist()]):
        remark = remarks.get(row, "ok")
        lines.append(separator.join([remark, *cells] if is_first else [*cells, remark]))
    return "\n".join(lines) + "\n"


STRAYS = [{90: '"wide', 210: '12"'}, {1: '"'}, {2: '"a', 3: '"b'}, {250: '"wide'}, {7: '5"', 220: '"x', 300: '"'}]


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("remarks", STRAYS)
def test_a_stray_quote_is_text_between_tabs_or_spaces_and_stops_other_files(load, remarks, is_first):
    for separator in "\t ":
        np.testing.assert_array_equal(load(with_remarks(remarks, separator, is_first)).values, VALUES)
    for separator in ",;":
        with pytest.raises(ds.InputError, match=r"line \d+ opens a quote"):
            load(with_remarks(remarks, separator, is_first))


@pytest.mark.parametrize("separator", ",;\t")
def test_a_quoted_cell_may_span_lines(load, separator):
    data = load(with_remarks({0: '"any\nremarks"', 5: '"one, two\n\nthree"', 250: '"x\ny"'}, separator))
    np.testing.assert_array_equal(data.values, VALUES)
    assert "3 line(s) continue a quoted cell" in data.notes[1]


def test_lines_that_do_not_add_up_are_refused(load):
    with pytest.raises(ds.InputError, match="do not add up"):
        load(with_remarks({300: '"open'}, ",") + "The end\n")


def test_word_vectors(load):
    words = ['"' if row == 100 else 'inch"' if row == 250 else f"w{row}" for row in range(300)]
    text = "300 4\n" + "".join(f"{word} {' '.join(map(str, row))} \n" for word, row in zip(words, VALUES))
    data = load(text, "words.vec")
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.names.tolist() == words
    assert "'300 4'" in data.notes[1]


def test_every_line_that_is_no_row_is_named(load):
    header, *rows = FRAME.to_csv(index=False).splitlines()
    lines = ["Wave 2", "", header, "kg,m,s,s", *rows[:250], "", "# a break", *rows[250:], "The end"]
    assert load("\n".join(lines)).notes[1:] == [
        "Skipped 2 line(s) above the table: 'Wave 2'.",
        "Skipped 1 line(s) of text under the header: 'kg m s s'.",
        "Skipped 3 line(s) among or below the rows: '# a break', 'The end'.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_sign_is_read_in_any_encoding(load, encoding):
    text = FRAME.assign(income=["€50k", "other"] * 150).to_csv(index=False)
    assert len(load(text.encode(encoding), where={"income": ["€50k", "other"]})) == 300


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file(load, encoding):
    text = "a,b,city\n" + f"1,2,{'x' * 500}\n2,1,y\n" * 10_000 + "3,4,Zürich\n"
    data = load(gzip.compress(text.encode(encoding), 1), "a.csv.gz", where={"city": ["y", "Zürich"]})
    assert len(data) == 10_001


@pytest.mark.parametrize("separator", ";\t,")
def test_a_decimal_mark_that_comes_late(load, separator):
    def saved(values):
        return pd.DataFrame(values, columns=list("abcd")).to_csv(index=False, sep=separator)

    whole = np.random.default_rng(0).integers(150, 250, (300, 4)).astype(str).astype(object)
    whole[250, 1] = "205,732"
    with pytest.raises(ds.InputError, match=r"'205,732'.*`decimal`"):
        load(saved(whole))
    whole[280, 2] = "190,5"
    assert load(saved(whole)).values[250, 1] == 205.732


@pytest.mark.parametrize("separator", ",;\t")
def test_rows_of_text_under_the_header(load, separator):
    above = [["Who", *(f"How much, item {c}?" for c in range(4))], [f'{{"ImportId": "Q{c}"}}' for c in range(5)]]
    rows = [[f"R_{n}", *row] for n, row in enumerate(VALUES)]
    data = load(pd.DataFrame(above + rows, columns=["ResponseId", *"abcd"]).to_csv(index=False, sep=separator))
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.provenance.columns == list("abcd")


TEXTS = ["Zoë", "€50k", 'the "best"', '12"', '"wide', "a, b", "x; y", "two\nlines", "São Paulo", "", "a|b", "ok"]


def random_table(rng):
    """A file, and its numbers with NaN in the gaps."""
    n, width = rng.choice([8, 40, 260]), rng.integers(2, 7)
    values = np.round(rng.normal(size=(n, width)) * rng.choice([1, 30, 2000]), rng.choice([0, 1, 3, 6]))
    values[rng.random(values.shape) < rng.choice([0, 0.02])] = np.nan
    decimal, gap = rng.choice([".", ","]), rng.choice(["", "NA", "NULL"])
    rows = [[gap if np.isnan(value) else str(value).replace(".", decimal) for value in row] for row in values]
    header = [f"größe {c}" for c in range(width)]
    if rng.random() < 0.7:
        place = rng.integers(width + 1)
        header.insert(place, "remark")
        for row in rows:
            row.insert(place, rng.choice(TEXTS) if rng.random() < 0.2 else "fine")

    text = io.StringIO()
    separator, line_end = rng.choice([",", ";", "\t", "|"]), rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONE], p=[0.6, 0.2, 0.2])
    if quoting == csv.QUOTE_NONE and separator != decimal:  # as a script that joins its cells writes them
        text.writelines(separator.join(row).replace("\n", " ") + line_end for row in [header, *rows])
    else:
        writer = csv.writer(text, delimiter=separator, quoting=int(quoting == csv.QUOTE_ALL))
        writer.writerows([header, *rows])
        text = io.StringIO(text.getvalue().replace("\r\n", line_end), newline="")
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])), values


def test_a_random_table_in_a_random_dialect_comes_back_exactly_or_is_refused(load):
    refused = 0
    for seed in range(300):
        content, values = random_table(np.random.default_rng(seed))
        try:
            data = load(content, gaps="fill", standardise=False)
        except ds.InputError:
            refused += 1
            continue
        expected = values[np.isnan(values).mean(axis=1) < 0.5]
        assert data.values.shape == expected.shape, seed
        np.testing.assert_array_equal(np.where(np.isnan(expected), np.nan, data.values), expected, str(seed))
    assert refused < 45  # unquoted text that holds its own separator cannot be read


def test_an_edge_list_with_a_delimiter_at_the_end_of_each_line_and_a_remark(load):
    data = load("# roads\n1,2,\n2,3,\n", format="edges")
    assert data.notes[:2] == [
        "Measuring a graph of 3 nodes ('1' to '3') and 2 edges.",
        "Skipped 1 line(s) with no edge: '# roads'.",
    ]


def test_a_first_row_with_words_and_a_gap_is_a_row(load):
    text = "Q1,Q2,Q3,age\nyes,no,no,\n" + "yes,no,no,3\nno,no,yes,4\n" * 9
    assert len(load(text, answers={"yes": 1, "no": 0})) == 19


def test_a_single_column_under_a_title(load):
    assert load("My data\nx\n1.5\n2.5\n").values.tolist() == [[1.5], [2.5]]
