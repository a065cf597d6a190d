"""Reading and writing users' files."""

import contextlib
import errno
import math
import os
import stat
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from gdbridge.errors import GdbridgeError

MEGABYTE = 1 << 20
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "latin_1"]
_read: set[str] = set()
_collectors: list[set[Path]] = []


def real_path(path: Path) -> Path:
    """Return a path with its links followed. A loop of links is left for opening the file to report."""
    return Path(os.path.realpath(path))


def mark_read(path: Path) -> None:
    """Note that a file is one of this process's inputs."""
    _read.add(os.path.realpath(path))
    for found in _collectors:
        found.add(Path(os.path.abspath(path)))


@contextlib.contextmanager
def files_read() -> Iterator[set[Path]]:
    """Yield a set that gains each file which is read until the block ends."""
    _collectors.append(set())
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def was_read(path: Path) -> bool:
    return any(os.path.exists(other) and path.samefile(other) for other in list(_read))


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the content of a regular file of at most `limit` bytes."""
    try:
        if not path.is_file():
            raise GdbridgeError(f"{path}: no such file. Check the name and the folder.")
        mark_read(path)
        if path.stat().st_size > limit:
            raise GdbridgeError(f"{path} is over the limit of {limit // MEGABYTE} MB for a file of its kind.")
        return path.read_bytes()
    except OSError as error:
        raise GdbridgeError(f"{path!s:.200} cannot be read: {error.strerror}.") from None


def read_text(path: Path, limit: int = 50 * MEGABYTE) -> str:
    """Return the text of a file in any encoding, with plain line ends."""
    return decode(read_bytes(path, limit))[0].replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> tuple[str, str]:
    """Return the text and its encoding: the first of ENCODINGS that fits, since guessing misreads short files."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding))
    return str(match), match.encoding


def write_atomic(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Replace a file whole or not at all, keeping its permissions, its owner and its links. A read-only one stays."""
    target = real_path(path)
    pieces = [content] if isinstance(content, str | bytes) else content

    def fill(destination: Path) -> None:
        with destination.open("wb") as file:
            file.writelines(piece.encode(errors="replace") if isinstance(piece, str) else piece for piece in pieces)

    draft = target.with_name(f".gdbridge-{uuid.uuid4().hex}")
    try:
        old = path.stat() if os.path.lexists(target) or path.exists() else None
        if old and not stat.S_ISREG(old.st_mode):  # a device or pipe is written to, never replaced
            fill(path)
            return
        if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise GdbridgeError(f"{path} is read-only, and is left as it is. Make it writable first.")
        fill(draft)
        if old is None or _can_stand_in(draft, old):
            os.replace(draft, target)
        else:
            _write_through(draft, target)
    except OSError as error:
        raise GdbridgeError(f"{path!s:.200} cannot be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _can_stand_in(draft: Path, old: os.stat_result) -> bool:
    """Give a draft the old file's owner and permissions, and return whether it can then take that file's place."""
    new = draft.stat()
    try:
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
    except PermissionError:
        return False
    draft.chmod(stat.S_IMODE(old.st_mode))
    return old.st_nlink == 1


def _write_through(draft: Path, target: Path) -> None:
    """Copy a finished draft into the file itself, which alone keeps hard links and another's ownership.

    If that is interrupted, the old content is put back.
    """
    before, after = target.read_bytes(), draft.read_bytes()
    with target.open("r+b", buffering=0) as file:
        try:
            if file.write(after) < len(after):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except BaseException:
            file.seek(0)
            file.write(before)
            raise
        finally:
            file.truncate()
