"""Installs Broadhead in each way that the manual gives, and uses it from another folder."""

import os
import subprocess
from pathlib import Path

import pytest

EVENTS = '{"id": 1, "tags": ["db", "error"]}\n{"id": 2, "tags": []}\n{"id": 3, "tags": ["a", "db"]}'

# These would let a program find what its installation lacks.
LEAKS = {"PYTHONPATH", "LD_LIBRARY_PATH", "VIRTUAL_ENV"}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("events.jsonl").write_text(EVENTS)


@pytest.fixture(scope="session")
def run():
    def run(*command, status=0, env=None, **options):
        """Its output; or if it is meant to fail, its messages too."""
        environment = {name: value for name, value in os.environ.items() if name not in LEAKS}
        done = subprocess.run(
            [str(word) for word in command],
            env=environment | (env or {}),
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + (done.stderr if status else "")

    return run
