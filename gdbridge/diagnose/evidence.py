"""Choosing the cases on which hypotheses about a failure are tried."""

from collections.abc import Callable
from dataclasses import replace

from gdbridge.diagnose.causes import CauseSearch
from gdbridge.diagnose.proof import PROOF, VISIBLE, Diagnosis, Hypothesis
from gdbridge.diagnose.shrink import fits_by_hand, shrink
from gdbridge.diagnose.trials import Replays
from gdbridge.diagnose.where import Parting, find_parting
from gdbridge.exercise.variations import kept_by_default, varied_cases
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case
from gdbridge.model.result import Result

_ENOUGH = 6  # cases
_LARGE = 300  # numbers or steps; trials are first made on a shrunk case
_QUICK = 1.0  # seconds a batch; trials on slower code would multiply a long wait


def find_causes(
    comparison: Comparison,
    results: dict[Case, Result],
    failing: Case,
    replays: Replays | None,
    further_cases: Callable[[], list[Case]] | None,
) -> tuple[Diagnosis, Parting | None]:
    """Return the causes that can be proved, starting from one failing case, and what the records of a failure show.

    An exercise gives `replays` of its known mistakes, and `further_cases` to tell look-alike mistakes apart.
    """
    is_slow = max(side.seconds for side in comparison.sides) > _QUICK
    counts = [failing.arrays[name].max() for name, kind in comparison.kinds.items() if kind == "count"]
    is_large = max([failing.size, *counts]) > _LARGE
    small = shrink(comparison, failing, Diagnosis()) if is_slow or is_large else failing
    if is_slow and not fits_by_hand(small):
        return Diagnosis(), find_parting(comparison, small)
    evidence = list(dict.fromkeys([*(case for case in results if case.generated or not is_slow), small]))
    clues = [small]
    unchanged = Hypothesis.about(comparison, comparison.reference.variant(), comparison.candidate.variant())
    if len(results) < _ENOUGH and further_cases:
        # On the user's own case, rounding may rule or two mistakes may look alike.
        cases = further_cases()
        runs = zip(cases, unchanged.one.plain(cases), unchanged.other.plain(cases), strict=True)
        cases = [case for case, a, b in runs if not a.error and not b.fatal]
        evidence += cases
        clues += [case for case, same in zip(cases, unchanged.holds(cases, VISIBLE), strict=True) if not same][:1]
    elif len(results) < _ENOUGH and 0 < small.size <= _LARGE and not is_slow:
        # One case can be mended by luck, but a lucky repair breaks nearby cases that were right.
        fixed = [name for name, kind in comparison.kinds.items() if kind == "count"]
        nearby = varied_cases(small, _ENOUGH, 0, [own - {"order"} for own in kept_by_default(small, fixed)])
        evidence += (
            [near for near, same in zip(nearby, unchanged.holds(nearby, PROOF), strict=True) if same] if nearby else []
        )
    # A case drawn from an exercise's ranges has no zeros or ones that would hide what goes on.
    drawn = [
        case for case, result in results.items() if case.generated and result.verdict == "differ" and further_cases
    ]
    recorded = min(drawn, key=lambda case: case.size, default=clues[-1])
    parting = find_parting(comparison, recorded) if results[failing].verdict == "differ" else None
    difference = results[failing].first_difference
    variable = difference.variable if difference else ""
    diagnosis = CauseSearch(comparison, evidence, clues, variable, replays, parting).diagnose()
    # What was proved on a slow case's shrunk form is shown with that case.
    if is_slow and small in diagnosis.cases:
        diagnosis = replace(diagnosis, cases=diagnosis.cases | {failing})
    return diagnosis, parting
