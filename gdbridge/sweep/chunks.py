"""One chunk of the grid: run on both sides, screened, and judged."""

from dataclasses import dataclass, field, replace

import numpy as np

from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.execution.execute import Batch
from gdbridge.execution.side import Side, together
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case
from gdbridge.model.check import Verdict
from gdbridge.model.correspondence import CONVENTIONS
from gdbridge.model.result import Result
from gdbridge.model.value import Array
from gdbridge.sweep.grid import Grid
from gdbridge.sweep.screen import CaseGroup, SideReplies, screen

_JUDGED_AT_ONCE = 50  # cases; they share one time limit, and one allowance for printing
_PROOFS = 6  # cases in a row that must be proved to differ before those further apart are taken to


@dataclass(eq=False)
class ChunkOutcome:
    """What became of some points of the grid."""

    points: Array
    verdicts: Array
    diverges: Array
    seconds: float = 0.0  # that the slower side took
    numbers: int = 0  # in the replies
    worst: tuple[float, int] | None = None  # the fewest digits of a match, and its point
    inferred: int = 0  # cases counted as differing without a measure of their own rounding
    stepless: int = 0  # matches whose steps could not be had
    accepted: set[str] = field(default_factory=set)
    lost: str | None = None  # why there are no verdicts


def judge_chunk(
    comparison: Comparison, loaded: LoadedExercise | None, grid: Grid, points: Array, limit: float
) -> ChunkOutcome:
    batch, count = grid.batch(points), len(points)
    replies = together(
        lambda: _ask(comparison.reference, batch, count, limit), lambda: _ask(comparison.candidate, batch, count, limit)
    )
    outcome = ChunkOutcome(points, np.full(count, "error", dtype="U6"), np.zeros(count, bool))
    if failures := [each.full.failure for each in replies if each.full.failure]:
        return replace(outcome, lost=failures[0])
    outcome.seconds = max(each.full.seconds for each in replies)
    outcome.numbers = sum(column.data.size for each in replies for column in each.full.raw.values())
    groups, outcome.diverges = screen(comparison, replies)
    _GroupJudge(comparison, loaded, grid, outcome).decide([group for group in groups if group.presumed != "error"])
    return outcome


def _ask(side: Side, batch: Batch, count: int, limit: float) -> SideReplies:
    timed = replace(side, options=replace(side.options, timeout=limit))
    plain = timed.reply(batch, count)
    return SideReplies(
        side, plain, timed.reply(batch, count, traced=True) if side.loops and not plain.failure else plain
    )


@dataclass(frozen=True, eq=False)
class _GroupJudge:
    """Judges the most doubtful cases of each group in full. If they get the presumed verdict, so do the rest."""

    comparison: Comparison
    loaded: LoadedExercise | None
    grid: Grid
    outcome: ChunkOutcome

    def decide(self, groups: list[CaseGroup]) -> None:
        round_ = 0
        while groups:
            heads = [group.members[: self._head_size(group, round_)] for group in groups]
            results = iter(self._judge_in_full(np.concatenate(heads)))
            rests = [
                self._rest(group, [next(results) for _ in head]) for group, head in zip(groups, heads, strict=True)
            ]
            groups = [rest for rest in rests if rest]
            round_ += 1

    def _head_size(self, group: CaseGroup, round_: int) -> int:
        return {"match": 1, "unsure": 1, "differ": _PROOFS << round_}.get(group.presumed or "", len(group.members))

    def _rest(self, group: CaseGroup, judged: list[Result]) -> CaseGroup | None:
        """Return the members that still need a verdict, if there are any."""
        rest = group.members[len(judged) :]
        verdicts = {result.verdict for result in judged[-_PROOFS:]}
        if not len(rest):
            return None
        is_plain = group.presumed == "differ" or (
            not judged[0].causes and (judged[0].verdict == "match" or judged[0].if_accepted)
        )
        if verdicts == {group.presumed} and is_plain:
            self.outcome.verdicts[rest] = group.presumed
            self.outcome.inferred += len(rest) * (group.presumed == "differ")
            self.outcome.stepless += len(rest) * self._is_stepless(judged[0])
            return None
        # Where the numbers agree and the verdict does not, the shapes or the step counts are at odds.
        presumed: Verdict | None = "differ" if "differ" in (group.presumed, *verdicts) else None
        return CaseGroup(rest, presumed)

    def _judge_in_full(self, members: Array) -> list[Result]:
        outcome, results = self.outcome, []
        for start in range(0, len(members), _JUDGED_AT_ONCE):
            some = members[start : start + _JUDGED_AT_ONCE]
            for member, result in zip(some, self._judged(self.grid.cases(outcome.points[some])), strict=True):
                outcome.verdicts[member] = result.verdict
                outcome.stepless += self._is_stepless(result)
                if result.verdict == "match" and result.causes:
                    outcome.accepted |= {cause.id for cause in result.causes}
                elif result.verdict == "match" and result.digits is not None:
                    agreement = result.digits, int(outcome.points[member])
                    outcome.worst = min(outcome.worst or agreement, agreement)
                results.append(result)
        return results

    def _judged(self, cases: list[Case]) -> list[Result]:
        if set(self.comparison.reference.options.accept) - set(
            CONVENTIONS
        ):  # a difference passes only where its cause is proved
            return list(examine(replace(self.comparison, cases=cases), self.loaded).values())
        return self.comparison.judge(cases)

    def _is_stepless(self, result: Result) -> bool:
        checked = {check.subject for check in result.checks}
        return result.verdict == "match" and any(
            link.name not in checked for link in self.comparison.correspondence.steps
        )
