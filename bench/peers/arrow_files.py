"""Arrow IPC streams, in which tables and arrays travel between the processes."""

from pathlib import Path

import pyarrow as pa


def read_table(path: Path | str) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_stream(file).read_all()


def read_batches(path: Path | str) -> list[pa.RecordBatch]:
    return list(read_table(path).to_batches())


def write_batches(path: Path | str, batches: list[pa.RecordBatch]) -> None:
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_stream(file, batches[0].schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
