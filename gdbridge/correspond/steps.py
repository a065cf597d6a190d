"""Linking the step variables of two loops. A step link only adds checks, so it may be found by value."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.correspond.conventions import Runs
from gdbridge.model.correspondence import Arrangement, OutputLink, Part, StepLink, shared_steps
from gdbridge.model.run import Run
from gdbridge.names import alike, same_name

_GLANCE = 200  # steps that decide a link
_ARRANGEMENTS: tuple[Arrangement, ...] = (0, 1, -1, "stride")


class LoopPair(NamedTuple):
    """One loop of each side, by number, with what their code says of them."""

    numbers: tuple[int, int]
    steps_must_agree: bool  # if not, their passes may be mere bookkeeping, and prove no difference
    leaves_early: bool = False
    histories: Collection[str] = ()  # of the reference


@dataclass(frozen=True, eq=False)
class StepLinker:
    """`outputs` are the links whose variables must take the same steps. Those in `exempt` never have to."""

    runs: Runs
    loops: LoopPair
    outputs: Sequence[OutputLink]
    outputs_agree: bool
    exempt: Collection[str] = ()

    def links(self, chosen: Mapping[str, str]) -> tuple[list[StepLink], list[str]]:
        """Return the links, starting from those that the user has `chosen`, and any notes on them."""
        links = [StepLink((a,), (b,), self.loops.numbers) for a, b in chosen.items()]
        notes = []
        for link in self._deciding():
            if not _is_free(link, links) or not set(link.reference).isdisjoint(self.exempt):
                continue
            if (self.outputs_agree or self._ends_alike(link)) and not self._agrees(link):
                if other := self._rearranged(link):
                    notes.append(f"The two loops are arranged differently; {link.name} is compared where they meet.")
                    link = other
                elif self.outputs_agree and not self.loops.steps_must_agree:
                    return links[: len(chosen)], [
                        "The two loops work through the data differently, so only outputs are compared."
                    ]
            links.append(link)
        # Further state is shown where it agrees. Where it does not, it may just mean something else.
        for option in sorted(self._options, key=lambda o: (not same_name(o.name, *o.candidate), not _is_alike(o))):
            if _is_free(option, links) and self._agrees(option):
                links.append(option)
        if self.loops.leaves_early and self.outputs:
            links = [link if self._is_returned(link) else replace(link, skips_last=True) for link in links]
        return sorted(links, key=lambda link: self._names[0].index(link.reference[0])), notes

    @cached_property
    def _names(self) -> list[list[str]]:
        loops = [
            [pair[side].loops[n] for pair in self.runs if n < len(pair[side].loops)]
            for side, n in enumerate(self.loops.numbers)
        ]
        return [list(dict.fromkeys(name for loop in own for name in loop)) for own in loops]

    @cached_property
    def _options(self) -> list[StepLink]:
        options = (StepLink((a,), (b,), self.loops.numbers) for a, b in product(*self._names))
        return [option for option in options if self._lines_up(option)]

    @cached_property
    def _returned(self) -> list[StepLink]:
        """The variables behind the linked outputs."""

        def variables(part: Part, side: int) -> tuple[str, ...]:
            run = next((pair[side] for pair in self.runs if part.is_in(pair[side])), Run())
            return (part.field,) if part.field else tuple(map(run.variable_of, part.names))

        pairs = ((variables(link.reference, 0), variables(link.candidate, 1)) for link in self.outputs)
        return [StepLink(ours, theirs, self.loops.numbers) for ours, theirs in dict.fromkeys(pairs)]

    def _lines_up(self, link: StepLink) -> bool:
        return any(link.of(*pair) for pair in self.runs)

    def _agrees(self, link: StepLink, through: int | None = None) -> bool:
        """Return whether the two agree in every case, on at least one step after the start."""
        seen = False
        for pair in self.runs:
            if series := link.of(*pair):
                start, stop = shared_steps(*series)
                stop = min(stop, start + _GLANCE if through is None else through + 1)
                if stop > start and not close(series[0].between(start, stop), series[1].between(start, stop)):
                    return False
                seen |= stop > max(start, 1) or through == 0 == start
        return seen

    def _deciding(self) -> list[StepLink]:
        """Return the links that must agree: those behind the outputs, or else state that is surely the same."""
        links = [link for link in self._returned if self._lines_up(link)]
        for link in (link for link in self._returned if link not in links):
            named = (
                o
                for o in self._options
                if alike(o.name, link.reference[0]) and alike(o.candidate[0], link.candidate[0])
            )
            links += list(named)[:1]
        # What is returned under no name, or another, is known by where it ends.
        for output in self.outputs if not links else ():
            links += [option for option in self._options if self._ends_on(option, output)][:1]
        if links:
            return links
        # Nothing that is returned is recorded on both sides, as with `return (a + b) / 2`.
        starting_alike = [option for option in self._options if self._agrees(option, through=0)]
        if any(map(self._agrees, self._options)):
            return [option for option in starting_alike if option.reference == option.candidate]
        return [o for o in starting_alike if len(self._options) == 1 or _is_alike(o) or self._ends_alike(o)]

    def _ends_on(self, link: StepLink, output: OutputLink) -> bool:
        ends = [
            (series.rows[-1], part.of(run) if part.is_in(run) else None)
            for pair in self.runs
            for series, part, run in zip(link.of(*pair) or (), (output.reference, output.candidate), pair, strict=False)
        ]
        return all(
            isinstance(v, np.ndarray) and v.dtype != object and np.array_equal(end, v.ravel("F"), True)
            for end, v in ends
        )

    def _is_returned(self, link: StepLink) -> bool:
        returned = [name for each in self._returned for name in each.reference]
        is_logged = any(alike(link.name, name) for name in returned if name in self.loops.histories)
        return set(link.reference) <= set(returned) or is_logged or any(self._ends_on(link, o) for o in self.outputs)

    def _ends_alike(self, link: StepLink) -> bool:
        return all(close(series[0].rows[-1], series[1].rows[-1]) for pair in self.runs if (series := link.of(*pair)))

    def _rearranged(self, link: StepLink) -> StepLink | None:
        partners = [link.candidate, *(o.candidate for o in self._options if o.reference == link.reference)]
        options = (replace(link, candidate=p, arrangement=a) for a, p in product(_ARRANGEMENTS, partners))
        return next(filter(self._agrees, options), None)


def _is_alike(link: StepLink) -> bool:
    return alike(link.reference[0], link.candidate[0])


def _is_free(link: StepLink, taken: list[StepLink]) -> bool:
    return not any({*link.reference} & {*t.reference} or {*link.candidate} & {*t.candidate} for t in taken)
