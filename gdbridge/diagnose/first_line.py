"""Choosing the event to name, among those that the search has found wrong on one side."""

from typing import NamedTuple

from gdbridge.diagnose.agreement import Sameness
from gdbridge.diagnose.alternatives import alternatives, is_copy, unchecked
from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.search import Search, computed
from gdbridge.execution.events import Event

_NOISE, _JUMP = 1e-5, 1e3  # relative gaps that magnified rounding can leave, and how much wider a sudden one is


class FirstLine(NamedTuple):
    """The first wrong event, if the records single one out, and those that may be at fault in its place."""

    event: Event | None
    also: list[Event]


def first_line(search: Search) -> FirstLine:
    found, passed_over = _past_noise(search, sorted(search.wrong, key=search.wrong.__getitem__)), []
    # Room that is too large or too small does not make two numbers differ.
    found = [event for event in found if not (search.goal.has_numbers and search.side.facts[event].is_room)]
    while len(found) > 1 and _may_be_right(search, found[0], found[1]):
        passed_over.append(found.pop(0))
    while len(found) > 1 and _is_first_step(search, found[0], found[1]):
        del found[0]
    found = _inside_loop(search, found[0]) + found if found else found
    event = _wrong_return(search, next(iter(found), None)) or next(iter(found), None) or _last_resort(search)
    event = (event and _drifting_counter(search, event)) or event
    while event and is_copy(event) and (earlier := unchecked(search, event)):
        event = earlier[0]
    if event is None:
        return FirstLine(None, [])
    return FirstLine(event, alternatives(search, event, found, passed_over))


def _inside_loop(search: Search, header: Event) -> list[Event]:
    """Return an event that is wrong whatever the length of its loop: it reads only inputs, in a pass that both make."""
    side, other = search.side, search.side.counterparts.get(header)
    if header.statement.kind != "for" or not other:
        return []
    passes = {side.other.key(v) for e in search.other.trace.events if e.control is other for v in e.writes.values()}
    event = next((e for e in search.trace.events[header.time :] if header in e.controls and side.unknown(e)), None)
    start = event and event.control
    if not (event and start and start.control is header and side.trace.keys(start.writes.values()) <= passes):
        return []
    operands = computed([each for each in side.facts[event].operands if each.name not in event.writes])
    return [event] * all(each.writer is start for each in operands)


def _drifting_counter(search: Search, event: Event) -> Event | None:
    """Return the statement that moves one of an event's indices by another step than its counterpart does."""
    side = search.side
    for name, (value, writer) in event.reads.items():
        other = side.equivalent(writer)
        if name in search.trace.counters and other and len(other.writes) == len(other.reads) == len(writer.reads) == 1:
            (before,), (its_before,), (its,) = writer.reads.values(), other.reads.values(), other.writes.values()
            sizes = {each.size for each in (value, before.value, its, its_before.value)}
            if name in writer.reads and sizes == {1} and value - before.value != its - its_before.value:
                return writer
    return None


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
    if not (other and event.statement.kind == "assign" and side.has_same_operands(event, other)):
        return False
    if any(each.statement.operators or not each.statement.words.isdisjoint("+-") for each in (event, other)):
        return False
    if len(event.writes) > 1 and event.statement.computes and not event.returns:
        return not (side.unknown(event) or side.other.unknown(other))
    readers = search.trace.readers.get(event, ())
    is_only_tested = bool(readers) and all(each.ends is not None for each in readers)
    if is_only_tested and not event.reads and search.wrong.keys().isdisjoint(readers):
        return True  # it only lets a loop start
    if event.reads or later.ends is None or not its:
        return False
    return later.statement.operators != its.statement.operators or (
        is_only_tested and len(later.reads) != len(its.reads)
    )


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


def _wrong_return(search: Search, first: Event | None) -> Event | None:
    """Return a `return` that hands back the wrong variable: the last, or that of the first wrong event's call."""
    if any(
        search.side.unknown(each) or each.statement.kind in ("test", "while", "for")
        for each in search.wrong
        if not first or each.time <= first.time
    ):
        return None
    other = first and search.side.counterparts.get(first)
    inner = zip(first.returns[-1:], other.returns[-1:], strict=False) if first and other else ()
    last = [(search.trace.events[-1], search.other.trace.events[-1])] * (
        not (search.trace.is_cut or search.other.trace.is_cut)
    )
    return next((ours for ours, theirs in (*inner, *last) if _holds_back(search, ours, theirs)), None)


def _holds_back(search: Search, ours: Event, theirs: Event) -> bool:
    """Return whether a `return` leaves behind a variable that has what the other side returns, and gives another."""
    if not (ours.statement.hands_back and ours.statement.line and theirs.statement.kind == "return"):
        return False
    side, held = search.side, search.trace.variables_at(ours)
    given, wanted = ({name: read for name, read in event.reads.items() if read.value.size} for event in (ours, theirs))
    for read in wanted.values() if theirs.statement.hands_back else ():
        key, twin = side.other.key(read.value), side.other.pairs.get(read.writer.statement)
        if not read.value.any() or any(
            side.key(each.value) == key or each.writer.statement is twin for each in given.values()
        ):
            continue
        last = search.trace.runs.get(twin, [])[-1:] if twin else []
        written = {name for event in last if not side.unknown(event) for name in event.writes}
        is_held = any(
            side.key(value) == key or name in written for name, value in held.items() if name not in ours.reads
        )
        if is_held and (twin or is_telling(read.value)) and len(ours.reads) <= len(wanted):
            return True
    return False


def _last_resort(search: Search) -> Event | None:
    """Return the event that gives the result, if the search has found nothing wrong on the way to it.

    A setting that the other side makes too, elsewhere, is not at fault: the test that chose it is.
    """
    side, endings = search.side, list(search.endings)
    if len(endings) > 1:  # of what is shown, the first that is made of other values
        pairs = ((event, side.counterparts.get(event)) for event in endings if side.facts[event].shows)
        return next((event for event, other in pairs if other and not side.has_same_operands(event, other)), None)
    if not endings:
        return None
    [event], theirs = endings, search.other
    if not (control := next(event.controls, None)):
        return None if event.statement.hands_back and theirs.wrong else event
    if event.reads or theirs.wrong or control.statement.kind != "test":
        return None
    settings = (
        theirs.side.facts[each].values for each in theirs.trace.events if each.writes.keys() & theirs.goal.names
    )
    return control if side.trace.keys(side.facts[event].values) in map(theirs.trace.keys, settings) else event
