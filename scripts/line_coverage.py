"""Prints how many lines of src/ the tests reached, by layer, and lists the others in a file.

A line of a template counts as reached if any instance ran it. Vector code counts on its scalar
target alone: Highway includes the others from a system header, where clang counts nothing.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
GOAL = 0.95

Lines = dict[Path, dict[int, bool]]


def reached_lines(build: Path) -> Lines:
    """For each source, its lines of code and whether each ran."""
    merged = build / "counts.profdata"
    counts = (build / "counts").glob("*.profraw")
    subprocess.run(["llvm-profdata-16", "merge", "--sparse", "-o", merged, *counts], check=True)
    export = ["llvm-cov-16", "export", "--format=lcov", "--skip-functions", "--skip-branches"]
    report = subprocess.check_output(
        [*export, f"--instr-profile={merged}", build / "libbroadhead.so", SOURCES], text=True
    )
    lines: Lines = {}
    for record in report.splitlines():
        kind, _, value = record.partition(":")
        if kind == "SF":
            source = lines.setdefault(Path(value), {})
        elif kind == "DA":
            number, count = value.split(",")
            source[int(number)] = count != "0"
    return lines


def list_missed(lines: Lines, listing: Path) -> None:
    with listing.open("w", encoding="utf-8") as output:
        for path, reached in sorted(lines.items()):
            text = path.read_text(encoding="utf-8").splitlines()
            name = path.relative_to(SOURCES.parent)
            output.writelines(f"{name}:{n}: {text[n - 1]}\n" for n in reached if not reached[n])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of the coverage preset")
    build = parser.parse_args().build

    lines = reached_lines(build)
    total: Counter[str] = Counter()
    reached: Counter[str] = Counter()
    for path, source in lines.items():
        layer = path.relative_to(SOURCES).parts[0]
        total[layer] += len(source)
        reached[layer] += sum(source.values())
    rows = [(layer, reached[layer], total[layer]) for layer in sorted(total)]
    for name, part, whole in [*rows, ("all", reached.total(), total.total())]:
        print(f"{name:8} {part:6,} of {whole:6,} lines  {part / whole:.1%}")

    listing = build / "missed.txt"
    list_missed(lines, listing)
    print(f"The others are in {listing}")
    if reached.total() < GOAL * total.total():
        sys.exit(f"That is less than {GOAL:.0%}")


if __name__ == "__main__":
    main()
