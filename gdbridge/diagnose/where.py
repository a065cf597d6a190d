"""Recording both sides on a failing case, and saying at which lines they part."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gdbridge.correspond.alignment import outputs_agree
from gdbridge.diagnose.first_line import parting
from gdbridge.diagnose.traces import Trace, outcome
from gdbridge.execution.events import Event
from gdbridge.execution.side import together
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case, step_count
from gdbridge.model.check import Difference
from gdbridge.model.result import Line, Shown, Where
from gdbridge.model.value import Array, is_whole, with_floats

_BLUR = 0.03  # the most by which an input is changed, relative


def find_where(comparison: Comparison, case: Case, difference: Difference) -> Where | None:
    """Return where the sides first part on a case, or None if the records single out no line."""
    count = step_count(comparison.kinds)
    if count and difference.step is not None and case.arrays[count].item() > difference.step + 10:
        case = case.changed({count: np.full((1, 1), difference.step + 2.0)})
    for trial in dict.fromkeys([_blurred(comparison, case), case]):
        (a, ours), (b, theirs) = together(*(partial(side.events, trial) for side in comparison.sides))
        if trial is case or not (a.error or b.error or outputs_agree(comparison.correspondence, a, b)):
            break
    if not (ours and theirs):
        return None
    is_step = difference.step is not None
    traces = [
        Trace(events, set(_variables(comparison, case, difference, side)), is_step)
        for side, events in enumerate((ours, theirs))
    ]
    found = parting(traces[0], traces[1])
    if not (found.own or found.other):
        return None
    lines = [_line(event) if event else None for event in found]
    return Where(lines[0], lines[1], _last_agreed(traces[1], found.other), trial.inputs if trial is not case else None)


def _blurred(comparison: Comparison, case: Case) -> Case:
    """Return the case with its numbers changed a little, since round ones agree by chance.

    Equal numbers stay equal, and 0 and 1 stay, so that a symmetric matrix or a column of ones is kept.
    """

    def blurred(array: Array) -> Array:
        changed: Array = array * (1 + _BLUR * np.sin(1000 * np.abs(np.nan_to_num(array, posinf=0, neginf=0))))
        return (
            np.where(
                np.abs(array) == 1, array, np.array([float(f"{x:.4g}") for x in changed.flat]).reshape(array.shape)
            )
            if np.isrealobj(array) and array.size < 5000
            else array
        )

    if not all(side.program.entry.outputs for side in comparison.sides):
        return case  # there would be no telling whether they still differ
    shifted = {
        binding.input for calling in comparison.correspondence.callings for binding in calling.bindings if binding.shift
    }
    kept = {name for name, kind in comparison.kinds.items() if kind == "count"} | shifted
    is_round = [
        name
        for name, array in case.arrays.items()
        if name not in kept and is_whole(array * 4) and np.abs(array).max(initial=0) > 1
    ]
    return case.changed({name: with_floats(case.inputs[name], blurred) for name in is_round}) if is_round else case


def _variables(comparison: Comparison, case: Case, difference: Difference, side: int) -> Iterator[str]:
    """Yield a side's variables that stand behind the result which differs."""
    links, run = comparison.correspondence, comparison.sides[side].plain([case])[0]
    if difference.step is not None:
        yield from (
            name
            for link in links.steps
            if link.name == difference.variable
            for name in (link.reference, link.candidate)[side]
        )
    for link in links.outputs:
        if str(link.reference) == difference.variable.partition("(")[0].partition(".")[0].partition("{")[0]:
            yield from map(run.variable_of, (link.reference, link.candidate)[side].names)


def _line(event: Event) -> Line:
    statement, source = event.statement, event.statement.source
    text = source.text.split("\n")[statement.line - 1 : statement.last_line]
    return Line(source.path, statement.line, source.place(statement.line), "\n".join(text), _shown(event))


def _shown(event: Event) -> Shown | None:
    kind = event.statement.kind
    if kind in ("test", "while"):
        return Shown("the test", "true" if outcome(event) else "false")
    if kind == "for":
        return Shown("the number of passes", event.result) if event.result.size else None
    values = [*event.writes.items(), ("the value", event.result), *(("the value", part) for part in event.parts[::-1])]
    return next((Shown(name, value) for name, value in values if value.size), None)


def _last_agreed(trace: Trace, event: Event | None) -> Line | None:
    """Return the candidate's last statement before this one whose value the reference computes too."""
    before = trace.events[: event.time] if event else []
    agreeing = (
        each
        for each in reversed(before)
        if each.writes and each.statement.kind in ("assign", "store") and trace.twin(each)
    )
    return next(map(_line, agreeing), None)
