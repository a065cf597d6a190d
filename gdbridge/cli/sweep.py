"""`sweep`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdbridge.cli.common import deliver, shared_options, start_octave_early

if TYPE_CHECKING:
    from gdbridge.model.result import Report


def _axes(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    axes: dict[str, str] = {}
    for name, _, values in (map(str.strip, text.partition("=")) for text in given):
        if not (name and values):
            raise click.BadParameter(f"{name!r} should be NAME=VALUES, as in alpha=0.01:0.01:1")
        if name in axes:
            raise click.BadParameter(f"{name} is given twice. Join the values, as in {name}=[0:0.1:1, 2, 5]")
        axes[name] = values
    return axes


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="EXERCISE | FILE | REFERENCE CANDIDATE")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    callback=_axes,
    metavar="NAME=VALUES",
    help="An axis of the grid: alpha=0.01:0.01:1, or one element, as in 'theta[0]=[0 1 5]'.",
)
@shared_options(without=("generate", "seed"))
def sweep(targets: tuple[str, ...], form: str | None, output: Path | None, **options: Any) -> int:
    """Compare over a grid of inputs, every step of every case.

    Give an exercise, one code file to hold against the exercise that it fits, or two files of your own.
    Inputs that are not varied come from --set, --data and --case.
    """
    start_octave_early()

    def job(progress: Callable[[str], None]) -> "Report":
        from gdbridge.sweep import sweep

        return sweep(*targets, progress=progress, **options)

    return deliver(job, form, output)
