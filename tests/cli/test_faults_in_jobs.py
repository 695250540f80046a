"""Each read or write fails in turn: in a search, text formats, folders, archives and --follow."""

import errno
import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest
from lakes import files_in
from test_faults import Conversion, lines, with_shim

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")


def struck_runs(cli, words, calls, error, **options):
    for number in itertools.count():
        shim = with_shim(cli, calls=calls, at=number, mark="struck", errno=error)
        done = cli.run(*words, env=shim, status=None, **options)
        if not os.path.isdir("struck"):
            assert (number > 0, done.returncode) == (True, 0), done.stderr
            return
        os.rmdir("struck")
        yield done


def expect_failed_reads(conversion):
    runs = conversion.at_each_call("read", errno=errno.EIO)
    failures = [done.stderr for done in runs if not conversion.is_whole(done)]
    assert failures
    assert all("Input/output error" in message for message in failures), failures


def write_archive(kind):
    Path("members").mkdir()
    for name in ("a.jsonl", "b.jsonl"):
        Path("members", name).write_bytes(lines(50))
    os.rename(shutil.make_archive("archive", kind, "members"), "in")


def test_a_read_that_fails_in_a_search(cli):
    """The file is also read ahead, for a name that only its last record has."""
    Path("in").write_bytes(lines(6000) + b'{"late":1}\n')
    where = ("--where", "n < 5 OR late = 1")
    expect_failed_reads(Conversion(cli, "out.jsonl", *where, "--threads", "2"))


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_a_read_that_fails_in_an_archive_is_no_bad_row(cli, kind):
    write_archive(kind)
    expect_failed_reads(Conversion(cli, "out.arrow", "--on-bad-row", "skip", "--threads", "2"))


def test_a_read_that_fails_leaves_out_no_archive_of_a_folder(cli):
    write_archive("gztar")
    os.rename("in", "members/more.tgz")
    words = ("query", "members", "--count", "--threads", "1")
    for done in struck_runs(cli, words, "read", errno.EIO):
        assert (done.returncode, done.stdout) in [(0, b"200\n"), (1, b"")], done.stderr


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_that_shrinks(cli, kind):
    write_archive(kind)
    conversion = Conversion(cli, "out.arrow", "--on-bad-row", "skip", "--threads", "2")
    runs = conversion.at_each_call("read", shrink="in", size=os.path.getsize("in") // 2)
    assert False in [conversion.is_whole(done) for done in runs]


@pytest.mark.parametrize("output", ["out.csv", "out.tsv.zst", "out.jsonl.gz", "out --format table"])
@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_disk_that_is_full_for_text(cli, output, threads):
    Path("in").write_bytes(lines(500))
    name, *options = output.split()
    conversion = Conversion(cli, name, *options, "--threads", threads)
    for done in conversion.at_each_call("write", errno=errno.ENOSPC):
        assert not conversion.is_whole(done)
        assert done.stderr == f"broadhead: error: cannot write {name}: No space left on device\n"


@pytest.mark.parametrize("layout", ["--partition-by n", "--max-file-bytes 1"])
@pytest.mark.parametrize(("calls", "error"), [("read", errno.EIO), ("write", errno.ENOSPC)])
def test_a_folder_is_whole_or_the_next_run_finishes_it(cli, layout, calls, error):
    def take_files():
        files = {name: Path("out", name).read_bytes() for name in files_in("out")}
        shutil.rmtree("out")
        return files

    Path("in").write_bytes(lines(2))
    words = ("convert", "in", "-o", "out/", "--format", "csv", "--threads", "2", *layout.split())
    cli.run(*words)
    whole = take_files()
    assert len(whole) == 2
    for done in struck_runs(cli, words, calls, error):
        if done.returncode != 0:
            assert (done.returncode, os.strerror(error) in done.stderr) == (1, True), done.stderr
            cli.run(*words, "--skip-existing")
        assert take_files() == whole


@pytest.mark.parametrize("schema", [(), ("--schema", "n: int64, s: string")])
def test_a_read_that_fails_under_follow_loses_no_line_in_silence(cli, schema):
    text = lines(3)
    Path("app.log").write_bytes(text)
    words = ("query", "app.log", "--follow", "--limit", "3", "--threads", "1", *schema)
    failures = 0
    for done in struck_runs(cli, words, "read", errno.EIO):
        if done.returncode == 0:
            assert done.stdout == text
        else:
            failures += 1
            assert text.startswith(done.stdout)
            assert (done.returncode, "Input/output error" in done.stderr) == (1, True), done.stderr
    assert failures > 0


@pytest.mark.parametrize("form", ["jsonl", "csv", "table"])
def test_a_disk_that_is_full_ends_a_follower(cli, form):
    Path("app.log").write_bytes(lines(3))
    words = ("query", "app.log", "--follow", "--limit", "3", "--format", form)
    with open("out", "wb") as out:
        for done in struck_runs(cli, words, "write", errno.ENOSPC, stdout=out):
            assert (done.returncode, "No space left" in done.stderr) == (1, True), done.stderr
