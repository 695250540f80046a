"""The rejects file, whose keys other programs rely on."""

import base64
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

LINES = [b'{"n":1}', b'{"n": 300}', b'{"n":"caf\xe9"}', b'{"n":\x1b', b'{"n":5}']
SKIP = ("--on-bad-row", "skip", "--rejects", "bad.jsonl")


@pytest.fixture(autouse=True)
def lines(cli):
    Path("in.jsonl").write_bytes(b"\n".join(LINES))


def rejects():
    return [json.loads(line.decode()) for line in Path("bad.jsonl").read_bytes().splitlines()]


def bytes_of(reject):
    if reject["record"] is None:
        return base64.b64decode(reject["record_base64"])
    assert reject["record_base64"] is None
    return reject["record"].encode()


@pytest.mark.parametrize(("policy", "action"), [("skip", "skipped"), ("null", "nulled")])
def test_each_line_has_the_bytes_the_place_and_the_reason(cli, policy, action):
    cli.run(
        *("query", "in.jsonl", "--schema", "n: int8"),
        *("--on-bad-row", policy, "--rejects", "bad.jsonl"),
    )
    misfit, *broken = rejects()
    assert "300" in misfit["reason"]
    assert list(misfit.items()) == [
        ("source", "in.jsonl"),
        ("line", 2),
        ("column", 7),
        ("offset", 14),
        ("field", "n"),
        ("reason", misfit["reason"]),
        ("action", action),
        ("record", '{"n": 300}'),
        ("record_base64", None),
    ]
    assert [(it["line"], it["action"], bytes_of(it)) for it in broken] == [
        (3, "skipped", LINES[2]),
        (4, "skipped", LINES[3]),
    ]


def test_a_file_name_that_is_not_utf8_leaves_the_json_valid(cli):
    os.rename(b"in.jsonl", b"caf\xe9.jsonl")
    cli.run("query", b"caf\xe9.jsonl", *SKIP)
    assert rejects()[0]["source"] == r"caf\xe9.jsonl"


def test_a_clean_run_empties_the_file_and_a_failed_one_leaves_it(cli, events):
    Path("bad.jsonl").write_text("old")
    cli.run("query", "in.jsonl", *SKIP, "--select", "array_position([1], n, 9)", status=1)
    assert Path("bad.jsonl").read_text() == "old"
    cli.run("query", "events.jsonl", *SKIP)
    assert rejects() == []
    assert sorted(os.listdir()) == ["bad.jsonl", "events.jsonl", "in.jsonl"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rejects bad.jsonl", "needs --on-bad-row"),
        ("--on-bad-row skip --rejects ./in.jsonl", "also an input"),
        ("--on-bad-row skip --rejects ./out.jsonl -o out.jsonl", "also the output"),
        ("--on-bad-row skip --rejects out/in.parquet -o out/", "also the output"),
        ("--on-bad-row skip --rejects -", "also the output"),
    ],
)
def test_wrong_requests(cli, options, words):
    assert words in cli.run("query", "in.jsonl", *options.split(), status=2).stderr
    assert os.listdir() == ["in.jsonl"]


def test_a_new_start_repeats_no_reject_and_no_warning(cli):
    filler = b'{"n":1,"text":"' + b"x" * 1000 + b'"}\n'
    Path("in.jsonl").write_bytes(filler + b"oops\n" + filler * 20_000 + b'{"n":0.5,"late":1}\n')
    done = cli.run("convert", "in.jsonl", *SKIP, "-o", "out.parquet")
    assert [it["record"] for it in rejects()] == ["oops"]
    assert done.stderr.count("warning") == 1
    assert "wrote 20,002 rows" in done.stderr
    assert done.stderr.endswith("; 1 reject\n")
    late = cli.rows("query", "out.parquet", "--where", "late = 1")
    assert late == [{"n": 0.5, "text": None, "late": 1}]
    assert sorted(os.listdir()) == ["bad.jsonl", "in.jsonl", "out.parquet"]


def test_an_interrupt_leaves_no_draft_beside_standard_output(cli):
    with cli.start(
        *("query", "-", *SKIP),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        process.stdin.write(b'{"n":1}\noops\n{"n":2}\n')
        assert process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT
    assert os.listdir() == ["in.jsonl"]


def test_appended_rejects_start_on_a_line_of_their_own(cli):
    Path("bad.jsonl").write_text('{"line":0}')
    cli.run("convert", "in.jsonl", "-o", "out/", "--append", *SKIP)
    assert [reject["line"] for reject in rejects()] == [0, 3, 4]
