"""Holding results to the values that an exercise file prints in its cases."""

import numpy as np

from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.errors import GdbridgeError
from gdbridge.execution.wire import same_bits
from gdbridge.exercise.cases import entry_case
from gdbridge.judge.printed import NUMBER, Printed
from gdbridge.judge.wording import all_hold, element_name, number
from gdbridge.model.case import Case
from gdbridge.model.check import Check, Difference
from gdbridge.model.result import Result
from gdbridge.model.value import Array
from gdbridge.names import closest


def held_to_printed_values(result: Result, case: Case, loaded: LoadedExercise) -> Result:
    """Return a matching result with a further check for any printed value that the code does not give."""
    exercise = loaded.exercise
    if result.verdict != "match":
        return result
    entry = next((entry for entry in exercise.cases if entry.name == case.name), None)
    if (
        entry is None
        or result.causes
        or loaded.options.inputs
        or loaded.options.data
        or not (entry.printed or entry.table)
    ):
        return result
    if not same_bits(case.inputs, entry_case(exercise, entry).inputs):  # an input is held at its default
        return result
    place = f"{exercise.path}, case {entry.name}"
    is_own = (
        result.labels in ((loaded.first.label, "the Python"), (loaded.first.label,) * 2) and not loaded.options.trace
    )
    claims: list[tuple[int | None, str, list[str], list[Array]]] = []
    for name, text in entry.printed.items():
        # A field of a struct, or a value that a script prints, goes by its own short name.
        if found := [n for n in result.outputs if name in (n, n.rpartition(".")[2], n.partition("@")[0])]:
            pair = result.outputs[name if name in found else found[-1]]
            claims.append((None, name, _numbers(text, place), [value.ravel() for value in pair]))
        elif is_own:
            raise GdbridgeError(f"{place}: printed.{name} is no output. {closest(name, list(result.outputs))}")
    if is_own:
        claims += _table_claims(entry.table or "", result, exercise.steps or list(result.steps), place)
    for step, name, texts, sides in claims:
        if len(texts) != len(sides[0]):
            raise GdbridgeError(f"{place}: {len(texts)} numbers are printed for {name}, which has {len(sides[0])}.")
        for i, text in enumerate(texts):
            if wrong := [values[i].item() for values in sides if not Printed.read(text).holds(values[i])]:
                index = (i,) * (len(texts) > 1)
                where = element_name(name, index) + ("" if step is None else f" at step {step}")
                message = f"{place}: {where} is printed as {text}, but the code gives {number(wrong[0], 8)}."
                difference = Difference(step, name, index, wrong[0], float(text))
                return result.with_check(Check(f"printed {name}", "differs", message, difference))
    count = sum(len(texts) for _, _, texts, _ in claims)
    return result.with_remark(f" {all_hold(count)}") if count else result


def _numbers(text: str, place: str) -> list[str]:
    words = text.replace(";", " ").replace(", ", " ").strip("[] ").split()
    for word in words:
        if not NUMBER.fullmatch(word):
            raise GdbridgeError(f"{place}: the printed value {word!r} is not a number. Write it as 0.2667.")
    return words


def _table_claims(
    table: str, result: Result, names: list[str], place: str
) -> list[tuple[int | None, str, list[str], list[Array]]]:
    """Return what a printed table claims. A row is the step's number, then the elements of each step variable."""
    claims: list[tuple[int | None, str, list[str], list[Array]]] = []
    for row in filter(None, (_numbers(line, place) for line in table.splitlines())):
        step = int(row.pop(0)) if row[0].isdigit() else -1
        for name in names:
            series = (result.steps[name].reference, result.steps[name].candidate) if name in result.steps else ()
            if not series or not all(side.start <= step < side.stop for side in series):
                raise GdbridgeError(f"{place}: the table has a row for a step at which the code has no {name}.")
            values = [np.ravel(side.between(step, step + 1)) for side in series]
            width = len(row) if name == names[-1] else len(values[0])
            claims.append((step, name, row[:width], values))
            row = row[width:]
    return claims
