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
    """`text` is what a reader sees. For a notebook, `anchors` pair its offsets with those of the JSON `content`."""

    path: Path
    content: str
    text: str
    anchors: Sequence[tuple[int, int]] = ()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, self._origin(offset))

    def place(self, offset: int) -> str:
        return f"{self.path}, line {self.line(offset)}"

    def name(self, offset: int) -> str:
        """What the result for the example at this offset is called."""
        return f"{self.path}:{self.line(offset)}"

    def _origin(self, offset: int, is_end: bool = False) -> int:
        """Between two of a notebook's strings, a start belongs to the second and an end to the first."""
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
    """The text with spaces in place of the spans, which are in order. Offsets and lines stay as they are."""
    pieces, done = [], 0
    for span in spans:
        pieces += [text[done : span.start], spaces(span.of(text))]
        done = span.end
    return "".join([*pieces, text[done:]])


def spaces(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def lines_of(text: str, span: Span) -> list[Span]:
    return split(text, span, re.compile("\n"))


def split(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    cuts = [span.start, *(at for m in separator.finditer(text, span.start, span.end) for at in m.span()), span.end]
    return [Span(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
