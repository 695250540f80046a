"""How far a read has come, and a line that shows it."""

import contextlib
import sys
import time
from dataclasses import dataclass
from typing import Literal

SECONDS_BETWEEN_DRAWINGS = 0.2
SECONDS_BETWEEN_LOG_LINES = 10.0

# It may be None, as under pythonw, or closed, or a broken pipe. A read goes on without it.
_NO_STANDARD_ERROR = (AttributeError, ValueError, OSError)


@dataclass(frozen=True)
class Progress:
    """The state of one pass over the inputs. Each pass counts from 0."""

    phase: Literal["inferring", "reading"]
    bytes_read: int
    """As they are stored, compressed or not."""
    total_bytes: int | None
    """None for a pipe or a file object."""
    rows: int
    rejected_rows: int
    ignored_keys: int
    """Those that a given schema does not have."""

    def __str__(self) -> str:
        done = f"{self.bytes_read / 1e6:,.0f} MB"
        if self.total_bytes:
            done = f"{self.bytes_read / self.total_bytes:.0%} of {self.total_bytes / 1e6:,.0f} MB"
        rejects = f", {self.rejected_rows:,} rejected" if self.rejected_rows else ""
        return f"{self.phase}: {done}, {self.rows:,} rows{rejects}"


class ProgressLine:
    """Shows progress on standard error: in place on a terminal or in a notebook, else as a log."""

    def __init__(self) -> None:
        self._in_place = "ipykernel" in sys.modules
        with contextlib.suppress(*_NO_STANDARD_ERROR):
            self._in_place |= sys.stderr.isatty()
        self._next_drawing = time.monotonic() + SECONDS_BETWEEN_DRAWINGS
        self._unfinished: Progress | None = None
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        self._unfinished = progress
        if progress.phase == "reading" and progress.bytes_read == progress.total_bytes:
            self.end()
        elif time.monotonic() >= self._next_drawing:
            self._draw(progress, "" if self._in_place else "\n")

    def __del__(self) -> None:
        self.end()

    def end(self) -> None:
        """Leaves the last state standing, if the read was long enough to be shown at all."""
        if self._unfinished is not None and self._width > 0:
            self._draw(self._unfinished, "\n")
        self._unfinished = None
        self._width = 0

    def _draw(self, progress: Progress, end: str) -> None:
        line = str(progress)
        with contextlib.suppress(*_NO_STANDARD_ERROR):
            sys.stderr.write(("\r" + line.ljust(self._width) if self._in_place else line) + end)
            sys.stderr.flush()
        self._width = len(line)
        pause = SECONDS_BETWEEN_DRAWINGS if self._in_place else SECONDS_BETWEEN_LOG_LINES
        self._next_drawing = time.monotonic() + pause
