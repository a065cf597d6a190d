"""Making the correspondence of two sides: how each is called, and which results and steps stand for each other."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from gdbridge.correspond.alignment import outputs_agree
from gdbridge.correspond.arguments import bindings, other_orders, packings
from gdbridge.correspond.conventions import Runs, Scope
from gdbridge.correspond.forms import other_forms, usual_form
from gdbridge.correspond.histories import is_history
from gdbridge.correspond.indices import Labels, output_role
from gdbridge.correspond.pins import with_offset
from gdbridge.correspond.results import Linked, link_results
from gdbridge.execution.side import Side, together
from gdbridge.languages import usage
from gdbridge.model.case import Case, Inputs, Kinds, step_count
from gdbridge.model.correspondence import GUESS, Basis, Binding, Calling, Correspondence, Pins
from gdbridge.model.run import Run
from gdbridge.model.value import Sampled

_TRIAL_CASES = 3
_TRIAL_STEPS = 30
_LINKING_CASES = 30


class Link(NamedTuple):
    """Two sides, each with its calling, and their correspondence."""

    reference: Side
    candidate: Side
    correspondence: Correspondence
    rivals: tuple[Side, ...] = ()  # the candidate in other forms, which do no worse and give other numbers
    agreeing: float = 0  # the share of the outputs that are close


class _Score(NamedTuple):
    """How well a calling does. Only trials of forms and of conventions are chosen by it."""

    is_perfect: bool
    running: int  # cases that the side itself can run
    agreeing: float
    fitting: float


def called(side: Side, inputs: Inputs, pins: Pins | None = None) -> Side:
    """Return a side with its usual calling. One that has a calling keeps it."""
    if side.calling.bindings:
        return side
    return replace(side, calling=usual_form(side.program, bindings(side.program, inputs, pins), inputs.kinds))


def both_plain(sides: Sequence[Side], cases: Sequence[Case]) -> Runs:
    """Return the runs of both sides on each case, with no steps recorded."""
    reference, candidate = sides
    return list(zip(*together(lambda: reference.plain(cases), lambda: candidate.plain(cases)), strict=True))


def ended_well(runs: Runs) -> Runs:
    return [pair for pair in runs if not (pair[0].error or pair[1].error)]


def _returns_failing(run: Run) -> bool:
    """Return whether a run gives a function that fails wherever it is called."""
    return any(isinstance(value, Sampled) and value.always_fails for value in run.outputs.values())


def _furthest(failing: Sequence[Side], case: Case) -> Side:
    """Return the calling in which code runs the most statements before it fails, or the first of several such.

    An earlier error is only that of a form which the code does not want.
    """
    by_error: dict[str | None, Side] = {}
    for side in failing:
        by_error.setdefault(side.plain([case])[0].error, side)
    return (
        max(by_error.values(), key=lambda side: len(side.recorded(case)[1].events)) if len(by_error) > 1 else failing[0]
    )


@dataclass(eq=False)
class Linker:
    """Links one pair. It remembers its trials, so that a second search with more conventions repeats none."""

    reference: Side
    candidate: Side
    cases: Sequence[Case]
    inputs: Inputs
    pins: Pins
    function_basis: Basis = "name"
    _known_labels: dict[Side, Labels] = field(default_factory=dict)
    _short: dict[Case, Case] = field(default_factory=dict)
    _trials: dict[tuple[int, Calling], Side] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sides = [called(self.reference, self.inputs), called(self.candidate, self.inputs, self.pins)]
        for i, side in enumerate(sides):
            if side.program.entry.open_ended:
                count = len(sides[1 - i].program.entry.outputs) - len(self.pins.paths) * (i == 1)
                sides[i] = replace(side, calling=replace(side.calling, output_count=count))
        if sides[1].program.entry.outputs and not (sides[0].program.entry.outputs or sides[1].shows):
            sides[1] = replace(sides[1], shows=True)
        self.reference, self.candidate = sides

    def link(self, conventions: Collection[str]) -> Link:
        """Return the pair under the usual callings if they agree, or else the best that these conventions allow."""
        sides = [self.reference, self.candidate]
        # A side whose calling is as good as settled records its steps at once, while the other may still be starting.
        settled = [side.trusted or side.program.language == "octave" for side in sides]
        together(*(partial(s.runs if sure else s.plain, self.cases) for s, sure in zip(sides, settled, strict=True)))
        runs = both_plain(sides, self.cases)
        if self._kinds != self.inputs.kinds:
            sides[1] = self._trial(1, sides[1], usual_form(sides[1].program, sides[1].calling.bindings, self._kinds))
            runs = both_plain(sides, self.cases)
        usual = sides.copy()
        rivals: list[Side] = []
        linked = self.results(sides, runs, conventions)
        is_perfect = len(ended_well(runs)) == len(runs) and linked.agreeing == 1
        if self.inputs.kinds and not is_perfect and not any(run.fatal for pair in runs for run in pair):
            cases = self._trial_cases(runs, linked)
            for turn in (0, 1, 0) if any(run.error for run in sides[0].plain(cases)) else (1, 0):
                if not sides[turn].trusted:
                    sides[turn], tied = self._best(sides, turn, cases, conventions)
                    rivals = tied if turn else rivals
            if sides != usual:
                linked = self.results(sides, both_plain(sides, self.cases), conventions)
        notes = [note for side, first in zip(sides, usual, strict=True) for note in self._remarks(side, first, rivals)]
        return Link(sides[0], sides[1], self.described(sides, linked, notes), tuple(rivals), linked.agreeing)

    def _remarks(self, side: Side, usual: Side, rivals: Sequence[Side]) -> Iterator[str]:
        """Yield a note if a side runs in its usual calling and in another, with other numbers."""

        def on_rows(each: Side) -> list[str]:
            return [b.name for b in each.calling.bindings if b.shape == "row" and self._kinds[b.input] == "formula"]

        if any(run.error for run in usual.plain(self.cases)):
            return
        others = [rival for rival in rivals if rival.program is side.program]
        if names := next(filter(None, map(on_rows, [side, *others])), None):
            given = "rows" if on_rows(side) else "columns"
            yield f"{' or '.join(names)} gives other numbers for a row than for a column. 1-D arrays go in as {given}."
        elif side is not usual and not side.calling.conventions:
            yield f"With its usual arguments, {side.label} runs too but gives other numbers. Check how you call it."

    def as_called(self) -> Link:
        """Return the pair with no other calling tried."""
        sides = self.reference, self.candidate
        return Link(*sides, self.described(sides, self.results(sides, both_plain(sides, self.cases), self.pins.accept)))

    def described(self, sides: Sequence[Side], linked: Linked, notes: Sequence[str] = ()) -> Correspondence:
        """Return the correspondence of the outputs with its functions and callings filled in."""
        guessed = (b for b in sides[1].calling.bindings if b.basis == "guess")
        guesses = [with_offset((b.inputs, (b.name,)), -b.shift) for b in guessed]
        return replace(
            linked.correspondence,
            functions=(sides[0].program.title, sides[1].program.title),
            function_basis=self.function_basis,
            callings=(sides[0].calling, sides[1].calling),
            notes=(*linked.correspondence.notes, *notes),
            guesses=tuple(dict.fromkeys([*guesses, *linked.correspondence.guesses])),
        )

    def results(self, sides: Sequence[Side], runs: Runs, conventions: Collection[str]) -> Linked:
        programs, sound = [side.program for side in sides], ended_well(runs)
        scope = Scope(
            conventions,
            from_zero=int(not (programs[0].language == "python" and programs[1].language == "octave")),
            is_history=lambda link: is_history(link, programs, sound[0]),
            role=lambda link, pattern: output_role(link, pattern, sides, sound[0]),
            decompositions=usage.decompositions(programs[0]) | usage.decompositions(programs[1]),
            tolerance=sides[0].options.tolerance,
        )
        spread = sound if len(sound) <= _LINKING_CASES else [*sound[: _LINKING_CASES - 4], *sound[-4:]]
        return link_results(spread, self.pins, scope)

    def _labels(self, reference: Side) -> Labels:
        if reference not in self._known_labels:
            sound = (case for case, run in zip(self.cases, reference.plain(self.cases), strict=True) if not run.error)
            self._known_labels[reference] = Labels(reference, self._shortened(next(sound, self.cases[0])))
        return self._known_labels[reference]

    @cached_property
    def _kinds(self) -> Kinds:
        """The kinds that decide the forms of the inputs.

        Where the reference gives integers that a double cannot hold, Python too gets its whole numbers as integers.
        """
        values = (value for run in self.reference.plain(self.cases) for value in run.outputs.values())
        is_exact = any(isinstance(value, np.ndarray) and value.dtype == object for value in values)
        return {name: "count" if is_exact and kind == "number" else kind for name, kind in self.inputs.kinds.items()}

    def _trial_cases(self, runs: Runs, linked: Linked) -> list[Case]:
        """Return the first case and the smallest of those that fail."""
        failing = [
            case for case, pair in zip(self.cases, runs, strict=True) if not outputs_agree(linked.correspondence, *pair)
        ]
        chosen = dict.fromkeys([self.cases[0], *sorted(failing or self.cases, key=lambda case: case.size)])
        return [self._shortened(case) for case in islice(chosen, _TRIAL_CASES)]

    def _shortened(self, case: Case) -> Case:
        """Return a long case cut to its first steps, which show as well how the code wants to be called."""
        count = step_count(self.inputs.kinds)
        if count and case not in self._short and case.arrays[count].item() > 10 * _TRIAL_STEPS:
            short = case.changed({count: np.full((1, 1), float(_TRIAL_STEPS))})
            self._short[case] = case if self.reference.plain([short])[0].error else short
        return self._short.get(case, case)

    def _trial(self, turn: int, side: Side, calling: Calling) -> Side:
        calling = replace(calling, output_count=side.calling.output_count)
        if (turn, calling) not in self._trials:
            self._trials[turn, calling] = side.variant(calling=calling)
        return self._trials[turn, calling]

    def _best(
        self, sides: list[Side], turn: int, cases: list[Case], conventions: Collection[str]
    ) -> tuple[Side, list[Side]]:
        """Return one side in its best calling against the other, and those that do as well with other numbers."""
        current = sides[turn]

        def score(side: Side) -> _Score:
            pair = [side, sides[1]] if turn == 0 else [sides[0], side]
            runs = both_plain(pair, cases)
            linked = self.results(pair, runs, conventions)
            is_perfect = (
                linked.agreeing == 1
                and len(ended_well(runs)) == sum(not run.error for run in sides[1 - turn].plain(cases)) > 0
            )
            return _Score(is_perfect, sum(not pair[turn].error for pair in runs), linked.agreeing, linked.fitting)

        best, best_score = current, score(current)
        tied: list[Side] = []
        failing = [current]
        for calling in self._callings(current, turn, cases, conventions):
            if best_score.is_perfect and best_score.running == len(cases):
                break
            # Code that runs on arrays means * elementwise, whatever it would give on np.matrix.
            is_unasked = "numpy-matrix" in calling.conventions - self.pins.accept
            if (calling.bindings == current.calling.bindings and calling.container == current.calling.container) or (
                is_unasked and best_score.running == len(cases)
            ):
                continue
            trial = self._trial(turn, current, calling)
            if any(run.fatal for run in trial.plain(cases)):
                break
            if sum(map(_returns_failing, trial.plain(cases))) > sum(map(_returns_failing, current.plain(cases))):
                continue  # a function that can no longer be compared agrees with nothing
            trial_score = score(trial)
            failing += [trial] * (not calling.conventions)
            if trial_score > best_score:
                best, best_score, tied = trial, trial_score, []
            elif (
                trial_score == best_score
                and not calling.conventions
                and not any(self._alike(trial, seen, cases) for seen in (best, *tied))
            ):
                tied.append(trial)
        if not best_score.running and (best := _furthest(failing, cases[0])) is not current:
            tied = [current]
        return current if best is current else replace(current, calling=best.calling), tied[:2]

    def _callings(self, side: Side, turn: int, cases: list[Case], conventions: Collection[str]) -> Iterator[Calling]:
        """Yield the callings to try: other forms, then shifted indices and other orders in the commonest forms."""
        program, kinds = side.program, self._kinds
        usual, fails = side.calling.bindings, any(run.error or _returns_failing(run) for run in side.plain(cases))
        yield from other_forms(program, usual, kinds, fails, conventions)
        changes: list[tuple[tuple[Binding, ...], str]] = []
        if "zero-based" in conventions and turn == 1 and not program.is_script:
            changes += self._shifted(usual, cases, GUESS in conventions)
        if "argument-order" in conventions and not program.is_script:
            changes += [(order, "argument-order") for order in other_orders(program, usual, self.inputs)]
        if GUESS in conventions and turn == 1 and not program.is_script:
            changes += [(packed, GUESS) for packed in packings(program, usual, self.inputs, self.pins)]
        for changed, convention in changes:
            forms = chain([usual_form(program, changed, kinds)], other_forms(program, changed, kinds, fails, ()))
            whole = [
                f
                for f in other_forms(program, changed, kinds, convention != "argument-order", ())
                if f.container == "integers"
            ]
            for form in dict.fromkeys([*islice(forms, 3), *whole]):
                yield replace(form, conventions=form.conventions | {convention})

    def _shifted(
        self, usual: tuple[Binding, ...], cases: list[Case], may_guess: bool
    ) -> Iterator[tuple[tuple[Binding, ...], str]]:
        """Yield the candidate's bindings with indices counted from its own base, each with what that rests on."""
        labels = self._labels(self.reference)
        shift = 1 if (self.reference.program.language, self.candidate.program.language) == ("python", "octave") else -1
        free = [b for b in usual if b.axis is None and not b.shift and b.input in labels.could_be_labels()]
        free = [b for b in free if shift > 0 or all(case.arrays[b.input].min() >= 1 for case in cases)]
        sure = tuple(b for b in free if labels.role(b.input) == "position")
        doubtful = tuple(b for b in free if may_guess and labels.role(b.input) == "either")
        groups = [sure, *((b,) for b in sure), (*sure, *doubtful), *((*sure, b) for b in doubtful)]
        for group in filter(None, dict.fromkeys(groups)):
            moved = {b: replace(b, shift=shift, basis=b.basis if b in sure else "guess") for b in group}
            yield tuple(moved.get(b, b) for b in usual), "zero-based" if group[0] in sure else GUESS

    def _alike(self, one: Side, other: Side, cases: list[Case]) -> bool:
        runs = [pair for pair in zip(one.plain(cases), other.plain(cases), strict=True) if not pair[0].error]
        return not runs or (len(ended_well(runs)) == len(runs) and link_results(runs, Pins()).agreeing == 1)
