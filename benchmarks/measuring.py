"""Timing whole processes, measuring their memory, and printing the figures."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import psutil

Command = Sequence[str]
# An installed package is compiled once, so bytecode is kept here too.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def gdbridge(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "gdbridge", *arguments]


def baseline(*arguments: object) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name("baselines.py")), *map(str, arguments)]


def output_of(command: Command) -> str:
    """The command must succeed, which for gdbridge means `match`."""
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def seconds(work: Command | Callable[[], object]) -> float:
    started = time.perf_counter()
    _ = work() if callable(work) else output_of(work)
    return time.perf_counter() - started


def medians(*works: Command | Callable[[], object], rounds: int = 3) -> list[float]:
    """Taken in turn, so that a busy moment costs all alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def peak_megabytes(command: Command) -> tuple[float, float]:
    """The most resident memory of any one of its processes, and of all together, sampled every 20 ms."""
    single = together = 0
    with (
        tempfile.TemporaryFile() as output,
        psutil.Popen(command, env=ENVIRONMENT, stdout=output, stdin=subprocess.DEVNULL) as process,
    ):
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (process, *process.children(recursive=True))]
                single, together = max(single, *sizes), max(together, sum(sizes))
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return single / 1e6, together / 1e6


def watch_round(command: Command, edited: Path, rounds: int = 5) -> float:
    """The median time from a save to the end of its report, with a second of editing before each save."""
    times = []
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--watch"], env=ENVIRONMENT, text=True, **pipes) as process:
        reports = (line for line in process.stderr if line.startswith("Watching"))
        try:
            next(reports)
            for _ in range(rounds):
                time.sleep(1)
                edited.write_text(edited.read_text() + "\n")
                times.append(seconds(lambda: next(reports)))
        finally:
            process.terminate()
    return statistics.median(times)


def print_table(headers: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    headers = list(headers)
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
