"""Finding tables: Markdown, tab-separated, LaTeX and HTML. Cells are spans, so that they can be rewritten."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from gdbridge.notes.document import Span, blanked, lines_of, split

_RULE = re.compile(r"[ \t>|:+=-]*")
_PIPE = re.compile(r"(?<!\\)\|")
_TAB = re.compile("\t")
_BARE_ROW = re.compile(r"\s*[\d.…⋮][\d\s.…⋮]*")
_SEPARATORS = [re.compile(separator) for separator in (r"[|│]", "\t", ";", " {2,}", " +", ",")]
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LATEX = re.compile(
    r"\\begin\{(?:(?P<wide>tabular[x*y])|tabular|longtable|array|tblr)\}\s*"
    rf"(?(wide){_BRACED})(?:\[\w*\])?\s*{_BRACED}|\\end\{{(?:tabular[x*y]?|longtable|array|tblr)\}}"
)
_LATEX_ROW = re.compile(r"\\\\(?:\[-?[\d.]+ ?[a-z]{2}\])?|\\tabularnewline")
_AMPERSAND = re.compile(r"(?<!\\)&")
_SPAN_LIMIT = 100  # columns or rows that one merged cell may cover


@dataclass(frozen=True)
class PageTable:
    """A table on a page, as rows of cell spans.

    A cell that a merged cell covers is None. `separator` is what goes before a cell added to a short row.
    """

    span: Span
    rows: list[list[Span | None]]
    separator: str


def find_tables(text: str) -> list[PageTable]:
    tables: list[PageTable] = []
    for finder in (_html_tables, _latex_tables, _pipe_tables, _tab_tables):
        found = list(finder(text))
        text = blanked(text, [table.span for table in found])
        tables += found
    return sorted(tables, key=lambda table: table.span.start)


def aligned_table(text: str, span: Span) -> PageTable | None:
    """Return plain lines as a table if one separator gives each the same number of cells, or else None."""
    lines = [line for line in lines_of(text, span) if not _RULE.fullmatch(line.of(text))]
    for separator in _SEPARATORS if len(lines) > 1 else ():
        rows = [[cell for cell in split(text, line, separator) if cell.of(text).strip()] for line in lines]
        if len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
            return PageTable(span, [[*row] for row in rows], "")
    return None


def _runs(text: str, mark: str) -> Iterator[list[Span]]:
    """Yield each run of consecutive lines that contain the mark.

    A run continues across blank lines, and one line of words, if the next row starts with a number.
    """
    numbered = re.compile(rf"[ >|*$\"]*\d+[ *$\"]*{re.escape(mark)}")
    run: list[Span] = []
    gap: list[str] = []
    for line in lines_of(text, Span(0, len(text))):
        words = line.of(text)
        is_row = mark in words.strip() or (mark == "|" and "+--" in words)
        # A row left for the student may have lost its tabs.
        if is_row or (run and not gap and mark == "\t" and _BARE_ROW.fullmatch(words)):
            if gap and run and not (numbered.match(words) and sum(map(bool, gap)) <= 1):
                yield run
                run = []
            run.append(line)
            gap = []
        else:
            gap.append(words.strip(" \t>"))
    yield from [run] * bool(run)


def _pipe_tables(text: str) -> Iterator[PageTable]:
    for lines in _runs(text, "|"):
        rule = next((i for i, line in enumerate(lines) if _is_rule(line.of(text))), None)
        rows = [] if rule is None else [line for line in lines[max(0, rule - 1) :] if not _is_rule(line.of(text))]
        if rows:
            yield PageTable(Span(rows[0].start, rows[-1].end), [_pipe_cells(text, row) for row in rows], " | ")


def _tab_tables(text: str) -> Iterator[PageTable]:
    for rows in _runs(text, "\t"):
        if len(rows) > 1:
            yield PageTable(Span(rows[0].start, rows[-1].end), [[*split(text, row, _TAB)] for row in rows], "\t")


def _is_rule(line: str) -> bool:
    return "-" in line and bool(_RULE.fullmatch(line))


def _pipe_cells(text: str, line: Span) -> list[Span | None]:
    cells = split(text, line, _PIPE)
    first, last = int(not cells[0].of(text).strip(" \t>")), len(cells) - (not cells[-1].of(text).strip())
    return [*cells[first:last]]


def _latex_tables(text: str) -> Iterator[PageTable]:
    opening = None
    for mark in _LATEX.finditer(text):
        if mark.group().startswith(r"\begin"):
            opening = mark
        elif opening:
            rows = [_latex_cells(text, row) for row in split(text, Span(opening.end(), mark.start()), _LATEX_ROW)]
            yield PageTable(Span(opening.start(), mark.end()), rows, " & ")
            opening = None


def _latex_cells(text: str, row: Span) -> list[Span | None]:
    cells: list[Span | None] = []
    for cell in split(text, row, _AMPERSAND):
        merged = re.search(r"\\multicolumn\{(\d\d?)\}", cell.of(text))
        cells += [cell, *[None] * (int(merged[1]) - 1 if merged else 0)]
    return cells


def _html_tables(text: str) -> Iterator[PageTable]:
    start = None
    for mark in re.finditer(r"<table\b|</table\s*>", text, re.IGNORECASE):
        if not mark.group().startswith("</"):
            start = mark.start()
        elif start is not None:
            span, start = Span(start, mark.end()), None
            yield PageTable(span, _HtmlRows(text, span).rows, "</td><td>")


class _HtmlRows(HTMLParser):
    def __init__(self, text: str, span: Span) -> None:
        super().__init__()
        self.rows: list[list[Span | None]] = []
        self._lines = lines_of(text, span)
        self._covered: set[tuple[int, int]] = set()
        self._open: int | None = None
        self.feed(span.of(text).replace("<![", "   "))  # the parser raises on a marked section that it does not know

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1].start + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)  # HTML lets closing tags be left out
        if tag == "tr" or (tag in ("td", "th") and not self.rows):
            self.rows.append([])
        if tag in ("td", "th"):
            row, y = self.rows[-1], len(self.rows)
            while (y, len(row)) in self._covered:
                row.append(None)
            down, across = (dict(attrs).get(name) or "1" for name in ("rowspan", "colspan"))
            sizes = [min(int(size[:4]), _SPAN_LIMIT) if size.isdecimal() else 1 for size in (down, across)]
            self._covered |= {(y + i, len(row) + j) for i in range(sizes[0]) for j in range(sizes[1])}
            self._open = self._offset() + len(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table") and self._open is not None:
            self.rows[-1].append(Span(self._open, self._offset()))
            self._open = None
