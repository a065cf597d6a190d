"""Verdicts on public ports, and on mistakes planted in them. docs/verdicts.md has the method."""

import argparse
import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from measuring import print_table
from quality_suite.oracle import is_changed
from quality_suite.planting import planted
from quality_suite.ports import PORTS, REPOSITORIES, Port

from gdbridge.comparing.targets import Pair, open_pair
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.model.correspondence import Calling
from gdbridge.model.result import Result
from gdbridge.options import Options

VERDICTS = ("match", "differ", "proposed", "unsure", "error")
EACH = 6  # mistakes of each kind in one port


def result_of(pair: Pair) -> Result:
    return pair.comparison.judge(pair.comparison.cases)[0]


def matching_pair(session: Session, folder: Path, port: Port, outcomes: Counter) -> Pair | None:
    """Return the pair if it matches, once any conventions that are proposed have been accepted."""
    targets = folder / port.reference, folder / port.candidate
    options = Options(inputs=port.inputs, map=port.map, ignore=port.ignore, timeout=5)
    try:
        result = result_of(pair := open_pair(session, targets, options))
        if accept := result.if_accepted:
            result = result_of(pair := open_pair(session, targets, replace(options, accept=accept)))
    except GdbridgeError as error:
        result, accept = Result.of("", "error", str(error)), ()
    outcomes["match, once accepted" if accept and result.verdict == "match" else result.verdict] += 1
    if result.verdict != "match" or accept:
        print(f"{result.verdict} {' '.join(accept)}: {port.reference}: {result.message}", file=sys.stderr)
    return pair if result.verdict == "match" else None


def plant(pair: Pair, tally: dict[str, Counter], seed: int) -> None:
    (reference, right), cases = pair.comparison.sides, pair.comparison.cases
    program, before = right.program, right.plain(cases)[0]
    mistakes = list(planted(program.source.text, program.entry.name))
    random.Random(f"{seed} {program.title}").shuffle(mistakes)
    taken: Counter = Counter()
    for kind, code, text in (mistake for mistake in mistakes if taken[mistake[0]] < EACH):
        wrong = right.variant(program=program.edited(replace(program.source, text=text)))
        after = wrong.plain(cases)[0]
        # What the port returns beyond the reference's results is no result, so a change there is no mistake.
        compared = len(before.outputs) - len(pair.comparison.correspondence.extra)
        given, *rights = (tuple(run.outputs.values())[:compared] for run in (after, before, *reference.plain(cases)))
        # Nor is it one to give the reference's own values, or to print the results in place of returning them.
        if before.origins:  # its results are what it shows, whatever it returns
            given = tuple(after.outputs.get(name) for name in before.outputs)[:compared]
        if after.error or not all(is_changed(own, given) for own in rights) or (after.origins and after.printed):
            continue
        taken[kind] += 1
        result = result_of(pair.relinked([reference, replace(wrong, calling=Calling())], cases))
        tally[kind].update(["mistakes", "proposed" if result.if_accepted else result.verdict])
        if result.verdict != "differ":
            print(f"{result.verdict}: {program.title}: {code}: {result.message}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds a checkout of each of {', '.join(REPOSITORIES)}")
    parser.add_argument("--seed", type=int, default=0, help="chooses the mistakes")
    arguments = parser.parse_args()
    outcomes: Counter = Counter()
    tally: dict[str, Counter] = defaultdict(Counter)
    for port in PORTS:
        with Session() as session:
            if pair := matching_pair(session, arguments.folder, port, outcomes):
                plant(pair, tally, arguments.seed)
    print_table(["public pairs", *outcomes], [[len(PORTS), *outcomes.values()]])
    columns = ("mistakes", *VERDICTS)
    print_table(["planted in what is", *columns], [[kind, *(n[c] for c in columns)] for kind, n in tally.items()])


if __name__ == "__main__":
    main()
