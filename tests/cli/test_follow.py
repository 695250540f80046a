"""--follow across growth and every kind of rotation. No line may be lost or doubled."""

import contextlib
import gzip
import json
import lzma
import os
import random
import resource
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

PATIENCE = 60


def lines(*numbers):
    return b"".join(b'{"n":%d}\n' % n for n in numbers)


def append(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with open(name, "ab") as file:
        file.write(data)


def compress(name, ending=".gz"):
    packer = gzip if ending == ".gz" else lzma
    append(name + ending, packer.compress(Path(name).read_bytes()))
    os.remove(name)


def copy_and_truncate(name, copy):
    shutil.copyfile(name, copy)
    os.truncate(name, 0)


class Following:
    def __init__(self, process):
        self.process = process
        self.unread = b""

    def rows(self, count):
        out = self.process.stdout.fileno()
        while self.unread.count(b"\n") < count:
            assert select.select([out], [], [], PATIENCE)[0], self.unread
            piece = os.read(out, 1 << 16)
            assert piece, self.process.stderr.read()
            self.unread += piece
        *whole, self.unread = self.unread.split(b"\n", count)
        return [json.loads(line) for line in whole]

    def expect(self, *numbers):
        assert [row["n"] for row in self.rows(len(numbers))] == list(numbers)

    def expect_nothing_else(self, name):
        """Each line takes a look at the files, and a line that came twice would come between."""
        for marker in -1, -2, -3:
            append(name, lines(marker))
            self.expect(marker)

    @contextlib.contextmanager
    def paused(self):
        """All that happens meanwhile falls between two looks."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        yield
        self.process.send_signal(signal.SIGCONT)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(PATIENCE) == -signal.SIGINT
        return self.process.stderr.read().decode()


@pytest.fixture
def follow(cli):
    """Starts to follow. logs/app.log has the line 0, and that has been shown."""
    append("logs/app.log", lines(0))
    with contextlib.ExitStack() as stack:

        def start(*words, shown=(0,), schema=("--schema", "n: int64"), **options):
            words = ("query", "--follow", *schema, *words)
            process = stack.enter_context(cli.start(*words, stdout=subprocess.PIPE, **options))
            stack.callback(process.kill)
            following = Following(process)
            following.expect(*shown)
            return following

        yield start


APP = "logs/app.log"
each_argument = pytest.mark.parametrize("argument", [APP, "logs", "logs/*.log"])


def test_lines_in_pieces_do_not_mix(follow):
    following = follow("logs")
    for piece, n in [(b'{"n', 1), (b'":4', 2), (b"2", 3)]:
        append(APP, piece)
        append("logs/other.log", lines(n))
        following.expect(n)
    append(APP, b"}")
    following.expect(42)
    append(APP, b"\r\n")
    following.expect_nothing_else(APP)


@each_argument
@pytest.mark.parametrize("rotated", ["logs/app.log.1", "logs/app-2024.log", "away.log"])
def test_a_renamed_file_is_still_read(follow, argument, rotated):
    following = follow(argument)
    with following.paused():
        append(APP, lines(1))
        os.rename(APP, rotated)
        append(APP, lines(2))
    following.expect(1, 2)
    append(rotated, lines(3))
    following.expect(3)
    following.expect_nothing_else(APP)


@each_argument
@pytest.mark.parametrize("ending", [".gz", ".xz"])
def test_generations_that_come_and_go_between_two_looks(follow, argument, ending):
    following = follow(argument)
    with following.paused():
        for n in 1, 2, 3:
            append(APP, lines(n))
            os.rename(APP, f"{APP}.{n}")
            compress(f"{APP}.{n}", ending)
        append(APP, lines(4))
    assert sorted(row["n"] for row in following.rows(4)) == [1, 2, 3, 4]
    following.expect_nothing_else(APP)


@each_argument
@pytest.mark.parametrize("is_compressed", [False, True])
def test_lines_that_only_the_copy_has_are_read_there(follow, argument, is_compressed):
    following = follow(argument)
    with following.paused():
        append(APP, lines(1) + b'{"n":')
        copy_and_truncate(APP, f"{APP}.1")
        append(APP, b"2}\n" + lines(3, 4, 5))  # Past the old size.
        if is_compressed:
            compress(f"{APP}.1")
    following.expect(1, 2, 3, 4, 5)
    following.expect_nothing_else(APP)


@each_argument
def test_a_slow_copy_and_a_slow_compression_are_not_read_twice(follow, argument):
    following = follow(argument)
    append(APP, lines(*range(1, 500)))
    following.expect(*range(1, 500))
    text = Path(APP).read_bytes()
    for piece in b"", text[:5], text[5:2000], text[2000:]:
        append(f"{APP}.1", piece)
        following.expect_nothing_else(APP)
    os.truncate(APP, 0)
    packed = gzip.compress(text)
    for piece in packed[:1], packed[1:400], packed[400:]:
        append(f"{APP}.1.gz", piece)
        following.expect_nothing_else("logs/other.log" if argument != APP else APP)
    os.remove(f"{APP}.1")
    following.expect_nothing_else(APP)


def test_truncation_without_a_copy(follow):
    following = follow(APP)
    for numbers in (1,), (2, 3, 4), (5,):
        with following.paused():
            Path(APP).write_bytes(lines(*numbers))
        following.expect(*numbers)


@each_argument
def test_a_writer_that_keeps_its_offset_leaves_nul_padding(follow, argument):
    following = follow(argument)
    with open(APP, "r+b", buffering=0) as writer:
        writer.seek(0, os.SEEK_END)
        for n in 1, 3:
            with following.paused():
                writer.write(lines(n))
                copy_and_truncate(APP, f"{APP}.{n}")
                writer.write(lines(n + 1))
            following.expect(n, n + 1)
    following.expect_nothing_else(APP)


@each_argument
def test_a_file_that_is_deleted_and_made_again(follow, argument):
    following = follow(argument)
    with open(APP, "ab", buffering=0) as writer:
        os.remove(APP)
        writer.write(lines(1))
        following.expect(1)
    for _ in range(3):  # The same text in a new file is new.
        append(APP, lines(2))
        following.expect(2)
        os.remove(APP)


def test_a_longer_version_that_replaces_the_file_continues_it(follow):
    following = follow("logs")
    append("logs/.draft", lines(0, 1))
    os.rename("logs/.draft", APP)
    following.expect(1)
    following.expect_nothing_else(APP)


@pytest.mark.parametrize("argument", ["links", "links/current.log"])
def test_a_link_that_is_repointed_and_whose_target_rotates(follow, argument):
    os.mkdir("links")
    os.symlink(f"../{APP}", "links/current.log")
    following = follow(argument, "--filename-column", "file")
    with following.paused():
        append(APP, lines(1))
        copy_and_truncate(APP, f"{APP}.20240501-120000")
        append(APP, lines(2))
    following.expect(1, 2)
    append("next/0.log", lines(3))
    os.symlink("../next/0.log", "links/.new")
    os.rename("links/.new", "links/current.log")
    assert following.rows(1) == [{"n": 3, "file": "links/current.log"}]
    append(APP, lines(4))
    following.expect(4)
    following.expect_nothing_else("next/0.log")


def test_old_rotations_and_neighbours_of_a_named_file_are_not_read(follow):
    append(f"{APP}.1", lines(91))
    following = follow(APP)
    os.rename(f"{APP}.1", f"{APP}.2")
    compress(f"{APP}.2")
    append("logs/app-2.log", lines(92))
    following.expect_nothing_else(APP)


def test_new_files_of_a_folder_follow_its_rules(follow):
    append("logs/old.jsonl.gz", gzip.compress(lines(1)))
    following = follow("logs", "--filename-column", "file", shown=(0, 1))
    for name in ".hidden", "_SUCCESS", "README.md", "a.json.tmp":
        append(f"logs/{name}", lines(9))
    append("logs/notes", b"some words\n")
    append("logs/sub/same.json", b"\xef\xbb\xbf" + lines(0))
    assert following.rows(1) == [{"n": 0, "file": "logs/sub/same.json"}]
    following.expect_nothing_else(APP)
    assert following.interrupt().count("logs/notes does not look like data") == 1


def test_errors_name_the_file_and_its_line(follow):
    append("logs/b.log", lines(1, 2))
    following = follow("logs", shown=(0, 1, 2))
    append(APP, lines(3) + b'{"n":"x"}\n')
    following.expect(3)
    assert following.process.wait(PATIENCE) == 1
    assert b"logs/app.log, line 3, column 6" in following.process.stderr.read()


def test_more_files_than_descriptors(follow):
    for n in range(1, 300):
        append(f"logs/f{n}.log", lines(n))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    following = follow("logs", shown=range(300), preexec_fn=limit)
    with following.paused():
        for n in range(1, 300):
            append(f"logs/f{n}.log", lines(n))
    following.expect(*range(1, 300))
    following.expect_nothing_else(APP)


@each_argument
@pytest.mark.parametrize("seed", range(2))
def test_random_rotations(follow, argument, seed):
    chance = random.Random(seed)
    following = follow(argument)
    written, rotations = 1, []
    for _ in range(12):
        first = written
        with following.paused() if chance.random() < 0.5 else contextlib.nullcontext():
            for _ in range(chance.randint(1, 4)):
                count = chance.choice([1, 2, 300])
                append(APP, lines(*range(written, written := written + count)))
                if rotate := chance.choice([None, os.rename, copy_and_truncate]):
                    rotations.append(f"{APP}.{written}")
                    rotate(APP, rotations[-1])
                if rotations and chance.random() < 0.5:
                    compress(rotations.pop(0))
        shown = [row["n"] for row in following.rows(written - first)]
        assert sorted(shown) == list(range(first, written))
    following.expect_nothing_else(APP)


def test_an_interrupt_keeps_the_rejects_with_their_files_and_lines(follow):
    following = follow("logs", "--on-bad-row", "skip", "--rejects", "rejects.jsonl")
    append("logs/b.log", lines(1) + b"oops\r\n" + lines(2))
    following.expect(1, 2)
    append(APP, lines(3) + b'{"n":"x"}\n' + lines(4))
    following.expect(3, 4)
    assert "skipped 2 bad rows" in following.interrupt()
    rejects = map(json.loads, Path("rejects.jsonl").read_text().splitlines())
    places = [(it["source"], it["line"], it["offset"]) for it in rejects]
    assert places == [("logs/b.log", 2, 8), (APP, 3, 21)]


CUT_IN_AN_ARRAY = b'{"tags":[1,\n'
each_kind_of_query = pytest.mark.parametrize("schema", [(), ("--typed",), ("--schema", "n: int64")])


@each_kind_of_query
def test_a_cut_line_holds_back_no_more_than_the_next(follow, schema):
    following = follow("logs", "--on-bad-row", "skip", schema=schema)
    append(APP, CUT_IN_AN_ARRAY + lines(1, 2))
    following.expect(1, 2)
    assert "skipped 1 bad row" in following.interrupt()


@each_kind_of_query
def test_an_interrupt_keeps_the_lines_that_were_held_back(follow, schema):
    following = follow("logs", "--on-bad-row", "skip", "--rejects", "rejects.jsonl", schema=schema)
    append(APP, lines(1) + CUT_IN_AN_ARRAY + lines(2))
    following.expect(1)
    said = following.interrupt()
    assert f"warning: {APP}, line 3, column 1: the reading was stopped" in said
    assert "2 lines from here gave no row" in said
    assert r"{\"tags\":[1,\n{\"n\":2}" in Path("rejects.jsonl").read_text()


@pytest.mark.parametrize(("on_bad_row", "held"), [("skip", 15), ("fail", 1)])
def test_an_interrupt_tells_of_the_lines_of_a_pipe_that_were_held_back(follow, on_bad_row, held):
    following = follow("-", "--on-bad-row", on_bad_row, shown=(), stdin=subprocess.PIPE, bufsize=0)
    following.process.stdin.write(lines(0) + CUT_IN_AN_ARRAY + lines(*range(held)))
    following.expect(0)
    said = following.interrupt()
    assert "line 2, column 1: the reading was stopped" in said
    assert f"{held + 1} lines from here gave no row" in said


@pytest.mark.parametrize("words", [[], ["--typed"]])
def test_rows_reach_a_redirected_output_at_once(cli, words):
    append(APP, lines(0))
    with open("out", "wb") as out, cli.start("query", "-f", APP, *words, stdout=out) as process:
        deadline = time.monotonic() + PATIENCE
        while not Path("out").read_bytes() and time.monotonic() < deadline:
            time.sleep(0.01)
        process.kill()
    assert Path("out").read_bytes() == lines(0)


def test_a_search_goes_on_through_new_keys_and_types(follow):
    following = follow("logs", "--where", "n >= 0", "--filename-column", "file", schema=())
    append("logs/b.log", b'{"n":-1}\n{"n":1.5,"new":[]}\n')
    assert following.rows(1) == [{"n": 1.5, "new": [], "file": "logs/b.log"}]


def test_a_limit_ends_it(follow):
    following = follow(APP, "--limit", "2")
    append(APP, lines(1, 2))
    following.expect(1)
    assert following.process.wait(PATIENCE) == 0


def test_what_cannot_be_followed_is_refused(cli):
    append("a.json", lines(0))
    cli.run("convert", "a.json", "-o", "a.parquet")
    for words, status, reason in [
        (["missing.log"], 1, "cannot read missing.log: No such file"),
        (["*.log"], 1, "no file matches *.log"),
        (["a.parquet"], 1, "a.parquet is not JSON text"),
        (["s3://bucket/a.json"], 2, "--follow is for local files"),
        (["a.json", "-"], 2, "--follow is for local files"),
        (["a.json", "--count"], 2, "a count comes at the end"),
        (["a.json", "-o", "out.jsonl"], 2, "a finished file comes at the end"),
        (["a.json", "-o", "out/"], 2, "a finished file comes at the end"),
        (["a.json", "--format", "parquet"], 2, "footer of this format comes at the end"),
    ]:
        assert reason in cli.run("query", "--follow", *words, status=status).stderr
    with open("out.json", "wb") as out:
        assert "also an input" in cli.run("query", "-f", "*.json", stdout=out, status=2).stderr


def test_a_pipe_is_followed_anyway(cli):
    assert cli.rows("query", "--follow", "-", input=lines(1)) == [{"n": 1}]
