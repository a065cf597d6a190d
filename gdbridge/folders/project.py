"""The project file, with a course's pairs, its recorded cases and a person's word. docs/courses.md has its keys."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gdbridge.errors import GdbridgeError
from gdbridge.execution.wire import digest
from gdbridge.exercise.arrayfile import saved_text
from gdbridge.exercise.catalog import read_toml
from gdbridge.exercise.definition import explain_fault
from gdbridge.files import read_text, write_atomic
from gdbridge.model.board import Row
from gdbridge.model.case import Case

FORMAT = 1
_HEADING = "Checked by `gdbridge check {}`. Lines that start with # are proposals: take the # away to accept one."


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)


class SavedCase(_Table):
    driver: str = Field("", alias="from")
    inputs: dict[str, Any] = {}


class Entry(_Table):
    """What is said of one of the reference's functions."""

    candidate: str | None = None
    skip: bool = False
    accept: list[str] = []
    ignore: list[str] = []
    map: dict[str, str | int] | list[str] = []
    recorded: list[str] = []  # a digest of each call that was ever saved, so that a deleted case stays deleted
    cases: dict[str, SavedCase] = {}
    frozen: str | None = None

    @property
    def maps(self) -> list[str]:
        return [f"{a}={b}" for a, b in self.map.items()] if isinstance(self.map, dict) else self.map


class Project(_Table):
    path: Path
    format: Literal[1] = 1
    reference: str | None = None  # a frozen copy has none
    origin: str | None = None  # of a frozen copy: the project file that it was made from
    listing: str = ""  # and a digest of the names of that one's functions
    candidate: str
    accept: list[str] = []
    pairs: dict[str, Entry] = {}

    def place(self, name: str) -> Path:
        return Path(os.path.normpath(self.path.parent / name))


def load_project(path: Path) -> Project:
    table = read_toml(path)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise GdbridgeError(f"{path} has format {table['format']}, from a later gdbridge. Upgrade gdbridge.")
    try:
        return Project.model_validate({**table, "path": path})
    except ValidationError as error:
        tables: list[type[BaseModel]] = [Project, Project, Entry, Entry, SavedCase]
        faults = (explain_fault(f, tables[min(len(f["loc"]), len(tables)) - 1]) for f in error.errors()[:3])
        raise GdbridgeError(f"{path}: {' '.join(faults)}") from None


def call_digest(case: Case) -> str:
    return digest(case.inputs)[:10]


def relative(path: str | Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def save_project(
    path: Path, folders: tuple[Path, Path], accept: Sequence[str], rows: Iterable[tuple[Row, Entry, Sequence[Case]]]
) -> None:
    """Write each row with what is said of it and its new cases. All that the file holds already is kept as it is."""
    document = tomlkit.parse(read_text(path)) if path.exists() else tomlkit.parse(f"# {_HEADING.format(path.name)}\n")
    places = dict(zip(("reference", "candidate"), (relative(folder, path.parent) for folder in folders), strict=True))
    for key, value in {"format": FORMAT, **places}.items():
        document.setdefault(key, value)
    _extend(document, "accept", accept)
    pairs = document.setdefault("pairs", tomlkit.table(is_super_table=True))
    for row, entry, cases in sorted(rows, key=lambda each: each[0].reference):
        table = pairs.setdefault(row.reference, tomlkit.table())
        _note(table, row, entry)
        _extend(table, "recorded", [call_digest(case) for case in cases])
        for case in cases:
            saved = table.setdefault("cases", tomlkit.table(is_super_table=True))
            name = next(n for k in range(len(saved) + 1) if (n := case.name + f"-{k + 1}" * bool(k)) not in saved)
            inputs = tomlkit.inline_table()
            inputs.update({key: saved_text(value, path) for key, value in case.inputs.items()})
            saved[name] = {"from": relative(case.driver, path.parent), "inputs": inputs}
    write_atomic(path, _with_proposals(tomlkit.dumps(document), [row for row, _, _ in rows]))


def _extend(table: Any, key: str, values: Iterable[str]) -> None:
    if new := [value for value in dict.fromkeys(values) if value not in table.get(key, ())]:
        table.setdefault(key, tomlkit.array()).extend(new)


def _note(table: Any, row: Row, entry: Entry) -> None:
    if row.candidate and (entry.candidate or "candidate" not in table):
        table["candidate"] = entry.candidate or row.candidate
    if entry.skip:
        table["skip"] = True
    _extend(table, "accept", entry.accept)
    _extend(table, "ignore", entry.ignore)
    if isinstance(table.get("map"), Mapping):
        table["map"].update({a: b for a, _, b in (each.partition("=") for each in entry.maps) if a not in table["map"]})
    else:
        _extend(table, "map", entry.maps)


def _with_proposals(text: str, rows: Sequence[Row]) -> str:
    """Return the file with each row's proposals as comments under its heading, unless they are there already."""
    by_reference = {row.reference: row for row in rows}
    sections = text.split("\n[pairs.")
    for at, section in enumerate(sections[1:], 1):
        heading, _, rest = section.partition("\n")
        name, table = next(iter(tomlkit.parse(f"[{heading}").items()))
        if not table and (row := by_reference.get(name)):
            proposals = {"candidate": row.proposed, "accept": row.if_accepted, "map": row.if_mapped}
            lines = (
                f"# {key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in proposals.items() if value
            )
            sections[at] = f"{heading}\n{''.join(line for line in lines if line not in rest + chr(10))}{rest}"
    return "\n[pairs.".join(sections)
