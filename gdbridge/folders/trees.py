"""Finding the code in a course's two folders."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.languages import usage
from gdbridge.languages.drivers import holds_tests
from gdbridge.languages.outline import Language, Source
from gdbridge.languages.program import Program, programs_in
from gdbridge.languages.sources import CODE_SUFFIXES, read_source

FILE_LIMIT = 20_000  # code files in one folder
_NOT_COURSE = {"__pycache__", "node_modules", "site-packages"}


@dataclass
class Tree:
    """The code of one language below a folder. Files of tests are among `sources`, but give no programs."""

    root: Path
    language: Language
    sources: list[Source] = field(default_factory=list)
    programs: dict[str, Program] = field(default_factory=dict)  # by `key`
    broken: dict[str, tuple[str, list[str]]] = field(default_factory=dict)  # each one's error, and its likely names
    lambdas: set[str] = field(default_factory=set)  # among the broken; most are only a script's own
    other_files: int = 0  # in the other language

    def place(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def key(self, program: Program) -> str:
        """Return how the board names a program: its file's place, then any function."""
        return self.place(program.source.path) + f":{'+'.join(program.parts)}" * (not program.is_script)


def read_trees(reference: Path, candidate: Path) -> tuple[Tree, Tree]:
    """Return both folders' code, in the two languages that give most to compare. One folder may hold both."""
    found = [_read(reference), _read(candidate)]
    counts = [Counter(language for _, language, _ in own) for own in found]
    options: list[tuple[Language, Language]] = [("octave", "python"), ("python", "octave")]
    options += [("octave", "octave"), ("python", "python")] * (not reference.samefile(candidate))
    languages = max(options, key=lambda pair: min(counts[0][pair[0]], counts[1][pair[1]]))
    if not counts[0]:
        raise GdbridgeError(f"{reference} holds no code: no .m, .mlx, .py or .ipynb file.")
    ours = languages[0] if counts[0][languages[0]] else counts[0].most_common(1)[0][0]
    return _tree(reference, ours, found[0]), _tree(candidate, languages[1], found[1])


def read_tree(root: Path) -> Tree:
    """Return a folder's code in the language that most of it is in."""
    found = _read(root)
    return _tree(root, max(("python", "octave"), key=[language for _, language, _ in found].count), found)


def code_files(root: Path) -> Iterator[Path]:
    """Yield the code files below a folder, in order. Hidden folders and Python's environments are passed over."""
    if not root.is_dir():
        raise GdbridgeError(f"{root}: no such folder. Check the name.")
    count = 0
    for folder, inner, names in os.walk(root):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in inner
        inner[:] = sorted(n for n in inner if not (n.startswith(".") or n in _NOT_COURSE or is_environment))
        files = [Path(folder, n) for n in sorted(names) if Path(n).suffix.lower() in CODE_SUFFIXES and n[0] != "."]
        if (count := count + len(files)) > FILE_LIMIT:
            raise GdbridgeError(f"{root} holds more than {FILE_LIMIT:,} code files. Name the folder of one course.")
        yield from files


def _read(root: Path) -> list[tuple[Path, Language, Source | GdbridgeError]]:
    found: list[tuple[Path, Language, Source | GdbridgeError]] = []
    for path in list(code_files(root)):
        try:
            source = read_source(path)
            found.append((path, source.language, source))
        except GdbridgeError as error:
            found.append((path, "octave" if path.suffix.lower().startswith(".m") else "python", error))
    return found


def _tree(root: Path, language: Language, found: list[tuple[Path, Language, Source | GdbridgeError]]) -> Tree:
    tree = Tree(root, language, other_files=sum(its != language for _, its, _ in found))
    for path, _, source in (entry for entry in found if entry[1] == language):
        try:
            if isinstance(source, GdbridgeError):
                raise source
            programs = [] if holds_tests(source) else programs_in(source, "")
        except GdbridgeError as error:
            names = usage.defined_names(source.text) if isinstance(source, Source) else []
            tree.broken[tree.place(path)] = str(error), [path.stem, *names]
            continue
        tree.sources.append(source)
        for name, is_lambda in (
            usage.indirect_functions(source) if language == "python" and not holds_tests(source) else ()
        ):
            if all(program.entry.name != name for program in programs):
                fault = f"{path} makes {name} by a lambda or under a condition. To compare it, make it a plain def."
                tree.broken[key := f"{tree.place(path)}:{name}"] = fault, [name]
                tree.lambdas.update([key] * is_lambda)
        tree.programs |= {tree.key(program): program for program in programs if program.language == language}
    return tree
