"""Selection and comparison."""

from collections.abc import Callable

import pyarrow as pa

from broadhead import _arrays, _native
from broadhead._arrays import Argument, ArrayLike, Column, TableLike, Value

_SELECTABLE = (pa.Array, pa.ChunkedArray, pa.RecordBatch, pa.Table)


def take(values: ArrayLike | TableLike, indices: ArrayLike) -> Column | pa.RecordBatch | pa.Table:
    """The values or rows at `indices`, which count from 0. A null index gives a null.

    >>> bh.take(["a", "b", "c"], [2, None, 0]).to_pylist()
    ['c', None, 'a']
    >>> bh.take(["a", "b", "c"], [-1])
    Traceback (most recent call last):
    pyarrow.lib.ArrowIndexError: ...
    """
    return _native.take(_selectable(values), _selection(indices, pa.int64))


def filter(values: ArrayLike | TableLike, mask: ArrayLike) -> Column | pa.RecordBatch | pa.Table:
    """The values or rows whose place in `mask` is true. Null counts as false.

    >>> bh.filter([1, 2, 3], [True, None, True]).to_pylist()
    [1, 3]
    """
    return _native.filter(_selectable(values), _selection(mask, pa.bool_))


def not_distinct(a: Argument, b: Argument) -> Value:
    """SQL's IS NOT DISTINCT FROM: equality under which nulls are equal, and so are NaNs.

    >>> bh.not_distinct([1, None, 3], [1, None, None]).to_pylist()
    [True, True, False]
    """
    result = _native.not_distinct(a, b)
    return result if result is not None else _native.not_distinct(*_comparable(a, b))


def distinct(a: Argument, b: Argument) -> Value:
    """SQL's IS DISTINCT FROM: the opposite of not_distinct.

    >>> bh.distinct([1, None, 3], None).to_pylist()
    [True, False, True]
    """
    result = _native.distinct(a, b)
    return result if result is not None else _native.distinct(*_comparable(a, b))


def _selectable(values: ArrayLike | TableLike) -> Column | pa.RecordBatch | pa.Table:
    if isinstance(values, _SELECTABLE):
        return values
    return _arrays.table(values) if _arrays.is_table(values) else _arrays.column(values)


def _selection(values: ArrayLike, kind: Callable[[], pa.DataType]) -> Column:
    if isinstance(values, pa.Array) and not isinstance(values, pa.NullArray):
        return values
    found = _arrays.column(values)
    return found.cast(kind()) if found.type == pa.null() else found


def _comparable(a: Argument, b: Argument) -> tuple[Argument, Argument]:
    """A Python list beside a column of lists may be one such list."""
    a, b = (it if isinstance(it, list | tuple) else _arrays.argument(it) for it in (a, b))
    depth = max(_arrays.list_depth(getattr(it, "type", None)) for it in (a, b))
    return _arrays.argument(a, depth), _arrays.argument(b, depth)
