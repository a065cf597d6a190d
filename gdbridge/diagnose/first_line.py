"""Finding the statement of one side at which it parts from the other, from what both have recorded.

A wrong statement mostly shows as the first to compute a number that the other side never has. It may instead have
taken a loop or a branch another way, left out a part of a formula, or put a right value in a wrong place. Each of
those shows only later, and is traced back from there.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gdbridge.diagnose.traces import Numbers, Pool, Trace, controls, key_of, origins, outcome, run_of, telling
from gdbridge.execution.events import Event

_MOVE_LIMIT = 200  # events that pass a value on, and are searched for the one that misplaced it


class Parting(NamedTuple):
    """Each side's event, if one can be singled out."""

    own: Event | None
    other: Event | None

    def turned(self) -> "Parting":
        return Parting(self.other, self.own)


def parting(reference: Trace, candidate: Trace) -> Parting:
    """Return the reference's and the candidate's first events that part."""
    reference.other, candidate.other = candidate, reference
    first = Parting(*(side.first_suspect(side.endings) for side in (reference, candidate)))
    control = _branch(reference, first) or _loop(reference, first)
    if not control and (turned := _loop(candidate, first.turned())):
        control = turned.turned()
    if control:
        inputs = Parting(
            *(e and (side.first_suspect([e]) or e) for side, e in zip((reference, candidate), control, strict=True))
        )
        first = inputs if inputs.own is not control.own and inputs.other is not control.other else control
    elif not (first.own or first.other):
        first = Parting(*(side.endings[-1] if side.endings else None for side in (reference, candidate)))
    return Parting(_origin(reference, first), _origin(candidate, first.turned()))


def _origin(side: Trace, first: Parting) -> Event | None:
    """Return the event that is behind a side's first wrong one, which may be that event itself."""
    event = _shortened(side, first) or _misplaced(side, first) or first.own
    while event and event.statement.kind == "enter":  # a wrong argument is the caller's
        event = event.caller
    return event if event and event.statement.line else None


def _inputs(side: Trace, event: Event | None) -> Numbers:
    return side.facts[event].consumed | side.facts[event].parts if event else frozenset()


def _shortened(side: Trace, first: Parting) -> Event | None:
    """Return the statement that stops at a part of the other side's formula, where the rest of it is never done."""
    if first.other is None or first.other.statement.kind in ("test", "while", "for"):
        return None
    theirs = Pool(_inputs(side.other, first.other))
    if first.own and not theirs.lacks(side.facts[first.own].consumed):
        return None
    parts, behind = Pool(side.other.facts[first.other].parts), origins([first.own] if first.own else side.endings)
    for event in reversed(side.events):
        value = side.facts[event].value
        if (
            event in behind
            and value
            and event.statement.kind != "enter"
            and not side.is_confirmed(event) | (event.statement.kind == "return")
        ):
            if not parts.lacks(value) and value - side.facts[event].consumed:
                return event
            if first.own is None and not theirs.lacks(value):
                return event
    return None


def _misplaced(side: Trace, first: Parting) -> Event | None:
    """Return the statement that gave a variable a value which the other side does not read in its place."""
    own, other = first
    if own is None or other is None:
        return None
    found = _strays(side, own, other)
    # A round number may be a size or an index that the other side has no need of, unless it has a stray one too.
    is_mirrored = bool(_strays(side.other, other, own)) or not (other.reads or other.statement.computes)
    return min((e for e, is_telling in found if is_telling or is_mirrored), key=lambda e: e.time, default=None)


def _strays(side: Trace, event: Event, other: Event) -> list[tuple[Event, bool]]:
    """Return the events that pass on to `event` a value that `other` lacks, each with whether that value is telling."""
    theirs = Pool(_inputs(side.other, other))
    keys = {
        key_of(value)
        for value in (*(read.value for read in other.reads.values()), *other.parts, *(v for _, v in other.picks))
    }
    found = []
    for name, read in event.reads.items():
        values = (
            [read.value] if name in event.statement.whole else [v for n, v in event.picks if n == name] or [read.value]
        )
        numbers = telling(values)
        is_shared = all(key_of(v) in keys for v in values) or (
            bool(numbers) and not theirs.lacks(numbers) and all(v.size == 1 for v in values)
        )
        if read.value.size and not is_shared:
            found += [(each, bool(numbers)) for each in _moves(side, read.writer, name)]
    return found


def _moves(side: Trace, writer: Event, name: str) -> Iterator[Event]:
    """Yield the events that a variable's value has come through, as far back as the other side lacks them."""
    pending = [(writer, name)]
    for event, variable in pending:
        kind, facts = event.statement.kind, side.facts[event]
        if (
            kind in ("pass", "enter")
            or len(pending) > _MOVE_LIMIT
            or key_of(event.writes[variable]) in side.other.written
        ):
            continue
        if kind == "store" or not facts.value - facts.consumed:
            yield event
            sources = [
                (read.writer, each)
                for each, read in event.reads.items()
                if read.value.size and (each == variable or kind != "store")
            ]
            pending += [source for source in sources if source not in pending]


def _loop(side: Trace, first: Parting) -> Parting | None:
    """Return the two loops' ends if a side's first wrong event is in a pass that the other side does not make."""
    starts = [each for each in controls(first.own) if each.statement.kind in ("pass", "while")]
    theirs = [each for each in controls(first.other) if each.statement.kind in ("pass", "while")]
    for depth, start in reversed(list(enumerate(starts))):
        passes = side.passes[run_of(start)]
        at = passes.index(start) if start in passes else 0
        matched = _matching_pass(side, passes[:at], len(starts) - depth)
        if matched:
            back, twin = matched
            its_passes = side.other.passes[run_of(twin)]
            if twin in its_passes and its_passes.index(twin) + back >= len(its_passes):
                return _exits(side, passes[at - 1], its_passes[-1])
        elif len(starts) == len(theirs) and _lengths(start, theirs[depth]) and not _tests(side, start):
            return Parting(start.control, theirs[depth].control)
    return None


def _matching_pass(side: Trace, earlier: list[Event], depth: int) -> tuple[int, Event] | None:
    """Return how many passes back a loop last computed what the other side does, and the other side's pass."""
    for event in reversed(side.events[earlier[0].time : earlier[-1].time + _MOVE_LIMIT * 5] if earlier else []):
        start = next((each for each in controls(event) if each in earlier), None) if side.facts[event].value else None
        if start and (twin := side.twin(event)):
            theirs = [each for each in controls(twin) if each.statement.kind in ("pass", "while")]
            if len(theirs) >= depth:
                return len(earlier) - earlier.index(start), theirs[-depth]
    return None


def _lengths(start: Event, other: Event) -> bool:
    """Return whether two passes belong to `for` loops that are set to make unlike numbers of them."""
    lengths = [each.control.result for each in (start, other) if each.statement.kind == "pass" and each.control]
    return len(lengths) == 2 and all(length.size == 1 for length in lengths) and lengths[0].item() != lengths[1].item()


def _tests(side: Trace, start: Event) -> list[Event]:
    """Return the tests that could have ended a loop in one pass, or right after it."""
    later = side.events[start.time + 1 :]
    stop = next(
        (i + 1 for i, each in enumerate(later) if each.statement is start.statement and each.call is start.call),
        len(later),
    )
    return [
        each
        for each in later[:stop]
        if (each.statement.exits and next((c for c in controls(each) if c.statement.kind != "test"), None) is start)
        or (each.statement is start.statement and each.statement.kind == "while")
    ]


def _exits(side: Trace, goes_on: Event, ends: Event) -> Parting:
    """Return what lets one side's loop go on after a pass, and what ends the other's."""
    own, theirs = _tests(side, goes_on), _tests(side.other, ends)
    ending = [test for test in theirs if outcome(test) == (test.statement.kind == "test")]
    if not ending:
        return Parting(
            goes_on.control if goes_on.statement.kind == "pass" else goes_on,
            ends.control if ends.statement.kind == "pass" else ends,
        )
    if len(own) <= 1:
        return Parting(own[0] if own else goes_on.control, ending[0])
    return Parting(own[min(theirs.index(ending[0]), len(own) - 1)], ending[0])


def _branch(side: Trace, first: Parting) -> Parting | None:
    """Return the first two tests that have the same numbers and go different ways, if the difference comes of that."""
    by_numbers: list[dict[object, list[Event]]] = [{}, {}]
    for tests, trace, suspect in zip(by_numbers, (side, side.other), first, strict=True):
        for event in trace.events[: suspect.time if suspect else None]:
            if event.statement.kind in ("test", "while") and trace.facts[event].consumed:
                tests.setdefault(frozenset(f"{x:.8g}" for x in trace.facts[event].consumed), []).append(event)
    pairs = [pair for key, own in by_numbers[0].items() for pair in zip(own, by_numbers[1].get(key, ()), strict=False)]
    for own, other in sorted(pairs, key=lambda pair: pair[0].time):
        if outcome(own) == outcome(other) or own.statement.kind != other.statement.kind:
            continue
        under = [
            [e for e in trace.events[test.time :] if test in controls(e)]
            for trace, test in ((side, own), (side.other, other))
        ]
        # One side may ask the opposite question, and then do the same things.
        done = [{key_of(value) for each in events for value in each.writes.values()} for events in under]
        if own.statement.exits or own.statement.kind == "while" or done[0] != done[1] or not done[0]:
            behind = [
                origins([suspect] if suspect else trace.endings)
                for trace, suspect in zip((side, side.other), first, strict=True)
            ]
            if (
                own.statement.exits
                or own.statement.kind == "while"
                or any(not events.isdisjoint(each) for events, each in zip(behind, under, strict=True))
            ):
                return Parting(own, other)
    return None
