"""Grading a class from start to end."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.execution import scratch
from gdbridge.execution.environments import named_executable
from gdbridge.execution.pool import Pool, Unanswered
from gdbridge.execution.processes import core_count
from gdbridge.execution.sandbox import NoSandbox, Sandbox
from gdbridge.exercise import catalog
from gdbridge.exercise.definition import Exercise, course, load_exercise
from gdbridge.files import MEGABYTE, real_path
from gdbridge.grading.finding import function_names
from gdbridge.grading.fingerprint import fingerprint
from gdbridge.grading.gradebook import Gradebook
from gdbridge.grading.marker import MarkedAnswer, Marker, Rules, not_run
from gdbridge.grading.marks import Grade
from gdbridge.grading.roster import find_submissions
from gdbridge.grading.submission import Submission
from gdbridge.grading.summary import Graded
from gdbridge.model.result import Report
from gdbridge.options import Options
from gdbridge.report import render


def grade_class(
    targets: Sequence[str | Path],
    source: Path,
    options: Options,
    *,
    results: Path | None = None,
    single: bool = False,
    fresh: bool = False,
    confined: bool = True,
    memory: int = Sandbox.memory // MEGABYTE,
    jobs: int | None = None,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> Graded:
    """Grade every submission in `source` on the target exercises, and write the results folder.

    The keywords are the command's options. `advance` is called with the number of submissions that are finished and
    their total.
    """
    exercises = _exercises(targets)
    folder = results or _beside(source)
    private = (real_path(source), real_path(folder), *(exercise.path.parent for exercise in exercises))
    sandbox = Sandbox(private, memory * MEGABYTE) if confined else None
    options = replace(options, data=options.data and Path(options.data).absolute(), python=_python(options, source))
    marker = Marker(Rules(exercises, options, sandbox, memory * MEGABYTE))
    with contextlib.ExitStack() as tidy:
        unpacked = scratch.new_folder()
        tidy.callback(shutil.rmtree, unpacked, ignore_errors=True)
        tidy.callback(marker.stop_processes)
        try:
            names = {name for exercise in exercises for name in function_names(exercise)}
            submissions, ignored = find_submissions(source, unpacked, names, single)
        except OSError as error:
            raise GdbridgeError(f"{error.filename} cannot be read: {error.strerror}.") from None
        book = Gradebook(folder.absolute(), [submission.name for submission in submissions])
        grader = _Grader(marker, book, fingerprint(marker), unpacked)
        grades = {} if fresh else {s.name: grade for s in submissions if (grade := book.kept(s.name, grader.key(s)))}
        kept = len(grades)
        if waiting := [submission for submission in submissions if submission.name not in grades]:
            advance(kept, len(submissions))
            grader.prepare()
            time_limit = len(exercises) * (60 + 20 * options.timeout)
            pool = Pool(grader, jobs or core_count() + 1, time_limit, fork=confined)
            for submission, answer in tidy.enter_context(contextlib.closing(pool)).answers(waiting):
                if isinstance(answer, str):
                    raise GdbridgeError(answer)
                grade = grader.unchecked(submission, answer.reason) if isinstance(answer, Unanswered) else answer
                grades[submission.name] = grade
                advance(len(grades), len(submissions))
    ordered = [grades[submission.name] for submission in submissions]
    notes = [f"Not taken for submissions: {', '.join(ignored[:8])}{', ...' * (len(ignored) > 8)}"] * bool(ignored)
    if aside := book.write_spreadsheet(ordered):
        notes.append(f"The earlier grades.csv was edited or of other exercises. It is kept as {aside.name}.")
    return Graded(ordered, folder, [book.page(grade.student) for grade in ordered], kept, notes)


@dataclass
class _Grader:
    """The function that each process of the pool calls on a submission."""

    marker: Marker
    book: Gradebook
    rules_digest: str
    scratch_folder: Path

    def key(self, submission: Submission) -> str:
        """Return a digest of everything that the submission's grade depends on."""
        try:
            return self.rules_digest + submission.digest()
        except OSError:
            return "unreadable"

    def prepare(self) -> None:
        """Do once the work that every process would repeat, then stop the workers so that no fork inherits them."""
        render(Report(tuple(self.marker.prepare())), "html")
        course()
        self.marker.stop_processes()

    def start(self) -> None:
        tempfile.tempdir = str(self.scratch_folder)  # the parent tidies up, should this process be killed

    def __call__(self, submission: Submission) -> Grade | str:
        """Grade a submission and record it. Return an error message instead if the machine is at fault.

        Such a message ends the whole run.
        """
        try:
            key = self.key(submission)
            try:
                outcomes = self.marker.mark(submission)
            except NoSandbox:
                raise
            except OSError as error:
                return self.unchecked(submission, f"{Path(error.filename or 'a file').name}: {error.strerror}")
            except Exception as error:  # no submission may cost the class its grades
                return self.unchecked(submission, f"gdbridge failed on it with {error!r:.300}")
            return self._entered(submission, outcomes, key)
        except GdbridgeError as error:
            return str(error)

    def unchecked(self, submission: Submission, reason: str) -> Grade:
        """Record and return an "unchecked" grade. It has no key, so that the next run tries again."""
        message = f"The submission could not be checked: {reason}."
        return self._entered(submission, [not_run(e, "unchecked", message) for e in self.marker.rules.exercises], "")

    def _entered(self, submission: Submission, outcomes: list[MarkedAnswer], key: str) -> Grade:
        grade = Grade(submission.name, tuple(outcome.mark for outcome in outcomes), key)
        self.book.enter(grade, [result for outcome in outcomes for result in outcome.results])
        return grade

    def close(self) -> None:
        self.marker.stop_processes()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rules instead of the marker, so that a process that is not forked makes a marker of its own."""
        return _unpickled_grader, (self.marker.rules, self.book, self.rules_digest, self.scratch_folder)


def _unpickled_grader(rules: Rules, book: Gradebook, rules_digest: str, scratch_folder: Path) -> _Grader:
    return _Grader(Marker(rules), book, rules_digest, scratch_folder)


def _exercises(targets: Sequence[str | Path]) -> tuple[Exercise, ...]:
    paths = dict.fromkeys(path.absolute() for target in targets for path in catalog.exercise_files(target))
    exercises: dict[str, Exercise] = {}
    for exercise in map(load_exercise, paths):
        if (first := exercises.setdefault(exercise.name, exercise)) is not exercise:
            raise GdbridgeError(f"{first.path} and {exercise.path} are both named {first.name}. Rename one.")
    return tuple(exercises.values())


def _python(options: Options, source: Path) -> str:
    """Return the one Python for the whole class. With one named, none is looked for beside a submission's code."""
    if not options.python:
        return sys.executable
    executable = named_executable(options.python)
    if real_path(Path(executable).parent).is_relative_to(real_path(source)):
        raise GdbridgeError(f"--python: {executable} lies among the submissions. Name an environment of your own.")
    return executable


def _beside(source: Path) -> Path:
    """Return the default results folder, which is NAME-grades beside the submissions."""
    named = Path(os.path.abspath(source)) if source.name in ("", "..") else source
    return named.parent / f"{named.name if named.is_dir() else named.stem}-grades"
