"""Writing a runnable copy of Octave code. Every line keeps its number."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gdbridge.languages.branches import branches
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.calls import call_edits
from gdbridge.languages.octave.draws import draw_edits
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.graphics import graphics_edits
from gdbridge.languages.octave.layout import layout_function, make_folders, staged_path
from gdbridge.languages.octave.lexer import blank
from gdbridge.languages.octave.matlab import in_order, matlab_edits
from gdbridge.languages.octave.paths import name_at
from gdbridge.languages.octave.printing import print_edits
from gdbridge.languages.octave.recording import record_edits
from gdbridge.languages.octave.stand_ins import stand_ins
from gdbridge.languages.outline import Edit, Loop, PrintCall, Recording, Routine, Source, Staged, applied
from gdbridge.languages.program import Program, routines
from gdbridge.languages.scripts import starting_values
from gdbridge.languages.statements import Marks

SCRIPT = "gdbridge_script"


def stage(program: Program, folder: Path, recording: Recording, _supplied: frozenset[str]) -> Staged:
    """Write the program's files, with the code that records what `recording` asks for."""
    source = program.source
    functions = [routine for routine in routines(source) if routine.name]
    own = {*map(name_at, program.helpers), *(function.name for function in functions)}
    files = [source, *program.helpers.values()]
    print_calls: list[PrintCall] = []
    marks, marked = Marks(), branches(program) if recording.branches else []

    def edits_of(file: Source) -> list[Edit]:
        logging, join_sites = print_edits(file, print_calls, own) if recording.prints else ([], {})
        matlab = matlab_edits(file, others=files, join_sites=join_sites)
        drawing = [*graphics_edits(file, own), *draw_edits(file, recording.draws, own)]
        records = record_edits(file, marks) if recording.statements else []
        # Declaring a global creates it, at less cost than any call.
        flags = [Edit(b.start, b.start, f"global gdbridge_at_{n}; ") for n, b in enumerate(marked) if b.source is file]
        calls = call_edits(file, recording.calls, is_driver=file is source)
        return in_order(
            [*calls, *_in_place(flags, _recorders(file, recording.loops)), *records, *logging, *drawing, *matlab]
        )

    texts = {place: applied(helper.text, edits_of(helper)) for place, helper in program.helpers.items()}
    main = _own_files(program, functions, edits_of(source), recording)
    origins = {**program.helpers, **dict.fromkeys(main, source)}
    # What must be seen from every folder goes in `folder` itself, which is then on the path.
    everywhere = stand_ins(files, own)
    if program.changes_path:
        everywhere |= {name: main[name] for name in program.shared_functions} | layout_function(program, folder)
    make_folders(program, folder)
    written: set[str] = set()
    staged = {}
    for place, text in [*main.items(), *((place, text) for place, text in texts.items() if place not in main)]:
        file = _write(staged_path(program, folder, f"{place}.m"), text, written)
        staged[file.relative_to(folder).with_suffix("").as_posix()] = origins[place]
    for name, text in everywhere.items():
        _write(folder / f"{name}.m", text, written)
    return Staged(staged | dict.fromkeys(main, source), print_calls, marks.every)


def _in_place(flags: list[Edit], recorders: Iterable[Edit]) -> list[Edit]:
    """Return the edits so that a flag comes after the end of a loop's header, and before the next loop's start."""
    edits = list(recorders)
    return [*(e for e in edits if e.text.startswith(",")), *flags, *(e for e in edits if not e.text.startswith(","))]


def _own_files(program: Program, functions: list[Routine], edits: list[Edit], recording: Recording) -> dict[str, str]:
    """Return the text of each file that the program's own file becomes, by name."""
    text, entry = program.source.text, program.entry
    texts = {SCRIPT: _as_function(entry, functions, edits, recording)} if program.is_script else {}
    if program.is_function_file:
        # Local functions stay in their file, where no namesake is mistaken for them and no cd leaves them behind.
        has_namesake = any(f.name == name_at(place) for f in functions[1:] for place in program.helpers)
        # Octave parses a whole function file, so a stray `end` or a syntax error out there must still stop it.
        has_stray = not all(isinstance(node, s.Function) for node in parse(text).body)
        if has_namesake or has_stray or program.changes_path:
            return {entry.name: applied(text, edits)}
    # Each function gets a file, since Octave finds a function by its file's name, and not at a script's end.
    for function in functions:
        start, end = function.node.start, function.node.end
        inside = [Edit(e.start - start, e.end - start, e.text) for e in edits if start <= e.start <= end]
        texts[function.name] = "\n" * (function.line - 1) + applied(text[start:end], inside)
    return dict(sorted(texts.items(), key=lambda item: item[0] != entry.name))


def _write(file: Path, text: str, written: set[str]) -> Path:
    """Write a file, and return where it went."""
    # Where the disk ignores case, F.m would replace f.m. Code finds it in `private` just as well.
    target = file.parent / "private" / file.name if str(file).lower() in written else file
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text + "\n", encoding="utf-8")
    written.add(str(file).lower())
    return target


def _recorders(source: Source, loops: Sequence[Loop]) -> Iterator[Edit]:
    """Yield the code that records each loop's state as a pass starts, and as the loop is left in any way."""
    for number, loop in enumerate(loops):
        if loop.routine.source != source:
            continue
        names, span = loop.recorded, loop.statement.node
        singly = "".join(f"try, gdbridge_r{{gdbridge_n, {j}}} = {name}; end; " for j, name in enumerate(names, 1))
        record = f"gdbridge_n += 1; try, gdbridge_r(gdbridge_n, :) = {{{', '.join(names)}}}; catch, {singly}end; "
        pack = (
            "if gdbridge_n == gdbridge_room, [gdbridge_r, gdbridge_log] = gdbridge_trace(gdbridge_r, gdbridge_log);"
            " gdbridge_n = 0; gdbridge_room = size(gdbridge_r, 1); end; "
        )
        quoted = ", ".join(f"'{name}'" for name in names)
        histories = "".join(f"try, gdbridge_case('keep', 'history.{number}.{n}', {n}); end; " for n in loop.histories)
        before = (
            f"gdbridge_case('enter', 'entries.{number}'); gdbridge_n = 0; gdbridge_room = 48;"
            f" gdbridge_r = cell(48, {len(names)}); gdbridge_log = []; unwind_protect, "
        )
        after = (
            f", unwind_protect_cleanup, {record}gdbridge_trace(gdbridge_r(1:gdbridge_n, :), gdbridge_log,"
            f" '{number}', {{{quoted}}}); {histories}end_unwind_protect"
        )
        for offset, code in (
            (span.start, before),
            (span.clauses[0].header_end, f", {record}{pack}"),
            (span.end, after),
        ):
            yield Edit(offset, offset, code)


def _as_function(script: Routine, functions: list[Routine], edits: list[Edit], recording: Recording) -> str:
    """Return a script as a function that offers its starting values for replacement, and keeps its variables."""
    text = script.source.text
    spans = [(function.node.start, function.node.end) for function in functions]
    for node in s.descendants(*script.node):  # plain `clear` does the same for a script, and spares loaded code
        if s.callee(node) in ("clear", "clearvars"):
            spans += [
                (w.start, w.end) for w in s.arguments_of(node) if isinstance(w, s.Text) and w.value in ("all", "-all")
            ]
    own = [Edit(start, end, blank(text[start:end])) for start, end in spans]
    for name, statement in starting_values(script).items():
        end = statement.node.end
        separator = ";" if recording.prints or statement.node.quiet else ","
        own.append(Edit(end, end, f"{separator} {name} = gdbridge_case('given', '{name}', {name});"))
    body = applied(text, in_order(own + [edit for edit in edits if not any(a <= edit.start <= b for a, b in spans)]))
    keep = "".join(f"if exist('{n}', 'var'), gdbridge_case('keep', 'out.{n}', {n}); end\n" for n in recording.variables)
    # The body's first line may be a block comment's mark, which must stand alone: errors count one line less.
    return f"function {SCRIPT}(), unwind_protect\n{body}\nunwind_protect_cleanup\n{keep}end_unwind_protect\nend"
