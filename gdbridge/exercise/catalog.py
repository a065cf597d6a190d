"""Where exercise files are. Light enough for `gdbridge list`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, read_text
from gdbridge.names import closest

PACKAGE = Path(__file__).resolve().parent.parent
COURSE = PACKAGE / "course"
# A wheel carries octave/ and python_ref/ inside the package; a checkout has them beside it.
LIBRARY = PACKAGE if (PACKAGE / "python_ref").is_dir() else PACKAGE.parent


def bundled() -> list[Path]:
    return sorted(COURSE.glob("*.toml"))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, 10 * MEGABYTE))
    except (ValueError, RecursionError) as error:  # a number of thousands of digits is a plain ValueError
        raise GdbridgeError(f"{path} is not valid TOML: {str(error).partition(';')[0]}.") from None


def is_exercise_file(path: Path) -> bool:
    """Return whether a file is an exercise. Other tools' TOML files, such as pyproject.toml, may share its folder."""
    return path.suffix.lower() == ".toml" and bool({"octave", "python", "cases"} & read_toml(path).keys())


def is_project_file(target: str | Path) -> bool:
    """Return whether a target is the file that `compare --save` writes for a course."""
    return Path(target).suffix.lower() == ".toml" and os.path.isfile(target) and "pairs" in read_toml(Path(target))


def exercise_files(target: str | Path) -> list[Path]:
    """Return the files that an exercise's name, file or folder stands for."""
    path = Path(target)
    if path.suffix.lower() == ".toml":
        return [path]
    named = [file for file in bundled() if file.stem == target]
    if isinstance(target, str) and named:
        return named
    if os.path.isfile(f"{target}.toml"):
        return [Path(f"{target}.toml")]
    if os.path.isdir(path):
        found = sorted(file for pattern in ("*.toml", "*/*.toml") for file in path.glob(pattern))
        if files := [file for file in found if is_exercise_file(file)]:
            return files
        raise GdbridgeError(f"{path} holds no exercise files (*.toml). Start one with `gdbridge new`.")
    known = closest(str(target), [file.stem for file in bundled()])
    raise GdbridgeError(f"{target!s:.200} is not an exercise, a TOML file or a folder. {known}")
