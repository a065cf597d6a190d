"""One side's recorded run, with what goes into each event and what comes out of it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdbridge.diagnose.fingerprints import Key, Numbers, Pool, key_of, telling
from gdbridge.execution.events import Event, Log
from gdbridge.languages.statements import RecordedStatement
from gdbridge.model.value import Array


class Operand(NamedTuple):
    """What a statement uses of a variable, with the whole variable and the event that set it."""

    name: str
    value: Array
    held: Array
    writer: Event
    is_used: bool = True  # or else only its size is asked, or something is stored in it

    @property
    def is_picked(self) -> bool:
        return self.value is not self.held


class Facts:
    """What goes into one event and what comes out of it. Each is worked out when it is first needed."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.is_store = event.statement.kind == "store" and any(value.size for value in event.writes.values())
        self.shows = event.statement.kind in ("show", "store") and not self.is_store  # it prints or plots

    @cached_property
    def operands(self) -> list[Operand]:
        return list(_operands(self.event))

    @cached_property
    def parts(self) -> list[Array]:
        """The results of the operations and calls in it."""
        return [part.value for part in self.event.parts if part.value.size and not part.picked]

    @cached_property
    def values(self) -> list[Array]:
        """What it leaves in its variables, returns or shows."""
        if self.shows:
            shown = [*self.parts, *(each.value for each in self.operands if each.is_used and each.value.size)]
            return [value for value in shown if telling([value])] or shown
        return [value for value in (*self.event.writes.values(), self.event.result) if value.size]

    @cached_property
    def pieces(self) -> list[Array]:
        """Its values, or of a store the elements that it has changed or added."""
        if not self.is_store:
            return self.values
        before = {name: read.value for name, read in self.event.reads.items()}
        return [_changed(value, before.get(name, np.zeros(0))) for name, value in self.event.writes.items()]

    @property
    def is_room(self) -> bool:
        """Whether it makes an array of zeros, to be filled in."""
        is_blank = len(self.values) == 1 and self.values[0].size > 1 and not self.values[0].any()
        return is_blank and self.event.statement.kind == "assign" and not self.consumed

    @cached_property
    def made(self) -> Numbers:
        return telling(self.pieces)

    @cached_property
    def consumed(self) -> Numbers:
        return telling(each.value for each in self.operands if each.is_used)

    @cached_property
    def scale(self) -> float:
        """The largest number that it works with, which says what rounding can leave of a difference."""
        arrays = (*self.parts, *(each.value for each in self.operands if each.is_used))
        return max((x for array in arrays if np.isfinite(x := np.abs(array).max(initial=0))), default=0)


def _operands(event: Event) -> Iterator[Operand]:
    for name, (held, writer) in event.reads.items():
        picks = [part.value for part in event.parts if part.picked == name and part.value.size]
        yield from (Operand(name, value, held, writer) for value in picks)
        if name in event.statement.whole or name in event.writes or not picks:
            yield Operand(name, held, held, writer, name in event.statement.whole)
    for each in event.returns:
        yield from _operands(each) if each.statement.hands_back else [Operand("", each.result, each.result, each)]


def _changed(value: Array, before: Array) -> Array:
    is_kept = (
        (value == before) | (np.isnan(value) & np.isnan(before))
        if value.shape == before.shape
        else np.isin(value, before)
    )
    return np.extract(~is_kept, value)


@np.errstate(all="ignore")
def _direction(value: Array) -> Key:
    return key_of(value / value.flat[np.abs(value).argmax()])


class Trace:
    """The events of one run. It `is_cut` if the run went on after the record was full."""

    def __init__(self, log: Log) -> None:
        self.events, self.marks, self.is_cut = log
        self.facts = {event: Facts(event) for event in self.events}
        self._like: dict[tuple[object, int], set[Key]] = {}
        self._keys: dict[int, tuple[Key, Array]] = {}  # holding the array keeps its id from being used again

    def key(self, value: Array) -> Key:
        """Return the key of a value, which is worked out once."""
        if id(value) not in self._keys:
            self._keys[id(value)] = key_of(value), value
        return self._keys[id(value)][0]

    def keys(self, values: Iterable[Array]) -> set[Key]:
        return set(map(self.key, values))

    @cached_property
    def runs(self) -> dict[RecordedStatement, list[Event]]:
        """The events of each statement that has run."""
        found = defaultdict(list)
        for event in self.events:
            found[event.statement].append(event)
        return dict(found)

    @cached_property
    def readers(self) -> dict[Event, list[Event]]:
        """The events that read what each has set or returned."""
        found = defaultdict(list)
        for event in self.events:
            for writer in {*(read.writer for read in event.reads.values()), *event.returns}:
                found[writer].append(event)
        return dict(found)

    @cached_property
    def exits(self) -> dict[Event, Event]:
        """For each event, the last test before it in its function that could have ended a loop or the function."""
        found: dict[Event, Event] = {}
        latest: dict[Event | None, Event] = {}
        for event in self.events:
            if event.call in latest:
                found[event] = latest[event.call]
            if event.statement.kind == "test" and event.statement.exits:
                latest[event.call] = event
        return found

    @cached_property
    def first_with(self) -> dict[float, Event]:
        """The first event in which each telling number turns up."""
        return {
            number: event
            for event in reversed(self.events)
            for number in (*self.facts[event].made, *telling(part.value for part in event.parts))
        }

    def is_new(self, event: Event, numbers: Numbers) -> bool:
        """Return whether any of these numbers first turns up in this event."""
        return any(self.first_with.get(number) is event for number in numbers)

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.first_with)

    @cached_property
    def _by_count(self) -> dict[int, list[Array]]:
        found = defaultdict(list)
        for event in self.events:
            for value in (*event.writes.values(), event.result, *(part.value for part in event.parts)):
                found[int(np.count_nonzero(value))].append(value)
        return found

    def has(self, value: Array) -> bool:
        """Return whether a value is among those recorded."""
        return self.key(value) in self._among_like(value, self.key)

    def has_multiple_of(self, value: Array) -> bool:
        return _direction(value) in self._among_like(value, _direction)

    def _among_like(self, value: Array, key: Callable[[Array], Key]) -> set[Key]:
        """Return the keys of the recorded arrays that have as many numbers other than 0 as this one."""
        if (key, count := int(np.count_nonzero(value))) not in self._like:
            self._like[key, count] = set(map(key, {id(each): each for each in self._by_count[count]}.values()))
        return self._like[key, count]

    @cached_property
    def sizes(self) -> set[int]:
        return {value.size for event in self.events for value in event.writes.values()}

    @cached_property
    def computed(self) -> set[Key]:
        """The results of all operations and calls."""
        return self.keys(part for facts in self.facts.values() for part in facts.parts)

    @cached_property
    def written(self) -> set[Key]:
        """The values that the statements leave in variables, or return."""
        setting = (event for event in self.events if event.statement.kind in ("assign", "store", "return"))
        return self.keys(value for event in setting for value in self.facts[event].values)

    @cached_property
    def counters(self) -> set[str]:
        """The variables that may be indices, since they stand in one or count up or down."""
        counting = (
            m.variable for m in self.marks if m.role == "write" and (m.statement.kind == "pass" or m.statement.counts)
        )
        return {*counting, *(name for mark in self.marks for name in mark.statement.indices)}

    @cached_property
    def _writes(self) -> dict[Event | None, dict[str, list[Event]]]:
        """The events that set each variable of each call."""
        found: dict[Event | None, dict[str, list[Event]]] = defaultdict(lambda: defaultdict(list))
        for event in self.events:
            for name in event.writes:
                found[event if event.statement.kind == "enter" else event.call][name].append(event)
        return found

    def variables_at(self, event: Event) -> dict[str, Array]:
        """Return the variables of an event's function as it begins."""
        return {
            name: writers[at - 1].writes[name]
            for name, writers in self._writes[event.call].items()
            if (at := bisect_left(writers, event.time, key=lambda writer: writer.time))
        }

    def is_overwritten(self, statement: RecordedStatement) -> bool:
        """Return whether a statement runs once, and its variables are set again before anything reads them."""
        runs = self.runs.get(statement, [])
        if statement.kind != "assign" or len(runs) != 1 or runs[0] in self.readers:
            return False
        return all(self._writes[runs[0].call][name][-1] is not runs[0] for name in runs[0].writes)
