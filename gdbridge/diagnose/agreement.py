"""Holding the events of one side against the other side's: which agree, and which of their operands do."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

import numpy as np

from gdbridge.diagnose.fingerprints import Key, Numbers, is_rare, is_telling, telling
from gdbridge.diagnose.statement_pairs import Pairs
from gdbridge.diagnose.traces import Operand, Trace
from gdbridge.execution.events import Event
from gdbridge.model.value import Array

_READER_LIMIT = 3
_LOOK_AHEAD = 200  # events after a test, among which the way that it has taken shows


class Sameness(IntEnum):
    """How alike two arrays must be. Right programs often keep numbers in other places, or with room to spare."""

    NUMBERS = 0
    PLACES = 1
    SIZES = 2


def is_one_index(own: Event, a: Array, other: Event, b: Array) -> bool:
    """Return whether two arrays are the same indices, each counted as its language does. Unused room holds 0."""
    if a.size != b.size or not a.size or telling([a]):
        return False
    a, b = a.ravel(), b.ravel()
    is_room = (a == 0) & (b == 0) & (a.size > 1)
    return bool(np.all((a - own.statement.first_index == b - other.statement.first_index) | is_room))


class Agreement:
    """One side's trace, held against the other's. `pairs` gives the other side's statement for each of this side's."""

    other: "Agreement"

    def __init__(self, trace: Trace, pairs: Pairs) -> None:
        self.trace, self.pairs = trace, pairs
        self.facts, self.key = trace.facts, trace.key
        self._unknown: dict[Event, Numbers] = {}

    @cached_property
    def counterparts(self) -> dict[Event, Event]:
        """The first run of a statement stands for the first of its counterpart, and so on."""
        ours, theirs = self.trace.runs, self.other.trace.runs
        runs = (zip(ours.get(own, ()), theirs.get(other, ()), strict=False) for own, other in self.pairs.items())
        return {a: b for pairs in runs for a, b in pairs}

    def equivalent(self, event: Event) -> Event | None:
        """Return an event's counterpart, if both run in as many loops, so that their values should be the same."""
        other = self.counterparts.get(event)
        return other if other and other.depth == event.depth else None

    def is_extra(self, event: Event) -> bool:
        """Return whether a statement runs once more than its counterpart does."""
        return event.statement in self.pairs and event not in self.counterparts

    def unknown(self, event: Event) -> Numbers:
        """Return the telling numbers of an event's value that the other side never has."""
        if event not in self._unknown:
            self._unknown[event] = self._lacking(event, self.facts[event].made)
        return self._unknown[event]

    def _lacking(self, event: Event, numbers: Numbers) -> Numbers:
        return self.other.trace.pool.lacking(numbers, self.facts[event].scale) if numbers else numbers

    def _is_confirmed(self, event: Event, numbers: Numbers) -> bool:
        """Return whether an event is the first to compute numbers that the other side has too, not by chance."""
        return self.trace.is_new(event, numbers) and is_rare(numbers) and not self._lacking(event, numbers)

    def has_twin(self, event: Event) -> bool:
        """Return whether some statement of the other side leaves the very value that this event computes."""
        facts = self.facts[event]
        return self._is_confirmed(event, facts.made) and self.trace.keys(facts.values) <= self.other.trace.written

    def is_agreed(self, event: Event) -> bool:
        """Return whether the other side has an event's value, and not merely a round number like it."""
        other, values = self.counterparts.get(event), self.facts[event].values
        return self.has_twin(event) or bool(
            other and any(map(is_telling, values)) and self.is_same(event, other, Sameness.PLACES)
        )

    @cached_property
    def used_rightly(self) -> set[float]:
        """The numbers that lead to one which the other side has. They are right, though it gets there without them."""
        found: set[float] = set()
        for event in reversed(self.trace.events):
            facts = self.facts[event]
            if event.statement.kind in ("enter", "pass") or event.statement.hands_back or not facts.consumed:
                continue
            if self.unknown(event) and self.equivalent(event):
                is_right = False  # an agreeing sum may well have left it out
            else:
                is_right = self.trace.is_new(event, facts.made) and is_rare(facts.made) and self.unknown(event) <= found
            if is_right:
                found |= facts.consumed
            else:
                parts = (part for part in event.parts if not part.picked)
                right = {
                    name for part in parts if self._is_confirmed(event, telling([part.value])) for name in part.reads
                }
                found |= telling(o.value for o in facts.operands if o.name in right and o.is_used and not o.is_picked)
        return found

    def is_multiple(self, event: Event) -> bool:
        """Return whether an event's array is a multiple of one that the other side has. A later line may scale it."""
        ours = [value for value in self.facts[event].values if len(telling([value])) > 1]
        return any(self.other.trace.has_multiple_of(value) for value in ours[:1])

    def is_stray(self, event: Event) -> bool:
        """Return whether an event puts numbers together as the other side never does."""
        values = self.facts[event].values
        if self._is_confirmed(event, self.facts[event].made):
            return False
        is_temporary = len(self.trace.readers.get(event, ())) == 1 and self.trace.counters.isdisjoint(event.writes)
        return is_temporary and len(values) == 1 and is_telling(values[0]) and not self.is_had(event)

    def is_odd_room(self, event: Event) -> bool:
        """Return whether an event makes an array of zeros, of a size that no array of the other side has."""
        return self.facts[event].is_room and self.facts[event].values[0].size not in self.other.trace.sizes

    def is_had(self, event: Event) -> bool:
        """Return whether the other side has each of an event's values somewhere, be it by chance."""
        return all(map(self.other.trace.has, self.facts[event].values))

    def has_same_operands(self, own: Event, other: Event) -> bool:
        ours, theirs = (
            side.trace.keys(o.value for o in side.facts[e].operands if o.is_used)
            for side, e in ((self, own), (self.other, other))
        )
        return ours == theirs

    @np.errstate(all="ignore")
    def gap(self, event: Event) -> float:
        """Return how far an event's value is from its counterpart's, relative to its size, or Inf if it has none."""
        other = self.counterparts.get(event)
        ours, theirs = self.facts[event].values, self.other.facts[other].values if other else []
        if [value.size for value in ours] != [value.size for value in theirs] or not ours:
            return np.inf
        gaps = (
            min(np.abs(a.ravel() - b.ravel(order)).max() for order in ("C", "F")) / np.abs(a).max()
            for a, b in zip(ours, theirs, strict=True)
        )
        return float(np.nan_to_num(max(gaps), nan=np.inf, posinf=np.inf))

    def is_same(self, own: Event, other: Event, sameness: Sameness, is_result: bool = False) -> bool:
        """Return whether two events leave the same values."""
        ours, theirs = self.facts[own].values, self.other.facts[other].values
        if not ours or self.unknown(own):
            return False
        a, b = (
            Counter(side._sized(v, sameness) for v in values) for side, values in ((self, ours), (self.other, theirs))
        )
        if a <= b or (own.statement.kind == "enter" and b <= a):
            return True
        if len(ours) != len(theirs) or sameness == Sameness.SIZES:
            return False
        may_be_index = is_result or ours[0].size > 1 or not self.trace.counters.isdisjoint(own.writes)
        return may_be_index and all(
            self.key(x) == self.other.key(y) or is_one_index(own, x, other, y)
            for x, y in zip(ours, theirs, strict=True)
        )

    def _sized(self, value: Array, sameness: Sameness) -> tuple[Key, int]:
        return self.key(value), value.size * (sameness == Sameness.SIZES)

    def differs(self, own: Event, other: Event, sameness: Sameness) -> bool:
        """Return whether two events that are not the same make the difference, rather than hand on an earlier one."""
        sides = (self, self.facts[own]), (self.other, self.other.facts[other])
        if not all(facts.values for _, facts in sides):
            return False
        if not any(facts.is_store for _, facts in sides):
            if any(facts.is_room for _, facts in sides):
                return sameness == Sameness.SIZES and all(facts.values[0].size > 1 for _, facts in sides)
            # Two sides that break a formula up in different ways each compute the other's piece on the way.
            are_pieces = (
                any(facts.made for _, facts in sides)
                and self._is_piece(own, other)
                and self.other._is_piece(other, own)
            )
            return not are_pieces or self.has_same_operands(own, other)
        if not all(facts.is_store for _, facts in sides):  # one may have more to fill in
            return sameness != Sameness.SIZES and all(
                len(side.trace.runs[facts.event.statement]) == 1 for side, facts in sides
            )
        a, b = (side.trace.keys(np.sort(piece, axis=None) for piece in facts.pieces) for side, facts in sides)
        ours, theirs = (
            {
                side._sized(read.value, sameness)
                for name, read in facts.event.reads.items()
                if name in facts.event.writes
            }
            for side, facts in sides
        )
        return a != b or (sameness != Sameness.NUMBERS and ours == theirs)

    def _is_piece(self, event: Event, other: Event) -> bool:
        """Return whether an event's value is a part of its counterpart, or of a statement that goes on from that."""
        trace = self.other.trace
        parts = (
            part
            for each in (other, *trace.readers.get(other, ())[:_READER_LIMIT])
            for part in trace.facts[each].parts[:-1]
        )
        return event.statement.computes and self.trace.keys(self.facts[event].values) <= trace.keys(parts)

    def goes_apart(self, test: Event, other: Event) -> bool:
        """Return whether two tests send their programs different ways. One may well ask the opposite question."""
        ends = test.ends, other.ends
        if ends[0] == ends[1] if None not in ends else test.outcome == other.outcome:
            return False
        ours, theirs = next(self._following(test), None), next(self.other._following(other), None)
        if ours is None or theirs is None or self.pairs[ours.statement] is not theirs.statement:
            return True
        return (
            None in ends
            and test.statement.kind == other.statement.kind
            and _passes(test, ours) != _passes(other, theirs)
        )

    def _following(self, test: Event) -> Iterator[Event]:
        later = self.trace.events[test.time + 1 : test.time + _LOOK_AHEAD]
        return (e for e in later if e.statement in self.pairs and e.statement.kind not in ("test", "while", "enter"))

    def unshared(self, own: Event, other: Event | None, sameness: Sameness) -> list[Operand]:
        """Return the operands of an event that may have made it differ: its counterpart does not have them."""
        facts = self.facts[own]
        if other is None:
            return [
                each
                for each in facts.operands
                if each.name in own.writes
                or not each.held.size
                or (each.is_used and (is_telling(each.held) or not facts.made))
            ]
        theirs = self.other.facts[other]
        arrays = {self.other._sized(o.held, sameness) for o in theirs.operands if o.is_picked or not o.is_used}
        doubtful = [
            each for each in facts.operands if each.held.size <= 1 or self._sized(each.held, sameness) not in arrays
        ]
        unused = Counter(self.other._sized(each.value, sameness) for each in theirs.operands if each.is_used)
        unused -= Counter(
            self._sized(o.value, sameness) for o in facts.operands if o.is_used and not _among(o, doubtful)
        )
        computed, right_indices = (
            self.other.trace.keys(filter(is_telling, theirs.parts)),
            self._right_indices(own, other),
        )
        found = []
        for each in sorted(doubtful, key=lambda each: not each.is_picked):
            key = self._sized(each.value, sameness)
            unused[key] -= each.is_used
            if not each.held.size:  # it may be a function, or too large to record
                found.append(each)
            elif not each.is_used:
                found += [each] * (not facts.is_store or each.name in own.writes or sameness == Sameness.SIZES)
            elif unused[key] < 0 and key[0] not in computed and each.name not in right_indices:
                found += [each] * (sameness == Sameness.SIZES or not self._is_index_of(each, theirs.operands))
        if not any(each.held.size for each in found):  # the same elements may be in other roles, as after a swap
            sizes = {each.held.size for each in theirs.operands if each.is_picked}
            found += [each for each in doubtful if each.is_picked and each.held.size in sizes]
        return found

    def _is_index_of(self, own: Operand, others: list[Operand]) -> bool:
        return own.name in self.trace.counters and any(
            is_one_index(own.writer, own.value, o.writer, o.value) for o in others
        )

    def _right_indices(self, own: Event, other: Event) -> set[str]:
        """Return the variables of round numbers that serve to pick only what the counterpart picks too."""
        shared = self.other.trace.keys(part.value for part in other.parts if is_telling(part.value))
        indices: dict[bool, set[str]] = {True: set(), False: set()}
        for part in (part for part in own.parts if part.picked):
            indices[self.key(part.value) in shared] |= part.reads - {part.picked}
        return {
            name
            for name in indices[True] - indices[False]
            if name in own.reads and not telling([own.reads[name].value])
        }


def _passes(test: Event, later: Event) -> int:
    """Return how many of the passes that a test runs in have ended before a later event."""
    return len({each for each in test.controls if each.statement.kind == "pass"}.difference(later.controls))


def _among(operand: Operand, operands: list[Operand]) -> bool:
    return any(operand is each for each in operands)
