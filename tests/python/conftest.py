"""The package comes from the build folder: see `pythonpath` in pyproject.toml."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import broadhead

PATIENCE = 120  # Seconds after which a run counts as hung.

EVENTS = [
    {"id": 1, "user": {"name": "ann"}, "tags": ["db", "error"]},
    {"id": 2, "user": {"name": "bo"}, "tags": ["web"]},
    {"id": 3, "user": {"name": "cy"}, "tags": ["error", "web", "db"]},
]


@pytest.fixture(autouse=True)
def events(tmp_path, monkeypatch):
    """The rows of events.jsonl, in the folder where each test runs."""
    monkeypatch.chdir(tmp_path)
    Path("events.jsonl").write_text("".join(json.dumps(event) + "\n" for event in EVENTS))
    return EVENTS


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A file of many splits, whose `n` counts from 0 to 299,999."""
    path = tmp_path_factory.mktemp("large") / "large.jsonl"
    lines = (
        f'{{"n": {n}, "kind": "k{n % 3}", "tags": ["a", "t{n % 7}"]}}\n' for n in range(300_000)
    )
    path.write_text("".join(lines))
    return path


class Python:
    """Runs a program, which has `bh` imported, in an interpreter of its own."""

    def start(self, program, *arguments, **options):
        program = "import sys, broadhead as bh\n" + textwrap.dedent(program)
        environment = os.environ | {"PYTHONPATH": str(Path(broadhead.__file__).parents[1])}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-c", program, *map(str, arguments)]
        return subprocess.Popen(command, env=environment, text=True, **pipes, **options)

    def finish(self, process):
        """Its output. It must end by itself, well and in silence, while its input is still open."""
        with process:
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()
            assert (process.returncode, process.stderr.read()) == (0, "")
            return process.stdout.read()

    def run(self, program, *arguments):
        return self.finish(self.start(program, *arguments))


@pytest.fixture
def python():
    return Python()
