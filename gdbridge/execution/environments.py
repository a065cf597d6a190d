"""Choosing the Python that runs a file: the one named, else an active or nearby environment's, else ours."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution.interpreter import Interpreter, Unusable, interpreter_at, ours

_PACKAGE = Path(__file__).resolve().parent.parent
_COURSE = (_PACKAGE / "course", _PACKAGE / "python_ref", _PACKAGE.parent / "python_ref")
_FOLDER_NAMES = (".venv", "venv", "env", ".env", ".conda")
_EXECUTABLES = ("bin/python", "Scripts/python.exe", "python.exe")  # the last is conda's on Windows


@dataclass(frozen=True)
class Choice:
    """The Python for some code, and why each environment that came before it was passed over."""

    python: Interpreter
    passed_over: tuple[str, ...] = ()

    def notes(self, file: str) -> tuple[str, ...]:
        """Return what a report says of the choice, which is nothing if ours was the only one."""
        if self.python == ours() and not self.passed_over:
            return ()
        own = "gdbridge's own " * (self.python == ours())
        return f"{file} ran in {own}{self.python}.", *(
            f"An environment was not used: {why}" for why in self.passed_over
        )


def choose_python(folder: Path, named: str | Path | None) -> Choice:
    """Return the Python for the code in a folder. `named` is the user's --python."""
    folder = Path(os.path.realpath(folder))
    if folder in _COURSE:
        return Choice(ours())
    if named:
        return Choice(interpreter_at(named_executable(named)))
    reasons: list[str] = []
    for environment in dict.fromkeys(_environments(folder)):
        if os.path.realpath(environment) == os.path.realpath(sys.prefix):
            break
        try:
            return Choice(interpreter_at(_executable_in(environment)), tuple(reasons))
        except Unusable as error:
            reasons.append(str(error))
    return Choice(ours(), tuple(reasons))


def named_executable(named: str | Path) -> str:
    """Return the absolute path of the Python that --python names: a program, or the folder of an environment.

    Links are kept, since a virtual environment's Python is a link that knows its environment by where it lies.
    """
    path = os.path.expanduser(named)
    if found := _executable_in(Path(path)) if os.path.isdir(path) else shutil.which(path):
        return os.path.abspath(found)
    raise GdbridgeError(f"--python: {named} is not a program. Name a Python, or the folder of a virtual environment.")


def _environments(folder: Path) -> Iterator[Path]:
    """Yield the active environments, then the nearest.

    conda's base environment comes last, since conda activates it in every shell without being asked.
    """
    venv, conda = ([Path(os.environ[n]).absolute()] if os.getenv(n) else [] for n in ("VIRTUAL_ENV", "CONDA_PREFIX"))
    is_base = os.getenv("CONDA_DEFAULT_ENV") == "base"
    yield from venv + conda * (not is_base) + _nearest(folder) + conda * is_base


def _nearest(folder: Path) -> list[Path]:
    """Return the environments in the closest folder, from this one upwards, that has any.

    One that a third person has left in a shared folder such as /tmp is not the user's, and is never run.
    """
    for above in (folder, *folder.parents):
        paths = [above / name for name in _FOLDER_NAMES]
        found = [path for path in paths if os.path.isfile(path / "pyvenv.cfg") or os.path.isdir(path / "conda-meta")]
        if own := [path for path in found if path.stat().st_uid in (0, folder.stat().st_uid)]:
            return own
    return []


def _executable_in(environment: Path) -> str:
    for name in _EXECUTABLES:
        if os.path.lexists(environment / name):
            return str(environment / name)
    raise Unusable(f"{environment} holds no Python. Make the environment again, or name another with --python.")
