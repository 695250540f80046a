"""Times a filtered aggregate over JSON Lines, from the call of the reader to the last row."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as f
from sample_events import TAGS, USERS

import broadhead.spark as bs
from bench.spark.cluster import EXECUTORS, local_cluster

Reader = Callable[[str], DataFrame]

BYTES_AN_EVENT = 115

RIVAL = "spark.read.json"
CONDITION = "latency_ms > 100"
COLUMNS = "id, latency_ms, user.name"
SCHEMA = "id long, latency_ms double, user struct<name: string>"

# So that the JIT compiler has done its work before anything is timed.
WARM_UP_GIGABYTES = 0.1


def races(spark: SparkSession) -> dict[str, dict[str, Reader]]:
    """By race and contender. Spark's reader drops columns and rows early by itself."""
    return {
        "given": {
            RIVAL: lambda path: spark.read.schema(SCHEMA).json(path),
            "Broadhead with `where`": lambda path: bs.read(spark, path, SCHEMA, where=CONDITION),
            "Broadhead with no option": lambda path: bs.read(spark, path, SCHEMA),
        },
        "inferred": {
            RIVAL: spark.read.json,
            "Broadhead with `columns` and `where`": lambda path: bs.read(
                spark, path, columns=COLUMNS, where=CONDITION
            ),
            "Broadhead with no option": lambda path: bs.read(spark, path),
        },
    }


def aggregate(events: DataFrame) -> list[Row]:
    by_user = events.filter(CONDITION).groupBy("user.name")
    return sorted(by_user.agg(f.count("*"), f.sum("id"), f.max("latency_ms")).collect(), key=str)


def write_events(spark: SparkSession, folder: Path, gigabytes: float) -> str:
    """Like those of sample_events.py, which would take minutes to write as many. None repeats."""
    tags, users = (f"array{tuple(words)}" for words in (TAGS, USERS))
    user = f"pmod(hash(id), {len(USERS)})"
    events = spark.range(int(gigabytes * 1e9 / BYTES_AN_EVENT), numPartitions=EXECUTORS).selectExpr(
        "id",
        "timestamp_millis(1735689600000 + 1000 * id + floor(1000 * rand(1))) AS at",
        f"filter({tags}, tag -> pmod(hash(id, tag), 7) < 2) AS tags",
        "round(exp(3 + randn(2)), 1) AS latency_ms",
        f"if(rand(3) < 0.9, named_struct('id', {user}, 'name', {users}[{user}]), NULL) AS user",
    )
    events.write.json(str(folder))
    return str(folder)


def run(readers: dict[str, Reader], path: str, rounds: int) -> dict[str, list[float]]:
    """The contenders take turns within a round, and must all give the same rows."""
    laps: dict[str, list[float]] = {name: [] for name in readers}
    for _ in range(rounds):
        answers = {}
        for name, reader in readers.items():
            start = time.perf_counter()
            answers[name] = aggregate(reader(path))
            laps[name].append(time.perf_counter() - start)
            if not answers[name] or answers[name] != answers[RIVAL]:
                sys.exit(f"{name} gave {answers[name]}, and {RIVAL} {answers[RIVAL]}")
    return laps


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.spark.race", description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", help="where the data is made, and removed again")
    parser.add_argument("--results", type=Path, help="also write the table to this file, as JSON")
    arguments = parser.parse_args()

    table = [
        ["Schema", f"Reader, on {arguments.gigabytes:g} GB", "Seconds", "Times as fast", "Range"]
    ]
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name, local_cluster() as spark:
        folder = Path(name).absolute()
        small = write_events(spark, folder / "small", min(WARM_UP_GIGABYTES, arguments.gigabytes))
        large = write_events(spark, folder / "large", arguments.gigabytes)
        for race, readers in races(spark).items():
            run(readers, small, rounds=1)
            laps = run(readers, large, arguments.rounds)
            for contender, seconds in laps.items():
                ratios = [theirs / ours for theirs, ours in zip(laps[RIVAL], seconds, strict=True)]
                lead = [f"{median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"]
                table.append([race, contender, f"{median(seconds):.1f}"])
                table[-1] += ["", ""] if contender == RIVAL else lead
                print("{:10}{:40}{:>6} s  {:6}{}".format(*table[-1]), flush=True)
    if arguments.results:
        arguments.results.write_text(json.dumps({"table": table}), encoding="utf-8")


if __name__ == "__main__":
    main()
