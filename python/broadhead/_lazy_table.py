"""The table that read_json would give, for engines to scan in part and many times."""

import contextlib
import os
import stat
import threading
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from broadhead import _native, _sources
from broadhead._errors import DataError
from broadhead._keywords import checked
from broadhead._options import QueryKeywords
from broadhead._prefilter import FieldPath, Term, prefilter, spelled

# A table that goes to an engine ends once it has this many batches or bytes.
_MOST_BATCHES = 16
_MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class _Plan:
    schema: pa.Schema
    """Of the table."""
    keywords: dict[str, Any]
    """With these, each scan decodes under the same schema."""
    origins: dict[str, FieldPath]
    """The field of the records that each column is. Empty under a select list."""


class LazyTable:
    def __init__(self, source: _sources.Source, keywords: Mapping[str, object]) -> None:
        self._inputs = _sources.inputs(source)
        for one in self._inputs:
            _require_rereadable(one)
        self._keywords = {**keywords, "schema": checked(QueryKeywords, keywords)["schema"]}
        self._lock = threading.Lock()
        self._found: _Plan | None = None

    @property
    def schema(self) -> pa.Schema:
        return self._plan().schema

    def scan(
        self,
        fields: Iterable[FieldPath],
        condition: Term = None,
        limit: int | None = None,
        threads: int | None = None,
        may_hold_back: bool = True,
    ) -> Generator[pa.Table, None, None]:
        """The first `limit` rows, less some that fail `condition`, with at least these `fields`.

        The empty path stands for all fields. A struct that is wanted only in part is never null.
        With `may_hold_back`, a few rows wait for more, which may be far ahead in the input.
        """
        plan = self._plan()
        keywords = checked(QueryKeywords, self._keywords) | plan.keywords
        keywords["threads"] = threads or keywords["threads"]
        limits = [it for it in (limit, keywords["limit"]) if it is not None]
        keywords["limit"] = min(limits, default=None)
        # A limit counts rows before the engine's filter.
        if not limits and (narrower := prefilter(condition, self._resolve)):
            where = keywords["where"]
            # The line break ends a comment.
            keywords["where"] = narrower if where is None else f"({where}\n) AND ({narrower})"

        row = pa.struct(plan.schema)
        leaves: list[FieldPath] = _leaves(row, fields) if plan.origins else [()]
        if leaves != [()]:
            items = [f"{self._spelled(path)} AS c{index}" for index, path in enumerate(leaves)]
            keywords |= {"select": ", ".join(items) or "NULL", "flatten": False}
        with self._advising(), _native.open_json(self._inputs, keywords) as batches:
            rebuilt = (_rebuilt(batch, row, leaves) for batch in batches)
            yield from _gathered(rebuilt, _MOST_BATCHES if may_hold_back else 1)

    @contextlib.contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            if error.path is not None and "schema" in self._plan().keywords:
                error.add_note(
                    "The schema came from a sample, so raise or drop `infer_rows`, or give `schema`"
                    if self._keywords.get("infer_rows")
                    else "The schema was inferred once. If the source has changed, open it anew"
                )
            raise

    def _plan(self) -> _Plan:
        with self._lock:
            self._found = self._found or self._make_plan()
            return self._found

    def _make_plan(self) -> _Plan:
        given = checked(QueryKeywords, self._keywords)
        fixed: dict[str, Any] = {}
        if given["schema"] is None or given["unknown"] == "infer":
            # What this pass validates, the scans need not.
            fixed["validation_cache"] = _native.ValidationCache()
            # Unlike infer_schema, a query leaves out the folders that its `where` rules out.
            whole = {"select": None, "flatten": False, "limit": None}
            inferred = self._schema_of(given | fixed | whole)
            if given["filename_column"]:
                inferred = inferred.remove(len(inferred) - 1)
            # As in read_json, a row that the inferred schema does not hold is a bad row.
            fixed |= {"schema": inferred, "unknown": "error"}
            fixed["schema_was_inferred"] = given["schema"] is None

        keywords = given | fixed
        schema = self._schema_of(keywords | {"limit": 0, "progress": None})
        if given["select"] is not None:
            return _Plan(schema, fixed, {})
        nested = _flattened(keywords["schema"]) if given["flatten"] else []
        origins = {name: (name,) for name in schema.names}
        return _Plan(schema, fixed, origins | {".".join(path): path for path in nested})

    def _schema_of(self, keywords: dict[str, Any]) -> pa.Schema:
        with _native.open_json(self._inputs, keywords) as reader:
            return reader.schema

    def _spelled(self, path: FieldPath) -> str:
        return spelled(self._plan().origins[path[0]] + path[1:])

    def _resolve(self, path: FieldPath) -> tuple[str, pa.DataType] | None:
        plan = self._plan()
        if path[0] not in plan.origins:
            return None
        kind = plan.schema.field(path[0]).type
        for name in path[1:]:
            if not _has_member(kind, name):
                return None
            kind = kind.field(name).type
        return self._spelled(path), kind


def _require_rereadable(source: _sources.Input) -> None:
    is_stream = callable(source.content)
    if source.content is None:
        is_stream = source.name == b"-"
        # Any other fault of a path is for the first scan to report.
        with contextlib.suppress(OSError):
            mode = os.stat(source.name).st_mode
            is_stream = is_stream or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
    if is_stream:
        raise ValueError(
            f"{os.fsdecode(source.name)} is a pipe or a file object, and each query reads its"
            " source anew. Pass a path or bytes, or give the engine a reader from open_json"
        )


def _has_member(kind: pa.DataType, name: str) -> bool:
    return bool(pa.types.is_struct(kind) and kind.get_field_index(name) >= 0)


def _flattened(fields: Iterable[pa.Field]) -> Iterator[FieldPath]:
    for field in fields:
        has_members = pa.types.is_struct(field.type) and field.type.num_fields > 0
        for rest in _flattened(field.type) if has_members else [()]:
            yield (field.name, *rest)


def _leaves(kind: pa.DataType, paths: Iterable[FieldPath]) -> list[FieldPath]:
    """The fields to decode whole. A path ends early where it leaves the structs of `kind`."""
    rests = defaultdict(list)
    for path in paths:
        if not path or not _has_member(kind, path[0]):
            return [()]
        rests[path[0]].append(path[1:])
    return [(name, *leaf) for name in rests for leaf in _leaves(kind.field(name).type, rests[name])]


def _rebuilt(batch: pa.RecordBatch, row: pa.DataType, leaves: list[FieldPath]) -> pa.RecordBatch:
    """The `batch` has a column for each leaf, unless the one leaf is the whole row."""
    if leaves == [()]:
        return batch
    if not leaves:
        return batch.select([])
    columns = dict(zip(leaves, batch.columns, strict=True))
    return pa.RecordBatch.from_struct_array(_nested(row, columns))


def _gathered(batches: Iterable[pa.RecordBatch], most_batches: int) -> Iterator[pa.Table]:
    """A selective query leaves tiny batches, and an engine's filter takes long to start on each.

    The first tables are short, for a query that wants only a few rows.
    """
    held: list[pa.RecordBatch] = []
    held_bytes, most = 0, 1
    try:
        for batch in batches:
            held.append(batch)
            held_bytes += batch.get_total_buffer_size()
            if len(held) == most or held_bytes >= _MOST_BYTES:
                table = pa.Table.from_batches(held)
                held, held_bytes, most = [], 0, min(2 * most, most_batches)
                yield table
    except Exception:
        # The rows before a failure may be all that the query wants.
        if held:
            yield pa.Table.from_batches(held)
        raise
    if held:
        yield pa.Table.from_batches(held)


def _nested(kind: pa.DataType, columns: dict[FieldPath, pa.Array]) -> pa.Array:
    """The `columns`, each at its path in structs like `kind`."""
    if () in columns:
        return columns[()]
    members: dict[str, dict[FieldPath, pa.Array]] = defaultdict(dict)
    for path, column in columns.items():
        members[path[0]][path[1:]] = column
    arrays = {name: _nested(kind.field(name).type, members[name]) for name in members}
    fields = [kind.field(name).with_type(array.type) for name, array in arrays.items()]
    return pa.StructArray.from_arrays(list(arrays.values()), fields=fields)
