"""What a board is to hold: each of the reference's programs, with its partner and a person's word on it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import load_frozen
from gdbridge.folders.pairing import Pairer, Pairing
from gdbridge.folders.project import Entry, Project
from gdbridge.folders.trees import Tree
from gdbridge.languages.drivers import is_main
from gdbridge.languages.program import Program, load
from gdbridge.names import closest
from gdbridge.options import Options


@dataclass(frozen=True)
class Planned:
    """One row, before anything is run. It has no `reference` if that cannot be read, or is only frozen runs."""

    key: str
    reference: Program | None
    entry: Entry
    pairing: Pairing = field(default_factory=Pairing)

    @property
    def name(self) -> str:
        return self.key.rpartition(":")[2] if ":" in self.key else Path(self.key).name


def plan(ours: Tree | None, theirs: Tree, project: Project | None, options: Options) -> list[Planned]:
    """Return a row for each program of the reference's folder, and for each that the project file names."""
    programs, saved = ours.programs if ours else {}, project.pairs if project else {}
    pairer, rows = Pairer(theirs), []
    broken = (
        [key for key in ours.broken if key not in ours.lambdas or pairer.has(key.rpartition(":")[2])] if ours else []
    )
    keys = list(dict.fromkeys([*programs, *broken, *saved]))
    entries = _with_options({key: saved.get(key, Entry()) for key in keys}, options)
    scripts = {program.source.path for program in programs.values() if program.is_script}
    for key, entry in entries.items():
        row = Planned(key, programs.get(key), entry)
        if entry.skip:
            rows.append(row)
        elif row.reference:
            is_local = row.reference.language == "octave" and row.reference.source.path in scripts
            rows.append(
                replace(row, pairing=_pairing(row, row.reference, pairer, is_local and not row.reference.is_script))
            )
        else:
            rows.append(_without_code(row, ours, project, pairer))
    paired_scripts = {row.key for row in rows if row.pairing.candidate and row.reference and row.reference.is_script}
    with_functions = {program.source.path for program in programs.values() if not program.is_script}
    rows = [row for row in rows if row.key in saved or _is_listed(row, paired_scripts, scripts, with_functions)]
    taken = {theirs.key(row.pairing.candidate) for row in rows if row.pairing.candidate}
    return [_with_proposal(row, pairer, taken) for row in rows]


def _pairing(row: Planned, reference: Program, pairer: Pairer, is_local: bool = False) -> Pairing:
    if not (named := row.entry.candidate):
        return pairer.partner(row.key, reference, is_local)
    tree = pairer.tree
    try:
        found = [p for key, p in tree.programs.items() if named in (key, p.entry.name)] or load(tree.root / named)[-1:]
    except GdbridgeError as error:
        names = [program.entry.name for program in tree.programs.values() if not program.is_script]
        is_file = "." in named.partition(":")[0]
        return Pairing(error=str(error) if is_file else f"{tree.root} has no function {named}. {closest(named, names)}")
    if len(found) > 1:
        return Pairing(doubt=f"Several could be meant: {', '.join(map(tree.key, found))}.")
    return Pairing(pairer.completed(reference, found[0]))


def _without_code(row: Planned, ours: Tree | None, project: Project | None, pairer: Pairer) -> Planned:
    """Return a row whose reference is frozen, cannot be read, or is gone."""
    if project and row.entry.frozen:
        try:
            return replace(row, pairing=_pairing(row, load_frozen(project.place(row.entry.frozen)), pairer))
        except GdbridgeError as error:
            return replace(row, pairing=Pairing(error=str(error)))
    if ours is None:  # it had no inputs when the course was frozen
        return replace(row, pairing=Pairing(pairer.tree.programs.get(row.entry.candidate or "")))
    gone = f"{ours.root} no longer has {row.key}. Put it back, or take it out of {project and project.path}."
    return replace(
        row,
        pairing=Pairing(error=(ours.broken.get(row.key) or ours.broken.get(row.key.partition(":")[0], (gone, [])))[0]),
    )


def _is_listed(row: Planned, paired_scripts: set[str], scripts: set[Path], with_functions: set[Path]) -> bool:
    """Return whether a program needs a row. One with no partner does not if it is only a part of something else."""
    program = row.reference
    if program is None or any(row.pairing) or row.entry.skip:
        return True
    path = program.source.path
    if program.is_script:  # a module's own settings or demonstration
        return program.language == "octave" or path not in with_functions
    is_in_script = path in scripts and (program.language == "octave" or is_main(program))
    is_private = program.entry.name.startswith("_") or "private" in path.parts[-2:-1]
    return not (is_in_script or is_private or row.key.partition(":")[0] in paired_scripts)


def _with_proposal(row: Planned, pairer: Pairer, taken: set[str]) -> Planned:
    if any(row.pairing) or row.entry.skip or not row.reference or row.reference.is_script:
        return row
    return replace(row, pairing=Pairing(proposed=pairer.proposal(row.key, row.reference, taken)))


def _with_options(entries: dict[str, Entry], options: Options) -> dict[str, Entry]:
    """Return the entries with what the command line says of single functions."""
    maps = [f"{a}={b}" for a, b in options.map.items()] if isinstance(options.map, Mapping) else options.map
    words = [("ignore", text) for text in options.ignore] + [("map", text) for text in maps]
    for option, text in [*words, *(("accept", text) for text in options.accept if ":" in text)]:
        subject, equals, value = text.partition("=")
        if (keys := list(_named(subject.strip(), entries))) and option != "accept":
            change = {"skip": True} if option == "ignore" else {"candidate": value.strip()}
            entries |= {key: entries[key].model_copy(update=change) for key in keys}
            continue
        function, _, own = subject.rpartition(":")
        if not (keys := list(_named(function.strip(), entries))):
            name, example = function or subject, "a=b" if equals else "NAME"
            raise GdbridgeError(
                f"--{option} {text}: the reference has no function or file {name}. For what one function takes or"
                f" gives, write FUNCTION:{example}. {closest(name, [key.rpartition(':')[2] for key in entries])}"
            )
        for key in keys:
            known = entries[key].maps if option == "map" else getattr(entries[key], option)
            entries[key] = entries[key].model_copy(update={option: [*known, own + equals + value]})
    return entries


def _named(pattern: str, entries: Mapping[str, Entry]) -> Iterator[str]:
    """Yield the rows that a person means by a function's name, a file, a folder, or a pattern for any of those."""
    for key in entries if pattern else ():
        file, _, name = key.partition(":")
        is_inside = fnmatchcase(f"/{file}", f"*/{pattern.rstrip('/')}/*")
        if is_inside or any(fnmatchcase(each, pattern) for each in (key, file, name, Path(file).name)):
            yield key
