"""One student's files, and a private copy of them to work on."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.grading.archives import DEPTH_LIMIT, Allowance, is_clutter, is_zip, unpack
from gdbridge.languages.sources import CODE_SUFFIXES

MEGABYTE_LIMIT = 200
FILE_LIMIT = 5000
_ZIP_DEPTH = 4  # zips within zips


@dataclass(frozen=True)
class Submission:
    name: str
    parts: Mapping[str, Path]  # what was handed in, by its name in the copy; "" is the copy's top folder

    def digest(self) -> str:
        """Return a digest of the names and contents of the files. Their dates and location do not affect it."""
        whole = hashlib.sha256()
        problems: list[str] = []
        for name, path in self._files(Allowance(MEGABYTE_LIMIT, FILE_LIMIT), problems):
            with path.open("rb") as file:
                whole.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
        whole.update(ascii(problems).encode())
        return whole.hexdigest()

    def copy_to(self, folder: Path) -> list[str]:
        """Copy the files into `folder` and unpack their zips. Return messages that say what was left out, and why.

        The copy holds no links and none of the other students' files.
        """
        allowance = Allowance(MEGABYTE_LIMIT, FILE_LIMIT)
        problems: list[str] = []
        zips = []
        for name, path in self._files(allowance, problems):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
            zips += [(folder / name, 1)] * is_zip(folder / name)
        for archive, depth in zips:
            target = archive.with_suffix("")
            while target.exists():
                target = target.with_name(f"{target.name}_zip")
            try:
                if depth > _ZIP_DEPTH:
                    raise GdbridgeError(f"{archive.name} lies within {_ZIP_DEPTH} other zips. Hand in one plain zip.")
                unpack(archive, target, allowance)
                zips += [(inner, depth + 1) for inner in sorted(target.rglob("*")) if is_zip(inner)]
            except GdbridgeError as error:
                problems.append(str(error))
        return list(dict.fromkeys(problems))[:5]

    def _files(self, allowance: Allowance, problems: list[str]) -> Iterator[tuple[Path, Path]]:
        """Yield each file's name in the copy and its real path. Say in `problems` which files are left out."""
        found = [pair for name, part in self.parts.items() for pair in _walk(part, Path(name), part, problems)]
        # Code comes first, so that the limit leaves out a large video rather than the code.
        for name, path in sorted(found, key=lambda pair: pair[0].suffix.lower() not in CODE_SUFFIXES):
            try:
                allowance.spend(str(name), path.stat().st_size)
                yield name, path
            except GdbridgeError as error:
                problems.append(str(error))


def _walk(path: Path, name: Path, root: Path, problems: list[str]) -> Iterator[tuple[Path, Path]]:
    if path.is_symlink() and not (os.path.isfile(path) and path.resolve().is_relative_to(root)):
        problems.append(f"{name} is a link that leads to no file of the submission, so it is not followed.")
    elif path.is_file():
        yield name, path
    elif len(name.parts) >= DEPTH_LIMIT:
        problems.append(f"Folders more than {DEPTH_LIMIT} deep are not searched.")
    elif path.is_dir():
        for entry in entries(path):
            yield from _walk(entry, name / entry.name, root, problems)


def entries(folder: Path) -> list[Path]:
    """Return the folder's entries in order, without hidden files and other clutter."""
    return sorted(entry for entry in folder.iterdir() if not is_clutter(entry.name))
