"""Finding Octave, and saying how to get it."""

import os
import shutil
import sys
from pathlib import Path

from gdbridge.errors import GdbridgeError

DRIVER = Path(__file__).parent.parent / "languages" / "octave" / "driver"
OPTIONS = ["--norc", "--no-history", "--no-window-system"]


def executable() -> Path:
    """Return the path of Octave. Raise GdbridgeError if there is none.

    OCTAVE_EXECUTABLE is tried first, then PATH, then the one that `make` puts beside the virtual environment.
    """
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise GdbridgeError(f"OCTAVE_EXECUTABLE is {chosen}, which is not a program. Correct or unset it.")
    local = Path(sys.prefix).parent / ".octave" / "bin" / "octave-cli"
    if found := shutil.which("octave-cli") or shutil.which("octave") or shutil.which(local):
        return Path(found).absolute()
    raise GdbridgeError(f"Octave is not installed, or not on PATH. Install it with: {install_command()}")


def environment() -> dict[str, str]:
    """Return the variables that Octave needs. conda-forge's build finds its library only through OCTAVE_HOME."""
    prefix = executable().resolve().parent.parent
    return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def direct_command() -> list[str]:
    """Return the command that starts Octave with the driver but without oct2py, for use in a sandbox."""
    return [str(executable()), *OPTIONS, "--quiet", "--path", str(DRIVER), "--eval", "gdbridge_serve"]


def install_command() -> str:
    """Return the command that would install Octave with this machine's package manager."""
    commands = {
        "apt-get": "sudo apt-get install octave",
        "dnf": "sudo dnf install octave",
        "pacman": "sudo pacman -S octave",
        "brew": "brew install octave",
        "winget": "winget install GNU.Octave",
    }
    return next((c for tool, c in commands.items() if shutil.which(tool)), "conda install -c conda-forge octave")
