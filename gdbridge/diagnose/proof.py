"""What it takes for a hypothesis about a cause to count as proved on a case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gdbridge.correspond.alignment import outputs_agree
from gdbridge.correspond.linking import Linker
from gdbridge.errors import GdbridgeError
from gdbridge.execution.side import Side
from gdbridge.judge.case_comparison import CaseComparison
from gdbridge.judge.comparison import Comparison, as_called
from gdbridge.model.case import Case, Inputs
from gdbridge.model.check import Verdict, verdict_of
from gdbridge.model.correspondence import Pins
from gdbridge.model.result import Cause

PROOF = 1e-10  # a hypothesis must reproduce the numbers this closely, or as closely as rounding allows
VISIBLE = 1e-9  # and the sides must be further apart than this, or any hypothesis would do


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The claim that two sides compute the same. One of them is usually repaired, or has a mistake put in."""

    one: Side
    other: Side
    inputs: Inputs
    pins: Pins
    evidence: Sequence[Case] = ()  # the cases on which they are linked for a full judgement

    @classmethod
    def about(cls, comparison: Comparison, one: Side, other: Side, evidence: Sequence[Case] = ()) -> "Hypothesis":
        """Return the claim for two variants of a comparison's sides, under what a person has said of those."""
        return cls(one, other, comparison.inputs, comparison.correspondence.pins, evidence)

    def holds(self, cases: Sequence[Case], relative: float) -> list[bool]:
        """Return for each case whether both sides run, and their outputs are this close."""
        runs = list(zip(self.one.plain(cases), self.other.plain(cases), strict=True))
        linker = Linker(self.one, self.other, cases, self.inputs, self.pins)
        correspondence = linker.results((self.one, self.other), runs, self.pins.accept).correspondence
        return [outputs_agree(correspondence, *pair, relative) for pair in runs]

    @cached_property
    def comparison(self) -> Comparison:
        return as_called(self.one, self.other, self.evidence, self.inputs, self.pins)

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        try:
            return [result.verdict for result in self.comparison.judge(cases)]
        except GdbridgeError:  # --trace names a variable that a replay does not have
            return ["error"] * len(cases)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The causes, and the hypotheses that hold if they are the whole story.

    A repair gives one hypothesis: the two sides, repaired. A replay gives one for each side that is not trusted: the
    exercise's code with the mistakes put in, and that side.
    """

    causes: tuple[Cause, ...] = ()
    cases: frozenset[Case] = frozenset()  # where they are proved
    proofs: tuple[Hypothesis, ...] = ()
    replayed: tuple[int, ...] = ()  # for each proof by replay, which side it is about
    other_sizes: frozenset[Case] = frozenset()  # where code of a fixed size cannot be right
    mended: tuple[int, tuple[tuple[Path, int], ...]] | None = None  # the side that a repair is made in, and its lines

    def covers(self, cases: Sequence[Case]) -> list[bool]:
        """Return for each case whether the causes would account for it, at a quick look."""
        agreed = [proof.holds(cases, PROOF) for proof in self.proofs if not self.other_sizes]
        return [all(each[i] for each in agreed) for i in range(len(cases))]

    def whole_story(self, comparison: Comparison, cases: Sequence[Case]) -> list[Case]:
        """Return the cases in which, judged in full, nothing differs or is missing but for the causes."""
        cases = list(cases) if self.proofs else []
        for proof in self.proofs:
            cases = [case for case, verdict in zip(cases, proof.verdicts(cases), strict=True) if verdict == "match"]
        if not (self.replayed and cases):
            return cases
        # A replay is silent on what the exercise's code does not return, so those results must stand by themselves.
        seen = [{link.candidate for link in proof.comparison.correspondence.outputs} for proof in self.proofs]
        whole = comparison.correspondence
        covered = [
            link
            for link in whole.outputs
            if all(
                (link.reference, link.candidate)[side] in parts for side, parts in zip(self.replayed, seen, strict=True)
            )
        ]
        waived = {
            **whole.waived,
            **{name: "replayed" for link in covered for name in (str(link.reference), *link.reference.names)},
        }
        rest = replace(
            whole, outputs=tuple(link for link in whole.outputs if link not in covered), steps=(), waived=waived
        )
        checks = [list(CaseComparison(*runs, rest, comparison.labels).checks()) for runs in comparison.runs(cases)]
        return [
            case
            for case, own in zip(cases, checks, strict=True)
            if all(check.outcome == "waived" for check in own) or verdict_of(own) == "match"
        ]
