"""The data source. Spark makes it in one process, plans in another, and reads in the executors."""

import base64
import json
from collections.abc import Iterator, MutableMapping
from typing import Any

import pyarrow as pa
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.types import StructType

from broadhead import _native
from broadhead._errors import Reject
from broadhead.spark import _types, _zones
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
        fields = list(_types.to_decode(self._inference.schema, "UTC"))
        for name in options.added_columns:
            if name in self._inference.schema.names:
                raise ValueError(f"the rows already have a column {name!r}; choose another name")
        if options.columns is not None:
            fields = _types.pruned(fields, _wanted_fields(options))
        fields += [pa.field(name, pa.string()) for name in options.added_columns]
        return _types.to_spark(pa.schema(fields))

    def reader(self, schema: StructType) -> DataSourceReader:
        return _SplitReader(self._options, self._inference, schema)


class _SplitReader(DataSourceReader):
    """A task's rows depend on its splits alone, so a task that is run again gives the same.

    It takes none of Spark's filters. Spark (as of 4.3) keeps one reader for each load(), with the
    filters that were pushed last, so any other query on that DataFrame would lose rows.
    """

    def __init__(self, options: Options, inference: Inference | None, schema: StructType) -> None:
        self._options = options
        self._inference = inference
        self._spark_schema = schema
        self._schema = _types.to_arrow(schema, "UTC")
        if inference is None:
            _check_given_schema(self._schema, options)

        filename = [options.filename_column] if options.filename_column else []
        self._fields: list[FieldPath] = [()]
        if options.columns is not None:
            self._fields = [*_wanted_fields(options), *((name,) for name in filename)]
        self._condition_fields: list[FieldPath] = []
        if options.where is not None:
            visible = pa.schema(
                [*self._decoded("UTC"), *((name, pa.string()) for name in filename)]
            )
            self._condition_fields = _native.fields_of_condition(options.where, visible)

    def partitions(self) -> list[InputPartition]:
        # Only the tasks know the zone.
        instants = _zones.instants(self._decoded)
        zoneless = pa.schema(field for field in self._decoded("UTC") if field.name not in instants)
        given = self._decoded("UTC") if self._inference is None else None
        splits = self._options.pruned(self._options.plan_splits(given), zoneless)
        # Spark needs a partition even if there is nothing to read.
        return [InputPartition(task) for task in self._options.combined(splits) or [[]]]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        for split in partition.value:
            yield from self._read(split)

    def _read(self, split: Split) -> Iterator[pa.RecordBatch]:
        options = self._options
        rejects: list[Reject] = []
        zone = _zones.in_task(options)
        if zone is None and self._needs_zone(split):
            raise ValueError(
                "a local time needs the session's time zone, which Spark did not pass to this "
                "task. Give the option time_zone, or use broadhead.spark.read"
            )
        keywords = options.keywords | {
            "schema": self._decoded(zone or "UTC"),
            "where": options.where,
            "now": options.now,
        }
        if options.rejects_column:
            keywords["on_reject"] = rejects.append
        row_shape = self._inference.row_shape if self._inference else None
        fields = self._fields + self._condition_fields
        with _native.open_split(split, fields, row_shape, keywords) as batches:
            for batch in batches:
                yield self._for_spark(batch)
                yield from self._take_rejects(rejects)
        yield from self._take_rejects(rejects)

    def _needs_zone(self, split: Split) -> bool:
        instants = _zones.instants(self._decoded)
        if any(path[0] in instants for path in self._condition_fields):
            return True

        def open_in(zone: str) -> pa.RecordBatchReader:
            keywords = self._options.keywords | {"schema": self._decoded(zone), "where": None}
            return _native.open_split(split, [(name,) for name in instants], None, keywords)

        # Inference makes instants only of text that has a zone.
        return self._inference is None and bool(instants) and _zones.have_local_times(open_in)

    def _decoded(self, zone: str) -> pa.Schema:
        """The schema to read with. Its instants are in `zone`, which local times then meet."""
        if self._inference is not None:
            return _types.to_decode(self._inference.schema, zone)
        given = _types.to_arrow(self._spark_schema, zone)
        return pa.schema(field for field in given if field.name not in self._options.added_columns)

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


def _wanted_fields(options: Options) -> list[FieldPath]:
    added = [(name,) for name in options.added_columns]
    return [path for path in options.columns or [] if path not in added]


def _check_given_schema(schema: pa.Schema, options: Options) -> None:
    if options.columns is not None:
        raise ValueError("columns: with a schema, leave the unwanted columns out of the schema")
    for name in options.added_columns:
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
