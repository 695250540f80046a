"""Runs the fuzzers, as many at once as there are cores, and prints what each did.

Each starts from its seeds and from the inputs that its earlier runs kept in the build folder.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FUZZ = Path(__file__).resolve().parent.parent / "fuzz"

# A fuzzer's name, and the words of the language that it reads.
DICTIONARIES = {
    "decoder": "json.dict",
    "extractor": "json.dict",
    "inference": "json.dict",
    "writer": "json.dict",
    "reader": "json.dict",
    "parquet": "json.dict",
    "folder": "json.dict",
    "expression": "expression.dict",
}


def run(name: str, build: Path, seconds: int) -> bool:
    folder = build / "fuzz" / name
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    command: list[str | Path] = [
        build / "fuzz" / f"{name}_fuzzer",
        f"-max_total_time={seconds}",
        f"-dict={FUZZ / DICTIONARIES[name]}",
        f"-artifact_prefix={folder}/",
        "-max_len=1024",
        "-timeout=60",
        # Weighing the inputs by their rare features would take half of the time.
        "-entropic=0",
        # Threads free memory late, so each input would start a search. One is still made at exit.
        f"-detect_leaks={int(name != 'reader')}",
        "-print_final_stats=1",
        corpus,
        FUZZ / "seeds" / name,
    ]
    log = folder / "log"
    with log.open("wb") as output:
        status = subprocess.run(command, stdout=output, stderr=output, check=False).returncode
    text = log.read_text(errors="replace")
    runs = re.search(r"number_of_executed_units: (\d+)", text)
    # An input that was merely slow is kept too.
    finding = re.search(r"Test unit written to (\S+/(?!slow-unit)[^/\s]+)$", text, re.MULTILINE)
    verdict = "no finding" if status == 0 else f"FAILED, see {log}"
    if finding:
        verdict += f"\n  to repeat it: {command[0]} {finding[1]}"
    print(f"{name}: {int(runs[1]) if runs else 0:,} inputs, {verdict}", flush=True)
    return status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of the sanitize preset")
    parser.add_argument("fuzzers", nargs="*", help=f"some of {', '.join(DICTIONARIES)}")
    parser.add_argument("--seconds", type=int, required=True, help="for each fuzzer")
    arguments = parser.parse_args()
    names = arguments.fuzzers or list(DICTIONARIES)
    if unknown := set(names) - set(DICTIONARIES):
        parser.error(f"no such fuzzer: {', '.join(sorted(unknown))}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda name: run(name, arguments.build, arguments.seconds), names))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
