import json
import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import broadhead as bh
from broadhead.spark._source import BroadheadSource

OURS = "bh.write_json(bh.read_json(sys.argv[1]), sys.argv[2])"
THEIRS = (
    "from pyarrow import fs; store, path = fs.FileSystem.from_uri(sys.argv[3]);"
    "print(store.open_input_file(path).read().decode())"
)
MALFORMED = "with contextlib.suppress(OSError): bh.read_json(sys.argv[1] + '&a b')"
LEFT_OPEN = "reader = bh.open_json(sys.argv[1])"


@pytest.mark.parametrize(
    "steps", [[OURS], [OURS, THEIRS, OURS], [THEIRS, OURS, THEIRS], [MALFORMED, OURS, LEFT_OPEN]]
)
def test_a_process_shares_s3_with_pyarrow_and_exits_cleanly(s3, steps):
    source = s3.put("in.jsonl", b'{"n":1}')
    uris = [source, s3.uri("out.jsonl"), source.replace("dummy/", "dummy%2F")]
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "\n".join(["import contextlib, sys, broadhead as bh", *steps]),
            *uris,
        ],
        env=os.environ | {"PYTHONPATH": str(Path(bh.__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == '{"n":1}\n' * steps.count(THEIRS)
    assert s3.get("out.jsonl") == b'{"n":1}\n'


def test_splits_fetch_their_own_ranges_of_one_version(s3):
    text = "".join(json.dumps({"n": n, "pad": "x" * 1000}) + "\n" for n in range(3000))
    options = {"path": s3.put("in.jsonl", text), "split_bytes": "1000000", "filename_column": "f"}
    source = BroadheadSource(options)
    reader = source.reader(source.schema())
    partitions = reader.partitions()
    assert len(partitions) == 4

    s3.requests.clear()
    rows = [row for part in partitions for batch in reader.read(part) for row in batch.to_pylist()]
    assert [(row["n"], row["f"]) for row in rows] == [(n, s3.name("in.jsonl")) for n in range(3000)]
    ranges = [request.range.removeprefix("bytes=").split("-") for request in s3.reads()]
    assert len(ranges) <= 3 * len(partitions)
    assert sum(int(last) + 1 - int(first) for first, last in ranges) < 1.1 * len(text)

    s3.put("in.jsonl", text.replace("x", "y"))
    with pytest.raises(OSError, match=f"^{s3.name('in.jsonl')} was replaced"):
        next(reader.read(partitions[1]))


@pytest.mark.parametrize("key", ["d/in.jsonl", "d/"])
@pytest.mark.parametrize("stalls", [lambda _: True, lambda request: request.range is not None])
def test_ctrl_c_ends_a_wait_for_a_silent_server(s3, key, stalls):
    s3.put("d/in.jsonl", b'{"n":1}')
    asked, over = threading.Event(), threading.Event()

    def stall(request):
        if stalls(request):
            asked.set()
            over.wait(120)

    s3.refuses = stall
    script = (
        "import sys, broadhead as bh\n"
        "try: bh.read_json(sys.argv[1])\n"
        "except KeyboardInterrupt: print('interrupted', flush=True)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, s3.uri(key)],
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(Path(bh.__file__).parents[1])},
    ) as process:
        try:
            assert asked.wait(60)
            process.send_signal(signal.SIGINT)
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline() == b"interrupted\n"
        finally:
            over.set()
    assert process.returncode == 0
