"""Runs the command, found through BROADHEAD_CLI, in a folder of each test's own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BROADHEAD_CLI", ROOT / "build/dev/broadhead")).resolve()
PATIENCE = 60  # Seconds after which a run counts as hung.

EVENTS = [
    {"id": 1, "user": {"name": "ann", "age": 30}, "tags": ["db", "error"]},
    {"id": 2, "user": {"name": "bo", "age": 41}, "tags": ["web"]},
    {"id": 3, "user": None, "tags": ["error"]},
    {"id": 4, "user": {"name": "鈴木", "age": None}, "tags": None},
]


class Cli:
    program = PROGRAM

    def run(self, *words, status=0, **options):
        """Runs to the end, and checks the status, if given. Standard error comes back as text."""
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            [PROGRAM, *words], stderr=subprocess.PIPE, timeout=PATIENCE, check=False, **options
        )
        done.stderr = done.stderr.decode()
        assert status in (done.returncode, None), done.stderr
        return done

    def rows(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, **options).stdout.splitlines()]

    def run_for_peak_bytes(self, *words):
        """The output and the peak memory. A peak starts at the parent's size, so that is small."""
        parent = (
            "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
        )
        command = [sys.executable, "-c", parent, PROGRAM, *words]
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=True)
        return done.stdout, int(done.stderr) * (1 if sys.platform == "darwin" else 1024)

    def start(self, *words, **options):
        options.setdefault("stderr", subprocess.PIPE)
        return subprocess.Popen([PROGRAM, *words], **options)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli()


@pytest.fixture
def events(tmp_path):
    """The rows of events.jsonl."""
    lines = (json.dumps(event, ensure_ascii=False) + "\n" for event in EVENTS)
    (tmp_path / "events.jsonl").write_bytes("".join(lines).encode())
    return EVENTS
