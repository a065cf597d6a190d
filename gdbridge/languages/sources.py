"""Naming code files, and reading them as source."""

import re
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, read_text
from gdbridge.languages.live_scripts import live_script_code
from gdbridge.languages.notebooks import notebook_part, notebook_source
from gdbridge.languages.outline import Source
from gdbridge.languages.python.text import python_source

CODE_SUFFIXES = (".m", ".mlx", ".py", ".ipynb")
_CODE_LIMIT = 2 * MEGABYTE
_PART = re.compile(r"(.+\.ipynb):(octave|python|[\w.-]+\.(?:m|py))", re.IGNORECASE)


def read_source(path: Path) -> Source:
    """Return the code of a file, or of a notebook's part, such as `week.ipynb:octave`."""
    if part := _PART.fullmatch(str(path)):
        return notebook_part(read_source(Path(part[1])), part[2])
    suffix = path.suffix.lower()
    if suffix not in CODE_SUFFIXES:
        raise GdbridgeError(f"{path}: code is named as file.m, file.mlx, file.py or file.ipynb.")
    if suffix == ".ipynb":
        return notebook_source(path, read_text(path))
    text = live_script_code(path, _CODE_LIMIT) if suffix == ".mlx" else read_text(path, _CODE_LIMIT)
    return python_source(path, text) if suffix == ".py" else Source(path, text, "octave")


def split_spec(spec: str | Path) -> tuple[Path, str | None]:
    """Return the file and the function of `file.py:function`."""
    file, _, function = str(spec).rpartition(":")
    if _is_code(file) and re.fullmatch(r"\w+(?:\+\w+)*", function) and not _PART.fullmatch(str(spec)):
        return Path(file), function
    return Path(spec), None


def names_code(target: str | Path) -> bool:
    """Return whether a command's target is a code file, rather than an exercise."""
    return _is_code(str(split_spec(target)[0]))


def _is_code(file: str) -> bool:
    return Path(file).suffix.lower() in CODE_SUFFIXES or bool(_PART.fullmatch(file))
