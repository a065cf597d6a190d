"""Making repairs: a program with one known porting mistake undone, in memory only."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import Edit, Source, applied, walk
from gdbridge.languages.program import Program
from gdbridge.languages.repairs import REPAIRS

_SITE_LIMIT = 30  # of one repair


@dataclass(frozen=True, eq=False)
class Mended:
    """A program with one repair made, and what to say if that proves to be the cause."""

    program: Program
    cause: str
    message: str
    place: str
    diff: str


def mended(program: Program, broad: bool) -> Iterator[Mended]:
    """Yield the program with each repair made: at each of its sites, then at all together."""
    for repair in REPAIRS:
        if (repair.language, repair.broad) != (program.language, broad):
            continue
        for source in dict.fromkeys(routine.source for routine in program.routines):
            edits = list(islice((e for e in repair.find(source) if _in_use(program, source, e)), _SITE_LIMIT))
            for chosen in [[edit] for edit in edits] + [edits] * (len(edits) > 1 and not broad):
                new = replace(source, text=_with_edits(source.text, chosen))
                try:
                    edited = program.edited(new)
                except GdbridgeError:  # the edit made no sense there
                    continue
                line, name = _line(source, chosen[0]), source.path.name
                lines = difflib.unified_diff(
                    source.text.split("\n"), new.text.split("\n"), name, name, n=1, lineterm=""
                )
                cause, message = repair.cause, repair.message
                if cause == "index-base" and any(
                    x.steps_must_agree and x.statement.line == line for x in program.loops
                ):
                    cause, message = "step-count", "runs its loop once too often or too seldom."
                yield Mended(edited, cause, message, source.place(line if chosen[0].end else None), "\n".join(lines))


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


def _with_edits(text: str, edits: list[Edit]) -> str:
    """Return the edited text, importing NumPy if an edit needs it. Of nested sites, the inner one is edited."""
    inner = [
        e
        for e in edits
        if not any(o is not e and e.start <= o.start and o.end <= e.end and o[:2] != e[:2] for o in edits)
    ]
    text = applied(text, inner)
    needs_numpy = any("np." in edit.text for edit in edits) and not re.search(r"\bnumpy as np\b", text)
    future = re.search(r"(?s).*^from __future__[^\n]*\n|", text, re.MULTILINE)  # it must stay first
    top = future.end() if future else 0
    return text[:top] + "import numpy as np\n" * needs_numpy + text[top:]
