"""A LazyTable with the methods of pyarrow's Dataset and Scanner, through which DuckDB scans too."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NoReturn, TypeAlias

import pyarrow as pa
import pyarrow.dataset as ds

from broadhead._arrow_expression import parse
from broadhead._checks import count, wrong_type
from broadhead._keywords import check_argument
from broadhead._lazy_table import LazyTable
from broadhead._prefilter import FieldPath

Columns: TypeAlias = Sequence[str] | Mapping[str, ds.Expression] | None

# pyarrow fills these in from its fragments.
_FRAGMENT_COLUMNS = ("__filename", "__fragment_index", "__batch_index", "__last_in_fragment")

_NOT_NATIVE = (
    "pyarrow's compiled code cannot read a dataset of Broadhead's."
    " Give it dataset.to_table() or dataset.scanner().to_reader()"
)


class Scanner:
    """Some columns and rows of a dataset. Each of its methods reads the source anew.

    pyarrow itself filters and projects the rows, on the thread that asks for them. Its own Scanner
    would read ahead on other threads, and go on after a LIMIT.
    """

    def __init__(
        self, table: LazyTable, columns: Columns, filter: ds.Expression | None, **options: Any
    ) -> None:
        self._table = table
        self._threads = None if options.get("use_threads", True) else 1
        self._options: dict[str, Any] = options | {
            "columns": columns,
            "filter": filter,
            "use_threads": False,
        }
        self.dataset_schema = table.schema
        self.projected_schema = self._over(pa.Table.from_batches([], table.schema)).projected_schema

        parsed = parse(filter) if filter is not None else None
        self._condition = parsed.term if parsed else None
        self._fields = _fields_of(columns, table.schema) + (parsed.fields if parsed else [])
        for name in {path[0] for path in self._fields if path} - set(table.schema.names):
            if name in _FRAGMENT_COLUMNS:
                raise ValueError(f"there is no {name}. For each row's file, give filename_column")

    def to_batches(self) -> Iterator[pa.RecordBatch]:
        return self._batches()

    def to_reader(self) -> pa.RecordBatchReader:
        return pa.RecordBatchReader.from_batches(self.projected_schema, self._batches())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_reader().__arrow_c_stream__(requested_schema)

    def to_table(self) -> pa.Table:
        return pa.Table.from_batches(self._batches(), self.projected_schema)

    def head(self, num_rows: int) -> pa.Table:
        check_argument("num_rows", count(0), num_rows)
        first: list[pa.RecordBatch] = []
        # With no filter, the reader stops by itself, and never comes to a later bad row.
        limit = num_rows if self._options["filter"] is None else None
        with closing(self._batches(limit, may_hold_back=False)) as batches:
            while num_rows > 0 and (batch := next(batches, None)) is not None:
                first.append(batch.slice(0, min(num_rows, batch.num_rows)))
                num_rows -= batch.num_rows
        return pa.Table.from_batches(first, self.projected_schema)

    def take(self, indices: Any) -> pa.Table:
        return self.to_table().take(indices)

    def count_rows(self) -> int:
        scanner = Scanner(self._table, [], self._options["filter"], use_threads=not self._threads)
        return sum(batch.num_rows for batch in scanner.to_batches())

    def _batches(
        self, limit: int | None = None, may_hold_back: bool = True
    ) -> Generator[pa.RecordBatch, None, None]:
        scan = self._table.scan(self._fields, self._condition, limit, self._threads, may_hold_back)
        with closing(scan) as tables:
            for table in tables:
                kept = self._over(table).to_table()
                yield from (batch for batch in kept.to_batches() if batch.num_rows > 0)

    def _over(self, rows: pa.Table) -> ds.Scanner:
        return ds.InMemoryDataset(rows).scanner(**self._options)


class Dataset(ds.InMemoryDataset):  # type: ignore[misc]
    """JSON as DuckDB and pyarrow scan it. `broadhead.dataset` makes one.

    DuckDB pushes down only into a subclass of pyarrow's Dataset. pyarrow's compiled code would
    crash on one with no C++ object behind it, so it has an empty one, which nothing may scan.
    """

    def __init__(self, table: LazyTable, filter: ds.Expression | None = None) -> None:
        # A UnionDataset asks for no method, but refuses a child of another schema, and shows it.
        super().__init__(pa.Table.from_batches([], pa.schema({_NOT_NATIVE: pa.null()})))
        self._table = table
        self._filter = filter

    @property
    def schema(self) -> pa.Schema:
        return self._table.schema

    def filter(self, expression: ds.Expression) -> "Dataset":
        if not isinstance(expression, ds.Expression):
            raise wrong_type("a pyarrow.compute.Expression", expression)
        return Dataset(self._table, self._narrowed(expression))

    def scanner(
        self, columns: Columns = None, filter: ds.Expression | None = None, **options: Any
    ) -> Scanner:
        return Scanner(self._table, columns, self._narrowed(filter), **options)

    def to_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        return self.scanner(*arguments, **options).to_batches()

    def to_table(self, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).to_table()

    def head(self, num_rows: int, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).head(num_rows)

    def take(self, indices: Any, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).take(indices)

    def count_rows(self, filter: ds.Expression | None = None, **options: Any) -> int:
        return self.scanner([], filter, **options).count_rows()

    def _narrowed(self, filter: ds.Expression | None) -> ds.Expression | None:
        if filter is None or self._filter is None:
            return self._filter if filter is None else filter
        return self._filter & filter

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError(_NOT_NATIVE)

    # Each scan of pyarrow's own begins with _scanner_options.
    _scanner_options = get_fragments = replace_schema = __reduce__ = _refuse
    join = join_asof = sort_by = _refuse


def _fields_of(columns: Columns, schema: pa.Schema) -> list[FieldPath]:
    if columns is None:
        return [()]
    if isinstance(columns, Mapping):
        return [path for expression in columns.values() for path in parse(expression).fields]
    # pyarrow takes a name that is no column's for a path with dots.
    names = set(schema.names)
    return [(name,) if name in names else tuple(name.split(".")) for name in columns]
