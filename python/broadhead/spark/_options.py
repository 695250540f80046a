"""The options of the format, which Spark hands over as text."""

import difflib
import json
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import pyarrow as pa

from broadhead import _checks, _keywords, _native, _sources
from broadhead._options import ReadKeywords

FieldPath: TypeAlias = tuple[str, ...]
# The members of broadhead::Split in order: path, begin, end, row_shape, version, partition,
# partition_keys and file_bytes.
Split: TypeAlias = tuple[
    bytes, int, int | None, int, bytes, list[tuple[str, str | None]], list[str], int
]
Task: TypeAlias = list[Split]

# As spark.sql.files.maxPartitionBytes.
_SPLIT_BYTES = 128 << 20
# Opening a file counts as this share of a split, so that a task has at most so many files.
_MOST_FILES = 128

_NAME = r"`(?:[^`]|``)+`|[^`.,\s](?:[^`.,]*[^`.,\s])?"
_PATH = rf"(?:{_NAME})(?:\.(?:{_NAME}))*"


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(f"expected true or false, found {text!r}")
    return text.lower() == "true"


def _field_paths(text: str) -> list[FieldPath]:
    if not re.fullmatch(rf"\s*{_PATH}\s*(,\s*{_PATH}\s*)*", text):
        raise ValueError(f"expected names such as 'id, user.name, `odd.name`', found {text!r}")
    return [tuple(map(_unquoted, re.findall(_NAME, path))) for path in re.findall(_PATH, text)]


def _unquoted(name: str) -> str:
    return name[1:-1].replace("``", "`") if name.startswith("`") else name


_Parsers: TypeAlias = dict[str, Callable[[str], Any]]

# Those that read_json has too.
_KEYWORDS: _Parsers = {
    **dict.fromkeys(["framing", "records", "null_values", "binary", "mixed"], str),
    **dict.fromkeys(["on_bad_row", "invalid_text", "unknown", "filename_column"], str),
    **dict.fromkeys(["strict", "no_timestamps"], _flag),
    **dict.fromkeys(["max_depth", "max_record_bytes", "max_columns", "threads"], int),
}
_OPTIONS: _Parsers = {
    **_KEYWORDS,
    "path": str,
    "paths": json.loads,
    "columns": _field_paths,
    "where": str,
    "time_zone": str,
    "split_bytes": int,
    "min_partitions": lambda text: _checks.count(1)(int(text)),
    "rejects_column": str,
    "inference": str,
    "session_zone": str,
}
_SEPARATORS = {"columns": ",", "null_values": ",", "records": "."}


@dataclass(frozen=True)
class Options:
    paths: list[str]
    split_bytes: int
    min_partitions: int
    columns: list[FieldPath] | None
    where: str | None
    now: int
    """What now() gives in `where`, on the driver and in every task. In microseconds."""
    time_zone: str | None
    filename_column: str | None
    rejects_column: str | None
    inference: str | None
    """What `read` has already inferred."""
    session_zone: str | None
    """The session's time zone when `read` was called."""
    keywords: dict[str, Any]
    """For the native module."""

    @classmethod
    def parse(cls, texts: Mapping[str, str]) -> Self:
        """Refuses an option that it does not know, such as those of Spark's own JSON reader."""
        given = dict(_parsed(name.lower(), text) for name, text in texts.items())
        paths = [*given.get("paths", []), *([given["path"]] if "path" in given else [])]
        if not paths:
            raise ValueError("there is no input to read; give a path to load()")
        if given.get("unknown") == "infer":
            raise ValueError('unknown: in Spark it is "ignore" or "error"')
        if "rejects_column" in given and given.setdefault("on_bad_row", "skip") != "skip":
            raise ValueError("rejects_column holds skipped rows, so on_bad_row must be 'skip'")

        # Spark gives a task one core.
        keywords = {"threads": 1} | {name: given[name] for name in given.keys() & _KEYWORDS}
        return cls(
            paths=[absolute(path) for path in paths],
            split_bytes=given.get("split_bytes", _SPLIT_BYTES),
            min_partitions=given.get("min_partitions", os.cpu_count() or 1),
            columns=given.get("columns"),
            where=given.get("where"),
            now=time.time_ns() // 1000,
            time_zone=given.get("time_zone"),
            filename_column=given.get("filename_column") or None,
            rejects_column=given.get("rejects_column"),
            inference=given.get("inference"),
            session_zone=given.get("session_zone"),
            keywords=_keywords.checked(ReadKeywords, keywords),
        )

    @property
    def added_columns(self) -> list[str]:
        return [name for name in (self.filename_column, self.rejects_column) if name]

    def plan_splits(self, given: pa.Schema | None = None) -> list[Split]:
        """Fails if no record has a key of the `given` schema."""
        keywords = self.keywords | {"schema": given}
        return _native.plan_splits(_sources.inputs(self.paths), self.split_bytes, keywords)

    def pruned(self, splits: list[Split], schema: pa.Schema) -> list[Split]:
        """Without those whose key=value folders rule out every row."""
        if self.where is None:
            return splits
        return _native.prune_splits(splits, self.where, self.now, schema)

    def combined(self, splits: list[Split]) -> list[Task]:
        """The splits in order, with small neighbours in one task."""
        opening = self.split_bytes // _MOST_FILES
        costs = [max(_size(split), opening, 1) for split in splits]
        most = min(self.split_bytes, sum(costs) // self.min_partitions)
        tasks: list[Task] = []
        room = 0
        for split, cost in zip(splits, costs, strict=True):
            if cost > room:
                tasks.append([])
                room = most
            tasks[-1].append(split)
            room -= cost
        return tasks


def _size(split: Split) -> int:
    _, begin, end, *_, file_bytes = split
    return (file_bytes if end is None else end) - begin


def to_text(name: str, value: object) -> str:
    """An option as Spark carries it."""
    if isinstance(value, str | int):
        return str(value)
    separator = _SEPARATORS.get(name.lower())
    if separator is None or not isinstance(value, list | tuple):
        raise TypeError(f"{name}: expected a str, a number or a bool, found {type(value).__name__}")
    for item in value:
        if separator in item and name.lower() != "columns":
            raise ValueError(
                f"{name}: in Spark an item cannot hold {separator!r}, as {item!r} does"
            )
    return separator.join(value)


def absolute(path: str) -> str:
    """A path that means the same in an executor, from any of the ways in which Spark spells one."""
    path = re.sub(r"^s3a://", "s3://", re.sub(r"^file:/(?!/)", "file:///", path))
    return path if re.match(r"[A-Za-z][\w+.-]*://", path) else os.path.join(os.getcwd(), path)


def _parsed(name: str, text: str) -> tuple[str, Any]:
    if name not in _OPTIONS:
        near = difflib.get_close_matches(name, _OPTIONS, n=1)
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise ValueError(f"the format broadhead has no option {name!r}{hint}")
    return name, _keywords.check_argument(name, _OPTIONS[name], text)
