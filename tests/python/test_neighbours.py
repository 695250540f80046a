"""With the real DuckDB, Polars, pandas and DataFusion."""

import datafusion
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import broadhead as bh


@pytest.fixture
def database():
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 4}) as connection:
        yield connection


def test_duckdb_groups_a_reader_in_bounded_memory(python):
    program = """
        import duckdb, pyarrow as pa
        line = b'{"kind": "k%d", "n": 1, "text": "' + b"x" * 200 + b'"}\\n'
        block = b"".join(line % (row % 3) for row in range(30_000))
        rows = bh.open_json([block] * 150, threads=2)
        database = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 2})
        database.execute("SET enable_progress_bar = false")  # It goes to standard output.
        query = "SELECT kind, sum(n), sum(strlen(text)) FROM rows GROUP BY ALL ORDER BY ALL"
        print(database.sql(query).fetchall())
        print(pa.default_memory_pool().max_memory() / (len(block) * 150))
    """
    groups, share_of_input = python.run(program).splitlines()
    assert groups == str([(f"k{kind}", 1_500_000, 300_000_000) for kind in range(3)])
    assert float(share_of_input) < 0.25


def test_duckdb_reads_a_file_object_and_passes_on_warnings_and_errors(database, large):
    with large.open("rb") as file, pytest.warns(bh.DataWarning, match="skipped 1 bad row"):
        database.register("rows", bh.open_json([b"{]", file], schema="n: int32", on_bad_row="skip"))
        assert database.sql("SELECT count(DISTINCT n) FROM rows").fetchall() == [(300_000,)]
    database.register("rows", bh.open_json([large, b'{"n": true}'], schema="n: int32"))
    with pytest.raises(duckdb.Error, match="<bytes 1>, line 1, column 7: field n"):
        database.sql("SELECT sum(n) FROM rows").fetchall()


def test_polars_and_pandas_take_our_tables(events):
    table = bh.read_json("events.jsonl")
    assert pl.from_arrow(table).to_dicts() == events
    assert pl.DataFrame(bh.open_json("events.jsonl")).to_dicts() == events
    assert table.to_pandas(types_mapper=pd.ArrowDtype).to_dict("records") == events
    assert bh.open_json("events.jsonl").read_pandas()["id"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "lists",
    [
        pl.Series([["a", "a string of more than 12 bytes"], None, ["a", "b"]]),
        pl.Series([["z"], ["a", "c"], None, ["a", "b"]])[1:],
        pl.concat([pl.Series([["a", "c"], None]), pl.Series([["a", "b"]])], rechunk=False),
        pl.Series([["a", "c"], None, ["a", "b"]], dtype=pl.List(pl.Categorical)),
        pl.Series([["a", "c"], None, ["a", "b"]], dtype=pl.Array(pl.String, 2)),
        pd.Series([["a", "c"], None, ["a", "b"]]),
        pd.Series([["a", "c"], None, ["a", "b"]], dtype=pd.ArrowDtype(pa.list_(pa.string()))),
    ],
    ids=["views", "sliced", "chunked", "categorical", "fixed", "objects", "arrow-backed"],
)
def test_their_list_columns_go_into_our_functions(lists):
    assert bh.array_position(lists, "b").to_pylist() == [None, None, 2]
    assert bh.array_has(lists, pl.Series(["a", "a", "x"])).to_pylist() == [True, None, False]
    assert bh.take(lists, [2, 1]).to_pylist() == [["a", "b"], None]


def test_a_polars_column_is_not_copied():
    numbers = pl.Series(range(1000))
    kept = bh.filter(numbers, pl.Series([True] * 1000))
    assert kept.chunk(0).buffers()[1].address == numbers.to_numpy().ctypes.data


@pytest.mark.parametrize("library", ["polars", "pandas", "duckdb", "datafusion"])
def test_their_tables_go_into_ours(library, database, events):
    table = bh.read_json("events.jsonl")
    make = {
        "polars": lambda: pl.from_arrow(table),
        "pandas": table.to_pandas,
        "duckdb": lambda: database.from_arrow(table),
        "datafusion": lambda: datafusion.SessionContext().from_arrow(bh.open_json("events.jsonl")),
    }[library]
    assert bh.evaluate("array_position(tags, 'db')", make()).to_pylist() == [1, None, 3]
    assert bh.take(make(), [2]).to_pylist() == events[2:]
    assert bh.write_json(make(), "out.jsonl") == 3
    assert bh.read_json("out.jsonl") == table


def test_a_polars_column_of_texts_is_parsed():
    assert bh.parse_json(pl.Series(['{"a": 1}', None])).to_pydict() == {"a": [1, None]}
