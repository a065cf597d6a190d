"""Searching the records of both sides for the events that are wrong.

The search starts at the result that differs, and goes back on both sides at once: from each event to its counterpart,
to the operands that the counterpart does not share, and to the tests and loops that let it run. It stops wherever the
sides agree.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from gdbridge.correspond.closeness import close
from gdbridge.diagnose.agreement import Agreement, Sameness, is_one_index
from gdbridge.diagnose.fingerprints import is_telling
from gdbridge.diagnose.statement_pairs import statement_pairs, turned
from gdbridge.diagnose.traces import Operand, Trace
from gdbridge.execution.events import Event

_Visit: TypeAlias = tuple["Search", Event, Sameness]

_STEP_LIMIT, _EVENT_LIMIT = 20, 200  # the steps and the events of a long run, that differ and are searched from


class Goal(NamedTuple):
    """The result that differs, on one side."""

    names: Collection[str]  # the variables behind it
    is_step: bool  # so the ends may well agree
    has_numbers: bool  # two numbers differ, rather than two sizes


def searched(traces: Sequence[Trace], goals: Sequence[Goal]) -> tuple["Search", "Search"]:
    """Return the finished search of each side."""
    pairs = statement_pairs(*traces)
    ours, theirs = Search(Agreement(traces[0], pairs), goals[0]), Search(Agreement(traces[1], turned(pairs)), goals[1])
    ours.other, theirs.other = theirs, ours
    ours.side.other, theirs.side.other = theirs.side, ours.side
    if len(ours.endings) == len(theirs.endings) == 1:
        ours.pair(*ours.endings, *theirs.endings)
    # Spare room moves numbers to other places, so it is the likelier fault where no two numbers are said to differ.
    order = list(Sameness) if goals[0].has_numbers else [Sameness.NUMBERS, Sameness.SIZES, Sameness.PLACES]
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
        self._right_calls: dict[Event, bool] = {}
        self._read: set[Event] = set()  # the events whose values a doubtful one has read

    @cached_property
    def endings(self) -> dict[Event, None]:
        """The events that give the result which differs, in their order."""
        events, names, facts = self.trace.events, self.goal.names, self.trace.facts
        if self.trace.is_cut or self.other.trace.is_cut:
            events = [event for event in events if not self._is_in_right_call(event.call)]
            apart = list(islice((event for event in events if self.side.unknown(event)), _EVENT_LIMIT))
            events = events[: events.index(apart[-1])] if len(apart) == _EVENT_LIMIT else events
            last = {event.statement: event for event in events if event in self.side.counterparts}
            return dict.fromkeys(sorted(last.values(), key=lambda event: event.time))
        inner = {each for event in events for each in event.returns}
        showing = [e for e in events if (facts[e].shows or e.statement.kind == "return") and e not in inner]
        setting = [e for e in events if e.statement.kind != "enter" and e.writes.keys() & names and facts[e].values]
        if self.goal.is_step:  # later steps only hand the difference on
            apart = [event for event in setting if self.side.unknown(event)][_STEP_LIMIT:]
            setting = setting[: setting.index(apart[0])] if apart else setting
        elif setting:
            setting = [e.reads[name].writer for e in showing for name in names if name in e.reads] or setting[-1:]
        return dict.fromkeys(setting or showing or events[-1:])

    def _is_in_right_call(self, entry: Event | None) -> bool:
        """Return whether a call, or one around it, has ended with the very values that the other side has."""
        if not (entry and entry.caller):
            return False
        if entry not in self._right_calls:
            caller = entry.caller
            is_right = (
                bool(self.trace.facts[caller].made) and not self.side.unknown(caller) and self.side.is_had(caller)
            )
            self._right_calls[entry] = is_right or self._is_in_right_call(caller.call)
        return self._right_calls[entry]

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
        elif not self.is_right(event, sameness):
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

    def is_right(self, event: Event, sameness: Sameness) -> bool:
        """Return whether an event's value is known to be right, and so all that it comes from."""
        side, other = self.side, self.side.counterparts.get(event)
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
        ours = computed(self.side.unshared(event, other, sameness))
        if other:
            self._pair_writers(ours, computed(self.other.side.unshared(other, event, sameness)))
        is_sizing = sameness == Sameness.SIZES and not self.side.facts[event].made
        for each in self.side.facts[event].operands:
            if each.writer not in self._read and (each.is_used or any(each is own for own in ours)):
                self._read.add(each.writer)
                # It is judged afresh, now that it is asked for.
                again = [level for level in Sameness if (each.writer, level) in self._visited]
                self._visited -= {(each.writer, level) for level in again}
                yield from ((self, each.writer, level) for level in again)
        is_held = self.side.equivalent(event) is not None
        for each in ours:
            is_handed_on = is_sizing or not each.is_used or not event.statement.computes or each.name not in event.reads
            yield self, each.writer, sameness if is_handed_on else Sameness.PLACES if is_held else Sameness.NUMBERS

    def _pair_writers(self, ours: list[Operand], theirs: list[Operand]) -> None:
        """Set two events against each other, if each gives the one operand of some sort that is left over."""
        sorts: list[Callable[[Operand], bool]] = [
            lambda each: each.is_used,
            lambda each: not each.is_used,
            lambda each: each.is_used and not each.writer.reads,  # a setting
        ]
        for is_of_sort in sorts:
            left = [{each.writer for each in side if each.held.size and is_of_sort(each)} for side in (ours, theirs)]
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

    @property
    def doubtful(self) -> list[Event]:
        """The events that the search has come to, less those that it found right."""
        visited = {event for event, _ in self._visited}
        return [*self.wrong, *(event for event in visited if not self.is_right(event, Sameness.SIZES))]


def computed(operands: list[Operand]) -> list[Operand]:
    """Return the operands less the inputs, which are the same on both sides."""
    return [each for each in operands if each.writer.statement.kind != "enter" or each.writer.caller]
