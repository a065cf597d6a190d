"""Reading tables of data points from the files that people save them in."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, read_bytes, read_text
from gdbridge.model.value import Array

_LIMIT = 500 * MEGABYTE
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})")
_COMMENT = re.compile(r"\s*(?:%|```|#(?![A-Z#][A-Z0-9/#]+[!?]?(?:[,;\t|]|\s+[-+.\d]|$)))")  # but not #N/A or #DIV/0!
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLE = 200  # lines that decide the separator and the header


def read_table(path: Path) -> Array:
    """Return the numbers of a CSV, TSV, space-aligned, .mat or .npy file, with one point in each row."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        raise GdbridgeError(f"{path} is a spreadsheet. Save it as CSV.")
    table = _binary_table(path, suffix) if suffix in (".mat", ".npy") else _text_table(path)
    if not table.size:
        raise GdbridgeError(f"{path} holds no rows of numbers.")
    if len(gaps := np.argwhere(~np.isfinite(table))):
        row, column = gaps[0] + 1
        raise GdbridgeError(f"{path}, row {row}, column {column}: a value is missing. Fill it in or drop the row.")
    return table


def _binary_table(path: Path, suffix: str) -> Array:
    content = read_bytes(path, _LIMIT)
    if content.startswith(b"# Created by Octave"):
        raise GdbridgeError(f"{path} is in Octave's text format. Save it with save('-v7', ...), or as CSV.")
    try:
        if suffix == ".npy":
            arrays = {"": np.load(io.BytesIO(content), allow_pickle=False)}
        else:
            from scipy.io import loadmat

            arrays = {k: v for k, v in loadmat(io.BytesIO(content)).items() if not k.startswith("__")}
    except Exception as error:  # the readers raise all sorts on a damaged file
        raise GdbridgeError(f"{path} cannot be read ({error}). Save it again, a .mat file with -v7.") from None
    named = {name.lower(): array for name, array in arrays.items()}
    has_x_and_y = {"x", "y"} <= named.keys()
    if not has_x_and_y and len(arrays) != 1:
        raise GdbridgeError(f"{path} holds {', '.join(arrays) or 'nothing'}. Save one table, or X and y.")
    parts = [named["x"], named["y"]] if has_x_and_y else list(arrays.values())
    if any(getattr(part, "ndim", 0) not in (1, 2) or part.dtype.kind not in "fiub" for part in parts):
        raise GdbridgeError(f"{path} does not hold a table of real numbers.")
    parts = [p.reshape(-1, 1) if p.ndim == 1 or (len(p) == 1 and len(parts) == 2) else p for p in parts]
    if len({len(part) for part in parts}) > 1:
        raise GdbridgeError(f"{path}: X has {len(parts[0])} rows but y has {len(parts[1])}. They must agree.")
    return np.hstack(parts).astype(np.float64)


def _text_table(path: Path) -> Array:
    lines = read_text(path, _LIMIT).replace("−", "-").replace("\xa0", " ").split("\n")
    sample = [line for line in lines[:_SAMPLE] if _has_content(line)]
    separator = max(_SEPARATORS, key=lambda sep: _fit(sample, sep))
    first = _first_data_line(lines, separator)
    header = next((_cells(x, separator) for x in reversed(lines[:first]) if _has_content(x)), [])
    if first == len(lines):
        return np.zeros((0, 0))
    try:
        table = np.loadtxt(lines[first:], delimiter=separator.strip(" ") or None, comments=None, ndmin=2)
        clean = bool(np.isfinite(table).all())
    except ValueError:
        clean = False
    if not clean:
        table = _careful_table(path, lines, first, separator, header)
    names = [name.lower() for name in header if name]
    if len(names) == table.shape[1] and "y" in names[:-1] and names[-1] != "z":
        raise GdbridgeError(f"{path}: the header puts y in column {names.index('y') + 1}. Make it the last column.")
    numbers_rows = len(header) == table.shape[1] > 2 and header[0].lower() in ("", "index", "id", "unnamed: 0")
    return table[:, 1:] if numbers_rows and np.all(np.diff(table[:, 0]) == 1) else table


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


def _careful_table(path: Path, lines: list[str], first: int, separator: str, header: list[str]) -> Array:
    """Read the rows cell by cell. This is slow, but it accepts decimal commas and says where a fault is."""
    rows = {n: _cells(line, separator) for n, line in enumerate(lines[first:], first + 1) if _has_content(line)}
    width = Counter(len(row) for row in rows.values()).most_common(1)[0][0]
    named = [header] * (len(header) == width)
    used = sorted({j for row in (*named, *rows.values()) for j, cell in enumerate(row) if cell})
    table = []
    for number, row in rows.items():
        if len(row) != width and (any(row[width:]) or len(row) <= max(j for j in used if j < width)):
            raise GdbridgeError(
                f"{path}, line {number}: {len(row)} values where other rows have {width}. Make the rows alike."
            )
        cells = [(j, row[j]) for j in used if j < width]
        for column, cell in cells:
            if not _NUMBER.fullmatch(cell):
                fault = f"{cell[:40]!r} is not a plain number such as -1200.75" if cell else "a value is missing"
                raise GdbridgeError(
                    f"{path}, line {number}, column {column + 1}: {fault}. Mend it, or drop its row or column."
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
