"""Finding Octave, and saying how to get it."""

import glob
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from gdbridge.errors import GdbridgeError

DRIVER = Path(__file__).parent.parent / "languages" / "octave" / "driver"
OPTIONS = ["--norc", "--no-history", "--no-window-system"]
_WINDOWS_PROGRAM = "Octave-*/mingw*/bin/octave-cli.exe"
# Where installers put Octave without adding it to PATH.
_USUAL_PLACES = {
    "win32": [
        f"${{PROGRAMFILES}}/GNU Octave/{_WINDOWS_PROGRAM}",
        f"${{LOCALAPPDATA}}/Programs/GNU Octave/{_WINDOWS_PROGRAM}",
        f"${{SYSTEMDRIVE}}/Octave/{_WINDOWS_PROGRAM}",
    ],
    "darwin": [
        *(f"{prefix}/bin/octave-cli" for prefix in ("/opt/homebrew", "/usr/local", "/opt/local")),
        *(f"{home}/Applications/Octave*.app/Contents/Resources/usr/bin/octave-cli" for home in ("", "${HOME}")),
    ],
}


def executable() -> Path:
    """Return the path of Octave. Raise GdbridgeError if there is none.

    OCTAVE_EXECUTABLE is tried first, then PATH, the one that `make` puts beside the virtual environment, and the
    newest in the places where this system's installers put it.
    """
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise GdbridgeError(f"OCTAVE_EXECUTABLE is {chosen}, which is not a program. Correct or unset it.")
    local = Path(sys.prefix).parent / ".octave" / "bin" / "octave-cli"
    usual = [path for place in _USUAL_PLACES.get(sys.platform, []) for path in glob.glob(os.path.expandvars(place))]
    usual.sort(key=lambda path: [int(n) for n in re.findall(r"\d+", path.rpartition("Octave")[2])], reverse=True)
    for found in filter(None, map(shutil.which, ["octave-cli", "octave", str(local), *usual])):
        return Path(found).absolute()
    raise GdbridgeError(f"Octave is not installed, or not on PATH. Install it with: {install_command()}")


def is_present() -> bool:
    """Return whether there is an Octave. Python code can be held to a frozen reference without one."""
    try:
        return bool(executable())
    except GdbridgeError:
        return False


def environment() -> dict[str, str]:
    """Return the variables that Octave needs. conda-forge's build finds its library only through OCTAVE_HOME."""
    prefix = executable().resolve().parent.parent
    return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def oct2py_environment() -> dict[str, str]:
    """Return the variables that make oct2py start this Octave.

    Octave is named without its folder, which goes first on PATH. octave_kernel quotes a path that has spaces as a
    POSIX shell would, and on Windows then takes the quotes for a part of the name.
    """
    program = executable()
    # On Windows, Octave calls the Unix tools that come with it.
    tools = [program.parent.parent.parent / "usr" / "bin"] * (sys.platform == "win32")
    return environment() | {
        "PATH": os.pathsep.join(map(str, [program.parent, *tools, *os.get_exec_path()])),
        # oct2py starts Octave once just to ask its version, with no options but those given here.
        "OCTAVE_EXECUTABLE": shlex.join([program.name, *OPTIONS]),
        "OCTAVE_CLI_OPTIONS": "",
        "OCT2PY_LOAD_OCTAVERC": "false",
    }


def direct_command(function: str) -> list[str]:
    """Return the command that starts Octave without oct2py, and runs one of the driver's functions."""
    return [str(executable()), *OPTIONS, "--quiet", "--path", str(DRIVER), "--eval", function]


def install_command() -> str:
    """Return the command that would install Octave with this machine's package manager."""
    if sys.platform == "win32":
        return "winget install GNU.Octave, or the installer at https://octave.org/download"
    commands = {
        "apt-get": "sudo apt-get install octave",
        "dnf": "sudo dnf install octave",
        "pacman": "sudo pacman -S octave",
        "brew": "brew install octave",
    }
    return next((c for tool, c in commands.items() if shutil.which(tool)), "conda install -c conda-forge octave")
