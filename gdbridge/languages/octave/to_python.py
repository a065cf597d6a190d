"""Translating a simple anonymous function into Python, as a quick way to call it.

Octave itself stays the judge of what a function means. Only smooth operations are translated, on which NumPy agrees
with Octave wherever it meets no overflow and no invalid value. `worker/functions.py` holds the names that are used.
"""

from collections.abc import Mapping

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import TRANSPOSES
from gdbridge.languages.octave.formulas import number_of
from gdbridge.languages.octave.grammar import parse

_FUNCTIONS = {
    name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log", "log10", "sqrt", "abs")
}
_FUNCTIONS |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_OPERATORS = {"+": "({} + {})", "-": "({} - {})", ".*": "({} * {})", "./": "({} / {})", ".^": "({} ** {})"}
_OPERATORS |= {"*": "product({}, {})", "/": "({} / scalar({}))", "^": "(scalar({}) ** scalar({}))"}


def translated(code: str) -> str | None:
    """Return the source of a lambda that takes and gives numbers and 2-D arrays, or None if it is not that simple."""
    assignments = (node.expression for node in parse(code).body if isinstance(node, s.Evaluation))
    captured = {s.name_of(node.target): node.value for node in assignments if isinstance(node, s.Assignment)}
    try:
        return _function(captured.pop("value"), captured)
    except NotImplementedError:
        return None


def _function(function: s.Node, captured: Mapping[str, s.Node]) -> str:
    if isinstance(function, s.Handle) and function.name in _FUNCTIONS:
        return f"lambda given0: np.{_FUNCTIONS[function.name]}(given0)"
    if not isinstance(function, s.Anonymous):
        raise NotImplementedError
    parameters = {s.name_of(node): f"given{i}" for i, node in enumerate(function.parameters)}

    def python(node: s.Node) -> str:
        match node:
            case s.Name(name=name) if name in parameters:
                return parameters[name]
            case s.Name(name=name) if name in captured:
                return python(captured[name])
            case s.Index(bracket="(") if isinstance(inner := captured.get(s.callee(node)), s.Anonymous | s.Handle):
                return f"({_function(inner, captured)})({', '.join(map(python, node.arguments))})"
            case s.Number() | s.Name() if (number := number_of(node)) is not None:
                return f"np.float64({number!r})"
            case s.Parenthesised():
                return python(node.inner)
            case s.Prefix(operator="+" | "-"):
                return f"({node.operator}{python(node.operand)})"
            case s.Postfix() if node.operator in TRANSPOSES:
                return f"{python(node.operand)}.T"
            case s.Binary() if node.operator in _OPERATORS:
                return _OPERATORS[node.operator].format(python(node.left), python(node.right))
            case s.Matrix(bracket="["):
                return f"joined([{', '.join('[' + ', '.join(map(python, row)) + ']' for row in node.rows)}])"
            case s.Index(bracket="(", arguments=[argument]) if s.callee(node) in (*parameters, *captured):
                if isinstance(argument, s.Number) and argument.text.isdigit() and int(argument.text):
                    return f"{python(node.target)}.T.flat[{int(argument.text) - 1}]"
            case s.Index(bracket="(", arguments=[argument]) if s.callee(node) in _FUNCTIONS:
                return f"np.{_FUNCTIONS[s.callee(node)]}({python(argument)})"
        raise NotImplementedError

    return f"lambda {', '.join(f'given{i}' for i in range(len(function.parameters)))}: {python(function.body)}"
