"""What an Octave function takes and returns, where `varargin`, `varargout` or an `arguments` block decides that."""

from typing import NamedTuple

from gdbridge.languages.octave import syntax as s

_LIMIT = 100  # entries of varargin or varargout


class Signature(NamedTuple):
    parameters: tuple[str, ...]
    optional: frozenset[str]
    outputs: tuple[str, ...]
    open_ended: bool
    options: dict[str, str]
    skippable: frozenset[str]


def signature_of(function: s.Function) -> Signature:
    nodes = list(s.descendants(*function.body))
    given = [p.target if isinstance(p, s.Assignment) else p for p in function.parameters]
    parameters = [s.name_of(node) or f"ignored{i}" for i, node in enumerate(given)]
    declared = {s.name_of(node.target): node for node in nodes if isinstance(node, s.Property)}
    skippable = {s.name_of(p.target) for p in function.parameters if isinstance(p, s.Assignment)}
    skippable |= {name for name, each in declared.items() if each.default and "." not in name}
    fields = [name.split(".")[:2] for name in declared if "." in name]
    options = {option: struct for struct, option in fields if option not in parameters}
    optional = skippable | {*options, *(struct for struct, _ in fields)}
    if not s.names_in(*function.body).isdisjoint(("nargin", "exist")):
        optional |= set(parameters[1:])
    if parameters[-1:] == ["varargin"]:
        parameters[-1:] = further = _varargin_names(nodes, parameters)
        optional |= set(further)
    outputs = [s.name_of(node) for node in function.outputs]
    count = None
    if has_varargout := outputs[-1:] == ["varargout"]:
        count = _varargout_count(nodes)
        outputs[-1:] = [f"output {len(outputs) + i}" for i in range(count or 1)]
    open_ended = has_varargout and not count
    return Signature(tuple(parameters), frozenset(optional), tuple(outputs), open_ended, options, frozenset(skippable))


def _places(node: s.Node, cell: str) -> range | None:
    """Return the entries, from 0, that `cell{2}` or `cell{1:3}` stands for. Those of `cell{:}` go on to the limit."""
    if not (isinstance(node, s.Index) and s.name_of(node.target) == cell and len(node.arguments) == 1):
        return None
    index = node.arguments[0]
    if isinstance(index, s.Mark) and index.text == ":":
        return range(_LIMIT)
    ends = [index.first, index.last] if isinstance(index, s.Range) and not index.step else [index]
    numbers = [int(end.text) for end in ends if isinstance(end, s.Number) and end.text.isdigit() and len(end.text) < 3]
    return range(numbers[0] - 1, numbers[-1]) if len(numbers) == len(ends) else None


def _varargin_names(nodes: list[s.Node], taken: list[str]) -> list[str]:
    """Return a name for each entry of varargin that the code reads by number: the variable that it goes to, if any."""
    names: dict[int, str] = {}
    for node in nodes:
        if isinstance(node, s.Assignment):
            value = s.arguments_of(node.value)[:1] if s.callee(node.value) == "deal" else [node.value]
            places = (place for each in value for place in _places(each, "varargin") or ())
            for place, target in zip(places, s.targets_of(node.target), strict=False):
                name = s.name_of(target)
                names[place] = names.get(place) or name * (
                    name.isidentifier() and name not in [*taken, *names.values()]
                )
        elif len(numbered := _places(node, "varargin") or ()) < _LIMIT:
            names |= {place: "" for place in numbered if place not in names}
    return [names.get(place) or f"varargin{place + 1}" for place in range(max(names, default=-1) + 1)]


def _varargout_count(nodes: list[s.Node]) -> int | None:
    """Return how many values the code puts in varargout, or None if it computes that."""
    counts = [places.stop for node in nodes if (places := _places(node, "varargout")) and len(places) < _LIMIT]
    counts += [
        len(s.elements(node.value))
        for node in nodes
        if isinstance(node, s.Assignment) and s.name_of(node.target) == "varargout" and isinstance(node.value, s.Matrix)
        if not any(isinstance(entry, s.Index) and entry.bracket == "{" for entry in s.elements(node.value))
    ]
    is_all = len(counts) == sum(s.name_of(node) == "varargout" for node in nodes)
    return min(max(counts), _LIMIT) if counts and is_all else None
