"""A LazyTable as a source of Polars."""

import operator
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import polars as pl
import pyarrow as pa
from polars.io.plugins import register_io_source

from broadhead._lazy_table import LazyTable
from broadhead._prefilter import MOST_DEPTH, Call, Field, Literal, Term

# By Arrow's name: the number of operands, and how Polars builds the same call.
_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "and_kleene": (2, operator.and_),
    "or_kleene": (2, operator.or_),
    "invert": (1, operator.invert),
    "equal": (2, operator.eq),
    "not_equal": (2, operator.ne),
    "less": (2, operator.lt),
    "less_equal": (2, operator.le),
    "greater": (2, operator.gt),
    "greater_equal": (2, operator.ge),
    "is_null": (1, pl.Expr.is_null),
    "is_valid": (1, pl.Expr.is_not_null),
}

# By which ends of a range are closed: the comparisons with its lower and its upper end.
_RANGES: dict[Any, tuple[str, str]] = {
    "both": ("greater_equal", "less_equal"),
    "left": ("greater_equal", "less"),
    "right": ("greater", "less_equal"),
    "none": ("greater", "less"),
}


def lazy_frame(table: LazyTable) -> pl.LazyFrame:
    def schema() -> pl.Schema:
        return _to_frame(pa.Table.from_batches([], table.schema)).schema

    def frames(
        columns: list[str] | None, predicate: pl.Expr | None, limit: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        wanted = table.schema.names if columns is None else columns
        tested = [] if predicate is None else predicate.meta.root_names()
        names = list(dict.fromkeys([*wanted, *tested]))
        condition = None if predicate is None else _to_term(predicate)
        with closing(table.scan([(name,) for name in names], condition, limit)) as parts:
            for part in parts:
                frame = _to_frame(part.select(names))
                if predicate is not None:
                    frame = frame.filter(predicate)
                for name in names[len(wanted) :]:
                    frame.drop_in_place(name)
                yield frame

    return register_io_source(frames, schema=schema)


def _to_frame(rows: pa.Table) -> pl.DataFrame:
    frame = pl.DataFrame(pl.from_arrow(rows))
    # Polars would name a column with the empty name after its position.
    frame.columns = rows.schema.names
    return frame


def _to_term(expression: pl.Expr, depth: int = 0) -> Term:
    """Polars shows an expression's operands but not its function, so each known one is tried."""
    meta = expression.meta
    if meta.is_column():
        return Field((meta.output_name(),))
    if meta.is_literal():
        values = _literals(pl.select(expression).to_series())
        return values[0] if len(values) == 1 else None
    operands = meta.pop()[::-1] if depth < MOST_DEPTH else []

    def terms() -> list[Term]:
        return [_to_term(operand, depth + 1) for operand in operands]

    for name, (arity, build) in _FUNCTIONS.items():
        if len(operands) == arity and meta.eq(build(*operands)):
            return Call(name, terms())
    match operands:
        case [value, among] if among.meta.is_literal() and meta.eq(value.is_in(among)):
            lists = pl.select(among).to_series()
            if lists.dtype == pl.List and len(lists) == lists.count() == 1:
                return Call("is_in", [_to_term(value, depth + 1), *_literals(lists[0])])
        case [value, low, high]:
            for closed, (above, below) in _RANGES.items():
                if meta.eq(value.is_between(low, high, closed)):
                    term, least, most = terms()
                    ends: list[Term] = [Call(above, [term, least]), Call(below, [term, most])]
                    return Call("and_kleene", ends)
    return None


def _literals(values: pl.Series) -> list[Term]:
    if values.dtype == pl.Date:
        # Python's dates have fewer years than those of Polars.
        is_plain = values.dt.year().is_between(1, 9999).fill_null(False).all()
    else:
        is_plain = values.dtype.is_integer() or values.dtype == pl.String
    return list(map(Literal, values.to_list())) if is_plain else [None]
