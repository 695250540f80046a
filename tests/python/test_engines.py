"""What a dataset and a LazyFrame read, and how they fail."""

import doctest
import io
import json
import os
import pickle
import warnings
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest

import broadhead as bh


def write(path, *rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{it if type(it) is str else json.dumps(it)}\n" for it in rows))


def query(text, rows):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        return database.register("rows", rows).sql(text).fetchall()


def in_pyarrow(source, column, **keywords):
    return bh.dataset(source, **keywords).to_table([column])[column].to_pylist()


def in_duckdb(source, column, **keywords):
    return [it for (it,) in query(f"SELECT {column} FROM rows", bh.dataset(source, **keywords))]


def in_polars(source, column, **keywords):
    return bh.scan_polars(source, **keywords).select(column).collect()[column].to_list()


each_engine = pytest.mark.parametrize("read", [in_pyarrow, in_duckdb, in_polars])


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"flatten": True, "filename_column": "file"},
        {"select": "user.name, id * 2 AS id", "where": "id > 1"},
        {"select": "unnest(tags) AS tag, -id AS id", "limit": 4},
        {"where": "array_has(tags, 'error') -- a comment"},
        {"limit": 2},
        {"schema": "id: int8, absent: string"},
        {"schema": "id: int8", "unknown": "infer", "flatten": True},
        {"infer_rows": 1, "threads": 1},
    ],
    ids=str,
)
def test_the_rows_are_those_of_read_json(keywords):
    expected = bh.read_json("events.jsonl", **keywords)
    rows, frame = (make("events.jsonl", **keywords) for make in (bh.dataset, bh.scan_polars))
    assert (rows.schema, rows.to_table()) == (expected.schema, expected)
    assert frame.collect().equals(pl.from_arrow(expected))
    assert rows.count_rows() == frame.select(pl.len()).collect().item() == len(expected)
    for name in expected.column_names:
        kept = expected.filter(pc.field("id") != 1).select([name])
        assert rows.to_table([name], pc.field("id") != 1) == kept
        assert frame.filter(pl.col("id") != 1).select(name).collect().equals(pl.from_arrow(kept))
        assert query(f'SELECT "{name}" FROM rows WHERE id <> 1', rows) == query("FROM rows", kept)


@pytest.mark.filterwarnings("ignore::broadhead.DataWarning")
@pytest.mark.parametrize(
    "text",
    [
        b"1 2 3",
        b'[[2], {"value": 1}]',
        b'{"value": {"a": 1}} {"value": 2}',
        b"{} {}",
        b'{"": 1, "*": 2, "^a$": 3, "a": null, "mixed": 1} {"mixed": "1"}',
        b'{"at": "2024-01-02T03:04:05.123456789+01:00", "n": 1e2, "big": 18446744073709551615}',
    ],
)
def test_odd_records(text):
    expected = bh.read_json(text)
    assert bh.dataset(text).to_table() == expected
    for name in expected.column_names:
        assert bh.dataset(text).to_table([name]) == expected.select([name])
    frame = bh.scan_polars(text).collect()
    assert (frame.columns, frame.rows()) == (expected.column_names, pl.from_arrow(expected).rows())


def test_no_records():
    assert bh.dataset(b"").count_rows() == 0
    assert bh.scan_polars(b"").collect().shape == (0, 0)
    assert bh.dataset(b"", schema="n: int8").to_table().schema == pa.schema({"n": pa.int8()})


def test_the_schema_is_found_once_and_only_when_it_is_needed():
    rows, frame = bh.dataset("later.jsonl"), bh.scan_polars("later.jsonl")
    with pytest.raises(FileNotFoundError):
        rows.to_table()
    write("later.jsonl", {"n": 0.5})
    assert query("FROM rows", rows) == frame.collect().rows() == [(0.5,)]
    write("later.jsonl", {"n": 1}, {"n": 2})
    assert rows.to_table() == frame.collect().to_arrow() == pa.table({"n": [1.0, 2.0]})
    write("later.jsonl", {"n": 1, "new": 2})
    with pytest.raises(bh.DataError, match=r"(?s)field new.*open it anew"):
        rows.to_table()
    for late in b'{"n": 0.5}', b'{"n": "2"}':
        with pytest.raises(bh.DataError, match="raise or drop `infer_rows`"):
            bh.dataset(b'{"n": 1}' + late, infer_rows=1).to_table()


@each_engine
def test_a_field_that_is_not_used_is_not_decoded(read):
    text, schema = b'{"n": 1, "bad": "x"}', "n: int64, bad: int64"
    assert read(text, "n", schema=schema) == [1]
    with pytest.raises(Exception, match="line 1, column 17: field bad"):
        read(text, "bad", schema=schema)


@pytest.mark.parametrize("late", ['{"n": 1, "n": 2}', '{"n": 1, "s": oops}'])
def test_what_a_file_gains_after_inference_is_validated(late):
    usual = [{"n": 0, "s": "x"}] * 2000
    write("grows.jsonl", *usual)
    rows = bh.dataset("grows.jsonl", on_bad_row="skip")
    assert rows.to_table(["n"])["n"].to_pylist() == [0] * 2000
    write("grows.jsonl", *usual, late, *usual)
    with pytest.warns(bh.DataWarning):
        assert sum(rows.to_table(["n"])["n"].to_pylist()) == (0 if "oops" in late else 2)


def test_rows_that_are_held_back_come_before_a_bad_one():
    for day in range(6):
        write(f"logs/day={day}/rows.jsonl", {"n": day if day < 5 else "x"})
    rows = bh.dataset("logs", schema="n: int64, day: int64")
    batches = rows.to_batches(["n"], pc.field("n") >= 0)
    assert [next(batches)["n"].to_pylist() for _ in range(5)] == [[0], [1], [2], [3], [4]]
    with pytest.raises(bh.DataError, match="day=5"):
        next(batches)


def test_a_member_that_is_not_used_is_not_decoded():
    text = b'{"u": {"n": 1, "v": {"m": 2, "bad": "x"}}} {"u": null}'
    schema = "u: struct<n: int64 not null, v: struct<m: int64, bad: int64>>"
    rows = bh.dataset(text, schema=schema)
    assert rows.to_table(["u.n"]).to_pydict() == {"n": [1, None]}
    doubled = {"twice": pc.field("u", "n") * 2}
    assert rows.to_table(doubled, pc.field("u", "v", "m") == 2).to_pydict() == {"twice": [2]}
    assert in_duckdb(text, '"u.v.m"', schema=schema, flatten=True) == [2, None]
    assert in_polars(text, "u.v.m", schema=schema, flatten=True) == [2, None]


def test_folders_that_a_filter_rules_out_are_not_read():
    write("lake/day=2024-01-01/hour=1/a.json", {"n": 1})
    write("lake/day=2024-01-02/hour=2/a.json", {"n": 2})
    write("lake/day=2024-01-02/hour=3/a.json", {"n": 3})
    rows, frame = bh.dataset("lake"), bh.scan_polars("lake")
    assert rows.schema.names == frame.collect_schema().names() == ["n", "day", "hour"]
    write("lake/day=2024-01-01/hour=1/a.json", "oops")
    write("lake/day=2024-01-02/hour=3/a.json", "oops")

    day, hour, n = map(pc.field, ["day", "hour", "n"])
    for condition in (day > "2024-01-01") & ~(hour >= 3) & (n * n > 0), hour.isin([2, 9]):
        assert rows.to_table(["n"], condition).to_pydict() == {"n": [2]}
    for where in "day > '2024-01-01' AND hour < 3 AND n * n > 0", "hour IN (2, 9)":
        assert query(f"SELECT n FROM rows WHERE {where}", rows) == [(2,)]
    day, hour, n = map(pl.col, ["day", "hour", "n"])
    for condition in [
        (day > "2024-01-01") & (hour < 3) & (n * n > 0),
        hour.is_in([2, 9]),
        hour.is_between(1, 3, "none") | day.is_null(),
    ]:
        assert frame.filter(condition).select("n").collect().rows() == [(2,)]
    assert rows.count_rows(pc.field("hour") == 9) == 0
    assert in_duckdb("lake", "n", where="hour = 2") == [2]
    dated = bh.dataset("lake", schema="n: int8, day: date32, hour: int8")
    assert query("SELECT n FROM rows WHERE day > DATE '2024-01-01' AND hour < 3", dated) == [(2,)]


def test_the_methods_of_a_dataset():
    rows, late = bh.dataset("events.jsonl"), pc.field("id") > 1
    assert isinstance(rows, ds.Dataset)
    assert [len(batch) for batch in rows.to_batches(batch_size=2)] == [2, 1]
    assert rows.head(1, ["id"], late).to_pydict() == rows.take([1], ["id"]).to_pydict()
    assert [len(rows.head(count)) for count in (0, 2, 9)] == [0, 2, 3]
    assert rows.filter(late).filter(pc.field("id") < 3).count_rows() == 1
    assert query("SELECT id FROM rows WHERE id < 3", rows.filter(late)) == [(2,)]
    scanner = rows.scanner(columns=["id"], filter=late, use_threads=False)
    assert scanner.to_table() == scanner.to_reader().read_all() == pa.table(scanner)
    assert (scanner.count_rows(), scanner.projected_schema.names) == (2, ["id"])
    assert query("FROM rows", scanner) == [(2,), (3,)]
    ds.write_dataset(scanner.to_reader(), "copy", format="parquet")
    assert ds.dataset("copy").to_table() == scanner.to_table()


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (ds.Scanner.from_dataset, TypeError),
        (pickle.dumps, TypeError),
        (lambda rows: rows.sort_by("id"), TypeError),
        (lambda rows: ds.UnionDataset(rows.schema, [rows]), TypeError),
        (lambda rows: ds.dataset([rows, rows]), TypeError),
        (lambda rows: ds.write_dataset(rows, "copy", format="parquet"), TypeError),
        (lambda rows: ds.dataset(pa.table({"id": [1]})).join(rows, "id"), TypeError),
        (lambda rows: rows.get_fragments(), TypeError),
        (lambda rows: rows.filter("id > 1"), TypeError),
        (lambda rows: rows.to_table(filter="id > 1"), TypeError),
        (lambda rows: rows.to_table(["nothing"]), ValueError),
        (lambda rows: rows.to_table(["__filename"]), ValueError),
        (lambda rows: rows.head(-1), ValueError),
    ],
)
def test_what_cannot_work_raises(misuse, error):
    with pytest.raises(error):
        misuse(bh.dataset("events.jsonl"))


@pytest.mark.parametrize("make", [bh.dataset, bh.scan_polars])
def test_what_can_be_read_only_once_is_refused(make):
    os.mkfifo("fifo")
    for source in io.BytesIO(b"{}"), "-", ["events.jsonl", Path("fifo")]:
        with pytest.raises(ValueError, match="is a pipe or a file object"):
            make(source)
    with pytest.raises(TypeError, match="follow"):
        make("events.jsonl", follow=True)


@each_engine
def test_warnings_and_rejects_reach_the_user(read):
    text, rejects = b'{"n": 1}\noops\n{"n": 2}', []
    with pytest.warns(bh.DataWarning, match="skipped 1"):
        assert read(text, "n", on_bad_row="skip", on_reject=rejects.append) == [1, 2]
    assert [reject.text for reject in rejects] == [b"oops"]
    with warnings.catch_warnings(action="error"), pytest.raises(Exception, match="skipped 1"):
        read(text, "n", on_bad_row="skip")
    with pytest.raises(Exception, match="line 2"):
        read(text, "n")


def test_scans_that_are_abandoned_end_cleanly(python, large):
    program = """
        import os
        os.environ["POLARS_MAX_THREADS"] = "1"
        import duckdb, polars as pl, pyarrow.compute as pc

        seen = []
        keywords = {"schema": "n: int64, kind: string", "progress": seen.append}
        files = [sys.argv[1]] * 20
        rows, frame = bh.dataset(files, **keywords), bh.scan_polars(files, **keywords)
        print(duckdb.sql("SELECT n FROM rows WHERE kind = 'k1' LIMIT 1").fetchall())
        print(rows.head(1, ["n"], pc.field("kind") == "k1").to_pydict())
        print(frame.head(2).filter(pl.col("kind") == "k1").collect().rows())
        print(frame.filter(pl.col("kind") == "k1").head(1).collect(engine="streaming").rows())
        assert max(progress.rows for progress in seen) < 3_000_000

        dropped, left = (duckdb.connect().execute("FROM rows") for _ in range(2))
        batches = rows.to_batches()
        print(dropped.fetchone(), left.fetchone(), next(batches)["n"][0])
        del dropped
    """
    expected = "[(1,)]\n{'n': [1]}\n[(1, 'k1')]\n[(1, 'k1')]\n(0, 'k0') (0, 'k0') 0\n"
    assert python.run(program, large) == expected


def test_an_engine_is_imported_only_when_it_is_used(python):
    program = """
        print([name for name in ("polars", "pyarrow.dataset", "duckdb") if name in sys.modules])
        bh.scan_polars("events.jsonl").filter(id=1).collect()
        print([name for name in ("pandas", "pyarrow.dataset") if name in sys.modules])
    """
    assert python.run(program) == "[]\n[]\n"


def test_the_manual():
    duckdb.sql("SET autoinstall_known_extensions = false")
    page = Path(__file__).resolve().parents[2] / "docs" / "engines.md"
    text = page.read_text(encoding="utf-8").replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert failed == 0 < tried


def test_head_does_not_read_on_for_a_match_that_it_does_not_need():
    for day in range(50):
        write(f"logs/day={day:02}/rows.jsonl", {"n": day})
    seen = []
    rows = bh.dataset("logs", schema="n: int64, day: string", threads=1, progress=seen.append)
    assert rows.head(2, filter=pc.field("n") < 2)["n"].to_pylist() == [0, 1]
    assert 0 < max(it.rows for it in seen) < 50
