"""A C99 compiler takes the C header, and the manual's program runs on the shared library."""

import errno
import gzip
import itertools
import re
import sys
from pathlib import Path

import pyarrow as pa
import pytest

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ROOT / "build" / "dev" / "tests"
C99 = ["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}"]


# Prints the rows that it was given, and the kind and the errno of the error that ended them.
COUNTER = r"""
#include <errno.h>
#include <stdio.h>

#include <arrow/c/abi.h>
#include <broadhead/c.h>

int main(int count, const char** paths) {
  struct ArrowArrayStream stream;
  struct ArrowArray batch;
  long long rows = 0;
  const BroadheadError* error = broadhead_read(paths + 1, count - 1, NULL, &stream);
  if (error == NULL) {
    int code;
    while ((code = stream.get_next(&stream, &batch)) == 0 && batch.release != NULL) {
      rows += batch.length;
      batch.release(&batch);
    }
    error = broadhead_stream_error(&stream);
    if (code != (error ? EIO : 0) || stream.get_next(&stream, &batch) != code) return 1;
  }
  printf("%lld %d %d\n", rows, error ? error->kind : 0, error ? error->error_number : 0);
  if (stream.release != NULL) stream.release(&stream);
  return 0;
}
"""
ERROR_IO = 4


def build_app(run, program):
    Path("app.c").write_text(program)
    linking = [f"-L{LIBRARIES}", "-lbroadhead_exports", f"-Wl,-rpath,{LIBRARIES}"]
    run(*C99, "-isystem", pa.get_include(), "app.c", *linking, "-o", "app")


def test_the_header_needs_no_other(run):
    run(*C99, "-Wstrict-prototypes", "-fsyntax-only", "-xc", "-", input="#include <broadhead/c.h>")


def test_the_program_of_the_manual_runs(run):
    page = (ROOT / "docs" / "c-and-rust.md").read_text("utf-8")
    (program,) = re.findall(r"^```c\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    build_app(run, program)
    assert run("./app") == "2 rows\n"

    Path("events.jsonl").write_text('{"tags": ["db"]}\n{"tags": oops}')
    assert run("./app", status=1).startswith("events.jsonl, line 2, column 10: ")


@pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")
def test_each_read_that_fails_is_an_error_of_io_which_stays(run):
    build_app(run, COUNTER)
    Path("more.jsonl.gz").write_bytes(gzip.compress(Path("events.jsonl").read_bytes()))
    shim = {
        "LD_PRELOAD": LIBRARIES / "libfault_shim.so",
        "FAULT_CALLS": "read",
        "FAULT_ERRNO": str(errno.EIO),
        "FAULT_MARK": "struck",
    }
    failures = 0
    for number in itertools.count():
        printed = run(
            "./app", "events.jsonl", "more.jsonl.gz", env=shim | {"FAULT_AT": str(number)}
        )
        rows, *error = map(int, printed.split())
        assert error == [ERROR_IO, errno.EIO] or (rows, *error) == (6, 0, 0)
        failures += error != [0, 0]
        if not Path("struck").exists():
            break
        Path("struck").rmdir()
    assert (rows, failures > 0) == (6, True)
