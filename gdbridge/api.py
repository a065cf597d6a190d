"""The Python API. Each function returns a Report, and raises GdbridgeError for bad input."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from gdbridge.comparing.jobs import check_targets, compare_files
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.execution.session import Session
from gdbridge.exercise.catalog import is_project_file
from gdbridge.model.result import Report
from gdbridge.options import OptionArguments, Options
from gdbridge.report import render


def check(*targets: str | Path, **options: Unpack[OptionArguments]) -> Report:
    """Check exercises, a project file, or code against the exercise that it fits. No target: the bundled course."""
    settings = Options(**options)
    with as_gdbridge_errors(), Session() as session:
        projects = [target for target in targets if is_project_file(target)]
        if projects and len(targets) > 1:
            raise GdbridgeError(f"{projects[0]} is a whole course, which has a board of its own. Check it alone.")
        return (
            _board(projects[0], None, settings)
            if projects
            else Report(tuple(check_targets(session, targets, settings)))
        )


def compare(
    reference: str | Path, candidate: str | Path, *, save: str | Path | None = None, **options: Unpack[OptionArguments]
) -> Report:
    """Compare two files or two folders, in either language each. For folders, `save` names a project file to keep."""
    settings = Options(**options)
    with as_gdbridge_errors(), Session() as session:
        if is_course(reference, candidate, save):
            return _board(reference, candidate, settings, save)
        return Report(tuple(compare_files(session, reference, candidate, settings)))


def is_course(reference: str | Path, candidate: str | Path, save: str | Path | None) -> bool:
    """Return whether the two targets of `compare` stand for a course. Raises GdbridgeError if only one does."""
    are_folders = os.path.isdir(reference) or is_project_file(reference), os.path.isdir(candidate)
    if are_folders[0] != are_folders[1]:
        folder, other = (reference, candidate) if are_folders[0] else (candidate, reference)
        fault = "is a file" if os.path.exists(other) else "does not exist"
        raise GdbridgeError(f"{folder} is a whole course, but {other} {fault}. Name two folders, or two code files.")
    if save and not (os.path.isdir(reference) and Path(save).suffix.lower() == ".toml"):
        raise GdbridgeError("--save keeps a comparison of two folders in a TOML file, as in --save course.toml.")
    return are_folders[0]


def _board(
    reference: str | Path, candidate: str | Path | None, options: Options, save: str | Path | None = None
) -> Report:
    from gdbridge.folders.job import Course

    with Course(reference, candidate, options, save) as course:
        return course.report(options.progress)


def check_notes(
    *targets: str | Path,
    update: bool = False,
    fill: bool = False,
    columns: Sequence[str] = (),
    **options: Unpack[OptionArguments],
) -> Report:
    """Check the numbers printed in files or folders of notes; with `update` or `fill`, rewrite them."""
    from gdbridge.notes import job

    settings = Options(**options)
    with as_gdbridge_errors(), Session() as session:
        return job.check_notes(session, targets, settings, update=update, fill=fill, columns=columns)


def assert_match(reference: str | Path, candidate: str | Path, **options: Unpack[OptionArguments]) -> Report:
    """Compare two files, and raise AssertionError with the text report unless they match."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = compare(reference, candidate, **options)
    if report.verdict != "match":
        raise AssertionError(render(report).rstrip())
    return report
