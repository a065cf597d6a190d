"""`check` and `compare`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

import gdbridge
from gdbridge.cli.common import Job, deliver, shared_options, start_octave_early


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@shared_options()
def check(targets: tuple[str, ...], form: str | None, output: Path | None, **options: Any) -> int:
    """Check exercises, or your code against the course.

    A TARGET is an exercise's name, its TOML file, a folder of them, the project file of a course, or a code file,
    which is checked against the exercise that it fits. With no target, the whole bundled course is checked.
    """
    start_octave_early()
    return deliver(lambda progress: gdbridge.check(*targets, progress=progress, **options), form, output)


@click.command()
@click.argument("reference")
@click.argument("candidate")
@shared_options()
@click.option("--watch", is_flag=True, help="Compare again whenever a file is saved.")
@click.option("--save", metavar="FILE.toml", help="For two folders: keep the pairs and their cases, for `check`.")
def compare(
    reference: str, candidate: str, watch: bool, save: str | None, form: str | None, output: Path | None, **options: Any
) -> int:
    """Compare two files, or a whole course in two folders, in either language each.

    Name code as file.m, file.mlx, file.py or file.ipynb, with :function where the file leaves a doubt.
    The functions of two folders are paired by name, and get their inputs from the course's own scripts and tests.
    """
    if any(".m" in Path(spec).name.lower() for spec in (reference, candidate)):
        start_octave_early()
    if not watch:
        return deliver(
            lambda progress: gdbridge.compare(reference, candidate, save=save, progress=progress, **options),
            form,
            output,
        )
    from gdbridge.api import is_course

    status = 2
    for job in (_course_on_save if is_course(reference, candidate, save) else _pair_on_save)(
        reference, candidate, save, options
    ):
        click.clear()
        status = deliver(job, form, output)
        click.echo("Watching for changes. Ctrl-C ends.", err=True)
    return status


def _pair_on_save(reference: str, candidate: str, _save: str | None, options: dict[str, Any]) -> Iterator[Job]:
    from gdbridge.comparing.jobs import compare_files
    from gdbridge.model.result import Report
    from gdbridge.options import Options
    from gdbridge.watch import sessions_on_save

    def job(progress: Callable[[str], None]) -> Report:
        return Report(tuple(compare_files(session, reference, candidate, Options(progress=progress, **options))))

    for session in sessions_on_save(reference, candidate, Options(**options)):  # noqa: B007  # `job` reads it
        yield job


def _course_on_save(reference: str, candidate: str, save: str | None, options: dict[str, Any]) -> Iterator[Job]:
    from gdbridge.folders.job import Course
    from gdbridge.options import Options
    from gdbridge.watch import saves_below

    with Course(reference, candidate, Options(**options), save, remembers=True) as course:
        *folders, _ = course.paths()
        for has_new_data in saves_below(
            [*filter(None, folders)], [Path(save or reference), *map(Path, options["drivers"])]
        ):
            if has_new_data:
                course.forget()
            yield course.report
