"""Adding variations to cases that match, since one input may match by luck.

Which structure the inputs must keep is asked of the code: each array is nudged, whole or in part, to see whether the
results follow, jump, fail or stay as they are.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from gdbridge.correspond.linking import both_plain
from gdbridge.exercise.variations import (
    VARIED_COUNT,
    Structure,
    is_evenly_spaced,
    is_sorted,
    is_symmetric,
    kept_by_default,
    neighbours,
    varied_cases,
    with_arrays,
)
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case
from gdbridge.model.run import Run
from gdbridge.model.value import Array, floats_in, is_whole

_NUDGE, _JUMP, _STILL = 1e-6, 1e-3, 1e-13  # relative
_FIXED: set[Structure] = {"value"}
_ASKED_LIMIT = 30  # arrays among the inputs; any further ones stay as they are
_BY_CHANCE = 4  # times as many variations where the results are whole numbers, which easily agree by chance
_BUDGET = 3.0  # seconds, that the variations of slow code are held to unless a number of them is asked for


def variations(comparison: Comparison, asked: int | None) -> tuple[list[Case], str]:
    """Return the variations that the reference accepts, of its smallest case, and a note on any that it does not."""
    sound = [
        c
        for c, run in zip(comparison.cases, comparison.reference.plain(comparison.cases), strict=True)
        if not run.error
    ]
    seconds = max(side.seconds for side in comparison.sides) / len(comparison.cases)
    count = min(VARIED_COUNT, max(1, int(_BUDGET / (seconds + 1e-9)))) if asked is None else asked
    if not (sound and count):
        return [], ""
    if (
        asked is None
        and count == VARIED_COUNT
        and all(map(is_whole, floats_in(comparison.reference.plain(sound)[0].outputs)))
    ):
        count *= _BY_CHANCE
    base = min(sound, key=lambda case: (not any(array.size > 1 for array in floats_in(case.inputs)), case.size))
    patience = 2 + 10 * seconds * (count + 4 * min(len(list(floats_in(base.inputs))), _ASKED_LIMIT))
    hasty = comparison.with_timeout(min(patience, comparison.reference.options.timeout))
    kept, seed = _needed(hasty, base), comparison.reference.options.seed
    trials = varied_cases(base, count, seed, kept) or list(islice(neighbours(base), count))
    accepted = _accepted(hasty, base, trials)
    if trials and not accepted:  # one input may have to stay in step with another, and spoil them all
        alone = ([own if i == j else _FIXED for j, own in enumerate(kept)] for i in range(len(kept)))
        accepted = _accepted(hasty, base, [case for each in alone for case in varied_cases(base, 2, seed, each)])[
            :count
        ]
    rejected = len(trials) - len(accepted)
    note = f"{rejected} of {len(trials)} variations are left out, since {comparison.reference.label} rejects them."
    return [replace(case, name=f"varied-{n}") for n, case in enumerate(accepted, 1)], note * bool(rejected > 0)


def _accepted(comparison: Comparison, base: Case, trials: Sequence[Case]) -> list[Case]:
    """Return the trials on which the reference runs, and gives numbers as finite and as real as on the base."""
    first, *runs = comparison.reference.plain([base, *trials])
    return [
        case for case, run in zip(trials, runs, strict=True) if not run.error and _oddities(run) <= _oddities(first)
    ]


def _oddities(run: Run) -> set[str]:
    arrays = list(floats_in(run.outputs))
    return {"infinite" for a in arrays if not np.isfinite(a).all()} | {"complex" for a in arrays if np.iscomplexobj(a)}


def _needed(comparison: Comparison, base: Case) -> list[set[Structure]]:
    """Return what each of a case's arrays must keep."""
    arrays = list(floats_in(base.inputs))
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
    is_setting = array.size == 1 and array.any() and moves == {"none"}  # such as a flag or a limit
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
    before, after = ([array for array in floats_in(run.outputs) if array.size] for run in (plain, nudged))
    if [array.shape for array in before] != [array.shape for array in after]:
        return "resizes"
    if _oddities(nudged) - _oddities(plain):
        return "jumps"
    scale = max((np.abs(array[np.isfinite(array)]).max(initial=0) for array in before), default=0)
    gap = max((np.nan_to_num(np.abs(a - b)).max() for a, b in zip(before, after, strict=True)), default=0)
    return "none" if gap <= _STILL * scale else "jumps" if gap > _JUMP * (scale or 1) else "follows"
