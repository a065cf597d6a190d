"""`notes`."""

from pathlib import Path
from typing import Any

import click

import gdbridge
from gdbridge.cli.common import deliver, shared_options, start_octave_early


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--update", is_flag=True, help="Rewrite the stale numbers, and fill tables that are wholly blank.")
@click.option("--fill", is_flag=True, help="As --update, and fill every blank cell.")
@click.option("--columns", metavar="NAME,...", help="With --exercise: each column's name, or - to leave it out.")
@shared_options(without=("drivers", "generate", "seed", "ignore", "map", "trace", "rtol", "atol"))
def notes(files: tuple[str, ...], columns: str | None, form: str | None, output: Path | None, **options: Any) -> int:
    """Check the tables and outputs printed in course notes.

    A FILE is Markdown, LaTeX, HTML, text, a notebook, or a folder of them. A comment such as
    <!-- gdbridge: gradient-descent three-points --> ties the next table or paragraph to a case; --exercise and
    --case tie all the others. Code blocks that are followed by an output block are run.
    """
    start_octave_early()
    names = columns.split(",") if columns else ()
    return deliver(
        lambda progress: gdbridge.check_notes(*files, columns=names, progress=progress, **options), form, output
    )
