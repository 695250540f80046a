"""Whether a contender's result is the expected one, apart from its library's choice of types."""

from typing import TypeAlias

import pyarrow as pa

# A parser that builds no table gives the number of records.
Result: TypeAlias = pa.Table | int


def disagreement(expected: pa.Table, result: Result, any_row_order: bool) -> str | None:
    rows = result if isinstance(result, int) else result.num_rows
    if rows != expected.num_rows:
        return f"gives {rows:,} rows of {expected.num_rows:,}"
    if isinstance(result, int):
        return None
    try:
        result = result.select(expected.column_names).cast(expected.schema)
    except (KeyError, pa.ArrowException) as error:
        return f"gives other columns: {error}"
    if any_row_order and not result.equals(expected):
        expected, result = in_order(expected), in_order(result)
    differing = [name for name in expected.column_names if not result[name].equals(expected[name])]
    return f"gives other values in {', '.join(differing)}" if differing else None


def in_order(table: pa.Table) -> pa.Table:
    table = table.flatten()
    keys = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
    return table.sort_by([(key, "ascending") for key in keys])
