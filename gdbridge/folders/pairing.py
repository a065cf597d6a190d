"""Pairing the functions and scripts of two folders by name, and proposing pairs among the rest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from gdbridge.correspond.functions import choose_pair, fits, names_of, with_parts
from gdbridge.errors import GdbridgeError
from gdbridge.folders.trees import Tree
from gdbridge.languages.drivers import is_main
from gdbridge.languages.program import Program
from gdbridge.model.correspondence import Pins
from gdbridge.names import listed, match_names, plain, words_of

_SHORTEST_PART = 4  # letters


class Pairing(NamedTuple):
    """What stands for one of the reference's programs: a candidate, or else why there is none."""

    candidate: Program | None = None
    doubt: str = ""  # several could be meant
    error: str = ""  # the file that seems to hold it cannot be read
    proposed: Program | None = None


class Pairer:
    """Finds partners among the programs of the candidate's folder."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._functions: dict[str, list[Program]] = defaultdict(list)
        self._files: dict[str, dict[str, list[Program]]] = defaultdict(lambda: defaultdict(list))  # by stem and place
        for program in tree.programs.values():
            self._files[plain(program.source.path.stem)][tree.place(program.source.path)].append(program)
            for name in dict.fromkeys(map(plain, names_of(program))) if not program.is_script else ():
                self._functions[name].append(program)

    def partner(self, key: str, reference: Program, is_local: bool) -> Pairing:
        """Return a program's namesake. A script, and a function that `is_local` to one, needs a file of its name."""
        files = self._files.get(plain(reference.source.path.stem), {})
        in_files = [program for programs in files.values() for program in programs]
        names = [plain(name) for name in names_of(reference)[: 1 if "." in reference.entry.name else None]]
        found = list(dict.fromkeys(program for name in names for program in self._functions.get(name, ())))
        if reference.is_script:
            found = [p for p in in_files if p.is_script] or [p for p in in_files if is_main(p)]
        elif is_local or (names == ["main"] and reference.language == "python"):  # each script may have its own
            found = [program for program in found if program in in_files]
        if not found and not is_local and plain(reference.source.path.stem) in names:
            found = [p for programs in files.values() for p in self._meant(reference, programs)]
        found = self._nearest(key, reference, found)
        if len(found) > 1:
            return Pairing(doubt=f"Several could be meant: {listed([*map(self.tree.key, found)], 5)}.")
        if found:
            return Pairing(self.completed(reference, found[0]))
        broken = (
            error
            for error, its in self.tree.broken.values()
            if not {*map(plain, its)}.isdisjoint(names or [plain(reference.source.path.stem)])
        )
        return Pairing(error=next(broken, ""))

    def has(self, name: str) -> bool:
        return bool(self._functions.get(plain(name)))

    def completed(self, reference: Program, candidate: Program) -> Program:
        """Return a Python function joined with those beside it that give the reference's other outputs."""
        beside = self._files[plain(candidate.source.path.stem)].get(self.tree.place(candidate.source.path), [])
        return with_parts(candidate, beside, reference.entry.outputs)

    @staticmethod
    def _meant(reference: Program, programs: Sequence[Program]) -> list[Program]:
        """Return what `compare` would take from a file of the reference's own name, if that is beyond doubt."""
        try:
            candidate = choose_pair([reference], programs, Pins())[1]
        except GdbridgeError:
            return []
        return [candidate] * (candidate.is_script == is_main(reference) and fits(reference, candidate, Pins()))

    def _nearest(self, key: str, reference: Program, found: list[Program]) -> list[Program]:
        """Return those namesakes that fit, and whose folders and files are named most like the reference's."""
        if len(found) < 2:
            return found
        found = [program for program in found if fits(reference, program, Pins())] or found
        ours = _path_words(key)
        shared = [len(ours & _path_words(self.tree.key(program))) for program in found]
        return [program for program, count in zip(found, shared, strict=True) if count == max(shared)]

    def proposal(self, key: str, reference: Program, taken: set[str]) -> Program | None:
        """Return the function that is most like one with no namesake, by its name and those of its parameters.

        One name must hold the other, or else most of its words, and then the function must be nobody's partner.
        """
        name, words = plain(reference.entry.name), _words(reference.entry.name)
        options = []
        for other, programs in self._functions.items():
            holds = min(len(name), len(other)) >= _SHORTEST_PART and (name in other or other in name)
            for program in programs if holds or any(word in other for word in words) else ():
                its, is_free = _words(program.entry.name), self.tree.key(program) not in taken
                named = len(match_names(reference.parameters, program.parameters)) / max(len(reference.parameters), 1)
                is_alike = holds or (is_free and 2 * len(words & its) >= min(len(words), len(its)) > 0)
                if is_alike and 2 * named >= 1 and fits(reference, program, Pins()):
                    is_whole = len(program.entry.outputs) >= len(reference.entry.outputs)
                    near = len(_path_words(key) & _path_words(self.tree.key(program)))
                    options.append(((named, is_whole, holds, near, is_free, len(words & its), -len(its)), program))
        return max(options, key=lambda option: option[0])[1] if options else None


def _words(name: str) -> set[str]:
    return {word.lower() for word in words_of(name)}


def _path_words(key: str) -> set[str]:
    """Return the names of a file and its folders, with the numbers in them, as in `week03` and `w3`."""
    parts = PurePosixPath(key.partition(":")[0]).with_suffix("").parts
    return {*map(plain, parts), *(str(int(number)) for part in parts for number in re.findall(r"\d{1,9}", part))}
