"""Summarising a class's grades as a report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from gdbridge.grading.marks import FOR_A_PERSON, Grade, Mark, Status
from gdbridge.model.check import Difference, gravest
from gdbridge.model.result import Report, Result

_ORDER: tuple[Status, ...] = get_args(Status)
_NAME_LIMIT = 12


@dataclass(frozen=True)
class Graded:
    """The grades of a class, and where their files were written."""

    grades: Sequence[Grade]
    folder: Path
    pages: Sequence[Path]
    kept: int  # grades taken over from an earlier run
    notes: Sequence[str]

    def by_student(self) -> Report:
        """Return a report with one result for each student."""
        groups = [
            {"exercise": exercise, "status": status, "causes": causes, "students": [name for name, _ in members]}
            for (exercise, status, causes), members in self._groups()
        ]
        extra = {"folder": str(self.folder), "graded": len(self.grades) - self.kept, "kept": self.kept}
        results = tuple(map(_result, self.grades, self.pages))
        return Report(results, self._message(), extra={**extra, "groups": groups})

    def by_cause(self) -> Report:
        """Return a report for people to read, with one result for each kind of fault and the students who have it."""
        results = []
        for (exercise, status, causes), members in self._groups():
            if status == "right":
                continue
            kind = " and ".join(causes) or ("cause unknown" if status == "wrong" else "")
            name = f"{exercise}: {len(members)} {status}" + f", {kind}" * bool(kind)
            verdict = gravest(mark.verdict for _, mark in members)
            results.append(Result.of(name, verdict, _members(members, status, bool(causes))))
        right = sum(mark.status == "right" for grade in self.grades for mark in grade.marks)
        return Report(tuple(results), self._message(), {"match": right})

    def _groups(self) -> list[tuple[tuple[str, Status, tuple[str, ...]], list[tuple[str, Mark]]]]:
        groups: dict[tuple[str, Status, tuple[str, ...]], list[tuple[str, Mark]]] = defaultdict(list)
        for grade in self.grades:
            for mark in grade.marks:
                causes = tuple(sorted({cause.id for cause in mark.causes} - {"unimplemented"}))
                groups[mark.exercise, mark.status, causes].append((grade.student, mark))
        exercises = [mark.exercise for mark in self.grades[0].marks]
        return sorted(groups.items(), key=lambda g: (exercises.index(g[0][0]), _ORDER.index(g[0][1]), -len(g[1])))

    def _message(self) -> str:
        lines = [f"{len(self.grades)} submission{'s' * (len(self.grades) != 1)}."]
        for marks in zip(*(grade.marks for grade in self.grades), strict=True):
            counts = Counter(mark.status for mark in marks)
            lines.append(f"{marks[0].exercise}: {', '.join(f'{counts[s]} {s}' for s in _ORDER if counts[s])}.")
        if pending := sum(grade.score is None for grade in self.grades):
            lines.append(f"Left for a person, with no score: {pending}.")
        if self.kept:
            lines.append(f"Unchanged since the last run, and not run again: {self.kept}.")
        return "\n".join([*lines, *self.notes, f"grades.csv, feedback/ and gradescope/ are in {self.folder}"])


def _members(members: list[tuple[str, Mark]], status: Status, explained: bool) -> str:
    """Return the text that lists a group's students.

    Names are enough where the cause is known or there is no work; otherwise each student gets a line. A long list is
    cut short, unless its students are left for a person to mark.
    """
    shown = members if status in FOR_A_PERSON else members[:_NAME_LIMIT]
    if explained or status in ("untouched", "missing"):
        lines = [", ".join(name for name, _ in shown)]
    else:
        lines = [f"{name}: {mark.message}" for name, mark in shown]
    return "\n".join(lines + [f"and {len(members) - len(shown)} more, in grades.csv"] * (len(members) > len(shown)))


def _result(grade: Grade, page: Path) -> Result:
    worst = next(mark for mark in grade.marks if mark.verdict == grade.verdict)
    several = len(grade.marks) > 1
    message = " ".join(f"{mark.exercise}: {mark.message}" if several else mark.message for mark in grade.marks)
    extra: dict[str, Any] = {"status": worst.status, "score": grade.score, "points": grade.points}
    extra |= {"feedback": str(page), "exercises": [{**asdict(mark), "score": mark.score} for mark in grade.marks]}
    difference = Difference(**asdict(worst.first_difference)) if worst.first_difference else None
    causes = tuple(cause for mark in grade.marks for cause in mark.causes)
    return Result.of(grade.student, grade.verdict, message, difference, causes=causes, extra=extra)
