import pytest

from pairs import octave, python
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, edited

REORDERED = edited(
    DESCENT_PY, "X.T @ (X @ theta - y) / m", "sum((X[r] @ theta - y[r]) / m * X[r] for r in range(m)[::-1])"
)
SLIGHTLY_OFF = edited(REORDERED, "alpha * slope", "alpha * 1.000001 * slope")
POINTS = THREE_POINTS | {"X": "[1 -0.7; 1 0.1; 1 1.3]", "theta": "[0; 0]", "num_iters": 30}
REGIMES = {
    "exact fit": {"y": "[-2.1; 0.3; 3.9]", "alpha": 0.7, "num_iters": 300},
    "as many points as parameters": {"X": "[1 -0.7; 1 1.3]", "y": "[0.1; 0.7]", "alpha": 0.7, "num_iters": 200},
    "tiny": {"y": "[1.1e-140; 3e-140; 4e-140]"},
    "huge": {"y": "[1.1e140; 3e140; 4e140]"},
    "overflow": {"alpha": 50, "num_iters": 300},
}


@pytest.mark.parametrize("regime", REGIMES)
def test_right_code_matches_and_slightly_wrong_code_differs(compared, regime):
    inputs = POINTS | REGIMES[regime]
    assert compared(DESCENT_M, REORDERED, inputs).verdict == "match"
    (result,) = compared(edited(DESCENT_M, "gradientDescent", "work"), SLIGHTLY_OFF, inputs).results
    assert (result.verdict, result.first_difference.step) == ("differ", 1)


def test_a_run_that_rounding_alone_sets_off_is_not_matched_by_one_that_stays(compared):
    at_the_optimum = POINTS | {"y": "[-1.1; 1.3; 4.9]", "theta": "[1; 3]", "alpha": 3, "num_iters": 60}
    stable = edited(REORDERED, "alpha * slope", "alpha * slope / 10")
    assert compared(DESCENT_M, stable, at_the_optimum).verdict == "unsure"


@pytest.mark.parametrize(
    ("reference", "candidate", "x", "verdict"),
    [
        pytest.param("[1e20 * x, x]", "np.array([1e20 * x, 2 * x])", 1.1, "differ", id="small beside huge"),
        pytest.param("[1e20 * x, 0]", "np.array([1e20 * x, 5])", 1.1, "differ", id="zero beside huge"),
        pytest.param("[x, 0]", "np.array([x, np.cos(np.pi / 2)])", 1.1, "match", id="a constant's dust"),
        pytest.param(
            "norm(x - mean(x))",
            "0.8 * np.linalg.norm(x - x.mean())",
            "[1e13 10000000000001 10000000000002]",
            "unsure",
            id="cancelled",
        ),
        pytest.param("sum(x - mean(x))", "np.sum(x[::-1] - np.sum(x / 3))", "[0.1 0.7 1.3]", "match", id="a residual"),
        pytest.param("x / 3", "(x / 3 + 1e4) - 1e4", 1.1, "match", id="a few digits lost"),
        pytest.param("x / 3", "(x / 3 + 1e10) - 1e10", 1.1, "unsure", id="many digits lost"),
        pytest.param("x / 3", "(x / 3 + 1e16) - 1e16", 1.1, "differ", id="all digits lost"),
        pytest.param("x / 3", "(x / 3 * 1.0001 + 1e8) - 1e8", 1.1, "differ", id="noisy and wrong"),
        pytest.param("log(1 + x)", "np.log1p(x)", 1.1e-10, "unsure", id="the reference loses digits"),
        pytest.param("x * x - 2 * x + 1", "(x - 1) ** 2", 1.0000142857142857, "unsure", id="hidden cancellation"),
        pytest.param("x / 3", "round(x / 3, 8)", 1.1, "differ", id="rounded on purpose"),
        pytest.param("round(x)", "float(round(x))", 2.5, "differ", id="a half"),
        pytest.param(
            "sqrt(1:12) * round(x)(:)",
            "np.sqrt(np.arange(1, 13)) @ np.round(x)",
            [k + 0.5 for k in range(12)],
            "differ",
            id="many halves",
        ),
        pytest.param("sum(x == 1) / 7", "(x == 1).sum() / 7 * 1.000001", "[1 0 1 1]", "differ", id="labels"),
        pytest.param("x * 2", "x * 3", 1e-310, "differ", id="subnormal"),
        pytest.param("1 / (1 + exp(x))", "np.exp(-np.logaddexp(0, x))", 710, "match", id="flushed to zero"),
        pytest.param("x * NaN", "x * np.nan", 1.1, "unsure", id="only NaN"),
        pytest.param("exp(1e3 * x)", "np.exp(2e3 * x)", 1.1, "unsure", id="only Inf"),
        pytest.param("[x, NaN]", "np.array([x, np.nan])", 1.1, "match", id="NaN in the same place"),
        pytest.param("[x, NaN]", "np.array([x, 0])", 1.1, "differ", id="NaN on one side"),
        pytest.param("[x, Inf]", "np.array([x, -np.inf])", 1.1, "differ", id="infinities of two signs"),
    ],
)
def test_one_output(compared, reference, candidate, x, verdict):
    (result,) = compared(octave(reference), python(candidate), {"x": x}).results
    assert result.verdict == verdict, result.message


def test_the_side_that_loses_digits_is_named(compared):
    (result,) = compared(octave("log(1 + x)"), python("np.log1p(x)"), {"x": 1.1e-10}).results
    assert "Rounding in the Octave can do that" in result.message


MAP_M = "function x = work(x, r, num_iters)\n  for k = 1:num_iters\n    x = r * x * (1 - x);\n  end\nend\n"
MAP_PY = "def work(x, r, num_iters):\n    for k in range(num_iters):\n        x = r * x - r * x * x\n    return x\n"
CHAOS = {"x": 0.3, "r": 3.9, "num_iters": 120}


class TestChaos:
    def test_right_code_matches_by_restarts(self, compared):
        (result,) = compared(MAP_M, MAP_PY, CHAOS).results
        assert result.verdict == "match"
        assert "restarted from a shared state" in result.message

    @pytest.mark.parametrize("step", [45, 110], ids=["while the allowance is wide", "once all digits are gone"])
    def test_one_wrong_step_is_found(self, compared, step):
        (result,) = compared(MAP_M, edited(MAP_PY, "x * x", f"x * x + 1e-7 * (k == {step - 1})"), CHAOS).results
        assert (result.verdict, result.first_difference.step) == ("differ", step)

    def test_hidden_state_allows_no_restart(self, compared):
        reference, candidate = (
            edited(MAP_M, "r * x", "(r + 1e-4 * k) * x"),
            MAP_PY.replace("r * x", "(r + 1e-4 * (k + 1)) * x"),
        )
        assert compared(reference, candidate, CHAOS).verdict == "unsure"

    def test_restarts_do_not_hide_a_wrong_text(self, compared):
        reference = edited(
            MAP_M, "x = work(x, r, num_iters)", "[x, status] = work(x, r, num_iters)\n  status = 'done';"
        )
        assert compared(reference, edited(MAP_PY, "return x", "return x, 'failed'"), CHAOS).verdict == "differ"

    def test_without_steps_nothing_can_be_told(self, compared):
        assert compared(MAP_M, MAP_PY, CHAOS, trace=["none"]).verdict == "unsure"


@pytest.mark.parametrize(
    ("tolerance", "verdict"),
    [
        ({}, "differ"),
        ({"rtol": 1e-4}, "match"),
        ({"rtol": 1e-8}, "differ"),
        ({"atol": 1e-4}, "match"),
        ({"atol": 1e-8}, "differ"),
    ],
)
def test_the_users_own_tolerance(compared, tolerance, verdict):
    assert compared(octave("x / 3"), python("x / 3 + 1e-6"), {"x": 1.1}, **tolerance).verdict == verdict


def test_two_solvers_that_stop_at_different_places(compared):
    reference = "function x = work(a)\n  x = a;\n  while abs(x - cos(x)) > 1e-6\n    x = cos(x);\n  end\nend\n"
    candidate = (
        "from math import cos\ndef work(a):\n    x = a\n    while abs(x - cos(x)) > 1e-8:\n"
        "        x = cos(x)\n    return x\n"
    )
    (result,) = compared(reference, candidate, {"a": 0.3}).results
    assert "the number of steps differs" in result.message
    assert compared(reference, candidate, {"a": 0.3}, rtol=1e-5).verdict == "match"


SCRIPT_M = "x = [0.1 0.7 1.3];\nr = sum(x - mean(x));\ndisp(r)\nfprintf('%.4f\\n', 2 * x(2));\n"
SCRIPT_PY = (
    "import numpy as np\nx = np.array([0.1, 0.7, 1.3])\nr = np.sum(x[::-1] - np.sum(x / 3))\n"
    "print(r)\nprint('%.4f' % (2 * x[1]))\n"
)


def test_scripts_have_their_rounding_measured(compared):
    reference = edited(SCRIPT_M, "disp(r)", "fprintf('%.3e\\n', r);")
    candidate = edited(SCRIPT_PY, "print(r)", "print('%.3e' % r)")
    assert compared(reference, candidate).verdict == "match"
    (result,) = compared(reference, edited(candidate, "2 * x[1]", "3 * x[1]")).results
    assert (result.verdict, result.first_difference.variable) == ("differ", "printed@4")


def test_a_long_run_that_differs_early(compared):
    (result,) = compared(DESCENT_M, edited(DESCENT_PY, "- y) / m", "- y)"), POINTS | {"num_iters": 1500}).results
    assert (result.verdict, result.first_difference.step) == ("differ", 1)


def test_a_long_run_whose_count_sets_its_step_size(compared):
    reference = "function x = work(x, num_iters)\n  for k = 1:num_iters\n    x = x - x / num_iters;\n  end\nend\n"
    candidate = "def work(x, num_iters):\n    for k in range(num_iters):\n        x = x + x / num_iters\n    return x\n"
    (result,) = compared(reference, candidate, {"x": 1.1, "num_iters": 200}).results
    assert (result.verdict, result.first_difference.step) == ("differ", 1)


# Broyden's method on equations that do not depend on each other. Off its diagonal, B gathers only rounding noise.
BROYDEN_M = """
function {} = work(x, c)
  B = diag(c); r = c .* x - 1;
  for k = 1:4
    s = -(B + 10 ^ -k * eye(3)) \\ r;
    x = x + s;
    B = B + (c .* x - 1 - r - B * s) * s' / (s' * s);
    r = c .* x - 1;
  end
end
"""
BROYDEN_PY = """
import numpy as np
def work(x, c):
    B = np.diag(c); r = c * x - 1
    for k in range(1, 5):
        s = -np.linalg.inv(B + 10.0**-k * np.eye(3)) @ r
        x = x + s
        B = B + np.outer(c * (x - 1 / c) - r - B @ s, s / (s @ s))
        r = c * (x - 1 / c)
    return {}
"""


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"), [("x", "x", "match"), ("x", "x * 1.000001", "differ"), ("[x, B]", "x, B", "unsure")]
)
def test_noise_in_a_step_blocks_a_match_only_if_it_is_returned(compared, ours, theirs, verdict):
    inputs = {"x": "[1.1; 0.7; 1.3]", "c": "[1.7; 0.9; 3.3]"}
    (result,) = compared(BROYDEN_M.format(ours), BROYDEN_PY.format(theirs), inputs).results
    assert (result.verdict, "B" in result.steps) == (verdict, True), result.message


def test_chaotic_steps_are_no_residue_though_an_output_agrees(compared):
    reference = "function y = work(x)\ny = 2 * x;\nfor k = 1:90\nx = 3.9 * x * (1 - x);\nend\ny += x > 2;\nend"
    port = "def work(x):\n    y = 2 * x\n    for k in range(90):\n        x = 3.9 * (x - x * x)\n    return y + (x > 2)"
    assert compared(reference, port, {"x": 0.3}).verdict == "unsure"


@pytest.mark.parametrize(("step", "verdict"), [("0.05", "match"), ("0.05 + 1e-12", "differ")])
def test_a_range_that_passes_near_zero(compared, step, verdict):
    report = compared(
        "function x = work(a)\n  x = a - 15 + 0.05 * (0:800);\nend\n",
        f"import numpy as np\ndef work(a):\n    return np.arange(a - 15, a + 25.01, {step})\n",
        {"a": 0.32},
    )
    assert report.verdict == verdict


def test_a_long_range_may_drift_by_a_last_bit_at_each_element(compared):
    ours = "function x = work(a, b)\n  x = (a:0.05:b)';\nend\n"
    theirs = "import numpy as np\n\ndef work(a, b):\n    return np.arange(a, b, 0.05)\n"
    assert compared(ours, theirs, {"a": -63.058829452570066, "b": 62.49218733199513}).verdict == "match"


def test_what_is_left_of_a_sum_of_an_arrays_large_elements_is_no_difference(compared):
    ours = "function y = work(s)\n  v = [1000.1 0.7 -1000.8];\n  y = s * [v, sum(v)];\nend\n"
    theirs = "import numpy as np\n\ndef work(s):\n    v = [1000.1, 0.7, -1000.8]\n"
    theirs += "    return s * np.array([*v, v[0] + v[2] + v[1]])\n"
    assert compared(ours, theirs, {"s": 1.3}).verdict == "unsure"


def test_the_rounding_of_a_returned_function_is_measured(compared):
    ours = "function d = work(h, c)\n  d = @(x) (exp(c + x + h) - exp(c + x - h)) / (2 * h);\nend\n"
    theirs = "import numpy as np\n\ndef work(h, c):\n    return lambda x: np.exp(c + x) * np.sinh(h) / h * FACTOR\n"
    inputs = {"h": 1e-6, "c": 0.7}
    assert compared(ours, theirs.replace("FACTOR", "1"), inputs).verdict == "match"
    assert compared(ours, theirs.replace("FACTOR", "1.00001"), inputs).verdict == "differ"
