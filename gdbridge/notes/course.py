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
from gdbridge.notes.examples import Example, Tie, Vocabulary
from gdbridge.notes.slots import step_of
from gdbridge.options import Options

_FURTHEST_STEP = 100_000  # to which a table may lengthen its case


class Course:
    def __init__(self, session: Session, options: Options) -> None:
        self._session = session
        self.accepted = options.accept
        accept = [name for name in options.accept if name not in MESSAGES]  # the others are for the exercises
        self._options = Options(generate=0, timeout=options.timeout, accept=accept, progress=options.progress)
        self._loaded: dict[str | Path, LoadedExercise] = {}
        self._cases: dict[object, Case] = {}

    def loaded(self, tie: Tie) -> LoadedExercise:
        key = real_path(tie.exercise) if isinstance(tie.exercise, Path) else tie.exercise
        if key not in self._loaded:
            self._loaded[key] = LoadedExercise(self._session, find_exercise(tie.exercise), self._options)
        return self._loaded[key]

    def vocabulary(self, tie: Tie) -> Vocabulary:
        """Known from the source alone, so that nothing need run."""
        loaded = self.loaded(tie)
        exercise, octave = loaded.exercise, loaded.octave
        loop = octave.program.loop if octave.loops else None
        steps = exercise.steps or ((*loop.recorded, *loop.histories) if loop else ())
        outputs = [name for name in octave.program.entry.outputs if name not in exercise.paths.values()]
        numbers = [name for name, kind in loaded.kinds.items() if kind in ("number", "count")]
        return Vocabulary(tuple(steps), tuple(outputs), tuple(numbers))

    def case(self, example: Example) -> Case:
        """The case that it is tied to. Examples with the same inputs share one, and so one run."""
        tie, loaded = example.tie, self.loaded(example.tie)
        key = loaded, tie.case, tie.data, repr({name: np.asarray(v).tolist() for name, v in tie.inputs.items()})
        if key not in self._cases:
            options = Options(inputs=tie.inputs, data=tie.data, case=tie.case, generate=0)
            self._cases[key] = select_cases(loaded.exercise, options)[0]
        case = self._cases[key]
        count = step_count(loaded.kinds)
        steps = [step_of(claim) for claim in example.claims]
        if not count or None in steps or count in given_inputs(tie.inputs, loaded.exercise.input_names):
            return case
        # A table may go on for more steps than its case takes.
        last = max((step or 0 for step in steps), default=0)
        if not case.arrays[count].item() < last <= _FURTHEST_STEP:
            return case
        return self._cases.setdefault((key, last), case.changed({count: np.full((1, 1), float(last))}))


def agreements(loaded: LoadedExercise, cases: Sequence[Case]) -> dict[Case, Result]:
    """The exercise's Octave against its Python on each case."""
    loaded.options.progress(loaded.exercise.name)
    named = {replace(case, generated=False): case for case in cases}  # a made-up case may not be dropped here
    results = examine(pair_of_exercise(loaded, list(named)).comparison, loaded)
    return {case: results[twin] for twin, case in named.items()}
