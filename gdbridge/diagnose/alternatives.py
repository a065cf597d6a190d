"""The statements that may be at fault in place of the one that is named, since the values cannot clear them."""

from collections.abc import Sequence

from gdbridge.diagnose.agreement import Sameness
from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.search import Search, computed
from gdbridge.execution.events import Event

_LIMIT = 3


def alternatives(search: Search, event: Event, found: list[Event], passed_over: Sequence[Event]) -> list[Event]:
    """Return a few events on other lines. `found` are those that are wrong, and `passed_over` those before them."""
    others = (
        *unchecked(search, event),
        *_temporaries(search, event),
        *_neighbours(search, event),
        *passed_over,
        *_unmatched_control(search, event),
        *_next_suspect(search, event, found),
    )
    also = {each.statement.line: each for each in others if each.statement.line != event.statement.line}
    return sorted(also.values(), key=lambda each: each.time)[:_LIMIT]


def unchecked(search: Search, event: Event) -> list[Event]:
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


def _temporaries(search: Search, event: Event) -> list[Event]:
    """Return the steps that lead up to an event on this side alone, where the other side has one formula."""
    side = search.side
    if event.statement.kind not in ("assign", "store", "return"):
        return []
    writers = dict.fromkeys(
        each.writer for each in side.facts[event].operands if each.is_used or each.name in event.writes
    )
    theirs = side.counterparts.get(event)
    parts = side.other.trace.keys(side.other.facts[theirs].parts) if theirs else side.other.trace.computed
    return [
        each
        for each in writers
        if each.statement.kind in ("assign", "store")
        and each.control is event.control
        and each.reads
        and len({reader.statement for reader in side.trace.readers.get(each, ())}) == 1
        and (each.statement not in side.pairs or not each.statement.computes)
        and not side.has_twin(each)
        and not (side.facts[each].pieces and side.trace.keys(side.facts[each].pieces) <= parts)
    ]


def _neighbours(search: Search, event: Event) -> list[Event]:
    """Return the statements next to an event that the values cannot clear.

    Those are a plain copy that may have lost a term, the stores into room of another size, and, if the event is worded
    as its counterpart is and yet reads other values, the statements that set what it reads.
    """
    side, readers = search.side, search.trace.readers.get(event, [])
    writers = [read.writer for read in event.reads.values() if read.writer.statement.kind in ("assign", "store")]
    if side.facts[event].is_room:
        fills = (
            each
            for each in search.trace.events
            if side.facts[each].is_store and each.writes.keys() & event.writes.keys()
        )
        return list(fills)[-1:]
    found = [e for e in (*writers, *readers[:1]) if is_copy(e) and e.reads and e.statement not in side.pairs]
    other = side.counterparts.get(event)
    if (
        other
        and event.statement.words - {"1"} == other.statement.words - {"1"}
        and not side.has_same_operands(event, other)
    ):
        found += [each for each in writers if not side.has_twin(each)]
    return found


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


def is_copy(event: Event) -> bool:
    """Return whether a statement only gives one variable the value of another, or a literal."""
    return event.statement.kind == "assign" and not (event.statement.computes or event.parts)
