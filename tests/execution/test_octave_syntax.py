"""The Octave parser, held to Octave itself where that can tell."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdbridge.execution import install
from gdbridge.execution.calculator import calculator
from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import parse_expression
from gdbridge.languages.octave.grammar import parse


def bracketed(node, text):
    """Return an expression with brackets around every operation, and commas between all elements."""
    inner = [bracketed(child, text) for child in s.children(node)]
    match node:
        case s.Binary():
            return f"({inner[0]} {node.operator} {inner[1]})"
        case s.Prefix():
            return f"({node.operator}{inner[0]})"
        case s.Postfix():
            return f"({inner[0]}{node.operator})"
        case s.Range():
            return f"({':'.join(inner)})"
        case s.Parenthesised():
            return inner[0]
        case s.Index():
            return f"{inner[0]}({', '.join(inner[1:])})"
        case s.Matrix():
            return "[" + "; ".join(", ".join(bracketed(each, text) for each in row) for row in node.rows) + "]"
    return text[node.start : node.end]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("-a^b'", "(-((a ^ b)'))"),
        ("2^-x^2", "((2 ^ (-x)) ^ 2)"),
        ("a:b+1:c < d", "((a:(b + 1):c) < d)"),
        ("[a -1, a - 1, a-1, a (1), f(a -1)]", "[a, (-1), (a - 1), (a - 1), a, 1, f((a - 1))]"),
        ("[b' 'e;' b ']'\n 1 ... on\n 2]", "[(b'), 'e;', b, ']'; 1, 2]"),
        ("1./x.'", "(1 ./ (x.'))"),
        ("a--b", "(a - (-b))"),
        ("x(end)'", "(x(end)')"),
    ],
)
def test_expressions(text, meant):
    assert bracketed(parse_expression(text), text) == meant


OPERANDS = st.tuples(st.sampled_from(["", "-", "!", "+"]), st.sampled_from(["2", "3", ".5", "(1-3)", "2'"])).map(
    "".join
)
OPERATORS = st.sampled_from("+ - * / .* ./ \\ ^ .^ < >= == != & | && ||".split())  # noqa: SIM905


@given(OPERANDS, st.lists(st.tuples(OPERATORS, OPERANDS), max_size=5))
def test_operators_bind_as_they_do_in_octave(first, rest):
    text = " ".join([first, *(word for pair in rest for word in pair)])
    codes = (
        f"try, value = {each}; catch, value = 'fails'; end" for each in (text, bracketed(parse_expression(text), text))
    )
    np.testing.assert_array_equal(*map(calculator().value, codes))


def outline(nodes, text):
    def one(node):
        if isinstance(node, s.Block):
            return [(clause.keyword, *outline(clause.body, text)) for clause in node.clauses]
        if isinstance(node, s.Function):
            return {node.name: outline(node.body, text)}
        if isinstance(node, s.Command):
            return node.name.name, *(word.value for word in node.words)
        return "broken: " * isinstance(node, s.Broken) + text[node.start : node.end]

    return [one(node) for node in nodes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = b'; c = 'x;y'; d = [b' 'e;']", ["a = b'", "c = 'x;y'", "d = [b' 'e;']"]),
        ("if (a) b = x(end), else c.end = 1 end", [[("if", "b = x(end)"), ("else", "c.end = 1")]]),
        (
            "hold on % off\naddpath ../lib 'my files', a - 1",
            [("hold", "on"), ("addpath", "../lib", "my files"), "a - 1"],
        ),
        ("do k++; until k > 2\n%{\nend\n%}\nk", [[("do", "k++"), ("until",)], "k"]),
        ("try, x; catch err, y; end", [[("try", "x"), ("catch", "y")]]),
        ("function a\nx;\nfunction b\ny;", [{"a": ["x"]}, {"b": ["y"]}]),
        ("function a\nfunction b\ny;\nend\nx;\nend", [{"a": [{"b": ["y"]}, "x"]}]),
        ("x = (1 + ;\ny = 2", ["broken: x = (1 + ;", "y = 2"]),
    ],
)
def test_statements(text, expected):
    assert outline(parse(text).body, text) == expected


def test_comments_are_kept_with_their_places():
    text = "x = '%'; % one\n%{\ntwo\n%}\ny = [1 # three\n 2];"
    comments = parse(text).comments
    assert (
        [text[c.start : c.end] for c in comments] == [c.text for c in comments] == ["% one", "%{\ntwo\n%}", "# three"]
    )


def test_all_of_octaves_own_library_is_parsed():
    files = list((install.executable().resolve().parent.parent / "share" / "octave").glob("*/m/**/*.m"))
    assert len(files) > 1000
    for path in files:
        body = parse(path.read_text(errors="replace")).body
        assert not any(isinstance(node, s.Broken) for node in s.descendants(*body)), path
        assert [node.name for node in body[:1] if isinstance(node, s.Function)] in ([], [path.stem])
