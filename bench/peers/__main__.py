"""Races Broadhead against its rivals, which bench.peers.install has put in a folder."""

import argparse
import re
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from bench.peers.data_sets import DataSets
from bench.peers.json_races import JsonRaces
from bench.peers.kernel_races import KernelRaces
from bench.peers.machine import describe_machine
from bench.peers.programs import Programs
from bench.peers.track import Track
from bench.report.results import FUNCTIONS_BAR, OURS, RaceResult, Results, mean_ratio


def parse_arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(prog="bench.peers", description=__doc__)
    add = parser.add_argument
    add("--build", type=path, default="build/dev", help="Broadhead's build folder")
    add("--folder", type=path, default="build/peers", help="holds the rivals and the data")
    add(
        "--corpus", type=path, help="also race on each NAME.jsonl with a NAME.schema in this folder"
    )
    add("--results", type=path, help="write the results here; with --only, update those rows")
    add("--only", default="", metavar="REGEX", help="run only the rows whose names match")
    add("--against", default="", metavar="REGEX", help="race only the rivals whose names match")
    add("--no-native", action="store_true", help="leave out the Rust builds for this processor")
    add("--list", action="store_true", help="print the names of the rows, and run none")
    add("--quick", action="store_true", help="3 rounds, on half the text and a quarter of the file")
    add("--rounds", type=int, help="rounds a row (5, and 3 for whole files)")
    add("--megabytes", type=float, help="the size of each text (64)")
    add("--parquet-megabytes", type=float, help="the size of the file to convert (1000)")
    parser.set_defaults(megabytes=64, parquet_megabytes=1000)
    if parser.parse_args().quick:
        parser.set_defaults(rounds=3, megabytes=32, parquet_megabytes=250)
    arguments = parser.parse_args()
    arguments.job_rounds = arguments.rounds or 3
    arguments.rounds = arguments.rounds or 5
    if arguments.against and arguments.results:
        parser.error("--results needs every rival, so it cannot go with --against")
    if arguments.no_native:
        arguments.against = f"^(?!.*native).*(?:{arguments.against})"
    return arguments


def show(race: RaceResult) -> None:
    for name in race.laps.get("seconds", {}):
        sizes = [
            f"  {race.median(name, measure) / 1e6:6.0f} MB {what}"
            for measure, what in [("peak_bytes", "of memory"), ("file_bytes", "written")]
            if measure in race.laps
        ]
        print(f"  {name:30} {race.speed(name):>12}{''.join(sizes)}")
    for name, reason in race.absent.items():
        print(f"  {name:30} ABSENT: {reason}")
    for each in race.outcomes:
        label = each.label if " vs " in each.label else f"vs {each.label}"
        bar = f"  bar {each.bar:.3g}x {'met' if each.met else 'MISSED'}" if each.bar else ""
        print(f"  {label:30} {each.median:10.2f}x ({each.least:.2f} to {each.most:.2f}){bar}")


def summarize(races: list[RaceResult]) -> None:
    judged = [(race, each) for race in races for each in race.outcomes if each.bar]
    missed = [(race, each) for race, each in judged if not each.met]
    print(f"\n{len(judged) - len(missed)} bars met, {len(missed)} missed")
    for race, each in missed:
        print(f"  {race.title}: {each.label} {each.median:.2f}x of {each.bar:.3g}x")
    functions = [race for race in races if race.group == "functions"]
    if mean := mean_ratio(functions, "fastest rival"):
        print(f"functions: {mean:.2f}x the fastest rival by geometric mean; bar {FUNCTIONS_BAR}x")
    for race in races:
        if race.absent:
            print(f"absent from {race.title}: {', '.join(race.absent)}")


def main() -> None:
    arguments = parse_arguments()
    programs = Programs(arguments.build, arguments.folder)
    sets = DataSets(programs, arguments.folder / "data", arguments.corpus)
    is_update = arguments.only and arguments.results and arguments.results.exists()
    setup = describe_machine() | programs.versions()
    setup["Sizes"] = (
        f"{arguments.megabytes:,.0f} MB of text, {arguments.parquet_megabytes:,.0f} MB to Parquet,"
        f" {arguments.rounds} rounds, and {arguments.job_rounds} on whole files"
    )
    if arguments.no_native:
        setup["Native builds"] = "Not raced"
    results = Results.load(arguments.results) if is_update else Results(setup=setup)
    if results.setup != setup:
        sys.exit(f"{arguments.results} has rows of another machine, version or size; drop --only.")
    races = []
    with (
        tempfile.TemporaryDirectory(dir=arguments.folder) as scratch,
        closing(
            Track(Path(scratch), arguments.rounds, arguments.job_rounds, arguments.against)
        ) as track,
    ):
        sizes = int(arguments.megabytes * 1e6), int(arguments.parquet_megabytes * 1e6)
        rows = {
            f"{row.group}: {row.name}": row
            for kind in (
                JsonRaces(track, programs, sets, *sizes),
                KernelRaces(track.scratch, programs),
            )
            for row in kind.rows()
        }
        names = [name for name in rows if re.search(arguments.only, name)]
        if not names:
            sys.exit(f"No row matches {arguments.only}; --list prints their names.")
        for name in names:
            print(name, flush=True)
            if arguments.list:
                continue
            races.append(track.run(rows[name]))
            show(races[-1])
            results.put(races[-1])
            if arguments.results:
                results.save(arguments.results)
    if races:
        summarize(races)
    if any(OURS in race.absent for race in races):
        sys.exit("Broadhead failed in a race.")


if __name__ == "__main__":
    main()
