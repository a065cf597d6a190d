"""A comparison: two sides and their correspondence, judged on any cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from gdbridge.correspond.linking import Link, Linker, ended_well
from gdbridge.correspond.loops import with_steps
from gdbridge.execution.side import Side, together
from gdbridge.judge.case_comparison import CaseComparison
from gdbridge.judge.draws import RANDOM, unlike_ranges, unshared_draws
from gdbridge.judge.noise import with_noise
from gdbridge.judge.restart import restarted
from gdbridge.judge.wording import proposal
from gdbridge.model.case import Case, Inputs, Kinds
from gdbridge.model.check import VERDICT_OF
from gdbridge.model.correspondence import CONVENTIONS, GUESS, Basis, Correspondence, Pins
from gdbridge.model.result import Result
from gdbridge.model.run import Run

_STEP_LINKING_CASES = 30


@dataclass(frozen=True, eq=False)
class Comparison:
    """The correspondence was made on `cases`, and holds for whatever else is judged."""

    reference: Side
    candidate: Side
    correspondence: Correspondence
    cases: Sequence[Case]
    inputs: Inputs
    rivals: tuple[Side, ...] = ()  # the candidate in other forms, which do no worse and give other numbers
    _judged: WeakKeyDictionary[Case, Result] = field(default_factory=WeakKeyDictionary, init=False)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.reference, self.candidate

    @property
    def labels(self) -> tuple[str, str]:
        return self.reference.label, self.candidate.label

    @property
    def kinds(self) -> Kinds:
        return self.inputs.kinds

    def runs(self, cases: Sequence[Case]) -> list[tuple[Run, Run]]:
        return _runs(self.reference, self.candidate, cases)

    def judge(self, cases: Sequence[Case]) -> list[Result]:
        """Return each case's result. Rounding is measured only where a strict comparison fails."""
        new = [case for case in dict.fromkeys(cases) if case not in self._judged]
        runs = dict(zip(new, self.runs(new), strict=True)) if new else {}
        tolerance = self.reference.options.tolerance
        compared = {
            case: CaseComparison(a, b, self.correspondence, self.labels, tolerance)
            for case, (a, b) in runs.items()
            if not (a.error or b.error)
        }
        for which, side in enumerate(self.sides):
            compared = with_noise(compared, side, which, self.kinds)
        for case, pair in runs.items():
            result = self._concluded(case, compared[case]) if case in compared else self._failed(case, pair)
            self._judged[case] = replace(result, inputs=case.inputs, notes=(*result.notes, *case.notes))
        return [self._judged[case] for case in cases]

    @property
    def is_hopeless(self) -> bool:
        """Whether a side was lost, or their random numbers differ, so that further trials would show nothing."""
        checks = (check for result in self.judge(self.cases) for check in result.checks)
        return any(run.fatal for pair in self.runs(self.cases) for run in pair) or any(
            c.subject == RANDOM for c in checks
        )

    def with_note(self, note: str) -> "Comparison":
        notes = (*self.correspondence.notes, note)
        noted = replace(self, correspondence=replace(self.correspondence, notes=notes))
        noted._judged.update(
            (case, replace(result, notes=(*result.notes, note))) for case, result in self._judged.items()
        )
        return noted

    def with_timeout(self, seconds: float) -> "Comparison":
        """Return the comparison for trials that may well hang. It remembers none of this one's runs."""
        reference, candidate = (replace(s, options=replace(s.options, timeout=seconds)) for s in self.sides)
        return replace(self, reference=reference, candidate=candidate)

    def with_cases(self, cases: Sequence[Case]) -> "Comparison":
        """Return the comparison with further cases, under the same correspondence."""
        return self.on_cases([*self.cases, *cases])

    def on_cases(self, cases: Sequence[Case]) -> "Comparison":
        """Return the comparison with these cases in place of its own, under the same correspondence."""
        other = replace(self, cases=cases)
        other._judged.update(self._judged)
        return other

    def _failed(self, case: Case, runs: tuple[Run, Run]) -> Result:
        message = " ".join(dict.fromkeys(run.error for run in runs if run.error))
        printed = runs[0].printed, runs[1].printed
        result = Result.of(case.name, "error", message, correspondence=self.correspondence, labels=self.labels)
        return replace(result, printed=printed, notes=_notes_of([runs]))

    def _concluded(self, case: Case, compared: CaseComparison) -> Result:
        result = compared.result(case.name)
        differs = any(check.difference and VERDICT_OF.get(check.outcome) != "match" for check in result.checks)
        if differs and any(run.random for run in compared.runs) and (failure := unshared_draws(self.sides, case)):
            return replace(result, checks=(failure,))
        if result.verdict == "unsure":
            result = restarted(self.reference, self.kinds, case, compared, result)
        if result.verdict == "match" and (doubt := unlike_ranges(self.sides, case, compared)):
            return replace(result, checks=(*result.checks, doubt))
        return result


def linked(
    reference: Side,
    candidate: Side,
    cases: Sequence[Case],
    inputs: Inputs,
    pins: Pins,
    function_basis: Basis = "name",
) -> Comparison:
    """Return two sides with their correspondence, which rests only on the conventions that are accepted.

    If the sides then differ, but agree under further conventions, it is the correspondence with those proposed.
    """
    linker = Linker(reference, candidate, cases, inputs, pins, function_basis)
    accepted = linker.link(pins.accept)
    comparison = _completed(accepted, cases, inputs)
    accepts_causes = not set(reference.options.accept) <= set(CONVENTIONS)  # a cause may be why they differ
    if accepts_causes or not _fails(comparison) or comparison.is_hopeless:
        return comparison
    link = linker.link((*CONVENTIONS, GUESS))
    if not link.correspondence.is_provisional:
        return comparison
    proposed = _completed(link, cases, inputs)
    if not _fails(proposed):
        return proposed
    if link.agreeing > accepted.agreeing:  # a real mistake may hide behind a convention
        return comparison.with_note(proposal(link.correspondence, comparison.labels, in_part=True))
    return comparison


def as_called(reference: Side, candidate: Side, cases: Sequence[Case], inputs: Inputs, pins: Pins) -> Comparison:
    """Return two sides, each in the calling that it has, with their results linked under the accepted conventions."""
    return _completed(Linker(reference, candidate, cases, inputs, pins).as_called(), cases, inputs)


def _completed(link: Link, cases: Sequence[Case], inputs: Inputs) -> Comparison:
    sides = link.reference, link.candidate
    runs = _runs(*sides, cases)
    correspondence = with_steps(link.correspondence, sides, ended_well(runs)[:_STEP_LINKING_CASES])
    correspondence = replace(correspondence, notes=(*correspondence.notes, *_notes_of(runs)))
    return Comparison(*sides, correspondence, cases, inputs, link.rivals)


def _notes_of(runs: Sequence[tuple[Run, Run]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for pair in runs for run in pair for note in run.notes))


def _runs(reference: Side, candidate: Side, cases: Sequence[Case]) -> list[tuple[Run, Run]]:
    return list(zip(*together(lambda: reference.runs(cases), lambda: candidate.runs(cases)), strict=True))


def _fails(comparison: Comparison) -> bool:
    """Return whether any case differs, or cannot be run although the reference can run it, or none can be run."""
    results = comparison.judge(comparison.cases)
    runs = comparison.reference.plain(comparison.cases)
    return all(run.error for run in runs) or any(
        result.verdict in ("differ", "error") and not run.error for result, run in zip(results, runs, strict=True)
    )
