"""The worker's side of the protocol of bench/peers/worker.py."""

import sys
from collections.abc import Callable
from typing import Protocol


class Task(Protocol):
    def save(self, path: str) -> None: ...

    def time(self, runs: int) -> list[float]: ...


def serve(prepare: Callable[..., Task]) -> None:
    """Answers requests until standard input ends."""
    task = None
    for line in sys.stdin:
        figures: list[float] = []
        try:
            match line.rstrip("\n").split("\t"):
                case ["prepare", *words]:
                    task = prepare(*words)
                case ["save", path] if task:
                    task.save(path)
                case ["time", runs] if task:
                    figures = task.time(int(runs))
                case _:
                    raise ValueError(f"unexpected request: {line}")
        except Exception as error:
            print("error", " ".join(str(error).split()), sep="\t", flush=True)
        else:
            print("ok", *figures, sep="\t", flush=True)
