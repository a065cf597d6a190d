"""The lines that no case reaches, and further cases that seek them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gdbridge.comparing.varying import oddities
from gdbridge.correspond.linking import both_plain
from gdbridge.execution.side import Side
from gdbridge.exercise.generate import extreme_cases, zero_cases
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.branches import Branch, branches, tests_equality
from gdbridge.languages.outline import walk
from gdbridge.languages.program import Program
from gdbridge.model.case import Case
from gdbridge.model.result import SIDES, Unreached

_PATIENCE = 0.5  # seconds that a batch of extreme cases may take, beyond a few times what the others took


def unreached_lines(comparison: Comparison, cases: Sequence[Case]) -> tuple[Unreached, ...]:
    """Return the stretches of lines that none of the cases reaches, in each side that is a user's."""
    found = []
    for role, side in zip(SIDES, comparison.sides, strict=True):
        outer: Branch | None = None
        for branch in _unreached(side, cases).values():
            if not (outer and outer.source is branch.source and outer.line <= branch.line <= outer.last_line):
                outer, source = branch, branch.source
                found.append(Unreached(role, source.path, branch.line, branch.last_line, source.place(branch.line)))
    return tuple(found)


def unreached_by_all(groups: Sequence[tuple[Unreached, ...]]) -> tuple[Unreached, ...]:
    """Return the stretches that none of several groups of cases reaches, given those of each."""

    def holds(outer: Unreached, inner: Unreached) -> bool:
        return outer[:2] == inner[:2] and outer.line <= inner.line <= outer.last_line

    every = dict.fromkeys(stretch for group in groups for stretch in group)
    return tuple(each for each in every if all(any(holds(outer, each) for outer in group) for group in groups))


def lines_reached(programs: Sequence[Program], unreached: Sequence[Unreached]) -> tuple[int, int]:
    """Return how many of the programs' lines with a statement lie outside these stretches, and how many there are."""
    every = {(r.source.path, s.line) for program in programs for r in program.routines for s in walk(r.body)}
    missed = {(each.file, line) for each in unreached for line in range(each.line, each.last_line + 1)}
    return len(every - missed), len(every)


def _unreached(side: Side, cases: Sequence[Case]) -> dict[int, Branch]:
    runs = [] if side.trusted else side.plain(cases)
    if not runs or any(run.error for run in runs):
        return {}
    reached = frozenset().union(*(run.reached for run in runs))
    return {number: branch for number, branch in enumerate(branches(side.program)) if number not in reached}


def with_sought_cases(comparison: Comparison) -> Comparison:
    """Return a comparison whose cases all match with further ones, each of which takes a path that those do not.

    They have one input at an extreme, which may well be no valid input. So one is kept only if both sides run on it,
    the reference gives finite numbers that are as real as before, and rounding leaves no doubt about the verdict.
    """
    cases = [
        case
        for case, run in zip(comparison.cases, comparison.reference.plain(comparison.cases), strict=True)
        if not run.error
    ]
    if not any(case.generated for case in cases) or any(r.verdict != "match" for r in comparison.judge(cases)):
        return comparison
    wanted = [{n for n, branch in _unreached(side, cases).items() if not branch.fails} for side in comparison.sides]
    sought: list[Case] = []
    for batch in extreme_cases(cases[0], comparison.kinds):
        for case, reached in _valid_trials(comparison, batch if any(wanted) else []):
            if any(new & its for new, its in zip(reached, wanted, strict=True)):
                wanted = [its - new for new, its in zip(reached, wanted, strict=True)]
                sought.append(case)
    if any(tests_equality(side.program) for side in comparison.sides if not side.trusted):
        known = {tuple(run.reached for run in runs) for runs in both_plain(comparison.sides, cases)}
        trials = _valid_trials(comparison, zero_cases(cases[0], comparison.kinds))
        sought += [case for case, reached in trials if reached not in known]
    named = [replace(case, name=f"sought-{number}") for number, case in enumerate(sought, 1)]
    return comparison.with_cases(
        [c for c, r in zip(named, comparison.judge(named), strict=True) if r.verdict in ("match", "differ")]
    )


def valid_extremes(comparison: Comparison) -> list[Case]:
    """Return all the extreme cases that the reference can run, for a frozen copy to seek lines with."""
    hasty = comparison.with_timeout(_PATIENCE + 5 * comparison.reference.seconds).reference
    first, kinds = comparison.cases[0], comparison.kinds
    batches = filter(None, [*extreme_cases(first, kinds), zero_cases(first, kinds)])
    return [case for batch in batches for case, run in zip(batch, hasty.plain(batch), strict=True) if not run.error]


def _valid_trials(comparison: Comparison, batch: list[Case]) -> Iterator[tuple[Case, tuple[frozenset[int], ...]]]:
    """Yield each of the cases that both sides run as they do the usual ones, with the branches that each enters."""
    if not batch:
        return
    hasty = comparison.with_timeout(_PATIENCE + 5 * max(side.seconds for side in comparison.sides))
    usual = oddities(comparison.reference.plain(comparison.cases[:1])[0]) - {"infinite"}
    for case, runs in zip(batch, both_plain(hasty.sides, batch), strict=True):
        if not any(run.error for run in runs) and oddities(runs[0]) <= usual:
            yield case, tuple(run.reached for run in runs)
