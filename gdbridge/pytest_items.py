"""Notes, exercises and project files as pytest tests. Collecting only reads; a file runs when its first test does."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from gdbridge.comparing.jobs import check_exercise
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.execution.session import Session
from gdbridge.exercise.catalog import is_exercise_file, is_project_file
from gdbridge.exercise.definition import load_exercise
from gdbridge.folders import job as folders
from gdbridge.folders.job import functions_in
from gdbridge.model.result import Report, Result
from gdbridge.notes.causes import MESSAGES
from gdbridge.notes.course import Course
from gdbridge.notes.job import judge_pages
from gdbridge.notes.page import SUFFIXES, read_page
from gdbridge.options import DEFAULT_TIMEOUT, Options
from gdbridge.report import render

_GENERATED = "generated"


class Collector:
    """The plug-in that collects notes and exercise files.

    All notes share one session, and so one Octave, for the whole run. Under xdist, each worker has its own.
    """

    def __init__(self, config: pytest.Config) -> None:
        try:
            timeout = float(config.getini("gdbridge_timeout") or DEFAULT_TIMEOUT)
        except ValueError as error:
            raise pytest.UsageError(f"gdbridge_timeout should be a number of seconds: {error}") from None
        self.options = Options(timeout=timeout, accept=config.getini("gdbridge_accept"))
        self.code_options = replace(self.options, accept=[name for name in self.options.accept if name not in MESSAGES])
        self.session = Session()
        self.course = Course(self.session, self.options)
        config.add_cleanup(self.session.close)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        kind: type[_File] = NotesFile if file_path.suffix.lower() in SUFFIXES else ExerciseFile
        with contextlib.suppress(GdbridgeError):  # a file that cannot be read fails when it is collected
            kind = ProjectFile if is_project_file(file_path) else kind
        if kind is NotesFile or file_path.suffix.lower() == ".toml":
            return kind.from_parent(parent, path=file_path, collector=self)
        return None


class _File(pytest.File):
    """A file whose tests are all run together, when the first of them is."""

    def __init__(self, *, collector: Collector, **given: Any) -> None:
        super().__init__(**given)
        self.collector = collector

    def collect(self) -> Iterator[pytest.Item]:
        try:
            tests = self.tests()
        except GdbridgeError as error:
            raise self.CollectError(str(error)) from None
        for name, line in tests.items():
            yield CaseItem.from_parent(self, name=name, line=line)

    def tests(self) -> dict[str, int]:
        """Return each test's line number, by its name."""
        raise NotImplementedError

    def run(self) -> Iterator[tuple[str, Result]]:
        """Check the file, and yield each result with the name of its test."""
        raise NotImplementedError

    @cached_property
    def reports(self) -> dict[str, Report]:
        """Each test's report, by name. If the whole file fails, there is one report, under the empty name."""
        found: dict[str, list[Result]] = {}
        try:
            with as_gdbridge_errors():
                for name, result in self.run():
                    found.setdefault(name, []).append(result)
        except GdbridgeError as error:
            return {"": Report(message=str(error))}
        return {name: Report(tuple(results)) for name, results in found.items()}


class NotesFile(_File):
    """A file of notes, with a test for each example and output."""

    def tests(self) -> dict[str, int]:
        self.page = read_page(self.path, self.collector.course.vocabulary)
        return {_test_name(name): int(name.rpartition(":")[2]) for name in self.page.names}

    def run(self) -> Iterator[tuple[str, Result]]:
        results = judge_pages(self.collector.course, [self.page], self.collector.options)[self.page]
        return ((_test_name(result.name), result) for result in results)


def _test_name(result_name: str) -> str:
    return f"line-{result_name.rpartition(':')[2]}"


class ExerciseFile(_File):
    """An exercise file, with a test for each of its own cases and one for all the generated cases."""

    def tests(self) -> dict[str, int]:
        if not is_exercise_file(self.path):
            return {}
        self.exercise = load_exercise(self.path)
        cases = LoadedExercise(self.collector.session, self.exercise, self.collector.options).cases
        return {_GENERATED if case.generated else case.name: 1 for case in cases}

    def run(self) -> Iterator[tuple[str, Result]]:
        own = {case.name for case in self.exercise.cases}
        with Session() as session:
            for result in check_exercise(LoadedExercise(session, self.exercise, self.collector.code_options)):
                case = result.name.removeprefix(f"{self.exercise.name}/")
                yield case if case in own else _GENERATED, result


class ProjectFile(_File):
    """A course's project file, with a test for each function."""

    def tests(self) -> dict[str, int]:
        return dict.fromkeys(functions_in(self.path), 1)

    def run(self) -> Iterator[tuple[str, Result]]:
        with folders.Course(self.path, None, self.collector.code_options) as course:
            yield from ((result.group, result) for result in course.report(lambda _: None).results)


class CaseItem(pytest.Item):
    """One test, which passes if its part of the file's results is a match."""

    def __init__(self, *, line: int, **given: Any) -> None:
        super().__init__(**given)
        self.line = line
        self.add_marker("gdbridge")

    def runtest(self) -> None:
        assert isinstance(self.parent, _File)
        reports = self.parent.reports
        if self.name not in reports and "" not in reports:
            pytest.skip("neither side can run these cases")
        report = reports.get(self.name) or reports[""]
        if report.verdict != "match":
            pytest.fail(render(report).rstrip(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{self.path.name}::{self.name}"
