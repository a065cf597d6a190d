"""Turning the log of a recorded run into events: each statement as it ran once, with where its values came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdbridge.languages.statements import Mark, RecordedStatement
from gdbridge.model.value import Array, Value, element_count

LIMITS = 8_000, 5_000, 300_000  # the values that are logged, the numbers in one value, and the numbers in all


class Read(NamedTuple):
    """A variable as a statement found it, with the event that set it last."""

    value: Array
    writer: "Event"


class Part(NamedTuple):
    """The value of a part of a statement's expression. If it is some elements of a variable, that is `picked`."""

    value: Array
    picked: str
    reads: frozenset[str]


@dataclass(eq=False)
class Event:
    """One statement as it ran once."""

    statement: RecordedStatement
    reads: dict[str, Read] = field(default_factory=dict)
    control: "Event | None" = None  # the test or the pass that it ran under
    call: "Event | None" = None  # the one that entered its function
    caller: "Event | None" = None  # of such an event: the statement that made the call
    parts: list[Part] = field(default_factory=list)
    writes: dict[str, Array] = field(default_factory=dict)
    result: Array = field(default_factory=lambda: np.zeros(0))  # of a test, a return or a loop's length
    returns: list["Event"] = field(default_factory=list)  # of the functions that it called
    time: int = 0  # its place among the events, which are in the order in which they ended

    @property
    def outcome(self) -> bool:
        """Whether a test holds."""
        return bool(self.result.size and self.result.all())

    @property
    def ends(self) -> bool | None:
        """Whether a test ends its loop or its function, or None if it is not of that sort."""
        return not self.outcome if self.statement.kind == "while" else self.outcome if self.statement.exits else None

    @property
    def controls(self) -> Iterator["Event"]:
        """The tests, passes and loops that it runs under, the innermost first, through its callers too."""
        event: Event | None = self
        while event:
            if event.control:
                yield event.control
            event = event.control or (event.call and event.call.caller)

    @cached_property
    def depth(self) -> int:
        """How many loops it runs in."""
        return sum(each.statement.kind in ("pass", "while") for each in self.controls)


class Log(NamedTuple):
    """The events of one run, and the marks of all the statements that could have run."""

    events: Sequence[Event] = ()
    marks: Sequence[Mark] = ()
    is_cut: bool = False  # the run went on after the record was full


@dataclass
class _Call:
    """One call of a function that is under way."""

    entry: Event | None = None
    variables: dict[str, Read] = field(default_factory=dict)
    latest: dict[RecordedStatement, Event] = field(default_factory=dict)
    running: Event | None = None  # the statement that has begun and not ended
    returns: list[Event] = field(default_factory=list)  # of calls that ended before that statement logged anything
    entries: list[Event] = field(default_factory=list)  # of those calls


def is_full(values: Sequence[Value]) -> bool:
    """Return whether a log has reached a limit, at which its run is ended."""
    return len(values) >= LIMITS[0] or sum(map(element_count, values)) > LIMITS[2]


def events_in(numbers: Array, values: Sequence[Value], marks: Sequence[Mark]) -> list[Event]:
    """Return the events of a log. Raises ValueError or IndexError if it is malformed."""
    events: list[Event] = []
    calls = [_Call()]
    latest: dict[str, Read] = {}  # in any function, for globals, attributes and the variables of an enclosing function
    for number, logged in zip(numbers.ravel().tolist(), values, strict=True):
        statement, role, name, reads = marks[int(number)]
        value = logged if isinstance(logged, np.ndarray) and logged.dtype != object else np.zeros(0)
        if role == "leave":
            del calls[max(1, len(calls) - 1) :]
            continue
        if statement.kind == "enter" and not (calls[-1].running and calls[-1].running.statement is statement):
            calls.append(_Call())
        call = calls[-1]
        if call.running is None or call.running.statement is not statement:
            call.running = _begun(statement, call, latest)
        event = call.running
        if role == "part":
            is_array = name in event.reads and event.reads[name].value.size  # and not a function that is called
            event.parts.append(Part(value, name if is_array else "", reads))
        elif role == "write":
            event.writes[name] = value
        else:
            event.result, event.time, call.running, call.latest[statement] = value, len(events), None, event
            events.append(event)
            call.entry = event if statement.kind == "enter" else call.entry
            _attach_calls(event, call)
            written = {name: Read(value, event) for name, value in event.writes.items()}
            latest |= written
            call.variables |= {name: read for name, read in written.items() if "." not in name}
            if len(calls) > 1 and statement.kind in ("enter", "return"):
                (calls[-2].entries if statement.kind == "enter" else calls[-2].returns).append(event)
    return events


def _begun(statement: RecordedStatement, call: _Call, latest: dict[str, Read]) -> Event:
    found = ((name, call.variables.get(name) or latest.get(name)) for name in sorted(statement.reads))
    control = call.latest.get(statement.parent) if statement.parent else None
    return Event(statement, {name: read for name, read in found if read}, control, call.entry)


def _attach_calls(event: Event, call: _Call) -> None:
    """Give a statement that has ended the calls that it made. Only now is it sure which statement made them."""
    for entry in call.entries:
        entry.caller, entry.reads, entry.parts = event, event.reads, [part for part in event.parts if part.picked]
    event.returns, call.returns, call.entries = call.returns, [], []
