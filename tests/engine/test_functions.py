"""Functions are values: Python calls Octave's own, and those that are returned are compared at points."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdbridge
from gdbridge.execution.calculator import calculator
from gdbridge.exercise.inputs import as_value
from gdbridge.languages.octave.to_python import translated
from gdbridge.languages.python.worker.functions import OctaveFunction

APPLY = "function r = work(g, x)\nr = g(x);\nend", "def work(g, x):\n    return g(x)"


@pytest.mark.parametrize(
    ("formula", "x", "value"),
    [
        ("@(x) asin(x)", 2, np.pi / 2 + 1j * np.arccosh(2)),
        ("@(x) mod(x, 0)", 2.5, 2.5),
        ("@(x) min(x, NaN)", 2.5, 2.5),
        ("@(x) gamma(x) + max(x)", "[2; 3]", [4, 5]),
        ("@(v) v * [1; 2]", "[1.5 2]", 5.5),
        ("@erf", 0.5, 0.5204998778130465),
        ("(@(a) @(x) a * x)(3)", 1.5, 4.5),
    ],
)
def test_python_gets_what_octave_works_out(compared, formula, x, value):
    (result,) = compared(*APPLY, {"g": formula, "x": x}).results
    assert result.verdict == "match", result.message
    found = result.outputs["r"][1]
    assert found.real + 1j * abs(found.imag) == pytest.approx(value)


def test_a_function_may_call_those_of_the_current_folder(write, tmp_path, monkeypatch):
    write("twice.m", "function y = twice(x)\ny = plus_(x);\nfunction y = plus_(x)\ny = x + x;")
    write("b/twice.m", "function y = twice(x)\ny = 3 * x;\nend")
    own = write("b/work.m", "function r = work(g, x)\nr = twice(x) + 1 + 0 * g(x);\nend")
    monkeypatch.chdir(tmp_path)
    pair, inputs = (write("a/work.m", APPLY[0]), write("a/work.py", APPLY[1])), {"g": "@(t) twice(t) + 1", "x": 2.5}
    assert gdbridge.compare(*pair, inputs=inputs).results[0].outputs["r"] == (6, 6)
    assert gdbridge.compare(pair[0], own, inputs=inputs).results[0].outputs["r"] == (6, 8.5)


def test_a_function_with_two_outputs_in_a_struct(compared):
    pair = "function r = work(s)\n[a, b] = s.f(2); r = a / b;\nend", "def work(s):\n    a, b = s.f(2)\n    return a / b"
    assert compared(*pair, {"s": "struct('f', @(x) deal(x + 1, x^2))"}).results[0].outputs["r"] == (0.75, 0.75)


def test_octaves_reason_is_given_at_the_line_of_the_call(compared):
    (result,) = compared("function r = work(g, x)\nr = x;\nend", APPLY[1], {"g": "@(x) x(3)", "x": 1.5}).results
    assert "work.py, line 2: ValueError: Octave cannot work out @(x) x(3) here: " in result.message


LEAVES = st.sampled_from(["x", "x(1)", "2", "0.5", "0", "pi"])
BODIES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+ - * / ^ .* ./ .^".split()), inner)  # noqa: SIM905
        | st.builds("{}({})".format, st.sampled_from(["-", "sqrt", "log", "asin", "abs", "tanh"]), inner)
    ),
    max_leaves=5,
)


@given(BODIES, st.lists(st.sampled_from([-2.0, -0.3, 0.0, 0.7, 3.0]), min_size=2, max_size=5))
def test_the_quick_way_agrees_with_octave_beyond_the_call_that_checks_it(body, points):
    code = as_value("f", f"@(x) {body}").code
    function = OctaveFunction(lambda given: (calculator().call(code, given, 1), translated(code)))
    for x in (0.4, *points):
        np.testing.assert_allclose(function(x), calculator().call(code, [np.array(x)], 1).item(), 1e-12, 1e-15)


def test_the_quick_way_is_used_once_it_has_agreed():
    code, asked = as_value("f", "@(t, y) [y(2); -sin(y(1)) * t]").code, []
    function = OctaveFunction(lambda given: (asked.append(1) or calculator().call(code, given, 1), translated(code)))
    values = [function(t, [1.0, 2.0]).tolist() for t in (1, 2)]
    assert (values, len(asked)) == ([[2, -np.sin(1)], [2, -2 * np.sin(1)]], 1)


@pytest.mark.parametrize(
    ("octave", "python", "verdict"),
    [
        ("@(t) polyval(c, t)", "lambda t: c[0] * t + c[1]", "match"),
        ("@(t) polyval(c, t)", "lambda t: c[0] * abs(t) + c[1]", "differ"),
        ("@(t) polyval(c, t)", "lambda t: c[0] * min(t, 3) + c[1]", "differ"),
        ("@(t) polyval(c, t)", "lambda t: [c[0] * each + c[1] for each in t]", "match"),
        ("@(t) polyval(c, t)", "lambda t: t.absent", "unsure"),
        ("@(t) polyval(c, t)", "c[0]", "differ"),
        ("@(t) sqrt(t) * c(1)", "lambda t: math.sqrt(t) * c[0]", "match"),
        ("@(s, t) s - c(1) * t", "lambda s, t: s - c[0] * t", "match"),
        ("@(s, t) s - c(1) * t", "lambda t, s: s - c[0] * t", "differ"),
        ("struct('f', {{@sin, @(t) c * t}})", "{'f': [math.sin, lambda t: c * t]}", "match"),
        ("struct('f', {{@sin, @(t) c * t}})", "{'f': [math.cos, lambda t: c * t]}", "differ"),
    ],
)
def test_returned_functions_are_compared_in_and_around_the_inputs(compared, octave, python, verdict):
    pair = f"function p = work(c)\np = {octave};\nend", f"import math\ndef work(c):\n    return {python}"
    assert compared(*pair, {"c": "[2 3]"}).verdict == verdict


def test_the_point_at_which_functions_differ_is_named(compared):
    pair = "function p = work(c)\np = @(t) c * t;\nend", "def work(c):\n    return lambda t: c * t + 1"
    assert compared(*pair, {"c": 2}).results[0].message.startswith("Output p(0.274): 0.5480 from the Octave")


@pytest.mark.parametrize(
    ("octave", "python", "verdict"),
    [
        ("@(t) polyval(c, t)", "np.poly1d(c)", "match"),
        ("@(t) polyval(c, t)", "np.poly1d(c[::-1])", "differ"),
        ("@(t) polyval(c, t)", "c", "differ"),
        ("c", "np.poly1d(c)", "match"),
        ("c", "np.poly1d(c) + 1", "differ"),
        ("@(t) c(1)", "np.poly1d(c).deriv()", "match"),
        ("struct('f', {{@(t) t, @(t) polyval(c, t)}})", "{'f': [np.poly1d([1, 0]), np.poly1d(c)]}", "match"),
        ("struct('f', [1 0; c])", "{'f': [np.poly1d([1, 0]), np.poly1d(c)]}", "match"),
        ("@(s, t) s - c(1) * t", "np.vectorize(lambda s, t: s - c[0] * t)", "match"),
        ("@(s, t) s - c(1) * t", "np.vectorize(lambda t, s: s - c[0] * t)", "differ"),
        ("@(s, t) s - c(1) * t", "lambda *a: a[0] - c[0] * a[1]", "match"),
        ("@atan2", "np.arctan2", "match"),
        ("@(varargin) varargin{1} - varargin{2}", "lambda s, t: s - t", "match"),
    ],
)
def test_polynomials_and_wrapped_functions(compared, octave, python, verdict):
    pair = f"function p = work(c)\np = {octave};\nend", f"import numpy as np\ndef work(c):\n    return {python}"
    assert compared(*pair, {"c": "[2 3]"}).verdict == verdict


@pytest.mark.parametrize(
    ("octave", "python", "says"),
    [("absent(t)", "t", "gives: 'absent' undefined."), ("t", "absent(t)", "gives: NameError: name 'absent'")],
)
def test_a_function_that_always_fails_gives_its_first_error(compared, octave, python, says):
    pair = f"function p = work(c)\np = @(t) c * {octave};\nend", f"def work(c):\n    return lambda t: c * {python}"
    (result,) = compared(*pair, {"c": 1.5}).results
    assert result.verdict == "unsure"
    assert says in result.message


@pytest.mark.parametrize("value", ["0 if x < 0 else v[j] * x", "max(x, 0) * sum(v[i] for i in range(j, j + 1))"])
def test_a_returned_function_gets_its_indices_as_integers(compared, value):
    octave = "function p = work(v, j)\np = @(x) v(j + 1) * max(x, 0);\nend"
    python = f"def work(v, j):\n    def p(x):\n        return {value}\n    return p"
    assert compared(octave, python, {"v": "[1.5 2.5 4]", "j": 2}).verdict == "match"
