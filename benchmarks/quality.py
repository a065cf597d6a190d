"""How good the verdicts are, beside np.allclose and assert_allclose. docs/verdicts.md has the method."""

import argparse
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from measuring import print_table
from quality_suite import results as given_results
from quality_suite.mistakes import students
from quality_suite.mutants import mutants
from quality_suite.oracle import is_changed
from quality_suite.regimes import REGIMES
from quality_suite.rewrites import rewrites

from gdbridge.comparing.examine import examine
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.comparing.targets import pair_of_files
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.exercise.definition import find_exercise
from gdbridge.judge.comparison import linked
from gdbridge.languages.outline import Source
from gdbridge.languages.program import Program, routines
from gdbridge.model.check import gravest
from gdbridge.options import Options

USUAL = "default cases"
MUTANTS = 720  # about so many are drawn
RULES = ("gdbridge", "np.allclose", "assert_allclose")


class Trials:
    """Programs are held in memory and have one owner, so that no process is started for each."""

    def __init__(self, session: Session, folder: Path) -> None:
        self.session, self.folder = session, folder
        self.loaded = cache(self._loaded)

    def _loaded(self, exercise: str, regime: str) -> LoadedExercise:
        options = (
            Options(seed=1, generate=10) if regime == "oracle" else Options(inputs=REGIMES[exercise].get(regime, {}))
        )
        return LoadedExercise(self.session, find_exercise(exercise), options)

    def program(self, language: str, text: str, owner: str = "candidate") -> Program:
        entry = routines(Source(self.folder / ("code.m" if language == "octave" else "code.py"), text, language))[0]
        path = entry.source.path.with_stem(entry.name or "script")
        return Program(routines(replace(entry.source, path=path))[0], owner)

    def comparison(self, exercise: str, regime: str, program: Program):
        """The program against the course's code in the other language."""
        loaded = self.loaded(exercise, regime)
        reference = loaded.octave if program.language == "python" else loaded.python
        candidate = Side(self.session, program, loaded.options, "the code")
        return linked(reference, candidate, loaded.cases, loaded.inputs, loaded.pins)

    def verdicts(
        self, exercise: str, regime: str, program: Program, is_mutant: bool = False
    ) -> tuple[dict[str, str], str]:
        """Each rule's verdict over all the regime's cases, and gdbridge's message."""
        comparison = self.comparison(exercise, regime, program)
        results = comparison.judge(comparison.cases)
        verdict = gravest(result.verdict for result in results)
        message = next(result.message for result in results if result.verdict == verdict)
        if verdict == "match" and is_mutant and comparison.correspondence.conventions:
            verdict = "accepted"  # the exercise allows the convention that this mutant follows
        pairs = [pair for result in results for pair in result.outputs.values()]
        sound = all(result.outputs for result in results) and all(a.shape == b.shape for a, b in pairs)
        passes = [sound and all(rule(b, a) for a, b in pairs) for rule in (np.allclose, _passes_assert_allclose)]
        found = dict(zip(RULES, [verdict, *("match" if ok else "differ" for ok in passes)], strict=True))
        return found, message

    def effect(self, exercise: str, regime: str, program: Program) -> str:
        """What a mutation does, told with no judge: the mutant against its original, in one language."""
        loaded = self.loaded(exercise, regime)
        original = loaded.octave if program.language == "octave" else loaded.python
        changed = replace(original, program=program, declared=None)
        runs = list(zip(original.plain(loaded.cases), changed.plain(loaded.cases), strict=True))
        if any(after.error for _, after in runs):
            return "crashes"
        floor = regime in ("oracle", "exact fit")  # there the inputs are near 1, and a cost may be mere rounding
        return "changes" if any(is_changed(a.outputs, b.outputs, floor) for a, b in runs) else "equivalent"


def _passes_assert_allclose(actual, desired) -> bool:
    return np.allclose(actual, desired, rtol=1e-7, atol=0, equal_nan=True)  # its own rule, without the exception


def _regime(exercise: str, number: int) -> str:
    return list(REGIMES[exercise])[number % len(REGIMES[exercise])]


def _sampled(items: list, share: float) -> list:
    return [item for item, draw in zip(items, iter(random.Random(0).random, None), strict=False) if draw < share]


def _tally_table(tally: dict[str, Counter], wrong: str) -> None:
    others = ["unsure", "error", *["accepted"] * (wrong == "match")]
    rows = [
        [regime, n["runs"], *(n["gdbridge", other] for other in others), *(n[rule, wrong] for rule in RULES)]
        for regime, n in [*tally.items(), ("all", sum(tally.values(), Counter()))]
    ]
    print_table(["inputs", "runs", *others, *(f"false {wrong}: {rule}" for rule in RULES)], rows)


def _mutant_programs(trials: Trials, share: float) -> Iterator[tuple[str, str, Program]]:
    exercises = [trials.loaded(exercise, USUAL) for exercise in REGIMES]
    every = [
        (loaded.exercise.name, side.program, *mutant)
        for loaded in exercises
        for side in (loaded.octave, loaded.python)
        for mutant in mutants(side.program.source)
    ]
    for exercise, program, line, text in _sampled(every, share * MUTANTS / len(every)):
        try:
            yield exercise, line, replace(program.edited(replace(program.source, text=text)), owner="candidate")
        except GdbridgeError:  # no longer valid code
            continue


def run_mutants(trials: Trials, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    effects: Counter = Counter()
    for number, (exercise, line, program) in enumerate(_mutant_programs(trials, share)):
        effect = trials.effect(exercise, "oracle", program)
        effects[effect, program.language] += 1
        hard = _regime(exercise, number)
        for regime in (USUAL, hard) if effect == "changes" else ():
            if regime == USUAL or trials.effect(exercise, hard, program) == "changes":
                found, message = trials.verdicts(exercise, regime, program, is_mutant=True)
                tally[regime].update(["runs", *found.items()])
                if found["gdbridge"] != "differ":
                    print(f"{found['gdbridge']}: {program.title}, {regime}: {line}: {message}", file=sys.stderr)
    kinds = ("changes", "equivalent", "crashes")
    print_table(
        ["mutants", *kinds], [[name, *(effects[kind, name] for kind in kinds)] for name in ("octave", "python")]
    )
    _tally_table(tally, "match")


def run_rewrites(trials: Trials, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for number, (exercise, language, text) in enumerate(_sampled(list(rewrites()), share)):
        program = trials.program(language, text)
        for regime in (USUAL, _regime(exercise, number + number // 12)):  # out of step with the slots' turns
            found, message = trials.verdicts(exercise, regime, program)
            tally[regime].update(["runs", *found.items()])
            if found["gdbridge"] != "match":
                print(f"{found['gdbridge']}: {exercise}, {regime}: {message}\n{text}", file=sys.stderr)
    _tally_table(tally, "differ")


def run_mistakes(trials: Trials, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for student in _sampled(list(students()), share):
        program = trials.program(student.language, student.text)
        if student.exercise:
            comparison, loaded = (
                trials.comparison(student.exercise, USUAL, program),
                trials.loaded(student.exercise, USUAL),
            )
        else:
            reference = trials.program("octave", student.reference, "reference")
            pair = pair_of_files(trials.session, [reference], [program], Options(inputs=dict(student.inputs)))
            comparison, loaded = pair.comparison, pair.loaded
        results = examine(comparison, loaded).values()
        named = {cause.id for result in results for cause in result.causes}
        outcome = "right" if named == student.causes else "wrong" if named - student.causes else "missed"
        kind = (
            "not in the catalogue" if not student.causes else "in the course" if student.exercise else "in other ports"
        )
        tally[kind].update(["programs", outcome, gravest(result.verdict for result in results)])
        if outcome != "right":
            print(f"{outcome}: {sorted(named)} for {sorted(student.causes)}\n{student.text}", file=sys.stderr)
    columns = ("programs", "match", "right", "missed", "wrong")
    headers = ["mistakes", "programs", "false match", "right causes, or rightly none", "cause missed", "wrong cause"]
    print_table(headers, [[kind, *(n[column] for column in columns)] for kind, n in tally.items()])


def run_results(trials: Trials, share: float) -> None:
    def compared(reference: str, language: str, text: str):
        files = trials.program("octave", reference, "reference"), trials.program(language, text)
        inputs = {} if files[0].is_script else {"a": given_results.A}
        return pair_of_files(trials.session, files[:1], files[1:], Options(inputs=inputs)).comparison

    tally: dict[str, Counter] = defaultdict(Counter)
    compared = cache(compared)
    for way, octave, right, wrong in _sampled(list(given_results.pairs()), share):
        both = [compared(octave, "python", text) for text in (right, wrong)]
        runs = [each.candidate.plain(each.cases)[0] for each in both]
        shown = [run.printed or tuple(run.outputs.values()) for run in runs]
        if runs[1].error or not is_changed(*shown):
            continue
        first, second = (each.judge(each.cases)[0] for each in both)
        tally[way].update(["mistakes", "proposed" if second.if_accepted else second.verdict])
        tally[way].update(["right pair not matched"] * (first.verdict != "match"))
        if first.verdict != "match" or second.verdict == "match":
            print(f"{first.verdict}, then {second.verdict}: {first.message}\n{wrong}", file=sys.stderr)
    columns = ("mistakes", "match", "differ", "proposed", "unsure", "error", "right pair not matched")
    print_table(["results are", *columns], [[way, *(n[column] for column in columns)] for way, n in tally.items()])


def main() -> None:
    parts = {"mutants": run_mutants, "rewrites": run_rewrites, "mistakes": run_mistakes, "results": run_results}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="run a seeded share, such as 0.1")
    parser.add_argument("--only", choices=parts, help="run one part")
    arguments = parser.parse_args()
    with Session() as session, tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        trials = Trials(session, Path(folder))
        for name in [arguments.only] if arguments.only else parts:
            parts[name](trials, arguments.sample)


if __name__ == "__main__":
    main()
