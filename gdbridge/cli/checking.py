"""`check` and `compare`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import gdbridge
from gdbridge.cli.common import deliver, shared_options, start_octave_early


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@shared_options()
def check(targets: tuple[str, ...], form: str | None, output: Path | None, **options: Any) -> int:
    """Check exercises, or your code against the course.

    A TARGET is an exercise's name, its TOML file, a folder of them, or a code file, which is checked against
    the exercise that it fits. With no target, the whole bundled course is checked.
    """
    start_octave_early()
    return deliver(lambda progress: gdbridge.check(*targets, progress=progress, **options), form, output)


@click.command()
@click.argument("reference")
@click.argument("candidate")
@shared_options()
@click.option("--watch", is_flag=True, help="Compare again whenever a file is saved.")
def compare(reference: str, candidate: str, watch: bool, form: str | None, output: Path | None, **options: Any) -> int:
    """Compare two files step by step, in either language each.

    Name code as file.m, file.mlx, file.py or file.ipynb, with :function where the file leaves a doubt.
    """
    if any(".m" in Path(spec).name.lower() for spec in (reference, candidate)):
        start_octave_early()
    if not watch:
        return deliver(
            lambda progress: gdbridge.compare(reference, candidate, progress=progress, **options), form, output
        )
    from gdbridge.comparing.jobs import compare_files
    from gdbridge.model.result import Report
    from gdbridge.options import Options
    from gdbridge.watch import sessions_on_save

    def job(progress: Callable[[str], None]) -> Report:
        return Report(tuple(compare_files(session, reference, candidate, Options(progress=progress, **options))))

    status = 2
    for session in sessions_on_save(reference, candidate, Options(**options)):  # noqa: B007  # `job` reads it
        click.clear()
        status = deliver(job, form, output)
        click.echo("Watching for changes. Ctrl-C ends.", err=True)
    return status
