"""Freezing a course: writing a copy of its project file that holds the reference's runs in place of its folder."""

import os
import re
from pathlib import Path

import tomlkit

from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import SUFFIX
from gdbridge.exercise.catalog import read_toml
from gdbridge.files import write_atomic
from gdbridge.folders.job import Course, Round, listing
from gdbridge.folders.project import FORMAT, relative
from gdbridge.folders.work import stored
from gdbridge.options import Options


def freeze_project(path: Path, folder: Path, options: Options) -> tuple[Path, list[str]]:
    """Write the frozen copy into a folder. Return its project file, and why any function could not be frozen."""
    target = folder / path.name
    if "reference" not in read_toml(path):
        raise GdbridgeError(f"{path} is frozen already. Name the project file that it was frozen from.")
    if os.path.lexists(target) and not ("pairs" in (old := read_toml(target)) and "reference" not in old):
        raise GdbridgeError(f"{target} exists, and is no frozen copy. Name another folder with --into.")
    pairs, reasons = {}, []
    with Course(path, None, options) as course:
        round_ = Round(course, options.progress)
        answers = round_.compare(freeze_into=folder)
        folder.mkdir(parents=True, exist_ok=True)
        for number, (key, each) in enumerate(round_.planned.items(), 1):
            table = pairs[key] = each.entry.model_dump(exclude_defaults=True, exclude={"cases", "recorded"})
            answer = answers.get(key)
            if answer and not isinstance(answer, str) and answer.frozen:
                table["frozen"] = f"{path.stem}-{number}-{re.sub(r'[^A-Za-z0-9]', '_', each.name)}{SUFFIX}"
                write_atomic(folder / table["frozen"], stored(answer.frozen))
            elif not each.entry.skip:
                why = answer if isinstance(answer, str) else each.pairing.error or each.pairing.doubt
                reasons.append(f"{key} is not frozen. {why or 'It has no inputs.'}")
    head = {"format": FORMAT, "candidate": relative(round_.trees[1].root, folder), "accept": round_.accepted}
    write_atomic(
        target, tomlkit.dumps({**head, "origin": relative(path, folder), "listing": listing(path), "pairs": pairs})
    )
    return target, reasons
