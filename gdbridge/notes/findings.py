"""What checking one example found, and how stale values are put into words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gdbridge.model.check import Difference, Verdict
from gdbridge.model.result import Result
from gdbridge.notes.document import Document, Replacement

LABELS = ("the code", "the notes")
_SHOWN = 8  # stale values in a message


@dataclass(frozen=True)
class Stale:
    """A printed value that disagrees with the code. `right` is the text that should be printed instead."""

    line: int
    what: str
    printed: str
    right: str
    value: complex


@dataclass(frozen=True, eq=False)
class Finding:
    """The result of checking one example or output.

    `edits` would bring it up to date. If it cannot be updated, `refusal` says why.
    """

    document: Document
    start: int
    result: Result
    edits: Sequence[Replacement] = ()
    refusal: str = ""


def stale_result(
    document: Document, start: int, stale: Sequence[Stale], first: Difference, verdict: Verdict = "differ"
) -> Result:
    """Return the result that lists an example's stale values, of which `first` is the earliest."""
    lines = [
        f"{document.path}, line {s.line}: {s.what} is printed as {s.printed}, but should be {s.right}." for s in stale
    ]
    listed = [{"line": s.line, "what": s.what, "printed": s.printed, "right": s.right, "value": s.value} for s in stale]
    return with_extra(plain_result(document, start, verdict, capped(lines), first), stale=listed)


def plain_result(
    document: Document, start: int, verdict: Verdict, message: str, first: Difference | None = None
) -> Result:
    """Return a result that is named after this place in the document and lists no stale values."""
    extra = {"file": str(document.path), "line": document.line(start), "stale": []}
    return Result.of(document.name(start), verdict, message, first, labels=LABELS, extra=extra)


def with_extra(result: Result, **extra: object) -> Result:
    return replace(result, extra={**result.extra, **extra})


def capped(lines: Sequence[str]) -> str:
    """Join the first few lines, and say how many more there are."""
    return "\n".join([*lines[:_SHOWN], *[f"And {len(lines) - _SHOWN} more."] * (len(lines) > _SHOWN)])


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 cell" or "2 cells"."""
    return f"{count} {noun}{'s' * (count != 1)}"
