"""Telling whether two programs got the same random numbers, and where their requests part if not."""

import math
from collections.abc import Sequence
from itertools import groupby

from gdbridge.correspond.alignment import RANGES
from gdbridge.execution.side import Side, together
from gdbridge.judge.case_comparison import CaseComparison
from gdbridge.model.case import Case
from gdbridge.model.check import Check
from gdbridge.model.run import Draw, Run

RANDOM = "random numbers"  # the subject of the check
_REMEDY = "Ask for the same kinds and sizes in the same order, or pass the random values in as inputs."
_KINDS = {"uniform": "uniform", "normal": "normal", "integer": "random whole", "permutation": "shuffled"}


def unshared_draws(sides: Sequence[Side], case: Case) -> Check | None:
    """Return the check that fails if the sides' draws on a case are not the same ones."""
    logs = together(lambda: sides[0].draws(case), lambda: sides[1].draws(case))
    message = where_requests_part(logs, [side.label for side in sides])
    return Check(RANDOM, "failed", f"The results cannot be compared: {message} {_REMEDY}") if message else None


def where_requests_part(logs: Sequence[Sequence[Draw]], labels: Sequence[str]) -> str:
    """Return a sentence on the first requests that differ, or none. One side may go on after the other has ended."""
    for log, label in zip(logs, labels, strict=True):
        if any(not draw.kind for draw in log):
            return f"{label} draws random numbers that cannot be shared, through a library or of another kind."
    for log, label, other in zip(logs, labels, (1, 0), strict=True):
        if log and not logs[other]:
            return f"{label} draws random numbers ({_asked(log[0])}), and {labels[other]} draws none."
    # Uniform and normal numbers come from two streams, so their order among each other does not matter.
    for is_normal in (False, True):
        ours, theirs = ([draw for draw in log if (draw.kind == "normal") == is_normal] for log in logs)
        if _as_vectors(ours) == _as_vectors(theirs):
            continue
        for a, b in zip(ours, theirs, strict=False):
            if a[:2] != b[:2]:
                return (
                    f"the requests for random numbers part. For {labels[0]}, {_asked(a)}; for {labels[1]}, {_asked(b)}."
                )
        if bool(ours) != bool(theirs):
            return f"only {labels[bool(theirs)]} draws random numbers of this kind: {_asked((ours or theirs)[0])}."
    return ""


def _as_vectors(log: Sequence[Draw]) -> list[tuple[str, tuple[int, ...]]]:
    """Return the requests, with single numbers that one line draws in a row as the vector that holds the same."""
    found: list[tuple[str, tuple[int, ...]]] = []
    for draw, alike in groupby(log):
        count = len(list(alike))
        is_single = not draw.sizes and count > 1
        found += [(draw.kind, (count,))] if is_single else [(draw.kind, draw.sizes)] * count
    return found


def unlike_ranges(sides: Sequence[Side], case: Case, compared: CaseComparison) -> Check | None:
    """Return an undecided check if the sides turn one uniform number into a choice among unlike numbers of values.

    Such choices often come out alike by chance, so results that agree prove nothing. Nor need the results depend on
    the choice, as a sorted list does not on its pivots.
    """
    if RANGES in compared.correspondence.waived:
        return None
    ours, theirs = map(_choices, compared.runs)
    for share, own in ours.items():
        other = theirs.get(share, own)
        if own.keys() != other.keys():
            counts = [min(a.keys() - b.keys() or a) for a, b in ((own, other), (other, own))]
            a, b = (
                f"{count:.0f} at {_place(side.draws(case), numbers[count]) or side.program.title}"
                for count, side, numbers in zip(counts, sides, (own, other), strict=True)
            )
            message = f"The results agree, perhaps by chance: the number of values to draw from is {a}, but {b}."
            return Check(RANGES, "undecided", f"{message} If that does not matter, add --ignore {RANGES}.")
    return None


def _choices(run: Run) -> dict[float, dict[float, int]]:
    """Return, for each uniform number, how many values it chose among, and which of the run's choices that was."""
    found: dict[float, dict[float, int]] = {}
    if run.ranges is not None and run.ranges.shape[:-1] == (2,):
        for number, (share, count) in enumerate(run.ranges.real.T.tolist()):
            found.setdefault(share, {}).setdefault(count, number)
    return found


def _place(log: Sequence[Draw], number: int) -> str:
    """Return the place of the request that makes a choice. Of a shuffle, only the first choice is counted."""
    for draw in log:
        size = math.prod(draw.sizes)
        number -= {"integer": size, "permutation": min(size, 1)}.get(draw.kind, 0)
        if number < 0:
            return draw.place
    return ""


def _asked(draw: Draw) -> str:
    sizes = "x".join(map(str, draw.sizes))
    return f"{draw.place} asks for {sizes or 1} {_KINDS.get(draw.kind)} number{'s' * bool(sizes)}"
