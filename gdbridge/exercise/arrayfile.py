"""Values in files of their own: the binary files of MATLAB, Octave and NumPy, and the inputs that gdbridge saves."""

import io
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution.plain_data import plain, value_of
from gdbridge.execution.wire import digest
from gdbridge.files import MEGABYTE, read_bytes, write_atomic
from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.value import Array, Formula, Sparse, Value, from_rows
from gdbridge.names import listed

SIZE_LIMIT = 500 * MEGABYTE  # of any data file
_WRITTEN_OUT = 200  # numbers
BINARY_SUFFIXES = (".mat", ".npy", ".npz")


def binary_value(path: Path, variable: str) -> Value:
    """Return one variable of a file. It needs no name if it is the only one."""
    arrays = _arrays(path)
    if variable not in arrays and (variable or len(arrays) != 1):
        raise GdbridgeError(f"{path} holds {listed(list(arrays), 20) or 'nothing'}. Name one, as in {path.name}:NAME.")
    return _loaded(arrays[variable or next(iter(arrays))], path)


def saved_text(value: Value, table: Path) -> str:
    """Return an input as a TOML file holds it: written out if it is short and plain, or else in a file beside that."""
    is_plain = (
        isinstance(value, np.ndarray) and value.dtype == float and value.ndim == 2 and 0 < value.size <= _WRITTEN_OUT
    )
    if is_plain or isinstance(value, str) or (isinstance(value, Formula) and value.is_spelled):
        return as_text(value)
    name = f"{table.stem}-inputs/{digest(value)[:12]}.json"
    (table.parent / name).parent.mkdir(exist_ok=True)
    write_atomic(table.parent / name, json.dumps(plain(value)))
    return f"./{name}"


def saved_value(path: Path) -> Value:
    """Return the value in one of the files that `saved_text` writes."""
    try:
        return value_of(json.loads(read_bytes(path, SIZE_LIMIT)))  # type: ignore[no-any-return]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise GdbridgeError(f"{path} is no input that gdbridge has saved. For a table, use CSV.") from None


def _loaded(array: Any, path: Path) -> Value:
    """Return what SciPy or NumPy read as a value: numbers in their own type, text, a cell array or a struct."""
    if hasattr(array, "tocoo"):
        return as_sparse(array)
    if array.dtype.kind in "biufc":
        array = array.astype({"c": np.complex128}.get(array.dtype.kind, array.dtype.newbyteorder("=")))
        return array if array.ndim >= 2 else array.reshape(-1, 1)  # type: ignore[no-any-return]
    if array.dtype.kind == "U":
        return "\n".join(array.flat)
    shape = np.atleast_2d(array).shape
    rows = array.reshape(shape[0], math.prod(shape[1:]), order="F")
    if names := array.dtype.names:
        records = [[{name: _loaded(entry[name], path) for name in names} for entry in row] for row in rows]
        return records[0][0] if array.size == 1 else from_rows(records, "struct", shape)
    if array.dtype != object or not all(hasattr(entry, "dtype") for entry in array.flat):
        raise GdbridgeError(f"{path} holds a kind of value that cannot be an input. Save it as numbers.")
    return from_rows([[_loaded(entry, path) for entry in row] for row in rows], "cell", shape)


def as_sparse(matrix: Any) -> Sparse:
    """Return one of SciPy's sparse matrices as a value."""
    stored = matrix.tocsc().astype(np.complex128 if matrix.dtype.kind == "c" else np.float64).tocoo()
    places = np.ravel_multi_index((stored.row, stored.col), stored.shape, order="F")
    return Sparse(stored.shape, np.sort(places), stored.data[np.argsort(places)])


def _arrays(path: Path) -> dict[str, Any]:
    content = read_bytes(path, SIZE_LIMIT)
    if content.startswith(b"# Created by Octave"):
        raise GdbridgeError(f"{path} is in Octave's text format. Save it with save('-v7', ...), or as CSV.")
    try:
        if path.suffix.lower() != ".mat":
            loaded = np.load(io.BytesIO(content), allow_pickle=False)
            return {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        from scipy.io import loadmat

        return {k: v for k, v in loadmat(io.BytesIO(content), mat_dtype=True).items() if not k.startswith("__")}
    except Exception as error:  # the readers raise all sorts on a damaged file
        raise GdbridgeError(f"{path} cannot be read ({error}). Save it again, a .mat file with -v7.") from None


def binary_table(path: Path) -> Array:
    """Return a file's one table, or its X with its y as the last column."""
    arrays = _arrays(path)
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
