"""Other libraries' data as pyarrow's. What has the Arrow PyCapsule interface is not copied."""

import sys
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeAlias

import pyarrow as pa

from broadhead._checks import wrong_type
from broadhead._objects import from_series, from_typed, to_array

ArrayLike: TypeAlias = Any
"""An Arrow array of any library, a NumPy array, a pandas Series or a list."""

TableLike: TypeAlias = Any
"""An Arrow table or stream of any library, a dict of columns, or a list of dicts."""

Argument: TypeAlias = Any
"""An ArrayLike, with a value a row, or one value for all rows."""

Column: TypeAlias = pa.Array | pa.ChunkedArray
Value: TypeAlias = pa.Array | pa.ChunkedArray | pa.Scalar

ROWS_PER_BATCH = 1 << 18
"""A table is worked through in pieces, between which Ctrl-C is heard."""


def is_array(value: object) -> bool:
    if isinstance(value, str | bytes | bytearray | memoryview | Mapping | pa.Scalar):
        return False
    marks = ("__arrow_c_array__", "__arrow_c_stream__", "__iter__")
    return any(hasattr(value, mark) for mark in marks) and getattr(value, "ndim", 1) != 0


def is_table(value: object) -> bool:
    """The PyCapsule interface does not tell a table from a column of structs."""
    is_arrow = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
    return is_arrow and (hasattr(type(value), "columns") or hasattr(type(value), "schema"))


def column(values: ArrayLike) -> Column:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if hasattr(values, "__arrow_c_array__"):
        return pa.array(values)
    if hasattr(values, "__arrow_c_stream__"):
        exported = pa.chunked_array(values)
        return from_series(values, exported) if _is_pandas(values, "Series") else exported
    if not is_array(values):
        raise wrong_type("an array", values)
    if getattr(values, "ndim", 1) > 1:
        rows, size, *rest = values.shape
        if size == 0:
            return pa.array(values.tolist(), pa.list_(pa.null(), 0))
        # A NumPy matrix keeps two dimensions through any reshape.
        plain = values.A if hasattr(values, "A") else values
        flat = plain.reshape(rows * size, *rest)
        return pa.FixedSizeListArray.from_arrays(column(flat), size)
    is_typed = hasattr(values, "__arrow_array__") or getattr(values, "dtype", "O") != "O"
    return from_typed(values) if is_typed else to_array(values)


def table(data: TableLike) -> pa.Table:
    if not _is_pandas(data, "DataFrame"):
        return pa.table(data)
    # By default, an index whose values happen to be evenly spaced gets no column.
    is_named = data.index.name is not None and data.index.name not in data.columns
    exported = pa.Table.from_pandas(data, preserve_index=True if is_named else None)
    for i, dtype in enumerate(data.dtypes):
        if dtype in ("O", "category"):
            field = exported.field(i)
            values = from_series(data.iloc[:, i], exported.column(i), field.name)
            exported = exported.set_column(i, field.with_type(values.type), values)
    return exported


def _is_pandas(value: object, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), name, ()))


def scalar(value: Any) -> pa.Scalar:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return pa.scalar(value, pa.uint64()) if 0 < value < 2**64 else pa.scalar(Decimal(value))
    if getattr(value, "ndim", None) == 0 and hasattr(value, "flat"):
        value = value.flat[0]
    return value if isinstance(value, pa.Scalar) else to_array([value])[0]


def argument(value: Argument, depth: int = 0) -> Argument:
    """A column or a scalar, for a parameter whose values are lists `depth` deep.

    A Python or NumPy list that is too shallow to be a column of those is one such value. Plain
    values stay as they are, so that the native module can still choose their type.
    """
    if value is None or type(value) in (bool, float, str):
        return value
    if type(value) is int and -(2**63) <= value < 2**63:
        return value
    if not is_array(value):
        return scalar(value)
    values = column(value)
    is_arrow = hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")
    if is_arrow or list_depth(values.type) >= depth or isinstance(values, pa.ChunkedArray):
        return values
    return pa.ListArray.from_arrays([0, len(values)], values)[0]


def maps(value: Argument) -> Argument:
    """As `argument`, but a dict is a map, where pyarrow would make it a struct."""
    if isinstance(value, Mapping):
        return maps([value])[0]
    if not isinstance(value, list | tuple) or not any(isinstance(it, Mapping) for it in value):
        return argument(value)
    keys = to_array(key for row in value for key in row or ())
    items = to_array(item for row in value if row for item in row.values())
    return pa.array(value, pa.map_(keys.type if len(keys) else pa.string(), items.type))


def list_depth(kind: pa.DataType) -> int:
    is_list = hasattr(kind, "value_field")
    return 1 + list_depth(kind.value_type) if is_list else 0


def chunks(values: Column) -> list[pa.Array]:
    return list(values.chunks) if isinstance(values, pa.ChunkedArray) else [values]


def reader(data: TableLike) -> pa.RecordBatchReader:
    if isinstance(data, pa.RecordBatchReader):
        return data
    if isinstance(data, Mapping):
        data = pa.table({name: column(values) for name, values in data.items()})
    elif isinstance(data, list) and all(isinstance(row, Mapping) for row in data):
        # Table.from_pylist would drop the keys that the first row lacks.
        data = pa.RecordBatch.from_struct_array(
            to_array(data) if data else pa.array([], pa.struct([]))
        )
    elif _is_pandas(data, "DataFrame"):
        data = table(data)
    elif not hasattr(data, "__arrow_c_stream__") and hasattr(data, "__arrow_c_array__"):
        data = pa.record_batch(data)
    if isinstance(data, pa.RecordBatch):
        data = pa.Table.from_batches([data])
    if isinstance(data, pa.Table):
        return data.to_reader(ROWS_PER_BATCH)
    if not hasattr(data, "__arrow_c_stream__"):
        raise wrong_type("a table, a stream of batches, a dict of columns or a list of dicts", data)
    return pa.RecordBatchReader.from_stream(data)
