"""What can be simulated of Windows, macOS and Ubuntu."""

import os
import shlex
import shutil
import sys

import pytest

from gdbridge import doctor
from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, sandbox
from gdbridge.execution.environments import named_executable
from gdbridge.execution.processes import command_line
from support import cli


@pytest.fixture
def program(write):
    def make(name, text=""):
        path = write(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    return make


@pytest.fixture
def without_octave(monkeypatch, tmp_path):
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "venv"))
    # The real one calls into Windows once sys.platform says so.
    monkeypatch.setattr(shutil, "which", lambda name: name if os.path.isfile(name) else None)


def test_an_octave_in_a_folder_with_spaces_starts_and_needs_no_quotes(program, write, tmp_path, monkeypatch):
    settings = [f"{name}={value}" for name, value in install.environment().items()]
    real = shlex.join(["env", *settings, str(install.executable())])
    octave = program("Program Files (x86)/Ann's Octave/octave-cli", f'touch {tmp_path}/ran; exec {real} "$@"')
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(octave))
    environment = install.oct2py_environment()
    # On Windows, octave_kernel joins the words again as for POSIX, and metakernel splits them as for Windows.
    name = shlex.split(shlex.join(shlex.split(environment["OCTAVE_EXECUTABLE"])), posix=False)[0]
    assert shutil.which(name, path=environment["PATH"]) == str(octave)
    file = write("f.m", "function y = f(x)\n  y = x;\nend\n")
    assert cli("compare", file, file, "--set", "x=1").returncode == 0
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("system", "variable", "place"),
    [
        ("win32", "PROGRAMFILES", "GNU Octave/Octave-{}/mingw64/bin/octave-cli.exe"),
        ("win32", "LOCALAPPDATA", "Programs/GNU Octave/Octave-{}/mingw64/bin/octave-cli.exe"),
        ("darwin", "HOME", "Applications/Octave-{}.app/Contents/Resources/usr/bin/octave-cli"),
    ],
)
def test_the_newest_installed_octave_is_found(without_octave, program, tmp_path, monkeypatch, system, variable, place):
    _, newest = (program(place.format(version)) for version in ("9.4.0", "10.3.0"))
    monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(sys, "platform", system)
    assert install.executable() == newest


def test_windows_gets_its_own_advice_and_quoting(without_octave, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(GdbridgeError, match=r"with: winget install GNU\.Octave, or the installer"):
        install.executable()
    assert command_line([r"C:\My Work\python.exe", "-m", "pip"]) == r'"C:\My Work\python.exe" -m pip'


@pytest.mark.parametrize("name", ["Scripts/python.exe", "python.exe"])
def test_the_python_of_a_windows_environment_is_found(program, tmp_path, name):
    expected = program(f"env/{name}")
    assert named_executable(tmp_path / "env") == str(expected)


@pytest.mark.parametrize(
    ("switch", "said", "is_named"),
    [
        ("1", "setting up uid map: Permission denied", True),
        ("1", "loopback: Failed RTM_NEWADDR: Operation not permitted", True),
        ("1", "Unknown option --size", False),
        ("0", "setting up uid map: Permission denied", False),
    ],
)
def test_doctor_names_apparmor_if_it_stops_the_sandbox(program, write, monkeypatch, switch, said, is_named):
    bwrap = program("bin/bwrap", f"echo 'bwrap: {said}' >&2; exit 1")
    monkeypatch.setenv("PATH", f"{bwrap.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(sandbox, "_APPARMOR_SWITCH", write("switch", f"{switch}\n"))
    *_, (healthy, text) = doctor.findings(None)
    assert healthy is None and said in text
    assert ("AppArmor" in text) == (f'"{bwrap}" flags=(unconfined) {{ userns, }}' in text) == is_named
