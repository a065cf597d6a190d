"""How often the line of a planted slip is named. docs/lines.md has the method."""

import argparse
import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from measuring import print_table
from ports import matching_pair
from quality_suite.ports import PORTS, REPOSITORIES
from quality_suite.slips import KINDS, slips

from gdbridge.comparing.targets import Pair
from gdbridge.diagnose.where import find_where
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.model.correspondence import Calling

OUTCOMES = ("right line", "wrong line", "no line")
TRIES = 8  # slips of one kind that may fail to give `differ`


def plant(pair: Pair, which: int, tally: dict[str, Counter], seed: int) -> None:
    """Plant one slip of each kind in one side, and count whether its line is named."""
    side, cases = pair.comparison.sides[which], pair.comparison.cases
    every = [(routine.source, slip) for routine in side.program.routines if routine.name for slip in slips(routine)]
    random.Random(f"{seed} {side.program.title}").shuffle(every)
    for kind in KINDS:
        for source, slip in [each for each in every if each[1].kind == kind][:TRIES]:
            text = source.text[: slip.start] + slip.text + source.text[slip.end :]
            sides = list(pair.comparison.sides)
            try:
                sides[which] = side.variant(program=side.program.edited(replace(source, text=text)))
                if sides[which].plain(cases)[0].error:
                    continue
                comparison = pair.relinked([sides[0], replace(sides[1], calling=Calling())], cases).comparison
            except GdbridgeError:
                continue
            result = comparison.judge(cases)[0]
            if result.verdict != "differ":
                continue
            where = find_where(comparison, cases[0], result.first_difference)
            line, number = where and where[which], text.count("\n", 0, slip.start) + 1
            is_right = line and line.file == source.path and 0 <= number - line.number <= line.text.count("\n")
            outcome = "right line" if is_right else "wrong line" if line else "no line"
            for row in (kind, f"in the {source.language.title()}", "all"):
                tally[row].update(["slips", outcome])
            if not is_right:
                was, now = (each.split("\n")[number - 1].strip() for each in (source.text, text))
                named = f"{line.number}: {line.text.strip()}" if line else ""
                print(f"{outcome}: {side.program.title} {number}: {was} -> {now} | {named}", file=sys.stderr)
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds a checkout of each of {', '.join(REPOSITORIES)}")
    parser.add_argument("--seed", type=int, default=0, help="chooses the slips")
    parser.add_argument("--only", default="", help="a part of the names of the pairs to use")
    arguments = parser.parse_args()
    tally: dict[str, Counter] = defaultdict(Counter)
    for port in (port for port in PORTS if arguments.only in port.reference):
        with Session() as session:
            if pair := matching_pair(session, arguments.folder, port, Counter()):
                for which in (0, 1):
                    plant(pair, which, tally, arguments.seed)
    columns = ("slips", *OUTCOMES)
    rows = sorted(tally, key=lambda row: (row not in KINDS, row == "all", row))
    print_table(["slip", *columns], [[row, *(tally[row][column] for column in columns)] for row in rows])


if __name__ == "__main__":
    main()
