"""Runs clang-tidy on every source of a build, on all cores.

As with ccache, a source is skipped if it has passed before with the same headers, flags and checks.
Most of the time goes to parsing Arrow's headers, so the sources of a folder are first checked as
one. Only if that fails are they checked one by one, and then that verdict counts.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "broadhead" / "tidy"

Entry = dict[str, str]


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def files_read(entry: Entry) -> list[Path]:
    """The source and its headers, as the compiler finds them. Empty if it cannot tell."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    command[output : output + 2] = ["-M"]
    folder = Path(entry["directory"])
    rule = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if rule.returncode != 0:
        return []
    words = re.findall(r"(?:\\ |[^\s\\])+", rule.stdout)
    return [folder / word.replace("\\ ", " ") for word in words[1:]]


def mark_of(entry: Entry, version: bytes) -> Path | None:
    """The file that exists once the source has passed as it is now."""
    inputs = files_read(entry)
    # Without the checkout's own path, every checkout shares one cache.
    key = hashlib.sha256(version + entry["command"].replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in Path(entry["file"]).parents]
    for path in [*filter(Path.exists, settings), *inputs]:
        key.update(digest(path))
    return PASSED / key.hexdigest() if inputs else None


def grouped(entries: list[Entry]) -> list[list[Entry]]:
    """The sources that share their folder and their flags, the largest group first."""
    groups = defaultdict(list)
    for entry in entries:
        source = Path(entry["file"])
        # Vector code includes itself, once a target.
        alone = "hwy/foreach_target.h" in source.read_text(encoding="utf-8")
        key = entry["command"] if alone else entry["command"].replace(source.name, "")
        groups[key].append(entry)
    return sorted(groups.values(), key=len, reverse=True)


def pass_together(sources: list[str], tidy: list[str]) -> bool:
    """Checks their joined text in the place of the first, so with its flags and its settings."""
    with tempfile.TemporaryDirectory() as folder:
        joined, overlay = Path(folder, "joined.cc"), Path(folder, "overlay.json")
        joined.write_bytes(b"".join(Path(source).read_bytes() for source in sources))
        stand_in = {"type": "file", "name": sources[0], "external-contents": str(joined)}
        overlay.write_text(
            json.dumps({"version": 0, "use-external-names": False, "roots": [stand_in]})
        )
        command = [*tidy, f"--vfsoverlay={overlay}", sources[0]]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


def passes_alone(source: str, tidy: list[str]) -> bool:
    result = subprocess.run([*tidy, source], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def count_failures(group: list[Entry], tidy: list[str], version: bytes) -> int:
    marks = {entry["file"]: mark_of(entry, version) for entry in group}
    due = [source for source, mark in marks.items() if not (mark and mark.exists())]
    if len(due) > 1 and pass_together(due, tidy):
        passed = due
    else:
        passed = [source for source in due if passes_alone(source, tidy)]
    for source in passed:
        if mark := marks[source]:
            mark.touch()
    return len(due) - len(passed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("--clang-tidy", default="clang-tidy", help="the program to run")
    parser.add_argument("--only", default="", help="check only the paths that contain this text")
    arguments = parser.parse_args()

    database = (arguments.build / "compile_commands.json").read_text(encoding="utf-8")
    entries = [entry for entry in json.loads(database) if arguments.only in entry["file"]]
    if not entries:
        sys.exit("clang-tidy: no source to check")
    tidy = [arguments.clang_tidy, "-p", str(arguments.build), "--quiet"]
    version = subprocess.check_output([arguments.clang_tidy, "--version"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(lambda g: count_failures(g, tidy, version), grouped(entries)))
    print(f"clang-tidy: {len(entries) - failures} of {len(entries)} sources pass")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
