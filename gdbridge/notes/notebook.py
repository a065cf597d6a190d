"""A Jupyter notebook as one text of its prose and stored outputs, with its code cells as listings."""

import json
import json.decoder
import json.scanner
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.languages.notebooks import writes_file
from gdbridge.languages.outline import Language
from gdbridge.notes.document import Document, Span
from gdbridge.notes.listings import SHOWS_ERROR, Listing
from gdbridge.notes.outputs import has_content

_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_SKIPPED = re.compile(r"(?m)^\s*[#%]\s*gdbridge:\s*skip\b")


class _Located(str):
    """A JSON string that knows where it is stored."""

    span: Span


def read_notebook(path: Path, content: str) -> tuple[Document, list[Listing], list[Span]]:
    """Return the document, its code cells, and the spans of its text that are output rather than prose."""
    text = _Text(content)
    listings, outputs = [], []
    try:
        notebook = _parse(content)
        metadata = notebook.get("metadata", {})
        kernel = str(metadata.get("kernelspec", {}).get("name") or metadata.get("language_info", {}).get("name"))
        language: Language = "octave" if re.search("(?i)octave|matlab", kernel) else "python"
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                text.add([cell["source"]])
            elif cell["cell_type"] == "code":
                code, stored = "".join(cell["source"]).replace("\r\n", "\n") + "\n", cell.get("outputs", [])
                span, shown = text.add([_shown(output) for output in stored])
                outputs.append(span)
                fails = any(output["output_type"] == "error" for output in stored) or bool(SHOWS_ERROR.search(shown))
                listing = Listing(language, code, None, fails=fails, start=span.start)
                if _SKIPPED.search(code):
                    listing = Listing(language, "\n", None, start=span.start)  # kept, so that cells keep their numbers
                elif has_content(shown) and not fails and not writes_file(code):
                    listing = replace(listing, output=span)
                listings.append(listing)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GdbridgeError(f"{path} is not a Jupyter notebook ({error}). Save it again from Jupyter.") from None
    return Document(path, content, "".join(text.pieces), text.anchors or [(0, 0)]), listings, outputs


def _shown(output: dict[str, Any]) -> Any:
    """Return the text that a cell printed or returned, without warnings or the captions that stand in for pictures."""
    if output["output_type"] == "stream":
        return output["text"] if output.get("name") != "stderr" else []
    data = output.get("data", {})
    return [] if any(kind.startswith(("image/", "application/")) for kind in data) else data.get("text/plain", [])


def _parse(content: str) -> Any:
    """Parse JSON so that every string value records where it is stored."""

    def located(source: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
        string = _Located(value)
        string.span = Span(start, end - 1)
        return string, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(content)


class _Text:
    """A builder of the notebook's visible text, which records where each piece is stored in the JSON."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.pieces: list[str] = []
        self.anchors: list[tuple[int, int]] = []
        self._length = 0

    def add(self, values: list[Any]) -> tuple[Span, str]:
        """Append texts, each a string or a list of lines. Return the span that they fill, and their joined text."""
        start, first = self._length, len(self.pieces)
        for value in values:
            for string in [value] if isinstance(value, _Located) else value:
                self._add_string(string)
            if value and not self.pieces[-1].endswith("\n"):
                self._append("\n")
        added = Span(start, self._length), "".join(self.pieces[first:])
        self._append("\n")
        return added

    def _add_string(self, string: _Located) -> None:
        span, lost = string.span, 0
        self.anchors.append((self._length, span.start))
        for escape in _ESCAPE.finditer(self.content, span.start, span.end):
            lost += len(escape.group()) - 1
            self.anchors.append((self._length + escape.end() - span.start - lost, escape.end()))
        self._append(string.replace("\r", " "))
        self.anchors.append((self._length, span.end))

    def _append(self, piece: str) -> None:
        self.pieces.append(piece)
        self._length += len(piece)
