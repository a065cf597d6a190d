"""The checks of one case: two runs, their correspondence, and what is known of their rounding."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdbridge.correspond.alignment import Aligned, aligned
from gdbridge.judge import exact_checks, rounding, wording
from gdbridge.judge.quantities import Key, Quantity, output_quantities, repeats, step_quantities, without_repeats
from gdbridge.judge.rounding import Agreement, Noise
from gdbridge.model.check import Check, Difference
from gdbridge.model.correspondence import Correspondence
from gdbridge.model.result import PROPOSAL, PROPOSED_MAPS, Result, Steps
from gdbridge.model.run import Run, Series
from gdbridge.model.value import Array


class Element(NamedTuple):
    """One element of a quantity."""

    quantity: Quantity
    row: int
    difference: Difference

    @property
    def order(self) -> tuple[float, float]:
        """Its loop and its step. Outputs come after all steps."""
        step = self.difference.step
        return (np.inf, np.inf) if step is None else (self.quantity.loop or 0, step)


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """What nudging its inputs does to the reference."""

    noise: Mapping[Key, Noise]
    step_count_varies: bool = False


@dataclass(frozen=True, eq=False)
class CaseComparison:
    """Two runs with the evidence on their rounding. Evidence is costly, so it is added only where it is wanted."""

    reference: Run
    candidate: Run
    correspondence: Correspondence
    labels: tuple[str, str]
    tolerance: tuple[float, float] | None = None  # the user's rtol and atol
    sensitivity: Sensitivity | None = None
    roughness: Mapping[int, Mapping[Key, Array]] = field(default_factory=dict)  # of side 0 and side 1

    @property
    def runs(self) -> tuple[Run, Run]:
        return self.reference, self.candidate

    @cached_property
    def aligned(self) -> Aligned:
        return aligned(self.correspondence, *self.runs)

    @cached_property
    def quantities(self) -> list[Quantity]:
        steps = step_quantities(self.correspondence, *self.runs)
        return without_repeats(steps + output_quantities(self.aligned.numbers))

    @cached_property
    def grades(self) -> list[tuple[Array, Array]]:
        """For each quantity, the Agreement of each element and the difference that was allowed."""
        if self.tolerance:
            return [rounding.grade_by_tolerance(quantity, *self.tolerance) for quantity in self.quantities]
        overflows = rounding.first_overflows(self.quantities)
        noise = self.sensitivity.noise if self.sensitivity else {}
        found = []
        for q in self.quantities:
            lost = np.max([side[q.key] for side in self.roughness.values()], 0) if self.roughness else None
            overflow = min(overflows.values(), default=None) if q.loop is None else overflows.get(q.loop)
            found.append(rounding.grade(q, noise.get(q.key), lost, overflow))
        if self.sensitivity and self._only_residues_are_in_doubt([grades for grades, _ in found]):
            return [(np.zeros_like(grades), allowed) for grades, allowed in found]
        return found

    def _only_residues_are_in_doubt(self, every: list[Array]) -> bool:
        """Return whether the outputs agree, and all that does not is rounding noise in steps that are no output.

        Step links only add checks. One on a residual that has sunk to rounding level can show nothing either way.
        """
        outputs = output_quantities(self.aligned.numbers)
        if not outputs or self._shapes:
            return False
        for quantity, grades in zip(self.quantities, every, strict=True):
            if not grades.any():
                continue
            if quantity.start is None or any(
                grades.ravel()[-output.reference.size :].any() for output in outputs if repeats(output, quantity)
            ):
                return False
            if not np.all((grades == Agreement.SWAMPED) & rounding.is_residue(quantity, outputs), where=grades > 0):
                return False
        return True

    @cached_property
    def _firsts(self) -> dict[Agreement, list[Element]]:
        """For each grade but AGREES, each quantity's first element that has it, the earliest first."""
        found: dict[Agreement, list[Element]] = {grade: [] for grade in Agreement if grade}
        for quantity, (grades, _) in zip(self.quantities, self.grades, strict=True):
            for grade, elements in found.items() if grades.any() else ():
                if (marked := grades == grade).any():
                    row, column = divmod(int(marked.argmax()), grades.shape[1])
                    index = tuple(int(i) for i in np.unravel_index(column, quantity.shape))
                    step = None if quantity.start is None else quantity.start + row
                    values = quantity.reference[row, column].item(), quantity.candidate[row, column].item()
                    elements.append(Element(quantity, row, Difference(step, quantity.name, index, *values)))
        return {grade: sorted(elements, key=lambda element: element.order) for grade, elements in found.items()}

    def first(self, grade: Agreement) -> Element | None:
        """Return the earliest element with this grade."""
        return next(iter(self._firsts[grade]), None)

    @cached_property
    def _proved_different(self) -> list[Element]:
        """The elements that differ. Once rounding has swamped a step, later steps prove nothing."""
        swamped, differing = self.first(Agreement.SWAMPED), self._firsts[Agreement.DIFFERS]
        return [e for e in differing if not (swamped and swamped.order < e.order and e.difference.step is not None)]

    @property
    def differing(self) -> Element | None:
        return next(iter(self._proved_different), None)

    @cached_property
    def digits(self) -> float | None:
        pairs = zip(self.quantities, self.grades, strict=True)
        each = [rounding.digits(q, allowed, grades) for q, (grades, allowed) in pairs]
        return min((digits for digits in each if digits is not None), default=None)

    @property
    def wants_sensitivity(self) -> bool:
        """Whether the reference's rounding could change a check."""
        return not self.tolerance and bool(self.differing or self._step_counts)

    @cached_property
    def _shapes(self) -> list[Check]:
        return list(exact_checks.shape_checks(self.aligned, self.reference, self.labels))

    @cached_property
    def _step_counts(self) -> list[Check]:
        """The checks of unequal numbers of steps. Those are no difference where they change no output."""
        changes_outputs = self.differing or any(check.outcome == "differs" for check in self._shapes)
        matters = changes_outputs or not self.correspondence.outputs
        return list(exact_checks.step_count_checks(self.correspondence, self.runs, self.labels)) if matters else []

    def checks(self) -> Iterator[Check]:
        """Yield the outcome of every link. Among equally grave ones, the most telling comes first."""
        differing = [self._differs(element) for element in self._proved_different]
        yield from (check for check in differing if check.difference and check.difference.step is not None)
        at_the_end = [check for check in differing if check.difference and check.difference.step is None]
        swamped, counts, shapes = self.first(Agreement.SWAMPED), self._step_counts, self._shapes
        # Where rounding decides how many steps are taken, it also decides what follows from that number.
        if counts and swamped:
            counts, shapes = [], [_undecided(check) for check in shapes]
        elif counts and self.sensitivity and self.sensitivity.step_count_varies:
            reason = " Rounding alone can do that here: the stopping test is on a knife's edge."
            counts = [_undecided(check, reason) for check in counts]
            at_the_end, shapes = ([_undecided(check) for check in each] for each in (at_the_end, shapes))
        yield from (*counts, *at_the_end)
        yield from (self._doubt(element, self._why_swamped(element)) for element in self._firsts[Agreement.SWAMPED])
        yield from (self._doubt(element, self._why_noisy(element)) for element in self._firsts[Agreement.NOISY])
        yield from shapes
        yield from exact_checks.other_checks(self.aligned, self.runs, self.labels)
        yield from exact_checks.plot_checks(self.runs, self.labels, self.correspondence.waived)
        yield from exact_checks.word_checks(self.runs, self.labels, self.correspondence.waived)
        for quantity, (grades, _) in zip(self.quantities, self.grades, strict=True):
            if rounding.is_blank(quantity):
                what = "NaN" if np.isnan(quantity.reference[-1]).any() else "Inf"
                message = f"Both sides give only {what} for {quantity.name}, which shows nothing. Check the inputs."
                yield Check(quantity.name, "undecided", message)
            elif not grades.any():
                yield Check(quantity.name, "agrees")
        if self.correspondence.is_provisional:
            subject = PROPOSED_MAPS if self.correspondence.guesses else PROPOSAL
            yield Check(subject, "undecided", wording.proposal(self.correspondence, self.labels))

    def result(self, name: str) -> Result:
        return Result(
            name,
            tuple(self.checks()),
            self._agreement(),
            steps=self._steps_shown(),
            outputs={name: (a, b) for name, _, a, b, _ in self.aligned.numbers},
            texts={o.name: (str(o.reference), str(o.candidate)) for o in self.aligned.others if o.kind == "text"},
            correspondence=self.correspondence,
            notes=self.correspondence.notes,
            digits=self.digits,
            labels=self.labels,
            printed=(self.reference.printed, self.candidate.printed),
        )

    def _steps_shown(self) -> dict[str, Steps]:
        """Return the steps of the loop in which the sides part, or else of the last loop."""
        parting = self.differing or self.first(Agreement.SWAMPED)
        links = self.correspondence.steps
        uneven = (link.loops[0] for link in links if any(check.subject == link.name for check in self._step_counts))
        last = next(uneven, links[-1].loops[0] if links else 0)
        loop = last if parting is None or parting.quantity.loop is None else parting.quantity.loop
        pairs = zip(self.quantities, self.grades, strict=True)
        allowed = {q.name: Series(rows, q.start or 0) for q, (_, rows) in pairs if q.loop == loop}
        series = {link.name: link.of(*self.runs) for link in links if link.loops[0] == loop}
        return {name: Steps(*pair, allowed.get(name)) for name, pair in series.items() if pair}

    def _stated(self, element: Element) -> str:
        difference = element.difference
        for name, *_, points in self.aligned.numbers:
            if name == difference.variable and points is not None:  # a returned function: p(x) becomes p(0.5)
                at = f"{name.removesuffix('(x)')}({points[difference.index[0]]:.6g})"
                difference = replace(difference, variable=at, index=difference.index[1:])
        return wording.state_difference(difference, self.labels, self.reference)

    def _where(self, element: Element) -> str:
        return next((link.where for link in self.correspondence.steps if link.loops[0] == element.quantity.loop), "")

    def _differs(self, element: Element) -> Check:
        message = self._stated(element) + wording.pattern(element.quantity, element.row, self.labels)
        return Check(element.quantity.name, "differs", message + self._where(element), element.difference)

    def _doubt(self, element: Element, reason: str) -> Check:
        return Check(element.quantity.name, "undecided", f"{self._stated(element)} {reason}", element.difference)

    def _why_swamped(self, element: Element) -> str:
        if self.sensitivity and not self.sensitivity.noise[element.quantity.key].movement.any():
            return "That may be rounding, which cannot be measured here: no input that can be nudged moves this value."
        return "Rounding alone can do that here: try fewer steps or better scaled inputs."

    def _why_noisy(self, element: Element) -> str:
        which = max(self.roughness, key=lambda side: self.roughness[side][element.quantity.key][element.row].max())
        lossy, other = self.labels[which], self.labels[1 - which]
        return f"Rounding in {lossy} can do that: its method loses digits that {other} keeps."

    def _agreement(self) -> str:
        """Return what to say if this is a match."""
        if not self.quantities:
            return "The outputs agree exactly."
        last = max((q.start + len(q.reference) - 1 for q in self.quantities if q.start is not None), default=None)
        steps = f"Steps 0 to {last}" if last else "No step is taken on these inputs. The start"
        what = "The outputs" if last is None else f"{steps} and the outputs"
        how = "are zero but for rounding" if self.digits is None else f"agree to {int(self.digits)} digits"
        if self.tolerance:
            how = "agree within rtol {:g} and atol {:g}".format(*self.tolerance)
        uneven = any(exact_checks.step_count_checks(self.correspondence, self.runs, self.labels))
        return f"{what} {how}." + " One side takes more steps, which change no output." * uneven


def _undecided(check: Check, reason: str = "") -> Check:
    return replace(check, outcome="undecided", message=check.message + reason) if check.outcome == "differs" else check
