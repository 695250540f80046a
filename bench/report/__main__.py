"""Rewrites the tables of the performance page, and its chart, from the benchmarks' results.

A table whose results are not in the folder stays as it is.
"""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

from bench.report import chart, tables
from bench.report.results import Results

# By the name in its marker: what makes a table, and of which files of results.
TABLES: dict[str, tuple[Callable[..., str], list[str]]] = {
    "setup": (tables.setup, ["peers"]),
    "decode": (tables.decode, ["peers"]),
    "small batches": (tables.small_batches, ["peers"]),
    "tape": (tables.tape, ["peers"]),
    "python": (tables.python, ["peers"]),
    "parquet": (tables.parquet, ["peers"]),
    "write": (tables.write, ["peers"]),
    "take": (tables.take, ["peers"]),
    "array_position": (tables.array_position, ["peers"]),
    "functions": (tables.functions, ["peers"]),
    "defeats": (tables.defeats, ["peers"]),
    "missed bars": (tables.missed_bars, ["peers", "bench"]),
    "absences": (tables.absences, ["peers"]),
    "techniques": (tables.techniques, ["peers", "bench"]),
    "bench": (tables.own_races, ["bench"]),
    "memory": (tables.as_given, ["memory"]),
    "package": (tables.as_given, ["package"]),
    "spark": (tables.as_given, ["spark"]),
}

MARKED = re.compile(r"<!-- table: (.+?) -->\n.*?<!-- end -->", re.DOTALL)


def rewritten(page: str, results: dict[str, Results]) -> str:
    def replacement(marked: re.Match[str]) -> str:
        make, sources = TABLES[marked[1]]
        if not all(source in results for source in sources):
            return marked[0]
        table = make(*(results[source] for source in sources))
        return f"<!-- table: {marked[1]} -->\n\n{table}\n\n<!-- end -->"

    return MARKED.sub(replacement, page)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.report", description=__doc__)
    parser.add_argument("results", type=Path, help="the folder of peers.json, bench.json and so on")
    parser.add_argument("page", type=Path, help="the chart goes beside it, as SVG of the same name")
    arguments = parser.parse_args()
    results = {path.stem: Results.load(path) for path in arguments.results.glob("*.json")}
    if not results:
        sys.exit(f"{arguments.results} has no results; run a benchmark first.")
    page = rewritten(arguments.page.read_text(encoding="utf-8"), results)
    arguments.page.write_text(page, encoding="utf-8")
    if "peers" in results:
        arguments.page.with_suffix(".svg").write_text(
            chart.draw(results["peers"]), encoding="utf-8"
        )


if __name__ == "__main__":
    main()
