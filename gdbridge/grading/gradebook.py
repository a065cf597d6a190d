"""The folder of results. Each grade is written as it is finished, so an interrupted run loses none."""

import hashlib
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gdbridge.errors import GdbridgeError
from gdbridge.files import write_atomic
from gdbridge.grading import exports
from gdbridge.grading.marks import Grade
from gdbridge.model.result import Report, Result
from gdbridge.report import render

_RECORDS = ".gdbridge"
GRADE_JSON = TypeAdapter(Grade)


def is_gradebook(folder: Path) -> bool:
    return os.path.isdir(folder / _RECORDS)


class Gradebook:
    """The results folder, with each student's feedback page, Gradescope file and stored grade."""

    def __init__(self, folder: Path, students: Sequence[str]) -> None:
        self.folder = folder
        self._stems = _file_stems(students)
        if not is_gradebook(folder):
            for name in ("grades.csv", "feedback", "gradescope"):
                if (folder / name).exists():
                    raise GdbridgeError(f"{folder} already has its own {name}. Name another folder with --results.")

    def page(self, student: str) -> Path:
        """Return the path of the student's feedback page."""
        return self.folder / "feedback" / f"{self._stems[student]}.html"

    def _gradescope(self, student: str) -> Path:
        return self.folder / "gradescope" / self._stems[student] / "results.json"

    def _record(self, student: str) -> Path:
        return self.folder / _RECORDS / f"{self._stems[student]}.json"

    def kept(self, student: str, key: str) -> Grade | None:
        """Return the grade from an earlier run if nothing that it depends on has changed, or else None."""
        try:
            grade = GRADE_JSON.validate_json(self._record(student).read_bytes())
        except (OSError, ValidationError):
            return None
        is_whole = self.page(student).is_file() and self._gradescope(student).is_file()
        return grade if is_whole and (grade.student, grade.key) == (student, key) else None

    def enter(self, grade: Grade, results: Sequence[Result]) -> None:
        """Write a student's feedback page, Gradescope file and stored grade.

        The old stored grade is deleted first and the new one is written last, so that an interruption never leaves a
        grade beside a page from a different run.
        """
        student = grade.student
        report = Report(tuple(results), f"{student}. " + ". ".join(mark.headline for mark in grade.marks) + ".")
        files = {
            self.page(student): render(report, "html").encode(errors="replace"),
            self._gradescope(student): exports.gradescope(grade).encode(),
            self._record(student): GRADE_JSON.dump_json(grade),
        }
        _make(self.folder / _RECORDS)
        self._record(student).unlink(missing_ok=True)
        for path, content in files.items():
            _make(path.parent)
            write_atomic(path, content)

    def write_spreadsheet(self, grades: Sequence[Grade]) -> Path | None:
        """Write grades.csv. Return the path of a backup of the old one, or None if no backup was needed.

        The old file is backed up if a person has edited it, or if it is for other exercises.
        """
        path, last = self.folder / "grades.csv", self.folder / _RECORDS / "last.csv"
        _make(last.parent)
        content, aside = exports.spreadsheet(grades), None
        if path.is_file() and (old := path.read_bytes()) != content:
            is_ours = last.is_file() and last.read_bytes() == old
            if not is_ours or old.partition(b"\n")[0] != content.partition(b"\n")[0]:
                names = (self.folder / f"grades-earlier-{n}.csv" for n in itertools.count(1))
                aside = next(name for name in names if not name.exists())
                write_atomic(aside, old)
        write_atomic(path, content)
        write_atomic(last, content)
        return aside


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GdbridgeError(f"{folder} cannot be made: {error.strerror}. Name another with --results.") from None


def _file_stems(students: Sequence[str]) -> dict[str, str]:
    """Return a file name for each student that is safe, and distinct even where the file system ignores case."""
    stems, taken = {}, set()
    for student in students:
        stem = re.sub(r"[^\w ,@+.()-]", "_", student).encode()[:150].decode(errors="ignore").strip(". ")
        if stem != student or stem.casefold() in taken:
            stem += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
        taken.add(stem.casefold())
        stems[student] = stem
    return stems
