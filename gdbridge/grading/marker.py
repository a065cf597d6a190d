"""Marking one submission just as `check` would."""

import contextlib
import json
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gdbridge.comparing.fitting import fitting_exercise
from gdbridge.comparing.jobs import finished
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import pair_of_program
from gdbridge.errors import GdbridgeError
from gdbridge.execution import scratch
from gdbridge.execution.confined import ConfinedProcess
from gdbridge.execution.sandbox import NoSandbox, Sandbox
from gdbridge.execution.session import Session, launch_unconfined
from gdbridge.exercise.definition import Exercise, course
from gdbridge.grading.finding import Attempt, Code
from gdbridge.grading.marks import Mark, Status, StoredDifference
from gdbridge.grading.submission import Submission
from gdbridge.model.check import Difference, Verdict, gravest
from gdbridge.model.result import Result
from gdbridge.options import Options

_STATUS: dict[Verdict, Status] = {"match": "right", "differ": "wrong", "error": "failed", "unsure": "unsure"}
_ATTEMPT_LIMIT = 5


@dataclass(frozen=True)
class Rules:
    """The settings that apply to the whole class. Their paths are absolute."""

    exercises: tuple[Exercise, ...]
    options: Options
    sandbox: Sandbox | None
    memory: int


@dataclass(frozen=True, eq=False)
class MarkedAnswer:
    """A mark for one exercise, with the results behind it."""

    mark: Mark
    results: list[Result]  # for the feedback page


class _RestartableSession(Session):
    """A session that can be used again after its processes are stopped."""

    def __init__(self, sandbox: Sandbox | None, memory: int) -> None:
        super().__init__(partial(ConfinedProcess, sandbox) if sandbox else launch_unconfined, memory)
        self._arguments = sandbox, memory

    def stop_processes(self) -> None:
        """End the processes. New ones start when they are next needed."""
        self.close()
        _RestartableSession.__init__(self, *self._arguments)


class Marker:
    """A marker of submissions, which keeps the runs of the exercises' own code from one submission to the next."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._session = _RestartableSession(rules.sandbox, rules.memory)
        self.exercises = [LoadedExercise(self._session, exercise, rules.options) for exercise in rules.exercises]

    def prepare(self) -> list[Result]:
        """Run each exercise's reference and return the results.

        Raise GdbridgeError if a reference fails its own exercise, since it would fail the whole class.
        """
        results: list[Result] = []
        for loaded in self.exercises:
            results += finished(pair_of_program(loaded, self._session, loaded.reference.program))
            if faulty := next((result for result in results if result.verdict in ("differ", "error")), None):
                raise GdbridgeError(
                    f"Nobody is graded, since the reference of {loaded.exercise.name} fails its own exercise"
                    f" in {faulty.name}. {faulty.message}"
                )
        return results

    def stop_processes(self) -> None:
        self._session.stop_processes()

    def mark(self, submission: Submission) -> list[MarkedAnswer]:
        """Return the submission's mark on each exercise.

        The work is done from inside a private copy, so that reports name the files as the student does.
        """
        folder = scratch.new_folder()
        try:
            problems = submission.copy_to(folder)
            with contextlib.chdir(folder):
                code = Code(Path())
                return [self._outcome(loaded, code, problems) for loaded in self.exercises]
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _outcome(self, loaded: LoadedExercise, code: Code, problems: list[str]) -> MarkedAnswer:
        """Return the mark for one exercise, after trying each file that could be the answer."""
        exercise = loaded.exercise
        outcomes: list[MarkedAnswer] = []
        for attempts in code.attempts(exercise, self.rules.exercises):
            if len(attempts) > _ATTEMPT_LIMIT:
                message = f"{len(attempts)} files could be the answer: {_listed([a.path for a in attempts])}."
                return not_run(exercise, "ambiguous", f"{message} Hand in only one.")
            outcomes += [_unless_bad_guess(self._tried(loaded, attempt), attempt) for attempt in attempts]
            # An untouched template left beside the answer does not count as a second answer.
            if meant := [outcome for outcome in outcomes if outcome.mark.status not in ("untouched", "missing")]:
                break
        meant = meant or [outcome for outcome in outcomes if outcome.mark.status == "untouched"]
        if not meant:
            return not_run(exercise, "failed", " ".join(problems)) if problems else _missing(loaded, code, outcomes)
        if len({outcome.mark.score for outcome in meant}) > 1:
            listed = ", ".join(f"{outcome.mark.file} ({outcome.mark.status})" for outcome in meant)
            doubt = not_run(exercise, "ambiguous", f"Several files could be the answer: {listed}. Hand in only one.")
            return replace(doubt, results=doubt.results + [r for outcome in meant for r in outcome.results])
        chosen = min(meant, key=lambda outcome: outcome.mark.status == "failed")
        notes = problems + [f"{o.mark.file} is {o.mark.status}, and is set aside." for o in outcomes if o is not chosen]
        return replace(chosen, results=[replace(r, notes=(*r.notes, *notes)) for r in chosen.results])

    def _tried(self, loaded: LoadedExercise, attempt: Attempt) -> MarkedAnswer:
        """Run one possible answer in a session of its own, and return its mark."""
        exercise, file = loaded.exercise, attempt.path.as_posix()
        if attempt.program is None:
            return not_run(exercise, "ambiguous" if attempt.is_ambiguous else "failed", attempt.fault, file)
        try:
            sandbox = self.rules.sandbox and self.rules.sandbox.suited_to(attempt.program)
            with _RestartableSession(sandbox, self.rules.memory) as session:
                results = finished(pair_of_program(loaded, session, attempt.program))
        except NoSandbox:
            raise
        except GdbridgeError as error:
            return not_run(exercise, "failed", str(error), file)
        verdict = gravest(result.verdict for result in results)
        shown = max((result for result in results if result.verdict == verdict), key=lambda r: bool(r.command))
        untouched = verdict != "match" and any(cause.id == "unimplemented" for cause in shown.causes)
        message = f"All {len(results)} cases agree." if verdict == "match" and not shown.causes else shown.message
        status = "untouched" if untouched else _STATUS[verdict]
        difference = _stored(shown.first_difference) if shown.first_difference else None
        place = shown.where.candidate.place if shown.where and shown.where.candidate else ""
        mark = Mark(exercise.name, exercise.points, status, verdict, message, file, shown.causes, difference, place)
        return MarkedAnswer(mark, [_for_student(result, exercise) for result in results])


def not_run(
    exercise: Exercise, status: Status, message: str, file: str = "", verdict: Verdict = "error"
) -> MarkedAnswer:
    """Return a mark that has only a message and no comparison behind it."""
    mark = Mark(exercise.name, exercise.points, status, verdict, message, file)
    return MarkedAnswer(mark, [Result.of(exercise.name, verdict, message)])


def _unless_bad_guess(outcome: MarkedAnswer, attempt: Attempt) -> MarkedAnswer:
    """Return the outcome, marked as missing if the file was a bad guess.

    A guess was bad if it cannot be run, or if it is wrong here and fits one of the course's exercises.
    """
    status, program = outcome.mark.status, attempt.program
    if attempt.is_guess and (
        status == "failed" or (status == "wrong" and program and fitting_exercise(program, course()))
    ):
        return replace(outcome, mark=replace(outcome.mark, status="missing"))
    return outcome


def _missing(loaded: LoadedExercise, code: Code, guesses: list[MarkedAnswer]) -> MarkedAnswer:
    """Return the mark for an exercise with no answer. If a file was tried as a guess, its verdict is kept."""
    exercise, entry = loaded.exercise, loaded.reference.program.entry
    wanted = f"a function like {entry.name}({', '.join(entry.parameters)})" if entry.name else "a script"
    message = f"The submission has no code for {exercise.name}: {wanted}, in a .m, .mlx, .py or .ipynb file. "
    message += f"It holds {_listed(code.files)}." if code.files else "It is empty."
    message += "".join(f" {each.mark.file} was tried in its place: {each.mark.message}" for each in guesses)
    return not_run(exercise, "missing", message, verdict=gravest(each.mark.verdict for each in guesses))


def _listed(files: Sequence[Path]) -> str:
    return ", ".join(path.as_posix() for path in files[:8]) + f" and {len(files) - 8} more" * (len(files) > 8)


def _for_student(result: Result, exercise: Exercise) -> Result:
    """Return the result without the reference's source, or the exercise's folder, which the student does not have."""
    return replace(
        result,
        command=result.command and result.command.replace(str(exercise.path), exercise.path.name),
        where=result.where and result.where.without_reference(),
        smallest=result.smallest and _for_student(result.smallest, exercise),
    )


def _stored(difference: Difference) -> StoredDifference:
    """Return a difference in the form that can be stored as JSON."""

    def plain(value: complex | None) -> float | str | None:
        if value is None or isinstance(value, complex):
            return value if value is None else str(complex(value)).strip("()")
        return float(value) if math.isfinite(value) else json.dumps(float(value))

    step = None if difference.step is None else int(difference.step)
    index = tuple(map(int, difference.index))
    return StoredDifference(step, difference.variable, index, plain(difference.reference), plain(difference.candidate))
