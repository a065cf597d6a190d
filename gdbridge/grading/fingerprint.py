"""A digest of all that grades depend on, other than the submissions."""

import hashlib
import os
import shutil
from dataclasses import fields
from importlib.metadata import version

from gdbridge.comparing.fitting import own_program
from gdbridge.execution import install, scratch, wire
from gdbridge.execution.frozen import file_digest
from gdbridge.execution.interpreter import interpreter_at
from gdbridge.grading.marker import Marker
from gdbridge.grading.submission import Submission
from gdbridge.languages.data_files import DEPTH, copy_data
from gdbridge.languages.program import Program


def fingerprint(marker: Marker) -> str:
    """Return a digest of the options, versions, exercises and cases. A stored grade is valid only while it holds."""
    rules = marker.rules
    # --set and --data count through the cases that they make.
    names = [field.name for field in fields(rules.options) if field.name not in ("progress", "inputs", "data")]
    parts: list[object] = [getattr(rules.options, name) for name in names]
    python = interpreter_at(str(rules.options.python))
    # Installing a package changes its folder's time, and may turn a failed submission into a right one.
    parts += [python, [os.stat(folder).st_mtime_ns for folder in python.site_folders.split(os.pathsep) if folder]]
    parts += [version("gdbridge"), install.executable().resolve(), rules.memory, bool(rules.sandbox)]
    for loaded in marker.exercises:
        exercise = loaded.exercise
        parts.append(exercise.model_dump_json(exclude={"path"}))
        parts += [file_digest(exercise.code(exercise.frozen))] if exercise.frozen else []
        for spec in filter(None, (exercise.octave, exercise.python, exercise.truth) * (not exercise.frozen)):
            program = own_program(exercise, spec)
            parts += [source.text for source in (program.source, *program.helpers.values())]
            parts.append(_data_digest(program))
        parts += [wire.digest(case.inputs) for case in loaded.cases]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _data_digest(program: Program) -> str:
    """Return a digest of the data files that are copied beside the program when it runs."""
    base = scratch.new_folder()
    try:
        copy_data(program, base.joinpath(*["work"] * DEPTH))
        return Submission("", {"": base}).digest()
    finally:
        shutil.rmtree(base, ignore_errors=True)
