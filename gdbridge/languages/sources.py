"""Naming code files, and reading them as source."""

import re
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, read_text
from gdbridge.languages.outline import Source
from gdbridge.languages.python.text import notebook_source, python_source

CODE_SUFFIXES = (".m", ".py", ".ipynb")
_CODE_LIMIT = 2 * MEGABYTE


def read_source(path: Path) -> Source:
    suffix = path.suffix.lower()
    if suffix not in CODE_SUFFIXES:
        raise GdbridgeError(f"{path}: code is named as file.m, file.py or file.ipynb.")
    if suffix == ".ipynb":
        return notebook_source(path, read_text(path))
    text = read_text(path, _CODE_LIMIT)
    return Source(path, text, "octave") if suffix == ".m" else python_source(path, text)


def split_spec(spec: str | Path) -> tuple[Path, str | None]:
    """Return the file and the function of `file.py:function`."""
    match = re.fullmatch(r"(.+\.(?:m|py|ipynb)):(\w+(?:\+\w+)*)", str(spec), re.IGNORECASE)
    return (Path(match[1]), match[2]) if match else (Path(spec), None)


def names_code(target: str | Path) -> bool:
    """Return whether a command's target is a code file, rather than an exercise."""
    return split_spec(target)[0].suffix.lower() in CODE_SUFFIXES
