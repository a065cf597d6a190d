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
class ComparedExample:
    """An example whose printed values have been compared with the code's.

    `printed` holds all its slots that have a numeral, and `stale` holds those among them that are wrong.
    """

    case: Case
    values: Values
    printed: list[tuple[Slot, Numeral]]
    stale: list[tuple[Slot, Numeral]]


def explain(loaded: LoadedExercise, examples: Sequence[ComparedExample]) -> dict[ComparedExample, tuple[Cause, ...]]:
    """Return the likely causes of each example's stale values, or no causes where none fits.

    A cause that accounts for every printed value is preferred to one that accounts only for the stale ones.
    """
    found: dict[ComparedExample, tuple[Cause, ...]] = {}

    def without_cause() -> list[ComparedExample]:
        return [example for example in examples if example not in found]

    found |= {s: _causes("truncated") for s in examples if all(_is_cut(f, s.values.at(x)) for x, f in s.printed)}
    found |= {s: _causes("rounded-rows") for s in _worked_by_hand(loaded, without_cause())}
    found |= dict(_known_mistakes(loaded, without_cause()))
    found |= {s: _causes("step-numbering") for s in without_cause() if _is_shifted(s, 1) or _is_shifted(s, -1)}
    return found | {example: _slips(example) for example in without_cause()}


def _causes(*ids: str) -> tuple[Cause, ...]:
    return tuple(Cause(name, "candidate", MESSAGES[name]) for name in ids)


def _is_cut(numeral: Numeral, value: complex | None) -> bool:
    return value is not None and numeral.is_cut_from(value)


def _is_shifted(example: ComparedExample, shift: int) -> bool:
    """Return whether the printed values would be right if `shift` were added to each step number."""
    stepped = [(slot, numeral) for slot, numeral in example.printed if slot.step is not None]
    moved = [(numeral, example.values.at(slot, (slot.step or 0) + shift)) for slot, numeral in stepped]
    known = [(numeral, value) for numeral, value in moved if value is not None]
    is_evidence = len(known) >= 2 and all(slot.step is not None for slot, _ in example.stale)
    return is_evidence and 2 * len(known) >= len(moved) and all(numeral.holds(value) for numeral, value in known)


def _slips(example: ComparedExample) -> tuple[Cause, ...]:
    """Return "truncated", "typo" or both if every stale value is one of those slips, and otherwise no causes."""
    is_rare = 3 * len(example.stale) <= len(example.printed) or len(example.stale) == 1
    kinds = []
    for slot, numeral in example.stale:
        value = example.values.at(slot)
        if _is_cut(numeral, value):
            kinds.append("truncated")
        elif is_rare and value is not None and _is_typo(numeral, value.real):
            kinds.append("typo")
        else:
            return ()
    return _causes(*dict.fromkeys(kinds))


def _is_typo(numeral: Numeral, value: float) -> bool:
    """Return whether the numeral looks like the value mistyped.

    That is, one character is wrong, missing or extra, two are swapped, or the point is misplaced. A numeral of fewer
    than three significant digits never counts, since almost any wrong value would pass.
    """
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


def _known_mistakes(
    loaded: LoadedExercise, examples: list[ComparedExample]
) -> Iterator[tuple[ComparedExample, tuple[Cause, ...]]]:
    """Yield each example whose printed values all come from one of the exercise's known mistakes, with that cause."""
    cases = list(dict.fromkeys(example.case for example in examples))
    for mistake, its_runs in loaded.replays.runs(cases) if loaded.replays and examples else ():
        unexplained, runs = [], dict(zip(cases, its_runs, strict=True))
        for example in examples:
            run = runs[example.case]
            arrays = {name: value for name, value in run.outputs.items() if isinstance(value, np.ndarray)}
            names = match_names(example.values.outputs, arrays)
            replay = Values(run.steps, {name: arrays[own] for name, own in names.items()}, example.case.inputs)
            if not run.error and all(numeral.holds(replay.at(slot)) for slot, numeral in example.printed):
                message = f"Every printed value is what you get from code that {mistake.message}"
                yield example, (Cause(mistake.cause, "candidate", message),)
            else:
                unexplained.append(example)
        if not (examples := unexplained):
            return


def _worked_by_hand(loaded: LoadedExercise, examples: list[ComparedExample]) -> list[ComparedExample]:
    """Return the examples whose errors come from working on with rounded values.

    In these, every stale value is one step on from the printed row before it, or follows from its own row.
    """
    restarts = {example: _restarts(loaded, example) for example in examples}
    cases = [case for rows in restarts.values() for case in rows.values()]
    runs = dict(zip(cases, loaded.python.runs(cases), strict=True))

    def follows(example: ComparedExample, slot: Slot, numeral: Numeral) -> bool:
        is_state = slot.variable in state_inputs(example.case, example.values.steps)
        starts = [(restarts[example].get((slot.step or 0) - back), back) for back in ((1,) if is_state else (1, 0))]
        return slot.step is not None and any(
            case and numeral.holds(Values(runs[case].steps, {}).at(slot, back)) for case, back in starts
        )

    return [
        example
        for example in examples
        if all(follows(example, *pair) for pair in example.stale)
        # Had a row been mistyped, the rows below it would be right without following from it.
        and all(follows(example, slot, f) for slot, f in example.printed if (slot.step or 0) - 1 in restarts[example])
    ]


def _restarts(loaded: LoadedExercise, example: ComparedExample) -> dict[int, Case]:
    """Return, for each row that prints the whole state, the case that takes one step from it."""
    case, count = example.case, step_count(loaded.kinds)
    state = state_inputs(case, example.values.steps)
    sizes = {name: case.arrays[name].size for name in state.values()}
    rows: dict[int, dict[str, Array]] = {}
    for slot, numeral in example.printed:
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
