"""The data source, driven as Spark's workers drive it, but with no JVM."""

import datetime as dt
import gzip
import json
import pickle
from decimal import Decimal
from inspect import signature

import pyarrow as pa
import pytest
from pyspark.sql import types as t
from pyspark.sql.pandas.types import to_arrow_schema

import broadhead as bh
from broadhead.spark import _inference, _options, _types, _zones
from broadhead.spark._source import BroadheadSource

# Spark 4.0 takes no zone.
IN_UTC = {"timezone": "UTC"} if "timezone" in signature(to_arrow_schema).parameters else {}


def sent(value):
    return pickle.loads(pickle.dumps(value))


class Scan:
    def __init__(self, path, schema=None, **options):
        texts = {name: str(value) for name, value in options.items()}
        source = BroadheadSource({"path": str(path), **texts})
        self.schema = source.schema() if schema is None else schema
        reader = sent(source).reader(self.schema)
        self.partitions = sent(reader.partitions())
        self.reader = sent(reader)

    def rows(self):
        expected = to_arrow_schema(self.schema, **IN_UTC)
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
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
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


def test_small_files_share_a_task(write, tmp_path):
    for n in range(300):
        write({"n": n + 1000}, name=f"day={n // 100}/{n:03}.jsonl")

    def lengths(**options):
        scan = Scan(tmp_path, filename_column="file", **options)
        found = [(row["n"] - 1000, row["day"], row["file"][-9:-6]) for row in scan.rows()]
        assert found == [(n, n // 100, f"{n:03}") for n in range(300)]
        return [len(partition.value) for partition in scan.partitions]

    assert lengths(min_partitions=1) == [128, 128, 44]
    assert lengths(min_partitions=5) == [60] * 5
    assert lengths(min_partitions=1, split_bytes=100 * len('{"n": 1000}')) == [100] * 3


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


def test_now_is_the_instant_of_the_load_for_folders_and_rows(write, tmp_path, monkeypatch):
    for day in (1, 2):
        write({"id": day}, {"id": 3}, name=f"day=1970-01-0{day}/in.jsonl")
    with monkeypatch.context() as patched:
        patched.setattr(_options.time, "time_ns", lambda: 86_401 * 10**9)
        scan = Scan(tmp_path, where="day = today() AND epoch(now()) = 86399 + id")
    assert scan.column("id") == [2]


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
    scan.partitions = scan.reader.partitions()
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
        ({"push_filters": True}, "has no option 'push_filters'"),
        ({"column": "n"}, "did you mean 'columns'"),
        ({"columns": "n,,"}, "columns: expected names"),
        ({"columns": "m"}, "no field 'm'"),
        ({"columns": "n.x"}, "'n' is no struct"),
        ({"min_partitions": 0}, "min_partitions"),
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


def test_a_decimal_keeps_its_scale():
    for scale in 1, 18, 38:
        inferred = pa.schema(
            {"n": pa.decimal128(38, scale), "l": pa.list_(pa.decimal128(38, scale))}
        )
        kind = t.DecimalType(38, scale)
        schema = _types.to_spark(_types.to_decode(inferred, "UTC"))
        assert schema == struct(n=kind, l=t.ArrayType(kind))


def test_a_given_decimal_keeps_its_digits(write):
    scan = Scan(write('{"n":1.000000000000000001}'), struct(n=t.DecimalType(38, 18)))
    assert scan.column("n") == [Decimal("1.000000000000000001")]


def test_a_task_reads_the_file_as_it_was_planned(write):
    path = write({"n": 1}, "")
    scan = Scan(path)
    with path.open("a") as file:
        file.write('{"n": 2}\n')
    assert scan.column("n") == [1]
    write({"n": 3}, {"n": 4}, {"n": 5})
    with pytest.raises(OSError, match="was rewritten"):
        scan.rows()


def test_folders_are_columns(write, tmp_path):
    write(*({"n": n} for n in range(20)), name="day=1/at=a%2Fb/p.json")
    write({"n": 20, "day": "2"}, name="day=2/at=__HIVE_DEFAULT_PARTITION__/p.json")
    write({"n": 21, "day": "3"}, name="p.json")
    scan = Scan(tmp_path, split_bytes=50)
    assert scan.schema.simpleString() == "struct<n:bigint,day:bigint,at:string>"
    assert scan.column("day") == [1] * 20 + [2, 3]
    assert scan.column("at") == ["a/b"] * 20 + [None, None]
    given = struct(at=t.StringType(), day=t.StringType(), n=t.LongType())
    assert Scan(tmp_path, given).rows()[0] == {"at": "a/b", "day": "1", "n": 0}


def test_where_skips_folders(write, tmp_path):
    write({"n": 1}, name="day=1/p.json")
    write({"n": 2, "late": True}, name="day=2/p.json")
    assert Scan(tmp_path, where="day = 1", columns="late").rows() == [{"late": None}]
    assert Scan(tmp_path, where="day = 1 AND late IS NULL").column("n") == [1]
    write("oops", name="day=3/p.json")
    scan = Scan(tmp_path, where="day = 1 AND n > 0")
    assert (scan.rows(), len(scan.partitions)) == ([{"n": 1, "day": 1}], 1)
    assert Scan(tmp_path, where="day = 9").rows() == []


NOON = dt.datetime(2024, 7, 1, 12, tzinfo=dt.UTC)


@pytest.mark.parametrize(
    ("zone", "local"),
    [("Europe/Oslo", "14:00"), ("GMT+8", "20:00"), ("-0330", "08:30"), ("Z", "12:00")],
)
def test_text_without_a_zone_is_local_time(write, zone, local):
    text = f"2024-07-01 {local}:00"
    path = write({"t": text, "l": [text], "z": "2024-07-01T12:00:00Z"})
    schema = struct(t=t.TimestampType(), l=t.ArrayType(t.TimestampType()))
    assert Scan(path, schema, time_zone=zone).rows() == [{"t": NOON, "l": [NOON]}]
    assert Scan(path, schema, session_zone=zone).column("t") == [NOON]
    assert Scan(path, time_zone=zone, where=f"z = '{text}'").column("z") == [NOON]


def test_the_zone_of_the_query_comes_with_the_task(write, monkeypatch):
    class Task:
        getLocalProperty = {_zones.SETTING: "Asia/Tokyo"}.get

    monkeypatch.setattr(_zones.TaskContext, "get", Task)
    scan = Scan(
        write({"t": "2024-07-01 21:00:00"}), struct(t=t.TimestampType()), session_zone="UTC"
    )
    assert scan.column("t") == [NOON]


def test_a_zone_that_is_not_known_is_not_guessed(write):
    schema = struct(t=t.TimestampType())
    assert Scan(write({"t": "2024-07-01T14:00:00+02:00"}), schema).column("t") == [NOON]
    with pytest.raises(ValueError, match="Give the option time_zone"):
        Scan(write({"t": "2024-07-01 12:00:00"}), schema, on_bad_row="skip").rows()
    with pytest.raises(ValueError, match="Give the option time_zone"):
        Scan(write({"t": "2024-07-01T12:00:00Z"}), where="hour(t) = 12").rows()


def test_a_list_is_taken_only_for_an_option_that_has_items(write):
    path = write({"a": "x", "b": "y", "c": {"d": 1, "e": 2}})
    lists = {"columns": ["a", "b", "c.d"], "null_values": ("x", "z")}
    scan = Scan(path, **{name: _options.to_text(name, items) for name, items in lists.items()})
    assert scan.rows() == [{"a": None, "b": "y", "c": {"d": 1}}]
    with pytest.raises(ValueError, match="an item cannot hold ','"):
        _options.to_text("null_values", ["1,5"])
    with pytest.raises(TypeError, match=r"^where: expected a str"):
        _options.to_text("where", ["a > 1"])
