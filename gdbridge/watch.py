"""Fresh sessions, one each time the user's files are saved."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from watchfiles import watch

from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.exercise.datafile import split_columns
from gdbridge.files import real_path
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
        for file in (split_columns(options.data or "")[0], Path(options.exercise or ""))
        if file.is_file()
    }
    files = [real_path(split_spec(spec)[0]) for spec in specs.values()]
    folders = {path.parent for path in (*files, *named) if path.parent.is_dir()}
    if not folders:
        raise GdbridgeError(f"{reference}: no such file. Check the name and the folder.")
    # Time-outs are yielded so that the watch is armed before the first round, and no save during it is missed.
    saves = watch(
        *folders,
        watch_filter=lambda _, name: Path(name).suffix.lower() in CODE_SUFFIXES or Path(name) in named,
        recursive=False,
        step=10,
        rust_timeout=50,
        yield_on_timeout=True,
    )
    next(saves)
    with Session() as session:
        yield session
    while True:
        with Session() as session:
            for owner, spec in specs.items():
                with contextlib.suppress(GdbridgeError):
                    program = load(spec)[0]
                    session.worker(program.language, owner, session.python_for(program, options.python).python)
            next(changes for changes in saves if changes)
            yield session
