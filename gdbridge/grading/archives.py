"""Unpacking untrusted zips."""

import shutil
import stat
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE

DEPTH_LIMIT = 20  # folders within folders
_CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv", "thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    """Return whether a name is one that tools leave behind, such as .git or .ipynb_checkpoints.

    The checkpoints hold stale copies of the student's work.
    """
    return name.startswith(".") or name.lower() in _CLUTTER


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@dataclass
class Allowance:
    """The limit on what may be unpacked or copied, counted over all the zips of one submission or class."""

    megabytes: int
    files: int
    _bytes_used: int = 0
    _files_used: int = 0

    def spend(self, name: str, size: int, files: int = 1) -> None:
        """Count these bytes and files against the limit. Raise GdbridgeError if they would exceed it."""
        if self._bytes_used + size > self.megabytes * MEGABYTE or self._files_used + files > self.files:
            raise GdbridgeError(
                f"{name} goes over the limit of {self.megabytes} MB or {self.files} files, unpacked."
                " Leave out what the code does not need."
            )
        self._bytes_used += size
        self._files_used += files


def unpack(archive: Path, target: Path, allowance: Allowance) -> None:
    """Extract a zip into `target`.

    Only plain files and folders are written, and only under `target`, whatever their names say.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [(member, parts) for member in opened.infolist() if (parts := _parts(member))]
            # zipfile gives no more than a member's stated size, so this sum holds even if the zip lies.
            allowance.spend(archive.name, sum(member.file_size for member, _ in members), len(members))
            target.mkdir(parents=True, exist_ok=True)
            for member, parts in members:
                _extract(opened, member, target.joinpath(*parts))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError) as error:
        shutil.rmtree(target, ignore_errors=True)
        reason = getattr(error, "strerror", None) or str(error) or "it is cut short"
        raise GdbridgeError(f"{archive.name} cannot be unpacked: {reason}. Zip the files again.") from None


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """Return the safe components of a member's path, or [] for a link or clutter, which is not extracted."""
    parts = [part.replace(":", "_") for part in member.filename.replace("\\", "/").split("/") if part.strip(". ")]
    return [] if stat.S_ISLNK(member.external_attr >> 16) or any(map(is_clutter, parts)) else parts


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    if len(_parts(member)) > DEPTH_LIMIT:
        raise ValueError(f"its folders go more than {DEPTH_LIMIT} deep")
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
        return
    if member.flag_bits & 1:
        raise ValueError("it has a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others may use unbounded memory
        raise ValueError("it is not compressed by the usual method, deflate")
    path.parent.mkdir(parents=True, exist_ok=True)
    with opened.open(member) as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
