"""The code files of a course's folder, as a last resort for helpers that code does not find by itself.

A course often relies on a path that was set up elsewhere: by its main script, a MATLAB project, or `pip install -e`.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.machinery import PathFinder
from itertools import takewhile
from pathlib import Path

from gdbridge.files import read_text
from gdbridge.languages.outline import Language, Source


class Library:
    """The files below some folders, by the names that call or import them.

    `is_built_in` says whether Octave has a function of some name itself. Such a name is never taken from here.
    """

    def __init__(self, files: Mapping[Path, Iterable[Path]], is_built_in: Callable[[str], bool] | None = None) -> None:
        self._roots, self._is_built_in = [os.path.abspath(root) for root in files], is_built_in
        self._files: dict[tuple[Language, str], dict[Path, None]] = defaultdict(dict)
        for root, own in zip(self._roots, files.values(), strict=True):
            for file in (Path(os.path.abspath(file)) for file in own):
                for key in self._keys(file, Path(root)):
                    self._files[key][file] = None

    @classmethod
    def around(cls, files: Iterable[Path]) -> "Library":
        """Return the library of the code files that lie beside these."""
        folders = {Path(os.path.abspath(file.parent)) for file in files if file.parent.is_dir()}
        return cls({folder: [each for each in folder.iterdir() if each.suffix] for folder in sorted(folders)})

    @staticmethod
    def _keys(file: Path, root: Path) -> Iterator[tuple[Language, str]]:
        *folders, stem = root.name, *file.relative_to(root).with_suffix("").parts
        if file.suffix == ".py":
            parts = folders if stem == "__init__" else [*folders, stem]
            yield from (("python", ".".join(parts[start:])) for start in range(len(parts)))
        elif file.suffix in (".m", ".mlx") and folders[-1] != "private" and not folders[-1].startswith("@"):
            packages = list(takewhile(lambda folder: folder.startswith("+"), reversed(folders)))
            yield "octave", ".".join([*(package[1:] for package in reversed(packages)), stem])

    def find(self, name: str, user: Source) -> Path | None:
        """Return the file of this name that is nearest to the code which uses it, or None if there is any doubt."""
        files = self._files.get((user.language, name))
        if not files or self._is_taken(name, user.language):
            return None
        home = os.path.abspath(user.path.parent)
        shared = {file: len(os.path.commonpath([home, file])) for file in files}
        nearest = [file for file in files if shared[file] == max(shared.values())]
        return nearest[0] if len(nearest) == 1 or len(set(map(read_text, nearest))) == 1 else None

    def _is_taken(self, name: str, language: Language) -> bool:
        """Return whether a name is that of a library. One at the top of a Python course comes first all the same."""
        if language == "octave":
            return bool(self._is_built_in and self._is_built_in(name))
        package = name.partition(".")[0]
        is_at_top = package in map(os.path.basename, self._roots) or PathFinder.find_spec(package, self._roots)
        return package in sys.stdlib_module_names or bool(not is_at_top and PathFinder.find_spec(package))
