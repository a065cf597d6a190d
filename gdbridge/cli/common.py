"""The options that commands share, and how a report is delivered."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gdbridge.cli.output import refuse_own_input
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.files import write_atomic
from gdbridge.options import DEFAULT_TIMEOUT
from gdbridge.report import FORMATS, pieces

if TYPE_CHECKING:
    from gdbridge.model.result import Report

Job = Callable[[Callable[[str], None]], "Report"]  # is given a function that shows its progress
Command = TypeVar("Command", bound=Callable[..., Any])


def _settings(_context: click.Context, _parameter: click.Parameter, settings: tuple[str, ...]) -> dict[str, str]:
    for setting in settings:
        if not all(part.strip() for part in setting.partition("=")):
            raise click.BadParameter(f"{setting!r} should be NAME=VALUE, as in alpha=0.1")
    return {name.strip(): value for name, _, value in (setting.partition("=") for setting in settings)}


def _python(_context: click.Context, _parameter: click.Parameter, named: str | None) -> str | None:
    """Return --python as an absolute path, so that a wrong one is refused once and before any work."""
    if named is None:
        return None
    from gdbridge.execution.environments import named_executable

    return named_executable(named)


python_option = click.option(
    "--python", metavar="PATH", callback=_python, help="The Python, or its environment's folder, that runs your code."
)
_OPTIONS = {
    "inputs": click.option(
        "--set",
        "inputs",
        multiple=True,
        callback=_settings,
        metavar="NAME=VALUE",
        help="An input: an Octave expression such as '@(x) x.^2 - 2', a word, or a data file.",
    ),
    "data": click.option("--data", metavar="FILE", help="A table of points, y last. FILE:a,b,y picks columns."),
    "drivers": click.option(
        "--from", "drivers", multiple=True, metavar="DRIVER", help="A script or test file whose calls are the inputs."
    ),
    "exercise": click.option(
        "--exercise", metavar="NAME", help="The exercise that gives the cases and the right answers."
    ),
    "case": click.option("--case", metavar="NAME", help="Run only this case."),
    "generate": click.option("--generate", type=click.IntRange(0), metavar="N", help="The number of generated cases."),
    "seed": click.option(
        "--seed", type=click.IntRange(0), default=0, metavar="N", help="The seed of generated cases and random numbers."
    ),
    "timeout": click.option(
        "--timeout",
        type=click.FloatRange(0, 1e6, min_open=True),
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"For one side's run of all cases (default {DEFAULT_TIMEOUT:g}).",
    ),
    "accept": click.option(
        "--accept",
        multiple=True,
        metavar="NAME",
        help="A convention, such as zero-based, or a cause that may explain a difference without failing it.",
    ),
    "ignore": click.option("--ignore", multiple=True, metavar="NAME", help="A result that need not be compared."),
    "map": click.option(
        "--map",
        multiple=True,
        metavar="REFERENCE=CANDIDATE",
        help="Link two parameters, or two outputs by name or number. '[a b]=span' packs several.",
    ),
    "answers": click.option(
        "--answer", "answers", multiple=True, metavar="TEXT", help="The reply to the code's next input()."
    ),
    "trace": click.option(
        "--trace", multiple=True, metavar="A=B", help="Pair two step variables; 'none' compares outputs only."
    ),
    "rtol": click.option(
        "--rtol", type=click.FloatRange(0, 1), metavar="X", help="A relative tolerance, in place of measured rounding."
    ),
    "atol": click.option(
        "--atol", type=click.FloatRange(0, 1e300), metavar="X", help="An absolute tolerance, likewise."
    ),
    "python": python_option,
    "form": click.option(
        "--format", "form", type=click.Choice(list(FORMATS)), help="Default: by --output's ending, else text."
    ),
    "output": click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the report here."),
}


def shared_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Return a decorator that gives a command `form`, `output` and the keyword arguments of Options."""

    def decorate(command: Command) -> Command:
        for name in reversed([name for name in _OPTIONS if name not in without]):
            command = _OPTIONS[name](command)
        return command

    return decorate


def start_octave_early() -> None:
    """Start the oct2py host before gdbridge's own imports, since importing oct2py is most of a short run."""
    from gdbridge.execution.oct2py_session import host

    with contextlib.suppress(GdbridgeError):  # reported when Octave is really needed
        host()


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Show a spinner if standard error is a terminal, and yield the function that sets its text."""
    if not sys.stderr.isatty():
        yield lambda doing: None
        return
    from rich.console import Console
    from rich.text import Text

    from gdbridge.printable import printable

    with Console(stderr=True).status("starting") as status:
        yield lambda doing: status.update(Text(printable(doing)))


def deliver(job: Job, form: str | None, output: Path | None) -> int:
    """Run a job, and print its report. Returns the exit status."""
    from gdbridge.model.result import Report

    if output:
        refuse_own_input(output)
    try:
        with as_gdbridge_errors(), progress() as on_progress:
            report = job(on_progress)
    except GdbridgeError as error:
        report = Report(message=str(error))
    emit(report, form, output)
    return report.exit_status


def chosen_form(form: str | None, output: Path | None) -> str:
    endings = {".json": "json", ".xml": "junit", ".html": "html"}
    return form or endings.get(output.suffix.lower() if output else "", "text")


def emit(report: "Report", form: str | None, output: Path | None) -> None:
    form = chosen_form(form, output)
    if output:
        refuse_own_input(output)  # by now, it may have been read as data
        write_atomic(output, pieces(report, form))
        from gdbridge.printable import printable

        click.echo(printable(f"{report.verdict}: {report.summary}\nThe report is in {output}"), err=True)
    elif form == "text" and sys.stdout.isatty():
        from rich.console import Console

        from gdbridge.report.terminal import show

        show(report, Console(highlight=False))
    else:
        for piece in pieces(report, form):
            click.echo(piece.encode(errors="replace"), nl=False)


def usage_error(error: click.ClickException | GdbridgeError) -> int:
    """Print an error and return its exit status. A program that asked for JSON gets an `error` report."""
    words = " ".join(sys.argv[1:]).replace("=", " ")
    if "--format json" in words:
        from gdbridge.model.result import Report

        emit(
            Report(message=error.format_message() if isinstance(error, click.ClickException) else str(error)),
            "json",
            None,
        )
    elif isinstance(error, click.ClickException):
        error.show()
    else:
        from gdbridge.printable import printable

        click.echo(printable(f"error: {error}"), err=True)
    return 2
