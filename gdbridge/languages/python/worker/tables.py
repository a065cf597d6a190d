"""The stand-ins for tabulate and PrettyTable. They keep a table's cells, so that printing it logs each value."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from gdbridge.languages.python.worker.placeholders import Placeholder


class Table(NamedTuple):
    text: str
    heading: str
    rows: list[list[Any]]


recent: deque[Table] = deque(maxlen=100)  # the case's latest tables, which a printed text may hold


def rendered(headers: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Return a table as text in one plain layout, and remember its cells."""
    heading, cells = "  ".join(map(str, headers)), [list(row) for row in rows]
    lines = ["  ".join(str(cell) for cell in row if cell is not None) for row in cells]
    recent.append(Table("\n".join(["-----", *[heading] * bool(heading), *lines, "-----"]), heading, cells))
    return recent[-1].text


def tabulate(tabular_data: Any, headers: Any = (), *_: Any, showindex: Any = "default", **__: Any) -> str:
    """Return the text of a table. An index that only numbers the rows is left out, since it is no result."""
    keys, rows = _keys_and_rows(tabular_data)
    index = tabular_data.index if hasattr(tabular_data, "columns") and showindex in ("default", "always", True) else ()
    if isinstance(headers, str):
        headers, rows = (rows[0], rows[1:]) if headers == "firstrow" and rows else (keys * (headers == "keys"), rows)
    elif isinstance(headers, Mapping):
        headers = [headers.get(key, key) for key in keys]
    labels = list(index if isinstance(showindex, (str, int)) else showindex)
    if labels and labels != list(range(len(rows))):
        rows = [[labels[i], *row] for i, row in enumerate(rows)]
    return rendered(headers, rows)


def _keys_and_rows(data: Any) -> tuple[list[Any], list[list[Any]]]:
    if hasattr(data, "columns"):
        return list(data.columns), [list(row) for row in data.itertuples(index=False)]
    if isinstance(data, Mapping):
        return list(data), [list(row) for row in zip_longest(*data.values())]
    rows = [
        {name: getattr(row, name) for name in row.__dataclass_fields__} if hasattr(row, "__dataclass_fields__") else row
        for row in (() if data is None else data)
    ]
    if rows and isinstance(rows[0], Mapping):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return keys, [[row.get(key) for key in keys] for row in rows]
    return list(getattr(rows[0], "_fields", ())) if rows else [], [list(row) for row in rows]


class PrettyTable:
    """A table that is built by rows or by columns. Its style is kept but not used."""

    def __init__(self, field_names: Iterable[Any] | None = None, **options: Any) -> None:
        self.field_names = [] if field_names is None else list(field_names)
        self.rows: list[list[Any]] = []
        self.title = self.sortby = self.fields = self.end = None
        self.start, self.reversesort, self.sort_key = 0, False, lambda row: row
        for style in ("align", "valign", "float_format", "int_format", "custom_format", "max_width", "min_width"):
            setattr(self, style, {})
        self.set_style = self.add_divider = Placeholder()
        vars(self).update(options)

    @property
    def rowcount(self) -> int:
        return len(self.rows)

    def add_row(self, row: Sequence[Any], *, divider: bool = False) -> None:
        self.field_names = list(self.field_names) or [f"Field {n + 1}" for n in range(len(row))]
        if len(row) != len(self.field_names):
            raise ValueError(f"Row has incorrect number of values, {len(row)} and not {len(self.field_names)}")
        self.rows.append(list(row))

    def add_rows(self, rows: Iterable[Sequence[Any]], *, divider: bool = False) -> None:
        for row in rows:
            self.add_row(row)

    def add_column(self, fieldname: str, column: Sequence[Any], align: str = "c", valign: str = "t") -> None:
        if self.rows and len(column) != len(self.rows):
            raise ValueError(f"Column length {len(column)} does not match number of rows {len(self.rows)}")
        self.field_names = [*self.field_names, fieldname]
        self.rows = [[*(self.rows[i] if self.rows else ()), cell] for i, cell in enumerate(column)]

    def del_row(self, row_index: int) -> None:
        del self.rows[row_index]

    def clear_rows(self) -> None:
        self.rows = []

    def clear(self) -> None:
        self.field_names, self.rows = [], []

    def get_string(self, **given: Any) -> str:
        options, names, rows = {**vars(self), **given}, list(self.field_names), self.rows
        if options["sortby"] is not None:
            at = names.index(options["sortby"])
            rows = sorted(rows, key=lambda row: options["sort_key"]([row[at], *row]), reverse=options["reversesort"])
        shown = [i for i, name in enumerate(names) if name in (options["fields"] or names)]
        rows = rows[options["start"] : options["end"]]
        return rendered([names[i] for i in shown], [[row[i] for i in shown] for row in rows])

    __str__ = __repr__ = get_latex_string = get_html_string = get_csv_string = get_string
