"""Lining up the statements of two programs by the values that they handle, their wording, their form and their order.

A pair is only a guess at what stands for what. Statements that one side has alone stay unpaired.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.traces import Trace
from gdbridge.execution.events import Event
from gdbridge.languages.statements import RecordedStatement

Pairs: TypeAlias = dict[RecordedStatement, RecordedStatement]
_Likeness: TypeAlias = dict[tuple[int, int], float]

STATEMENT_LIMIT = 300  # on each side, the first to run
_SAMPLE = 3  # events of a statement that are looked at
_IN_ORDER, _OUT_OF_ORDER = 0.2, 0.4  # the share of their traits that two statements must have in common
_ROLES = {"for": "loop", "test": "test", "while": "test", "enter": "function"}


class _Traits(NamedTuple):
    """What a statement may have in common with its counterpart."""

    inputs: set[Hashable]
    results: set[Hashable]
    words: set[Hashable]
    form: set[Hashable]


def statement_pairs(ours: Trace, theirs: Trace) -> Pairs:
    """Return the other side's statement for each that has one."""
    own, other = _in_order(ours), _in_order(theirs)
    our_traits, their_traits = [_traits(ours, each) for each in own], [_traits(theirs, each) for each in other]
    likeness = {
        (i, j): _likeness(our_traits[i], their_traits[j])
        for i, a in enumerate(own)
        for j, b in enumerate(other)
        if _ROLES.get(a.kind) == _ROLES.get(b.kind)
    }
    places = _lined_up(likeness, len(own), len(other))
    for i, j in sorted((at for at in likeness if likeness[at] > _OUT_OF_ORDER), key=lambda at: -likeness[at]):
        if i not in places and j not in places.values():
            places[i] = j
    for i, j in list(places.items()):  # one statement on each side, between the same neighbours
        if places.get(i + 2) == j + 2 and i + 1 not in places and j + 1 not in places.values():
            is_alike = _is_step_to(ours, *own[i + 1 : i + 3]) and _is_step_to(theirs, *other[j + 1 : j + 3])
            places |= {i + 1: j + 1} if is_alike else {}
    pairs = _at_last_steps(ours, theirs, {own[i]: other[j] for i, j in places.items()})
    return _with_loops(turned(_at_last_steps(theirs, ours, turned(pairs))))


def _is_step_to(side: Trace, statement: RecordedStatement, following: RecordedStatement) -> bool:
    """Return whether a statement sets a new value from others, for the one that follows it in its block."""
    first = side.runs.get(statement, [])[:1]
    return statement.parent is following.parent and any(
        event.reads.keys() - event.writes.keys()
        and any(each.statement is following for each in side.readers.get(event, ()))
        for event in first
    )


def turned(pairs: Pairs) -> Pairs:
    return {b: a for a, b in pairs.items()}


def _in_order(side: Trace) -> list[RecordedStatement]:
    """Return the statements in the order in which they first run. Those of a branch keep the order of the text."""
    times = {}
    for statement in dict.fromkeys(mark.statement for mark in side.marks):
        run = [each for each in (statement, *statement.parents) if each in side.runs]
        if run and statement.kind != "pass" and not statement.hands_back and not side.is_overwritten(statement):
            start = next((each for each in reversed(run) if each.kind == "test"), run[0])
            times[statement] = side.runs[start][0].time
    return sorted(times, key=times.__getitem__)[:STATEMENT_LIMIT]


def _traits(side: Trace, statement: RecordedStatement) -> _Traits:
    form: set[Hashable] = {
        "exits" if statement.exits or statement.kind == "while" else statement.kind in ("store", "show"),
        ("loops", len(_loops(statement))),
        ("tests", sum(each.kind == "test" for each in statement.parents)),
        ("computes", statement.computes),
    }
    found, events = _Traits(set(), set(), set(statement.words), form), side.runs.get(statement, [])
    for facts in map(side.facts.__getitem__, events[:_SAMPLE]):
        used = [value for each in facts.operands for value in (each.value, each.held)]
        found.inputs.update(side.keys(filter(is_telling, [*used, *facts.parts[:-1]])))
        found.results.update(side.keys(value for value in (*facts.values, *facts.pieces) if value.size))
    for facts in map(side.facts.__getitem__, events[:1]):
        form.update(("gives", value.size) for value in facts.values)
        form.update(("uses", each.value.size) for each in facts.operands)
        form.add(("runs", len(events)))
    return found


def _likeness(ours: _Traits, theirs: _Traits) -> float:
    """Return the share of each kind of trait that two statements have in common, on average."""
    shares = [(both := len(a & b)) / (len(a) + len(b) - both) for a, b in zip(ours, theirs, strict=True) if a or b]
    return sum(shares) / len(shares)


def _lined_up(likeness: _Likeness, own: int, other: int) -> dict[int, int]:
    """Return the pairs of places that keep the order of both sides, and are most alike in all."""
    # For each two places, the best line-up of all that follows: its total, and its first pair.
    best: dict[tuple[int, int], tuple[float, tuple[int, int] | None]] = defaultdict(lambda: (0, None))
    for i in reversed(range(own)):
        for j in reversed(range(other)):
            skipping = max(best[i + 1, j], best[i, j + 1], key=lambda option: option[0])
            gain = likeness.get((i, j), 0) - _IN_ORDER
            total = best[i + 1, j + 1][0] + gain
            best[i, j] = (total, (i, j)) if gain > 0 and total >= skipping[0] else skipping
    found, at = {}, best[0, 0][1]
    while at:
        found[at[0]] = at[1]
        at = best[at[0] + 1, at[1] + 1][1]
    return found


def _at_last_steps(side: Trace, other: Trace, pairs: Pairs) -> Pairs:
    """Return the pairs, mended where one side takes several statements for the other's one: the last stands for it."""
    found = dict(pairs)
    for statement, its in pairs.items():
        if statement not in side.runs or its not in other.runs or statement.kind in _ROLES:
            continue
        event = side.runs[statement][0]
        ours, theirs = side.facts[event], other.facts[other.runs[its][0]]
        if side.keys(ours.pieces + ours.values) & other.keys(theirs.pieces + theirs.values):
            continue
        while (later := _next_step(side, event, len(theirs.parts) > 1)) and later.statement not in found:
            found[later.statement], event = found.pop(event.statement), later
    return found


def _next_step(side: Trace, event: Event, may_compute: bool) -> Event | None:
    """Return the event that goes on with another's value: it fills in a copy or zeros, or alone computes with it."""
    readers = [each for each in side.readers.get(event, []) if not each.statement.hands_back]
    fills = [each for each in readers if side.facts[each].is_store and each.writes.keys() & event.writes.keys()]
    if fills and (side.facts[event].is_room or not event.statement.computes):
        return fills[0]
    is_alone = (
        may_compute
        and readers
        and readers[-1].statement is readers[0].statement
        and readers[0].control is event.control
    )
    return (
        readers[0]
        if is_alone and readers[0].statement.computes and readers[0].statement.kind in ("assign", "store", "return")
        else None
    )


def _with_loops(pairs: Pairs) -> Pairs:
    """Return the pairs with each `for` loop set against the one that holds most of its statements' counterparts."""
    votes = Counter(
        (own, other)
        for a, b in pairs.items()
        if a.kind != "for" and len(_loops(a)) == len(_loops(b))
        for own, other in zip(_loops(a), _loops(b), strict=True)
        if own.kind == other.kind == "for"
    )
    loops: Pairs = {}
    for (own, other), _ in votes.most_common():
        if own not in loops and other not in loops.values():
            loops[own] = other
    return {a: b for a, b in pairs.items() if a not in loops and b not in loops.values()} | loops


def _loops(statement: RecordedStatement) -> Sequence[RecordedStatement]:
    return [each for each in statement.parents if each.kind in ("for", "while")]
