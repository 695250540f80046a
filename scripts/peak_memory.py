"""Measures the peak memory of converting a smaller and a larger JSON file to Parquet."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sample_events import make_event

MOST_BYTES = 512e6
MOST_GROWTH = 1.2

# The text repeats, but only after far more than a Parquet page or dictionary holds.
ROWS_A_BLOCK = 200_000

# What opens the text, separates its records and closes it.
FRAMINGS = {"JSON Lines": (b"", b"\n", b"\n"), "one array": (b"[", b",", b"]")}

# In a process of its own: a child's peak counts from its parent's size, and pyarrow is large.
COUNT_ROWS = "import sys, pyarrow.parquet as pq; print(pq.read_metadata(sys.argv[1]).num_rows)"


def write_block(path: Path, separator: bytes) -> None:
    rng = random.Random(1)
    with path.open("wb") as file:
        for number in range(ROWS_A_BLOCK):
            file.write(separator + json.dumps(make_event(number, rng)).encode())


def write_input(path: Path, framing: str, size: float) -> int:
    """Returns the number of records."""
    opening, separator, closing = FRAMINGS[framing]
    block_path = path.with_name("block")
    write_block(block_path, separator)
    blocks = max(1, round(size / block_path.stat().st_size))
    with block_path.open("rb") as block, path.open("wb") as file:
        file.write(opening)
        for number in range(blocks):
            block.seek(len(separator) if number == 0 else 0)
            shutil.copyfileobj(block, file)
        file.write(closing)
    return blocks * ROWS_A_BLOCK


def measure(program: str, folder: Path, framing: str, size: float) -> float:
    """Converts about `size` bytes, prints the figures, and returns the peak in bytes."""
    source, output = folder / "in.json", folder / "out.parquet"
    rows = write_input(source, framing, size)
    start = time.perf_counter()
    words = [program, "convert", "--quiet", str(source), "-o", str(output)]
    _, status, usage = os.wait4(os.posix_spawn(program, words, os.environ), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit("the conversion failed")
    written = int(subprocess.check_output([sys.executable, "-c", COUNT_ROWS, output]))
    if written != rows:
        sys.exit(f"the output has {written} rows of {rows}")

    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    actual = source.stat().st_size
    print(
        f"  {actual / 1e9:5.1f} GB {peak / 1e6:6.0f} MB at {actual / seconds / 1e6:5.0f} MB/s"
        f"  bar {MOST_BYTES / 1e6:.0f} MB {verdict(peak < MOST_BYTES)}",
        flush=True,
    )
    return peak


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the broadhead command")
    parser.add_argument("--gigabytes", type=float, nargs=2, default=[1, 10], help="the two sizes")
    parser.add_argument("--folder", help="where the files are made, and removed again")
    parser.add_argument("--results", type=Path, help="also write the peaks to this file, as JSON")
    arguments = parser.parse_args()
    sizes = [gigabytes * 1e9 for gigabytes in arguments.gigabytes]
    table = [["Input", *(f"{gigabytes:g} GB" for gigabytes in arguments.gigabytes)]]

    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        needed = 1.5 * max(sizes)
        if shutil.disk_usage(folder).free < needed:
            sys.exit(f"{folder} lacks {needed / 1e9:.0f} GB of room; try smaller --gigabytes")
        for framing in FRAMINGS:
            print(f"peak memory, {framing} to Parquet, schema inferred", flush=True)
            peaks = [measure(arguments.program, Path(folder), framing, size) for size in sizes]
            growth = max(peaks) / min(peaks)
            print(f"  {growth:.2f}x apart  bar {MOST_GROWTH:.2f}x {verdict(growth <= MOST_GROWTH)}")
            table.append([framing, *(f"{peak / 1e6:.0f} MB" for peak in peaks)])
    if arguments.results:
        arguments.results.write_text(json.dumps({"table": table}), encoding="utf-8")


if __name__ == "__main__":
    main()
