"""Reading tables of data points from the files that people save them in."""

import csv
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.exercise.arrayfile import BINARY_SUFFIXES, SIZE_LIMIT, binary_table, binary_value, saved_value
from gdbridge.files import read_text
from gdbridge.model.value import Array, Value
from gdbridge.names import closest, plain

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})")
_COMMENT = re.compile(r"\s*(?:%|```|#(?![A-Z#][A-Z0-9/#]+[!?]?(?:[,;\t|]|\s+[-+.\d]|$)))")  # but not #N/A or #DIV/0!
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLE = 200  # lines that decide the separator and the header


class Table(NamedTuple):
    """The numbers of a file, with one point in each row. `names` are the header's, or else the columns' numbers."""

    path: Path
    numbers: Array
    names: list[str]

    def columns(self, wanted: Sequence[str]) -> "Table":
        """Return the columns that have these names or numbers."""
        known = {str(j + 1): j for j in range(len(self.names))}
        known |= {plain(name): j for j, name in enumerate(self.names)} | {n: j for j, n in enumerate(self.names)}
        for name in wanted:
            if name not in known and plain(name) not in known:
                raise GdbridgeError(f"{self.path} has no column {name}. {closest(name, self.names)}")
        chosen = [known[name if name in known else plain(name)] for name in wanted]
        return Table(self.path, self.numbers[:, chosen], [self.names[j] for j in chosen])


def split_columns(spec: str | Path) -> tuple[Path, list[str]]:
    """Return the file and the columns of `points.csv:area,price`."""
    match = None if os.path.isfile(spec) else re.fullmatch(r"(.+\.\w+):([^/\\]+)", str(spec))
    return (Path(match[1]), [name.strip() for name in match[2].split(",")]) if match else (Path(spec), [])


def read_value(spec: Path) -> Value:
    """Return what `--set` takes from a file: its table, the columns that are named, or one variable."""
    path, names = split_columns(spec)
    if path.suffix.lower() == ".json":
        return saved_value(path)
    if path.suffix.lower() in BINARY_SUFFIXES:
        return binary_value(path, ",".join(names))
    return _read_table(path, names).numbers


def read_points(spec: Path) -> Table:
    """Return the table of `--data`, with y last. One column that is named alone is y, and the others are features."""
    path, names = split_columns(spec)
    table = _read_table(path, names if len(names) > 1 else [])
    lower = [name.lower() for name in table.names]
    if len(names) == 1:
        (y,) = table.columns(names).names
        return table.columns([*(name for name in table.names if name != y), y])
    if not names and "y" in lower[:-1] and lower[-1] != "z":
        raise GdbridgeError(
            f"{path}: the header puts y in column {lower.index('y') + 1}, not last. To take it, write {path.name}:y."
        )
    return table


def _read_table(path: Path, wanted: Sequence[str]) -> Table:
    """Return the numbers of a CSV, TSV, space-aligned, .mat or .npy file: of the wanted columns, or else of all."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        raise GdbridgeError(f"{path} is a spreadsheet. Save it as CSV.")
    numbers, header = (binary_table(path), []) if suffix in BINARY_SUFFIXES else _text_table(path, wanted)
    if not numbers.size:
        raise GdbridgeError(f"{path} holds no rows of numbers.")
    is_named = len(set(header)) == len(header) == numbers.shape[1] and all(header)
    table = Table(path, numbers, header if is_named else [str(j + 1) for j in range(numbers.shape[1])])
    table = table.columns(wanted) if wanted else table
    if len(gaps := np.argwhere(~np.isfinite(table.numbers))):
        row, column = gaps[0] + 1
        raise GdbridgeError(f"{path}, row {row}, column {column}: a value is missing. Fill it in or drop the row.")
    return table


def _text_table(path: Path, wanted: Sequence[str]) -> tuple[Array, list[str]]:
    """Return a text file's numbers and its header."""
    lines = read_text(path, SIZE_LIMIT).replace("−", "-").replace("\xa0", " ").split("\n")
    sample = [line for line in lines[:_SAMPLE] if _has_content(line)]
    separator = max(_SEPARATORS, key=lambda sep: _fit(sample, sep))
    first = _first_data_line(lines, separator)
    header = next((_cells(x, separator) for x in reversed(lines[:first]) if _has_content(x)), [])
    if first == len(lines):
        return np.zeros((0, 0)), []
    try:
        table = np.loadtxt(lines[first:], delimiter=separator.strip(" ") or None, comments=None, ndmin=2)
        clean = bool(np.isfinite(table).all())
    except ValueError:
        clean = False
    if not clean:
        table = _careful_table(path, lines, first, separator, header, wanted)
    numbers_rows = len(header) == table.shape[1] > 2 and header[0].lower() in ("", "index", "id", "unnamed: 0")
    if numbers_rows and not wanted and np.all(np.diff(table[:, 0]) == 1):
        return table[:, 1:], header[1:]
    return table, header if len(header) == table.shape[1] else [name for name in header if name]


def _has_content(line: str) -> bool:
    return bool(line.strip(' \t;,|"\x1a')) and not _COMMENT.match(line)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    row = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _fit(sample: list[str], separator: str) -> int:
    """Score a separator by how many lines it cuts into several cells with a number among them.

    A line that it cuts into nothing but numbers counts twice.
    """
    rows = [[cell for cell in _cells(line, separator) if cell] for line in sample]
    several = [row for row in rows if len(row) > 1 and any(map(_NUMBER.fullmatch, row))]
    return sum(1 + all(map(_NUMBER.fullmatch, row)) for row in several if row[0][-1] != ",")


def _first_data_line(lines: list[str], separator: str) -> int:
    """Return the index of the first line of data, after any titles and header.

    A full row with any number in it counts as data, so that a typo in the first row is reported and not skipped.
    """
    rows = {i: _cells(line, separator) for i, line in enumerate(lines[:_SAMPLE]) if _has_content(line)}
    numbers = {i: [bool(_NUMBER.fullmatch(cell)) for cell in row if cell] for i, row in rows.items()}
    partly = [i for i, found in numbers.items() if any(found)]
    first = next((i for i in partly if all(numbers[i]) and len(numbers[i]) > 1), partly[0] if partly else len(lines))
    for i in reversed([i for i in rows if i < first]):
        if i not in partly or (len(rows[i]) != len(rows[first]) and not all(numbers[i])):
            break
        first = i
    return first


def _careful_table(
    path: Path, lines: list[str], first: int, separator: str, header: list[str], wanted: Sequence[str]
) -> Array:
    """Read the rows cell by cell. This is slow, but it accepts decimal commas and says where a fault is.

    Where only some columns are wanted, the others may hold anything, and come as zeros.
    """
    rows = {n: _cells(line, separator) for n, line in enumerate(lines[first:], first + 1) if _has_content(line)}
    width = Counter(len(row) for row in rows.values()).most_common(1)[0][0]
    named = [header] * (len(header) == width)
    used = sorted({j for row in (*named, *rows.values()) for j, cell in enumerate(row) if cell})
    asked = {plain(name) for name in wanted}
    unread = {j for j in used if asked and asked.isdisjoint([str(j + 1), *map(plain, header[j : j + 1] * len(named))])}
    table = []
    for number, row in rows.items():
        if len(row) != width and (any(row[width:]) or len(row) <= max(j for j in used if j < width)):
            raise GdbridgeError(
                f"{path}, line {number}: {len(row)} values where other rows have {width}. Make the rows alike."
            )
        cells = [(j, "0" if j in unread else row[j]) for j in used if j < width]
        for column, cell in cells:
            if not _NUMBER.fullmatch(cell):
                fault = f"{cell[:40]!r} is not a plain number such as -1200.75" if cell else "a value is missing"
                raise GdbridgeError(
                    f"{path}, line {number}, column {column + 1}: {fault}. Mend it, drop its row,"
                    f" or name the columns to use, as in {path.name}:a,b."
                )
        table.append([cell for _, cell in cells])
    _refuse_unclear_commas(path, list(rows), table)
    return np.array([[float(cell.replace(",", ".")) for cell in row] for row in table])


def _refuse_unclear_commas(path: Path, numbers: list[int], table: list[list[str]]) -> None:
    """Raise GdbridgeError if the file's commas could mark either decimals or thousands.

    A value such as 1,234 is unclear unless another value settles which is meant. So is a mix of commas and points.
    """
    cells = [(number, cell) for number, row in zip(numbers, table, strict=True) for cell in row]
    commas = [(number, cell) for number, cell in cells if "," in cell]
    points = [(number, cell) for number, cell in cells if "." in cell]
    if commas and (points or all(_GROUPED.fullmatch(cell) for _, cell in commas)):
        number, cell = min(commas, points or commas, key=len)[0]
        raise GdbridgeError(
            f"{path}, line {number}: in {cell!r} it is unclear what marks decimals and what thousands."
            " Save the numbers with a decimal point and no thousands separator."
        )
