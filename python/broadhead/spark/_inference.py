"""One schema for all splits: tasks summarize them, and the merged summary decides the types."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from broadhead import _native
from broadhead.spark._options import Options, Split

# Each task sends the driver one summary, however many splits it has.
_MOST_TASKS = 1024


@dataclass(frozen=True)
class Inference:
    schema: pa.Schema
    row_shape: int

    @classmethod
    def from_summaries(cls, summaries: list[bytes], options: Options) -> Self:
        """The summaries are in the order of their tasks."""
        return cls(*_native.infer_from_summaries(summaries, options.keywords))

    @classmethod
    def in_this_process(cls, options: Options) -> Self:
        with ThreadPoolExecutor(pa.cpu_count()) as threads:
            summaries = threads.map(lambda task: summarize(task, options), plan_tasks(options))
            return cls.from_summaries(list(summaries), options)

    @classmethod
    def from_text(cls, text: str) -> Self:
        schema, row_shape = json.loads(text)
        return cls(pa.ipc.read_schema(pa.py_buffer(base64.b64decode(schema))), row_shape)

    def to_text(self) -> str:
        return json.dumps([base64.b64encode(self.schema.serialize()).decode(), self.row_shape])


def plan_tasks(options: Options) -> list[list[Split]]:
    """The splits in order, in runs of equal length."""
    splits = options.plan_splits()
    length = -(-len(splits) // _MOST_TASKS)
    return [splits[start : start + length] for start in range(0, len(splits), length)]


def summarize(task: list[Split], options: Options) -> bytes:
    return _native.summarize_splits(task, options.keywords)
