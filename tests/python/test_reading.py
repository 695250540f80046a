"""read_json, open_json and infer_schema: sources, keywords, errors, warnings and progress."""

import gzip
import inspect
import io
import os
import pickle
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pyarrow as pa
import pytest

import broadhead as bh
from broadhead import _progress

pytestmark = pytest.mark.filterwarnings("error")


def read_by_batches(source, **keywords):
    reader = bh.open_json(source, **keywords)
    assert isinstance(reader, pa.RecordBatchReader)
    return pa.Table.from_batches(list(reader), reader.schema)


@pytest.fixture(params=[bh.read_json, read_by_batches])
def read(request):
    return request.param


def content():
    return Path("events.jsonl").read_bytes()


class Trickle:
    def __init__(self, data):
        self.file = io.BytesIO(data)

    def read(self, size):
        return self.file.read(min(size, 3))


@pytest.mark.parametrize(
    "source",
    [
        lambda: "events.jsonl",
        lambda: Path("events.jsonl"),
        lambda: "ev*.jsonl",
        lambda: ".",
        lambda: Path().glob("*.jsonl"),
        content,
        lambda: bytearray(content()),
        lambda: memoryview(content()),
        lambda: pa.py_buffer(content()),
        lambda: gzip.compress(content()),
        lambda: io.BytesIO(content()),
        lambda: pa.BufferReader(content()),
        lambda: gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(content()))),
        lambda: Trickle(gzip.compress(content())),
    ],
)
def test_every_kind_of_source_gives_the_same_rows(read, source, events):
    assert read(source()).to_pylist() == events
    assert bh.infer_schema(source()).names == ["id", "user", "tags"]


def test_sources_of_several_kinds_share_a_schema_and_keep_their_names(read):
    odd = os.fsdecode(b"\xff.jsonl")
    Path(odd).write_bytes(b'{"id": 4}')
    with open("events.jsonl", "rb") as file:
        file.readline()
        table = read([b'{"id": 0.5}', file, odd], select="id, source", filename_column="source")
        assert not file.closed
    assert table["id"].to_pylist() == [0.5, 2, 3, 4]
    assert table["source"].to_pylist()[:2] == ["<bytes 0>", "events.jsonl"]


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("nothing.jsonl", FileNotFoundError, "nothing.jsonl"),
        ('{"id": 1}', FileNotFoundError, "pass bytes"),
        ("events.jsonl\0", ValueError, "null byte"),
        ([], ValueError, "empty"),
        (7, TypeError, "found int"),
        ([{"id": 1}], TypeError, "found dict"),
        (io.StringIO("{}"), TypeError, "text mode"),
        (memoryview(b"{ } ")[::2], BufferError, "contiguous"),
    ],
)
def test_a_bad_source_is_named(read, source, error, words):
    with pytest.raises(error, match=words):
        read(source)


def test_an_exception_of_a_file_object_comes_back_as_itself(read):
    failure = ConnectionResetError("the peer left")

    class Failing(Trickle):
        def read(self, size):
            if self.file.tell() > 20:
                raise failure
            return super().read(size)

    with pytest.raises(ConnectionResetError) as caught:
        read(Failing(content()))
    assert caught.value is failure


@pytest.mark.parametrize(
    ("give", "error"),
    [(lambda n: "{}", TypeError), (lambda n: None, OSError), (lambda n: b" " * (n + 1), OSError)],
)
def test_a_file_object_that_breaks_the_rules_is_refused(give, error):
    with pytest.raises(error):
        bh.read_json(type("Odd", (), {"read": staticmethod(give)})())


def test_a_reader_keeps_its_bytes_alive_and_in_place():
    data = bytearray(content())
    reader = bh.open_json(data)
    with pytest.raises(BufferError):
        data.clear()
    del data
    assert reader.read_all().num_rows == 3


def test_each_reading_option_of_the_command_is_a_keyword():
    environment = os.environ | {"PYTHONPATH": str(Path(bh.__file__).parents[1])}
    command = [sys.executable, "-m", "broadhead", "query", "--help"]
    text = subprocess.check_output(command, env=environment, text=True)
    groups = dict(re.findall(r"^(\w+):\n((?:[ \t].*\n|\n)+)", text, re.MULTILINE))
    listed = "".join(groups[name] for name in ["Query", "Reading", "Limits", "Running"])
    options = dict(re.findall(r"^ {2,10}(?:-\w, ?)?--([\w-]+) ?(\S*)", listed, re.MULTILINE))
    # A count is a function of its own, and a table cannot wait for what follows.
    del options["quiet"], options["count"], options["follow"]
    assert len(options) > 15
    for function in [bh.read_json, bh.open_json]:
        parameters = inspect.signature(function).parameters
        assert {name.replace("-", "_") for name in options} <= parameters.keys()
    for name, choices in options.items():
        for choice in choices.split("|") if re.fullmatch(r"[a-z0-9]+(\|\w+)+", choices) else []:
            assert bh.read_json(b"[]", **{name.replace("-", "_"): choice}).num_rows <= 1
    for name, default in re.findall(r"--(max-[\w-]+) N[^(]*\(default: (\d+)\)", listed):
        assert parameters[name.replace("-", "_")].default == int(default)


@pytest.mark.parametrize(
    ("text", "keywords", "rows"),
    [
        (b'{"a": 1, "b": 2}', {"schema": "a: string"}, [{"a": "1"}]),
        (b'{"a": 1}', {"schema": pa.schema({"a": pa.string()})}, [{"a": "1"}]),
        (b'{"a": 1, "b": 2}', {"schema": "a: string", "unknown": "infer"}, [{"a": "1", "b": 2}]),
        (b'[{"a": 1}]', {"framing": "records"}, [{"value": [{"a": 1}]}]),
        (b"[1, 2]", {"framing": "array"}, [{"value": 1}, {"value": 2}]),
        (b'{"x": {"y": [{"a": 1}]}}', {"records": "x.y"}, [{"a": 1}]),
        (b'{"x.y": [{"a": 1}]}', {"records": ["x.y"]}, [{"a": 1}]),
        (b'{"a": "N/A"} {"a": 1}', {"null_values": "-,N/A"}, [{"a": None}, {"a": 1}]),
        (b'{"a": "a,b"} {"a": 1}', {"null_values": ["a,b"]}, [{"a": None}, {"a": 1}]),
        (b'{"a": "ff"}', {"schema": "a: binary", "binary": "hex"}, [{"a": b"\xff"}]),
        (b'{"a": "2024-05-01 12:00:00"}', {"no_timestamps": True}, [{"a": "2024-05-01 12:00:00"}]),
        (b'{"a": 1} {"a": 2} {"a": 3}', {"where": "a > 1", "limit": 1}, [{"a": 2}]),
        (b'{"a": 1, "b": 2}', {"select": ["b", "a AS c"], "threads": 1}, [{"b": 2, "c": 1}]),
    ],
)
def test_keywords_take_effect(read, text, keywords, rows):
    assert read(text, **keywords).to_pylist() == rows


@pytest.mark.parametrize(
    ("text", "keywords", "rows", "words"),
    [
        (b'{"a": 1}\n{"a"\n{"a": 3}', {"on_bad_row": "skip"}, [1, 3], "skipped 1 bad row"),
        (b'{"a": "x"}', {"schema": "a: int8", "on_bad_row": "null"}, [None], "as null"),
        (b'{"a": "\xff"}', {"invalid_text": "replace"}, ["\ufffd"], "replaced 1"),
        (b'{"a": 1} {"a": "x"}', {"mixed": "string"}, ["1", "x"], "line 1"),
        (b'{"a": 1} {"a": "x"}', {}, ["1", '"x"'], "JSON text"),
    ],
)
def test_a_notice_is_a_warning_that_points_at_the_caller(read, text, keywords, rows, words):
    with pytest.warns(bh.DataWarning, match=words) as caught:
        assert read(text, **keywords)["a"].to_pylist() == rows
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(bh.DataWarning, match=words):
        read(text, **keywords)


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        (b'{"a": NaN}', {"strict": True}),
        (b'{"a": 1, "b": 2}', {"schema": "a: int8", "unknown": "error"}),
        (b'{"a": 1}\n{"a": "x"}', {"infer_rows": 1}),
        (b'{"a": [[1]]}', {"max_depth": 2}),
        (b'{"a": 1, "b": 2}', {"max_record_bytes": 8}),
        (b'{"a": 1, "b": 2}', {"max_columns": 1}),
    ],
)
def test_keywords_that_refuse(read, text, keywords):
    assert read(text.splitlines()[0]).num_rows == 1
    with pytest.raises(ValueError, match="<bytes>"):
        read(text, **keywords)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"shema": "a: int8"}, TypeError, "did you mean 'schema'"),
        ({"schema": "a: int9"}, ValueError, "schema: .*int9"),
        ({"schema": {"a": "int8"}}, TypeError, "schema: expected a pyarrow.Schema"),
        ({"on_bad_row": "drop"}, ValueError, "on_bad_row: expected 'fail' or 'skip'"),
        ({"threads": -1}, ValueError, "threads: expected a whole number from 0"),
        ({"limit": 1.5}, TypeError, "limit: expected a whole number"),
        ({"max_depth": 2**40}, ValueError, "max_depth"),
        ({"strict": "no"}, TypeError, "strict: expected True or False"),
        ({"null_values": [0]}, TypeError, "null_values: expected a str"),
        ({"where": "idd = 1"}, ValueError, "idd"),
    ],
)
def test_a_bad_keyword_is_named(read, keywords, error, words):
    with pytest.raises(error, match=words) as caught:
        read("events.jsonl", **keywords)
    assert not isinstance(caught.value, bh.DataError)


def test_a_data_error_has_its_place_also_in_mid_stream(large):
    Path("late.jsonl").write_bytes(large.read_bytes() + b'{"tags": ["a", "b"], "n": true}\n')
    reader = bh.open_json("late.jsonl", schema="n: int64")
    rows = 0
    with pytest.raises(bh.DataError) as caught:
        for batch in reader:
            rows += batch.num_rows
    assert rows == 300_000
    with pytest.raises(bh.DataError) as at_once:
        bh.read_json("late.jsonl", schema="n: int64")
    for error in [caught.value, at_once.value, pickle.loads(pickle.dumps(caught.value))]:
        assert isinstance(error, ValueError)
        assert (error.file, error.line, error.column, error.path) == (
            "late.jsonl",
            300_001,
            27,
            "n",
        )
        assert error.offset == large.stat().st_size + 26
        assert str(error).startswith(f"late.jsonl, line 300001, column 27: field n: {error.reason}")


def test_a_query_takes_one_pass_if_its_guess_stands(large):
    seen = []
    table = bh.read_json(large, select="n", where="array_has(tags, 't0')", progress=seen.append)
    assert table["n"].to_pylist() == list(range(0, 300_000, 7))
    assert {progress.phase for progress in seen} == {"reading"}
    assert [it.bytes_read for it in seen] == sorted(it.bytes_read for it in seen)
    size = large.stat().st_size
    assert seen[-1] == bh.Progress("reading", size, size, 300_000, 0, 0)


@pytest.mark.parametrize(
    ("keywords", "last"),
    [
        ({"select": "n", "where": "n < 1"}, {"n": 0.5}),
        ({"select": "late"}, {"late": 7}),
        ({"select": "n", "where": "late = 7", "limit": 1}, {"n": 0.5}),
    ],
)
def test_a_wrong_guess_changes_neither_rows_nor_rejects(read, large, keywords, last):
    rejects = []
    text = b'{"n": 1}\nnonsense\n' + large.read_bytes() + b'{"n": 0.5, "late": 7}\n'
    with pytest.warns(bh.DataWarning, match="skipped 1 bad row") as caught:
        table = read(text, on_bad_row="skip", on_reject=rejects.append, **keywords)
    assert table[-1:].to_pylist() == [last]
    assert [(it.text, it.error.line, it.row_kept) for it in rejects] == [(b"nonsense", 2, False)]
    assert len(caught) == 1


@pytest.mark.parametrize("keyword", ["on_reject", "progress"])
def test_an_exception_of_a_callback_ends_the_read(read, large, keyword):
    calls = []

    def refuse(argument):
        calls.append(argument)
        raise LookupError("enough")

    with warnings.catch_warnings(action="ignore"), pytest.raises(LookupError, match="enough"):
        read([b"{]\n{]\n", large], on_bad_row="skip", **{keyword: refuse})
    assert len(calls) == 1


@pytest.mark.parametrize("end", [pa.RecordBatchReader.close, None])
def test_a_reader_that_is_left_early_tells_what_it_skipped(large, end):
    reader = bh.open_json([b"{]\n", large], schema="n: int64", on_bad_row="skip")
    reader.read_next_batch()
    with pytest.warns(bh.DataWarning, match="skipped 1 bad row"):
        if end:
            end(reader)
        else:
            del reader


def test_a_closed_reader_does_not_pass_for_an_empty_one():
    with bh.open_json("events.jsonl") as reader:
        pass
    with pytest.raises(ValueError, match="closed"):
        reader.read_all()


@pytest.mark.parametrize("lost", ["missing", "closed"])
def test_progress_needs_no_standard_error(large, monkeypatch, lost):
    closed = io.StringIO()
    closed.close()
    monkeypatch.setattr(_progress, "SECONDS_BETWEEN_DRAWINGS", 0)
    monkeypatch.setattr("sys.stderr", None if lost == "missing" else closed)
    assert bh.read_json(large, progress=True).num_rows == 300_000


def test_columns_leads_to_select():
    with pytest.raises(TypeError, match="did you mean 'select'"):
        bh.read_json("events.jsonl", columns=["id"])


def test_progress_is_shown_only_for_a_long_read(large, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "SECONDS_BETWEEN_DRAWINGS", 1000)
    bh.read_json(large, progress=True)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(_progress, "SECONDS_BETWEEN_DRAWINGS", 0)
    bh.read_json(large, progress=True)
    assert capsys.readouterr().err.endswith("reading: 100% of 15 MB, 300,000 rows\n")


def test_a_comment_in_one_item_of_select_leaves_the_next():
    table = bh.read_json(b'{"a": 1}', select=["a -- as it is", "a + 1 AS b"])
    assert table.to_pylist() == [{"a": 1, "b": 2}]
