"""The races of take, filter, not_distinct and the list functions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import pyarrow as pa

from bench.peers.arrays import NEEDLES, Arrays
from bench.peers.arrow_files import read_table, write_batches
from bench.peers.functions import FUNCTIONS, NEEDLE, Function
from bench.peers.programs import Programs
from bench.peers.track import Contender, Race, Ratio, Row
from bench.peers.worker import Word
from bench.report.results import OURS

# Enough inputs that the branch predictor cannot learn them, and few enough to stay in the cache.
ROTATED_INDICES = 1 << 16
ROTATED_BATCHES = 2

POSITION_ROWS = 10_000
CRATES = {"arrow-rs": "arrow_rs", "DataFusion": "datafusion"}


@dataclass
class KernelRaces:
    scratch: Path
    programs: Programs

    def rows(self) -> Iterator[Row]:
        for half_null, count in product([False, True], [512, 1024, 8192]):
            name = f"{count:,} indices" + (", half null" if half_null else "")
            yield Row("take", name, partial(self._take, count, half_null))
        for length, search in product([10, 100, 500], NEEDLES):
            name = f"lists of {length}, {search}"
            yield Row("array_position", name, partial(self._position, length, search))
        for function in FUNCTIONS:
            for kind in function.kinds:
                name = f"{function.name}, {kind}"
                yield Row("functions", name, partial(self._function, function, kind))

    def _files(self, *arguments: list[pa.Array]) -> list[Path]:
        """Writes the values that each argument takes in turn."""
        paths = [self.scratch / f"argument-{number}.arrows" for number in range(len(arguments))]
        for path, values in zip(paths, arguments, strict=True):
            write_batches(path, [pa.record_batch([array], ["a"]) for array in values])
        return paths

    def _rust(self, name: str, task: list[Word]) -> list[Contender]:
        return [
            Contender(name, self.programs.rust(CRATES[name]), task, read_result),
            Contender(f"{name}, native", self.programs.rust(CRATES[name], True), task, read_result),
        ]

    def _take(self, count: int, half_null: bool) -> Race:
        arrays = Arrays()
        indices = [arrays.int32s(count, count, half_null) for _ in range(ROTATED_INDICES // count)]
        call: list[Word] = ["take", *self._files([arrays.int32s(count, 1 << 30)], indices)]
        contenders = [
            Contender(OURS, self.programs.cpp, ["call", *call], read_result),
            *self._rust("arrow-rs", ["call", *call]),
            Contender("Arrow C++", self.programs.cpp, ["call arrow", *call], read_result),
        ]
        bar = 3 if half_null else 1.3
        ratios = [Ratio("arrow-rs", bar=bar), Ratio("arrow-rs, native"), Ratio("Arrow C++")]
        return Race(contenders, ratios)

    def _position(self, length: int, search: str) -> Race:
        needles = [pa.array([needle]) for needle in NEEDLES[search]]
        arrays = Arrays()
        haystacks = [arrays.haystacks(POSITION_ROWS, length) for _ in range(ROTATED_BATCHES)]
        files = self._files(haystacks, needles)
        task: list[Word] = ["call", "array_position", *files]
        contenders = [
            Contender(OURS, self.programs.cpp, task, read_result),
            *self._rust("DataFusion", task),
            Contender("scalar", self.programs.cpp_scalar, task, read_result),
            Contender("reading", self.programs.cpp, ["read elements", files[0]], load=None),
        ]
        if search == "found many" and length >= 100:
            main = Ratio("DataFusion", bar=10)
        else:
            main = Ratio("DataFusion", bar=3, or_else=("reading", 1 / 1.3))
        return Race(contenders, [main, *map(Ratio, ["DataFusion, native", "reading", "scalar"])])

    def _function(self, function: Function, kind: str) -> Race:
        arrays = Arrays(kind)
        scalars = [arrays.needle if each == NEEDLE else each for each in function.scalars]
        files = self._files(
            *([make(arrays) for _ in range(ROTATED_BATCHES)] for make in function.columns),
            *([pa.array([scalar])] for scalar in scalars),
        )
        columns = files[: len(function.columns)]
        call: list[Word] = [function.name, *files]

        def evaluating(expression: str) -> list[Word]:
            return ["evaluate", expression.format(needle=repr(arrays.needle)), *columns]

        cpp = self.programs.cpp
        spellings = {
            "DuckDB": function.duckdb,
            "Polars": function.polars,
            "pyarrow": function.pyarrow,
        }
        if function.kernel_of:
            contenders = [
                Contender(OURS, cpp, ["call", *call]),
                *self._rust("arrow-rs", ["call", *call]),
            ]
            if "Arrow C++" in function.kernel_of:
                contenders.append(Contender("Arrow C++", cpp, ["call arrow", *call]))
        elif function.with_lambda:
            contenders = [Contender(OURS, cpp, evaluating(function.with_lambda))]
            spellings["DataFusion"] = function.with_lambda
        else:
            arguments = ", ".join([*"ab"[: len(columns)], *map(repr, scalars)])
            ours = Contender(OURS, cpp, evaluating(f"{function.name}({arguments})"))
            contenders = [ours, *self._rust("DataFusion", ["call", *call])]
        for library, expression in spellings.items():
            if expression:
                python = self.programs.python(library, threads=1)
                contenders.append(Contender(library, python, evaluating(expression)))
        for contender in contenders:
            contender.load = read_sorted_lists if function.any_element_order else read_result

        rivals = [contender.name for contender in contenders[1:]]
        as_released = [name for name in rivals if not name.endswith("native")]
        ratios = [Ratio("fastest rival", as_released, bar=1), Ratio("with native builds", rivals)]
        return Race(contenders, ratios)


def read_result(path: Path) -> pa.Table:
    return read_table(path).rename_columns(["result"])


def read_sorted_lists(path: Path) -> pa.Table:
    return pa.table({"result": [sorted(row) for row in read_table(path)[0].to_pylist()]})
