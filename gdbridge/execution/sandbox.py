"""The bubblewrap command that confines one Octave or Python: what it sees, and its limits."""

import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, scratch
from gdbridge.execution.interpreter import WORKER, Interpreter, ours
from gdbridge.files import MEGABYTE
from gdbridge.languages import usage
from gdbridge.languages.outline import Language
from gdbridge.languages.program import Program

STAGED = Path("/staged")  # the worker's real folder, read-only
_PACKAGE = Path(__file__).resolve().parent.parent
_WORKER_CODE = """
    __init__.py errors.py model/__init__.py model/value.py execution/__init__.py execution/wire.py
    languages/__init__.py languages/octave/__init__.py languages/octave/lexer.py languages/octave/formulas.py
    languages/python/__init__.py languages/python/worker
""".split()  # noqa: SIM905
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/nix/store")
_NOBODY = "65534"
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_REQUIREMENTS = (
    "It takes Linux, user namespaces, and bubblewrap 0.8 or later (sudo apt-get install bubblewrap, sudo dnf install"
    " bubblewrap, or conda install -c conda-forge bubblewrap). On macOS or Windows use a Linux virtual machine or"
    " WSL 2."
)


class NoSandbox(GdbridgeError):
    """The error for a sandbox that cannot be set up. It is this machine's fault, never the confined code's."""

    def __init__(self, reason: str, remedy: str = _REQUIREMENTS) -> None:
        super().__init__(
            f"There is no sandbox to run other people's code in: {reason}. {remedy} To run the code"
            " with all your own rights instead, give --no-sandbox."
        )


def refusal(said: str) -> NoSandbox:
    """Return the error for a bubblewrap that fails with these words, naming AppArmor if that is what stops it."""
    reason = f'bubblewrap fails with "{" ".join(said.split())[:300]}"'
    is_restricted = _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1"
    if not (is_restricted and re.search(r"(?i)(uid map|loopback|namespace).*permi|permi.*namespace", said)):
        return NoSandbox(reason)
    profile = (
        f'abi <abi/4.0>, profile gdbridge-bwrap "{os.path.realpath(_tool("bwrap"))}" flags=(unconfined) {{ userns, }}'
    )
    return NoSandbox(
        f"{reason}, because AppArmor denies it user namespaces, as it does by default from Ubuntu 24.04",
        f"Allow them for bubblewrap with: echo '{profile}' | sudo tee /etc/apparmor.d/gdbridge-bwrap"
        " && sudo apparmor_parser -r /etc/apparmor.d/gdbridge-bwrap\n",
    )


@dataclass(frozen=True)
class Sandbox:
    """The limits on confined code, and the folders that are hidden from it."""

    private: tuple[Path, ...] = ()  # folders that stay hidden even if they lie within a shown one, such as /usr
    memory: int = 2048 * MEGABYTE
    space: int = 256 * MEGABYTE  # bytes in each writable folder
    processes: int = 32  # threads count too
    optimisers: bool = True  # whether Octave registers its optimisers' options, a fifth of its start-up time
    _views: dict[Interpreter | None, list[str]] = field(default_factory=dict, init=False, compare=False)

    def suited_to(self, program: Program) -> "Sandbox":
        """Return the sandbox that starts quickest and still serves this program."""
        return self if usage.may_optimise(program) else self._without_optimisers

    @cached_property
    def _without_optimisers(self) -> "Sandbox":
        return replace(self, optimisers=False)

    def command(self, language: Language, folder: Path, python: Interpreter, status_descriptor: int) -> list[str]:
        """Return the command that starts this language's worker in the sandbox.

        The command prints an empty line once the sandbox is set up. Inside it, `folder` is empty and lives in memory.
        """
        command = [_tool("bwrap"), "--info-fd", str(status_descriptor), "--die-with-parent", "--new-session"]
        command += ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"]
        command += ["--hostname", "sandbox", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        writable = ["--perms", "0777", "--size", str(self.space), "--tmpfs"]
        command += [*writable, "/tmp", *writable, "/dev/shm", *self._view_for(python if language == "python" else None)]
        command += [*_parents(folder), *writable, str(folder), "--ro-bind", str(folder), str(STAGED)]
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(folder)]
        if _is_root():
            # Linux holds root to no limit on processes. The new namespace gives each sandbox its own count.
            command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", _tool("setpriv"), "--reuid", _NOBODY]
            command += ["--regid", _NOBODY, "--clear-groups", "--inh-caps=-all", _tool("unshare"), "--user"]
        else:
            command += ["--unshare-user", "--disable-userns"]
        limits = [f"--as={self.memory}", f"--fsize={self.space}", f"--nproc={self.processes}", "--core=0"]
        program = install.direct_command() if language == "octave" else [python.binary, str(WORKER)]
        return [*command, _tool("prlimit"), *limits, "/bin/sh", "-c", 'echo; exec "$@"', "sh", *program]

    def environment(self, language: Language, folder: Path, python: Interpreter) -> dict[str, str]:
        """Return the sandbox's whole environment. None of the user's variables are passed on."""
        common = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}
        common |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
        if language == "octave":
            return common | install.environment()
        return common | {"PYTHONPATH": python.site_folders, "PYTHONHASHSEED": "0"}

    def _view_for(self, python: Interpreter | None) -> list[str]:
        """Return the mount arguments for a Python, or for Octave if there is none."""
        if python not in self._views:
            self._views[python] = self._view(list(_python_files(python))) if python else self._octave_view()
        return self._views[python]

    def _octave_view(self) -> list[str]:
        octave = self._view(list(_octave_files()))
        if not self.optimisers:
            empty = scratch.new_folder() / "PKG_ADD"
            empty.touch()
            empty.chmod(0o644)
            for script in _octave_prefix().glob("share/octave/*/m/optimization/PKG_ADD"):
                octave += ["--ro-bind", str(empty), str(script)]
        return octave

    def _view(self, needed: list[Path]) -> list[str]:
        """Return the mount arguments that show the system and the needed files, and hide the private ones.

        The outermost mounts come first, so that the innermost rule, shown or hidden, decides for each file.
        """
        hidden = [Path.home(), scratch.root(), _PACKAGE, _PACKAGE.parent / "octave", _PACKAGE.parent / "python_ref"]
        hidden += [*_site_folders(ours()), *self.private]
        hidden += [folder / "gdbridge" for folder in needed if folder.name.endswith("-packages")]
        if (_PACKAGE.parent / "pyproject.toml").exists():  # a checkout, whose tests and history hold the answers too
            hidden.append(_PACKAGE.parent)
        wanted = {path.resolve(): False for path in hidden} | dict.fromkeys([*map(Path, _SYSTEM), *needed], True)
        mounts: list[str] = []
        covers: list[str] = []
        for path in sorted(path for path in wanted if path.exists()):
            is_seen = next((wanted[parent] for parent in path.parents if parent in wanted), False)
            if wanted[path] and not is_seen:
                mounts += [*_parents(path), "--ro-bind", str(path), str(path)]
            elif is_seen and not wanted[path]:
                mounts += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
                covers += ["--remount-ro", str(path)]
        return mounts + covers


def _parents(path: Path) -> list[str]:
    """Return the arguments that create a path's parent folders. By default, only their owner could enter them."""
    return ["--perms", "0755", "--dir", str(path.parent)] if path.parent != path.parent.parent else []


def _octave_prefix() -> Path:
    return install.executable().resolve().parent.parent


def _octave_files() -> Iterator[Path]:
    executable, prefix = install.executable(), _octave_prefix()
    yield from (executable, install.DRIVER, *(prefix / part for part in ("lib", "lib64", "libexec", "share/octave")))
    yield from (prefix / "bin").glob("octave*")


def _python_files(python: Interpreter) -> Iterator[Path]:
    yield from (Path(python.binary), *(Path(python.base_prefix, part) for part in ("lib", "lib64")))
    yield from _site_folders(python)
    for part in _WORKER_CODE:
        yield _PACKAGE / part
        if part.endswith(".py"):
            yield Path(importlib.util.cache_from_source(str(_PACKAGE / part)))


def _site_folders(python: Interpreter) -> list[Path]:
    return [Path(folder) for folder in python.site_folders.split(os.pathsep) if folder]


def _tool(name: str) -> str:
    if sys.platform != "linux":
        raise NoSandbox("this is not Linux")
    # Only bubblewrap runs outside; the others must be where the sandbox sees them.
    found = shutil.which(name) if name == "bwrap" else shutil.which(name, path="/usr/bin:/bin")
    if found := found or shutil.which(Path(sys.prefix).parent / ".octave" / "bin" / name):
        return os.path.abspath(found)
    raise NoSandbox(f"{'bubblewrap' if name == 'bwrap' else f'{name} (of util-linux)'} is not installed")


@cache
def _is_root() -> bool:
    """Return whether this process is root and can switch to the user nobody.

    The root of a container that has only one user cannot, and Linux treats it as an ordinary user.
    """
    ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    return os.getuid() == 0 and any(int(start) <= int(_NOBODY) < int(start) + int(size) for start, _, size in ranges)
