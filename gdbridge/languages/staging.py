"""Writing a runnable copy of a program, in either language."""

from pathlib import Path

from gdbridge.languages.data_files import copy_data
from gdbridge.languages.octave import stage as octave
from gdbridge.languages.octave.layout import working_folder
from gdbridge.languages.outline import Recording, Staged
from gdbridge.languages.program import Program
from gdbridge.languages.python import stage as python

OCTAVE_SCRIPT = octave.SCRIPT  # the function that a staged Octave script becomes; its lines are one further down
PYTHON_ENTRY = python.ENTRY  # the module that a staged Python program becomes


def stage(program: Program, folder: Path, recording: Recording, supplied: frozenset[str] = frozenset()) -> Staged:
    """Write a program and its data into a folder. The globals in `supplied` will be set from outside."""
    copy_data(program, working_folder(program, folder))
    return (octave.stage if program.language == "octave" else python.stage)(program, folder, recording, supplied)
