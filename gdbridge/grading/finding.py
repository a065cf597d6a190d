"""Finding which of a student's files is the answer to an exercise."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gdbridge.comparing.fitting import fit, own_program, program_for
from gdbridge.errors import GdbridgeError
from gdbridge.exercise.definition import Exercise, course
from gdbridge.files import read_text
from gdbridge.languages.program import Program, load
from gdbridge.languages.sources import CODE_SUFFIXES
from gdbridge.languages.usage import defined_names
from gdbridge.names import plain


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file that may be the answer. It has either a `program` to run or a `fault` that says why it has none."""

    path: Path
    program: Program | None = None
    fault: str = ""
    is_guess: bool = False  # it does not fit the exercise, and is tried only for lack of a file that does
    is_ambiguous: bool = False  # several of its functions fit


def function_names(exercise: Exercise) -> set[str]:
    """Return the normalised names that mark a file or function as an answer to this exercise."""
    return {plain(exercise.name), plain(own_program(exercise, exercise.reference).entry.name)} - {""}


class Code:
    """The code under a folder, read once for all exercises."""

    def __init__(self, folder: Path) -> None:
        self.files = sorted((p for p in folder.rglob("*") if p.is_file()), key=lambda p: (len(p.parts), p))
        self._choices: dict[Path, list[Program]] = {}
        self._faults: dict[Path, str] = {}
        for path in self.files:
            if path.suffix.lower() in CODE_SUFFIXES:
                try:
                    self._choices[path] = [replace(program, confined_to=folder.resolve()) for program in load(path)]
                except GdbridgeError as error:
                    self._faults[path] = str(error)

    def attempts(self, exercise: Exercise, graded: Sequence[Exercise]) -> Iterator[list[Attempt]]:
        """Yield two lists of possible answers, the likelier first.

        The first has those that bear the exercise's name. The second has the others that fit the exercise, or guesses
        if nothing is named or fits. `graded` is all the exercises being graded.
        """
        names = function_names(exercise)
        others = [other for other in graded if other is not exercise]
        found = [self._attempt(path, exercise) for path in self._choices]
        found += [Attempt(path, fault=fault) for path, fault in self._faults.items()]
        named = [attempt for attempt in found if _bears_name(attempt, names)]
        yield _distinct(named)
        fitting = self._fitting([attempt for attempt in found if attempt not in named], exercise, others)
        yield _distinct(fitting if named or fitting else self._guessed(found, exercise, others))

    def _attempt(self, path: Path, exercise: Exercise) -> Attempt:
        try:
            return Attempt(path, program_for(self._choices[path], exercise))
        except GdbridgeError as error:
            fits = any(fit(program, exercise) for program in self._choices[path])
            return Attempt(path, fault=str(error), is_guess=not fits, is_ambiguous=fits)

    def _fitting(self, found: list[Attempt], exercise: Exercise, others: list[Exercise]) -> list[Attempt]:
        """Return the attempts that fit this exercise no worse than any other. Functions are preferred to scripts."""
        rivals = [*others, *course()]
        fitting = [
            (attempt, program)
            for attempt in found
            for program in ([attempt.program] if attempt.program else self._choices.get(attempt.path, []))
            if (score := fit(program, exercise)) and not any((fit(program, rival) or score) > score for rival in rivals)
        ]
        return [attempt for attempt, program in fitting if not program.is_script] or [a for a, _ in fitting]

    def _guessed(self, found: list[Attempt], exercise: Exercise, others: list[Exercise]) -> list[Attempt]:
        """Return the file that `check FILE --exercise` would take, and unreadable files, which may be the answer."""
        free = [a.program for a in found if a.program and not any(fit(a.program, other) for other in others)]
        taken = {name for other in others for name in function_names(other)}
        guesses = [a for a in found if a.path in self._faults and not _bears_name(a, taken)]
        if free:
            with contextlib.suppress(GdbridgeError):
                program = program_for(free, exercise)
                guesses.append(Attempt(program.source.path, program, is_guess=not fit(program, exercise)))
        return guesses


def _bears_name(attempt: Attempt, names: set[str]) -> bool:
    if attempt.program:
        program = attempt.program
        return plain(program.entry.name) in names or (
            program.language == "octave" and not program.is_script and plain(attempt.path.stem) in names
        )
    defined = defined_names(_text(attempt.path))
    return any(plain(name) in names for name in [attempt.path.stem, *defined])


def _text(path: Path) -> str:
    try:
        return read_text(path)
    except GdbridgeError:
        return ""


def _distinct(attempts: list[Attempt]) -> list[Attempt]:
    """Return the attempts without those whose code is a copy of an earlier one's."""
    kept: dict[object, Attempt] = {}
    for attempt in attempts:
        key: object = attempt.path
        if attempt.program and len(attempts) > 1:
            with contextlib.suppress(GdbridgeError):  # an unreadable helper is reported when the code runs
                key = tuple(source.text for source in (attempt.program.source, *attempt.program.helpers.values()))
        kept.setdefault(key, attempt)
    return list(kept.values())
