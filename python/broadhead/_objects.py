"""Python's own values as Arrow arrays, with none of them changed.

pyarrow picks a type and then forces every value into it: a datetime after a date loses its time,
a str beside bytes becomes bytes, and nanoseconds are dropped. So its choice is checked first.
"""

import datetime as dt
from collections.abc import Iterable
from numbers import Number
from typing import Any

import pyarrow as pa

# A subclass stands before its base.
_FAMILIES: dict[str, tuple[type, ...]] = {
    "booleans": (bool,),
    "numbers": (Number,),
    "str": (str,),
    "bytes": (bytes, bytearray, memoryview),
    "datetimes": (dt.datetime,),
    "dates": (dt.date,),
    "times": (dt.time,),
    "durations": (dt.timedelta,),
    "lists": (list, tuple, set),
    "dicts": (dict,),
}


def to_array(values: Iterable[Any]) -> pa.Array:
    listed = list(values)
    return pa.array(listed, _fitting(listed, pa.infer_type(listed), ""))


def from_series(series: Any, exported: pa.ChunkedArray, name: str = "") -> pa.ChunkedArray:
    """What pandas has `exported` of a Series of objects, held to the same checks."""
    if pa.types.is_string(exported.type):
        return exported
    kind = _fitting(_without_nans(list(series)), exported.type, name)
    return exported if kind == exported.type else pa.chunked_array([pa.array(series, kind)])


def _without_nans(value: Any) -> Any:
    """To pandas, NaN and NaT are nulls, at any depth."""
    if isinstance(value, list | tuple):
        return [_without_nans(it) for it in value]
    if isinstance(value, dict):
        return {key: _without_nans(it) for key, it in value.items()}
    return None if isinstance(value, float | dt.datetime) and value != value else value


def _fitting(values: list[Any], kind: pa.DataType, path: str) -> pa.DataType:
    """`kind`, widened where a value needs that. Raises TypeError if no type holds them all."""
    if (clash := _clash(values, kind)) is not None:
        raise TypeError(f"{f'field {path}: ' if path else ''}no Arrow type holds {clash}")
    if pa.types.is_struct(kind):
        rows = [row for row in values if isinstance(row, dict)]
        return pa.struct(_member(rows, field, path) for field in kind)
    if pa.types.is_list(kind):
        # A NumPy array among them has a type of its own.
        items = [item for row in values if isinstance(row, list | tuple | set) for item in row]
        return pa.list_(kind.value_field.with_type(_fitting(items, kind.value_type, f"{path}[]")))
    return _widened(values, kind)


def _member(rows: list[dict[str, Any]], field: pa.Field, parent: str) -> pa.Field:
    name = field.name
    path = f"{parent}.{name}" if parent else name
    return field.with_type(_fitting([row.get(name) for row in rows], field.type, path))


def _clash(values: list[Any], kind: pa.DataType) -> str | None:
    found = {_family(one) for one in set(map(type, values))}
    families = [name for name in _FAMILIES if name in found]
    if len(families) > 1:
        return f"both {families[0]} and {families[1]}"
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        zoned = {it.tzinfo is not None for it in values if isinstance(it, dt.datetime | dt.time)}
        if pa.types.is_time(kind) and True in zoned:
            return "a time of day with a zone"
        if len(zoned) > 1:
            return "datetimes both with and without a zone"
    return None


def _family(python_type: type) -> str | None:
    return next((name for name, bases in _FAMILIES.items() if issubclass(python_type, bases)), None)


def _widened(values: list[Any], kind: pa.DataType) -> pa.DataType:
    if pa.types.is_int64(kind):
        whole = [value for value in values if isinstance(value, int)]
        least, most = min(whole, default=0), max(whole, default=0)
        if least < -(2**63) or most >= 2**63:
            return pa.uint64() if least >= 0 and most < 2**64 else pa.decimal128(38, 0)
    # These are the names in pandas.
    if pa.types.is_timestamp(kind) and any(getattr(value, "nanosecond", 0) for value in values):
        return pa.timestamp("ns", kind.tz)
    if pa.types.is_duration(kind) and any(getattr(value, "nanoseconds", 0) for value in values):
        return pa.duration("ns")
    return kind
