"""The exercises that notes are tied to. All the examples of one exercise run as one batch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import pair_of_exercise
from gdbridge.execution.session import Session
from gdbridge.exercise.cases import given_inputs, select_cases
from gdbridge.exercise.definition import find_exercise
from gdbridge.files import real_path
from gdbridge.model.case import Case, step_count
from gdbridge.model.result import Result
from gdbridge.notes.causes import MESSAGES
from gdbridge.notes.examples import CaseSelection, Example, Vocabulary
from gdbridge.notes.slots import step_of
from gdbridge.options import Options

_FURTHEST_STEP = 100_000  # a table may lengthen its case up to this step


class Course:
    """The exercises and cases that the notes refer to, each loaded once."""

    def __init__(self, session: Session, options: Options) -> None:
        self._session = session
        self.accepted = options.accept
        accept = [name for name in options.accept if name not in MESSAGES]  # leave out the notes' own causes
        self._options = Options(
            generate=0, timeout=options.timeout, accept=accept, progress=options.progress, python=options.python
        )
        self._loaded: dict[str | Path, LoadedExercise] = {}
        self._cases: dict[object, Case] = {}

    def loaded(self, selection: CaseSelection) -> LoadedExercise:
        key = real_path(selection.exercise) if isinstance(selection.exercise, Path) else selection.exercise
        if key not in self._loaded:
            self._loaded[key] = LoadedExercise(self._session, find_exercise(selection.exercise), self._options)
        return self._loaded[key]

    def vocabulary(self, selection: CaseSelection) -> Vocabulary:
        """Return the names that notes on this exercise may use. They are read from the source, so no code is run."""
        loaded = self.loaded(selection)
        exercise, octave = loaded.exercise, loaded.first
        loop = octave.program.loop if octave.loops else None
        steps = exercise.steps or ((*loop.recorded, *loop.histories) if loop else ())
        outputs = [name for name in octave.program.entry.outputs if name not in exercise.paths.values()]
        numbers = [name for name, kind in loaded.kinds.items() if kind in ("number", "count")]
        return Vocabulary(tuple(steps), tuple(outputs), tuple(numbers))

    def case(self, example: Example) -> Case:
        """Return the case that the example is tied to.

        Examples with the same inputs get the same object, so that they share one run.
        """
        selection, loaded = example.selection, self.loaded(example.selection)
        key = (
            loaded,
            selection.case,
            selection.data,
            repr({name: np.asarray(v).tolist() for name, v in selection.inputs.items()}),
        )
        if key not in self._cases:
            options = Options(inputs=selection.inputs, data=selection.data, case=selection.case, generate=0)
            self._cases[key] = select_cases(loaded.exercise, options)[0]
        case = self._cases[key]
        count = step_count(loaded.kinds)
        steps = [step_of(claim) for claim in example.claims]
        if not count or None in steps or count in given_inputs(selection.inputs, loaded.exercise.input_names):
            return case
        # A table may go on for more steps than its case takes.
        last = max((step or 0 for step in steps), default=0)
        if not case.arrays[count].item() < last <= _FURTHEST_STEP:
            return case
        return self._cases.setdefault((key, last), case.changed({count: np.full((1, 1), float(last))}))


def agreements(loaded: LoadedExercise, cases: Sequence[Case]) -> dict[Case, Result]:
    """Return, for each case, the result of comparing the exercise's Octave with its Python."""
    loaded.options.progress(loaded.exercise.name)
    named = {replace(case, generated=False): case for case in cases}  # so that examine() drops none
    results = examine(pair_of_exercise(loaded, list(named)).comparison, loaded)
    return {case: results[twin] for twin, case in named.items()}
