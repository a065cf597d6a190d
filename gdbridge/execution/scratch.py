"""The one temporary folder of this process."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

# Its input ends when this process does, even by SIGKILL. The wait lets the workers end first.
_JANITOR = "import sys; sys.stdin.read(); import shutil, time; time.sleep(0.5); shutil.rmtree(sys.argv[1], True)"


@cache
def root() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="gdbridge-")).resolve()
    janitor = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _JANITOR, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

    @atexit.register
    def remove() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        with janitor:
            janitor.kill()

    return folder


def new_folder(parent: Path | None = None) -> Path:
    return Path(tempfile.mkdtemp(dir=parent or root()))
