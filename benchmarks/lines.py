"""How often the line of a planted slip is named, and how long that takes. docs/lines.md has the method."""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import ENVIRONMENT, gdbridge, medians, print_table
from ports import matching_pair
from quality_suite.ports import PORTS, REPOSITORIES, Port
from quality_suite.slips import KINDS, slips

from gdbridge.comparing.examine import examine
from gdbridge.comparing.targets import Pair
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.languages.outline import Source
from gdbridge.model.correspondence import Calling
from gdbridge.model.result import Line, Result

OUTCOMES = ("right line", "named as an alternative", "wrong line", "no line")
TRIES = 5  # slips of one kind that may fail to give `differ`
PATIENCE = 0.5  # seconds; a slip that makes the code take longer has most likely made it loop for ever


class Planted(NamedTuple):
    kind: str
    which: int
    source: Source
    text: str  # with the slip in it
    line: int
    result: Result


def planted(pair: Pair, which: int, seed: int) -> Iterator[Planted]:
    """Yield one slip of each kind in one side that gives `differ`."""
    side, cases = pair.comparison.sides[which], pair.comparison.cases
    every = [(routine.source, slip) for routine in side.program.routines for slip in slips(routine)]
    random.Random(f"{seed} {side.program.title}").shuffle(every)
    for kind in KINDS:
        for source, slip in [each for each in every if each[1].kind == kind][:TRIES]:
            text = source.text[: slip.start] + slip.text + source.text[slip.end :]
            sides = list(pair.comparison.sides)
            try:
                sides[which] = side.variant(program=side.program.edited(replace(source, text=text)))
                hasty = replace(sides[which], options=replace(side.options, timeout=PATIENCE + 3 * side.seconds))
                if hasty.plain(cases)[0].error:
                    continue
                comparison = pair.relinked([sides[0], replace(sides[1], calling=Calling())], cases).comparison
            except GdbridgeError:
                continue
            if comparison.judge(cases)[0].verdict == "differ":
                result = examine(comparison, None)[cases[0]]
                yield Planted(kind, which, source, text, text.count("\n", 0, slip.start) + 1, result)
                break


def outcome_of(slip: Planted) -> str:
    def holds(line: Line) -> bool:
        return line.file == slip.source.path and 0 <= slip.line - line.number <= line.text.count("\n")

    where = slip.result.where
    if not (where and (line := where.line(slip.which))):
        return "no line"
    return OUTCOMES[0 if holds(line) else 1 if any(map(holds, where.also[slip.which])) else 2]


def slowdown(folder: Path, port: Port, pair: Pair, slip: Planted) -> float:
    """Return how many times as long the command takes with the slip in the file. `folder` is a scratch copy."""
    options = pair.comparison.reference.options
    given = {"--set": [f"{name}={value}" for name, value in port.inputs.items()], "--accept": options.accept}
    given |= {"--map": port.map, "--ignore": port.ignore}
    words = [word for flag, values in given.items() for value in values for word in (flag, value)]
    command = gdbridge("compare", str(folder / port.reference), str(folder / port.candidate), *words)
    right = slip.source.path.read_bytes()

    def run(text: bytes) -> None:
        slip.source.path.write_bytes(text)
        subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL)

    failing, passing = medians(partial(run, slip.text.encode()), partial(run, right), rounds=1)
    return failing / passing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds a checkout of each of {', '.join(REPOSITORIES)}")
    parser.add_argument("--seed", type=int, default=0, help="chooses the slips")
    parser.add_argument("--only", default="", help="a part of the names of the pairs to use")
    parser.add_argument("--times", action="store_true", help="time the command on one slip in each pair as well")
    arguments = parser.parse_args()
    tally: dict[str, Counter] = defaultdict(Counter)
    ratios = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(arguments.folder, Path(scratch, "ports"), ignore=shutil.ignore_patterns(".git"))
        for port in (port for port in PORTS if arguments.only in port.reference):
            with Session() as session:
                pair = matching_pair(session, folder, port, Counter())
                found = [slip for which in (0, 1) for slip in planted(pair, which, arguments.seed)] if pair else []
            for slip in found:
                for row in (slip.kind, f"in the {slip.source.language.title()}", "all"):
                    tally[row].update(["slips", outcome := outcome_of(slip)])
                if outcome != OUTCOMES[0]:
                    print(
                        f"{outcome}: {slip.source.place(slip.line)}: {slip.text.splitlines()[slip.line - 1].strip()}",
                        file=sys.stderr,
                    )
            if found and arguments.times:
                ratios[port.reference] = slowdown(folder, port, pair, random.Random(port.reference).choice(found))
    columns = ("slips", *OUTCOMES)
    rows = sorted(tally, key=lambda row: (row not in KINDS, row == "all", row))
    print_table(["slip", *columns], [[row, *(tally[row][column] for column in columns)] for row in rows])
    if ratios:
        worst = max(ratios, key=ratios.get)
        figures = [
            len(ratios),
            f"{statistics.median(ratios.values()):.2f}",
            f"{ratios[worst]:.2f} ({Path(worst).stem})",
        ]
        print_table(["pairs timed", "failing over passing, median", "worst"], [figures])


if __name__ == "__main__":
    main()
