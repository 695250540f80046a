"""The data source. Spark makes it in one process, plans in another, and reads in the executors."""

import base64
import json
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.datasource import DataSource, DataSourceReader, Filter, InputPartition
from pyspark.sql.types import StructType

from broadhead import _native
from broadhead._errors import Reject
from broadhead.spark import _types
from broadhead.spark._filters import to_mask
from broadhead.spark._inference import Inference
from broadhead.spark._options import FieldPath, Options, Split


class BroadheadSource(DataSource):
    def __init__(self, options: MutableMapping[str, str]) -> None:
        super().__init__(options)
        self._options = Options.parse(options)
        self._inference: Inference | None = None

    @classmethod
    def name(cls) -> str:
        return "broadhead"

    def schema(self) -> StructType:
        """Spark asks only if the user gave none, and in a process that cannot start a job."""
        options = self._options
        self._inference = (
            Inference.from_text(options.inference)
            if options.inference
            else Inference.in_this_process(options)
        )
        fields = list(_types.to_decode(self._inference.schema))
        for name in _added_columns(options):
            if name in self._inference.schema.names:
                raise ValueError(f"the rows already have a column {name!r}; choose another name")
        if options.columns is not None:
            fields = _types.pruned(fields, _wanted_fields(options))
        fields += [pa.field(name, pa.string()) for name in _added_columns(options)]
        return _types.to_spark(pa.schema(fields))

    def reader(self, schema: StructType) -> DataSourceReader:
        kind = _FilteringReader if self._options.push_filters else _SplitReader
        return kind(self._options, self._inference, _types.to_arrow(schema))


class _SplitReader(DataSourceReader):
    """A task's rows depend on its split alone, so a task that is run again gives the same."""

    def __init__(self, options: Options, inference: Inference | None, schema: pa.Schema) -> None:
        self._options = options
        self._schema = schema
        self._row_shape = inference.row_shape if inference else None
        if inference is None:
            _check_given_schema(schema, options)
            added = _added_columns(options)
            self._decoded = pa.schema(field for field in schema if field.name not in added)
        else:
            self._decoded = _types.to_decode(inference.schema)

        filename = [options.filename_column] if options.filename_column else []
        self._fields: list[FieldPath] = [()]
        if options.columns is not None:
            self._fields = [*_wanted_fields(options), *((name,) for name in filename)]
        if options.where is not None:
            visible = pa.schema([*self._decoded, *((name, pa.string()) for name in filename)])
            self._fields += _native.fields_of_condition(options.where, visible)

    def partitions(self) -> list[InputPartition]:
        return [InputPartition(split) for split in self._options.plan_splits()]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        split: Split = partition.value
        rejects: list[Reject] = []
        keywords = self._options.keywords | {"schema": self._decoded, "where": self._options.where}
        if self._options.rejects_column:
            keywords["on_reject"] = rejects.append
        with _native.open_split(split, self._fields, self._row_shape, keywords) as batches:
            for batch in batches:
                yield self._for_spark(batch)
                yield from self._take_rejects(rejects)
        yield from self._take_rejects(rejects)

    def _for_spark(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        def column(field: pa.Field) -> pa.Array:
            if field.name == self._options.rejects_column:
                return pa.nulls(batch.num_rows, field.type)
            values = batch.column(field.name)
            # A cast also drops the members that only `where` needed.
            return values if values.type == field.type else values.cast(field.type)

        if not self._schema:
            return batch
        return pa.RecordBatch.from_arrays(list(map(column, self._schema)), schema=self._schema)

    def _take_rejects(self, rejects: list[Reject]) -> Iterator[pa.RecordBatch]:
        options = self._options
        rows = [
            {options.filename_column: one.error.file, options.rejects_column: _describe(one)}
            for one in rejects
        ]
        rejects.clear()
        if rows:
            yield pa.RecordBatch.from_pylist(rows, schema=self._schema)


class _FilteringReader(_SplitReader):
    """Takes over Spark's own filters.

    Spark (as of 4.3) keeps one reader for each load(), the last to be given filters, and uses it in
    every query on that DataFrame. Another query then loses rows, which no reader can notice. So
    this one is used only on request.
    """

    _filters: Sequence[Filter] = ()

    def pushFilters(self, filters: list[Filter]) -> Iterable[Filter]:
        self._filters = [one for one in filters if to_mask(one, self._schema) is not None]
        return [one for one in filters if all(one is not taken for taken in self._filters)]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        masks = [mask for one in self._filters if (mask := to_mask(one, self._schema))]
        for batch in super().read(partition):
            yield batch.filter(reduce(pc.and_, (mask(batch) for mask in masks))) if masks else batch


def _added_columns(options: Options) -> list[str]:
    return [name for name in (options.filename_column, options.rejects_column) if name]


def _wanted_fields(options: Options) -> list[FieldPath]:
    added = [(name,) for name in _added_columns(options)]
    return [path for path in options.columns or [] if path not in added]


def _check_given_schema(schema: pa.Schema, options: Options) -> None:
    if options.columns is not None:
        raise ValueError("columns: with a schema, leave the unwanted columns out of the schema")
    for name in _added_columns(options):
        if name not in schema.names or schema.field(name).type != pa.string():
            raise ValueError(f"the schema needs a string column {name!r}")
    if options.rejects_column and not all(field.nullable for field in schema):
        raise ValueError("a rejected row is all nulls, so rejects_column needs nullable columns")


def _describe(reject: Reject) -> str:
    """With the keys of the command line's file of rejects."""
    error = reject.error
    parts: dict[str, Any] = {
        "source": error.file,
        "offset": error.offset,
        "field": error.path,
        "reason": error.reason,
    }
    try:
        parts["record"] = reject.text.decode()
    except UnicodeDecodeError:
        parts["record_base64"] = base64.b64encode(reject.text).decode()
    return json.dumps(parts)
