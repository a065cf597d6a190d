"""A result's correspondence, in a few lines for a reader and as data for JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gdbridge.correspond.pins import spelled
from gdbridge.judge.wording import conventions_in_words
from gdbridge.model.correspondence import Binding, Calling, Correspondence, Part
from gdbridge.model.result import SIDES, Result, Unreached
from gdbridge.names import listed

_SHOWN = 8  # links in a line
_BASES = {"map": "as mapped", "convention": "in another order", "only fit": "the only ones that fit"}
_CONTAINERS = {"matrix": "np.matrix", "frame": "pandas objects", "list": "lists", "integers": "integer arrays"}


def link_lines(result: Result) -> list[tuple[str, str]]:
    """Return what was compared with what, as headings with their text. `a = b` has the reference's name first."""
    links = result.correspondence
    if links is None:
        return []
    steps = (_equation(link.name, ", ".join(link.candidate)) for link in links.steps)
    accepted = [text for name, text in conventions_in_words(links, result.labels) if name in links.pins.accept]
    lines = {
        "Code": " = ".join(links.functions) + f" ({_BASES['only fit']})" * (links.function_basis == "only fit"),
        "Inputs": "; ".join([*filter(None, [_by_basis(_inputs(links))]), *_forms(links, result.labels)]),
        "Results": _by_basis(
            (_equation(_part(x.reference), _part(x.candidate)), _basis(x.basis)) for x in links.outputs
        ),
        "Steps": listed(list(dict.fromkeys(steps)), _SHOWN),
        "Accepted": "; ".join(accepted),
        "Shown": "the values as they are once the conventions are applied"
        * any(a.convention != "history-start" for each in links.adjustments.values() for a in each),
        "Waived": _by_basis(links.waived.items()),
        "Extra": listed(links.extra, _SHOWN) + f" (only from {result.labels[1]})" * bool(links.extra),
        "Not run": _stretches(result.unreached),
    }
    return [(heading, text) for heading, text in lines.items() if text]


def _stretches(unreached: Sequence[Unreached]) -> str:
    """Return stretches of lines by file, as in "f.m, lines 3-5, 9"."""
    files: dict[tuple[str, str], list[str]] = {}
    for each in unreached:
        file, _, line = each.place.rpartition(", line ")
        last = f"-{int(line) + each.last_line - each.line}" * (each.last_line > each.line)
        files.setdefault((each.side, file), []).append(line + last)
    return "; ".join(
        f"{file}, line{'s' * (len(lines) > 1 or '-' in lines[0])} {listed(lines, _SHOWN)}"
        for (_, file), lines in files.items()
    )


def _basis(basis: str) -> str:
    return _BASES.get(basis, f"by {basis}")


def _part(part: Part) -> str:
    return part.field or spelled(part.names)


def _equation(ours: str, theirs: str) -> str:
    return ours if ours == theirs else f"{ours} = {theirs}"


def _by_basis(links: Iterable[tuple[str, str]]) -> str:
    groups: dict[str, list[str]] = {}
    for text, basis in links:
        groups.setdefault(basis, []).append(text)
    return "; ".join(f"{listed(texts, _SHOWN)} ({basis})" for basis, texts in groups.items())


def _source(binding: Binding, reference: Calling) -> str:
    """Return what one of the candidate's parameters receives, in the reference's names."""
    own = {b.input: b.name for b in reference.bindings if b.axis is None}
    name = spelled([own.get(given, given) for given in binding.inputs])
    if binding.axis is not None:
        return f"{('rows', 'columns')[binding.axis]}({name})"
    return name if binding.element is None else f"{name}({binding.element + 1})"


def _inputs(links: Correspondence) -> Iterator[tuple[str, str]]:
    reference, candidate = links.callings
    own = [b for b in candidate.bindings if b.basis == "map" and not reference.taken.issuperset(b.inputs)]
    for binding in candidate.bindings:
        if binding not in own:
            yield _equation(_source(binding, reference), binding.name), _basis(binding.basis)
    unshared = [b.name for b in reference.bindings if b.input not in candidate.taken and b.axis is None]
    if own:
        theirs = ", ".join(f"{_source(binding, reference)} as {binding.name}" for binding in own)
        ours = f"only the reference gets {', '.join(unshared)}, and " * bool(unshared)
        yield f"{ours}only the candidate gets {theirs}", "different inputs, as mapped"
    else:
        yield from ((name, "not taken, and left at its default") for name in unshared)


def _forms(links: Correspondence, labels: Sequence[str]) -> Iterator[str]:
    for label, calling in zip(labels, links.callings, strict=True):
        shapes = {b.name: b.shape for b in calling.bindings if b.shape in ("flat", "column", "row")}
        clauses = []
        if set(shapes.values()) - {"flat"}:
            clauses = [f"{name} {'flat' if shape == 'flat' else f'as a {shape}'}" for name, shape in shapes.items()]
        if calling.container in _CONTAINERS:
            clauses.append(f"arrays as {_CONTAINERS[calling.container]}")
        if (clauses or shapes) and not calling.conventions & {"row-vectors", "numpy-matrix"}:
            yield f"{label} gets {', '.join(clauses) or 'flat vectors'}"


def link_data(links: Correspondence) -> dict[str, Any]:
    """Return a correspondence as JSON holds it. docs/reports.md lists the keys."""
    pins = links.pins
    return {
        "functions": {**dict(zip(SIDES, links.functions, strict=True)), "basis": links.function_basis},
        "arguments": {side: _arguments(calling) for side, calling in zip(SIDES, links.callings, strict=True)},
        "outputs": [
            {"reference": _part(x.reference), "candidate": _part(x.candidate), "basis": x.basis} for x in links.outputs
        ],
        "steps": [
            {"reference": spelled(x.reference), "candidate": spelled(x.candidate), "loops": x.loops}
            for x in links.steps
        ],
        "conventions": sorted(links.conventions),
        "waived": links.waived,
        "extra": links.extra,
        "pins": {
            "accept": sorted(pins.accept),
            "ignore": pins.ignore,
            "map": [f"{spelled(ours)}={spelled(theirs)}" for ours, theirs in pins.map],
        },
    }


def _arguments(calling: Calling) -> list[dict[str, str]]:
    return [
        {
            "name": b.name,
            "input": _source(b, Calling()),
            "basis": b.basis,
            "shape": b.shape,
            "container": calling.container,
        }
        for b in calling.bindings
    ]
