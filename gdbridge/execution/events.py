"""Turning the log of a recorded run into events: each statement as it ran once, with where its values came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gdbridge.languages.statements import Mark, RecordedStatement
from gdbridge.model.value import Array, Value

LIMITS = 20_000, 5_000, 2_000_000  # the values that are logged, the numbers in one value, and the numbers in all


class Read(NamedTuple):
    """A variable as a statement found it, with the event that set it last."""

    value: Array
    writer: "Event"


@dataclass(eq=False)
class Event:
    statement: RecordedStatement
    reads: dict[str, Read] = field(default_factory=dict)
    control: "Event | None" = None  # the test or the pass that it ran under
    call: "Event | None" = None  # the one that entered its function
    caller: "Event | None" = None  # of such an event: the statement that made the call
    parts: list[Array] = field(default_factory=list)
    picks: list[tuple[str, Array]] = field(default_factory=list)
    writes: dict[str, Array] = field(default_factory=dict)
    result: Array = field(default_factory=lambda: np.zeros(0))  # of a test, a return or a loop's length
    returns: list["Event"] = field(default_factory=list)  # of the functions that it called
    time: int = 0  # its place among the events, which are in the order in which they ended


@dataclass
class _Call:
    """One call of a function that is under way."""

    entry: Event | None = None
    variables: dict[str, Read] = field(default_factory=dict)
    latest: dict[RecordedStatement, Event] = field(default_factory=dict)
    running: Event | None = None  # the statement that has begun and not ended
    returns: list[Event] = field(default_factory=list)  # of calls that ended before that statement logged anything
    entries: list[Event] = field(default_factory=list)  # of those calls


def events_in(numbers: Array, values: Sequence[Value], marks: Sequence[Mark]) -> list[Event]:
    """Return the events of a log. Raises ValueError or IndexError if it is malformed."""
    events: list[Event] = []
    calls = [_Call()]
    latest: dict[str, Read] = {}  # in any function, for globals, attributes and the variables of an enclosing function
    for number, logged in zip(numbers.ravel().tolist(), values, strict=True):
        statement, role, name = marks[int(number)]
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
            event.parts.append(value)
        elif role == "pick":
            event.picks.append((name, value))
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
    found = ((name, call.variables.get(name) or latest.get(name)) for name in statement.reads)
    control = call.latest.get(statement.parent) if statement.parent else None
    return Event(statement, {name: read for name, read in found if read}, control, call.entry)


def _attach_calls(event: Event, call: _Call) -> None:
    """Give a statement that has ended the calls that it made. Only now is it sure which statement made them."""
    for entry in call.entries:
        entry.caller, entry.reads = event, event.reads
    event.returns, call.returns, call.entries = call.returns, [], []
