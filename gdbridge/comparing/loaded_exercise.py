"""An exercise that is ready to run: its cases, its implementations, its truth and its known mistakes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdbridge.comparing.fitting import own_program
from gdbridge.comparing.recorded_cases import cases_from_drivers
from gdbridge.correspond.arguments import bindings
from gdbridge.correspond.linking import called
from gdbridge.correspond.pins import merged, read_pins
from gdbridge.diagnose.trials import Replays
from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import side_for
from gdbridge.execution.session import Session
from gdbridge.execution.side import Declared, Side
from gdbridge.exercise.cases import named_case, select_cases
from gdbridge.exercise.definition import Exercise
from gdbridge.exercise.generate import generated_cases
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.judge.comparison import linked
from gdbridge.languages import usage
from gdbridge.languages.program import Program
from gdbridge.model.case import Case, Inputs, Kinds
from gdbridge.model.correspondence import CONVENTIONS, Pins
from gdbridge.names import closest, match_names
from gdbridge.options import Options

_FURTHER_CASES = 10


@dataclass(eq=False)
class LoadedExercise:
    """Keep one for many candidates, since its sides remember their runs."""

    session: Session
    exercise: Exercise
    options: Options
    checked: Sequence[Program] = ()  # the code that is held to it, whose calls --from records too
    _held: dict[tuple[frozenset[str], bool], list[Case]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        causes = [name for name in self.exercise.accept if name not in (*CONVENTIONS, *self.options.accept)]
        self.options = replace(self.options, accept=[*self.options.accept, *causes])

    @cached_property
    def _counts(self) -> set[str]:
        program = own_program(self.exercise, self.exercise.reference)
        return set(match_names(usage.counts(program) & {*program.parameters}, self.exercise.input_names).values())

    @cached_property
    def cases(self) -> list[Case]:
        recorded: list[Case] = []
        if self.options.drivers:
            specs = filter(None, (self.exercise.reference, self.exercise.twin))
            programs = [*(own_program(self.exercise, spec) for spec in specs), *self.checked]
            recorded = cases_from_drivers(self.session, programs, self.exercise.input_names, self.options, self.pins)
        return select_cases(self.exercise, self.options, self._counts, recorded)

    @cached_property
    def inputs(self) -> Inputs:
        return describe_inputs(self.cases, self.exercise, self._counts)

    @property
    def kinds(self) -> Kinds:
        return self.inputs.kinds

    @cached_property
    def own_pins(self) -> Pins:
        """What the exercise file says, in the names of its reference."""
        exercise = self.exercise
        try:
            pins = read_pins(exercise.accept, exercise.ignore, exercise.map)
        except GdbridgeError as error:
            raise GdbridgeError(f"{exercise.path}: {error}") from None
        outputs = own_program(exercise, exercise.reference).entry.outputs
        required = match_names(exercise.required, outputs)
        words = set(re.findall(r"\w+", own_program(exercise, exercise.reference).source.text))
        if unknown := [name for name in exercise.required if name not in {*required, *exercise.steps, *words}]:
            raise GdbridgeError(
                f"{exercise.path}: required names {unknown[0]}, which is no output. {closest(unknown[0], outputs)}"
            )
        # Another name in the code may be a field of an output, so then no output is let go.
        is_clear = exercise.required and set(exercise.required) <= {*required, *exercise.steps}
        needed = {*required.values(), *(exercise.paths.get(name) for name in exercise.required if name not in required)}
        optional = frozenset(outputs) - needed if is_clear else frozenset()
        return replace(
            pins, optional=optional, paths={s: path for s, path in exercise.paths.items() if path not in needed}
        )

    @cached_property
    def pins(self) -> Pins:
        """What the user and the exercise say, for a comparison with the exercise's own reference."""
        return merged(read_pins(self.options.accept, self.options.ignore, self.options.map), self.own_pins)

    def pins_for(self, reference: Program) -> Pins:
        """Return the exercise's pins for another reference. Its outputs are optional only if their names say so."""
        own = own_program(self.exercise, self.exercise.reference).entry.outputs
        paths = {step: path for step, path in self.own_pins.paths.items() if path in reference.entry.outputs}
        names = match_names(
            (name for name in reference.entry.outputs if name not in paths.values()),
            (name for name in own if name not in self.own_pins.paths.values()),
        )
        optional = frozenset(name for name, meant in names.items() if meant in self.own_pins.optional)
        return replace(self.own_pins, optional=optional, paths=paths)

    @cached_property
    def first(self) -> Side:
        """The reference: the Octave, or the only implementation."""
        side = self._side(
            self.exercise.reference, "the Python" if self.exercise.reference == self.exercise.python else "the Octave"
        )
        if self.exercise.reference != self.exercise.python:
            return replace(side, label="the frozen reference") if self.exercise.frozen else side
        return linked(side, replace(side), self.cases, self.inputs, Pins()).reference  # in a form that it runs in

    @cached_property
    def python(self) -> Side:
        """The Python, or the only implementation."""
        if not self.exercise.twin:
            return replace(self.first)
        return self._side(self.exercise.twin, "the Python", self.pins if not self.exercise.is_bundled else None)

    @cached_property
    def reference(self) -> Side:
        """The first implementation, as what someone else's code is checked against."""
        return replace(self.first, label="the course" if self.exercise.is_bundled else "the reference", trusted=True)

    @cached_property
    def truth(self) -> Side | None:
        if not self.exercise.truth:
            return None
        declared = replace(self._declared, outputs=self.first.program.entry.outputs)
        return replace(self._side(self.exercise.truth, "the truth"), trusted=True, declared=declared)

    @cached_property
    def replays(self) -> Replays | None:
        return Replays(self.python, self.exercise.mistakes, self.own_pins) if self.exercise.mistakes else None

    @cached_property
    def _further_cases(self) -> list[Case]:
        if self.exercise.frozen:
            return []
        return generated_cases(self.exercise, named_case(self.exercise, None), _FURTHER_CASES, self.options.seed)

    def cases_for(self, programs: Sequence[Program], pins: Pins | None = None, further: bool = False) -> list[Case]:
        """Return the cases, with any input that a program sets for itself held at the exercise's default.

        The `further` ones are generated, to tell look-alike mistakes apart where the user gave only one case.
        """
        every = [bindings(program, self.inputs, pins if program is programs[-1] else None) for program in programs]
        taken = [{name for binding in each if binding.axis is None for name in binding.inputs} for each in every]
        held = frozenset(name for name in self.inputs.defaulted if any(name not in inputs for inputs in taken))
        cases = self._further_cases if further else self.cases
        if not held or (self.options.inputs and not further):
            return cases
        if (held, further) not in self._held:
            self._held[held, further] = self.at_defaults(cases, held)
        return self._held[held, further]

    def at_defaults(self, cases: Sequence[Case], names: Collection[str]) -> list[Case]:
        """Return the cases with some inputs at the exercise's defaults."""
        inputs = self.exercise.inputs
        return [case.changed({n: np.full_like(case.inputs[n], inputs[n].default) for n in names}) for case in cases]

    @cached_property
    def _declared(self) -> Declared:
        exercise = self.exercise
        return Declared(exercise.steps, exercise.paths, has_steps=bool(exercise.steps) or not exercise.is_bundled)

    def _side(self, spec: str, label: str, pins: Pins | None = None) -> Side:
        program = own_program(self.exercise, spec)
        side = side_for(program)(
            self.session, program, self.options, label, declared=self._declared, trusted=self.exercise.is_bundled
        )
        return called(side, self.inputs, pins)
