"""The command line: parse, call, print. Heavy imports wait inside the commands, so that --help is quick."""

import signal
import sys

import click

from gdbridge.cli.checking import check, compare
from gdbridge.cli.common import usage_error
from gdbridge.cli.explore import explore
from gdbridge.cli.grade import grade
from gdbridge.cli.notes import notes
from gdbridge.cli.setup import doctor, freeze, list_exercises, new
from gdbridge.cli.sweep import sweep
from gdbridge.errors import GdbridgeError, as_gdbridge_errors


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gdbridge")
def group() -> None:
    """Run Octave and Python versions of numerical code on the same inputs, and see where and why they part.

    Exit status: 0 match, 1 differ, 2 error, 3 unsure.
    """


for command in (check, compare, notes, sweep, explore, grade, new, freeze, list_exercises, doctor):
    group.add_command(command)


def _leave(number: int, _frame: object) -> None:
    """Exit by an exception, so that processes and scratch files are tidied away. A second signal is ignored."""
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _leave)
    try:
        with as_gdbridge_errors():
            sys.exit(_run())
    except GdbridgeError as error:
        sys.exit(usage_error(error))


def _run() -> int | None:
    try:
        return group.main(prog_name="gdbridge", standalone_mode=False)  # type: ignore[no-any-return]
    except click.Abort:
        return 130
    except click.ClickException as error:
        return usage_error(error)
