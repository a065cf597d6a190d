"""Keeping `--output` from replacing a file that the user would miss."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from gdbridge.errors import GdbridgeError
from gdbridge.files import was_read

_NEVER_REPORTS = (".m", ".mlx", ".py", ".ipynb", ".toml", ".csv", ".mat")
_REPORT_START = re.compile(
    rb'\{"schema": \d|(?:match|differ|error|unsure)(?::| {1,2})\s?\S'
    rb'|<\?xml.*\n<testsuites.*\n *<testsuite name="gdbridge"'
    rb"|\s*<!doctype html>(?s:.*)<title>gdbridge: "
)


def refuse_own_input(output: Path) -> None:
    """Raise GdbridgeError if a report would replace code, or a file that the command names or has read.

    An earlier report may be replaced wherever it is, even among the pages of a folder of notes.
    """
    if not os.path.isfile(output):
        return
    named = list(_named_paths())
    is_named = any(output.samefile(path) for path in named) or output.suffix.lower() in _NEVER_REPORTS
    is_inside = any(folder.samefile(path) for folder in output.resolve().parents for path in named)
    if is_named or ((is_inside or was_read(output)) and not _is_report(output)):
        remedy = " To change the notes, use --update." * (click.get_current_context().info_name == "notes")
        raise GdbridgeError(f"--output would replace {output} with the report. Name a new file.{remedy}")


def _named_paths() -> Iterator[str]:
    """Yield each file and folder that the command's other arguments name, with or without `:function`."""
    for name, given in click.get_current_context().params.items():
        for value in given if isinstance(given, tuple) else [given]:
            if name != "output" and isinstance(value, str | Path):
                yield from filter(os.path.exists, (str(value), str(value).rpartition(":")[0]))


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(1000)
    return not start or bool(_REPORT_START.match(start))
