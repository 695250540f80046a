"""The data source, driven as Spark's workers drive it, but with no JVM."""

import datetime as dt
import gzip
import json
import math
import pickle
from decimal import Decimal

import pyarrow as pa
import pytest
from pyspark.sql import datasource as ds
from pyspark.sql import types as t
from pyspark.sql.pandas.types import to_arrow_schema

import broadhead as bh
from broadhead.spark import _inference, _options
from broadhead.spark._source import BroadheadSource


def sent(value):
    return pickle.loads(pickle.dumps(value))


class Scan:
    def __init__(self, path, schema=None, filters=(), **options):
        texts = {name: str(value) for name, value in options.items()}
        source = BroadheadSource({"path": str(path), **texts})
        self.schema = source.schema() if schema is None else schema
        reader = sent(source).reader(self.schema)
        self.left_to_spark = list(reader.pushFilters(list(filters)))
        self.partitions = sent(reader.partitions())
        self.reader = sent(reader)

    def rows(self):
        expected = to_arrow_schema(self.schema, timezone="UTC")
        batches = [batch for part in self.partitions for batch in self.reader.read(part)]
        assert all(expected.equals(batch.schema) for batch in batches)
        return pa.Table.from_batches(batches, expected).to_pylist()

    def column(self, name):
        return [row[name] for row in self.rows()]


def struct(**kinds):
    return t.StructType([t.StructField(name, kind) for name, kind in kinds.items()])


@pytest.fixture
def write(tmp_path):
    def write(*rows, name="in.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines), errors="surrogateescape")
        return tmp_path / name

    return write


@pytest.mark.parametrize("split_bytes", [0, 1, 37, 100, 1000])
def test_each_record_is_read_once_wherever_the_splits_fall(write, tmp_path, split_bytes):
    write(*({"n": n, "s": "é\n" * (n % 7)} for n in range(100)), name="a.jsonl")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(b'{"n":100}\n{"n":101}'))
    write(json.dumps([{"n": n} for n in range(102, 150)], indent=0), name="c.json")
    scan = Scan(tmp_path, split_bytes=split_bytes)
    assert scan.column("n") == list(range(150))
    assert len(scan.partitions) == 3 if split_bytes == 0 else len(scan.partitions) > 3


@pytest.mark.parametrize("most_tasks", [1, 3, 1000])
def test_the_schema_and_its_warnings_do_not_depend_on_the_tasks(write, monkeypatch, most_tasks):
    monkeypatch.setattr(_inference, "_MOST_TASKS", most_tasks)
    path = write(*({"n": n, "x": 1} for n in range(50)), {"n": 0.5, "x": "a", "late": [True]})
    with pytest.warns(bh.DataWarning, match="line 51: field x has both"):
        scan = Scan(path, split_bytes=50)
    assert scan.schema.simpleString() == "struct<n:double,x:string,late:array<boolean>>"
    assert scan.column("x") == ["1"] * 50 + ['"a"']


@pytest.mark.filterwarnings("ignore::broadhead.DataWarning")
def test_types_that_spark_lacks_lose_nothing(write):
    nanos = "2024-01-02T03:04:05.123456789+01:00"
    values = {"u": 2**64 - 1, "d": -(10**30), "ns": nanos, "none": None, "mixed": [1, {"a": 2}]}
    values |= {"at": "2024-01-02T03:04:05Z", "local": "2024-01-02 03:04:05"}
    maps = [{"m": {f"k{n}": 2**63}} for n in range(300)]
    scan = Scan(write({**values, "in": [values]}, *maps))
    members = (
        "u:decimal(20,0),d:decimal(38,0),ns:string,none:string,mixed:array<string>,"
        "at:timestamp,local:timestamp_ntz"
    )
    assert scan.schema.simpleString() == (
        f"struct<{members},in:array<struct<{members}>>,m:map<string,decimal(20,0)>>"
    )
    local = dt.datetime(2024, 1, 2, 3, 4, 5)
    values |= {"mixed": ["1", '{"a": 2}'], "at": local.replace(tzinfo=dt.UTC), "local": local}
    assert scan.rows()[0] == {**values, "in": [values], "m": None}
    assert scan.rows()[1]["m"] == [("k0", 2**63)]


def test_records_that_are_not_objects_make_one_column(write):
    scan = Scan(write(*([n] for n in range(30))), split_bytes=10)
    assert scan.column("value") == [[n] for n in range(30)]


def test_columns_and_where_choose_what_reaches_spark(write):
    path = write(*({"id": n, "a.b": 0, "u": {"x": n, "y": -n}, "tags": [n % 2]} for n in range(4)))
    where = "array_has(tags, 1) AND u.y < -1"
    scan = Scan(path, columns="u.x, `a.b`", where=where, filename_column="file")
    assert scan.rows() == [{"a.b": 0, "u": {"x": 3}, "file": str(path)}]
    given = struct(file=t.StringType(), id=t.ByteType())
    assert Scan(path, given, where="id = 2", filename_column="file").rows() == [
        {"file": str(path), "id": 2}
    ]


def test_data_that_outgrows_an_inferred_schema_is_an_error(write):
    scan = Scan(write({"n": 1}))
    write({"n": 1, "new": 2})
    with pytest.raises(bh.DataError, match="new"):
        scan.rows()


def test_bad_rows(write):
    path = write({"n": 1}, "oops", {"n": "x"}, '"\udcff"', {"n": 4})
    schema = struct(n=t.LongType())
    with pytest.raises(bh.DataError, match=r"in\.jsonl, byte 9"):
        Scan(path, schema).rows()
    with pytest.warns(bh.DataWarning, match="skipped"):
        assert Scan(path, schema, on_bad_row="skip").column("n") == [1, 4]
    with pytest.warns(bh.DataWarning):
        assert Scan(path, schema, on_bad_row="null").column("n") == [1, None, 4]
    with pytest.warns(bh.DataWarning):
        rows = Scan(path, schema.add("bad", t.StringType()), rejects_column="bad").rows()
    assert [row["n"] for row in rows if row["bad"] is None] == [1, 4]
    rejects = [json.loads(row["bad"]) for row in rows if row["n"] is None]
    assert [one.get("record") for one in rejects] == ["oops", '{"n": "x"}', None]
    assert (rejects[1]["field"], rejects[2]["record_base64"]) == ("n", "Iv8i")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"multiLine": True}, "has no option 'multiline'"),
        ({"column": "n"}, "did you mean 'columns'"),
        ({"columns": "n,,"}, "columns: expected names"),
        ({"columns": "m"}, "no field 'm'"),
        ({"columns": "n.x"}, "'n' is no struct"),
        ({"strict": "yes"}, "strict: expected true or false"),
        ({"on_bad_row": "drop"}, "on_bad_row"),
        ({"where": "m = 1"}, "m = 1"),
        ({"rejects_column": "n"}, "already have a column 'n'"),
        ({"rejects_column": "bad", "on_bad_row": "null"}, "must be 'skip'"),
        ({"schema": struct(n=t.LongType()), "columns": "n"}, "out of the schema"),
        ({"schema": struct(n=t.LongType()), "filename_column": "f"}, "needs a string column 'f'"),
        ({"schema": struct(n=t.ArrayType(t.VariantType()))}, r"cannot read n\[\] as variant"),
    ],
)
def test_a_wrong_request_is_refused_before_any_task(write, options, words):
    with pytest.raises(ValueError, match=words):
        Scan(write({"n": 1}), **options)


X, S, D = ("u", "x"), ("s",), ("d",)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        (ds.EqualTo(X, 0.0), [0]),
        (ds.GreaterThan(X, 0.0), [1, 2]),
        (ds.LessThanOrEqual(X, 1.5), [0, 1]),
        (ds.Not(ds.GreaterThanOrEqual(X, 1.5)), [0]),
        (ds.Not(ds.EqualNullSafe(X, 1.5)), [0, 2, 3]),
        (ds.IsNull(X), [3]),
        (ds.IsNotNull(("u",)), [0, 1, 2]),
        (ds.Not(ds.In(S, ("ab", "c"))), [1, 2]),
        (ds.StringStartsWith(S, "a"), [0, 1]),
        (ds.StringEndsWith(S, "%"), [1]),
        (ds.StringContains(S, ""), [0, 1, 2]),
        (ds.LessThan(S, "é"), [0, 1]),
        (ds.EqualTo(D, Decimal(2**63)), [0]),
        (ds.EqualTo(X, math.nan), None),
        (ds.In(X, (0.0,)), None),
        (ds.In(S, ("ab", None)), None),
        (ds.LessThan(("id",), 1.5), None),
        (ds.EqualTo(("u",), {"x": 1.5}), None),
        (ds.IsNull(("gone",)), None),
    ],
    ids=str,
)
def test_a_filter_has_sparks_meaning_or_is_left_to_spark(write, condition, kept):
    path = write(
        {"id": 0, "u": {"x": -0.0}, "s": "ab", "d": 2**63},
        {"id": 1, "u": {"x": 1.5}, "s": "a%"},
        {"id": 2, "u": {"x": math.nan}, "s": "é"},
        {"id": 3},
    )
    scan = Scan(path, filters=[condition], push_filters=True)
    assert scan.left_to_spark == ([condition] if kept is None else [])
    assert scan.column("id") == ([0, 1, 2, 3] if kept is None else kept)
    assert Scan(path, filters=[condition]).left_to_spark == [condition]


def test_a_list_is_taken_only_for_an_option_that_has_items(write):
    path = write({"a": "x", "b": "y", "c": {"d": 1, "e": 2}})
    lists = {"columns": ["a", "b", "c.d"], "null_values": ("x", "z")}
    scan = Scan(path, **{name: _options.to_text(name, items) for name, items in lists.items()})
    assert scan.rows() == [{"a": None, "b": "y", "c": {"d": 1}}]
    with pytest.raises(ValueError, match="an item cannot hold ','"):
        _options.to_text("null_values", ["1,5"])
    with pytest.raises(TypeError, match=r"^where: expected a str"):
        _options.to_text("where", ["a > 1"])
