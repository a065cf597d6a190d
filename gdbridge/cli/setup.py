"""`new`, `freeze`, `list` and `doctor`."""

from pathlib import Path
from typing import Any

import click

from gdbridge.cli.common import progress, python_option, shared_options
from gdbridge.exercise import catalog


@click.command()
@click.argument("name")
@click.option(
    "--from",
    "origins",
    required=True,
    multiple=True,
    metavar="FILE",
    help="The code that you have: file.m or file.py. A further one is a script or test whose calls become the cases.",
)
def new(name: str, origins: tuple[str, ...]) -> None:
    """Start an exercise from a file.

    Writes NAME.toml and the other language's signature to fill in. Nothing is overwritten.
    """
    from gdbridge.scaffold import start_exercise

    click.echo("\n".join(start_exercise(Path(name), origins[0], origins[1:])))


@click.command()
@click.argument("target", metavar="EXERCISE | PROJECT.toml")
@click.option(
    "--into", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder for the copy."
)
@shared_options(without=("exercise", "seed", "accept", "ignore", "map", "trace", "rtol", "atol", "form", "output"))
def freeze(target: str, into: Path, **given: Any) -> int:
    """Store a reference's runs in place of its code.

    The copy checks Python code with no Octave, and does not give the solution away.
    """
    from gdbridge.exercise.definition import find_exercise
    from gdbridge.folders.freezing import freeze_project
    from gdbridge.freezing import freeze_exercise
    from gdbridge.options import Options
    from gdbridge.printable import printable

    with progress() as doing:
        options, reasons = Options(progress=doing, **given), list[str]()
        if catalog.is_project_file(target):
            copy, reasons = freeze_project(Path(target), into, options)
            use = f"gdbridge check {copy}, or for another folder: gdbridge compare {copy} FOLDER"
        else:
            copy = freeze_exercise(find_exercise(target), into, options)
            use = f"gdbridge check FILE --exercise {copy}"
    click.echo(printable("\n".join([*reasons, f"Wrote {copy}. Use it with: {use}"])))
    return 3 if reasons else 0


@click.command("list")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
def list_exercises(folder: Path | None) -> None:
    """List the bundled exercises, or those in FOLDER."""
    for path in catalog.exercise_files(folder) if folder else catalog.bundled():
        table = catalog.read_toml(path)
        entries = table.get("cases")
        cases = (
            [str(case.get("name")) for case in entries if isinstance(case, dict)] if isinstance(entries, list) else []
        )
        lines = [f"{table.get('name', path.stem)!s:22} {table.get('title', '')}", f"{'':22} cases: {', '.join(cases)}"]
        click.echo("\n".join("".join(filter(str.isprintable, line)) for line in lines))


@click.command()
@python_option
def doctor(python: str | None) -> int:
    """Check the installation, with a round trip through Octave and Python."""
    from gdbridge.doctor import findings

    status = 0
    for healthy, text in findings(python):
        click.echo(f"{'ok' if healthy else 'note' if healthy is None else 'FAILED':7}{text}")
        status = 2 if healthy is False else status
    return status
