"""What each process of the pool does: it runs a driver, or compares a pair. Inputs travel in files, to bound memory."""

import contextlib
import pickle
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gdbridge.comparing.coverage import lines_reached, valid_extremes
from gdbridge.comparing.jobs import all_finished, completed
from gdbridge.comparing.recorded_cases import as_cases, groups_of, named_driver
from gdbridge.comparing.snapshots import frozen_file, gives_away, recorded_runs
from gdbridge.comparing.targets import Pair, lending_exercise, pair_of_programs
from gdbridge.correspond.pins import read_pins
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.execution import oct2py_session
from gdbridge.execution.calculator import calculator
from gdbridge.execution.frozen import FrozenReference, load_frozen
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.exercise.cases import given_inputs
from gdbridge.exercise.recorded import record
from gdbridge.files import files_read
from gdbridge.folders.project import SavedCase, call_digest
from gdbridge.languages.library import Library
from gdbridge.languages.octave.spelling import quoted
from gdbridge.languages.program import Program, load
from gdbridge.model.case import Case
from gdbridge.model.result import SIDES, Result
from gdbridge.options import Options

_SOUGHT_LIMIT = 500  # numbers in a case whose extremes are frozen too
_SAVED_LIMIT = 24  # cases in a project file, beyond which no new call is added to a function's


class Code(NamedTuple):
    """A program, as it is sent to another process."""

    path: Path
    name: str = ""

    @classmethod
    def of(cls, program: Program) -> "Code":
        return cls(program.source.path, "+".join(program.parts))

    def load(self, owner: str, library: Library | None = None) -> Program:
        return replace(load(f"{self.path}:{self.name}" if self.name else self.path, owner)[-1], library=library)


@dataclass(frozen=True)
class DriverTask:
    driver: Path
    watched: tuple[Code, ...]
    files: Path  # holds the code files of each folder


class Recorded(NamedTuple):
    """The file that holds the calls to each watched function, and why there is none for some."""

    calls: Mapping[Code, Path]
    unusable: Mapping[Code, str]
    kept: int
    failure: str
    is_at_fault: bool = False  # it has failed by itself, and not for want of time


@dataclass(frozen=True)
class PairTask:
    key: str
    reference: Code | Path  # or the file of a frozen one
    candidate: Code | None  # with none, its calls are only collected
    files: Path
    options: Options
    calls: tuple[tuple[Code, Path], ...] = ()
    saved: Mapping[str, SavedCase] = field(default_factory=dict)
    seen: Sequence[str] = ()  # the digests of calls that are not to be added again
    project: Path = Path()
    freeze_into: Path | None = None
    secret: frozenset[str] = frozenset()  # the functions whose code must not be frozen among the inputs


class Compared(NamedTuple):
    """A pair's results. There are none if it has no inputs."""

    results: Sequence[Result] = ()
    lines: tuple[int, int] | None = None
    new_cases: Path | None = None
    frozen: Path | None = None
    seconds: float = 0


@dataclass
class Work:
    """A course's code shares one Octave and one Python for each side, and a further two for its drivers."""

    options: Options
    folder: Path
    needs_octave: bool
    session: Session = field(default_factory=Session)

    def __reduce__(self) -> tuple[Any, ...]:
        return Work, (self.options, self.folder, self.needs_octave)

    def start(self) -> None:
        with contextlib.suppress(GdbridgeError):  # reported when Octave is really needed
            _ = self.needs_octave and oct2py_session.host()

    def close(self) -> None:
        self.session.close()

    def __call__(self, task: DriverTask | PairTask) -> Recorded | Compared | str:
        """Return a task's answer, or else its error."""
        try:
            with as_gdbridge_errors():
                if isinstance(task, DriverTask):
                    return self._record(task)
                started = time.monotonic()
                return self._compare(task)._replace(seconds=round(time.monotonic() - started, 3))
        except GdbridgeError as error:
            return str(error)

    def _record(self, task: DriverTask) -> Recorded:
        driver = named_driver(task.driver, _library(task.files, for_drivers=True))
        calls = record(self.session, driver, str(task.driver), [code.load("") for code in task.watched], self.options)
        return Recorded(
            {task.watched[number]: self._stored(cases) for number, cases in calls.cases.items()},
            {task.watched[number]: reason for number, reason in calls.unusable.items()},
            sum(map(len, calls.cases.values())),
            calls.failure,
            bool(calls.failure) and not calls.was_stopped,
        )

    def _stored(self, content: Any) -> Path:
        file = self.folder / uuid.uuid4().hex
        file.write_bytes(pickle.dumps(content))
        return file

    def _compare(self, task: PairTask) -> Compared:
        library, options = _library(task.files, for_drivers=False), task.options
        with files_read() as sources:
            reference = (
                load_frozen(task.reference)
                if isinstance(task.reference, Path)
                else task.reference.load(SIDES[0], library)
            )
            saved = list(_saved_cases(task, reference))
            _ = reference.helpers
        new = self._new_cases(task, reference)[: max(0, _SAVED_LIMIT - len(saved))]
        stored, cases = self._stored(new) if new else None, [*saved, *new]
        needs_inputs = not reference.is_script and set(reference.parameters) - reference.entry.optional
        if not (task.candidate or task.freeze_into) or (
            needs_inputs and not cases and not lending_exercise(reference, options)
        ):
            return Compared(new_cases=stored)
        candidate = task.candidate.load(SIDES[1], library) if task.candidate else reference
        pairs = (
            pair_of_programs(self.session, reference, candidate, options, "name", own)
            for own in groups_of(cases) or [[]]
        )
        if task.freeze_into:
            return Compared(frozen=self._frozen(task, list(pairs), sources))
        results = all_finished(pairs)
        ran = not any(result.verdict == "error" for result in results)
        programs = [program for program in (reference, candidate) if not isinstance(program, FrozenReference)]
        lines = lines_reached(programs, results[0].unreached) if ran else None
        return Compared([_in_brief(replace(r, group=task.key), i) for i, r in enumerate(results)], lines, stored)

    def _new_cases(self, task: PairTask, reference: Program) -> list[Case]:
        side, names = Side(self.session, reference, task.options, ""), [*reference.parameters, *reference.globals]
        calls = ((reference if code == task.reference else code.load(""), stored(file)) for code, file in task.calls)
        cases = as_cases(calls, side, names, read_pins((), (), task.options.map))
        return [case for case in cases if call_digest(case) not in task.seen]

    def _frozen(self, task: PairTask, pairs: Sequence[Pair], sources: set[Path]) -> Path:
        """Return the file that holds a reference's frozen file, with all the cases that it would be compared on."""
        assert task.freeze_into
        comparisons = [completed(pair, however_it_fails=True).comparison for pair in pairs]
        comparisons = [each.on_cases([c for c in each.cases if not gives_away(c, task.secret)]) for each in comparisons]
        if not (comparisons := [each for each in comparisons if each.cases]):
            raise GdbridgeError("It is given a function of the course, whose code a frozen copy would give away.")
        with files_read() as data:
            entries = [entry for each in comparisons for entry in recorded_runs(each.reference, each.cases, each.kinds)]
            for each in (each for each in comparisons if each.cases[0].size <= _SOUGHT_LIMIT):
                entries += recorded_runs(each.reference.variant(), valid_extremes(each), each.kinds, named=False)
        side, runs = comparisons[0].reference, [run for each in comparisons for run in each.reference.plain(each.cases)]
        if not entries:
            raise GdbridgeError(runs[0].error)
        return self._stored(frozen_file(side, entries, runs, task.freeze_into, task.project, sources | data))


def stored(file: Path) -> Any:
    """Return what a process of the pool has put in a file."""
    return pickle.loads(file.read_bytes())


def _saved_cases(task: PairTask, reference: Program) -> Iterator[Case]:
    if isinstance(reference, FrozenReference):
        yield from reference.cases
    for name, case in task.saved.items():
        try:
            inputs = given_inputs(case.inputs, [*reference.parameters, *reference.globals], task.project.parent)
        except GdbridgeError as error:
            raise GdbridgeError(f"{task.project}, case {name} of {task.key}: {error}") from None
        yield Case(name, inputs, driver=case.driver and str(task.project.parent / case.driver))


def _in_brief(result: Result, place: int) -> Result:
    """Return a result with its numbers only if a report would show them, so that memory stays small."""
    if result.where or result.command or result.smallest or (place < 3 and result.verdict != "match"):
        return result
    return replace(result, steps={}, outputs={}, texts={}, inputs={}, printed=("", ""))


@lru_cache(maxsize=2)
def _library(files: Path, for_drivers: bool) -> Library:
    """Return the course's library. Its tests mean its own `trapz`, but a function in another folder means Octave's."""
    return Library(stored(files), None if for_drivers else _is_built_in)


@cache
def _is_built_in(name: str) -> bool:
    return bool(calculator().value(f"value = exist({quoted(name)}, 'file') + exist({quoted(name)}, 'builtin');"))
