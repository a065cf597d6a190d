"""The checks of the installation that `gdbridge doctor` runs."""

import platform
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install
from gdbridge.execution.confined import ConfinedProcess
from gdbridge.execution.processes import Launcher
from gdbridge.execution.sandbox import Sandbox
from gdbridge.execution.session import Session, launch_unconfined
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


def findings() -> Iterator[tuple[bool | None, str]]:
    """Yield each finding, with True if all is well, False if gdbridge cannot work, and None if only a part cannot."""
    packages = ", ".join(f"{name} {version(name)}" for name in ("gdbridge", "oct2py", "numpy"))
    yield True, f"{packages}, on {platform.system()} {platform.machine()}"
    for language in _ECHOES:
        try:
            yield True, _round_trip(language)
        except GdbridgeError as error:
            yield False, str(error)
    try:
        for language in _ECHOES:
            _round_trip(language, partial(ConfinedProcess, Sandbox()))
        yield True, "bubblewrap confines Octave and Python, for `grade`"
    except GdbridgeError as error:
        yield None, f"`grade` cannot confine code. {error}"


def _round_trip(language: Language, launch: Launcher = launch_unconfined) -> str:
    """Send awkward numbers through a language and back, and return a line that reports its version.

    Raise GdbridgeError if the run fails or any bit changes.
    """
    awkward = np.array([[np.pi, -0.0, 5e-324], [np.inf, np.nan, 1e308]])
    program = Program(routines(Source(Path("echo_back"), _ECHOES[language], language))[0], "doctor")
    with Session(launch) as session:
        side = Side(session, program, Options(), language, Calling((Binding("x", ("x",)),)))
        run = side.plain([Case("", {"x": awkward})])[0]
    if run.error or np.asarray(run.outputs["x"]).tobytes() != awkward.tobytes():
        raise GdbridgeError(f"A round trip through {language.title()} failed: {run.error or 'the numbers changed.'}")
    where = f" at {install.executable()}" if language == "octave" else ""
    return f"{language.title()} {run.outputs['release']}{where}: a round trip keeps every bit"
