"""Spark's filters as masks over Arrow batches, with Spark's meaning of null and NaN."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import datasource as ds

Mask: TypeAlias = Callable[[pa.RecordBatch], pa.BooleanArray]
_Test: TypeAlias = Callable[[pa.Array], pa.BooleanArray]

_COMPARISONS: dict[type, str] = {
    ds.EqualTo: "equal",
    ds.EqualNullSafe: "equal",
    ds.GreaterThan: "greater",
    ds.GreaterThanOrEqual: "greater_equal",
    ds.LessThan: "less",
    ds.LessThanOrEqual: "less_equal",
}
_SEARCHES: dict[type, str] = {
    ds.StringContains: "match_substring",
    ds.StringEndsWith: "ends_with",
    ds.StringStartsWith: "starts_with",
}


def to_mask(condition: ds.Filter, schema: pa.Schema) -> Mask | None:
    """None for a filter that is better left to Spark."""
    if isinstance(condition, ds.Not):
        inner = to_mask(condition.child, schema)
        return None if inner is None else lambda batch: pc.invert(inner(batch))

    path = getattr(condition, "attribute", ())
    kind = pa.struct(schema)
    for name in path:
        if not pa.types.is_struct(kind) or kind.get_field_index(name) < 0:
            return None
        kind = kind.field(name).type
    test = _test(condition, kind)
    return None if test is None else lambda batch: test(_column(batch, path))


def _column(batch: pa.RecordBatch, path: tuple[str, ...]) -> pa.Array:
    column = batch.column(path[0])
    for name in path[1:]:
        column = pc.struct_field(column, [column.type.get_field_index(name)])
    return column


def _test(condition: Any, kind: pa.DataType) -> _Test | None:
    family = type(condition)
    if family in (ds.IsNull, ds.IsNotNull):
        return _function("is_null" if family is ds.IsNull else "is_valid")
    if family in _SEARCHES and pa.types.is_string(kind):
        return _function(_SEARCHES[family], pattern=condition.value)
    if family is ds.In:
        return _membership([_literal(value, kind) for value in condition.value], kind)
    if family in _COMPARISONS and (literal := _literal(condition.value, kind)) is not None:
        return functools.partial(_compare, family, literal)
    return None


def _function(name: str, **options: object) -> _Test:
    return functools.partial(getattr(pc, name), **options)


def _compare(family: type, literal: pa.Scalar, column: pa.Array) -> pa.BooleanArray:
    result = pc.call_function(_COMPARISONS[family], [column, literal])
    if family is ds.EqualNullSafe:
        return result.fill_null(False)
    # In Spark, NaN is above every number.
    if family in (ds.GreaterThan, ds.GreaterThanOrEqual) and pa.types.is_floating(column.type):
        return pc.or_(result, pc.is_nan(column))
    return result


def _membership(literals: list[pa.Scalar | None], kind: pa.DataType) -> _Test | None:
    # Arrow's sets tell 0.0 from -0.0.
    if not literals or any(one is None for one in literals) or pa.types.is_floating(kind):
        return None
    members = pa.array(literals, kind)
    return lambda column: pc.if_else(column.is_valid(), pc.is_in(column, members), None)


def _literal(value: object, kind: pa.DataType) -> pa.Scalar | None:
    """`value` in the type of its column, if it is exactly that and is ordered in the usual way."""
    if (
        value is None
        or pa.types.is_nested(kind)
        or (isinstance(value, float) and math.isnan(value))
    ):
        return None
    try:
        literal = pa.scalar(value, kind)
        return literal if literal.as_py() == value else None
    except (ValueError, TypeError, OverflowError):
        return None
