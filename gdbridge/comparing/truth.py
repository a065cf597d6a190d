"""Whether two sides are right, beyond agreeing: each is held against the exercise's truth."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from gdbridge.comparing.examine import examine
from gdbridge.comparing.expected import held_to_printed_values
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.execution.side import NOT_GIVEN, Side
from gdbridge.judge.comparison import Comparison, as_called
from gdbridge.model.case import Case
from gdbridge.model.check import Check
from gdbridge.model.correspondence import CONVENTIONS, Pins
from gdbridge.model.result import SIDES, Result

_CLOSE = 12  # digits
_judged: WeakKeyDictionary[Side, WeakKeyDictionary[Case, Result | None]] = WeakKeyDictionary()


def held_to_exercise(results: dict[Case, Result], comparison: Comparison, loaded: LoadedExercise) -> dict[Case, Result]:
    """Return the results with each side also checked against the exercise's truth, and against its printed values."""
    authority = loaded.truth or (None if comparison.reference.declared else loaded.reference)
    if authority:
        cases = [case for case, result in results.items() if result.verdict != "error"]
        first = _against(authority, comparison.reference, cases, comparison, loaded)
        inferred = {case: found for case in cases if (found := _inferred(results[case], first[case], comparison))}
        doubtful = [case for case in cases if case not in inferred]
        second = inferred | _against(authority, comparison.candidate, doubtful, comparison, loaded)
        results = results | {c: _merged(results[c], first[c], second[c], comparison) for c in cases}
    return {case: held_to_printed_values(result, case, loaded) for case, result in results.items()}


def _inferred(result: Result, first: Result | None, comparison: Comparison) -> Result | None:
    """Return the candidate's result against the truth, if it follows from the reference's, or else None.

    What agrees closely with the exercise's own, right code is right, and what differs from it is wrong. Other code
    may return less than the truth, and so vouches for nothing.
    """
    if not (first and comparison.reference.declared and first.verdict == "match") or len(comparison.cases) == 1:
        return None
    if result.verdict == "differ" and comparison.reference.trusted:
        return result
    if (result.digits or 0) < _CLOSE or (first.digits or 0) < _CLOSE or result.causes or result.verdict != "match":
        return None
    return replace(first, digits=min(result.digits or 0, first.digits or 0))


def _against(
    authority: Side, side: Side, cases: list[Case], pair: Comparison, loaded: LoadedExercise
) -> dict[Case, Result | None]:
    """Return a side's results against the truth, or None where that has no answer, as for very large inputs."""
    memory = _judged.setdefault(side, WeakKeyDictionary())
    new = [case for case in cases if case not in memory]
    known = [case for case, run in zip(new, authority.plain(new), strict=True) if run.outputs]
    memory.update(dict.fromkeys(new))
    if known:
        comparison = as_called(authority, side, known, pair.inputs, _pins(authority, side, known[0], pair, loaded))
        # A trusted reference has already had its differences from this side diagnosed.
        is_diagnosed = pair.reference.trusted and set(side.options.accept) <= set(CONVENTIONS)
        memory.update(zip(known, comparison.judge(known), strict=True) if is_diagnosed else examine(comparison, loaded))
    return {case: memory[case] for case in cases}


def _pins(authority: Side, side: Side, case: Case, pair: Comparison, loaded: LoadedExercise) -> Pins:
    """Return the pins under which a side meets the truth. They allow whatever conventions the pair itself rests on."""
    said, own = pair.correspondence.pins, loaded.own_pins
    pins = said if pair.reference.declared else replace(own, ignore=(*said.ignore, *own.ignore))
    unanswered = [name for name, value in authority.plain([case])[0].outputs.items() if value is NOT_GIVEN]
    accept = said.accept | pair.correspondence.conventions
    maps = (*pins.map, *pair.correspondence.guesses) * (side is pair.candidate)
    return replace(pins, accept=accept, ignore=(*pins.ignore, *unanswered), map=maps)


def _merged(result: Result, first: Result | None, second: Result | None, comparison: Comparison) -> Result:
    if first is None or second is None:
        return replace(result, notes=(*result.notes, "The high-precision truth is not available for this input."))
    both = first, second
    true_digits = {role: each.digits for role, each in zip(SIDES, both, strict=True)}
    result = replace(result, extra={**result.extra, "true_digits": true_digits})
    if wrong := [which for which, each in enumerate(both) if each.verdict == "differ"]:
        result = _blamed(result, both, wrong, comparison)
    elif result.verdict == "match" and (doubt := next((each for each in both if each.verdict == "unsure"), None)):
        result = result.with_check(
            Check("truth", "undecided", f"The sides agree, but may not be right. {doubt.message}")
        )
    elif result.verdict == "match" and not result.causes and second.causes:  # a shared mistake, accepted
        causes = tuple(replace(cause, side="both") for cause in second.causes)
        result = replace(result, causes=causes).with_remark(
            f" Both differ from {first.labels[0]} only by what is accepted."
        )
    return result.with_remark(_digits_right(result, both, comparison.labels))


def _blamed(result: Result, both: tuple[Result, Result], wrong: list[int], comparison: Comparison) -> Result:
    authority = both[0].labels[0]
    blame = "Both sides are wrong" if len(wrong) == 2 else f"{comparison.sides[wrong[0]].subject} is wrong"
    # Each side's own mistakes, found against the authority; one that both make is said once.
    found = {(which, cause.id): cause for which in wrong for cause in both[which].causes}
    named = {cause.id for cause in result.causes}
    further = {
        name: replace(cause, side="both" if (1 - which, name) in found else SIDES[which])
        for (which, name), cause in found.items()
        if name not in named
    }
    causes = (*result.causes, *further.values())
    if result.verdict == "differ":
        is_obvious = comparison.reference.trusted and wrong == [1]
        return result if is_obvious else replace(result, causes=causes).with_remark(f" {blame}, going by {authority}.")
    shown = both[wrong[-1]]
    why = "though they agree" if result.verdict == "match" and not result.causes else f"going by {authority}"
    check = Check("truth", "differs", f"{blame}, {why}. {shown.message}", shown.first_difference)
    return replace(shown, remark="", causes=causes, notes=result.notes, extra=result.extra).with_check(check)


def _digits_right(result: Result, both: tuple[Result, Result], labels: tuple[str, str]) -> str:
    """Return a sentence on how many digits each side has right. A plain mistake has none worth counting."""
    first, second = (None if each.digits is None else int(each.digits) for each in both)
    is_mistake = any(cause.id not in ("ill-conditioned", "single-precision") for cause in result.causes)
    if (
        first is None
        or second is None
        or is_mistake
        or result.if_accepted
        or (result.verdict == "differ" and not result.causes)
    ):
        return ""
    if first == second:
        return f" Against {both[0].labels[0]}, both have {first} digits right."
    return f" Against {both[0].labels[0]}, {labels[0]} has {first} digits right and {labels[1]} has {second}."
