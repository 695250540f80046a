"""Races for one Python library. Usage: library_worker LIBRARY THREADS"""

import sys
import time
from functools import partial
from itertools import cycle, islice
from typing import Any

import pyarrow as pa

from bench.peers.arrow_files import read_batches, write_batches
from bench.peers.python.libraries import LIBRARIES, Work
from bench.peers.python.serve import serve


class Rotating:
    """Does the next of `works` at each run."""

    def __init__(self, works: list[Work]) -> None:
        self._works = works
        self._turns = cycle(works)

    def save(self, path: str) -> None:
        results = [work() for work in self._works]
        tables = [
            pa.table(each.to_arrow() if hasattr(each, "to_arrow") else each) for each in results
        ]
        write_batches(path, pa.concat_tables(tables).to_batches())

    def time(self, runs: int) -> list[float]:
        start = time.perf_counter()
        for work in islice(self._turns, runs):
            work()
        return [time.perf_counter() - start]


def prepare(library: Any, *words: str) -> Rotating:
    match words:
        case ["read", path]:
            return Rotating([library.read(path, None)])
        case ["read", path, schema_file]:
            return Rotating([library.read(path, schema_file)])
        case ["evaluate", expression, *paths]:
            files = [[batch.column(0) for batch in read_batches(path)] for path in paths]
            names = ["a", "b"][: len(files)]
            batches = [pa.record_batch(list(call), names) for call in zip(*files, strict=True)]
            return Rotating([library.evaluate(expression, batch) for batch in batches])
    raise ValueError(f"unknown task: {words}")


if __name__ == "__main__":
    serve(partial(prepare, LIBRARIES[sys.argv[1]](int(sys.argv[2]))))
