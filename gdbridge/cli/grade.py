"""`grade`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from gdbridge.cli.common import chosen_form, emit, shared_options
from gdbridge.cli.output import refuse_own_input
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.options import Options


@click.command()
@click.argument("exercises", nargs=-1, required=True, metavar="EXERCISE...")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--results",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for grades and feedback (default: FOLDER-grades).",
)
@click.option("--single", is_flag=True, help="FOLDER is one student's submission.")
@click.option("--fresh", is_flag=True, help="Run unchanged submissions again too.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Submissions at once (default: cores + 1).")
@click.option(
    "--memory", type=click.IntRange(512, 1 << 20), default=2048, metavar="MB", help="For a submission (default 2048)."
)
@click.option("--no-sandbox", is_flag=True, help="Run the submissions unconfined, with all your own rights.")
@shared_options(without=("exercise",))
def grade(
    exercises: tuple[str, ...], folder: Path, no_sandbox: bool, form: str | None, output: Path | None, **options: Any
) -> int:
    """Check a class's submissions, each in a sandbox.

    FOLDER is a folder or zip with a folder, zip or file for each student. Writes a spreadsheet of scores, and a
    feedback page and Gradescope's results.json for each student. A second run checks only what has changed.
    """
    from gdbridge.grading.run import grade_class
    from gdbridge.model.result import Report

    own = {name: options.pop(name) for name in ("results", "single", "fresh", "jobs", "memory")}
    if output:
        refuse_own_input(output)
    try:
        with as_gdbridge_errors(), _progress_bar() as advance:
            graded = grade_class(exercises, folder, Options(**options), confined=not no_sandbox, advance=advance, **own)
        report = graded.by_cause() if chosen_form(form, output) == "text" else graded.by_student()
    except GdbridgeError as error:
        report = Report(message=str(error))
    except KeyboardInterrupt:
        click.echo("Stopped. The finished grades are kept, and the same command goes on from here.", err=True)
        raise
    emit(report, form, output)
    return report.exit_status


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar if standard error is a terminal. It has no thread of its own, since grading forks."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
