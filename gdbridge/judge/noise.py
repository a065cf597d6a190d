"""Measuring rounding by rerunning a side on nudged inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from gdbridge.execution.nudges import Nudge, nudged_runs
from gdbridge.execution.side import Side
from gdbridge.judge import reruns, rounding
from gdbridge.judge.case_comparison import CaseComparison, Sensitivity
from gdbridge.judge.quantities import Key, quantities
from gdbridge.judge.rounding import EPSILON, LARGE_NUDGE, Agreement, Noise
from gdbridge.languages import usage
from gdbridge.model.case import Case, Kinds, step_count
from gdbridge.model.run import Run
from gdbridge.model.value import Array, floats_in

# The large nudge goes the same way as the first small one.
NUDGES = [*(Nudge(2 * EPSILON, seed) for seed in range(6)), Nudge(LARGE_NUDGE, 0)]
POSITIONS = np.array([0.07, 0.19, 0.27, 0.41, 0.53, 0.61, 0.79, 0.87, 1])  # uneven, so no staircase looks straight
_SHORT_LINE, _LONG_LINE = 1000 * EPSILON, 1e-2
_LONG_RUN = 100  # steps
_remembered: WeakKeyDictionary[Side, WeakKeyDictionary[Case, dict[bool, list[Run]]]] = WeakKeyDictionary()


def with_noise(
    comparisons: dict[Case, CaseComparison], side: Side, which: int, kinds: Kinds
) -> dict[Case, CaseComparison]:
    """Return the comparisons with the rounding of the reference (`which` 0) or candidate (1) measured where needed."""
    if which == 0:
        wanting = {case: compared for case, compared in comparisons.items() if compared.wants_sensitivity}
        decided = _decided_early(wanting, side, kinds)
        comparisons = comparisons | _with_sensitivity(
            {c: h for c, h in wanting.items() if c not in decided}, side, kinds
        )
    return comparisons | _with_roughness(comparisons, side, which, kinds)


def _decided_early(comparisons: dict[Case, CaseComparison], side: Side, kinds: Kinds) -> set[Case]:
    """Return the long runs that plainly differ at an early step, as reruns that stop there are enough to show.

    If the count bears on the steps themselves, those reruns move so far that they settle nothing.
    """
    count = step_count(kinds)
    origins, short = {}, {}
    for case, compared in comparisons.items() if count else ():
        step = compared.differing.difference.step if compared.differing else None
        if count and step is not None and max(4 * step, _LONG_RUN) < case.arrays[count].item():
            cut = case.changed({count: np.full((1, 1), max(step, 1.0))})
            runs = [_through(run, step) for run in compared.runs]
            origins[cut], short[cut] = case, replace(compared, reference=runs[0], candidate=runs[1])
    measured = _with_sensitivity(short, side, kinds)
    return {origins[cut] for cut, compared in measured.items() if compared.differing and not _line_length(compared)}


def _through(run: Run, step: int) -> Run:
    """Return a run of just the steps up to this one."""
    loops = (
        {name: replace(s, rows=s.rows[: step + 1 - s.start]) for name, s in loop.items() if s.start <= step}
        for loop in run.loops
    )
    return Run(loops=tuple(loops))


def _with_sensitivity(comparisons: dict[Case, CaseComparison], side: Side, kinds: Kinds) -> dict[Case, CaseComparison]:
    """Return the comparisons with how much the problem magnifies a change in its inputs' last bits."""
    runs = _remembered_runs(side, list(comparisons), kinds, exact_too=True)
    measured = {case: _sensitivity(case, compared, runs[case]) for case, compared in comparisons.items()}
    # An exact input, such as a label or 2.5, may sit on a threshold. There, only inexact ones are nudged.
    jumpy = [case for case, (found, jumps) in measured.items() if jumps or found.step_count_varies]
    for case, calm_runs in _remembered_runs(side, jumpy, kinds, exact_too=False).items():
        (found, jumps), (calm, _) = measured[case], _sensitivity(case, comparisons[case], calm_runs)
        noise = dict(found.noise)
        for key, mask in jumps.items():
            noise[key] = replace(noise[key], movement=np.where(mask, calm.noise[key].movement, noise[key].movement))
        measured[case] = replace(found, noise=noise, step_count_varies=calm.step_count_varies), jumps
    return {case: replace(comparisons[case], sensitivity=found) for case, (found, _) in measured.items()}


def _sensitivity(case: Case, compared: CaseComparison, runs: list[Run]) -> tuple[Sensitivity, dict[Key, Array]]:
    """Return what the reruns show, and the elements that jump rather than drift, for each quantity that has some."""
    small, large = _values(compared, 0, runs[:-1]), _values(compared, 0, runs[-1:])
    ambient = _ambient(case, compared)
    noise, jumps = {}, {}
    for quantity in compared.quantities:
        base, key = quantity.reference, quantity.key
        around = ambient if quantity.start is None else 0
        noise[key] = Noise(reruns.movement(base, small[key]), reruns.movement(base, large[key]), around)
        # Whole numbers that come from exact inputs are exact, however far a nudge of those inputs would move them.
        if (mask := reruns.jumps(base, small[key], large[key], around) | quantity.is_exact).any():
            jumps[key] = mask
    loops = (pair for run in runs[:-1] for pair in zip(compared.reference.loops, run.loops, strict=False))
    varies = any(series.stop != own.get(name, series).stop for own, loop in loops for name, series in loop.items())
    return Sensitivity(noise, varies), jumps


def _ambient(case: Case, compared: CaseComparison) -> float:
    """Return the size that a residual is small against: that of the largest output, or of the smallest table given."""
    given = [value for value in floats_in((case.inputs, compared.reference.given)) if value.size > 1]
    tables = [size for value in given if (size := rounding.finite_size(value).max())]
    return float(
        max([min(tables, default=0), *(rounding.finite_size(q.reference[-1]).max() for q in compared.quantities)])
    )


def _remembered_runs(side: Side, cases: Sequence[Case], kinds: Kinds, exact_too: bool) -> dict[Case, list[Run]]:
    memory = _remembered.setdefault(side, WeakKeyDictionary())
    nudges = [nudge._replace(exact_too=exact_too) for nudge in NUDGES]
    new = {case: nudges for case in cases if exact_too not in memory.setdefault(case, {})}
    for case, runs in nudged_runs(side, new, kinds).items():
        memory[case][exact_too] = runs
    return {case: memory[case][exact_too] for case in cases}


def _with_roughness(
    comparisons: dict[Case, CaseComparison], side: Side, which: int, kinds: Kinds
) -> dict[Case, CaseComparison]:
    """Return the comparisons with the digits that a side's own method loses, seen as scatter along a line of inputs."""
    needs = {case: length for case, compared in comparisons.items() if (length := _line_length(compared))}
    # In log(1 - h), no small nudge changes how h rounds, so only a long line shows the loss. But code that rounds or
    # stops on purpose would scatter along a long line too, and be excused.
    longest = _LONG_LINE if needs and usage.is_smooth(side.program) else _SHORT_LINE
    if which == 0 and longest == _SHORT_LINE:  # its sensitivity has shown all that a short line would
        return {}
    lines = {
        case: [Nudge(np.clip(length, _SHORT_LINE, longest) * at, 0, labels_too=False) for at in POSITIONS]
        for case, length in needs.items()
    }
    measured = {}
    for case, runs in nudged_runs(side, lines, kinds).items():
        compared, values = comparisons[case], _values(comparisons[case], which, runs)
        found = {q.key: reruns.roughness(q.reference, values[q.key], POSITIONS) for q in compared.quantities}
        measured[case] = replace(compared, roughness={**compared.roughness, which: found})
    return measured


@np.errstate(all="ignore")
def _line_length(compared: CaseComparison) -> float:
    """Return the nudge that moves the values well past their difference, or 0 if no loss of digits could explain it."""
    element = compared.differing
    if not (element and compared.sensitivity):
        return 0
    length = EPSILON
    for quantity, (grades, _) in zip(compared.quantities, compared.grades, strict=True):
        noise, differs = compared.sensitivity.noise[quantity.key], grades == Agreement.DIFFERS
        near = rounding.near(quantity, noise)
        if quantity is element.quantity and (differs & ~near)[element.row].any():
            return 0
        gaps = rounding.distance(quantity.reference, quantity.candidate) / noise.response
        length = max(length, rounding.MARGIN * LARGE_NUDGE * gaps[differs & near].max(initial=0))
    return length


def _values(compared: CaseComparison, which: int, runs: Sequence[Run]) -> Mapping[Key, list[Array]]:
    """Return each quantity's values in those of one side's reruns that have it."""
    values: dict[Key, list[Array]] = {quantity.key: [] for quantity in compared.quantities}
    widths = {quantity.key: quantity.reference.shape[1] for quantity in compared.quantities}
    for run in runs:
        for found in quantities(
            compared.correspondence, *((compared.reference, run) if which else (run, compared.candidate))
        ):
            if widths.get(found.key) == found.reference.shape[1]:
                values[found.key].append(found.candidate if which else found.reference)
    return values
