"""The Python API. Each function returns a Report, and raises GdbridgeError for bad input."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from gdbridge.comparing.jobs import check_targets, compare_files
from gdbridge.errors import as_gdbridge_errors
from gdbridge.execution.session import Session
from gdbridge.model.result import Report
from gdbridge.options import OptionArguments, Options
from gdbridge.report import render


def check(*targets: str | Path, **options: Unpack[OptionArguments]) -> Report:
    """Check exercises, or code files against the exercises that they fit. No target: the bundled course."""
    settings = Options(**options)
    with as_gdbridge_errors(), Session() as session:
        return Report(tuple(check_targets(session, targets, settings)))


def compare(reference: str | Path, candidate: str | Path, **options: Unpack[OptionArguments]) -> Report:
    """Compare two files, in either language each."""
    settings = Options(**options)
    with as_gdbridge_errors(), Session() as session:
        return Report(tuple(compare_files(session, reference, candidate, settings)))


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
