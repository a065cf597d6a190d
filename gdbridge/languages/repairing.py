"""Making repairs: a program with one known porting mistake undone, in memory only."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from gdbridge.languages.edits import edited_text
from gdbridge.languages.outline import Edit, Source, walk
from gdbridge.languages.program import Program
from gdbridge.languages.repairs import Symptom, repairs


@dataclass(frozen=True, eq=False)
class Mended:
    """A repair of one file of a program, and what to say if that proves to be the cause."""

    original: Program
    source: Source
    edits: tuple[Edit, ...]
    cause: str
    message: str
    may_be_earlier: bool  # its edits may lie before the line at which values first differ
    symptom: Symptom | None

    @property
    def lines(self) -> tuple[tuple[Path, int], ...]:
        """The file and line of each edit. The line is that on which the edited expression or statement starts."""
        return tuple((self.source.path, _line(self.source, edit)) for edit in self.edits)

    @property
    def place(self) -> str:
        return self.source.place(self.lines[0][1] if self.edits[0].end else None)

    @cached_property
    def program(self) -> Program:
        """The program with the repair made. This raises GdbridgeError if the edited code does not parse."""
        return self.original.edited(replace(self.source, text=self._text))

    @cached_property
    def diff(self) -> str:
        old, new, name = self.source.text.split("\n"), self._text.split("\n"), self.source.path.name
        return "\n".join(difflib.unified_diff(old, new, name, name, n=1, lineterm=""))

    @cached_property
    def _text(self) -> str:
        return edited_text(self.source, self.edits)


def mended(program: Program, broad: bool, limit: int | None = 30) -> Iterator[Mended]:
    """Yield each repair of the program: at each of its sites, up to `limit` edits in a file, then at all together."""
    for repair in repairs():
        if (repair.language, repair.broad) != (program.language, broad):
            continue
        for source in dict.fromkeys(routine.source for routine in program.routines):
            edits = list(islice(dict.fromkeys(e for e in repair.find(source) if _in_use(program, source, e)), limit))
            firsts = tuple(sorted({edit[:2]: edit for edit in reversed(edits)}.values()))  # one edit for each site
            for chosen in [(edit,) for edit in edits] + [firsts] * (len(firsts) > 1 and repair.together):
                cause, message, line = repair.cause, repair.message, _line(source, chosen[0])
                if cause in ("index-base", "range-end") and _starts_steps(program, source, line):
                    cause, message = "step-count", "runs its loop once too often or too seldom."
                yield Mended(program, source, chosen, cause, message, repair.may_be_earlier, repair.symptom)


def with_replacements(program: Program, replacements: list[tuple[str, str]]) -> Program | None:
    """Return the program with each text replaced, indented to suit, or None if one of them is not found."""
    text = program.source.text
    for old, new in replacements:
        if not (indent := re.search(rf"^( *).*{re.escape(old)}", text, re.MULTILINE)):
            return None
        text = text.replace(old, new.strip("\n").replace("\n", "\n" + indent[1]))
    return program.edited(replace(program.source, text=text))


def _line(source: Source, edit: Edit) -> int:
    return source.text.count("\n", 0, edit.start) + 1


def _in_use(program: Program, source: Source, edit: Edit) -> bool:
    if program.is_script or edit.start == edit.end:
        return True
    routines = [routine for routine in program.routines if routine.source == source]
    ends = [max((s.line for s in walk(routine.body)), default=0) + 3 for routine in routines]
    return any(routine.line <= _line(source, edit) <= end for routine, end in zip(routines, ends, strict=True))


def _starts_steps(program: Program, source: Source, line: int) -> bool:
    """Return whether a line is the header of a loop whose passes are the algorithm's steps."""
    return any(x.steps_must_agree and (x.routine.source, x.statement.line) == (source, line) for x in program.loops)
