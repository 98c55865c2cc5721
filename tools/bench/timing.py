"""Runs a command, and says what it cost."""

import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    # Of the largest single process.
    megabytes: float


def seconds(
    command: Command, folder: Path | None = None, statuses: Sequence[int] = (0, 1)
) -> float:
    """Findings and compile errors are in order, but a check that did not end is not."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    taken = time.perf_counter() - start
    if done.returncode not in statuses:
        raise SystemExit(f"{command} ended with {done.returncode}: {done.stderr.decode()}")
    return taken


def cost(command: Command) -> Cost:
    """GNU time starts it, since a child of Python would count Python's memory as its own."""
    with tempfile.NamedTemporaryFile("r") as peak:
        taken = seconds(["/usr/bin/time", "--quiet", "-f%M", "-o", peak.name, *command])
        return Cost(taken, int(peak.read()) / 1024)


def least(costs: Iterable[Cost]) -> Cost:
    return min(costs, key=lambda one: one.seconds)
