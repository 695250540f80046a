"""Measures what the Python package costs over the library, and how well it lets go of the GIL.

The contenders of a race take turns, and each ratio is the median of the rounds' ratios.
"""

import argparse
import contextlib
import functools
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from sample_events import make_event

import broadhead as bh

ROWS = 800_000
CALLS_A_LAP = 2000

Lap = Callable[[], float]
"""Does the work, and gives its seconds."""

Read = Callable[[Path, int], float]
"""Reads a file into a table on that many threads, and gives the seconds."""


Row = list[str]
"""Of the table of results."""

HEADINGS = ["Race", "Times as fast", "Range", "Bar"]


def timed(work: Callable[[], object], times: int = 1) -> Lap:
    return lambda: timeit.timeit(work, number=times) / times


def race(name: str, ours: Lap, rival: Lap, bar: float | None, rounds: int) -> Row:
    _, *laps = [(ours(), rival()) for _ in range(rounds + 1)]  # The first round warms up.
    ratios = [theirs / mine for mine, theirs in laps]
    ratio = statistics.median(ratios)
    mine, theirs = (statistics.median(seconds) for seconds in zip(*laps, strict=True))
    scale, unit = (1e3, "ms") if mine > 1e-3 else (1e6, "us")
    verdict = "" if bar is None else f"  bar {bar:.2f}x {'met' if ratio >= bar else 'MISSED'}"
    print(
        f"  {name:58} {mine * scale:7.2f} against {theirs * scale:7.2f} {unit} {ratio:6.2f}x "
        f"({min(ratios):.2f} to {max(ratios):.2f}){verdict}",
        flush=True,
    )
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    return [name, f"{ratio:.2f}", spread, verdict.removeprefix("  bar ")]


@contextlib.contextmanager
def cpp_reader(timer: Path) -> Iterator[Read]:
    with subprocess.Popen([timer], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:

        def read(path: Path, threads: int) -> float:
            assert cpp.stdin is not None and cpp.stdout is not None
            print(threads, path, file=cpp.stdin, flush=True)
            seconds, rows = cpp.stdout.readline().split()
            assert int(rows) == ROWS
            return float(seconds)

        yield read


def read_in_python(path: Path, threads: int) -> float:
    return timed(lambda: bh.read_json(path, threads=threads))()


def race_cpp(path: Path, read_in_cpp: Read, rounds: int) -> Iterator[Row]:
    for threads, words in [(1, "one thread"), (0, "all threads")]:
        ours, rival = (functools.partial(it, path, threads) for it in [read_in_python, read_in_cpp])
        yield race(f"read_json vs C++ ReadJson, {words}", ours, rival, 1 / 1.1, rounds)


def race_threads(name: str, jobs: list[tuple[Read, Path]], bar: float | None, rounds: int) -> Row:
    def on(pool: ThreadPoolExecutor) -> Lap:
        return timed(lambda: list(pool.map(lambda job: job[0](job[1], 1), jobs)))

    with ThreadPoolExecutor(2) as two, ThreadPoolExecutor(1) as one:
        return race(name, on(two), on(one), bar, rounds)


def race_calls(rounds: int) -> Iterator[Row]:
    values, indices = pa.array([5, 6, 7]), pa.array([2, 0])
    mask, lists = pa.array([True, False, True]), pa.array([[5, 6], [7], []])
    calls: list[tuple[Callable[..., object], Callable[..., object], tuple[object, ...]]] = [
        (bh.take, pc.take, (values, indices)),
        (bh.filter, pc.filter, (values, mask)),
        (bh.not_distinct, pc.equal, (values, values)),
        (bh.array_length, pc.list_value_length, (lists,)),
    ]
    races = [(functools.partial(a, *given), functools.partial(b, *given)) for a, b, given in calls]
    # pyarrow has no search in lists, so here it does the least that it can with them.
    races.append(
        (functools.partial(bh.array_position, lists, 6), functools.partial(pc.list_flatten, lists))
    )
    for ours, rival in races:
        name = f"{ours.func.__name__} vs pyarrow.compute.{rival.func.__name__}, 3 rows"
        yield race(name, timed(ours, CALLS_A_LAP), timed(rival, CALLS_A_LAP), 1, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timer", type=Path, help="the program built from read_timer.cc")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--results", type=Path, help="also write the ratios to this file, as JSON")
    arguments = parser.parse_args()
    rounds, table = arguments.rounds, [HEADINGS]

    rng = random.Random(1)
    text = "".join(json.dumps(make_event(number, rng)) + "\n" for number in range(ROWS))
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first.jsonl"), Path(folder, "second.jsonl")
        first.write_text(text, encoding="utf-8")
        shutil.copy(first, second)
        print(f"Python, on {first.stat().st_size / 1e6:.0f} MB of events with the schema inferred")
        with cpp_reader(arguments.timer) as cpp, cpp_reader(arguments.timer) as other:
            table += race_cpp(first, cpp, rounds)
            jobs: list[tuple[Read, Path]] = [(read_in_python, first), (read_in_python, second)]
            table.append(race_threads("two Python threads vs one, a file each", jobs, 1.7, rounds))
            # Where two virtual cores share a real one, this falls short of 2x as well.
            jobs = [(cpp, first), (other, second)]
            table.append(race_threads("the machine's limit: two C++ processes", jobs, None, rounds))
    table += race_calls(rounds)
    if arguments.results:
        arguments.results.write_text(json.dumps({"table": table}), encoding="utf-8")


if __name__ == "__main__":
    main()
