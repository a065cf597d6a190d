"""Finding the first statements of the two sides that part, from what both have recorded.

The search starts at the result that differs, and goes back on both sides at once: from each event to its counterpart,
to the operands that the counterpart does not share, and to the tests and loops that let it run. It stops wherever the
sides agree. Of the events that it finds wrong, the first on each side is the answer.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from gdbridge.correspond.closeness import close
from gdbridge.diagnose.agreement import Agreement, Sameness, is_one_index
from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.statement_pairs import statement_pairs, turned
from gdbridge.diagnose.traces import Operand, Trace
from gdbridge.execution.events import Event

_Visit: TypeAlias = tuple["Search", Event, Sameness]

_NOISE, _JUMP = 1e-5, 1e3  # relative gaps that magnified rounding can leave, and how much wider a sudden one is


class Goal(NamedTuple):
    """The variables of one side that stand behind the result which differs. If that `is_step`, the ends may agree."""

    names: Collection[str]
    is_step: bool


def searched(traces: Sequence[Trace], goals: Sequence[Goal]) -> tuple["Search", "Search"]:
    """Return the finished search of each side."""
    pairs = statement_pairs(*traces)
    ours, theirs = Search(Agreement(traces[0], pairs), goals[0]), Search(Agreement(traces[1], turned(pairs)), goals[1])
    ours.other, theirs.other = theirs, ours
    ours.side.other, theirs.side.other = theirs.side, ours.side
    if len(ours.endings) == len(theirs.endings) == 1:
        ours.pair(*ours.endings, *theirs.endings)
    sizes = [
        [value.size for event in [*each.endings][-1:] for value in each.side.facts[event].values]
        for each in (ours, theirs)
    ]
    # Spare room moves numbers to other places, so it is the likelier fault where the sizes differ.
    order = list(Sameness) if sizes[0] == sizes[1] else [Sameness.NUMBERS, Sameness.SIZES, Sameness.PLACES]
    starts = [[(each, event, sameness) for each in (ours, theirs) for event in each.endings] for sameness in order]
    # If the results are right as far as both go, one side has gone further.
    starts.append([(each, e, Sameness.NUMBERS) for each in (ours, theirs) for e in each.extras])
    for pending in starts:
        while pending:
            search, event, sameness = pending.pop()
            pending += search.visit(event, sameness)
        if ours.wrong or theirs.wrong:
            break
    return ours, theirs


class Search:
    """One side's half of the search."""

    other: "Search"

    def __init__(self, side: Agreement, goal: Goal) -> None:
        self.side, self.trace, self.goal = side, side.trace, goal
        self.wrong: dict[Event, float] = {}  # each with the time at which it takes effect
        self._visited: set[tuple[Event, Sameness]] = set()
        self._passed_over: list[Event] = []
        self._read: set[Event] = set()  # the events whose values a doubtful one has read

    @cached_property
    def endings(self) -> dict[Event, None]:
        """The events that give the result which differs, in their order."""
        events, names, facts = self.trace.events, self.goal.names, self.trace.facts
        if self.trace.is_cut or self.other.trace.is_cut:
            last = {event.statement: event for event in events if event in self.side.counterparts}
            return dict.fromkeys(sorted(last.values(), key=lambda event: event.time))
        inner = {each for event in events for each in event.returns}
        showing = [e for e in events if (facts[e].shows or e.statement.kind == "return") and e not in inner]
        setting = [e for e in events if e.statement.kind != "enter" and e.writes.keys() & names and facts[e].values]
        if setting and not self.goal.is_step:
            setting = [e.reads[name].writer for e in showing for name in names if name in e.reads] or setting[-1:]
        return dict.fromkeys(setting or showing or events[-1:])

    @property
    def extras(self) -> list[Event]:
        return [] if self.other.trace.is_cut else [event for event in self.trace.events if self.side.is_extra(event)]

    def visit(self, event: Event, sameness: Sameness) -> Iterator[_Visit]:
        """Judge an event that the difference may come from, and yield those that it leads to."""
        if (event, sameness) in self._visited:
            return
        self._visited.add((event, sameness))
        other, kind = self.side.counterparts.get(event), event.statement.kind
        if kind == "pass":
            yield from self._loop(event, None)
            yield from self._controls(event)
        elif kind == "for" and other:
            yield from self._operands(event, other, Sameness.SIZES)
        elif kind in ("test", "while"):
            if other and self.side.goes_apart(event, other):
                self._blame(event)
                yield self.other, other, Sameness.NUMBERS
                yield from self._operands(event, other, Sameness.NUMBERS)
            elif earlier := self.trace.exits.get(event):
                yield self, earlier, Sameness.NUMBERS
        elif not self._is_right(event, other, sameness):
            if equivalent := self.side.equivalent(event):
                self._judge_pair(event, equivalent, sameness)
            elif self._is_wrong_alone(event, sameness):
                self._blame(event)
            if other and (equivalent or event in self.wrong):
                yield self.other, other, sameness
            yield from self._operands(event, other, sameness)
            yield from self._controls(event)

    def _blame(self, event: Event, time: float | None = None) -> None:
        time = event.time if time is None else time
        self.wrong[event] = min(time, self.wrong.get(event, time))

    def _is_right(self, event: Event, other: Event | None, sameness: Sameness) -> bool:
        """Return whether an event's value is known to be right, and so all that it comes from."""
        side = self.side
        if other and side.is_same(event, other, sameness, event in self.endings):
            return True
        equivalent = side.equivalent(event)
        if sameness != Sameness.SIZES and not side.is_extra(event) and side.has_twin(event):
            # From the very same operands, another value is wrong, even if the other side has it elsewhere.
            return not (equivalent and side.has_same_operands(event, equivalent))
        return not (equivalent or side.facts[event].is_store) and self._is_forgiven(event)

    def _is_forgiven(self, event: Event) -> bool:
        unknown = self.side.unknown(event)
        return bool(unknown) and event not in self.endings and unknown <= self.side.used_rightly

    def _judge_pair(self, own: Event, other: Event, sameness: Sameness) -> None:
        # If all the numbers are known to both sides, the pair may be a bad guess. It is not if both were asked for.
        is_asked = all(e in each._read or e in each.endings for each, e in ((self, own), (self.other, other)))
        if self.side.unknown(own) or (
            self.side.differs(own, other, sameness) and (is_asked or self.other.side.unknown(other))
        ):
            self._blame(own)
            if not self.other.side.is_same(other, own, sameness):
                self.other._blame(other)

    def _is_wrong_alone(self, event: Event, sameness: Sameness) -> bool:
        """Return whether an event is wrong that has no counterpart to be held against."""
        side = self.side
        if not side.unknown(event):
            if sameness == Sameness.SIZES:
                return side.is_odd_room(event)
            is_used = sameness == Sameness.PLACES and event.statement.kind == "assign" and not side.is_extra(event)
            return is_used and side.is_stray(event)
        may_be_scaled = event not in self.endings and event not in side.counterparts
        return not (self._is_forgiven(event) or (may_be_scaled and side.is_multiple(event)))

    def _operands(self, event: Event, other: Event | None, sameness: Sameness) -> Iterator[_Visit]:
        ours = _computed(self.side.unshared(event, other, sameness))
        if other:
            self._pair_writers(ours, _computed(self.other.side.unshared(other, event, sameness)))
        is_sizing = sameness == Sameness.SIZES and not self.side.facts[event].made
        for each in self.side.facts[event].operands:
            if each.writer not in self._read and (each.is_used or any(each is own for own in ours)):
                self._read.add(each.writer)  # it is judged afresh, now that it is asked for
                self._visited -= {(each.writer, level) for level in Sameness}
        is_held = self.side.equivalent(event) is not None
        for each in ours:
            is_handed_on = is_sizing or not each.is_used or not event.statement.computes or each.name not in event.reads
            yield self, each.writer, sameness if is_handed_on else Sameness.PLACES if is_held else Sameness.NUMBERS

    def _pair_writers(self, ours: list[Operand], theirs: list[Operand]) -> None:
        """Set two events against each other, if each gives the one operand that is left over on its side."""
        for is_used in (True, False):
            left = [
                {each.writer for each in side if each.is_used == is_used and each.held.size} for side in (ours, theirs)
            ]
            if len(left[0]) == len(left[1]) == 1:
                self.pair(*left[0], *left[1])

    def pair(self, own: Event, other: Event) -> None:
        """Make two events counterparts, if neither has one. One that sets several variables may have several."""
        ends = (self.side, own, other), (self.other.side, other, own)
        is_free = all(event.statement not in side.pairs or len(event.writes) > 1 for side, event, _ in ends)
        if is_free and own.statement.kind == other.statement.kind != "pass":
            for side, event, its in ends:
                side.counterparts.setdefault(event, its)

    def _controls(self, event: Event) -> Iterator[_Visit]:
        """Yield the tests and loops that have let an event run."""
        other = self.side.counterparts.get(event)
        for each in event.controls:
            if each.statement.kind in ("test", "while"):
                yield self, each, Sameness.NUMBERS
            elif each.statement.kind == "pass":
                yield from self._loop(each, other)
        if test := self.trace.exits.get(event):
            yield self, test, Sameness.NUMBERS
        if self.side.is_extra(event) and (test := self.other._skipping(event)):
            self.other._blame(test)

    def _loop(self, start: Event, other: Event | None) -> Iterator[_Visit]:
        """Blame two `for` loops of unlike lengths, unless the other side's event is at the same place in its loop."""
        own, header = start.control, start.control and self.side.counterparts.get(start.control)
        if not (own and header and own.result.size and header.result.size) or own.result.item() == header.result.item():
            return
        twin = next((each for each in other.controls if each.control is header), None) if other else None
        places = zip(start.writes.values(), twin.writes.values(), strict=False) if twin else ()
        if twin and all(is_one_index(start, a, twin, b) or (is_telling(a) and close(a, b)) for a, b in places):
            return
        self._blame(own, start.time)
        if twin or header not in self.other.wrong:
            passes = (each for each in reversed(self.other.trace.events) if each.control is header)
            self.other._blame(header, twin.time if twin else next(passes, header).time + 0.5)
        yield from ((self, own, Sameness.SIZES), (self.other, header, Sameness.SIZES))

    def _skipping(self, extra: Event) -> Event | None:
        """Return a test that only this side has, and that keeps it from doing what the other side does in an event."""
        wanted, runs = self.other.side.pairs[extra.statement], self.trace.runs
        tests = [each for each in wanted.parents if each.kind == "test" and each not in self.side.pairs]
        taken = {test for event in runs.get(wanted, ()) for test in event.controls} if tests else set()
        skipping = (event for test in tests for event in runs.get(test, ()) if event not in taken)
        return min(skipping, key=lambda event: event.time, default=None)

    @cached_property
    def first(self) -> Event | None:
        """The first event of this side that is wrong, or None if the records single out none."""
        found = self._past_noise(sorted(self.wrong, key=self.wrong.__getitem__))
        while len(found) > 1 and self._may_be_right(found[0], found[1]):
            self._passed_over.append(found.pop(0))
        while len(found) > 1 and self._is_first_step(found[0], found):
            del found[0]
        while (
            found
            and found[0].statement.kind == "assign"
            and not (found[0].statement.computes or found[0].parts)
            and (earlier := self._unchecked(found[0]))
        ):
            found[0] = earlier[0]  # a plain copy only hands on what was wrong before
        straight = [event for event in self.endings if len(self.endings) == 1 and not any(event.controls)]
        return self._wrong_return() or next(iter(found + straight), None)

    def _past_noise(self, found: list[Event]) -> list[Event]:
        """Return wrong events from the first that jumps far apart, if rounding can explain those before it."""
        widest = 0.0
        for at, event in enumerate(found):
            gap = self.side.gap(event)
            if gap > _NOISE:
                return found[at:] if gap > _JUMP * widest else found
            widest = max(widest, gap)
        return found

    def _may_be_right(self, event: Event, later: Event) -> bool:
        """Return whether two events may differ and both be right, so that a later one is likelier to be at fault.

        They do no arithmetic, and either make a decomposition, whose signs and order are free, or set a start for
        statements whose operators differ.
        """
        other, its = self.side.counterparts.get(event), self.side.counterparts.get(later)
        if not (other and its and event.statement.kind == "assign" and self.side.has_same_operands(event, other)):
            return False
        if any(each.statement.operators or not each.statement.words.isdisjoint("+-") for each in (event, other)):
            return False
        if len(event.writes) > 1 and event.statement.computes and not event.returns:
            return not (self.side.unknown(event) or self.other.side.unknown(other))
        return not event.reads and later.statement.operators != its.statement.operators

    def _is_first_step(self, event: Event, found: list[Event]) -> bool:
        """Return whether an event computes a part of its counterpart, and a later wrong one does the rest."""
        own, side = self.side, self.other.side
        other = own.counterparts.get(event)
        if not (
            other
            and own.facts[event].values
            and self.trace.keys(own.facts[event].values) <= side.trace.keys(side.facts[other].parts)
        ):
            return False
        rest = side.trace.keys(
            each.value for each in side.unshared(other, event, Sameness.NUMBERS) if is_telling(each.value)
        )
        readers = [each for each in self.trace.readers.get(event, ()) if each in self.wrong][:1]
        return found[1].statement not in own.pairs or any(
            own.key(each.value) in rest
            for reader in readers
            for each in own.unshared(reader, own.counterparts.get(reader), Sameness.NUMBERS)
        )

    def _wrong_return(self) -> Event | None:
        """Return the `return` that hands back one variable, while another holds the other side's result."""
        last = self.trace.events[-1]
        if self.goal.is_step or len(self.other.endings) != 1 or last.statement.kind != "return" or last in self.endings:
            return None
        [theirs] = self.other.endings
        twin = self.other.side.counterparts.get(theirs)
        if not last.statement.line or (twin and twin.writes.keys() & self.goal.names):
            return None
        wanted = [v for name, v in theirs.writes.items() if name in self.other.goal.names] or [theirs.result]
        others = [value for name, value in self.trace.variables_at(last).items() if name not in self.goal.names]
        key, size = self.other.side.key(wanted[0]), wanted[0].size
        return last if wanted[0].any() and any(v.size == size and self.side.key(v) == key for v in others) else None

    @property
    def doubtful(self) -> list[Event]:
        """The events that the search has come to, less those that it found right."""
        visited = {event for event, _ in self._visited}
        return [
            *self.wrong,
            *(e for e in visited if not self._is_right(e, self.side.counterparts.get(e), Sameness.SIZES)),
        ]

    @property
    def also(self) -> list[Event]:
        """The events that may be at fault in place of the first."""
        found = [*self._unchecked(self.first), *self._passed_over] if self.first else []
        return sorted({event.statement: event for event in found}.values(), key=lambda event: event.time)

    def _unchecked(self, first: Event) -> list[Event]:
        """Return the events whose values a wrong one reads, and that the other side has nothing to check by."""
        if first.statement.kind in ("for", "pass"):
            return []
        operands = self.side.unshared(first, self.side.counterparts.get(first), Sameness.NUMBERS)
        writers = (each.writer for each in _computed(operands) if each.is_used and each.value.size)
        found = [
            each
            for each in dict.fromkeys(writers)
            if each.statement.kind in ("assign", "store")
            and each.statement.line != first.statement.line
            and not self._is_right(each, self.side.counterparts.get(each), Sameness.PLACES)
            and (len(each.writes) > 1 or not self.side.is_had(each))
        ]
        return sorted(found, key=lambda event: event.time)


def _computed(operands: list[Operand]) -> list[Operand]:
    """Return the operands less the inputs, which are the same on both sides."""
    return [each for each in operands if each.writer.statement.kind != "enter" or each.writer.caller]
