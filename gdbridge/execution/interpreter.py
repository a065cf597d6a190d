"""A Python that can run the worker: ours, or one of the user's."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution import interpreter_facts, scratch
from gdbridge.execution.processes import command_line

WORKER = Path(__file__).resolve().parent.parent / "languages" / "python" / "worker" / "__main__.py"
_OLDEST_PYTHON, _OLDEST_NUMPY = "3.9", "1.21"
_START_LIMIT = 30  # seconds
# The packages whose names differ from those of their modules.
_PIP_NAMES = {"sklearn": "scikit-learn", "skimage": "scikit-image", "cv2": "opencv-python", "PIL": "pillow"}
_PIP_NAMES |= {"yaml": "pyyaml", "bs4": "beautifulsoup4", "dateutil": "python-dateutil", "pywt": "pywavelets"}
_PIP_NAMES |= {"Bio": "biopython", "serial": "pyserial", "skopt": "scikit-optimize", "umap": "umap-learn"}
_CONDA_NAMES = _PIP_NAMES | {"cv2": "opencv", "torch": "pytorch"}


@dataclass(frozen=True)
class Interpreter:
    """A Python with its environment. `executable` is how the user reaches it, and `binary` the file behind that."""

    executable: str
    version: str
    numpy: str
    binary: str
    prefix: str
    base_prefix: str
    site_folders: str  # joined as in PYTHONPATH
    has_pip: bool
    is_managed: bool  # it belongs to the system's package manager, so pip refuses to install into it

    def __str__(self) -> str:
        return f"Python {self.version} with NumPy {self.numpy}, at {self.executable}"

    def install_command(self, module: str) -> str:
        """Return the command that installs a module's package for this Python."""
        package, prefix = _PIP_NAMES.get(module, module), Path(self.prefix)
        settings = prefix / "pyvenv.cfg"
        pip = command_line([self.executable, "-m", "pip", "install", package])
        if (prefix / "conda-meta").is_dir() and not self.has_pip:
            return command_line(
                ["conda", "install", "-p", self.prefix, "-c", "conda-forge", _CONDA_NAMES.get(module, module)]
            )
        if self.is_managed:
            create = command_line([self.executable, "-m", "venv", "--system-site-packages", ".venv"])
            return f"{create} && .venv/bin/python -m pip install {package} (then give --python .venv)"
        if self.has_pip:
            return pip
        if settings.is_file() and re.search(rb"(?m)^uv *=", settings.read_bytes()):
            return command_line(["uv", "pip", "install", "--python", self.executable, package])
        return f"{command_line([self.executable, '-m', 'ensurepip'])} && {pip}"


class Unusable(GdbridgeError):
    """The error for a Python that cannot run the worker."""


@cache
def ours() -> Interpreter:
    """Return the Python that runs gdbridge."""
    return Interpreter(sys.executable, **interpreter_facts.facts())


@cache
def interpreter_at(executable: str) -> Interpreter:
    """Return the Python at an absolute path. Raise Unusable, with the remedy, if it cannot run the worker."""
    if executable == sys.executable:
        return ours()
    found = _asked(executable)
    if _numbers(found.version) < _numbers(_OLDEST_PYTHON):
        raise Unusable(f"{executable} is Python {found.version}, and {_OLDEST_PYTHON} or later is needed.")
    if _numbers(found.numpy) < _numbers(_OLDEST_NUMPY):
        has, wanted = (f"only NumPy {found.numpy}", f"numpy>={_OLDEST_NUMPY}") if found.numpy else ("no NumPy", "numpy")
        raise Unusable(f"{executable} has {has}. Install it with: {found.install_command(wanted)}")
    return ours() if (found.prefix, found.binary) == (ours().prefix, ours().binary) else found


def _asked(executable: str) -> Interpreter:
    """Return what a program says of itself. It runs in an empty folder, where no numpy.py of the user's is found."""
    command = [executable, "-c", Path(interpreter_facts.__file__).read_text()]
    try:
        done = subprocess.run(
            command, cwd=scratch.new_folder(), stdin=subprocess.DEVNULL, capture_output=True, timeout=_START_LIMIT
        )
        return Interpreter(executable, **json.loads(done.stdout.splitlines()[-1]))
    except OSError as error:
        reason = str(error.strerror)
    except subprocess.TimeoutExpired:
        reason = f"no answer in {_START_LIMIT} s"
    except (ValueError, IndexError, TypeError):
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200] or "no answer"
    raise Unusable(
        f"{executable} does not run as Python {_OLDEST_PYTHON} or later with NumPy ({reason})."
        " Make its environment again, or name another with --python."
    )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
