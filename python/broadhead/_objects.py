"""Python's own values as Arrow arrays, with none of them changed.

pyarrow picks a type and then forces every value into it: a datetime after a date loses its time,
a str beside bytes becomes bytes, and nanoseconds are dropped. So its choice is checked first.
"""

import datetime as dt
import re
from collections.abc import Iterable, ValuesView
from numbers import Integral, Number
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
    "lists": (list, tuple, set, ValuesView),
    "dicts": (dict,),
}

# In the name of a NumPy type, as in m8[10ms].
_MULTIPLE_OF_UNIT = re.compile(r"\[\d+")


def to_array(values: Iterable[Any]) -> pa.Array:
    listed = list(values)
    return pa.array(listed, _fitting(listed, pa.infer_type(listed), ""))


def from_typed(values: Any) -> pa.Array:
    """An array that has a type of its own, such as NumPy's."""
    code = getattr(getattr(values, "dtype", None), "char", None)
    # pyarrow ends each string at its first null byte, and takes a unit such as 10ms for 1ms.
    if code in ("S", "U"):
        return pa.array(values.tolist(), pa.binary() if code == "S" else pa.string())
    if code in ("M", "m"):
        return pa.array(values.astype(_MULTIPLE_OF_UNIT.sub("[", values.dtype.str), copy=False))
    return pa.array(values)


def from_series(series: Any, exported: pa.ChunkedArray, name: str = "") -> pa.ChunkedArray:
    """What pandas has `exported` of a Series, with any objects in it held to the same checks."""
    if series.dtype == "category":
        held = exported.type.value_type
        names = series.cat.categories
        is_whole = names.dtype != "O" or _fitting(list(names), held, name) == held
        return exported if is_whole else pa.chunked_array([to_array(_without_nans(list(series)))])
    if series.dtype != "O" or pa.types.is_string(exported.type):
        return exported
    kind = _fitting(_without_nans(list(series)), exported.type, name)
    return exported if kind == exported.type else pa.chunked_array([pa.array(series, kind)])


def _without_nans(value: Any) -> Any:
    """To pandas, NaN and NaT are nulls, at any depth."""
    if isinstance(value, list | tuple) or _holds_objects(value):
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
        has_bytes_keys = bytes in _key_types(rows)
        return pa.struct(_member(rows, field, has_bytes_keys, path) for field in kind)
    if pa.types.is_list(kind):
        items = [item for row in values for item in _items(row)]
        return pa.list_(kind.value_field.with_type(_fitting(items, kind.value_type, f"{path}[]")))
    return _widened(values, kind)


def _member(rows: list[Any], field: pa.Field, has_bytes_keys: bool, parent: str) -> pa.Field:
    key = field.name.encode() if has_bytes_keys else field.name
    path = f"{parent}.{field.name}" if parent else field.name
    return field.with_type(_fitting([row.get(key) for row in rows], field.type, path))


def _key_types(values: list[Any]) -> set[type]:
    keys = set().union(*(row for row in values if isinstance(row, dict)))
    return {bytes if isinstance(key, bytes) else str for key in keys}


def _holds_objects(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 1 and value.dtype == "O"


def _items(row: Any) -> Any:
    if isinstance(row, _FAMILIES["lists"]) or _holds_objects(row):
        return row
    # The first item of any other NumPy array stands for all.
    return row[:1] if getattr(row, "ndim", 0) == 1 else ()


def _clash(values: list[Any], kind: pa.DataType) -> str | None:
    found = {_family(one) for one in set(map(type, values))}
    families = [name for name in _FAMILIES if name in found]
    if len(families) > 1:
        return f"both {families[0]} and {families[1]}"
    if pa.types.is_struct(kind) and len(_key_types(values)) > 1:
        return "both str and bytes keys"
    if pa.types.is_list(kind) and any(hasattr(row, "mask") and row.mask.any() for row in values):
        return "a masked array as one value; pass its tolist()"
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        zoned = {it.tzinfo is not None for it in values if isinstance(it, dt.datetime | dt.time)}
        if pa.types.is_time(kind) and True in zoned:
            return "a time of day with a zone"
        if len(zoned) > 1:
            return "datetimes both with and without a zone"
    if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        for dtype in {it.dtype for it in values if hasattr(it, "dtype")}:
            if _MULTIPLE_OF_UNIT.search(dtype.str):
                return f"a {dtype} as one value; convert it to a plain unit"
    if pa.types.is_interval(kind):
        return next((repr(it) for it in values if hasattr(it, "kwds") and not _only_adds(it)), None)
    return None


def _only_adds(offset: Any) -> bool:
    """In a pandas DateOffset `days` adds, `day` replaces, and `n` multiplies, by default a day."""
    return offset.n == 1 and bool(offset.kwds) and all(part.endswith("s") for part in offset.kwds)


def _family(python_type: type) -> str | None:
    if python_type.__module__ == "numpy" and python_type.__name__ in ("bool", "bool_"):
        return "booleans"
    return next((name for name, bases in _FAMILIES.items() if issubclass(python_type, bases)), None)


def _widened(values: list[Any], kind: pa.DataType) -> pa.DataType:
    if pa.types.is_integer(kind):
        numbers = (one for one in set(map(type, values)) if issubclass(one, Number))
        if not all(issubclass(one, Integral) for one in numbers):
            return pa.float64()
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
