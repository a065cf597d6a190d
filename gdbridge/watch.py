"""Waiting for the user's files to be saved."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from watchfiles import DefaultFilter, watch

from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.exercise.datafile import split_columns
from gdbridge.files import real_path
from gdbridge.languages.data_files import DATA_SUFFIXES
from gdbridge.languages.program import load
from gdbridge.languages.sources import CODE_SUFFIXES, split_spec
from gdbridge.options import Options


def sessions_on_save(reference: str, candidate: str, options: Options) -> Iterator[Session]:
    """Yield a new session at once, and another each time the files are saved.

    Each later session starts its processes while the user is still editing.
    """
    specs = {"reference": reference, "candidate": candidate}
    named = {
        real_path(file)
        for file in (split_columns(options.data or "")[0], Path(options.exercise or ""), *map(Path, options.drivers))
        if file.is_file()
    }
    files = [real_path(split_spec(spec)[0]) for spec in specs.values()]
    folders = {path.parent for path in (*files, *named) if path.parent.is_dir()}
    if not folders:
        raise GdbridgeError(f"{reference}: no such file. Check the name and the folder.")
    saves = _saves(list(folders), lambda path: path.suffix.lower() in CODE_SUFFIXES or path in named, recursive=False)
    with Session() as session:
        yield session
    while True:
        with Session() as session:
            for owner, spec in specs.items():
                with contextlib.suppress(GdbridgeError):
                    program = load(spec)[0]
                    session.worker(program.language, owner, session.python_for(program, options.python).python)
            next(saves)
            yield session


def saves_below(folders: Sequence[Path], files: Sequence[Path]) -> Iterator[bool]:
    """Yield at once, and again at each save below the folders or of the files, whether a data file has changed."""
    tops, named = [real_path(folder) for folder in folders], {real_path(file) for file in files if not file.is_dir()}

    def matters(path: Path) -> bool:
        is_inside = any(path.is_relative_to(top) for top in tops)
        return path in named or (is_inside and path.suffix.lower() in (*CODE_SUFFIXES, *DATA_SUFFIXES))

    saves = _saves([*tops, *(file for file in named if file.exists())], matters, recursive=True)
    yield False
    for changed in saves:
        yield any(path.suffix.lower() in DATA_SUFFIXES for path in changed)


def _saves(places: Sequence[Path], matters: Callable[[Path], bool], recursive: bool) -> Iterator[list[Path]]:
    """Return the saves to come. The watch is armed at once, so that none during the first round is missed."""
    usual = DefaultFilter()
    batches = watch(
        *places,
        watch_filter=lambda change, name: usual(change, name) and matters(Path(name)),
        recursive=recursive,
        step=10,
        rust_timeout=50,
        yield_on_timeout=True,
    )
    next(batches)
    return ([Path(name) for _, name in changes] for changes in batches if changes)
