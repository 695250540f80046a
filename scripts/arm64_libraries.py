"""Unpacks the ARM64 builds of Broadhead's libraries into a folder, for `make test-arm64`.

They come from the machine's own sources of packages, which on Debian have them. Nothing is
installed, and apt's own lists stay as they are.
"""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ["libhwy1", "libhwy-dev", "libisal2", "libisal-dev", "libfast-float-dev", "libgtest-dev"]


def unpack_debian_packages(downloads: Path, folder: Path) -> None:
    (downloads / "lists" / "partial").mkdir(parents=True)
    (downloads / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State::lists": downloads / "lists",
        "Dir::State::status": downloads / "status",
        "Dir::Cache": downloads,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "download", *PACKAGES], cwd=downloads, check=True)
    for package in downloads.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)


def unpack_pyarrow(downloads: Path, folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet", "download"]
    platform = ["--only-binary=:all:", "--no-deps", "--platform=manylinux_2_28_aarch64"]
    pins = ["--requirement", str(ROOT / "requirements" / "build.txt")]
    subprocess.run([*pip, *platform, *pins], cwd=downloads, check=True)
    for wheel in downloads.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="left alone if it exists")
    folder = parser.parse_args().folder.resolve()
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        downloads = Path(name)
        unpack_debian_packages(downloads, downloads / "root")
        unpack_pyarrow(downloads, downloads / "root")
        (downloads / "root").rename(folder)


if __name__ == "__main__":
    main()
