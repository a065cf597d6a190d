"""Finding the simplest hypothesis that accounts for every case."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.diagnose.proof import PROOF, VISIBLE, Diagnosis, Hypothesis
from gdbridge.diagnose.structure import fixed_size, unimplemented
from gdbridge.diagnose.symptoms import symptoms
from gdbridge.diagnose.trials import Repaired, Replays, repaired
from gdbridge.diagnose.where import Parting
from gdbridge.errors import GdbridgeError
from gdbridge.execution.side import Side
from gdbridge.exercise.definition import Mistake
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.repairing import Mended, mended
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Pins
from gdbridge.model.result import SIDES, Cause
from gdbridge.model.value import floats_in
from gdbridge.names import alike

_BUDGET = 1.0  # seconds of trials, unless the code itself is slow
_TRIAL, _LINE, _BRIEF = 0.015, 2e-4, 0.1  # seconds: for any trial, for each line that it stages, and of a short run
_PROMISING = 1e-5  # a hypothesis this close on a clue is tested on all the evidence


class _Explanation(NamedTuple):
    """One side, perhaps repaired, is the exercise's code with these mistakes."""

    mistakes: tuple[Mistake, ...]
    proof: Diagnosis


@dataclass(eq=False)
class CauseSearch:
    """The search for the causes of one comparison's failure."""

    comparison: Comparison
    evidence: list[Case]  # no hypothesis may be contradicted by any of these
    clues: list[Case]  # one or two small failing cases, which rule out most hypotheses cheaply
    variable: str  # the one that differs first
    replays: Replays | None
    parting: Parting | None  # on the first clue
    spent: float = 0  # seconds that trials have taken, staging included
    _tried: set[Side] = field(default_factory=set)

    def diagnose(self) -> Diagnosis:
        self.clues = [case for case in self.clues if not self._same(*self.comparison.sides).holds([case], VISIBLE)[0]]
        return next(self._diagnoses(), Diagnosis()) if self.clues else Diagnosis()

    def _diagnoses(self) -> Iterator[Diagnosis]:
        """Yield each diagnosis that is proved, trying the cheapest and most specific first."""
        for which, trial in self._specific_repairs:
            yield from self._by_repair(which, trial)
        yield from self._fixed_size(self._same(*self.comparison.sides), self._suspects[0][0] if self._suspects else 1)
        yield from self._unimplemented()
        yield from self._by_replay()
        for which, first in self._effective_repairs:
            for trial in self._within_budget(self._repairs(which, first, broad=False)):
                yield from self._by_repair(which, trial)
        for which, start in [*self._suspects, *self._effective_repairs[:2]]:
            for trial in self._within_budget(self._repairs(which, start, broad=True)):
                yield from self._by_repair(which, trial)

    @cached_property
    def _suspects(self) -> list[tuple[int, Repaired]]:
        """The sides that may be at fault, the likeliest first. One that alone does as the course does is not."""
        reference, candidate = self.comparison.sides
        sides = [(1, candidate), *((1, rival) for rival in self.comparison.rivals), (0, reference)]
        sides = [(which, side) for which, side in sides if not side.trusted]
        if any(run.error for run in reference.plain(self.clues)):
            sides.sort(key=lambda entry: entry[0])
        if all(run.error for run in reference.plain(self.clues)):  # no change to the candidate can mend that
            sides = [(which, side) for which, side in sides if which == 0]
        if self.replays and self.replays.twin.trusted and not reference.trusted:
            sound = [
                all(self._replay(self.replays.twin, side).holds(self.clues, PROOF)) for side in (reference, candidate)
            ]
            sides = [(which, side) for which, side in sides if not sound[which] or all(sound)]
        return [(which, Repaired(side)) for which, side in sides]

    def _repairs(self, which: int, start: Repaired, broad: bool) -> Iterator[Repaired]:
        """Yield a side with each repair made that the records allow, those at the line where it parts first.

        A broad repair fits much code, and may mend it by luck. It must be where the records find something wrong.
        """
        parting, program = self.parting, start.side.program
        if parting is None or not (parting.where and parting.where.line(which)):
            return repaired(start, SIDES[which], mended(program, broad))
        nearest, doubtful, not_run = parting.nearest(which), parting.doubtful(which), parting.not_run(which)
        shown = {None, *symptoms(parting.searches[which], parting.lines[which])}

        def is_allowed(each: Mended) -> bool:
            if each.symptom not in shown and not start.causes:  # the records show only the first of two mistakes
                return False
            if not broad or each.may_be_earlier:
                return not not_run.issuperset(each.lines)
            return not (doubtful if start.causes else nearest).isdisjoint(each.lines)

        allowed = filter(is_allowed, mended(program, broad, limit=None))
        return repaired(start, SIDES[which], sorted(allowed, key=lambda each: nearest.isdisjoint(each.lines)))

    @cached_property
    def _specific_repairs(self) -> list[tuple[int, Repaired]]:
        return [(which, trial) for which, start in self._suspects for trial in self._repairs(which, start, False)]

    @cached_property
    def _effective_repairs(self) -> list[tuple[int, Repaired]]:
        """The repairs that change the numbers, and so may be one of two mistakes."""
        return [
            (which, trial)
            for which, trial in self._specific_repairs
            if self._runs(trial.side)
            and not all(
                Hypothesis(trial.side, self.comparison.sides[which], self.comparison.inputs, Pins()).holds(
                    self.clues, VISIBLE
                )
            )
        ][:6]

    def _within_budget(self, trials: Iterator[Repaired]) -> Iterator[Repaired]:
        """Yield trials until the budget is spent. Making one takes time too, for a large program."""
        return takewhile(lambda _: self.spent <= self._budget, trials)

    def _runs(self, side: Side) -> bool:
        """Return whether a variant runs on any clue. Once the budget is spent or one has hung, no more are tried."""
        if side not in self._tried and self.spent > self._budget:
            return False
        try:
            runs = side.plain(self.clues)
        except GdbridgeError:
            return False
        if side not in self._tried:
            # The cost of a short trial is reckoned from the code, so that a busy machine finds the same causes.
            lines = sum(source.text.count("\n") for source in {r.source for r in side.program.routines})
            cost = _TRIAL + lines * _LINE + max(0, side.seconds - _BRIEF)
            self.spent += np.inf if any(run.fatal for run in runs) else cost
            self._tried.add(side)
        return any(not run.error for run in runs)

    @cached_property
    def _budget(self) -> float:
        return max(_BUDGET, 3 * max(side.seconds for side in self.comparison.sides))

    def _same(self, one: Side, other: Side) -> Hypothesis:
        return Hypothesis.about(self.comparison, one, other, self.evidence)

    def _replay(self, twin: Side, side: Side) -> Hypothesis:
        """Return the claim that a side is the exercise's twin. What a person said of outputs holds by their names."""
        assert self.replays
        said, own = self.comparison.correspondence.pins, self.replays.pins
        is_own = self.comparison.reference.declared is not None
        pins = said if is_own else replace(own, accept=own.accept | said.accept, ignore=said.ignore)
        return Hypothesis(twin, side, self.comparison.inputs, pins, self.evidence)

    def _tested(self, proof: Hypothesis, which: int) -> Iterator[Diagnosis]:
        """Yield a diagnosis that still lacks its causes, if the hypothesis holds."""
        if not any(proof.holds(self.clues, _PROMISING)):
            return
        yield from self._fixed_size(proof, which)
        proved = {case for case, ok in zip(self.evidence, proof.holds(self.evidence, PROOF), strict=True) if ok}
        # On the other cases rounding may rule, or the code may fail for another reason.
        for case in sorted(set(self.evidence) - proved, key=self.evidence.index):
            verdict = proof.verdicts([case])[0]
            crashed_before = any(side.plain([case])[0].error for side in self.comparison.sides)
            if verdict == "differ" or (verdict == "error" and not crashed_before):
                return
            proved |= {case} if verdict == "match" else set()
        if proved & set(self.clues):
            yield Diagnosis((), frozenset(proved), (proof,))

    def _fixed_size(self, proof: Hypothesis, which: int) -> Iterator[Diagnosis]:
        agreed = dict(zip(self.evidence, proof.holds(self.evidence, PROOF), strict=True))
        # A further mistake needs more to show for it than an exercise's few round cases.
        is_founded = (proof.one, proof.other) == self.comparison.sides or any(
            ok and case.generated for case, ok in agreed.items()
        )
        if is_founded and (said := fixed_size(self.comparison.sides[which], agreed, self.comparison.kinds)):
            other_sizes = frozenset(case for case, ok in agreed.items() if not ok)
            yield Diagnosis((self._cause(which, "fixed-size", said),), frozenset(agreed), (proof,), (), other_sizes)

    def _by_repair(self, which: int, trial: Repaired) -> Iterator[Diagnosis]:
        other = self.comparison.sides[1 - which]
        if self._runs(trial.side):
            for found in self._tested(self._same(*((other, trial.side) if which else (trial.side, other))), which):
                yield replace(found, causes=(*trial.causes, *found.causes), mended=(which, trial.lines))

    def _by_replay(self) -> Iterator[Diagnosis]:
        """Yield a diagnosis if each side is the twin with some mistakes. Those that only one has are why they part."""
        found: dict[int, _Explanation] = {}
        for which in (0, 1):
            if not self.comparison.sides[which].trusted:
                if not (explanation := next(self._explanations(which), None)):
                    return
                found[which] = explanation
        causes: list[Cause] = []
        for which, (mistakes, proof) in found.items():
            theirs = found[1 - which].mistakes if 1 - which in found else ()
            causes += [self._cause(which, m.cause, m.message, m.variable) for m in mistakes if m not in theirs]
            causes += proof.causes
        proofs = [proof for _, proof in found.values()]
        if causes:
            yield Diagnosis(
                tuple(causes),
                frozenset.intersection(*(proof.cases for proof in proofs)),
                tuple(proof.proofs[0] for proof in proofs),
                tuple(found),
                frozenset().union(*(proof.other_sizes for proof in proofs)),
            )

    def _explanations(self, which: int) -> Iterator[_Explanation]:
        if not self.replays:
            return
        plain = [start for at, start in self._suspects if at == which] or [Repaired(self.comparison.sides[which])]
        mended = [trial for at, trial in self._effective_repairs if at == which]
        for trials, doubles in ((plain, False), (mended, False), (plain, True)):
            for trial in (trial for trial in trials if self._runs(trial.side)):
                singles = [(), *((mistake,) for mistake in self.replays.singles)]
                for mistakes in self._doubles(self.replays, trial.side) if doubles else singles:
                    twin = self.replays.made(mistakes)
                    for found in self._tested(self._replay(twin, trial.side), which) if twin else ():
                        yield _Explanation(mistakes, replace(found, causes=(*trial.causes, *found.causes)))

    def _doubles(self, replays: Replays, side: Side) -> Iterator[tuple[Mistake, ...]]:
        """Yield the pairs of mistakes that could give the first output: one gives it alone, or both change it."""
        cases = [*self.clues, *(case for case in self.evidence if case.generated)]  # round numbers breed coincidences
        clue = [case for case, run in zip(cases, side.plain(cases), strict=True) if not run.error][-1:]
        twins: dict[Mistake | None, Side] = {None: replays.twin}
        twins.update(replays.singles.items())
        firsts = {m: next(floats_in(twin.plain(clue)[0].outputs), np.zeros(0)) for m, twin in twins.items()}
        returned = [value.squeeze() for value in floats_in(side.plain(clue)[0].outputs)]
        giving = {m for m, first in firsts.items() if any(close(first, value, _PROMISING) for value in returned)}
        idle = {m for m, first in firsts.items() if np.array_equal(first, firsts[None])}
        for a, b in combinations(replays.mistakes, 2):
            possible = (a in giving and b in idle) or (b in giving and a in idle) or not (giving or {a, b} & idle)
            if a.cause != b.cause and possible:
                yield a, b

    def _unimplemented(self) -> Iterator[Diagnosis]:
        for which in dict.fromkeys(which for which, _ in self._suspects):
            side = self.comparison.sides[which]
            if said := unimplemented(side, self.evidence, self._own_name(which, self.variable)):
                entry = side.program.entry
                cause = replace(self._cause(which, "unimplemented", said), place=entry.source.place(entry.line))
                yield Diagnosis((cause,), frozenset(self.evidence))

    def _own_name(self, which: int, variable: str) -> str:
        """Return a side's counterpart of a reference variable."""
        links = self.comparison.correspondence
        pairs = [(link.reference, link.candidate) for link in links.steps]
        pairs += [(link.reference.names, link.candidate.names) for link in links.outputs]
        return next((pair[which][0] for pair in pairs if any(alike(variable, n) for n in pair[0])), variable)

    def _cause(self, which: int, name: str, said: str, variable: str | None = None) -> Cause:
        side, own = self.comparison.sides[which], self._own_name(which, variable or self.variable)
        loop = side.program.loop if name == "step-count" else None
        line = self.parting.where.line(which) if self.parting and self.parting.where and name != "fixed-size" else None
        place = loop.routine.source.place(loop.statement.line) if loop else side.program.place_of(own)
        place = line.place if line and not loop else place
        return Cause(name, SIDES[which], f"{side.subject} {said}", place)
