"""Freezing an exercise: writing a copy that holds the reference's runs in place of its code."""

import os
from pathlib import Path

import tomlkit

from gdbridge.comparing.jobs import own_results
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.snapshots import frozen_file, gives_away, recorded_runs
from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import SUFFIX
from gdbridge.execution.session import Session
from gdbridge.exercise.catalog import read_toml
from gdbridge.exercise.definition import FORMAT, Exercise
from gdbridge.files import files_read, write_atomic
from gdbridge.options import Options

_LEFT_OUT = {"path", "octave", "python", "truth", "mistakes", "sizes"}


def freeze_exercise(exercise: Exercise, folder: Path, options: Options) -> Path:
    """Write the frozen copy into a folder, and return its exercise file. Only an earlier frozen copy is replaced."""
    target = folder / exercise.path.name
    if exercise.frozen:
        raise GdbridgeError(f"{exercise.path} is frozen already. Name the exercise that it was frozen from.")
    if os.path.lexists(target) and "frozen" not in read_toml(target):
        raise GdbridgeError(f"{target} exists, and is no frozen copy. Name another folder with --into.")
    with Session() as session, files_read() as sources:
        loaded = LoadedExercise(session, exercise, options)
        side, cases = loaded.reference, loaded.cases
        if wrong := next((result for result in own_results(loaded) if result.verdict in ("differ", "error")), None):
            raise GdbridgeError(
                f"The reference fails its own exercise, so it is not frozen. {wrong.name}: {wrong.message}"
            )
        if leak := next((c for c in cases if gives_away(c, [routine.name for routine in side.program.routines])), None):
            raise GdbridgeError(
                f"Case {leak.name} is given a function of the reference, whose code a frozen copy would give away."
            )
        entries = recorded_runs(side, cases, loaded.kinds)
        # Code that sets an input for itself is compared with that input at its default.
        defaulted = loaded.inputs.defaulted
        for held in filter(None, dict.fromkeys([*(frozenset([name]) for name in sorted(defaulted)), defaulted])):
            entries += recorded_runs(side, loaded.at_defaults(cases, held), loaded.kinds, named=False)
        origin = None if exercise.is_bundled else exercise.path
        content = frozen_file(side, entries, side.plain(cases), folder, origin, sources)
    folder.mkdir(parents=True, exist_ok=True)
    write_atomic(target.with_suffix(SUFFIX), content)
    write_atomic(target, _definition(exercise, target, [entry["name"] for entry in entries]))
    return target


def _definition(exercise: Exercise, target: Path, names: list[str]) -> str:
    """Return the exercise file with no code but the way to its port, and no inputs, which the frozen file has."""
    table = exercise.model_dump(exclude_defaults=True, exclude=_LEFT_OUT)
    table["inputs"] = {name: table.get("inputs", {}).get(name, {}) for name in exercise.input_names}
    kept = {case.name: case.model_dump(exclude_defaults=True, exclude={"inputs", "data"}) for case in exercise.cases}
    table["cases"] = [case for name, case in kept.items() if name in names] or [{"name": names[0]}]
    code = {"frozen": target.with_suffix(SUFFIX).name}
    if exercise.twin and not exercise.is_bundled:
        code["python"] = Path(os.path.relpath(exercise.code(exercise.twin), target.parent)).as_posix()
    return tomlkit.dumps({"format": FORMAT, **code, **table})
