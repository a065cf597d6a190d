"""The one temporary folder of this process."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from gdbridge.execution.processes import DETACHED

# A helper process runs this to remove the folder. Its input ends when this process does, even by SIGKILL.
# It then waits briefly, so that the workers end first.
_CLEANER = "import sys; sys.stdin.read(); import shutil, time; time.sleep(0.5); shutil.rmtree(sys.argv[1], True)"


@cache
def root() -> Path:
    """Return this process's temporary folder, which is made on first use and removed at exit, even after a kill."""
    folder = Path(tempfile.mkdtemp(prefix="gdbridge-")).resolve()
    cleaner = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **DETACHED,
    )

    @atexit.register
    def remove() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        with cleaner:
            cleaner.kill()

    return folder


def new_folder(parent: Path | None = None) -> Path:
    return Path(tempfile.mkdtemp(dir=parent or root()))
