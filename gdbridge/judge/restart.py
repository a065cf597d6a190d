"""Judging a chaotic run: each of the candidate's steps against one reference step from the same state."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gdbridge.execution.side import Side
from gdbridge.judge.case_comparison import CaseComparison
from gdbridge.judge.noise import with_noise
from gdbridge.judge.rounding import SWAMPED, Agreement, finite_size
from gdbridge.judge.wording import state_difference
from gdbridge.model.case import Case, Kinds, step_count
from gdbridge.model.check import Check
from gdbridge.model.result import Result, Steps
from gdbridge.model.run import Run, Series
from gdbridge.model.value import Array
from gdbridge.names import match_names

_STEP_LIMIT = 5000
_LOST_DIGITS = 9  # a restart that agrees this far may differ by the candidate's own rounding, which is not measured


def state_inputs(case: Case, steps: Mapping[str, Series]) -> dict[str, str]:
    """Return the step variables that are also inputs, each with that input's name."""
    named = match_names(steps, case.arrays).items()
    return {n: given for n, given in named if steps[n].start == 0 and steps[n].rows.shape[1] == case.arrays[given].size}


def one_step(case: Case, count: str, state: Mapping[str, Array]) -> Case:
    """Return the case that takes a single step from a state, given by input with its elements in column order."""
    inputs = {name: row.reshape(case.arrays[name].shape, order="F") for name, row in state.items()}
    return case.changed({**inputs, count: np.ones((1, 1))})


def restarted(reference: Side, kinds: Kinds, case: Case, compared: CaseComparison, result: Result) -> Result:
    """Return the result with the checks of its swamped steps decided, where restarts can do that."""
    swamped, count = compared.first(Agreement.SWAMPED), step_count(kinds)
    first = swamped and swamped.difference.step
    sides = [{name: (each.reference, each.candidate)[i] for name, each in result.steps.items()} for i in (0, 1)]
    state = {name: given for name, given in state_inputs(case, sides[0]).items() if sides[1][name].start == 0}
    stops = {series.stop for side in sides for series in side.values()}
    if (
        not (first and count and state)
        or len(stops) > 1
        or len({link.loops for link in compared.correspondence.steps}) > 1
    ):
        return result
    # The allowance is wide long before it swamps, so restarts begin where the sides first drift apart.
    drift = replace(compared, sensitivity=None, roughness={}).differing
    steps = range(max(1, min(first, (drift and drift.difference.step) or first)), max(stops))
    if len(steps) > _STEP_LIMIT:
        return result

    def from_before(step: int, side: int) -> Case:
        return one_step(
            case, count, {given: sides[side][name].between(step - 1, step) for name, given in state.items()}
        )

    def beside_candidate(run: Run, step: int) -> CaseComparison:
        return CaseComparison(run, _only_step(compared.candidate, step), compared.correspondence, compared.labels)

    def retraces(step: int) -> bool:
        """Return whether the inputs hold the whole state, with no momentum or clock. Else a restart proves nothing."""
        again = beside_candidate(_only_step(reference.runs([from_before(step, 0)])[0], 1), step).quantities
        own = beside_candidate(_only_step(compared.reference, step), step).quantities
        return len(own) == len(again) and all(
            np.array_equal(a.reference, b.reference, equal_nan=True) for a, b in zip(own, again, strict=True)
        )

    if not (retraces(first) and retraces(steps[-1])):
        return result
    cases = [from_before(step, 1) for step in steps]
    runs = reference.rerun(cases, traced=True)
    singles = {c: beside_candidate(_only_step(run, 1), step) for c, step, run in zip(cases, steps, runs, strict=True)}
    measured = list(with_noise(singles, reference, 0, kinds).values())
    for step, single in zip(steps, measured, strict=True):
        if single.differing and retraces(step) and (single.digits or 0) <= _LOST_DIGITS:
            difference = replace(single.differing.difference, step=step)
            message = f"{state_difference(difference, result.labels)} Both start that step from the same state."
            return result.with_check(Check(difference.variable, "differs", message, difference))
        if (
            single.differing
            or not single.quantities
            or single.first(Agreement.SWAMPED)
            or single.first(Agreement.NOISY)
        ):
            return result
    # An output that is no step variable was computed from a swamped state, and cannot be vouched for.
    if any(q.start is None for q in compared.quantities) or not all(_roams(result.steps[name]) for name in state):
        return result
    digits = min((single.digits for single in measured if single.digits is not None), default=0)
    agreement = (
        f"Rounding drives the sides apart from step {first}, but restarted from a shared state each step agrees"
        f" to {int(digits)} digits."
    )
    checks = [
        Check(check.subject, "agrees") if check.difference and check.difference.step is not None else check
        for check in result.checks
    ]
    return replace(result, checks=tuple(checks), agreement=agreement, digits=digits)


@np.errstate(all="ignore")
def _roams(steps: Steps) -> bool:
    """Return whether the candidate moves about as the reference does. At a resting point a wrong step is right too."""
    reference, candidate = (finite_size(side.rows - side.rows[0]).max() for side in (steps.reference, steps.candidate))
    return bool(candidate >= SWAMPED * reference)


def _only_step(run: Run, step: int) -> Run:
    """Return a run of just one of the steps, numbered as step 1."""
    return Run(loops=tuple({n: Series(s.between(step, step + 1), 1) for n, s in loop.items()} for loop in run.loops))
