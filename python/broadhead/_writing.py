"""Arrow data as JSON."""

import io
import os
from collections.abc import Callable
from typing import Any, Literal, Protocol

from broadhead import _arrays, _checks, _native, _sources
from broadhead._arrays import TableLike
from broadhead._keywords import check_argument


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


_FORMATS = {b"": "jsonl", b".jsonl": "jsonl", b".ndjson": "jsonl", b".json": "json"}


def write_json(
    data: TableLike,
    destination: str | os.PathLike[str] | Writable,
    *,
    format: Literal["jsonl", "json"] | None = None,
    omit_nulls: bool = False,
    binary: Literal["base64", "hex"] = "base64",
) -> int:
    """Writes each row as a JSON object, and returns the number of rows.

    `data` is a table or a stream of batches, which is written as it comes. `destination` is a path
    or a URI, where a file appears whole or not at all, or a binary file object, which stays open.
    `format` is "jsonl" for JSON Lines or "json" for one array; a path's extension tells by default.

    >>> import io
    >>> file = io.BytesIO()
    >>> bh.write_json({"id": [1, 2], "tags": [["a"], None]}, file, omit_nulls=True)
    2
    >>> print(file.getvalue().decode(), end="")
    {"id":1,"tags":["a"]}
    {"id":2}
    """
    check_argument("format", _checks.one_of("jsonl", "json", None), format)
    check_argument("omit_nulls", _checks.flag, omit_nulls)
    check_argument("binary", _checks.one_of("base64", "hex"), binary)
    rows = _arrays.reader(data)
    if isinstance(destination, str | os.PathLike):
        path = _sources.encoded_path(destination)
        as_array = (format or _format_of(path)) == "json"
        return _native.write_json(rows, path, None, as_array, omit_nulls, binary)
    if not hasattr(destination, "write"):
        raise _checks.wrong_type("a path or a binary file object to write to", destination)
    _sources.refuse_text_mode(destination)
    write = _writer(destination)
    count = _native.write_json(rows, b"<file object>", write, format == "json", omit_nulls, binary)
    if hasattr(destination, "flush"):
        destination.flush()
    return count


def _format_of(path: bytes) -> str:
    name = path.partition(b"?")[0] if b"://" in path else path
    extension = os.path.splitext(name)[1].lower()
    if extension not in _FORMATS:
        raise ValueError(
            f"cannot tell what to write from the extension {os.fsdecode(extension)}. End the name "
            "in .jsonl or .json, or give `format`. To compress, pass a file such as gzip.open's"
        )
    return _FORMATS[extension]


def _writer(file: Any) -> Callable[[bytes], None]:
    def write_all(data: bytes) -> None:
        # Only an unbuffered file may take less than all.
        if not isinstance(file, io.RawIOBase):
            file.write(data)
            return
        rest = memoryview(data)
        while rest:
            if not (taken := file.write(rest)):
                raise BlockingIOError("the file object takes no more bytes. Make it block")
            rest = rest[taken:]

    return write_all
