"""An exercise that is ready to run: its cases, its Octave, its Python, its truth and its known mistakes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdbridge.comparing.fitting import own_program
from gdbridge.correspond.arguments import bindings
from gdbridge.correspond.linking import called
from gdbridge.correspond.pins import merged, read_pins
from gdbridge.diagnose.trials import Replays
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.execution.side import Declared, Side
from gdbridge.exercise.cases import named_case, select_cases
from gdbridge.exercise.definition import Exercise
from gdbridge.exercise.generate import generated_cases
from gdbridge.exercise.kinds import describe_inputs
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
    _held: dict[tuple[frozenset[str], bool], list[Case]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        causes = [name for name in self.exercise.accept if name not in (*CONVENTIONS, *self.options.accept)]
        self.options = replace(self.options, accept=[*self.options.accept, *causes])

    @cached_property
    def _counts(self) -> set[str]:
        program = own_program(self.exercise, self.exercise.octave)
        return set(match_names(usage.counts(program) & {*program.parameters}, self.exercise.input_names).values())

    @cached_property
    def cases(self) -> list[Case]:
        return select_cases(self.exercise, self.options, self._counts)

    @cached_property
    def inputs(self) -> Inputs:
        return describe_inputs(self.cases, self.exercise, self._counts)

    @property
    def kinds(self) -> Kinds:
        return self.inputs.kinds

    @cached_property
    def own_pins(self) -> Pins:
        """What the exercise file says, in the names of its Octave."""
        exercise = self.exercise
        try:
            pins = read_pins(exercise.accept, exercise.ignore, exercise.map)
        except GdbridgeError as error:
            raise GdbridgeError(f"{exercise.path}: {error}") from None
        outputs = own_program(exercise, exercise.octave).entry.outputs
        required = match_names(exercise.required, outputs)
        words = set(re.findall(r"\w+", own_program(exercise, exercise.octave).source.text))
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
        """What the user and the exercise say, for a comparison with the exercise's own Octave."""
        return merged(read_pins(self.options.accept, self.options.ignore, self.options.map), self.own_pins)

    def pins_for(self, reference: Program) -> Pins:
        """Return the exercise's pins for another reference. Its outputs are optional only if their names say so."""
        own = own_program(self.exercise, self.exercise.octave).entry.outputs
        paths = {step: path for step, path in self.own_pins.paths.items() if path in reference.entry.outputs}
        names = match_names(
            (name for name in reference.entry.outputs if name not in paths.values()),
            (name for name in own if name not in self.own_pins.paths.values()),
        )
        optional = frozenset(name for name, meant in names.items() if meant in self.own_pins.optional)
        return replace(self.own_pins, optional=optional, paths=paths)

    @cached_property
    def octave(self) -> Side:
        return self._side(self.exercise.octave, "the Octave")

    @cached_property
    def python(self) -> Side:
        return self._side(self.exercise.python, "the Python", self.pins if not self.exercise.is_bundled else None)

    @cached_property
    def reference(self) -> Side:
        """The Octave, as what someone else's code is checked against."""
        return replace(self.octave, label="the course" if self.exercise.is_bundled else "the reference", trusted=True)

    @cached_property
    def truth(self) -> Side | None:
        if not self.exercise.truth:
            return None
        declared = replace(self._declared, outputs=self.octave.program.entry.outputs)
        return replace(self._side(self.exercise.truth, "the truth"), trusted=True, declared=declared)

    @cached_property
    def replays(self) -> Replays | None:
        return Replays(self.python, self.exercise.mistakes, self.own_pins) if self.exercise.mistakes else None

    @cached_property
    def _further_cases(self) -> list[Case]:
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
            defaults = {name: self.exercise.inputs[name].default for name in held}
            self._held[held, further] = [
                case.changed({name: np.full_like(case.inputs[name], value) for name, value in defaults.items()})
                for case in cases
            ]
        return self._held[held, further]

    @cached_property
    def _declared(self) -> Declared:
        exercise = self.exercise
        return Declared(exercise.steps, exercise.paths, has_steps=bool(exercise.steps) or not exercise.is_bundled)

    def _side(self, spec: str, label: str, pins: Pins | None = None) -> Side:
        program = own_program(self.exercise, spec)
        side = Side(
            self.session, program, self.options, label, declared=self._declared, trusted=self.exercise.is_bundled
        )
        return called(side, self.inputs, pins)
