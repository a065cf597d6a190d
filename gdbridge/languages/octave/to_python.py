"""Translating a simple anonymous function into Python, as a quick way to call it.

Octave itself stays the judge of what a function means. Only smooth operations are translated, on which NumPy agrees
with Octave wherever it meets no overflow and no invalid value. `worker/functions.py` holds the names that are used.
"""

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import TRANSPOSES
from gdbridge.languages.octave.formulas import expression_in, number_of

_FUNCTIONS = {
    name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log", "log10", "sqrt", "abs")
}
_FUNCTIONS |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_OPERATORS = {"+": "({} + {})", "-": "({} - {})", ".*": "({} * {})", "./": "({} / {})", ".^": "({} ** {})"}
_OPERATORS |= {"*": "product({}, {})", "/": "({} / scalar({}))", "^": "(scalar({}) ** scalar({}))"}


def translated(code: str) -> str | None:
    """Return the source of a lambda that takes and gives numbers and 2-D arrays, or None if it is not that simple."""
    function = expression_in(code)
    if not isinstance(function, s.Anonymous):
        return None
    parameters = {s.name_of(node): f"given{i}" for i, node in enumerate(function.parameters)}

    def python(node: s.Node) -> str:
        match node:
            case s.Name(name=name) if name in parameters:
                return parameters[name]
            case s.Number() | s.Name() if (number := number_of(node)) is not None:
                return f"np.float64({number!r})"
            case s.Parenthesised(inner=inner):
                return python(inner)
            case s.Prefix(operator="+" | "-"):
                return f"({node.operator}{python(node.operand)})"
            case s.Postfix() if node.operator in TRANSPOSES:
                return f"{python(node.operand)}.T"
            case s.Binary() if node.operator in _OPERATORS:
                return _OPERATORS[node.operator].format(python(node.left), python(node.right))
            case s.Matrix(bracket="["):
                return f"joined([{', '.join('[' + ', '.join(map(python, row)) + ']' for row in node.rows)}])"
            case s.Index(bracket="(", arguments=[argument]) if (name := s.callee(node)) in parameters:
                if isinstance(argument, s.Number) and argument.text.isdigit() and int(argument.text):
                    return f"{parameters[name]}.T.flat[{int(argument.text) - 1}]"
            case s.Index(bracket="(", arguments=[argument]) if s.callee(node) in _FUNCTIONS:
                return f"np.{_FUNCTIONS[s.callee(node)]}({python(argument)})"
        raise NotImplementedError

    try:
        return f"lambda {', '.join(f'given{i}' for i in range(len(function.parameters)))}: {python(function.body)}"
    except NotImplementedError:
        return None
