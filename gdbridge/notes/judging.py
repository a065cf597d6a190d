"""Checking tables and stated values against what the Octave and the Python compute."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.errors import GdbridgeError
from gdbridge.judge.wording import all_hold, number
from gdbridge.model.case import Case
from gdbridge.model.check import Difference
from gdbridge.model.result import Cause, Result, Steps
from gdbridge.model.run import Series
from gdbridge.model.value import Array
from gdbridge.notes.causes import ComparedExample, explain
from gdbridge.notes.course import Course, agreements
from gdbridge.notes.document import Replacement
from gdbridge.notes.examples import Example
from gdbridge.notes.findings import Finding, Stale, capped, plain_result, stale_result, with_extra
from gdbridge.notes.numerals import WITH_COMMA, Numeral, plain_number, shortest_decimals
from gdbridge.notes.slots import Slot, Values, placed

_DECIMALS = 4  # of a filled cell, where the table has none to go by


def judge_examples(course: Course, examples: Sequence[Example]) -> list[Finding]:
    """Return a finding for each example. Any blank among its claims gets an edit that fills it."""
    findings = []
    batches: dict[LoadedExercise, dict[Example, Case]] = {}
    for example in examples:
        try:
            batches.setdefault(course.loaded(example.selection), {})[example] = course.case(example)
        except GdbridgeError as error:
            findings.append(_failed(example, error))
    for loaded, cases in batches.items():
        try:
            findings += _judge_batch(loaded, cases, course.accepted) if cases else []
        except GdbridgeError as error:
            findings += [_failed(example, error) for example in cases]
    return findings


def _failed(example: Example, error: GdbridgeError) -> Finding:
    message = f"{example.document.place(example.start)}: {error}"
    return Finding(example.document, example.start, plain_result(example.document, example.start, "error", message))


def _judge_batch(loaded: LoadedExercise, cases: dict[Example, Case], accepted: Sequence[str]) -> list[Finding]:
    results = agreements(loaded, list(dict.fromkeys(cases.values())))
    findings = [_disputed(e, results[case]) for e, case in cases.items() if results[case].verdict != "match"]
    checks = [_Check(e, case, results[case]) for e, case in cases.items() if results[case].verdict == "match"]
    causes = explain(loaded, [check.compared for check in checks if check.compared.stale])
    return findings + [check.finding(causes.get(check.compared, ()), accepted) for check in checks]


def _disputed(example: Example, result: Result) -> Finding:
    """Return the finding for an example whose exercise fails, or whose Octave and Python disagree."""
    document = example.document
    why = "the exercise's code fails" if result.verdict == "error" else "the Octave and the Python do not agree"
    message = f"{document.place(example.start)}: {why}, so there is no right value to check against. {result.message}"
    own = plain_result(document, example.start, result.verdict, message, result.first_difference)
    shown = replace(result, name=own.name, checks=own.checks, remark="", extra=own.extra)
    return Finding(document, example.start, shown, refusal=why)


class _Check:
    """The comparison of one example with a run on which the two languages agree."""

    def __init__(self, example: Example, case: Case, agreed: Result) -> None:
        self.example, self.agreed = example, agreed
        self.octave, self.python = (
            Values(
                {name: (steps.reference, steps.candidate)[i] for name, steps in agreed.steps.items()},
                {name: pair[i] for name, pair in agreed.outputs.items()},
                case.inputs,
            )
            for i in (0, 1)
        )
        self.slots, faults = placed(example, self.octave)
        self.faults = [*example.faults, *faults]
        printed = [(slot, slot.numeral) for slot in self.slots if slot.numeral]
        self.compared = ComparedExample(
            case, self.octave, printed, [pair for pair in printed if not self._holds(*pair)]
        )

    def _holds(self, slot: Slot, numeral: Numeral) -> bool:
        """Return whether the numeral agrees with either language, since the two may differ in the last bits."""
        return numeral.holds(self.octave.at(slot)) or numeral.holds(self.python.at(slot))

    def finding(self, causes: tuple[Cause, ...], accept: Sequence[str]) -> Finding:
        document, start, stale = self.example.document, self.example.start, self.compared.stale
        count = len(self.compared.printed)
        if causes and all(cause.id in accept for cause in causes):
            message, stale = f"Accepted: the notes differ only by {' and '.join(c.id for c in causes)}.", []
        else:
            message = all_hold(count)
        if stale:
            slot, numeral = min(stale, key=lambda pair: np.inf if pair[0].step is None else pair[0].step)
            first = Difference(slot.step, slot.variable, slot.index, self.octave.at(slot), numeral.printed.value)
            result = stale_result(document, start, [self._stale(*pair) for pair in stale], first)
            result = result.with_remark("".join(f"\n{fault}" for fault in self.faults[:3]))
        elif self.faults:
            result = plain_result(document, start, "error", capped(self.faults))
        else:
            result = plain_result(document, start, "match", message)
        result = replace(
            result,
            causes=causes,
            steps=self._steps(),
            inputs=self.compared.case.inputs,
            correspondence=self.agreed.correspondence,
        )
        changing = [slot for slot, _ in stale] + [slot for slot in self.slots if not slot.numeral]
        refusal = self._refusal(changing)
        edits = [] if refusal else self._edits(changing)
        decimals = max((numeral.decimals for _, numeral in self.compared.printed), default=_DECIMALS)
        return Finding(document, start, with_extra(result, checked=count, decimals=decimals), edits, refusal)

    def _decimals(self, slot: Slot, numeral: Numeral, value: float) -> int | None:
        """Return enough decimals to print an input in full, since it is exact, or None to keep the format."""
        is_exact = self.octave.is_input(slot.variable) and not numeral.match["power"] and shortest_decimals(value) < 10
        return max(numeral.decimals, shortest_decimals(value)) if is_exact else None

    def _stale(self, slot: Slot, numeral: Numeral) -> Stale:
        value, line = self.octave.at(slot), self.example.document.line(numeral.span.start)
        if value is None:
            series = self.octave.steps[slot.variable]
            right = f"left out: the code gives steps {series.start} to {series.stop - 1}"
            return Stale(line, slot.what, numeral.text, right, np.nan)
        right = number(value) if value.imag else numeral.like(value.real, self._decimals(slot, numeral, value.real))
        return Stale(line, slot.what, numeral.text, " ".join(right.split()), value)

    def _refusal(self, changing: list[Slot]) -> str:
        """Return why these slots cannot be rewritten, or "" if they can."""
        if self.faults:
            return "a part of it cannot be read"
        for slot in changing:
            a, b = self.octave.at(slot), self.python.at(slot)
            if a is None or b is None or a.imag:
                return f"the code gives no real number for {slot.what}"
            if slot.numeral and slot.numeral.like(a.real) != slot.numeral.like(b.real) and abs(a - b) > 1e-13 * abs(a):
                return f"the Octave and the Python do not agree on the printed digits of {slot.what}"
        return ""

    def _edits(self, changing: list[Slot]) -> list[Replacement]:
        values = {slot: (self.octave.at(slot) or 0.0).real for slot in changing}
        edits = [s.numeral.replaced(v, self._decimals(s, s.numeral, v)) for s, v in values.items() if s.numeral]
        # A blank takes the format of its column, or else of the table. A whole number shows no format.
        models = {label: numeral for label, numeral in self.example.models.items() if numeral.decimals}
        for claim, slots in groupby((slot for slot in changing if not slot.numeral), lambda slot: slot.claim):
            model = models.get(claim.label) or max(models.values(), key=lambda numeral: numeral.decimals, default=None)
            texts = [model.like(values[s]) if model else plain_number(values[s], _DECIMALS) for s in slots]
            listed = ("; " if model and model.match.re is WITH_COMMA else ", ").join(texts)
            edits.append(Replacement(claim.span, claim.lead + (listed if len(texts) == 1 else f"({listed})")))
        return edits

    def _steps(self) -> dict[str, Steps]:
        """Return the code's steps beside the printed ones, which are masked where nothing is printed."""
        printed: dict[str, Array] = {}
        last = max((slot.step or 0 for slot, _ in self.compared.printed), default=0)
        for slot, numeral in self.compared.printed:
            if slot.step is not None and self.octave.at(slot) is not None:
                series = self.octave.steps[slot.variable]
                if slot.variable not in printed:
                    shape = series.between(series.start, last + 1).shape
                    printed[slot.variable] = np.ma.masked_invalid(np.full(shape, np.nan))
                printed[slot.variable][slot.step - series.start, (*slot.index, 0)[0]] = numeral.printed.value
        steps = {}
        for name, rows in printed.items():
            series = self.octave.steps[name]
            steps[name] = Steps(Series(series.rows[: len(rows)], series.start), Series(rows, series.start))
        return steps
