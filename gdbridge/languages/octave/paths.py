"""Finding every file that Octave code could call. Which of them it does call is left to Octave, as the code runs.

A file's place is its path from the program's own folder, less the suffix: `cost`, `../lib/cost` or `+ml/cost`.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice, product, takewhile
from pathlib import Path

from gdbridge.languages.library import Library
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.parse import routines
from gdbridge.languages.outline import Source, walk

_FOLDER_LIMIT = 2000  # of one genpath, and of the values of one expression
_SUFFIXES = (".m", ".mlx")
_ENTERING = ("cd", "chdir", "run")
PATH_FUNCTIONS = frozenset({*_ENTERING, "source", "addpath", "rmpath", "genpath", "path", "restoredefaultpath"})


def name_at(place: str) -> str:
    """Return the name that calls the file at a place, such as `ml.cost`. A method gets its class's folder in front."""
    *folders, stem = place.split("/")
    owners = list(takewhile(lambda folder: folder.startswith(("+", "@")), reversed(folders)))[::-1]
    return ".".join([*(owner.removeprefix("+") for owner in owners if owner != f"@{stem}"), stem])


class Reach:
    """The folders that one program may enter or put on its path. They grow as each of its files is read."""

    def __init__(self, home: Path, may_read: Callable[[Path], bool], library: Library | None) -> None:
        self._home, self._may_read, self._library = home, may_read, library
        self._listing = cache(self._list)
        self._current = {Path(os.path.abspath(home)): None}  # each that may be the current folder
        self._callers: dict[tuple[str, Path], None] = {}  # each name, with the folder of a file that uses it
        self._searched: set[tuple[str, Path]] = set()
        self._found: set[str] = set()
        self.folders = dict(self._current)
        self.borrowed: dict[Path, None] = {}  # the library's folders that must be on the path from the start

    @property
    def names(self) -> set[str]:
        """The names that may be those of files."""
        return {name for name, _ in self._callers}

    def files_called(self, source: Source) -> Iterator[tuple[str, Path]]:
        """Yield the place and the path of each further file that is within reach once a source is read."""
        added = _Folders(source, self._current).added()
        self.folders |= dict.fromkeys(f for f in added if os.path.isdir(f) and self._may_read(f))
        own = Path(os.path.abspath(source.path.parent))
        self._callers |= dict.fromkeys(product(sorted(_called_names(source)), [own]))
        for name, caller in self._callers:
            private = caller if caller.name == "private" else caller / "private"
            for folder in [private] if self._find(private, name) else self.folders:
                if (name, folder) not in self._searched:
                    self._searched.add((name, folder))
                    files = self._find(folder, name)
                    self._found.update([name] * bool(files))
                    yield from map(self._placed, files)
        yield from self._from_library(self._library, source) if self._library else ()

    def _from_library(self, library: Library, source: Source) -> Iterator[tuple[str, Path]]:
        defined = {node.name for node in s.descendants(*parse(source.text).body) if isinstance(node, s.Function)}
        for name in sorted(_called_names(source) - self._found - defined):
            if file := library.find(name, source):
                folder = file.parents[name.count(".")]
                self._found.add(name)
                self.borrowed[folder] = None
                yield from map(self._placed, self._find(folder, name))

    def _placed(self, file: Path) -> tuple[str, Path]:
        with contextlib.suppress(ValueError):  # on another drive
            file = Path(os.path.relpath(file, self._home))
        path = self._home / file
        return file.with_suffix("").as_posix(), Path(os.path.normpath(path)) if ".." in file.parts else path

    def _list(self, folder: Path) -> frozenset[str]:
        """Return the names in a folder. Unlike a test for a file, this tells F.m from f.m on any disk."""
        is_open = os.path.isdir(folder) and os.access(folder, os.R_OK) and self._may_read(folder)
        return frozenset(os.listdir(folder) if is_open else ())

    def _find(self, folder: Path, name: str) -> list[Path]:
        *packages, last = name.split(".")
        prefix = "".join(f"+{package}/" for package in packages)
        names = self._listing(folder / prefix) if not packages or f"+{packages[0]}" in self._listing(folder) else ()
        if f"@{last}" in names:
            inside = f"{prefix}@{last}/"
            files = [part + n for part in (inside, f"{inside}private/") for n in sorted(self._listing(folder / part))]
        else:
            files = [prefix + last + suffix for suffix in _SUFFIXES if last + suffix in names][:1]
        return [folder / file for file in files if file.endswith(_SUFFIXES) and os.path.isfile(folder / file)]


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
    """Works out the folders that a file may give to addpath, cd and their kin, whichever branches it takes."""

    def __init__(self, source: Source, current: dict[Path, None]) -> None:
        self.file, self.current = Path(os.path.abspath(source.path)), current
        self.nodes = list(s.descendants(*parse(source.text).body))
        self.variables: dict[str, list[s.Node]] = {}  # all that is assigned to each
        for node in self.nodes:
            for target in s.targets_of(node.target)[:1] if isinstance(node, s.Assignment) else ():
                self.variables.setdefault(s.name_of(target), []).append(node.value)  # type: ignore[attr-defined]
        self._values: dict[str, list[str | None]] = {}

    def added(self) -> Iterator[Path]:
        """Yield the folders, and note those that may become current. An unclear one stands for all below home."""
        for node in self.nodes:
            name = s.callee(node)
            if name not in (*_ENTERING, "addpath", "path", "source") or name in self.variables:
                continue
            starts, self._values = list(self.current), {}
            for text in (text for argument in s.arguments_of(node) for text in self._texts(argument)):
                if text is None:
                    yield from map(Path, _genpath(starts[0]).split(os.pathsep))
                    continue
                parts = filter(None, text.replace("\\", "/").split(os.pathsep) * ("\0" not in text))
                for start, part in product(starts, parts):
                    path = Path(os.path.normpath(start / os.path.expanduser(part)))
                    yield (folder := path.parent if name in ("run", "source") else path)
                    if name in _ENTERING and os.path.isdir(folder) and len(self.current) < _FOLDER_LIMIT:
                        self.current[folder] = None

    def _texts(self, node: s.Node) -> Sequence[str | None]:
        """Return each text that an expression may give. None stands for those that are not known."""
        node = s.bare(node)
        if isinstance(node, s.Text):
            return [node.value]
        name = s.callee(node) or s.name_of(node)
        if name in self.variables and name:
            return self._held(name) if name == s.name_of(node) else [None]
        if name in ("pwd", "cd", "path"):  # each gives what is within reach already
            return [""] if name == "path" else list(map(str, self.current))
        joins = isinstance(node, s.Matrix) or (isinstance(node, s.Binary) and node.operator == "+")
        function = self._functions().get("strcat" if joins else name)
        if not function or (isinstance(node, s.Matrix) and node.bracket == "{"):
            return [None]
        choices = product(*map(self._texts, s.children(node) if joins else s.arguments_of(node)))
        found = (None if None in parts else function(list(map(str, parts))) for parts in choices)
        return list(dict.fromkeys(islice(found, _FOLDER_LIMIT)))

    def _held(self, name: str) -> list[str | None]:
        """Return each text that a variable may hold. In `d = [d '/lib']`, d is what it was given earlier."""
        if name not in self._values:
            self._values[name] = []
            for value in self.variables[name]:
                self._values[name] = list(dict.fromkeys([*self._values[name], *self._texts(value)]))[:_FOLDER_LIMIT]
        return self._values[name] or [None]

    def _functions(self) -> Mapping[str, Callable[[list[str]], str]]:
        return {
            "strcat": "".join,
            "fullfile": lambda parts: "/".join(filter(None, parts)),
            "fileparts": lambda parts: os.path.dirname("".join(parts)),
            "genpath": lambda parts: _genpath(*{start / "".join(parts).replace("\\", "/") for start in self.current}),
            "mfilename": lambda parts: str(self.file.with_suffix("")) if parts else self.file.stem,
            "which": lambda parts: str(self.file.with_name("_")),
            "filesep": lambda _: "/",
            "pathsep": lambda _: os.pathsep,
        }


def _genpath(*tops: Path) -> str:
    """Return some folders and those below them, less private, package, class and hidden ones."""

    def folders(top: Path) -> Iterator[str]:
        for folder, inner, _ in os.walk(top) if "\0" not in str(top) else ():
            inner[:] = sorted(name for name in inner if name[0] not in ".+@" and name != "private")
            yield folder

    return os.pathsep.join(chain.from_iterable(islice(folders(top), _FOLDER_LIMIT) for top in sorted(tops)))
