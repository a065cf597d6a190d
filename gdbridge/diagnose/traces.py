"""One side's recorded run, with what is known of each event once it is held against the other side's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gdbridge.execution.events import Event
from gdbridge.model.value import Array

Numbers: TypeAlias = frozenset[float]
Key: TypeAlias = bytes

_RELATIVE = 1e-9
_CANCELLED = 1e-13  # of the largest operand: what rounding can leave of a difference
_ROUND_LIMIT = 1000


def telling(arrays: Iterable[Array]) -> Numbers:
    """Return the numbers that would not turn up by chance, as small whole numbers and halves do. NaN counts as Inf."""
    found: set[float] = set()
    for array in arrays:
        flat = array.ravel().tolist() if array.dtype.kind == "f" else array.ravel().copy().view(float).tolist()
        found.update(x if x == x else np.inf for x in flat if not (-_ROUND_LIMIT < x < _ROUND_LIMIT and x * 4 % 1 == 0))
    return frozenset(found)


@np.errstate(over="ignore")
def key_of(array: Array) -> Key:
    """Return what two arrays share if they hold the same numbers in the same order, but for unused room at the end."""
    flat: Array = np.nan_to_num(array.ravel("F")) + 0
    used = np.flatnonzero(flat)
    flat = flat[: used[-1] + 1 if used.size else 0]
    return (flat.astype(np.complex64) if flat.imag.any() else flat.real.astype(np.float32)).tobytes()


class Pool:
    """Numbers that can be searched for one that is equal but for rounding."""

    def __init__(self, numbers: Collection[float]) -> None:
        self.sorted = np.array(sorted({0.0, *numbers}))

    @np.errstate(invalid="ignore")
    def nearest(self, numbers: Collection[float], scale: float = 0) -> dict[float, float]:
        """Return each of the numbers that is here, with its twin."""
        wanted = np.fromiter(numbers, float, len(numbers))
        after = np.searchsorted(self.sorted, wanted).clip(max=len(self.sorted) - 1)
        low, high = self.sorted[(after - 1).clip(0)], self.sorted[after]
        twins = np.where(np.abs(low - wanted) < np.abs(high - wanted), low, high)
        allowed = np.where(np.isfinite(wanted), _RELATIVE * np.abs(wanted) + _CANCELLED * scale, 0)
        is_here = (
            (twins == wanted)
            | (np.abs(twins - wanted) <= allowed)
            | (np.abs(wanted - np.round(wanted)) <= allowed) & (np.abs(wanted) < _ROUND_LIMIT) & (scale > 0)
        )
        return dict(zip(wanted[is_here].tolist(), twins[is_here].tolist(), strict=True))

    def lacks(self, numbers: Numbers) -> Numbers:
        return numbers.difference(self.nearest(numbers))


class Facts:
    """The telling numbers that go into one event and come out of it."""

    def __init__(self, event: Event) -> None:
        whole = [read.value for name, read in event.reads.items() if name in event.statement.whole]
        self.consumed = telling([*whole, *(value for _, value in event.picks), *(e.result for e in event.returns)])
        self.parts = telling(event.parts)
        self.value = telling([*event.writes.values(), event.result])
        if event.statement.kind == "store":
            self.value -= telling(event.reads[name].value for name in event.writes if name in event.reads)
        elif event.statement.kind == "show":
            self.value = self.parts
        self.scale = max((abs(x) for x in (*self.consumed, *self.parts) if abs(x) < 1e15), default=0)


class Trace:
    """`names` are the variables behind the result that differs. If that `is_step`, the ends may still agree."""

    other: "Trace"

    def __init__(self, events: list[Event], names: Collection[str], is_step: bool) -> None:
        self.events, self.names, self.is_step = events, names, is_step
        self.facts = {event: Facts(event) for event in events}

    @cached_property
    def first_with(self) -> dict[float, Event]:
        """The first event in which each number turns up."""
        return {
            x: e
            for e in reversed(self.events)
            for x in (*self.facts[e].value, *self.facts[e].parts, *self.facts[e].consumed)
        }

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.first_with)

    @cached_property
    def written(self) -> set[Key]:
        """What the statements leave in their variables."""
        setting = (event for event in self.events if event.statement.kind in ("assign", "store", "return"))
        return {key_of(value) for event in setting for value in (*event.writes.values(), event.result)}

    @cached_property
    def _twins(self) -> dict[Event, dict[float, float]]:
        return {e: self.other.pool.nearest(f.value, f.scale) if f.value else {} for e, f in self.facts.items()}

    def unknown(self, event: Event) -> Numbers:
        """Return the numbers of an event's value that the other side never has."""
        return self.facts[event].value.difference(self._twins[event])

    def twin(self, event: Event) -> Event | None:
        """Return the other side's event that first has what an event has newly computed, if all of that is there."""
        new = self.facts[event].value - self.facts[event].consumed
        twins = (self.other.first_with.get(self._twins[event][x]) for x in new if self.first_with[x] is event)
        return None if self.unknown(event) else max(filter(None, twins), key=lambda twin: twin.time, default=None)

    def is_confirmed(self, event: Event) -> bool:
        """Return whether some statement of the other side leaves the very arrays that this event does."""
        return all(key_of(value) in self.other.written for value in event.writes.values() if value.size)

    @cached_property
    def suspects(self) -> list[Event]:
        """The events with a value that the other side never has, less those that lead to one which it has."""
        used_rightly: set[float] = set()
        found = []
        for event in reversed(self.events):
            unknown, is_state = self.unknown(event), self.is_step and not event.writes.keys().isdisjoint(self.names)
            if unknown and (is_state or not unknown <= used_rightly):
                found.append(event)
            elif unknown or self.twin(event):
                used_rightly |= self.facts[event].consumed
        return found[::-1]

    @cached_property
    def endings(self) -> list[Event]:
        """The events that give the result which differs."""
        setting = [
            event
            for event in self.events
            if not event.writes.keys().isdisjoint(self.names) and event.statement.kind != "enter"
        ]
        returned = {id(each) for event in self.events for each in event.returns}
        showing = [e for e in self.events if e.statement.kind in ("show", "return") and id(e) not in returned]
        return (
            setting + [e for e in showing if not e.reads.keys().isdisjoint(self.names)]
            if setting
            else showing or self.events[-1:]
        )

    def first_suspect(self, endings: Iterable[Event]) -> Event | None:
        """Return the first suspect that these events depend on."""
        behind = origins(endings)
        return next((event for event in self.suspects if event in behind), None)

    @cached_property
    def passes(self) -> dict[object, list[Event]]:
        """The event that starts each pass, for each run of a loop."""
        found: dict[object, list[Event]] = defaultdict(list)
        for event in self.events:
            if event.statement.kind == "pass" or (event.statement.kind == "while" and outcome(event)):
                found[run_of(event)].append(event)
        return found


def origins(events: Iterable[Event]) -> set[Event]:
    """Return these events and all that their values come from."""
    found = set(events)
    pending = list(found)
    while pending:
        event = pending.pop()
        new = {*(read.writer for read in event.reads.values()), *event.returns} - found
        found |= new
        pending += new
    return found


def outcome(test: Event) -> bool:
    return bool(test.result.size and test.result.all())


def run_of(start: Event) -> object:
    """Return what the passes of one run of a loop have in common."""
    return start.statement, start.control, start.call


def controls(event: Event | None) -> Iterator[Event]:
    """Yield the tests, passes and loops that an event runs under, the innermost first, through its callers too."""
    while event:
        if event.control:
            yield event.control
        event = event.control or (event.call and event.call.caller)
