"""The checks of the installation that `gdbridge doctor` runs."""

import platform
import sys
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install
from gdbridge.execution.confined import ConfinedProcess
from gdbridge.execution.sandbox import Sandbox
from gdbridge.execution.session import Launcher, Session, launch_unconfined
from gdbridge.execution.side import Side
from gdbridge.languages.outline import Language, Source
from gdbridge.languages.program import Program, routines
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Binding, Calling
from gdbridge.options import Options

_ECHOES: dict[Language, str] = {
    "octave": "function [x, release] = echo_back(x)\n  release = version();\nend",
    "python": "import platform\ndef echo_back(x):\n    release = platform.python_version()\n    return x, release",
}


def findings(python: str | None) -> Iterator[tuple[bool | None, str]]:
    """Yield each finding, with True if all is well, False if gdbridge cannot work, and None if only a part cannot.

    `python` is the user's --python. Without it, the Python is the one that would run code in the current folder.
    """
    packages = ", ".join(f"{name} {version(name)}" for name in ("gdbridge", "oct2py", "numpy"))
    yield True, f"{packages}, on {platform.system()} {platform.machine()}"
    for language in _ECHOES:
        try:
            yield True, _round_trip(language, python)
        except GdbridgeError as error:
            yield False, str(error)
    try:
        for language in _ECHOES:
            _round_trip(language, python or sys.executable, partial(ConfinedProcess, Sandbox()))
        yield True, "bubblewrap confines Octave and Python, for `grade`"
    except GdbridgeError as error:
        yield None, f"`grade` cannot confine code. {error}"


def _round_trip(language: Language, python: str | None, launch: Launcher = launch_unconfined) -> str:
    """Send awkward numbers through a language and back, and return a line that reports its version.

    Raise GdbridgeError if the run fails or any bit changes.
    """
    awkward = np.array([[np.pi, -0.0, 5e-324], [np.inf, np.nan, 1e308]])
    program = Program(routines(Source(Path("echo_back"), _ECHOES[language], language))[0], "doctor")
    with Session(launch) as session:
        choice = session.python_for(program, python)
        side = Side(session, program, Options(python=python), language, Calling((Binding("x", ("x",)),)))
        run = side.plain([Case("", {"x": awkward})])[0]
    if run.error or np.asarray(run.outputs["x"]).tobytes() != awkward.tobytes():
        raise GdbridgeError(f"A round trip through {language.title()} failed: {run.error or 'the numbers changed.'}")
    where = install.executable() if language == "octave" else choice.python.executable
    found = f"{language.title()} {run.outputs['release']} at {where}: a round trip keeps every bit"
    return ". Not used: ".join([found, *choice.passed_over])
