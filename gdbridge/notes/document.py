"""A notes file as text, and the way back from a place in that text to the file's own bytes."""

import codecs
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, decode, read_bytes, write_atomic

SIZE_LIMIT = 50 * MEGABYTE


@dataclass(frozen=True)
class Span:
    """A range of offsets in a text. The end is excluded."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Replacement:
    span: Span
    text: str


@dataclass(frozen=True, eq=False)
class Document:
    """A notes file.

    `content` is the file's text and `text` is what a reader sees. They differ only for a notebook, where `anchors`
    pairs offsets in `text` with offsets in the JSON `content`.
    """

    path: Path
    content: str
    text: str
    anchors: Sequence[tuple[int, int]] = ()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]

    def line(self, offset: int) -> int:
        """Return the number of the file's line that holds this offset of `text`."""
        return bisect_right(self._line_starts, self._origin(offset))

    def place(self, offset: int) -> str:
        """Return "FILE, line N" for an offset, as messages write it."""
        return f"{self.path}, line {self.line(offset)}"

    def name(self, offset: int) -> str:
        """Return "FILE:N", the name of the result for the example at this offset."""
        return f"{self.path}:{self.line(offset)}"

    def _origin(self, offset: int, is_end: bool = False) -> int:
        """Return the offset in `content` that corresponds to an offset in `text`.

        Where two of a notebook's strings meet, a start belongs to the second string and an end to the first.
        """
        if not self.anchors:
            return offset
        i = bisect_right(self.anchors, (offset, len(self.content))) - 1
        seen, stored = self.anchors[max(0, min(i, bisect_left(self.anchors, (offset, 0))) if is_end else i)]
        return stored + offset - seen

    def rewrite(self, edits: Sequence[Replacement]) -> None:
        """Apply the edits to the file, keeping its encoding, byte-order mark and line ends."""
        stored = read_bytes(self.path, SIZE_LIMIT)
        exact, encoding = decode(stored)
        if encoding == "utf_16":
            encoding += "_be" if stored.startswith(codecs.BOM_UTF16_BE) else "_le"
        body = exact.encode(encoding)
        if re.sub("\r\n?", "\n", exact) != self.content or not stored.endswith(body):
            raise GdbridgeError(f"{self.path} changed while it was being checked, so it is not updated. Try again.")
        pairs = [match.start() - i for i, match in enumerate(re.finditer("\r\n", exact))]
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit.span.start):
            ends = self._origin(edit.span.start), self._origin(edit.span.end, edit.span.end > edit.span.start)
            start, end = (offset + bisect_left(pairs, offset) for offset in ends)
            pieces += [exact[done:start], json.dumps(edit.text)[1:-1] if self.anchors else edit.text]
            done = end
        mark = stored.removesuffix(body)
        write_atomic(self.path, mark + "".join([*pieces, exact[done:]]).encode(encoding))


def blanked(text: str, spans: Sequence[Span]) -> str:
    """Return the text with spaces in place of the spans, which must be in order. Offsets and lines are kept."""
    pieces, done = [], 0
    for span in spans:
        pieces += [text[done : span.start], spaces(span.of(text))]
        done = span.end
    return "".join([*pieces, text[done:]])


def spaces(text: str) -> str:
    """Return the text with every character but the newlines turned into a space."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def lines_of(text: str, span: Span) -> list[Span]:
    return split(text, span, re.compile("\n"))


def split(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    """Return the parts of the span that lie between matches of the separator."""
    cuts = [span.start, *(at for m in separator.finditer(text, span.start, span.end) for at in m.span()), span.end]
    return [Span(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
