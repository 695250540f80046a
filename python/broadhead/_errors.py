"""What Broadhead raises, warns of and rejects."""

import inspect
import warnings
from dataclasses import dataclass

import pyarrow as pa


class DataError(pa.ArrowInvalid):  # type: ignore[misc]
    r"""A ValueError for text that is not JSON, or that does not fit the schema.

    >>> try:
    ...     bh.read_json(b'{"n": [1]}\n{"n": [2, true]}', schema="n: list<int64>")
    ... except bh.DataError as error:
    ...     print(error.line, error.column, error.path)
    2 11 n[1]
    """

    __module__ = "broadhead"

    file: str | None = None
    """The input's name; for a message, such as "message 3"."""
    line: int | None = None
    """Counts from 1."""
    column: int | None = None
    """In bytes, counting from 1."""
    offset: int = 0
    """Bytes from the start of the text."""
    path: str | None = None
    """The field, such as "user.tags[2]". None for a syntax error or a whole record."""
    reason: str = ""
    """The cause, without the place."""


class DataWarning(UserWarning):
    """Rows were skipped, values were changed, or a field was left as JSON text."""

    __module__ = "broadhead"


@dataclass(frozen=True)
class Reject:
    """A bad record that `on_bad_row="skip"` or `"null"` let pass."""

    error: DataError
    text: bytes
    """The record as it stood in the input."""
    row_kept: bool
    """Whether it still made a row, with nulls for its misfit values."""
    message_index: int | None
    """Which message it came from, counting from 0. None in a stream."""


def warn(notice: str) -> None:
    """Issues a warning that points at the nearest caller outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(notice, DataWarning, stacklevel=level)
