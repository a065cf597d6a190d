"""A piece of user code that can be run: its entry, the helpers beside it and its loops."""

import ast
import contextlib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

from gdbridge.errors import GdbridgeError
from gdbridge.languages.library import Library
from gdbridge.languages.loops import iterations, main_loop
from gdbridge.languages.notebooks import files_used, other_parts
from gdbridge.languages.octave import parse as octave_parse
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.paths import PATH_FUNCTIONS, Reach, name_at
from gdbridge.languages.octave.stand_ins import called_among
from gdbridge.languages.outline import Language, Loop, Routine, Source, reachable, walk
from gdbridge.languages.python import parse as python_parse
from gdbridge.languages.python.imports import modules_imported
from gdbridge.languages.python.joined import JOINT, joined
from gdbridge.languages.scripts import starting_values
from gdbridge.languages.sources import read_source, split_spec
from gdbridge.names import OWN, closest

Answer = TypeVar("Answer")


@dataclass(frozen=True, eq=False)
class Program:
    """A function or script with all that it needs. Only programs with one `owner` ever share a process."""

    entry: Routine
    owner: str
    edits: Mapping[Path, Source] = field(default_factory=dict)  # stand in for the files on disk
    confined_to: Path | None = None  # helpers and data outside this folder are not picked up
    library: Library | None = None  # has the helpers that are not found near it
    answers: Mapping[str, Any] = field(default_factory=dict)  # of a frozen program, in place of reading its source

    @property
    def source(self) -> Source:
        return self.entry.source

    @property
    def language(self) -> Language:
        return self.source.language

    @property
    def is_script(self) -> bool:
        return not self.entry.name

    @property
    def is_first_in_file(self) -> bool:
        return not self.is_script and routines(self.source)[0].name == self.entry.name

    @property
    def title(self) -> str:
        named_alike = self.is_script or self.entry.name == self.source.path.stem
        return self.source.path.name + ("" if named_alike else f":{'+'.join(self.parts)}")

    @property
    def parts(self) -> list[str]:
        """The function's name, or the names of several that are called as one."""
        return self.entry.name.split(JOINT)

    @property
    def helpers(self) -> dict[str, Source]:
        """The files that it may need, by module name (Python) or by their place, such as `lib/cost` (Octave)."""
        return self._search[0]

    @property
    def reach(self) -> Reach:
        """The folders in which the helpers of Octave code were looked for."""
        return self._search[1]

    @cached_property
    def _search(self) -> tuple[dict[str, Source], Reach]:
        found: dict[str, Source] = {}
        pending = [self.source]
        home = self.source.path.parent
        reach = Reach(home, self.may_read, self.library)
        for source in pending:
            near = (
                reach.files_called(source)
                if self.language == "octave"
                else modules_imported(source, home, self.library)
            )
            for name, file in [*files_used(source, self.source), *near]:
                path = file.path if isinstance(file, Source) else file
                if name not in found and not self._hides(name) and self.may_read(path):
                    found[name] = self.edits.get(path) or (file if isinstance(file, Source) else read_source(path))
                    pending += [found[name]] * (path != self.source.path)
        return found, reach

    @property
    def is_function_file(self) -> bool:
        """Whether it is the function that an Octave file starts with, so that the file's others are local."""
        return self.language == "octave" and self.entry.node is parse(self.source.text).body[0]

    @cached_property
    def shared_functions(self) -> frozenset[str]:
        """The functions of its own file that Octave code sees from every file and folder, as it does a script's."""
        is_shared = self.language == "octave" and not self.is_function_file
        return frozenset(routine.name for routine in routines(self.source) if routine.name and is_shared)

    def _hides(self, place: str) -> bool:
        """Return whether one of its own functions is called in place of a file."""
        is_entry = self.language == "octave" and place == self.entry.name
        return is_entry or (name_at(place) in self.shared_functions and "private" not in place.split("/")[-2:-1])

    @cached_property
    def changes_path(self) -> bool:
        """Whether it is Octave code that needs other folders on the load path, or may change that or the folder."""
        files = [self.source, *self.helpers.values()]
        return self.language == "octave" and bool(self.reach.borrowed or called_among(PATH_FUNCTIONS, files))

    def may_read(self, path: Path) -> bool:
        return self.confined_to is None or path.resolve().is_relative_to(self.confined_to.resolve())

    @cached_property
    def routines(self) -> list[Routine]:
        """The entry and the functions that it may call."""
        if self.language == "octave":
            return _reachable_in_octave(self.entry, self.helpers)
        files = [*self.helpers.values(), self.source]
        functions = {routine.name: routine for source in files for routine in routines(source) if routine.name}
        # Which class a method is called on is not known, so the method's own name will do.
        methods = {name.rpartition(".")[2]: routine for name, routine in functions.items() if "." in routine.name}
        return reachable(self.entry, methods | functions)

    @cached_property
    def loops(self) -> list[Loop]:
        return iterations(self.routines)

    @cached_property
    def loop(self) -> Loop | None:
        return main_loop(self.loops)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(starting_values(self.entry)) if self.is_script else (*self.entry.parameters, *self.entry.options)

    @cached_property
    def globals(self) -> tuple[str, ...]:
        """The variables that a function reads from its module or declares global."""
        outer = {name for r in self.routines if r.name and r.source is self.source for name in r.outer}
        if self.language == "python":
            nodes = python_parse.nodes_in(python_parse.module_of(self.source))
            outer -= {(n.asname or n.name).split(".")[0] for n in nodes if isinstance(n, ast.alias)}
        return () if self.is_script else tuple(sorted(outer))

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset().union(*(routine.mentions for routine in self.routines))

    def holds_line(self, line: int) -> bool:
        """Return whether a line of its file lies within the function itself."""
        own = [routine for routine in self.routines if routine.source is self.source and routine.name in self.parts]
        return any(r.line <= line <= max((s.line for s in walk(r.body)), default=r.line) for r in own)

    def place_of(self, variable: str) -> str:
        """Return where a variable gets its value: in the main loop, if it does there."""
        if len(self.parts) > 1 and variable in self.entry.outputs:
            part = _named(self.routines, self.parts[self.entry.outputs.index(variable)], self.source)
            return replace(self, entry=part).place_of(part.outputs[0])
        blocks = [(self.loop.routine, self.loop.statement.body)] if self.loop else []
        for routine, block in [*blocks, (self.entry, self.entry.body)]:
            setters = [s for s in walk(block) if variable in s.targets]
            if setters:
                feeders = [s for s in walk(block) if s.targets & setters[-1].reads and s.computes]
                setter = ([s for s in setters if s.computes] or feeders or setters)[-1]
                return routine.source.place(setter.line)
        return self.source.place(self.entry.line)

    def edited(self, source: Source) -> "Program":
        """Return the same program with one file's text replaced, in memory only."""
        entry = self.entry
        if source.path == self.source.path:
            entry = _named(routines(source), entry.name, source)
        return replace(self, entry=entry, edits={**self.edits, source.path: source})


def kept_when_frozen(question: Callable[[Program], Answer]) -> Callable[[Program], Answer]:
    """Let a frozen program give the stored answer to a question about its source."""

    @wraps(question)
    def ask(program: Program) -> Answer:
        return program.answers[question.__name__] if program.answers else question(program)

    return ask


def routines(source: Source) -> list[Routine]:
    try:
        return (octave_parse if source.language == "octave" else python_parse).routines(source)  # type: ignore[no-any-return]
    except RecursionError:
        raise GdbridgeError(f"{source.path.name} is nested too deeply to read.") from None


def _reachable_in_octave(entry: Routine, helpers: Mapping[str, Source]) -> list[Routine]:
    """Return the entry and all that it may call, nearest first. Where several files have one name, all count."""
    files: dict[str, list[Routine]] = {}
    for place, source in helpers.items():
        if own := routines(source):
            files.setdefault(name_at(place), []).append(own[0] if own[-1].name else own[-1])
    anywhere = {r.name: [r] for source in (*helpers.values(), entry.source) for r in routines(source) if r.name}
    found = [entry]
    for routine in found:
        callable_ = anywhere | files | {r.name: [r] for r in routines(routine.source)[1:] if r.name}
        called = (other for name in sorted(routine.mentions & callable_.keys()) for other in callable_[name])
        found.extend(dict.fromkeys([other for other in called if other not in found]))
    return found


def load(spec: str | Path, owner: str | None = None) -> list[Program]:
    """Return each way to enter a file: the function named, or else every function and the top-level code."""
    path, function = split_spec(spec)
    if found := programs_in(read_source(path), owner or os.path.realpath(path), function):
        return found
    raise GdbridgeError(f"{path} holds no function, method or script to run.")


def programs_in(source: Source, owner: str, function: str | None = None) -> list[Program]:
    """Return each way to enter a source, or the function that is named."""
    path, found = source.path, routines(source)
    if source.language == "octave" and octave_parse.is_class(source):
        raise GdbridgeError(f"{path} holds an Octave class. Add a function that uses it.")
    if source.language == "octave" and found and found[-1].name and not function:
        found = found if re.search(r"^\s*1\s*;", source.text, re.M) else found[:1]  # the others are local
    found = _with_parts(found, other_parts(source))
    found = found if function else [routine for routine in found if _is_way_in(routine, found)]
    if function:
        parts = [_named(found, name, source) for name in function.split("+")]
        if len(parts) > 1 and source.language != "python":
            raise GdbridgeError(f"{path}:{function}: only Python functions can be joined with +.")
        found = [joined(parts)] if len(parts) > 1 else parts
    return [Program(routine, owner) for routine in found]


def _is_way_in(routine: Routine, others: list[Routine]) -> bool:
    """Return whether a routine is meant to be called first. Of a class, that is a public method that needs no other."""
    owner, _, name = routine.name.rpartition(".")
    if not owner:
        return True
    methods = {each.name: each for each in others if each.name.startswith(f"{owner}.")}
    own = reachable(routine, methods)
    rest = [each for each in methods.values() if each not in own and not each.name.endswith(".__init__")]
    needs = {name for each in own for name in each.mentions if name.startswith(OWN)}
    needs -= {name for each in own for name in each.variables}
    is_used = any(routine.name in each.mentions or not needs.isdisjoint(each.variables) for each in rest)
    return not (
        name.startswith("_")
        or is_used
        or any(python_parse.last_name(d) == "property" for d in routine.node.decorator_list)
    )


def _with_parts(own: list[Routine], parts: list[tuple[Source, bool]]) -> list[Routine]:
    """Return a notebook's own functions, then those of its other parts, and last the one script that it stands for."""
    functions, scripts = [r for r in own if r.name], [r for r in own if not r.name]
    for part, is_written in parts:
        with contextlib.suppress(GdbridgeError):  # a broken file matters only to the code that uses it
            found = routines(part)
            functions += [r for r in found[: 1 if is_written and part.language == "octave" else None] if r.name]
            scripts += [r for r in found if not (r.name or is_written)]
    return functions + scripts[:1]


def _named(found: list[Routine], name: str, source: Source) -> Routine:
    for routine in found:
        if routine.name == name:
            return routine
    known = [routine.name for routine in found if routine.name]
    raise GdbridgeError(f"{source.path} has no function {name}. {closest(name, known)}")
