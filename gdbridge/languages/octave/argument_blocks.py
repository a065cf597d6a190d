"""Rewriting MATLAB's `arguments` blocks as the code that sets defaults, converts and validates."""

from collections.abc import Iterator, Sequence

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.lexer import blank
from gdbridge.languages.outline import Edit, applied

LEFT_OUT = "gdbridge_left_out"  # a struct with this field holds the place of an argument that is to get its default


def _blocks(function: s.Function) -> list[s.Block]:
    return [node for node in function.body if isinstance(node, s.Block) and node.keyword == "arguments"]


def _entries(function: s.Function, kinds: tuple[str, ...] = ("", "Input")) -> dict[str, s.Property]:
    """Return the lines of the blocks of some kinds, by the name that each declares."""
    clauses = (block.clauses[0] for block in _blocks(function))
    return {
        s.name_of(entry.target): entry
        for clause in clauses
        for entry in clause.body
        if isinstance(entry, s.Property) and min(s.names_in(clause.header), default="") in kinds
    }


def takes_options(function: s.Function) -> bool:
    """Return whether a function declares name-value arguments."""
    return any("." in name for name in _entries(function))


def argument_edits(function: s.Function, text: str, inner: Sequence[Edit]) -> Iterator[Edit]:
    """Yield the edits for a function's blocks. `inner` holds the file's other edits, which validators need too."""
    entries, blocks = _entries(function), _blocks(function)
    opening = _gathering(function, entries)
    for parameter in (each for each in function.parameters[:-1] if isinstance(each, s.Assignment)):  # Octave's own way
        name, default = s.name_of(parameter.target), _one_line(text[parameter.value.start : parameter.value.end])
        code = f" if isfield({name}, '{LEFT_OUT}'), {name} = {default}; end; "
        yield Edit(function.header_end, function.header_end, code)
    if opening and s.name_of(function.parameters[-1]) != "varargin":
        yield Edit(function.parameters[-1].end, function.parameters[-1].end, ", varargin")
    for block in blocks:
        start, done, code = block.start, block.start, opening * (block is blocks[0])
        for name, entry in entries.items():
            if not block.start <= entry.start < block.end:
                continue
            field = name.partition(".")[2]
            is_given = f"isfield(gdbridge_named, '{field}')" if field else f"exist('{name}', 'var')"
            code += blank(text[done : entry.start])
            code += f"if {is_given}, {name} = gdbridge_named.{field}; end; " * bool(field)
            done, checks = entry.start, _checks(name, entry, text, inner)
            if entry.default:
                is_skipped = f" || isfield({name}, '{LEFT_OUT}')" * (not field)
                code += f"if ~{is_given}{is_skipped}, {blank(text[done : entry.default.start])}{name} = "
                yield Edit(start, entry.default.start, code)
                start, done, code = entry.end, entry.end, f"; end; {checks}"
            elif checks:
                code += f"if {is_given}, {checks}end; "
        yield Edit(start, block.end, code + blank(text[done : block.end]))


def _checks(name: str, entry: s.Property, text: str, inner: Sequence[Edit]) -> str:
    """Return the code, on one line, that converts and validates an argument."""
    shape = " ".join(size.text if isinstance(size, s.Number) else "NaN" for size in entry.sizes)
    code = f"{name} = gdbridge_argument({name}, '{name}', [{shape}], '{entry.type}'); " * bool(shape or entry.type)
    for call in s.elements(entry.validators) if isinstance(entry.validators, s.Matrix) else ():
        edited = applied(text[: call.end], (e for e in inner if call.start < e.start < call.end))
        code += _one_line(edited[call.start :])
        code += "; " if isinstance(call, s.Index) else f"({name}); "
    return code


def _one_line(code: str) -> str:
    *continued, last = code.split("\n")
    return " ".join([*(line.partition("...")[0] for line in continued), last])


def _gathering(function: s.Function, entries: dict[str, s.Property]) -> str:
    """Return the code that deals out the arguments after the required ones, if some are named or repeat."""
    repeating = [name for name in _entries(function, ("Repeating",)) if name != "varargin"]
    options = [name.split(".")[:2] for name in entries if "." in name]
    if not (options or repeating) or not function.parameters:
        return ""
    optional = [name for name, entry in entries.items() if entry.default and "." not in name]
    structs = list(dict.fromkeys(struct for struct, _ in options))
    parameters = [s.name_of(parameter) for parameter in function.parameters]
    gathered = [name for name in parameters if name in (*optional, *repeating, *structs, "varargin")]
    code = "gdbridge_rest = {}; "
    for name in (name for name in gathered if name != "varargin"):
        code += f"if exist('{name}', 'var'), gdbridge_rest{{end + 1}} = {name}; clear('{name}'); end; "
    code += "if exist('varargin', 'var'), gdbridge_rest = [gdbridge_rest, varargin]; end; "
    names = ", ".join(f"'{field}'" for _, field in options)
    limit = "Inf" if repeating or "varargin" in parameters else len(optional)
    code += f"[gdbridge_rest, gdbridge_named] = gdbridge_options(gdbridge_rest, {{{names}}}, {limit}); "
    code += f"nargin = {len(parameters) - len(gathered)} + numel(gdbridge_rest); "
    for place, name in enumerate(optional, 1):
        code += f"if numel(gdbridge_rest) >= {place}, {name} = gdbridge_rest{{{place}}}; end; "
    for place, name in enumerate(repeating or ["varargin"], len(optional) + 1):
        code += f"{name} = gdbridge_rest({place}:{len(repeating) or 1}:end); "
    return code + "".join(f"{struct} = struct(); " for struct in structs)
