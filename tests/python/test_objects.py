"""Python's and NumPy's own values go in unchanged, or not at all."""

import datetime as dt
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import broadhead as bh

NOON = dt.datetime(2020, 1, 1, 12)


def written(data):
    file = io.BytesIO()
    bh.write_json(data, file)
    return [json.loads(line) for line in file.getvalue().splitlines()]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([NOON.date(), NOON], "both datetimes and dates"),
        ([NOON.date(), 5], "both numbers and dates"),
        (["x", b"y"], "both str and bytes"),
        ([1.5, True], "both booleans and numbers"),
        ([np.True_, 2], "both booleans and numbers"),
        ([{"k": 1}, {b"k": 2}], "both str and bytes keys"),
        ([NOON, NOON.replace(tzinfo=dt.UTC)], "datetimes both with and without a zone"),
        ([None, dt.time(1, tzinfo=dt.UTC)], "a time of day with a zone"),
    ],
)
def test_values_that_no_type_holds_are_refused(values, cause):
    with pytest.raises(TypeError, match=rf"^field a\.b\[\]: no Arrow type holds {cause}$"):
        written([{"a": {"b": [value]}} for value in values])
    for column in (values, iter(values), np.array(values, object)):
        with pytest.raises(TypeError, match=cause):
            bh.take(column, [0])
    with pytest.raises(TypeError, match=cause):
        bh.map_values(dict(zip("ab", values, strict=True)))


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        (np.array([NOON.date(), NOON], object), "both datetimes and dates"),
        ({1: NOON.date(), 2: NOON}.values(), "both datetimes and dates"),
        ([{b"k": NOON.date()}, {b"k": NOON}], "both datetimes and dates"),
        (np.ma.array([1, 2], mask=[False, True]), "a masked array"),
    ],
)
def test_every_kind_of_container_is_looked_into(items, cause):
    with pytest.raises(TypeError, match=cause):
        written([{"a": items}])


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ([np.float16(0.5), 2049], [0.5, 2049]),
        (np.array(["a\0b"]), ["a\0b"]),
        (np.array([b"a\0b"]), [b"a\0b"]),
        (np.array([5], "m8[10ms]"), [dt.timedelta(milliseconds=50)]),
    ],
)
def test_numpy_values_are_not_cut(column, values):
    assert bh.take(column, range(len(values))).to_pylist() == values


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.timedelta64(5, "10ms"), "convert it to a plain unit"),
        (np.array([5], "M8[10s]"), "convert it to a plain unit"),
        (pd.DateOffset(years=1, day=3), "holds <DateOffset"),
        (pd.DateOffset(), "holds <DateOffset"),
        (3 * pd.DateOffset(months=1), r"holds <3 \* DateOffset"),
    ],
)
def test_a_value_that_pyarrow_would_alter_is_refused(value, cause):
    with pytest.raises(TypeError, match=cause):
        written([{"a": value}])


def test_categories_are_held_to_the_same():
    with pytest.raises(TypeError, match="field a: no Arrow type holds both datetimes and dates"):
        written(pd.DataFrame({"a": pd.Categorical([NOON.date(), NOON])}))
    days = [NOON.date(), None]
    taken = bh.take(pd.Series(days, dtype="category"), [0, 1])
    assert pa.types.is_dictionary(taken.type)
    assert taken.to_pylist() == days


@pytest.mark.parametrize("keys", [[1, 2, 3], [1, 2, 4]])
def test_a_named_index_is_a_column(keys):
    frame = pd.DataFrame({"key": keys, "n": 0})
    assert written(frame.set_index("key")) == written(frame)
    assert bh.take(frame.set_index("key"), [2, 0]).to_pandas().index.tolist() == [keys[2], keys[0]]


def test_the_objects_in_a_pandas_column_are_held_to_the_same():
    mixed = pd.Series([NOON.date(), NOON])
    with pytest.raises(TypeError, match="both datetimes and dates"):
        bh.take(mixed, [0])
    for use in (written, lambda frame: bh.take(frame, [0])):
        with pytest.raises(TypeError, match="field a: no Arrow type holds both datetimes and"):
            use(pd.DataFrame({"n": [1, 2], "a": mixed}))

    frame = pd.DataFrame(
        {
            "at": pd.Series([pd.Timestamp(NOON) + pd.Timedelta(1, "ns"), pd.NaT], dtype=object),
            "day": [NOON.date(), pd.NaT],
            "user": [{"tags": ["a", np.nan]}, np.nan],
        }
    )
    assert written(frame) == [
        {"at": "2020-01-01T12:00:00.000000001", "day": "2020-01-01", "user": {"tags": ["a", None]}},
        {"at": None, "day": None, "user": None},
    ]


@pytest.mark.parametrize("numbers", [[2**63, 1, None], [2**63, -1], [-(10**37), 0], [2**63 - 1]])
def test_a_type_is_found_for_large_integers(numbers):
    assert written([{"a": numbers}]) == [{"a": numbers}]
    assert bh.array_position([numbers], numbers[0]).to_pylist() == [1]


@pytest.mark.parametrize("start", [pd.Timestamp(NOON, tz="UTC"), pd.Timedelta(1, "s")])
def test_nanoseconds_are_kept(start):
    later = start + pd.Timedelta(1, "ns")
    assert bh.take([start, later], [1]).to_pylist() == [later]
    assert bh.array_position([[start, later]], later).to_pylist() == [2]


@pytest.mark.parametrize("values", [["a", "b"], [b"a", b"b"], [1, 2], [0.5, 1.5]])
def test_an_element_of_a_numpy_array_is_one_value(values):
    for needle in (np.array(values)[1], np.array(values[1])):
        assert bh.array_position(pa.array([values]), needle).to_pylist() == [2]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_numpy_matrix_is_a_column_of_lists():
    assert bh.array_has(np.matrix([[1, 2], [3, 4]]), 2).to_pylist() == [True, False]
