"""`new`, `list` and `doctor`."""

from pathlib import Path

import click

from gdbridge.cli.common import python_option
from gdbridge.exercise import catalog


@click.command()
@click.argument("name")
@click.option("--from", "origin", required=True, metavar="FILE", help="The code that you have: file.m or file.py.")
def new(name: str, origin: str) -> None:
    """Start an exercise from a file.

    Writes NAME.toml and the other language's signature to fill in. Nothing is overwritten.
    """
    from gdbridge.scaffold import start_exercise

    click.echo("\n".join(start_exercise(Path(name), origin)))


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
