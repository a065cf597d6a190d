"""Reading Octave code as terms."""

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import COMPARISONS
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.terms import Role, Term

_KINDS = {s.Name: "name", s.Number: "number", s.Text: "text", s.Assignment: "assignment"}
_LABELS = ("name", "text", "value", "operator", "bracket", "keyword")


def terms(text: str) -> list[Term]:
    """Return a term for each statement at the top of a file."""
    body = parse(text).body
    variables = _variables(body)

    def term(written: s.Node, role: Role) -> Term:
        node = s.bare(written.expression if isinstance(written, s.Evaluation) else written)
        label = next((value for key in _LABELS if isinstance(value := getattr(node, key, None), str)), "")
        kind = "call" if s.callee(node) else "condition" if label in COMPARISONS else type(node).__name__
        parts = tuple(term(child, _role(child, node, role, variables)) for child in s.children(node))
        is_loose = node is written and isinstance(node, s.Binary | s.Prefix | s.Range)
        spelling = text[written.start : written.end]
        return Term(_KINDS.get(type(node), kind), label, node.start, node.end, spelling, parts, {}, role, is_loose)

    return [term(node, "value") for node in body]


def _variables(body: tuple[s.Node, ...]) -> set[str]:
    nodes = list(s.descendants(*body))
    targets = [target for node in nodes if isinstance(node, s.Assignment) for target in s.targets_of(node.target)]
    parameters = [each for node in nodes if isinstance(node, s.Function | s.Anonymous) for each in node.parameters]
    return s.names_in(*map(s.root, targets), *parameters)


def _role(child: s.Node, parent: s.Node, parents_role: Role, variables: set[str]) -> Role:
    if isinstance(parent, s.Clause) and parent.keyword in ("for", "parfor") and child is parent.header:
        return "loop"
    if isinstance(parent, s.Assignment):
        return "target" if child is parent.target else "loop" if parents_role == "loop" else "value"
    if isinstance(parent, s.Index) and child is not parent.target and s.name_of(s.root(parent)) in variables:
        return "index"
    return "value"
