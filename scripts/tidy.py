"""Runs clang-tidy on every source of a build, on all cores.

As with ccache, a source is skipped if it has passed before with the same headers, flags and checks.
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
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "broadhead" / "tidy"


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def files_read(entry: dict[str, str]) -> list[Path]:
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


def check(entry: dict[str, str], tidy: list[str], version: bytes) -> bool:
    inputs = files_read(entry)
    # Without the checkout's own path, every checkout shares one cache.
    key = hashlib.sha256(version + entry["command"].replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in Path(entry["file"]).parents]
    for path in [*filter(Path.exists, settings), *inputs]:
        key.update(digest(path))
    mark = PASSED / key.hexdigest()
    if mark.exists():
        return True
    result = subprocess.run([*tidy, entry["file"]], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    if inputs:
        mark.touch()
    return True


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
        passed = list(pool.map(lambda entry: check(entry, tidy, version), entries))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} sources pass")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
