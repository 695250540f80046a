"""Filter, not_distinct and one function of each list family, as each library spells it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from bench.peers.arrays import Arrays

# Stands for the value to look for, which is of the kind that the race is run on.
NEEDLE = "{needle}"

# Polars keeps all strings as views, so only on these does it do the same work as the others.
WITH_VIEWS = ("int64", "string", "string_view")


@dataclass
class Function:
    name: str
    # Make the columns a and b.
    columns: Sequence[Callable[[Arrays], pa.Array]]
    # The arguments after the columns.
    scalars: Sequence[str | int] = ()
    # For a function with a lambda, the whole call in the SQL of Broadhead and DataFusion.
    with_lambda: str | None = None
    duckdb: str | None = None
    polars: str | None = None
    pyarrow: str | None = None
    # The libraries that have the function as a kernel outside of any SQL.
    kernel_of: Sequence[str] = ()
    kinds: Sequence[str] = ("int64", "string")
    any_element_order: bool = False


FUNCTIONS = [
    Function(
        "filter",
        [Arrays.values, Arrays.mask],
        polars="a.filter(b)",
        kernel_of=["arrow-rs", "Arrow C++"],
        kinds=WITH_VIEWS,
    ),
    Function(
        "not_distinct",
        [Arrays.nullable_values, Arrays.nullable_values],
        duckdb="a IS NOT DISTINCT FROM b",
        polars="a.eq_missing(b)",
        kernel_of=["arrow-rs"],
        kinds=WITH_VIEWS,
    ),
    Function(
        "array_has",
        [Arrays.lists],
        [NEEDLE],
        duckdb="list_contains(a, {needle})",
        polars="a.list.contains(pl.lit({needle}))",
    ),
    Function(
        "array_length",
        [Arrays.lists],
        duckdb="len(a)",
        polars="a.list.len()",
        pyarrow="pc.list_value_length(a)",
    ),
    Function(
        "array_slice",
        [Arrays.lists],
        [2, 5],
        duckdb="list_slice(a, 2, 5)",
        polars="a.list.slice(1, 4)",
        pyarrow="pc.list_slice(a, 1, 5)",
    ),
    Function(
        "array_remove_all",
        [Arrays.lists],
        [NEEDLE],
        duckdb="list_filter(a, lambda x: x <> {needle})",
        polars="a.list.filter(pl.element() != {needle})",
    ),
    Function(
        "array_distinct",
        [Arrays.lists],
        duckdb="list_distinct(a)",
        polars="a.list.unique()",
        any_element_order=True,
    ),
    Function("array_sort", [Arrays.lists], duckdb="list_sort(a)", polars="a.list.sort()"),
    Function("array_max", [Arrays.lists], duckdb="list_max(a)", polars="a.list.max()"),
    Function(
        "inner_product",
        [Arrays.vectors, Arrays.vectors],
        duckdb="list_inner_product(a, b)",
        polars="(a * b).list.sum()",
        kinds=["double"],
    ),
    Function(
        "make_array",
        [Arrays.values, Arrays.values],
        duckdb="list_value(a, b)",
        polars="pl.concat_list(a, b)",
    ),
    Function(
        "array_to_string",
        [Arrays.lists],
        [","],
        duckdb="array_to_string(a, ',')",
        polars="a.cast(pl.List(pl.String)).list.join(',')",
        pyarrow="pc.binary_join(a.cast(pa.list_(pa.string())), ',')",
    ),
    Function(
        "array_filter",
        [Arrays.lists],
        with_lambda="array_filter(a, x -> x > {needle})",
        duckdb="list_filter(a, lambda x: x > {needle})",
        polars="a.list.filter(pl.element() > {needle})",
    ),
    Function(
        "map_extract",
        [Arrays.maps],
        [NEEDLE],
        duckdb="map_extract(a, {needle})",
        pyarrow="pc.map_lookup(a, {needle}, 'all')",
    ),
]
