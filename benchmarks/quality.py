"""How good the verdicts are, beside np.allclose and assert_allclose. docs/verdicts.md has the method."""

import argparse
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from gdbridge.judge.linking import settle
from quality_suite.mistakes import students
from quality_suite.mutants import mutants
from quality_suite.regimes import REGIMES
from quality_suite.rewrites import rewrites

from gdbridge.comparing.examine import examine
from gdbridge.comparing.jobs import pair_comparison
from gdbridge.comparing.loaded_exercise import LoadedExercise
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.exercise.definition import find_exercise
from gdbridge.languages.outline import Source
from gdbridge.languages.program import Program, routines
from gdbridge.model.check import gravest
from gdbridge.options import Options

USUAL = "default cases"
CHANGED = 1e-10  # share of an output by which a mutant must part from its original to count as other mathematics
MUTANTS = 720  # about so many are drawn
RULES = ("gdbridge", "np.allclose", "assert_allclose")


class Bench:
    """Programs are held in memory and have one owner, so that no process is started for each."""

    def __init__(self, session: Session, folder: Path) -> None:
        self.session, self.folder = session, folder
        self.standard = cache(self._standard)

    def _standard(self, exercise: str, regime: str) -> LoadedExercise:
        options = (
            Options(seed=1, generate=10) if regime == "oracle" else Options(inputs=REGIMES[exercise].get(regime, {}))
        )
        return LoadedExercise(self.session, find_exercise(exercise), options)

    def program(self, language: str, text: str, owner: str = "candidate") -> Program:
        entry = routines(Source(self.folder / ("code.m" if language == "octave" else "code.py"), text, language))[0]
        path = entry.source.path.with_stem(entry.name)
        return Program(routines(replace(entry.source, path=path))[0], owner)

    def comparison(self, exercise: str, regime: str, program: Program):
        """The program against the course's code in the other language."""
        standard = self.standard(exercise, regime)
        reference = standard.octave if program.language == "python" else standard.python
        return settle(
            reference, Side(self.session, program, standard.options, "the code"), standard.cases, standard.kinds
        )

    def verdicts(self, exercise: str, regime: str, program: Program) -> tuple[dict[str, str], str]:
        """Each rule's verdict over all the regime's cases, and gdbridge's message."""
        comparison = self.comparison(exercise, regime, program)
        results = comparison.judge(comparison.cases[-1:])
        if results[0].verdict != "differ":  # one difference settles the run
            results = comparison.judge(comparison.cases)
        verdict = gravest(result.verdict for result in results)
        runs = comparison.runs(comparison.cases)
        pairs = [(pair.reference.of(a), pair.candidate.of(b)) for a, b in runs for pair in comparison.pairing.outputs]
        sound = bool(pairs) and all(a is not None and b is not None and a.shape == b.shape for a, b in pairs)
        passes = [sound and all(rule(b, a) for a, b in pairs) for rule in (np.allclose, _passes_assert_allclose)]
        found = dict(zip(RULES, [verdict, *("match" if ok else "differ" for ok in passes)], strict=True))
        return found, next(result.message for result in results if result.verdict == verdict)

    def effect(self, exercise: str, regime: str, program: Program) -> str:
        """What a mutation does, told with no judge: the mutant against its original, in one language."""
        standard = self.standard(exercise, regime)
        original = standard.octave if program.language == "octave" else standard.python
        changed = replace(original, program=program, exercise=None)
        runs = list(zip(original.plain(standard.cases), changed.plain(standard.cases), strict=True))
        if any(after.error for _, after in runs):
            return "crashes"
        floor = regime in ("oracle", "exact fit")  # there the inputs are near 1, and a cost may be mere rounding
        for before, after in runs:
            for a, b in zip(before.outputs.values(), after.outputs.values(), strict=True):
                scale = np.abs(a[np.isfinite(a)]).max(initial=0)
                if a.shape != b.shape or not np.allclose(b, a, 0, CHANGED * max(scale, floor), equal_nan=True):
                    return "changes"
        return "equivalent"


def _passes_assert_allclose(actual, desired) -> bool:
    return np.allclose(actual, desired, rtol=1e-7, atol=0, equal_nan=True)  # its own rule, without the exception


def _regime(exercise: str, number: int) -> str:
    return list(REGIMES[exercise])[number % len(REGIMES[exercise])]


def _sampled(items: list, share: float) -> list:
    return [item for item, draw in zip(items, iter(random.Random(0).random, None), strict=False) if draw < share]


def _table(headers: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    headers = list(headers)
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def _tally_table(tally: dict[str, Counter], wrong: str) -> None:
    rows = [
        [regime, n["runs"], n["gdbridge", "unsure"], n["gdbridge", "error"], *(n[rule, wrong] for rule in RULES)]
        for regime, n in [*tally.items(), ("all", sum(tally.values(), Counter()))]
    ]
    _table(["inputs", "runs", "unsure", "error", *(f"false {wrong}: {rule}" for rule in RULES)], rows)


def _mutant_programs(bench: Bench, share: float) -> Iterator[tuple[str, str, Program]]:
    standards = [bench.standard(exercise, USUAL) for exercise in REGIMES]
    every = [
        (standard.exercise.name, side.program, *mutant)
        for standard in standards
        for side in (standard.octave, standard.python)
        for mutant in mutants(side.program.source)
    ]
    for exercise, program, line, text in _sampled(every, share * MUTANTS / len(every)):
        try:
            yield exercise, line, replace(program.edited(replace(program.source, text=text)), owner="candidate")
        except GdbridgeError:  # no longer valid code
            continue


def run_mutants(bench: Bench, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    effects: Counter = Counter()
    for number, (exercise, line, program) in enumerate(_mutant_programs(bench, share)):
        effect = bench.effect(exercise, "oracle", program)
        effects[effect, program.language] += 1
        hard = _regime(exercise, number)
        for regime in (USUAL, hard) if effect == "changes" else ():
            if regime == USUAL or bench.effect(exercise, hard, program) == "changes":
                found, message = bench.verdicts(exercise, regime, program)
                tally[regime].update(["runs", *found.items()])
                if found["gdbridge"] != "differ":
                    print(f"{found['gdbridge']}: {program.title}, {regime}: {line}: {message}", file=sys.stderr)
    kinds = ("changes", "equivalent", "crashes")
    _table(["mutants", *kinds], [[name, *(effects[kind, name] for kind in kinds)] for name in ("octave", "python")])
    _tally_table(tally, "match")


def run_rewrites(bench: Bench, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for number, (exercise, language, text) in enumerate(_sampled(list(rewrites()), share)):
        program = bench.program(language, text)
        for regime in (USUAL, _regime(exercise, number + number // 12)):  # out of step with the slots' turns
            found, message = bench.verdicts(exercise, regime, program)
            tally[regime].update(["runs", *found.items()])
            if found["gdbridge"] != "match":
                print(f"{found['gdbridge']}: {exercise}, {regime}: {message}\n{text}", file=sys.stderr)
    _tally_table(tally, "differ")


def run_mistakes(bench: Bench, share: float) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for student in _sampled(list(students()), share):
        program = bench.program(student.language, student.text)
        if student.exercise:
            comparison, standard = (
                bench.comparison(student.exercise, USUAL, program),
                bench.standard(student.exercise, USUAL),
            )
        else:
            reference = bench.program("octave", student.reference, "reference")
            comparison, standard = pair_comparison(
                bench.session, [reference], [program], Options(inputs=dict(student.inputs))
            )
        results = examine(comparison, standard).values()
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
    _table(headers, [[kind, *(n[column] for column in columns)] for kind, n in tally.items()])


def main() -> None:
    parts = {"mutants": run_mutants, "rewrites": run_rewrites, "mistakes": run_mistakes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="run a seeded share, such as 0.1")
    parser.add_argument("--only", choices=parts, help="run one part")
    arguments = parser.parse_args()
    with Session() as session, tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        bench = Bench(session, Path(folder))
        for name in [arguments.only] if arguments.only else parts:
            parts[name](bench, arguments.sample)


if __name__ == "__main__":
    main()
