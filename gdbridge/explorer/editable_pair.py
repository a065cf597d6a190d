"""A pair of programs that can be run on any case, as they are or with edits that never reach the disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import Pair, open_pair
from gdbridge.comparing.truth import held_to_exercise
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.outline import Source
from gdbridge.languages.python.text import python_source
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Calling
from gdbridge.model.result import Cause, Result, Where
from gdbridge.options import Options

DEFAULT_EXERCISE = "gradient-descent"


@dataclass(frozen=True)
class File:
    """A file that can be edited. The page knows it only by `key`."""

    key: str
    side: int
    source: Source


@dataclass(eq=False)
class EditablePair:
    """A pair as the simulator holds it. Editing makes a new one."""

    pair: Pair
    _causes: tuple[Cause, ...] = field(default=(), init=False)
    _where: Where | None = field(default=None, init=False)

    @property
    def comparison(self) -> Comparison:
        return self.pair.comparison

    @property
    def loaded(self) -> LoadedExercise | None:
        return self.pair.loaded

    @cached_property
    def files(self) -> list[File]:
        """The files of both sides that can be edited, helpers included."""
        found = []
        for which, side in enumerate(self.comparison.sides):
            sources = {source.path: source for source in (side.program.source, *side.program.helpers.values())}
            found += [File(f"{which}.{i}", which, source) for i, source in enumerate(sources.values())]
        return found

    @property
    def guide(self) -> Side:
        """The side that a student should learn from: the course's own code if only one side is, or the reference."""
        return max(self.comparison.sides, key=lambda side: side.trusted)

    def edited(self, texts: Mapping[str, str]) -> "EditablePair":
        """Return the pair with these files' texts, by key. Raises GdbridgeError for code that cannot be read."""
        base, sides = self.comparison, [replace(side) for side in self.comparison.sides]  # copies have no cached runs
        if unknown := texts.keys() - {file.key for file in self.files}:
            raise GdbridgeError(f"There is no file {min(unknown)} to edit. Reload the page.")
        for file in self.files:
            if file.key in texts:
                side = sides[file.side]
                # Edited code gets a process of its own, so that it cannot disturb the code that it is judged by.
                program = replace(
                    side.program.edited(_retyped(file.source, texts[file.key])), owner=f"edit {file.side}"
                )
                sides[file.side] = replace(side, program=program, calling=Calling(), trusted=False)
        return EditablePair(self.pair.relinked(sides, base.cases))

    def judged(self, case: Case) -> Result:
        """Return a case's result quickly. A difference gets the lines and causes that `examined` last found."""
        if self._hang:
            return replace(self._hang, inputs=case.inputs)
        result = self.comparison.judge([case])[0]
        if result.verdict != "match":
            return replace(result, causes=self._causes, where=self._where) if result.verdict == "differ" else result
        result = self._held(result, case, self.comparison)
        return result.with_remark(self._other_cases_remark) if result.verdict == "match" else result

    def examined(self, case: Case) -> Result:
        """Return a case's result after a search for causes, in which the pair's other cases serve as evidence."""
        comparison = replace(self.comparison, cases=[case, *self.comparison.cases])
        result = examine(comparison, self.loaded, first=case)[case]
        self._causes = result.causes or self._causes
        self._where = result.where.without_values() if result.where else self._where
        return self._held(result, case, comparison)

    def _held(self, result: Result, case: Case, comparison: Comparison) -> Result:
        """Return the result held to the exercise's truth, since two sides that a user wrote may share a mistake."""
        if self.loaded and self.pair.must_be_right and not self.guide.trusted:
            return held_to_exercise({case: result}, comparison, self.loaded)[case]
        return result

    @cached_property
    def _other_cases_remark(self) -> str:
        """A sentence that says how many of the other cases fail, or "" if none does.

        The sides can match at one setting of the sliders even though one of them has a mistake.
        """
        results = examine(self.comparison, self.loaded).values()
        failing = [result for result in results if result.verdict in ("differ", "error")]
        causes = "".join(f": {cause.id}" for result in failing[:1] for cause in result.causes[:1])
        return f" But they do not match on {len(failing)} of {len(results)} other cases{causes}." if failing else ""

    @cached_property
    def _hang(self) -> Result | None:
        """The result of the first case if the code hung or crashed on it, or else None.

        It is reused, since the code would do the same again at every move of a slider.
        """
        cases = self.comparison.cases[:1]
        return self.comparison.judge(cases)[0] if any(run.fatal for run in self.comparison.runs(cases)[0]) else None


def _retyped(source: Source, text: str) -> Source:
    if source.language == "octave":
        return Source(source.path, text, "octave", files=source.files)
    return replace(python_source(source.path, text, python2=source.python2), files=source.files)


def open_editable(session: Session, targets: Sequence[str | Path], options: Options) -> EditablePair:
    """Return the pair that the targets name, or with none, that of an exercise."""
    return EditablePair(open_pair(session, targets or [options.exercise or DEFAULT_EXERCISE], options))
