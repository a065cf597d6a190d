"""Every kind of value, in and out."""

import pytest

import gdbridge
from pairs import octave, python

# Each is what the Octave returns, the same in Python, and something nearly the same.
OUTPUTS = {
    "text": ("'Converged'", "'Converged'", "'converged'"),
    "a cell of mixed kinds": ("{x, 'a', [1 2]}", "[x, 'a', [1, 2]]", "[x, 'a', [2, 1]]"),
    "a ragged cell": ("{[x 1], [1 2 3]}", "[[x, 1], [1, 2, 3]]", "[[x, 1, 1], [2, 3]]"),
    "a nested struct": (
        "struct('a', struct('low', x, 'tag', 'u'))", "{'a': {'tag': 'u', 'low': x}}", "{'a': {'tag': 'u'}}",
    ),
    "a struct array": ("struct('v', {x, 2})", "[{'v': x}, {'v': 2}]", "[{'v': x}, {'v': 3}]"),
    "a map": ("containers.Map({'p', 'q'}, [x 2])", "{'p': x, 'q': 2}", "{'q': x, 'p': 2}"),
    "a map's keys": ("containers.Map({'New_York'}, {x})", "{'New_York': x}", "{'newyork': x}"),
    "a map with a key too many": ("containers.Map({'p'}, {x})", "{'p': x}", "{'p': x, 'q': 2}"),
    "a numbered map": ("containers.Map([1 2], [x 2])", "{1: x, 2: 2}", "{1: 2, 2: x}"),
    "a cell's rows": ("{x, 'a'; 2, 'b'}", "[(x, 'a'), (2, 'b')]", "[(x, 'b'), (2, 'a')]"),
    "a struct of columns": (
        "struct('a', [x 2 3], 'b', [4 5 6])", "__import__('pandas').DataFrame({'a': [x, 2, 3], 'b': [4, 5, 6]})",
        "__import__('pandas').DataFrame({'a': [x, 2, 3], 'b': [4, 5, 7]})",
    ),
    "three dimensions": (
        "x * reshape(1:24, 2, 3, 4)", "x * np.arange(1, 25).reshape(2, 3, 4, order='F')",
        "x * np.arange(1, 25).reshape(2, 3, 4)",
    ),
    "logicals": ("[x > 0, false]", "[True, False]", "[True, True]"),
    "an empty": ("[]", "None", "0"),
    "a large sparse matrix": (
        "x * speye(5000)", "x * __import__('scipy.sparse').sparse.eye(5000)",
        "x * __import__('scipy.sparse').sparse.eye(5000, k=1)",
    ),
    "a large whole number": ("2^52 + 1", "2**52 + 1", "2**52 + 2"),
    "an integer past the doubles": ("intmax('int64') - 1", "2**63 - 2", "2**63 - 3"),
}  # fmt: skip


@pytest.mark.parametrize("kind", OUTPUTS)
def test_an_output_of_any_kind_is_compared(compared, kind):
    reference, right, wrong = OUTPUTS[kind]
    verdicts = [compared(octave(reference), python(f"[{port}][0]"), {"x": 1.5}).verdict for port in (right, wrong)]
    assert verdicts == ["match", "differ"]


def test_integers_past_the_doubles_are_not_matched_by_calling_with_floats(compared):
    verdicts = [compared(octave("int64(2)^x + 1"), python(f"2**x + {k}"), {"x": 60}).verdict for k in (1, 1000)]
    assert verdicts == ["match", "differ"]


def test_a_value_that_cannot_be_compared_is_left_to_a_person(compared):
    pair = "function [r, g] = work(x)\n r = x; g = @(t) t.field;\nend", python("x, lambda t: t.field")
    (result,) = compared(*pair, {"x": 1.5}).results
    assert (result.verdict, "--ignore g" in result.message) == ("unsure", True)
    assert compared(*pair, {"x": 1.5}, ignore=["g"]).verdict == "match"


@pytest.mark.parametrize(
    ("given", "reference", "candidate", "value"),
    [
        ("struct('a', 1.5, 'v', [1 2])", "x.a * sum(x.v)", "x['a'] * x['v'].sum()", 4.5),
        ({"a": 1.5, "tag": "'up'"}, "x.a * numel(x.tag)", "x.a * len(x.tag)", 3),
        ("{1.5, 'abc'}", "x{1} + numel(x{2})", "x[0] + len(x[1])", 4.5),
        ("cat(3, [1 2; 3 4], [5 6; 7 8.5])", "x(2, 1, 2) + x(end)", "x[1, 0, 1] + x[-1, -1, -1]", 15.5),
        ("[true false true]", "islogical(x) * sum([1 2 4](x))", "np.array([1, 2, 4])[x].sum()", 5),
        ("int8([100 2])", "isa(x, 'int8') * double(x(1))", "(x.dtype == np.int8) * x[0]", 100),
        ("sparse([1.5 0; 0 2])", "issparse(x) * nnz(x)", "x.nnz", 2),
        ("[]", "numel(x) + 0.5", "x.size + 0.5", 0.5),
    ],
)
def test_an_input_of_any_kind_arrives_as_itself(compared, given, reference, candidate, value):
    (result,) = compared(octave(reference), python(candidate), {"x": given}).results
    assert (result.verdict, result.outputs["out"][1]) == ("match", value), result.message


@pytest.mark.parametrize(("factor", "verdict"), [(2, "match"), (3, "differ")])
def test_an_argument_that_is_changed_in_place_is_the_result(compared, factor, verdict):
    assert compared(octave("2 * x"), f"def work(x):\n    x *= {factor}", {"x": "[1.5 2]"}).verdict == verdict


def test_two_functions_that_return_what_print_does_are_no_match(compared):
    assert compared(python("print(x)"), python("print(2 * x)"), {"x": 1.5}).verdict != "match"


def test_a_wide_struct_is_compared_field_by_field(write):
    reference = "function s = work(x)\n for k = 1:3000, s.(sprintf('f%d', k)) = k * x; end\nend"
    port = "def work(x):\n    return {f'f{k}': k * x + (k == 2999) for k in range(1, 3001)}"
    (result,) = gdbridge.compare(write("a.m", reference), write("b.py", port), inputs={"x": 1.5}).results
    assert (result.verdict, result.first_difference.variable) == ("differ", "s.f2999")
