"""Writing a runnable copy of Octave code. Every line keeps its number."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from gdbridge.languages.data_files import DEPTH
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.draws import draw_edits
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.graphics import graphics_edits
from gdbridge.languages.octave.lexer import blank
from gdbridge.languages.octave.matlab import in_order, matlab_edits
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
    own = {*program.helpers, *(function.name for function in functions)}
    files = [source, *program.helpers.values()]
    print_calls: list[PrintCall] = []
    marks = Marks()

    def edits_of(file: Source) -> list[Edit]:
        logging, join_sites = print_edits(file, print_calls, own) if recording.prints else ([], {})
        matlab = matlab_edits(file, others=files, join_sites=join_sites)
        drawing = [*graphics_edits(file, own), *draw_edits(file, recording.draws, own)]
        records = record_edits(file, marks) if recording.statements else []
        return in_order([*_recorders(file, recording.loops), *records, *logging, *drawing, *matlab])

    origins = dict(program.helpers)
    texts = {name: applied(helper.text, edits_of(helper)) for name, helper in origins.items()}
    # Each function gets a file, since Octave finds a function by its file's name, and not at a script's end.
    edits = edits_of(source)
    for function in functions:
        start, end = function.node.start, function.node.end
        inside = [Edit(e.start - start, e.end - start, e.text) for e in edits if start <= e.start <= end]
        texts[function.name] = "\n" * (function.line - 1) + applied(source.text[start:end], inside)
        origins[function.name] = source
    body = parse(source.text).body
    if functions and program.entry.node is body[0] and not all(isinstance(node, s.Function) for node in body):
        # Octave parses a whole function file, so a stray `end` or a syntax error out there must still stop it.
        texts[program.entry.name] = applied(source.text, edits)
    if program.is_script:
        texts[SCRIPT] = _as_function(program.entry, functions, edits, recording)
        origins[SCRIPT] = source
    texts |= stand_ins(files, texts.keys())
    _make_folders(program, files, folder)
    written: set[str] = set()
    for name in sorted(texts, key=lambda name: name != program.entry.name):
        # Where the disk ignores case, F.m would replace f.m. Code finds it in `private` just as well.
        file = folder / ("private" if name.lower() in written else "") / f"{name}.m"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(texts[name] + "\n", encoding="utf-8")
        written.add(name.lower())
    return Staged(origins, print_calls, marks.every)


def _make_folders(program: Program, files: Sequence[Source], folder: Path) -> None:
    """Make empty copies of the user's folders that the code names, so that it can save files in them."""
    nodes = (node for file in files for node in s.descendants(*parse(file.text).body))
    for text in {node.value for node in nodes if isinstance(node, s.Text) and "\0" not in node.value}:
        for name in filter(None, (text, os.path.dirname(text))):
            original, copy = program.source.path.parent / name, Path(os.path.normpath(folder / name))
            if (
                os.path.isdir(original)
                and program.may_read(original)
                and copy.is_relative_to(folder.parents[DEPTH - 1])
            ):
                copy.mkdir(parents=True, exist_ok=True)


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
