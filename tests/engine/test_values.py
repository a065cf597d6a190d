"""Every kind of value, in and out."""

import numpy as np
import pytest
from scipy.io import savemat

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.exercise.inputs import as_value
from gdbridge.languages.octave.spelling import as_text
from gdbridge.report.links import link_lines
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
        ("{1.5; 2}", "size(x, 1) * x{1}", "len(x) * x[0]", 3),
        ("{1.5, 2}'", "size(x, 1) * x{1}", "len(x) * x[0]", 3),
        ("{1, @sin, 3; 4.5, 'a', 6}", "x{2, 1} * columns(x) + x{1, 2}(0)", "x[1][0] * len(x[0]) + x[0][1](0)", 13.5),
        ("num2cell([1 2 3; 4.5 5 6])", "x{2, 1} * columns(x)", "x[1][0] * len(x[0])", 13.5),
        ("num2cell(cat(3, [1 2], [3.5 4]))", "x{1, 1, 2} * ndims(x)", "x[0][2] * 3", 10.5),
        ("struct('c', {{1.5; 2}})", "rows(x.c) * x.c{1}", "len(x.c) * x.c[0]", 3),
        ("{struct('a', 1.5), struct('a', 2)}", "x{1}.a", "x[0].a", 1.5),
        ("struct('a', {1, 2; 3.5, 4})", "x(2, 1).a", "x[1][0].a", 3.5),
        ("[struct('a', 1); struct('a', 3.5)]", "x(2, 1).a", "x[1].a", 3.5),
        ("['a '; 'cd']", "ischar(x) * x(1, 2)", "ord(x[0][1])", 32),
        ("cell(0, 0)", "rows(x) + iscell(x) / 2", "len(x) + 0.5", 0.5),
        ("cell(0, 3)", "columns(x) + iscell(x) / 2", "len(x) + 3.5", 3.5),
        ("[]", "numel(x) + 0.5", "x.size + 0.5", 0.5),
    ],
)
def test_an_input_of_any_kind_arrives_as_itself(compared, given, reference, candidate, value):
    (result,) = compared(octave(reference), python(candidate), {"x": given}).results
    assert (result.verdict, result.outputs["out"][1]) == ("match", value), result.message


@pytest.mark.parametrize(("factor", "verdict"), [(2, "match"), (3, "differ")])
def test_an_argument_that_is_changed_in_place_is_the_result(compared, factor, verdict):
    assert compared(octave("2 * x"), f"def work(x):\n    x *= {factor}", {"x": "[1.5 2]"}).verdict == verdict


@pytest.mark.parametrize(
    "text",
    ["{1; 2}", '{1, "a"; {2; 3}, @sin}', '[struct("a", 1); struct("a", 2)]', '["ab"; "cd"]', "cell(0, 3)"],
)
def test_an_array_is_spelled_as_it_was_given(text):
    assert as_text(as_value("x", text)) == text


def test_a_cell_from_a_file_keeps_its_size(tmp_path):
    savemat(tmp_path / "saved.mat", {"c": np.array([[1.5, "a"], [2.5, "b"], [3.5, "c"]], object)})
    assert as_text(as_value("x", "saved.mat:c", tmp_path)) == '{1.5, "a"; 2.5, "b"; 3.5, "c"}'


def test_a_varied_cell_keeps_its_size(compared):
    assert compared(octave("x{2, 1}"), python("x[1]"), {"x": "{1.5; 2.5}"}, generate=3).verdict == "match"


@pytest.mark.parametrize(("sign", "verdict"), [("-", "match"), ("+", "differ")])
def test_the_candidate_can_have_an_input_of_its_own(compared, sign, verdict):
    reference = "function r = work(g, x, damping = 1)\n[y, d] = g(x);\nr = x - damping * y / d;\nend"
    port = python(f"x {sign} g(x) / dg(x) if more is None else 0", "g, dg, x, more=None")
    inputs = {"g": "@(x) deal(x^2 - 2, 2*x)", "value": "@(x) x^2 - 2", "dg": "@(x) 2*x", "x": 1.5}
    # dg is the candidate's too, and must be mapped, or it would go to the reference's spare parameter by position.
    (result,) = compared(reference, port, inputs, map=["value=g", "dg=dg"]).results
    assert result.verdict == verdict, result.message
    said = "only the reference gets g, and only the candidate gets value as g, dg as dg (different inputs, as mapped)"
    assert said in dict(link_lines(result))["Inputs"]


def test_inputs_that_must_stay_in_step_are_not_varied(compared):
    pair, inputs = (octave("sind(x)"), python("np.sin(x)")), {"x": 45, "radians": "pi/4"}
    assert compared(*pair, inputs, map=["radians=x"]).verdict == "match"
    with pytest.raises(GdbridgeError, match="cannot keep radians in step"):
        compared(*pair, inputs, map=["radians=x"], generate=3)
    with pytest.raises(GdbridgeError, match="no input named radians"):
        compared(*pair, inputs)


@pytest.mark.parametrize(("body", "verdict"), [("a * x + b", "match"), ("b * x + a", "differ")])
def test_a_vectorized_function_is_sampled_with_all_its_arguments(compared, body, verdict):
    assert (
        compared(octave("@(a, b) a * x + b"), python(f"np.vectorize(lambda a, b: {body})"), {"x": 1.5}).verdict
        == verdict
    )


def test_two_functions_that_return_what_print_does_are_no_match(compared):
    assert compared(python("print(x)"), python("print(2 * x)"), {"x": 1.5}).verdict != "match"


def test_a_wide_struct_is_compared_field_by_field(write):
    reference = "function s = work(x)\n for k = 1:3000, s.(sprintf('f%d', k)) = k * x; end\nend"
    port = "def work(x):\n    return {f'f{k}': k * x + (k == 2999) for k in range(1, 3001)}"
    (result,) = gdbridge.compare(write("a.m", reference), write("b.py", port), inputs={"x": 1.5}).results
    assert (result.verdict, result.first_difference.variable) == ("differ", "s.f2999")
