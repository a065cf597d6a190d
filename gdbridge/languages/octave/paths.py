"""Finding the files that Octave code calls, as Octave does: in `private`, the current folder and the load path."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.parse import routines
from gdbridge.languages.outline import Source, walk

_FOLDER_LIMIT = 2000  # of one genpath
_SUFFIXES = (".m", ".mlx")


class LoadPath:
    """The folders that one program can reach. They grow as each of its files is read."""

    def __init__(self, home: Path, may_read: Callable[[Path], bool]) -> None:
        self._home, self._may_read = home, may_read
        self._added: list[Path] = []
        self._listing = cache(self._list)
        self._wanted: dict[str, Path] = {}  # each name that has no file yet, with the folder of the first that uses it

    def files_called(self, source: Source) -> Iterator[tuple[str, Path]]:
        """Yield each file that a source may call, with where it is staged, such as `cost` or `+ml/cost`."""
        self._added[:0] = _Folders(source, self._home).added()[::-1]
        self._wanted = dict.fromkeys(sorted(_called_names(source)), source.path.parent) | self._wanted
        for name, caller in list(self._wanted.items()):
            folders = [caller / "private", *[caller] * (caller.name == "private"), self._home, *self._added]
            if found := next(filter(None, (self._find(folder, name) for folder in folders)), None):
                del self._wanted[name]
                yield from found

    def _list(self, folder: Path) -> frozenset[str]:
        """Return the names in a folder. Unlike a test for a file, this tells F.m from f.m on any disk."""
        is_open = os.path.isdir(folder) and os.access(folder, os.R_OK) and self._may_read(folder)
        return frozenset(os.listdir(folder) if is_open else ())

    def _find(self, folder: Path, name: str) -> list[tuple[str, Path]]:
        *packages, last = name.split(".")
        prefix = "".join(f"+{package}/" for package in packages)
        names = self._listing(folder / prefix)
        if f"@{last}" in names:
            inside = f"{prefix}@{last}/"
            files = [part + n for part in (inside, f"{inside}private/") for n in sorted(self._listing(folder / part))]
        else:
            files = [prefix + last + suffix for suffix in _SUFFIXES if last + suffix in names][:1]
        paths = ((os.path.splitext(file), folder / file) for file in files)
        return [(stem, path) for (stem, suffix), path in paths if suffix in _SUFFIXES and os.path.isfile(path)]


def _called_names(source: Source) -> set[str]:
    """Return the names that may be functions or scripts in other files."""
    found = routines(source)
    names: set[str] = set()
    for routine in found:
        # A variable can share a function's name, as in cost = cost(x).
        called = {name for statement in walk(routine.body) for name in statement.indexed} - set(routine.parameters)
        names |= routine.mentions - (routine.variables - called)
    # A class needs its superclasses, and what its defaults call.
    names |= {
        s.name_of(n)
        for top in parse(source.text).body[:1]
        if isinstance(top, s.Block) and top.keyword == "classdef"
        for n in s.descendants(top)
    }
    return names - {"", *(routine.name for routine in found[1:])}


class _Folders:
    """Works out the folders that a file gives to addpath, path, cd and run, without running it."""

    def __init__(self, source: Source, home: Path) -> None:
        self.file, self.home = source.path.absolute(), home
        self.nodes = list(s.descendants(*parse(source.text).body))
        self.variables: dict[str, str | None] = {}

    def added(self) -> list[Path]:
        """Return the folders in the order in which they are added. One that is unclear stands for all below home."""
        found: list[Path] = []
        for node in self.nodes:
            if isinstance(node, s.Assignment):
                self.variables |= {
                    s.name_of(target): self._text(node.value) for target in s.targets_of(node.target)[:1]
                }
            elif (name := s.callee(node)) in ("addpath", "path", "cd", "run", "source") and name not in self.variables:
                for argument in s.arguments_of(node):
                    text = self._text(argument)
                    text = _genpath(self.home) if text is None and name == "addpath" else text or ""
                    folders = (self.home / part.replace("\\", "/") for part in text.split(os.pathsep) if part)
                    found += [folder.parent if name in ("run", "source") else folder for folder in folders]
        return [Path(os.path.normpath(folder)) for folder in found if "\0" not in str(folder)]

    def _text(self, node: s.Node) -> str | None:
        node = s.bare(node)
        if isinstance(node, s.Text):
            return node.value
        name = s.callee(node) or s.name_of(node)
        if isinstance(node, s.Name) and name in self.variables:
            return self.variables[name]
        joins = isinstance(node, s.Matrix) or (isinstance(node, s.Binary) and node.operator == "+")
        texts = [self._text(part) for part in (s.children(node) if joins else s.arguments_of(node))]
        parts = [text for text in texts if text is not None]
        function = self._functions().get("strcat" if joins else name)
        return function(parts) if function and len(parts) == len(texts) else None

    def _functions(self) -> Mapping[str, Callable[[list[str]], str]]:
        return {
            "strcat": "".join,
            "fullfile": lambda parts: "/".join(filter(None, parts)),
            "fileparts": lambda parts: os.path.dirname("".join(parts)),
            "genpath": lambda parts: _genpath(self.home / "".join(parts).replace("\\", "/")),
            "mfilename": lambda parts: str(self.file.with_suffix("")) if parts else self.file.stem,
            "which": lambda parts: str(self.file.with_name("_")),
            "pwd": lambda _: str(self.home.absolute()),
            "filesep": lambda _: "/",
            "pathsep": lambda _: os.pathsep,
        }


def _genpath(top: Path) -> str:
    """Return a folder and those below it, less private, package, class and hidden ones. The first wins, so is last."""

    def folders() -> Iterator[str]:
        for folder, inner, _ in os.walk(top.absolute()) if "\0" not in str(top) else ():
            inner[:] = sorted(name for name in inner if name[0] not in ".+@" and name != "private")
            yield folder

    return os.pathsep.join(reversed(list(islice(folders(), _FOLDER_LIMIT))))
