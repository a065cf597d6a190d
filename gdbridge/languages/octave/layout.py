"""Where a staged copy of Octave code lies.

Code that may change the current folder or the load path is staged in a mirror: each of the user's folders is copied
under its full path, below the scratch folder. Octave's own `cd`, `addpath` and `rmpath` then choose among the files.
Other code needs only its own folder, which is the scratch folder itself.
"""

import os
from collections import Counter
from pathlib import Path

from gdbridge.languages.data_files import DEPTH
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.paths import name_at
from gdbridge.languages.octave.spelling import quoted
from gdbridge.languages.outline import Staged
from gdbridge.languages.program import Program

_LAYOUT = "gdbridge_layout"


def staged_path(program: Program, folder: Path, path: str | Path) -> Path:
    """Return the copy of a path, which may be relative to the program's own folder."""
    if not program.changes_path:
        return Path(os.path.normpath(folder / path))
    original = Path(os.path.abspath(program.source.path.parent / path))
    return folder.joinpath(original.drive.replace(":", "").lstrip("\\/"), *original.parts[1:])


def working_folder(program: Program, folder: Path) -> Path:
    """Return the folder in which a staged program starts."""
    return staged_path(program, folder, ".")


def make_folders(program: Program, folder: Path) -> None:
    """Make empty copies of the user's folders that the code may reach or names, so that it can use them."""
    files = program.source, *program.helpers.values()
    nodes = (node for file in files for node in s.descendants(*parse(file.text).body))
    texts = {node.value for node in nodes if isinstance(node, s.Text) and "\0" not in node.value}
    named: list[str | Path] = [name for text in texts for name in (text, os.path.dirname(text)) if name]
    for name in [*named, *program.reach.folders] if program.changes_path else named:
        original, copy = program.source.path.parent / name, staged_path(program, folder, name)
        if os.path.isdir(original) and program.may_read(original) and copy.is_relative_to(folder.parents[DEPTH - 1]):
            copy.mkdir(parents=True, exist_ok=True)


def layout_function(program: Program, folder: Path) -> dict[str, str]:
    """Return the function that tells gdbridge_folder.m about the mirror, as its name and its text."""
    names = program.reach.names - program.shared_functions if program.confined_to is None else set()
    entries = {
        entry
        for first, dot, _ in (name.partition(".") for name in names)
        for entry in ([f"+{first}"] if dot else [f"{first}.m", f"{first}.mlx", f"@{first}"])
    }
    searched = (str(staged_path(program, folder, each)) for each in program.reach.folders)
    lines = [
        f"function [root, searched, wanted] = {_LAYOUT}()",
        f"root = {quoted(str(folder))};",
        f"searched = {{{', '.join(map(quoted, searched))}}};",
        f"wanted = {{{', '.join(map(quoted, sorted(entries)))}}};",
        "end",
    ]
    return {_LAYOUT: "\n".join(lines)}


def starting_state(program: Program, folder: Path, staged: Staged) -> dict[str, str]:
    """Return what the driver starts each case from: the folder, the path, and the functions to forget."""
    borrowed = (staged_path(program, folder, each) for each in program.reach.borrowed)
    added = [folder, *_presumed(program, folder), *borrowed] if program.changes_path else []
    # Octave cannot forget a private function by its name. With no names, it forgets all.
    forgets_all = any("private" in place.split("/") and "persistent" in s.text for place, s in staged.origins.items())
    names = [] if forgets_all else [*map(name_at, staged.origins), _LAYOUT]
    return {
        "folder": str(working_folder(program, folder)),
        "path": os.pathsep.join(map(str, added)),
        "staged": " ".join(dict.fromkeys(names)),
    }


def _presumed(program: Program, folder: Path) -> list[Path]:
    """Return the folders that are on the path from the start, for a function that is called without its file's start.

    That start may set the path up. It is not run, so a folder counts only if no helper in it has a namesake.
    """
    if program.is_script or program.is_function_file:
        return []
    counts = Counter(map(name_at, program.helpers))
    is_clear: dict[Path, bool] = {}
    for place in program.helpers:
        top = staged_path(program, folder, place).parent
        while top.name.startswith(("+", "@")) or top.name == "private":
            top = top.parent
        is_clear[top] = is_clear.get(top, True) and counts[name_at(place)] == 1
    return [top for top, clear in is_clear.items() if clear]
