"""Times a whole program, for the benchmarks."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str], stdin: str = "", runs: int = 3) -> Run:
    """The fastest of some runs, with its peak resident size. The exit code must be 0 or 1."""

    def once() -> Run:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert child.stdin
        assert child.stdout
        child.stdin.write(stdin.encode())
        child.stdin.close()
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"{command} failed")
        return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output.decode().strip())

    return min(once() for _ in range(runs))


def row(job: str, ours: Run, theirs: Run) -> str:
    return f"| {job} | {1000 * ours.seconds:.0f} ms | {1000 * theirs.seconds:.0f} ms |"
