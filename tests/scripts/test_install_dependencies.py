"""The set-up script, on a PATH whose package tools only note how they are called."""

import importlib.util
import os
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "install_dependencies.py"


class Machine:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.log = folder / "log"
        self.log.touch()
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.delenv("CONDA_PREFIX", raising=False)
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        spec = importlib.util.spec_from_file_location("install_dependencies", SCRIPT)
        self.script = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.script)
        self.script.VENV = folder / "venv"
        for program in [
            "apt-get",
            "sudo",
            "g++",
            "cmake",
            "ninja",
            "venv/bin/python",
            "venv/bin/pip",
        ]:
            self.add(program, f'echo "${{0##*/}} $*" >> "{self.log}"')
        self.add("dpkg-query", "echo installed")

    def add(self, program, body):
        path = self.folder / program
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def remove(self, program):
        (self.folder / program).unlink()

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def test_apt_is_left_alone_when_all_is_there(machine):
    machine.script.install_with_apt(["build"])
    assert machine.calls() == []


def test_only_what_is_missing_is_announced_and_installed(machine, capsys):
    machine.remove("ninja")
    machine.add("dpkg-query", '[ "$3" = libhwy-dev ] && echo not-installed || echo installed')
    machine.script.install_with_apt(["build"])
    update, install = machine.calls()
    assert update.startswith("sudo ") and update.endswith(" update")
    assert install.endswith("--no-install-recommends ninja-build libhwy-dev")
    assert "under sudo: ninja-build libhwy-dev" in capsys.readouterr().err


def test_without_sudo_the_command_is_shown(machine):
    machine.remove("cmake")
    machine.remove("sudo")
    with pytest.raises(machine.script.SetupError, match="apt-get install cmake"):
        machine.script.install_with_apt(["build"])


def test_apt_is_never_called_under_conda(machine, monkeypatch):
    machine.remove("cmake")
    monkeypatch.setenv("CONDA_PREFIX", "base")
    with pytest.raises(machine.script.SetupError, match="conda deactivate"):
        machine.script.install_with_apt(["build"])
    assert machine.calls() == []


def test_pip_gets_only_the_pins_that_are_not_met(machine):
    (arrow,) = machine.script.pins("build")
    first, *rest = machine.script.pins("test")
    for pin in [arrow, first.split("==")[0] + "==0.1", *rest]:
        name, version = pin.split("==")
        info = machine.script.VENV / f"lib/python3/site-packages/{name}-{version}.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name.upper()}\nVersion: {version}\n")
    machine.script.install_with_pip(["build"])
    assert machine.calls() == []
    machine.script.install_with_pip(["build", "test"])
    (call,) = machine.calls()
    assert call.endswith(f"--only-binary=:all: --no-binary=pyspark {first}")
