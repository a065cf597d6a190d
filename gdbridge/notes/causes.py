"""Why printed values are off: cut short, worked from rounded rows, mistyped, or made by a known mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.judge.restart import one_step, state_inputs
from gdbridge.model.case import Case, step_count
from gdbridge.model.result import Cause
from gdbridge.model.value import Array
from gdbridge.names import match_names
from gdbridge.notes.numerals import Numeral
from gdbridge.notes.slots import Slot, Values

MESSAGES = {
    "truncated": "The digits are cut off rather than rounded. Round the last one.",
    "rounded-rows": "Each row follows from the rounded row above it, as when worked by hand, and the roundings add up.",
    "step-numbering": "The values are one step off. Step 0 is the start, and step k follows k updates.",
    "typo": "A slip of one digit, sign or point, among values that are right.",
}
_ROW_LIMIT = 500  # nobody works more by hand


@dataclass(frozen=True, eq=False)
class Suspect:
    """An example with stale values. `printed` holds all its slots that have a numeral."""

    case: Case
    values: Values
    printed: list[tuple[Slot, Numeral]]
    stale: list[tuple[Slot, Numeral]]


def explain(loaded: LoadedExercise, suspects: Sequence[Suspect]) -> dict[Suspect, tuple[Cause, ...]]:
    """An account that fits every printed value is preferred to one that fits only the stale ones."""
    found: dict[Suspect, tuple[Cause, ...]] = {}

    def open_ones() -> list[Suspect]:
        return [suspect for suspect in suspects if suspect not in found]

    found |= {s: _causes("truncated") for s in suspects if all(_is_cut(f, s.values.at(x)) for x, f in s.printed)}
    found |= {s: _causes("rounded-rows") for s in _worked_by_hand(loaded, open_ones())}
    found |= dict(_known_mistakes(loaded, open_ones()))
    found |= {s: _causes("step-numbering") for s in open_ones() if _is_shifted(s, 1) or _is_shifted(s, -1)}
    return found | {suspect: _slips(suspect) for suspect in open_ones()}


def _causes(*ids: str) -> tuple[Cause, ...]:
    return tuple(Cause(name, "candidate", MESSAGES[name]) for name in ids)


def _is_cut(numeral: Numeral, value: complex | None) -> bool:
    return value is not None and numeral.is_cut_from(value)


def _is_shifted(suspect: Suspect, shift: int) -> bool:
    stepped = [(slot, numeral) for slot, numeral in suspect.printed if slot.step is not None]
    moved = [(numeral, suspect.values.at(slot, (slot.step or 0) + shift)) for slot, numeral in stepped]
    known = [(numeral, value) for numeral, value in moved if value is not None]
    is_evidence = len(known) >= 2 and all(slot.step is not None for slot, _ in suspect.stale)
    return is_evidence and 2 * len(known) >= len(moved) and all(numeral.holds(value) for numeral, value in known)


def _slips(suspect: Suspect) -> tuple[Cause, ...]:
    is_rare = 3 * len(suspect.stale) <= len(suspect.printed) or len(suspect.stale) == 1
    kinds = []
    for slot, numeral in suspect.stale:
        value = suspect.values.at(slot)
        if _is_cut(numeral, value):
            kinds.append("truncated")
        elif is_rare and value is not None and _is_typo(numeral, value.real):
            kinds.append("typo")
        else:
            return ()
    return _causes(*dict.fromkeys(kinds))


def _is_typo(numeral: Numeral, value: float) -> bool:
    """One character wrong, missing or extra, two swapped, or the point misplaced, in at least three digits."""
    printed = numeral.like(numeral.printed.value)
    if sum(map(str.isdigit, printed.lstrip("-0.,"))) < 3:
        return False
    for decimals in range(max(0, numeral.decimals - 1), numeral.decimals + 2):
        right = numeral.like(value, decimals)
        same = next((i for i, (x, y) in enumerate(zip(printed, right, strict=False)) if x != y), len(printed))
        a, b = printed[same:], right[same:]
        if a[1:] in (b[1:], b) or a == b[1:] or a[1::-1] + a[2:] == b or a.replace(".", "") == b.replace(".", ""):
            return True
    return False


def _known_mistakes(loaded: LoadedExercise, suspects: list[Suspect]) -> Iterator[tuple[Suspect, tuple[Cause, ...]]]:
    cases = list(dict.fromkeys(suspect.case for suspect in suspects))
    for mistake, its_runs in loaded.replays.runs(cases) if loaded.replays and suspects else ():
        unexplained, runs = [], dict(zip(cases, its_runs, strict=True))
        for suspect in suspects:
            run = runs[suspect.case]
            arrays = {name: value for name, value in run.outputs.items() if isinstance(value, np.ndarray)}
            names = match_names(suspect.values.outputs, arrays)
            replay = Values(run.steps, {name: arrays[own] for name, own in names.items()}, suspect.case.inputs)
            if not run.error and all(numeral.holds(replay.at(slot)) for slot, numeral in suspect.printed):
                message = f"Every printed value is what you get from code that {mistake.message}"
                yield suspect, (Cause(mistake.cause, "candidate", message),)
            else:
                unexplained.append(suspect)
        if not (suspects := unexplained):
            return


def _worked_by_hand(loaded: LoadedExercise, suspects: list[Suspect]) -> list[Suspect]:
    """Those whose every stale value is one step on from the printed row before, or follows from its own row."""
    restarts = {suspect: _restarts(loaded, suspect) for suspect in suspects}
    cases = [case for rows in restarts.values() for case in rows.values()]
    runs = dict(zip(cases, loaded.python.runs(cases), strict=True))

    def follows(suspect: Suspect, slot: Slot, numeral: Numeral) -> bool:
        is_state = slot.variable in state_inputs(suspect.case, suspect.values.steps)
        starts = [(restarts[suspect].get((slot.step or 0) - back), back) for back in ((1,) if is_state else (1, 0))]
        return slot.step is not None and any(
            case and numeral.holds(Values(runs[case].steps, {}).at(slot, back)) for case, back in starts
        )

    return [
        suspect
        for suspect in suspects
        if all(follows(suspect, *pair) for pair in suspect.stale)
        # Had a row been mistyped, the rows below it would be right without following from it.
        and all(follows(suspect, slot, f) for slot, f in suspect.printed if (slot.step or 0) - 1 in restarts[suspect])
    ]


def _restarts(loaded: LoadedExercise, suspect: Suspect) -> dict[int, Case]:
    """Return, for each row that prints the whole state, the case that takes one step from it."""
    case, count = suspect.case, step_count(loaded.kinds)
    state = state_inputs(case, suspect.values.steps)
    sizes = {name: case.arrays[name].size for name in state.values()}
    rows: dict[int, dict[str, Array]] = {}
    for slot, numeral in suspect.printed:
        if slot.step is not None and slot.variable in state and (*slot.index, 0)[0] < sizes[state[slot.variable]]:
            row = rows.setdefault(slot.step, {name: np.full(size, np.nan) for name, size in sizes.items()})
            row[state[slot.variable]][(*slot.index, 0)[0]] = numeral.printed.value
    if not count or len(rows) > _ROW_LIMIT:
        return {}
    return {
        step: one_step(case, count, row)
        for step, row in rows.items()
        if all(np.isfinite(v).all() for v in row.values())
    }
