"""Recording both sides on a failing case, and saying at which lines they part."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.diagnose.fingerprints import telling
from gdbridge.diagnose.first_line import FirstLine, first_line
from gdbridge.diagnose.lines import line_of
from gdbridge.diagnose.search import Goal, Search, searched
from gdbridge.diagnose.traces import Trace
from gdbridge.errors import GdbridgeError
from gdbridge.execution.events import Event, Log
from gdbridge.execution.side import together
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case, step_count
from gdbridge.model.check import Difference
from gdbridge.model.result import Line, Where
from gdbridge.model.run import Run
from gdbridge.model.value import Array, floats_in

Place: TypeAlias = tuple[Path, int]

_BLUR = 1e-6  # about how much each input is changed, relative: too little to show, and far more than rounding
_UNCHANGED = 1e-3  # results that the blur moves further than this have taken another way
_SPARE_STEPS = 10


@dataclass(frozen=True)
class Parting:
    """What the records of one case show: the search of the reference's, and that of the candidate's."""

    case: Case
    searches: tuple[Search, Search]
    is_exact: bool  # the inputs were not blurred

    @cached_property
    def lines(self) -> list[FirstLine]:
        return [first_line(search) for search in self.searches]

    @cached_property
    def where(self) -> Where | None:
        ours, theirs = (tuple(filter(None, map(line_of, line.also))) for line in self.lines)
        where = self._where(self.lines[0].event, self.lines[1].event)
        return where and where._replace(also=(ours, theirs))

    def where_at(self, which: int, places: Collection[Place]) -> Where | None:
        """Return where the sides part, given that a change at these lines of one side is proved to mend it."""
        search = self.searches[which]
        if not (own := self._event_at(which, places)):
            return None
        other = self.lines[1 - which].event if own is self.lines[which].event else search.side.counterparts.get(own)
        return self._where(other, own) if which else self._where(own, other)

    def values_at(self, where: Where) -> Where:
        """Return the lines that another case has shown, with the values that they give in this one."""
        lines = (where.reference, where.candidate)
        events = [line and self._event_at(which, [(line.file, line.number)]) for which, line in enumerate(lines)]
        found = self._where(events[0], events[1]) if [*map(bool, events)] == [*map(bool, lines)] else None
        return found._replace(also=where.also) if found else where.without_values()

    def _event_at(self, which: int, places: Collection[Place]) -> Event | None:
        """Return the first event at these lines that is wrong, or else the first there."""
        search = self.searches[which]
        statements = {each for each, runs in search.trace.runs.items() if not _places(runs[:1]).isdisjoint(places)}
        events = [event for event in (self.lines[which].event, *sorted(search.wrong, key=lambda e: e.time)) if event]
        return next((event for event in (*events, *search.trace.events) if event.statement in statements), None)

    def _where(self, ours: Event | None, theirs: Event | None) -> Where | None:
        a, b = line_of(ours, theirs), line_of(theirs, ours)
        where = Where(a, b, self._last_agreed(theirs))
        # The harm of a missing copy, for one, shows only later.
        are_alike = a and b and a.shown and b.shown and a.shown.value == b.shown.value
        return where.without_values() if are_alike else where if a or b else None

    def _last_agreed(self, event: Event | None) -> Line | None:
        """Return the candidate's last statement before an event whose value the reference computes too."""
        side = self.searches[1].side
        before = reversed(side.trace.events[: event.time]) if event else ()
        agreeing = (
            e for e in before if e.statement.kind in ("assign", "store") and e.statement.computes and side.is_agreed(e)
        )
        return line_of(next(agreeing, None))

    def nearest(self, which: int) -> set[Place]:
        """Return a side's lines at which it parts, with those of the tests and loops around them."""
        events = [*filter(None, [self.lines[which].event]), *self.lines[which].also]
        return _places([*events, *(control for event in events for control in event.controls)])

    def doubtful(self, which: int) -> set[Place]:
        """Return a side's lines that the result which differs comes from, and that are not known to be right."""
        return _places(self.searches[which].doubtful)

    def not_run(self, which: int) -> set[Place]:
        """Return a side's lines that the case never reaches."""
        trace = self.searches[which].trace
        unused = {mark.statement for mark in trace.marks} - trace.runs.keys()
        every = {(each.source.path, line) for each in unused for line in range(each.line, each.last_line + 1)}
        return set() if trace.is_cut else every - _places(events[0] for events in trace.runs.values())


def _places(events: Iterable[Event]) -> set[Place]:
    """Return the lines of these events. A call's wrong argument is the caller's."""
    statements = {each.statement for event in events for each in (event, event.caller) if each}
    return {(each.source.path, line) for each in statements for line in range(each.line, each.last_line + 1)}


def find_parting(comparison: Comparison, case: Case, blurs: bool = True) -> Parting | None:
    """Record both sides on a case, and search the records. Return None unless they differ there, and both have one.

    If it `blurs`, the lines are surer, but the values are not quite those of the case.
    """
    result = comparison.judge([case])[0]
    if result.verdict != "differ":
        return None
    given, difference = case, result.first_difference
    count = step_count(comparison.kinds)
    if (
        difference
        and difference.step is not None
        and count
        and case.arrays[count].item() > difference.step + _SPARE_STEPS
    ):
        case = case.changed({count: np.full((1, 1), difference.step + 2.0)})
    try:
        runs = together(*(partial(side.plain, [case]) for side in comparison.sides))
        logs = None if runs[0][0].error or runs[1][0].error else _logs(comparison, case, blurs)
    except GdbridgeError:  # the code does not bear recording
        return None
    if logs is None or not all(log.events for log in logs[0]):
        return None
    is_step = difference is not None and difference.step is not None
    has_numbers = difference is not None and difference.reference is not None and difference.candidate is not None
    goals = [
        Goal(set(_variables(comparison, run, difference, which)), is_step, has_numbers)
        for which, [run] in enumerate(runs)
    ]
    return Parting(given, searched([Trace(log) for log in logs[0]], goals), logs[1])


def _logs(comparison: Comparison, case: Case, blurs: bool) -> tuple[list[Log], bool] | None:
    """Return both sides' records, if they end as the plain runs do, and whether their inputs are the case's own."""
    for trial in dict.fromkeys([_blurred(comparison, case) if blurs else case, case]):
        recorded = together(*(partial(side.recorded, trial) for side in comparison.sides))
        if all(
            log.is_cut or _ends_alike(run, side.plain([case])[0], trial is case)
            for side, (run, log) in zip(comparison.sides, recorded, strict=True)
        ):
            return [log for _, log in recorded], trial is case
    return None


def _ends_alike(recorded: Run, plain: Run, has_same_inputs: bool) -> bool:
    """Return whether a recorded run is like the plain one. What the code prints is not kept in it."""
    if recorded.error or plain.origins:
        return not recorded.error and has_same_inputs
    ours, theirs = (list(floats_in(run.outputs)) for run in (recorded, plain))
    return len(ours) == len(theirs) and all(map(_is_near, ours, theirs))


def _is_near(a: Array, b: Array) -> bool:
    return close(a, b, _UNCHANGED) or (a.shape == b.shape and np.allclose(a, b, atol=_UNCHANGED))


def _blurred(comparison: Comparison, case: Case) -> Case:
    """Return the case with its arrays of round numbers changed a little, since such numbers turn up by chance.

    Equal numbers stay equal, and 0 and 1 stay, so that a symmetric matrix or a column of ones is kept.
    """
    if any(side.plain([case])[0].origins for side in comparison.sides):
        return case  # there would be no telling whether it has taken another way
    bindings = (binding for calling in comparison.correspondence.callings for binding in calling.bindings)
    indices = {binding.input for binding in bindings if binding.shift}
    changed = {
        name: np.where(np.abs(array) == 1, array, array * (1 + _BLUR * (1 + np.sin(1000 * np.abs(array)) / 2)))
        for name, array in case.arrays.items()
        if name not in indices and array.size > 1 and not telling([array]) and np.abs(array).max() > 1
    }
    return case.changed(changed) if changed else case


def _variables(comparison: Comparison, run: Run, difference: Difference | None, which: int) -> Iterator[str]:
    """Yield a side's variables that stand behind the result which differs."""
    links, variable = comparison.correspondence, difference.variable if difference else ""
    if difference and difference.step is not None:
        steps = (link for link in links.steps if link.name == variable)
        yield from (name for link in steps for name in (link.reference, link.candidate)[which])
    whole = variable.partition("(")[0].partition(".")[0].partition("{")[0]
    for link in (link for link in links.outputs if str(link.reference) in (variable, whole)):
        yield from filter(None, map(run.variable_of, (link.reference, link.candidate)[which].names))
