"""Times whole processes. A child's peak memory counts from its parent's size, so this is small."""

import os
import sys
import time

from bench.peers.python.serve import serve


class Running:
    def __init__(self, _task: str, output: str, *command: str) -> None:
        self._output = output
        self._command = command

    def _run(self) -> tuple[float, int, int]:
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(self._command[0], self._command, os.environ), 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise RuntimeError(f"the process ended with status {os.waitstatus_to_exitcode(status)}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return seconds, peak, os.path.getsize(self._output)

    def save(self, path: str) -> None:
        self._run()
        os.replace(self._output, path)

    def time(self, runs: int) -> list[float]:
        measured = []
        for _ in range(runs):
            measured.append(self._run())
            os.remove(self._output)
        return [sum(figures) for figures in zip(*measured, strict=True)]


if __name__ == "__main__":
    serve(Running)
