"""Dividing a class's folder or zip into one submission for each student."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import real_path
from gdbridge.grading.archives import Allowance, is_zip, unpack
from gdbridge.grading.gradebook import is_gradebook
from gdbridge.grading.submission import Submission, entries
from gdbridge.languages.sources import CODE_SUFFIXES
from gdbridge.names import plain

_MEGABYTE_LIMIT = 4000
_FILE_LIMIT = 200_000
_PAPERWORK = {".csv", ".html", ".json", ".md", ".toml", ".tsv", ".txt", ".xlsx", ".xml", ".yaml", ".yml"}
# Canvas puts all files in one folder as student_ID_ID_file, and numbers a file that is handed in again.
_CANVAS = re.compile(r"(?P<student>[^_]+)_(?:LATE_)?(?P<id>\d{3,})_\d{3,}_(?P<stem>.+?)(?:-\d+)?(?P<suffix>\.\w+)")


def find_submissions(
    source: Path, scratch: Path, function_names: Collection[str], single: bool
) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and the names of the files and folders that belong to no student.

    A class's zip is unpacked under `scratch`. With `single`, the source is one student's submission.
    """
    if not source.exists():
        raise GdbridgeError(f"{source}: no such folder or zip. Name the exercises first and the submissions last.")
    name, root = Path(os.path.abspath(source)), real_path(source)
    if single:
        return [Submission(name.name if root.is_dir() else name.stem, {"" if root.is_dir() else name.name: root})], []
    if is_zip(root):
        unpack(root, scratch / "class", Allowance(_MEGABYTE_LIMIT, _FILE_LIMIT))
    elif not root.is_dir():
        raise GdbridgeError(f"{source} is neither a folder nor a zip. For one student's file, give --single.")
    found, ignored = _listed(scratch / "class" if is_zip(root) else root)
    while len(found) == 1 and _wraps_the_class(found[0], function_names, zipped=is_zip(root)):
        found, more = _listed(found[0])
        ignored += more
    if not found:
        raise GdbridgeError(f"{source} holds no submissions. It should hold a folder, zip or file for each student.")
    return _named(found), ignored


def _listed(folder: Path) -> tuple[list[Path], list[str]]:
    """Return the folder's entries that may be submissions, and the names of those that are ignored."""
    found = entries(folder)
    students = {entry.stem for entry in found if entry.is_dir() or _is_work(entry)}
    ignored = {entry for entry in found if is_gradebook(entry) or (entry.is_file() and _is_paperwork(entry, students))}
    return [entry for entry in found if entry not in ignored], sorted(entry.name for entry in ignored)


def _is_work(path: Path) -> bool:
    return path.suffix.lower() in (*CODE_SUFFIXES, ".zip")


def _is_paperwork(file: Path, students: Collection[str]) -> bool:
    """Return whether a file is no submission, such as a class list or a report beside a student's code.

    A report such as a PDF with no code beside it is a submission, whose code is missing.
    """
    if _is_work(file) or _is_work(Path(file.stem)) or _CANVAS.fullmatch(file.name):
        return False
    return file.suffix.lower() in _PAPERWORK or file.stem in students


def _wraps_the_class(only: Path, function_names: Collection[str], zipped: bool) -> bool:
    """Return whether the only folder holds the students, as when a folder is zipped, rather than one student's work."""
    if only.is_symlink() or not only.is_dir():
        return False
    inside = _listed(only)[0]
    if len(inside) == 1:
        return _wraps_the_class(inside[0], function_names, zipped)
    if any(entry.is_file() and plain(entry.stem) in function_names for entry in inside):
        return False
    holders = [entry for entry in inside if is_zip(entry) or any(map(_is_work, entry.rglob("*")))]
    return len(inside if zipped else holders) > 1


def _named(found: list[Path]) -> list[Submission]:
    """Return the entries as submissions with distinct names, in order. Canvas's files are grouped by student."""
    submissions = []
    canvas: dict[str, dict[str, Path]] = defaultdict(dict)
    stems = Counter(entry.name if entry.is_dir() else entry.stem for entry in found)
    # Files such as hw_2025_1001_name.m look like Canvas's, but would all be one student's.
    is_canvas = len({match["id"] for entry in found if (match := _CANVAS.fullmatch(entry.name))}) > 1
    for entry in found:
        if entry.is_dir():
            submissions.append(Submission(entry.name, {entry.name if entry.is_symlink() else "": entry}))
        elif is_canvas and (match := _CANVAS.fullmatch(entry.name)):
            parts, own = canvas[f"{match['student']}_{match['id']}"], match["stem"] + match["suffix"]
            parts[entry.name if own in parts else own] = entry
        else:
            submissions.append(Submission(entry.stem if stems[entry.stem] == 1 else entry.name, {entry.name: entry}))
    submissions += [Submission(name, parts) for name, parts in canvas.items()]
    taken: set[str] = set()
    for i, submission in enumerate(submissions):
        name = os.fsencode(submission.name).decode(errors="replace")
        while name in taken:
            name += " (again)"
        taken.add(name)
        submissions[i] = replace(submission, name=name)
    return sorted(submissions, key=lambda submission: (submission.name.casefold(), submission.name))
