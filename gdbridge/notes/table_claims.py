"""Reading a table's cells as claims about a case."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, TypeAlias

from gdbridge.errors import GdbridgeError
from gdbridge.notes.document import Span
from gdbridge.notes.entries import Reader
from gdbridge.notes.examples import CaseSelection, Claim, Example, Vocabulary
from gdbridge.notes.labels import Label, is_step_header, read_label
from gdbridge.notes.markup import spelled
from gdbridge.notes.tables import PageTable

_Row: TypeAlias = list[Span | None]
_Column: TypeAlias = Label | Literal["step", "ignored"] | None
_HEADER_ROWS = 5  # titles and group headings may stand above the names
_FAULT_LIMIT = 8
_FOR_THE_STUDENT = re.compile(r"[\s?_\\{}\"]*")
_NO_VALUE = re.compile(r"(?i)(?:[\s{}.…⋮⋯:—–-]|\\[vlc]?dots|&(?:[mn]dash|hellip|vellip);|n/a)+")
_ROW_LABEL = re.compile(
    r"(?i)(?:(?:after|step|iter(?:ation)?|epoch|[kni] ?=) ?)*(\d{1,9})(?:\.0*)?(?: ?\(?[a-z ]+\)?)?"
)


def table_examples(table: PageTable, reader: Reader, selection: CaseSelection, vocabulary: Vocabulary) -> list[Example]:
    """Return one example for each set of inputs that the table's rows give, or [] if no column is a result.

    A table with no result among its headers is also tried transposed.
    """
    rows = [row for row in table.rows if any(cell and cell.of(reader.text).strip() for cell in row)]
    grid = _Grid(rows, reader, selection, vocabulary, table.separator)
    if (
        not grid.results
        and not selection.columns
        and len(rows) * max(map(len, rows), default=0) < 10 * sum(map(len, rows))
    ):
        grid = _Grid([list(column) for column in zip_longest(*rows)], reader, selection, vocabulary, None)
    return grid.examples(table.span.start) if grid.results else []


@dataclass(eq=False)
class _Grid:
    """A table's rows, with what each column stands for."""

    rows: list[_Row]
    reader: Reader
    selection: CaseSelection
    vocabulary: Vocabulary
    separator: str | None  # None where the table is read sideways, so that a row cannot be lengthened

    def __post_init__(self) -> None:
        width = max(map(len, self.rows), default=0)
        self.headers = [""] * width
        self.columns: list[_Column] = [None] * width
        self.body = self.rows
        for i, row in enumerate(self.rows[:_HEADER_ROWS]):
            texts = [self._text(cell) for cell in row]
            found = [self._column(text) for text in texts]
            if any(re.match(r"\W*\d", text) for text in texts):
                break
            if any(found) or self.selection.columns:
                self.body = self.rows[i + 1 :]
                for j, (text, column) in enumerate(zip(texts, found, strict=True)):
                    if text:
                        self.headers[j], self.columns[j] = text, column
        if self.selection.columns:
            self._name_columns(width)
        elif width and not self.headers[0] and "step" not in self.columns and self.vocabulary.steps:
            self.columns[0] = "step"  # an index column, as pandas prints it

    def _name_columns(self, width: int) -> None:
        if len(self.selection.columns) != width:
            place = self.reader.document.place(self.reader.region.start)
            raise GdbridgeError(
                f"{place}: the table has {width} columns, but `columns` names {len(self.selection.columns)}."
            )
        self.headers = list(self.selection.columns)
        self.columns = ["ignored" if name == "-" else self._column(name) for name in self.headers]

    def _text(self, cell: Span | None) -> str:
        return " ".join(cell.of(self.reader.text).split()) if cell else ""

    def _column(self, header: str) -> _Column:
        label = read_label(header, self.vocabulary.names)
        is_result = label and label.variable in self.vocabulary.results
        if is_step_header(header) and self.vocabulary.steps and not is_result:
            return "step"
        # A column of times gives the time that each step has reached, so it is not read as the input start time.
        return None if label and not is_result and label.variable in ("t", "t0", "time") else label

    @property
    def results(self) -> list[int]:
        """The indices of the columns that hold results."""
        return [j for j, c in enumerate(self.columns) if isinstance(c, Label) and c.variable in self.vocabulary.results]

    def examples(self, start: int) -> list[Example]:
        document = self.reader.document
        faults, remarks = self._unknown_columns(document.place(start))
        groups: dict[tuple[tuple[str, float], ...], list[Claim]] = {}
        for row in self.body:
            try:
                inputs, claims = self._row(row)
                if claims and groups.get(inputs) and "step" not in self.columns:
                    faults.append(f"{document.place(start)}: no column gives each row's step. Head one k or step.")
                    groups = {}
                    break
                groups.setdefault(inputs, []).extend(claims)
            except GdbridgeError as error:
                faults.append(str(error))
        found = [
            Example(
                document,
                claims[0].span.start,
                replace(self.selection, inputs={**self.selection.inputs, **dict(given)}),
                claims,
            )
            for given, claims in groups.items()
            if claims
        ] or [Example(document, start, self.selection, [])]
        found[0] = replace(found[0], start=start, remarks=tuple(remarks))
        printed = [
            (claim.label, numeral) for example in found for claim in example.claims for numeral in claim.numerals
        ]
        models = dict(sorted(printed, key=lambda pair: pair[1].decimals))
        return [replace(example, faults=tuple(faults[:_FAULT_LIMIT]), models=models) for example in found]

    def _unknown_columns(self, place: str) -> tuple[list[str], list[str]]:
        """Return faults for the unrecognised columns that hold numbers, and remarks for those that hold none."""
        faults, remarks = [], []
        for j, (header, column) in enumerate(zip(self.headers, self.columns, strict=True)):
            cells = " ".join(self._text(row[j]) for row in self.body if j < len(row))
            shown = f"the column {spelled(header)!r}" if header else f"column {j + 1}"
            if column is None and re.search(r"(?<![\w.])\d", cells):
                faults.append(
                    f"{place}: {shown} is none of {', '.join(dict.fromkeys(self.vocabulary.names))}, so it cannot be"
                    " checked. Rename it, or give each column's name, with - for one to leave out, as in"
                    " columns=k,theta_0,-,J (or --columns)."
                )
            elif column is None and header:
                remarks.append(f"{place}: {shown}, which holds no numbers")
        return faults, remarks

    def _row(self, row: _Row) -> tuple[tuple[tuple[str, float], ...], list[Claim]]:
        """Return the inputs that a row sets, and its claims."""
        cells = [cell for cell in row if cell]
        if not cells or all(not text or _NO_VALUE.fullmatch(text) for text in map(self._text, row)):
            return (), []
        has_numbers = any(re.search(r"(?<![\w.])\d", self._text(cell)) for cell in cells)
        if not has_numbers and "step" in self.columns:
            named = [(self._column(self._text(cell)), column) for cell, column in zip(row, self.columns, strict=False)]
            if any(new and new != old and old != "ignored" for new, old in named[1:]):
                place = self.reader.document.place(self._trimmed(cells[0]).start)
                raise GdbridgeError(f"{place}: the headers change inside the table. Make it two tables.")
            return (), []  # a heading inside the table, or the header again
        step, inputs, claims, lead = None, {}, [], ""
        end = self._trimmed(cells[-1]).end
        for j, column in enumerate(self.columns):
            lead += (self.separator or "") * (j >= len(row))
            cell = row[j] if j < len(row) else Span(end, end) if self.separator else None
            if column == "step":
                step = self._step(cell or cells[0])
            elif not cell or not isinstance(column, Label) or _NO_VALUE.fullmatch(self._text(cell)):
                continue
            elif _FOR_THE_STUDENT.fullmatch(self._text(cell)):
                if j in self.results:
                    claims.append(Claim(column, None, [], self._trimmed(cell), lead))
                    lead = ""
            elif not (numerals := self.reader.numerals(cell)):
                place = self.reader.document.place(self._trimmed(cell).start)
                raise GdbridgeError(f"{place}: {self._text(cell)[:60]!r} is not a number. Write it as 0.2667.")
            elif j in self.results:
                claims.append(Claim(column, None, numerals, numerals[0].span))
            else:
                inputs[column.variable] = numerals[0].printed.value
        return tuple(inputs.items()), [replace(claim, step=step) for claim in claims]

    def _step(self, cell: Span) -> int | None:
        text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", spelled(self._text(cell)))
        if numbered := _ROW_LABEL.fullmatch(text):
            return int(numbered[1])
        if text.lower() in ("start", "initial", "init"):
            return 0
        if text.lower() in ("final", "last", "end"):
            return None
        place = self.reader.document.place(self._trimmed(cell).start)
        raise GdbridgeError(f"{place}: the row's step is {text[:40]!r}. Write a whole number; the start is step 0.")

    def _trimmed(self, cell: Span) -> Span:
        """Return a cell's span without its padding. For an empty cell, return the point after its first space."""
        text = cell.of(self.reader.document.text)
        if not text.strip():
            inside = cell.start + text.startswith(" ")
            return Span(inside, inside)
        return Span(cell.end - len(text.lstrip()), cell.start + len(text.rstrip()))
