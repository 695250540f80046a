"""Threads, signals, forks and the interpreter's exit."""

import io
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import broadhead as bh


def test_another_thread_runs_while_a_read_waits(python):
    # The pipe holds less than is written, so neither thread can finish before the other starts.
    program = """
        import os, threading
        reading, writing = os.pipe()
        def write():
            with open(writing, "wb") as pipe:
                for _ in range(100):
                    pipe.write(b'{"a": 1}' * 1000)
        threading.Thread(target=write).start()
        print(bh.read_json(f"/dev/fd/{reading}").num_rows)
    """
    assert python.run(program) == "100000\n"


def test_threads_share_a_reader_and_get_each_row_once(large):
    callers = set()
    reader = bh.open_json(
        io.BytesIO(large.read_bytes()),
        schema="n: int64",
        progress=lambda _: callers.add(threading.current_thread()),
    )
    with ThreadPoolExecutor(4) as pool:
        batches = [batch for part in pool.map(list, [reader] * 4) for batch in part]
    assert sorted(pa.Table.from_batches(batches)["n"].to_pylist()) == list(range(300_000))
    assert callers and threading.main_thread() not in callers


def test_a_callback_that_uses_its_own_reader_gets_an_error():
    reader = bh.open_json("events.jsonl", schema="id: int8", progress=lambda _: reader.close())
    with pytest.raises(ValueError, match="callback"):
        reader.read_all()


@pytest.mark.parametrize(
    "work",
    [
        'bh.read_json("-")',
        'bh.infer_schema("-")',
        "bh.read_json(sys.stdin.buffer)",
        'bh.open_json("-", schema="a: string").read_all()',
        'bh.write_json(bh.open_json("-", schema="a: string"), "out.jsonl")',
    ],
)
def test_ctrl_c_ends_a_wait_for_input(python, work):
    process = python.start(
        f"""
        try:
            {work}
        except KeyboardInterrupt:
            print("interrupted", bh.read_json("events.jsonl").num_rows)
        """,
    )
    # This is more than a pipe holds, so once it is written the work has begun.
    process.stdin.write('{"a": "%s"}\n' % ("x" * 200_000))
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert python.finish(process) == "interrupted 3\n"
    assert os.listdir() == ["events.jsonl"]


def test_any_handler_may_end_busy_work_or_let_it_go_on(python):
    program = """
        import os, signal, subprocess
        heard = []
        def handle(number, frame):
            heard.append(number)
            if len(heard) == 2:
                raise TimeoutError
            signal.setitimer(signal.ITIMER_REAL, 0.01)
        def start(number, frame):
            signal.signal(signal.SIGALRM, handle)
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, handle)
        signal.signal(signal.SIGALRM, start)
        with subprocess.Popen(["yes", '{"a": 1}'], stdout=subprocess.PIPE) as endless:
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            try:
                bh.read_json(f"/dev/fd/{endless.stdout.fileno()}", schema="a: int8", where="a = 0")
            except TimeoutError:
                print(*(signal.Signals(number).name for number in heard))
    """
    assert python.run(program) == "SIGINT SIGALRM\n"


def test_a_reader_does_not_go_on_after_an_interrupt(large):
    def interrupt(_):
        raise KeyboardInterrupt

    with bh.open_json(large, schema="n: int64", progress=interrupt) as reader:
        with pytest.raises(KeyboardInterrupt):
            reader.read_next_batch()
        with pytest.raises(pa.ArrowCancelled):
            reader.read_next_batch()


def test_a_forked_child_reads_on_its_own_and_leaves_the_parents_reader_alone(python, large):
    program = """
        import os, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        reader = bh.open_json(sys.argv[1], threads=4)
        rows = reader.read_next_batch().num_rows
        if os.fork() == 0:
            try:
                reader.read_next_batch()
            except ValueError as error:
                print("fork" in str(error), bh.read_json(sys.argv[1], threads=4).num_rows)
            sys.exit()
        print(os.wait()[1], rows + reader.read_all().num_rows)
    """
    assert python.run(program, large) == "True 300000\n0 300000\n"


@pytest.mark.parametrize(
    "program",
    [
        """
        reader = bh.open_json(open(sys.argv[1], "rb"), schema="n: int64", progress=lambda _: None)
        reader.read_next_batch()
        """,
        """
        import pyarrow.dataset
        reader = bh.open_json(open(sys.argv[1], "rb"), schema="n: int64", progress=lambda _: None)
        scan = pyarrow.dataset.Scanner.from_batches(reader).to_reader()
        scan.read_next_batch()
        """,
        """
        import duckdb
        rows = bh.open_json(open(sys.argv[1], "rb"), schema="n: int64", progress=lambda _: None)
        duckdb.sql("SET autoinstall_known_extensions = false")
        assert duckdb.sql("SELECT n FROM rows LIMIT 1").fetchall() == [(0,)]
        """,
        """
        import threading
        begun = threading.Event()
        def read():
            while True:
                bh.read_json(sys.argv[1], progress=lambda _: begun.set())
        threading.Thread(target=read, daemon=True).start()
        begun.wait()
        """,
        """
        import os, threading, time
        reading, writing = os.pipe()
        os.write(writing, b'{"n": 1}' * 100)
        reader = bh.open_json(f"/dev/fd/{reading}", schema="n: int64")
        threading.Thread(target=reader.read_all, daemon=True).start()
        time.sleep(0.1)
        """,
        """
        import threading
        begun = threading.Event()
        def decode():
            while True:
                bh.Decoder("a: int8").feed(b'{"a": 1}' * 100_000)
                begun.set()
        threading.Thread(target=decode, daemon=True).start()
        begun.wait()
        """,
    ],
    ids=["dropped", "scanner", "duckdb", "daemon", "waiting", "decoder"],
)
def test_the_interpreter_exits_cleanly_in_mid_read(python, large, program):
    assert python.run(program, large) == ""
