"""Our functions and exported expressions, inside Acero plans and dataset scans."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from pyarrow import acero

import broadhead as bh
from tests.cli.random_expressions import TYPED_FORMS, fill, random_table

LISTS = pa.table({"l": pa.array([[1, None], [2], None], pa.list_(pa.int8()))})


def project(table, expression):
    source = acero.Declaration("table_source", acero.TableSourceNodeOptions(table))
    plan = acero.Declaration("project", acero.ProjectNodeOptions([expression]), [source])
    result = plan.to_table(use_threads=False).column(0)
    result.validate(full=True)
    return result


def call(name, *arguments):
    bh.register_functions()
    return pc.Expression._call(f"broadhead_{name}", list(arguments))


def test_a_null_argument_is_not_folded_into_a_null_result():
    found = project(LISTS, call("list_position", pc.field("l"), pc.scalar(None)))
    assert found.to_pylist() == [2, None, None]
    appended = call("array_append", pc.scalar(None), pc.scalar(7))
    assert project(LISTS, appended).to_pylist() == [[7]] * 3


def test_a_literal_is_not_narrowed():
    appended = project(LISTS, call("array_append", pc.field("l"), pc.scalar(1)))
    assert appended.type == pa.list_(pa.int64())


@pytest.mark.parametrize("value", [5, True, "more than twelve bytes", [[1], None], {"a": "b"}])
def test_a_result_outlives_the_scalars_that_it_came_from(value):
    bh.register_functions()
    results = [pc.call_function("broadhead_make_array", [pa.scalar(value)]) for _ in range(50)]
    assert [it.as_py() for it in results] == [[value]] * 50


def test_chunks_need_not_line_up():
    bh.register_functions()
    lists = pa.chunked_array([[[1], [2, 3]], [], [[4]]], pa.list_(pa.int64()))
    found = pc.call_function("broadhead_array_position", [lists, pa.chunked_array([[1], [3, 5]])])
    assert found.to_pylist() == [1, 2, None]


def test_a_wrong_call_is_refused_when_the_plan_is_made():
    with pytest.raises(pa.ArrowTypeError, match="array_has: "):
        project(LISTS.slice(0, 0), call("array_has", pc.field("l"), pc.scalar("a")))
    with pytest.raises(pa.ArrowTypeError, match="found 4 arguments"):
        project(LISTS, call("array_position", *[pc.field("l")] * 4))


def test_calls_that_differ_only_in_their_number_of_arguments_can_meet():
    short = call("array_position", pc.field("l"), pc.scalar(1)).is_valid()
    long = call("array_position", pc.field("l"), pc.scalar(1), pc.scalar(2)).is_valid()
    for either in (short | long, long | short):
        assert project(LISTS, either).to_pylist() == [True, False, False]


def test_threads_may_register_at_once():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: bh.register_functions(), range(8)))
    assert pc.list_functions().count("broadhead_array_has") == 1


@pytest.mark.parametrize("with_schema", [False, True])
def test_an_exported_expression_gives_what_we_do(with_schema):
    random = Random(with_schema)
    table = pa.concat_tables([random_table(random, 20).slice(3), random_table(random, 1)])
    conditions = [form for kind, form in TYPED_FORMS if kind == "bool"]
    texts = [fill(random, form, depth=1) for _, form in TYPED_FORMS]
    texts += [
        " AND ".join(fill(random, it, 0) for it in random.sample(conditions, 3)) for _ in texts
    ]
    for text in texts:
        exported = project(table, bh.expr(text, table.schema if with_schema else None))
        ours = bh.evaluate(text, table)
        assert (exported.type, exported.to_pylist()) == (ours.type, ours.to_pylist()), text


@pytest.mark.parametrize("with_schema", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "n <> 0 AND 10 / n > 1",
        "big > -1 AND n = 5",
        "f = 0.1",
        "at >= '1970-01-02' AND 5 <= n",
        "view = 'b' AND (s.a IN (1, 7) OR n BETWEEN 1 AND 5)",
        "n < 0 OR (n > 1 AND n <> 7)",
        "array_any_match([1, 5], x -> x = n)",
    ],
)
def test_an_export_keeps_the_meaning_that_arrow_would_change(text, with_schema):
    table = pa.table(
        {
            "n": [0, 5],
            "big": pa.array([0, 2**64 - 1], pa.uint64()),
            "f": pa.array([0.2, 0.1], pa.float32()),
            "at": pa.array([0, 86400], pa.timestamp("s")),
            "view": pa.array(["a", "b"], pa.string_view()),
            "s": [None, {"a": 1}],
        }
    )
    condition = bh.expr(text, table.schema if with_schema else None)
    assert project(table, condition).to_pylist() == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        "log.level = 'E'",
        "lower(log.level) = 'e'",
        "s.a.b = 1",
        "http.status = 500",
        "http.status = 500 AND CURRENT_DATE > '2025-01-01'",
        "to_timestamp(http.status * 1e7) > CURRENT_TIMESTAMP",
    ],
)
def test_an_export_with_a_schema_finds_dotted_keys_and_the_clock(text):
    table = pa.table(
        {
            "log": [{"level": "I"}, None],
            "log.level": ["E", "E"],
            "s": [{"a": {"b": 0}, "a.b": 1}, {"a": None, "a.b": 1}],
            "http.status": [0, 500],
        }
    )
    assert project(table, bh.expr(text, table.schema)).to_pylist() == [False, True]


def test_an_exported_now_is_one_instant():
    table = pa.table({"n": [1, 2], "other": [3, 4]})
    pq.write_to_dataset(table, "parts", partition_cols=["n"])
    parts = ds.dataset("parts", partitioning="hive")
    instants = {"now": bh.expr("if(n > 0, now(), NULL)")}
    found = [it for _ in range(2) for it in parts.to_table(columns=instants)["now"].to_pylist()]
    assert found == [found[0]] * 4


def test_a_scan_skips_partitions_and_row_groups():
    table = pa.table({"n": range(100), "tags": [["a"]] * 100, "year": [2024, 2025] * 50})
    pq.write_to_dataset(
        table, "years", partition_cols=["year"], row_group_size=10, use_threads=False
    )
    years = ds.dataset("years", partitioning="hive")
    text = "array_has(tags, 'a') AND year = 2025 AND n > 95"
    for schema, row_groups in [(None, 5), (years.schema, 1)]:
        condition = bh.expr(text, schema)
        (fragment,) = years.get_fragments(condition)
        assert len(fragment.split_by_row_group(condition, years.schema)) == row_groups
        assert years.to_table(filter=condition)["n"].to_pylist() == [97, 99]


@pytest.mark.parametrize(
    "text", ["t < '2024-03-15T09:00:00Z'", "t IN ('2024-03-15T08:30Z')", "s >= 500", "n = '1'"]
)
def test_a_scan_skips_no_string_that_spells_a_match(text):
    table = pa.table({"t": ["2024-03-15T10:30:00+02:00", ""], "s": ["1000", "99"], "n": [1, 2]})
    pq.write_table(table, "spelled.parquet", row_group_size=1)
    found = ds.dataset("spelled.parquet").to_table(filter=bh.expr(text, table.schema))
    assert found["n"].to_pylist() == [1]


def test_the_evaluator_refuses_other_columns_than_its_text_reads():
    bh.register_functions()
    text = pc.MakeStructOptions(["a + b", "0", "a", "b"])
    with pytest.raises(pa.ArrowInvalid, match="reads 2 columns, and was given 1"):
        pc.call_function("broadhead_evaluate", [pa.array([1])], text)
    for strings in (["a"], ["a", "soon", "a"], ["a", "9" * 19, "a"]):
        with pytest.raises(pa.ArrowInvalid, match="with a text, a time and the names"):
            pc.call_function("broadhead_evaluate", [pa.array([1])], pc.MakeStructOptions(strings))
    with pytest.raises(pa.ArrowInvalid, match="needs MakeStructOptions"):
        pc.call_function("broadhead_evaluate", [pa.array([1])], pc.NullOptions())
