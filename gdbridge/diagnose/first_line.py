"""Choosing the event to name, among those that the search has found wrong on one side."""

from typing import NamedTuple

from gdbridge.diagnose.agreement import Sameness
from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.search import Search, computed
from gdbridge.execution.events import Event

_ALTERNATIVE_LIMIT = 3
_NOISE, _JUMP = 1e-5, 1e3  # relative gaps that magnified rounding can leave, and how much wider a sudden one is


class FirstLine(NamedTuple):
    """The first wrong event, if the records single one out, and those that may be at fault in its place."""

    event: Event | None
    also: list[Event]


def first_line(search: Search) -> FirstLine:
    found, passed_over = _past_noise(search, sorted(search.wrong, key=search.wrong.__getitem__)), []
    while len(found) > 1 and _may_be_right(search, found[0], found[1]):
        passed_over.append(found.pop(0))
    while len(found) > 1 and _is_first_step(search, found[0], found[1]):
        del found[0]
    # With no loop or branch around it, the statement that gives the result is at fault if no other is.
    straight = [event for event in search.endings if len(search.endings) == 1 and not any(event.controls)]
    event = _wrong_return(search) or next(iter(found + straight), None)
    while event and _is_copy(event) and (earlier := _unchecked(search, event)):
        event = earlier[0]
    if event is None:
        return FirstLine(None, [])
    others = (
        *_unchecked(search, event),
        *passed_over,
        *_unmatched_control(search, event),
        *_next_suspect(search, event, found),
    )
    also = {each.statement.line: each for each in others if each.statement.line != event.statement.line}
    return FirstLine(event, sorted(also.values(), key=lambda each: each.time)[:_ALTERNATIVE_LIMIT])


def _unmatched_control(search: Search, event: Event) -> list[Event]:
    """Return the innermost loop or test around an event that the other side has nothing like, if it may matter."""
    side = search.side
    other = side.equivalent(event)
    if other and side.has_same_operands(event, other):
        return []
    around = [each for each in event.controls if each.statement.kind in ("for", "test") and each.call is event.call]
    theirs = (side.counterparts.get(each) for each in around)
    return [
        a
        for a, b in zip(around, theirs, strict=True)
        if b is None or (a.statement.kind == "for" and a.result.tolist() != b.result.tolist())
    ][:1]


def _next_suspect(search: Search, event: Event, found: list[Event]) -> list[Event]:
    """Return the next wrong event, if the first may be only another way to the same end."""
    side = search.side
    other = side.equivalent(event)
    if event.statement.kind not in ("assign", "store") or (
        other
        and event.statement.computes == other.statement.computes
        and side.facts[event].is_room == side.other.facts[other].is_room
        and (side.unknown(event) or side.other.unknown(other))
    ):
        return []
    later = next((each for each in found if each.statement is not event.statement and each.time > event.time), None)
    its = later and side.equivalent(later)
    is_worded_alike = (
        later and its and later.statement.operators == its.statement.operators and later.statement.kind != "for"
    )
    return [later] if later and not is_worded_alike else []


def _is_copy(event: Event) -> bool:
    return event.statement.kind == "assign" and not (event.statement.computes or event.parts)


def _past_noise(search: Search, found: list[Event]) -> list[Event]:
    """Return wrong events from the first that jumps far apart, if rounding can explain those before it."""
    widest = 0.0
    for at, event in enumerate(found):
        gap = search.side.gap(event)
        if gap > _NOISE:
            return found[at:] if gap > _JUMP * widest else found
        widest = max(widest, gap)
    return found


def _may_be_right(search: Search, event: Event, later: Event) -> bool:
    """Return whether two events may differ and both be right, so that a later one is likelier to be at fault.

    They do no arithmetic, and either make a decomposition, whose signs and order are free, or set a start for tests
    whose operators differ.
    """
    side = search.side
    other, its = side.counterparts.get(event), side.counterparts.get(later)
    if not (other and its and event.statement.kind == "assign" and side.has_same_operands(event, other)):
        return False
    if any(each.statement.operators or not each.statement.words.isdisjoint("+-") for each in (event, other)):
        return False
    if len(event.writes) > 1 and event.statement.computes and not event.returns:
        return not (side.unknown(event) or side.other.unknown(other))
    return not event.reads and later.ends is not None and later.statement.operators != its.statement.operators


def _is_first_step(search: Search, event: Event, later: Event) -> bool:
    """Return whether an event computes a part of its counterpart, and a later wrong one does the rest."""
    own, side = search.side, search.other.side
    other, values = own.counterparts.get(event), own.trace.keys(own.facts[event].values)
    if not (other and values and values <= side.trace.keys(side.facts[other].parts)):
        return False
    rest = side.trace.keys(o.value for o in side.unshared(other, event, Sameness.NUMBERS) if is_telling(o.value))
    reader = next((each for each in own.trace.readers.get(event, ()) if each in search.wrong), None)
    operands = own.unshared(reader, own.counterparts.get(reader), Sameness.NUMBERS) if reader else []
    return later.statement not in own.pairs or any(own.key(each.value) in rest for each in operands)


def _wrong_return(search: Search) -> Event | None:
    """Return the `return` that hands back one variable, while another holds the other side's result."""
    last, other, names = search.trace.events[-1], search.other, search.goal.names
    if search.goal.is_step or len(other.endings) != 1 or last.statement.kind != "return" or last in search.endings:
        return None
    [theirs] = other.endings
    twin = other.side.counterparts.get(theirs)
    if not last.statement.line or (twin and twin.writes.keys() & names):
        return None
    wanted = next((value for name, value in theirs.writes.items() if name in other.goal.names), theirs.result)
    held = (value for name, value in search.trace.variables_at(last).items() if name not in names)
    is_held = any(value.size == wanted.size and search.side.key(value) == other.side.key(wanted) for value in held)
    return last if is_held and wanted.any() else None


def _unchecked(search: Search, event: Event) -> list[Event]:
    """Return the events whose values a wrong one reads, and that the other side has nothing to check by."""
    side = search.side
    if event.statement.kind in ("for", "pass"):
        return []
    operands = computed(side.unshared(event, side.counterparts.get(event), Sameness.NUMBERS))
    found = [
        each
        for each in dict.fromkeys(operand.writer for operand in operands if operand.is_used and operand.value.size)
        if each.statement.kind in ("assign", "store")
        and each.statement.line != event.statement.line
        and not search.is_right(each, Sameness.PLACES)
        and not (
            side.is_had(each)
            and len(each.writes) == 1
            and (each.statement.counts or any(map(is_telling, side.facts[each].values)))
        )
    ]
    return sorted(found, key=lambda each: each.time)
