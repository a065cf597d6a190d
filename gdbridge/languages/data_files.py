"""Copying the data files that code may load, so that it runs away from the user's folder."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from gdbridge.files import MEGABYTE, mark_read
from gdbridge.languages.notebooks import written_data
from gdbridge.languages.program import Program
from gdbridge.languages.sources import CODE_SUFFIXES

DEPTH = 2  # code runs this many folders down, so that "../data/x.csv" stays in scratch space
_LOADERS = re.compile(r"load|read|open|genfromtxt|importdata|fromfile|textscan")
DATA_SUFFIXES = {".txt", ".csv", ".tsv", ".dat", ".mat", ".npy", ".npz", ".data"}
_BYTE_LIMIT = 200 * MEGABYTE
_FILE_LIMIT = 500


def copy_data(program: Program, folder: Path) -> None:
    for name, text in written_data(program.source):
        if target := _target(folder, Path(name)):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8", errors="replace")
    names = program.mentions | {name for r in program.routines for name in r.outer}
    if not any(_LOADERS.search(name) for name in names) and not program.globals:
        return
    room = _BYTE_LIMIT
    for _, relative in zip(range(_FILE_LIMIT), _wanted(program), strict=False):
        origin, target = program.source.path.parent / relative, _target(folder, relative)
        usable = os.path.isfile(origin) and os.access(origin, os.R_OK) and program.may_read(origin)
        if usable and target and origin.stat().st_size <= room:
            room -= origin.stat().st_size
            target.parent.mkdir(parents=True, exist_ok=True)
            mark_read(origin)
            shutil.copyfile(origin, target)


def _target(folder: Path, relative: Path) -> Path | None:
    """Return where a data file goes, or None if it is code, is there already, or would leave the scratch space."""
    target = Path(os.path.normpath(folder / relative))
    is_code = target.suffix.lower() in (*CODE_SUFFIXES, ".pyc", ".oct", ".mex") or target.name == "PKG_ADD"
    return target if target.is_relative_to(folder.parents[DEPTH - 1]) and not (is_code or target.exists()) else None


def _wanted(program: Program) -> Iterator[Path]:
    """Yield the files that the code names and then, since it may compute a name, the data files near it."""
    home = program.source.path.parent
    text = "\n".join(source.text for source in (program.source, *program.helpers.values()))
    literals = re.findall(r"""(?=['"]([^'"\n\0]{1,200})['"])|\bload +([\w./-]+)""", text)
    named = [Path(a or b) for a, b in dict.fromkeys(literals) if not Path(a or b).is_absolute()]
    yield from (path for path in named if os.path.isfile(home / path))
    start = Path(os.path.abspath(home))
    reached = [Path(os.path.relpath(folder, start)) for folder in program.reach.folders if folder.drive == start.drive]
    for folder in dict.fromkeys([Path(), *(path for path in named if os.path.isdir(home / path)), *reached]):
        if program.may_read(home / folder) and os.access(home / folder, os.R_OK):
            yield from (folder / p.name for p in (home / folder).iterdir() if p.suffix.lower() in DATA_SUFFIXES)
