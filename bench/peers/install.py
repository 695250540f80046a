"""Installs and builds the rivals in a folder, and notes their versions there."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

SIMDJSON_VERSION = "4.6.11"
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

Versions = dict[str, str]


def run(*words: str | Path, **environment: str) -> None:
    subprocess.run(words, check=True, env=os.environ | environment)


def output(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True).strip()


def java() -> str:
    home = os.environ.get("JAVA_HOME")
    return f"{home}/bin/java" if home else "java"


def install_python(folder: Path) -> Versions:
    python = folder / "venv" / "bin" / "python"
    if not python.exists():
        run(sys.executable, "-m", "venv", folder / "venv")
    pip: list[str | Path] = [python, "-m", "pip", "--disable-pip-version-check"]
    run(*pip, "install", "--quiet", "--only-binary=:all:", "-r", ROOT / "requirements/peers.txt")
    installed = dict(line.split("==") for line in output(*pip, "freeze").splitlines())
    return {
        "Arrow C++ and pyarrow": installed["pyarrow"],
        "Polars": installed["polars"],
        "DuckDB": installed["duckdb"],
        "DataFusion for Python": installed["datafusion"],
        "Python": output(python, "--version").split()[1],
    }


def install_simdjson(folder: Path) -> Versions:
    """The system's release is often years old, so conda-forge's is used where it can be had."""
    prefix = folder / f"simdjson-{SIMDJSON_VERSION}"
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda and not prefix.exists():
        package = f"simdjson={SIMDJSON_VERSION}"
        run(conda, "create", "--quiet", "--yes", "-p", prefix, "-c", "conda-forge", package)
    paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    source, worker = HERE / "cpp" / "simdjson_worker.cc", folder / "simdjson_worker"
    flags = ["-std=c++20", "-O3", "-DNDEBUG", *paths]
    run(os.environ.get("CXX", "c++"), *flags, source, "-lsimdjson", "-o", worker)
    return {"simdjson": output(worker, "--version")}


def install_java(folder: Path) -> Versions:
    jars = folder / "jars"
    shutil.rmtree(jars, ignore_errors=True)
    run("mvn", "-q", "-B", "-f", HERE / "java" / "pom.xml", COPY_JARS, f"-DoutputDirectory={jars}")
    return {"Jackson": re.sub(r".*-", "", next(jars.glob("jackson-core-*.jar")).stem)}


def install_rust(folder: Path) -> Versions:
    manifest = HERE / "rust" / "Cargo.toml"
    build: list[str | Path] = ["cargo", "build", "--release", "--manifest-path", manifest]
    run(*build, "--target-dir", folder / "cargo", RUSTFLAGS="")
    run(*build, "--target-dir", folder / "cargo-native", RUSTFLAGS="-C target-cpu=native")
    pins = tomllib.loads(manifest.read_text(encoding="utf-8"))["workspace"]["dependencies"]
    return {
        "arrow-json, arrow-select, arrow-ord": pins["arrow-json"].lstrip("="),
        "datafusion-functions-nested": pins["datafusion-functions-nested"]["version"].lstrip("="),
        "Rust": output("rustc", "--version").split()[1],
    }


INSTALLERS = {
    "python": install_python,
    "simdjson": install_simdjson,
    "java": install_java,
    "rust": install_rust,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(INSTALLERS), default=list(INSTALLERS))
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        try:
            versions = INSTALLERS[name](folder)
        except FileNotFoundError as error:
            sys.exit(f"The rivals need {error.filename}, which is not installed.")
        except subprocess.CalledProcessError as error:
            sys.exit(f"This failed, for the reason above: {shlex.join(map(str, error.cmd))}")
        (folder / f"{name}.versions").write_text(json.dumps(versions), encoding="utf-8")


if __name__ == "__main__":
    main()
