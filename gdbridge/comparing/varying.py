"""Adding variations to cases that match, since one input may match by luck.

Which structure the inputs must keep is asked of the code: each array is nudged, whole or in part, to see whether the
results follow, jump, fail or stay as they are.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gdbridge.correspond.linking import both_plain
from gdbridge.execution.nudges import Nudge, nudged_runs
from gdbridge.execution.wire import same_bits
from gdbridge.exercise.variations import (
    VARIED_COUNT,
    Structure,
    arrays_of,
    is_evenly_spaced,
    is_sorted,
    is_symmetric,
    kept_by_default,
    varied_cases,
    with_arrays,
    with_lone_labels,
    with_other_counts,
)
from gdbridge.judge.comparison import Comparison
from gdbridge.languages import usage
from gdbridge.model.case import Case
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Sampled, element_count, floats_in, is_whole, with_leaves
from gdbridge.names import listed

_NUDGE, _JUMP, _STILL = 1e-6, 1e-3, 1e-13  # relative
_LAST_DIGITS = Nudge(1e-15, 0, exact_too=False, labels_too=False)
_FIXED: set[Structure] = {"value"}
_ASKED_LIMIT = 30  # arrays among the inputs; any further ones stay as they are
_BY_CHANCE = 4  # times as many variations where the results are whole numbers, which easily agree by chance
_BUDGET = 3.0  # seconds, that the variations of slow code are held to unless a number of them is asked for


def variations(comparison: Comparison, asked: int | None) -> tuple[list[Case], list[str]]:
    """Return the variations that the sides accept, of the smallest case, and notes on what is not varied."""
    runs = comparison.reference.plain(comparison.cases)
    sound = [case for case, run in zip(comparison.cases, runs, strict=True) if not run.error]
    seconds = max(side.seconds for side in comparison.sides) / len(comparison.cases)
    count = min(VARIED_COUNT, max(1, int(_BUDGET / (seconds + 1e-9)))) if asked is None else asked
    if not (sound and count):
        return [], []
    base = min(sound, key=lambda case: (all(array.size < 2 for array in arrays_of(case.inputs)), case.size))
    results = _numbers(comparison.reference.plain([base])[0])
    count *= _BY_CHANCE if asked is None and count == VARIED_COUNT and all(map(is_whole, results)) else 1
    patience = 2 + 10 * seconds * (count + 4 * min(len(arrays_of(base.inputs)), _ASKED_LIMIT))
    hasty = comparison.with_timeout(min(patience, comparison.reference.options.timeout))
    kept, seed = _needed(hasty, base), comparison.reference.options.seed
    trials = varied_cases(base, count, seed, kept)
    accepted = _accepted(hasty, base, trials)
    if trials and not accepted:  # one input may have to stay in step with another, and spoil them all
        alone = ([own if i == j else _FIXED for j, own in enumerate(kept)] for i in range(len(kept)))
        accepted = _accepted(hasty, base, [c for each in alone for c in varied_cases(base, 2, seed, each)])[:count]
    notes = [f"{len(trials) - len(accepted)} of {len(trials)} variations are left out, since a side rejects them."]
    notes *= len(accepted) < len(trials)
    # A count may be hard-coded. Other whole numbers may be flags, and are tried only if nothing else can change.
    whole = [n for n, array in base.arrays.items() if array.size == 1 and is_whole(array)]
    counts = [name for name in base.arrays if comparison.kinds[name] == "count" or (name in whole and not trials)]
    accepted += _accepted(hasty, base, [*with_other_counts(base, counts), *with_lone_labels(base)])
    if same := [
        n
        for n, v in base.inputs.items()
        if element_count(v) and all(same_bits(v, c.inputs[n]) for c in (*sound, *accepted))
    ]:
        notes.append(f"{listed(same, 8)} could not be varied, so a mistake that needs other values there is not seen.")
    return [replace(case, name=f"varied-{n}") for n, case in enumerate(accepted, 1)], notes


def _accepted(comparison: Comparison, base: Case, trials: Sequence[Case]) -> list[Case]:
    """Return the trials on which the reference does as well as on the base, less those that the candidate refuses."""
    if not trials:
        return []
    (first, _), *runs = both_plain(comparison.sides, [base, *trials])
    return [
        case
        for case, (ours, theirs) in zip(trials, runs, strict=True)
        if not ours.error and oddities(ours) <= oddities(first)
        if not (theirs.error and usage.is_refusal(comparison.candidate.program, theirs.error))
    ]


def unstable(comparison: Comparison, cases: Sequence[Case]) -> list[Case]:
    """Return the cases on which the reference's own results jump when the inputs change in their last digits."""
    side = comparison.reference
    nudged = nudged_runs(side, dict.fromkeys(cases, (_LAST_DIGITS,)), comparison.kinds)
    runs = zip(cases, side.plain(cases), strict=True)
    return [case for case, run in runs if any(_effect(run, other) == "jumps" for other in nudged[case])]


def _numbers(run: Run) -> list[Array]:
    """Return the arrays among a run's results, with the values of the functions that it returns."""
    return list(floats_in(with_leaves(run.outputs, lambda leaf: leaf.values if isinstance(leaf, Sampled) else leaf)))


def oddities(run: Run) -> set[str]:
    """Return in which ways a run's results are not plain real numbers."""
    arrays = _numbers(run)
    return {"infinite" for a in arrays if not np.isfinite(a).all()} | {"complex" for a in arrays if np.iscomplexobj(a)}


def _needed(comparison: Comparison, base: Case) -> list[set[Structure]]:
    """Return what each of a case's arrays must keep."""
    arrays = arrays_of(base.inputs)
    kept = kept_by_default(base, [name for name, kind in comparison.kinds.items() if kind == "count"])
    asked = [i for i, own in enumerate(kept) if "value" not in own and arrays[i].size][:_ASKED_LIMIT]
    probes = {
        (i, name): with_arrays(base, [*arrays[:i], changed, *arrays[i + 1 :]])
        for i in asked
        for name, changed in _probes(arrays[i])
    }
    plain, *runs = both_plain(comparison.sides, [base, *probes.values()])
    if any(run.fatal for pair in runs for run in pair):  # the batch is lost, so assume the least
        return [_FIXED if is_whole(array) else own for array, own in zip(arrays, kept, strict=True)]
    effects = {
        key: [_effect(*both) for both in zip(plain, pair, strict=True)] for key, pair in zip(probes, runs, strict=True)
    }
    return [
        _kept(arrays[i], {name: found for (j, name), found in effects.items() if j == i}) if i in asked else {"value"}
        for i in range(len(arrays))
    ]


def _probes(array: Array) -> Iterator[tuple[str, Array]]:
    """Yield the small changes of an array that show which of its structure matters."""
    nudge = _NUDGE * np.where(array == 0, 1, np.abs(array)) * np.random.default_rng(0).uniform(0.5, 1, array.shape)
    if array.size == 1:
        yield from (("up", array + nudge), *[("down", array - nudge)] * bool(array.any()))
        return
    if is_whole(array):
        yield "up", array + nudge * ((array != 0) | (not array.any()))
    if array.any() and not array.all():
        yield "zeros", array + nudge * (array == 0)
    if is_symmetric(array):
        yield from (
            ("upper", array + np.triu(nudge * (array != 0), 1)),
            ("lower", array + np.tril(nudge * (array != 0), -1)),
        )
    if is_sorted(array):
        yield "rolled", np.roll(array, 1)
    if is_evenly_spaced(array):  # code that assumes an even grid reads its first points, or its ends
        for name, place in {"middle": array.size // 2, "last": array.size - 1}.items():
            yield name, array + nudge * (np.arange(array.size) == place).reshape(array.shape)


def _kept(array: Array, effects: Mapping[str, list[str]]) -> set[Structure]:
    """Return what an array must keep, given the effect of each probe on the reference and on the candidate.

    That the candidate jumps counts for nothing, since `//` in place of `/` does. That it fails on a fraction counts.
    """
    ours, theirs = ({name: pair[side] for name, pair in effects.items()} for side in (0, 1))
    moves = {ours.get("up"), ours.get("down")}
    is_setting = (
        array.size == 1 and array.any() and moves == {"none"} != {theirs.get("up"), theirs.get("down")}
    )  # a flag
    if moves & {"fails", "resizes"} or (
        is_whole(array) and ("jumps" in moves or is_setting or "fails" in (theirs.get("up"), theirs.get("down")))
    ):
        return {"value"}
    triangles = [(side.get("upper"), side.get("lower")) for side in (ours, theirs)]
    found: dict[Structure, bool] = {
        "zeros": ours.get("zeros", "follows") != "follows",
        "symmetry": any("fails" in pair or "jumps" in pair or pair.count("none") == 1 for pair in triangles),
        "spacing": {ours.get("middle", "follows"), ours.get("last", "follows")} != {"follows"},
        "order": ours.get("rolled") != "none",
    }
    return {structure for structure, is_needed in found.items() if is_needed}


@np.errstate(all="ignore")
def _effect(plain: Run, nudged: Run) -> str:
    """Return what a nudge does to a side's results: "none", "follows", "jumps", "resizes" or "fails"."""
    if nudged.error or plain.error:
        return "follows" if plain.error else "fails"
    before, after = ([array for array in _numbers(run) if array.size] for run in (plain, nudged))
    if [array.shape for array in before] != [array.shape for array in after]:
        return "resizes"
    if oddities(nudged) - oddities(plain):
        return "jumps"
    scale = max((np.abs(array[np.isfinite(array)]).max(initial=0) for array in before), default=0)
    gap = max((np.nan_to_num(np.abs(a - b)).max() for a, b in zip(before, after, strict=True)), default=0)
    return "none" if gap <= _STILL * scale else "jumps" if gap > _JUMP * (scale or 1) else "follows"
