"""The job of comparing a course: plan the pairs, run the drivers, compare on all cores, and make the board."""

import hashlib
import pickle
import shutil
import sys
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from gdbridge.comparing.recorded_cases import named_driver
from gdbridge.comparing.validation import refuse_unknown_accepts
from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, scratch
from gdbridge.execution.pool import Pool, Unanswered
from gdbridge.execution.processes import core_count
from gdbridge.folders.plan import Planned, plan
from gdbridge.folders.project import Project, load_project, save_project
from gdbridge.folders.rows import in_order, row_of
from gdbridge.folders.trees import Tree, read_tree, read_trees
from gdbridge.folders.work import Code, Compared, DriverTask, PairTask, Recorded, Work, stored
from gdbridge.languages.drivers import driver_of, functions_called, is_main, names_called
from gdbridge.languages.library import Library
from gdbridge.languages.outline import Routine
from gdbridge.languages.program import Program
from gdbridge.model.board import Board, DriverRun
from gdbridge.model.result import Report
from gdbridge.options import Options

Task = TypeVar("Task", DriverTask, PairTask)
_EARLY = 2  # processes that start while the folders are read


class Course:
    """Two folders, or a project file. Use it in a `with` block, which ends its processes.

    If it `remembers`, a further report reruns only what depends on a code file that has changed.
    """

    def __init__(
        self,
        reference: str | Path,
        candidate: str | Path | None,
        options: Options,
        save: str | Path | None = None,
        remembers: bool = False,
    ) -> None:
        _refuse_unfit(options)
        self._reference, self._remembers = Path(reference), remembers
        self._candidate, self._save = (Path(path) if path else None for path in (candidate, save))
        self.options, self.folder = options, scratch.new_folder()
        self.saves = save is not None
        self._known: dict[str, Any] = {}
        work = Work(options, self.folder, needs_octave=self.paths()[0] is not None)
        self._pool: Pool[Any, Any] = Pool(work, core_count(), 60 + 20 * options.timeout, fork=sys.platform == "linux")

    def __enter__(self) -> "Course":
        self._pool.start(_EARLY)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def forget(self) -> None:
        """Make the next report run everything."""
        self._known.clear()

    def paths(self) -> tuple[Path | None, Path, Project | None]:
        """Return the two folders, and the project file that is checked or saved, if it exists."""
        if self._reference.is_dir():
            assert self._candidate
            project = load_project(self._save) if self._save and self._save.exists() else None
            if project and not (
                project.reference and project.place(project.reference).resolve() == self._reference.resolve()
            ):
                raise GdbridgeError(
                    f"--save: {project.path} is not the project file of {self._reference}. Name a new file."
                )
            return self._reference, self._candidate, project
        project = load_project(self._reference)
        if (
            project.origin
            and (origin := project.place(project.origin)).is_file()
            and listing(origin) != project.listing
        ):
            again = f"gdbridge freeze {origin} --into {project.path.parent}"
            raise GdbridgeError(
                f"{project.path} is out of date, since the reference has other functions now. Run: {again}"
            )
        reference = project.place(project.reference) if project.reference else None
        return reference, self._candidate or project.place(project.candidate), project

    def report(self, progress: Callable[[str], None]) -> Report:
        round_ = Round(self, progress)
        drivers = round_.run_drivers() if self._reference.is_dir() or self.options.drivers else []
        answers = round_.compare()
        built = {
            key: row_of(each, round_.trees[1], answers.get(key, Compared()), round_.unusable.get(key, ""))
            for key, each in round_.planned.items()
        }
        results = {key: own for key, (_, own) in built.items()}
        rows = in_order([row for row, _ in built.values()], round_.planned, results)
        if not rows:
            raise GdbridgeError(f"{self._reference} holds no function or script to compare.")
        notes = list(round_.notes())
        if self._save and round_.trees[0]:
            new = {key: a.new_cases for key, a in answers.items() if isinstance(a, Compared) and a.new_cases}
            saved = [
                (row, round_.planned[row.reference].entry, stored(new[row.reference]) if row.reference in new else [])
                for row in rows
            ]
            save_project(self._save, (round_.trees[0].root, round_.trees[1].root), round_.accepted, saved)
            notes.append(f"Saved in {self._save}. To replay it, run: gdbridge check {self._save}")
        board = Board(tuple(rows), tuple(drivers), tuple(notes))
        return Report(tuple(result for row in rows for result in results[row.reference]), board.summary, board=board)

    def answers(
        self, tasks: Sequence[tuple[Task, Sequence[Program]]], doing: str, progress: Callable[[str], None]
    ) -> list[Any]:
        """Return each task's answer or error. The programs that come with a task are all the code that it runs."""
        keys = {id(task): _key(task, programs) if self._remembers else uuid.uuid4().hex for task, programs in tasks}
        waiting = [task for task, _ in tasks if keys[id(task)] not in self._known]
        progress(f"{doing}: 0 of {len(waiting)}")
        for done, (task, answer) in enumerate(self._pool.answers(waiting), 1):
            self._known[keys[id(task)]] = (
                f"It could not be run: {answer.reason}." if isinstance(answer, Unanswered) else answer
            )
            progress(f"{doing}: {done} of {len(waiting)}")
        return [self._known[keys[id(task)]] for task, _ in tasks]


class Round:
    """One reading of a course's files, and what is run on it."""

    def __init__(self, course: Course, progress: Callable[[str], None]) -> None:
        self._course, self._progress, self._options = course, progress, course.options
        progress("reading the folders")
        reference, candidate, self.project = course.paths()
        self.trees: tuple[Tree | None, Tree] = (
            read_trees(reference, candidate) if reference else (None, read_tree(candidate))
        )
        if any(tree and tree.language == "octave" for tree in self.trees):
            install.executable()  # a missing Octave is said once
        self.planned = {each.key: each for each in plan(self.trees[0], self.trees[1], self.project, self._options)}
        shared = [*(self.project.accept if self.project else ()), *self._options.accept]
        self.accepted = list(dict.fromkeys(name for name in shared if ":" not in name))
        refuse_unknown_accepts(self.accepted, None)
        files: dict[Path, list[Path]] = defaultdict(list)
        for tree in filter(None, self.trees):
            files[tree.root] += [source.path for source in tree.sources]
        self._library, self._files = Library(files), course.folder / uuid.uuid4().hex
        self._files.write_bytes(pickle.dumps(files))
        self._calls: dict[Code, list[Path]] = defaultdict(list)
        self._failed: dict[Path, str] = {}  # the drivers with an error of their own
        self.unusable: dict[str, str] = {}
        self.planned = {key: each for key, each in self.planned.items() if not self._is_only_a_driver(each)}

    def _is_only_a_driver(self, each: Planned) -> bool:
        """Return whether a row is a script with no namesake that calls the course's functions, and so needs no port."""
        script = each.reference
        if not script or not (script.is_script or is_main(script)) or any(each.pairing[:3]) or each.entry.skip:
            return False
        with suppress(GdbridgeError):
            driver = replace(script, library=self._library)
            return any(not routine.source.is_file_of(script.source) for routine in functions_called(driver))
        return False

    def run_drivers(self) -> list[DriverRun]:
        """Run the drivers that are named, or else those that call a paired function."""
        wanted: dict[tuple[Path, str], list[tuple[str, Code]]] = defaultdict(list)
        for each in self.planned.values():
            for code in _watched(each, self._course.saves):
                wanted[code.path.resolve(), code.name].append((each.key, code))
        tasks = []
        for path, driver, called in self._drivers():
            codes = (code for r in called for _, code in wanted.get((r.source.path.resolve(), r.name), ()))
            if (watched := tuple(dict.fromkeys(codes))) or self._options.drivers:
                tasks.append((DriverTask(path, watched, self._files), [driver]))
        runs = []
        for (task, _), answer in zip(
            tasks, self._course.answers(tasks, "running drivers", self._progress), strict=True
        ):
            answer = Recorded({}, {}, 0, answer) if isinstance(answer, str) else answer
            runs.append(DriverRun(str(task.driver), answer.kept, answer.failure))
            self._failed |= {task.driver.resolve(): answer.failure} if answer.is_at_fault else {}
            for code, file in answer.calls.items():
                self._calls[code].append(file)
            for code, reason in answer.unusable.items():
                self.unusable |= {key: reason for key, _ in wanted[code.path.resolve(), code.name]}
        return runs

    @cached_property
    def _paired_names(self) -> set[str]:
        return {code.name for each in self.planned.values() for code in _watched(each, self._course.saves)}

    def _drivers(self) -> Iterator[tuple[Path, Program, list[Routine]]]:
        """Yield each file that may be a driver, as a script, with the functions that it may call."""
        for spec in self._options.drivers:
            yield Path(spec), (named := named_driver(spec, self._library)), functions_called(named)
        skipped = {each.reference.source.path for each in self.planned.values() if each.entry.skip and each.reference}
        for source in (s for tree in self.trees if tree and not self._options.drivers for s in tree.sources):
            with suppress(GdbridgeError):  # it uses a file that cannot be read, whose own row says so
                if source.path not in skipped and (driver := driver_of(source, self._library)):
                    called, names = functions_called(driver), names_called(source)
                    if names is None or any(r.name in names & self._paired_names for r in called):
                        yield source.path, driver, called

    def compare(self, freeze_into: Path | None = None) -> Mapping[str, Compared | str]:
        """Return the answer for each row that has a candidate, or recorded calls."""
        tasks = []
        secret = frozenset(each.name for each in self.planned.values() if freeze_into and not each.entry.skip)
        known: dict[str, Compared | str] = {}
        for key, each in self.planned.items():
            candidate, entry = each.pairing.candidate, each.entry
            scripts = (p.source.path.resolve() for p in (each.reference, candidate) if p and candidate and p.is_script)
            if errors := [self._failed[path] for path in scripts if path in self._failed]:
                known[key] = " ".join(errors)  # there is no need to wait for the other side
                continue
            calls = tuple((code, file) for code in _watched(each, True) for file in self._calls[code])
            frozen = self.project.place(entry.frozen) if self.project and entry.frozen else None
            if not (reference := Code.of(each.reference) if each.reference else frozen) or not (
                candidate or calls or (freeze_into and not entry.skip)
            ):
                continue
            options = replace(
                self._options, accept=[*self.accepted, *entry.accept], ignore=entry.ignore, map=entry.maps, drivers=()
            )
            project = self.project.path if self.project else Path()
            task = PairTask(
                key,
                reference,
                Code.of(candidate) if candidate else None,
                self._files,
                options,
                calls,
                entry.cases,
                entry.recorded,
                project,
                freeze_into,
                secret,
            )
            tasks.append((task, [replace(p, library=self._library) for p in (each.reference, candidate) if p]))
        answers = self._course.answers(tasks, "comparing", self._progress)
        return known | {task.key: answer for (task, _), answer in zip(tasks, answers, strict=True)}

    def notes(self) -> Iterator[str]:
        ours, theirs = self.trees
        if ours and ours.other_files and not ours.root.samefile(theirs.root):
            other = f"its {ours.other_files} other code files"
            yield f"Only the {ours.language.title()} code of {ours.root} is compared, and not {other}."


def listing(project: Path) -> str:
    """Return a digest of the names of all that the reference's folder of a project file holds."""
    source = load_project(project)
    tree = read_trees(source.place(source.reference or "."), source.place(source.candidate))[0]
    return hashlib.sha256("\n".join(sorted([*tree.programs, *tree.broken])).encode(errors="replace")).hexdigest()


def functions_in(project: Path) -> list[str]:
    """Return the rows that checking a project file gives, less those that it skips. Nothing is run."""
    with closing(Course(project, None, Options())) as course:
        return [key for key, each in Round(course, lambda _: None).planned.items() if not each.entry.skip]


def _watched(each: Planned, even_unpaired: bool) -> list[Code]:
    """Return the functions whose calls can give a row its inputs. A port may come later for one that is saved."""
    if (
        each.entry.skip
        or not each.reference
        or not each.reference.parameters + each.reference.globals
        or each.reference.is_script
    ):
        return []
    programs = [each.reference, each.pairing.candidate] if each.pairing.candidate else [each.reference] * even_unpaired
    return [Code(p.source.path, name) for p in programs for name in p.parts[:1] if name.isidentifier()]


def _key(task: DriverTask | PairTask, programs: Sequence[Program]) -> str:
    """Return a digest of all that a task's answer depends on, other than data files."""
    try:
        texts = [source.text for program in programs for source in (program.source, *program.helpers.values())]
    except GdbridgeError as error:
        texts = [str(error)]
    parts = {name: value for name, value in vars(task).items() if name not in ("files", "calls")}
    calls = [file.read_bytes() for _, file in getattr(task, "calls", ())]
    return hashlib.sha256(pickle.dumps((repr(parts), texts, calls))).hexdigest()


def _refuse_unfit(options: Options) -> None:
    given = {"--set": options.inputs, "--data": options.data, "--case": options.case, "--exercise": options.exercise}
    if unfit := [flag for flag, value in (given | {"--trace": set(options.trace) - {"none"}}).items() if value]:
        raise GdbridgeError(f"{unfit[0]} is for one pair of files. A course's cases go in the file that --save writes.")
