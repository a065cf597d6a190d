import pytest

from gdbridge.diagnose import causes as cause_search
from pairs import octave, python
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, causes, edited

SLOPE_PY, STEP_PY = "slope = X.T @ (X @ theta - y) / m", "theta = theta - alpha * slope"
SLOPE_M, STEP_M = "slope = X' * (X * theta - y) / m;", "theta = theta - alpha * slope;"
SUMMED_PY = edited(DESCENT_PY, "- y) / m", "- y)")
SUMMED_M = edited(DESCENT_M, "- y) / m", "- y)")
TWO_ONLY_M = edited(DESCENT_M, STEP_M, "theta(1:2) = theta(1:2) - alpha * slope(1:2);")
TABLE = {"A": "[1.5 2 -1; 0.5 4 3; 2 7 5.5]", "v": "[2.5 -0.5 4.5]"}
FEW = {"generate": 10}


def swapped(text, first, second):
    """The text with two of its lines, named by a part of each, exchanged."""
    lines = text.split("\n")
    i, j = (next(n for n, line in enumerate(lines) if part in line) for part in (first, second))
    lines[i], lines[j] = lines[j], lines[i]
    return "\n".join(lines)


def blamed(report):
    return {(cause.id, cause.side) for result in report.results for cause in result.causes}


IN_PYTHON = {
    "sequential-update": edited(
        DESCENT_PY, STEP_PY, "for j in range(len(theta)): theta[j] -= alpha * X[:, j] @ (X @ theta - y) / m"
    ),
    "gradient-scale": SUMMED_PY,
    "gradient-sign": edited(DESCENT_PY, "X.T @ (X @ theta - y)", "X.T @ (y - X @ theta)"),
    "stale-gradient": edited(edited(DESCENT_PY, f"        {SLOPE_PY}\n", ""), "costs = []", f"costs = []; {SLOPE_PY}"),
    "cost-scale": edited(DESCENT_PY, "(2 * m)", "m"),
    "cost-before-step": swapped(DESCENT_PY, STEP_PY, "costs.append"),
    "step-count": edited(DESCENT_PY, "range(num_iters)", "range(num_iters + 1)"),
    "fixed-size": edited(DESCENT_PY, STEP_PY, "theta = theta - alpha * np.array([slope[0], slope[1]])"),
    "early-return": edited(DESCENT_PY, "    return", "        return"),
    "unimplemented": "def gradient_descent(X, y, theta, alpha, num_iters):\n    return theta\n",
}
IN_OCTAVE = {
    "sequential-update": edited(
        DESCENT_M, STEP_M, "for j = 1:numel(theta), theta(j) -= alpha * X(:, j)' * (X * theta - y) / m; end"
    ),
    "gradient-scale": SUMMED_M,
    "gradient-sign": edited(DESCENT_M, "- alpha", "+ alpha"),
    "stale-gradient": swapped(DESCENT_M, "for iter", SLOPE_M),
    "cost-scale": edited(DESCENT_M, "(2 * m)", "2 * m"),
    "cost-before-step": swapped(DESCENT_M, STEP_M, "J_history(iter)"),
    "step-count": edited(DESCENT_M, "1:num_iters", "1:num_iters - 1"),
    "fixed-size": TWO_ONLY_M,
    "unimplemented": edited(edited(DESCENT_M, SLOPE_M, ""), STEP_M, "% your code here"),
}


@pytest.mark.parametrize("cause", IN_PYTHON)
def test_a_course_mistake_in_python(compared, cause):
    report = compared(
        DESCENT_M,
        IN_PYTHON[cause],
        THREE_POINTS if cause != "fixed-size" else {},
        generate=10 * (cause == "fixed-size"),
    )
    assert (report.verdict, blamed(report)) == ("differ", {(cause, "candidate")})


@pytest.mark.parametrize("cause", IN_OCTAVE)
def test_a_course_mistake_in_octave_on_the_reference_side(compared, cause):
    report = compared(
        IN_OCTAVE[cause],
        DESCENT_PY,
        THREE_POINTS if cause != "fixed-size" else {},
        generate=10 * (cause == "fixed-size"),
    )
    assert (report.verdict, blamed(report)) == ("differ", {(cause, "reference")})


PENALISED_M = """
    function [J, grad] = costFunctionReg(theta, X, y, lambda)
      h = 1 ./ (1 + exp(-X * theta));
      t = theta; t(1) = 0;
      J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda * sumsq(t) / (2 * numel(y));
      grad = (X' * (h - y) + lambda * t) / numel(y);
    end
"""
PENALISED_PY = """
    import numpy as np
    def cost_function_reg(theta, X, y, lam):
        t = np.r_[0, theta[1:]]
        J = np.mean(np.log(1 + np.exp(X @ theta)) - y * (X @ theta)) + lam * t @ t / (2 * len(y))
        return J, (X.T @ (1 / (1 + np.exp(-X @ theta)) - y) + lam * t) / len(y)
"""


def test_a_regularised_bias_in_either_language(compared):
    assert causes(compared(PENALISED_PY, edited(PENALISED_M, "t(1) = 0;", ""), **FEW)) == {"regularised-bias"}
    assert causes(compared(PENALISED_M, edited(PENALISED_PY, "np.r_[0, theta[1:]]", "theta"), **FEW)) == {
        "regularised-bias"
    }


def test_one_output_left_unimplemented(compared):
    report = compared(
        PENALISED_PY, edited(PENALISED_M, "(X' * (h - y) + lambda * t) / numel(y)", "zeros(size(theta))"), **FEW
    )
    assert causes(report) == {"unimplemented"}
    assert "hands back grad as it began" in report.results[0].causes[0].message


def test_code_that_returns_the_wrong_variable_is_not_called_unimplemented(compared):
    forgetful = (
        DESCENT_PY.replace("theta - ", "w - ").replace("theta = w", "w = w").replace("m = y", "w = theta; m = y")
    )
    report = compared(DESCENT_M, forgetful, THREE_POINTS)
    assert (report.verdict, causes(report)) == ("differ", set())


@pytest.mark.parametrize(
    ("cause", "right", "wrong", "mended"),
    [
        ("std-normalisation", "v / std(v)", "v / v.std()", "v.std(ddof=1)"),
        ("reshape-order", "A(:)", "A.flatten()", "order='F'"),
        ("round-half", "round(v)", "np.round(v)", "+ 0.5"),
        ("matrix-product", "A * A'", "A * A.T", "A @ A.T"),
        ("matrix-product", "A .* A", "A.dot(A)", "A * (A)"),
        ("matrix-product", "A ^ 2", "A ** 2", "matrix_power"),
        ("index-base", "A(2, :)", "A[2, :]", "A[1, :]"),
        ("broadcast", "sum(abs(A(:, 1) - A(:, 2)))", "np.abs(A[:, :1] - A[:, 1]).sum()", "np.ravel"),
        ("integer-division", "v * (numel(v) / 2)", "v * (len(v) // 2)", "len(v) / 2"),
        ("integer-truncation", "v / 3", "(v / 3).astype(int)", "astype(float)"),
        ("single-precision", "A / 7", "A.astype(np.float32) / 7", "float64"),
        ("reduction-axis", "A - mean(A)", "A - A.mean()", "axis=0"),
        ("power-operator", "v .^ 2", "v ^ 2", "v ** 2"),
    ],
)
def test_a_porting_mistake_in_python_outside_the_course(compared, cause, right, wrong, mended):
    (result,) = compared(octave(right, "A, v"), python(wrong, "A, v"), TABLE).results
    assert result.verdict == ("error" if cause == "power-operator" else "differ")
    ((named, side, place, repair),) = [(c.id, c.side, c.place, c.repair) for c in result.causes]
    assert (named, side, place) == (cause, "candidate", "work.py, line 4")
    assert mended in repair.split("\n+")[-1]


@pytest.mark.parametrize(
    ("cause", "right", "wrong"),
    [
        ("std-normalisation", "v / v.std(ddof=1)", "v / std(v, 1)"),
        ("matrix-product", "A * A.T + A @ A", "A * A' + A * A"),
        ("broadcast", "np.abs(A[:, 0] - A[1]).sum()", "0; r = A(2, :); out = sum(abs(A(:, 1) - r)(:))"),
        ("integer-division", "v * len(v) / 2", "v * double(idivide(int32(numel(v)), 2))"),
        ("integer-truncation", "v / 3", "int32(v) / 3"),
        ("single-precision", "A / 7", "single(A) / 7"),
        ("index-base", "v.sum() * 2", "sum(v(1:end - 1)) * 2"),
    ],
)
def test_a_porting_mistake_in_octave_outside_the_course(compared, cause, right, wrong):
    report = compared(python(right, "A, v"), octave(wrong, "A, v"), TABLE)
    assert report.verdict == "differ"
    assert (cause, "candidate") in blamed(report)


def test_python_2_division(compared):
    old = "def work(A, v):\n    print 'halving'\n    return v * (len(v) / 2)\n"
    assert causes(compared(octave("v * numel(v) / 2", "A, v"), old, TABLE)) == {"integer-division"}


STEEP = {"A": [[x**p for p in range(9)] for x in range(1, 12)], "b": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]}


@pytest.mark.parametrize(
    "lossy",
    [
        python("np.linalg.inv(A.T.dot(A)).dot(A.T).dot(b)", "A, b"),
        "from numpy.linalg import solve\ndef work(A, b):\n    gram = A.T @ A\n    return solve(gram, A.T @ b)\n",
        octave("0; b = b(:); out = pinv(A' * A) * A' * b", "A, b"),
    ],
)
def test_normal_equations_that_lose_digits(compared, lossy):
    report = compared(octave("A \\ b(:)", "A, b"), lossy, STEEP)
    assert report.verdict != "match"
    assert causes(report) == {"ill-conditioned"}


@pytest.mark.parametrize(
    "wrong",
    [
        python("np.linalg.inv(A.T @ A + np.eye(9)) @ A.T @ b", "A, b"),
        octave("0; b = b(:); out = (A' * A) * A' * b", "A, b"),
    ],
)
def test_a_wrong_formula_is_not_called_ill_conditioned(compared, wrong):
    report = compared(octave("A \\ b(:)", "A, b"), wrong, STEEP)
    assert (report.verdict, causes(report)) == ("differ", set())


@pytest.mark.parametrize(
    ("candidate", "both"),
    [
        (edited(SUMMED_PY, "(2 * m)", "m"), {"gradient-scale", "cost-scale"}),
        (
            edited(IN_PYTHON["gradient-sign"], "range(num_iters)", "range(1, num_iters)"),
            {"gradient-sign", "step-count"},
        ),
        (
            edited(SUMMED_PY, "alpha * slope", "alpha * slope.astype(np.float32)"),
            {"gradient-scale", "single-precision"},
        ),
    ],
)
def test_two_mistakes_at_once(compared, candidate, both):
    assert causes(compared(DESCENT_M, candidate, THREE_POINTS)) == both


def test_two_porting_mistakes_at_once(compared):
    report = compared(octave("A(:) / std(v)", "A, v"), python("A.ravel() / np.std(v)", "A, v"), TABLE)
    assert causes(report) == {"reshape-order", "std-normalisation"}


def test_a_mistake_on_each_side(compared):
    report = compared(IN_OCTAVE["cost-scale"], SUMMED_PY, THREE_POINTS)
    assert blamed(report) == {("cost-scale", "reference"), ("gradient-scale", "candidate")}


def test_a_look_alike_on_the_given_case_is_not_named(compared):
    """With three points, a factor of 3 is what a missing 1/m gives."""
    (result,) = compared(DESCENT_M, edited(DESCENT_PY, "alpha * slope", "alpha * slope * 3"), THREE_POINTS).results
    assert (result.verdict, result.causes) == ("differ", ())
    assert "moves 3 times as far" in result.message


def test_a_cause_is_proved_on_a_run_that_overflows(compared):
    overflowing = THREE_POINTS | {"y": "[0.1; 0.4; 0.9]", "alpha": 50, "num_iters": 200}
    assert causes(compared(DESCENT_M, SUMMED_PY, overflowing)) == {"gradient-scale"}


class TestAccept:
    def test_lets_its_cause_pass(self, compared):
        report = compared(DESCENT_M, IN_PYTHON["cost-scale"], accept=["cost-scale"], **FEW)
        assert (report.verdict, causes(report)) == ("match", {"cost-scale"})

    def test_lets_a_repaired_cause_pass(self, compared):
        assert (
            compared(octave("std(x)"), python("x.std()"), {"x": "[1 2 7]"}, accept=["std-normalisation"]).verdict
            == "match"
        )

    @pytest.mark.parametrize(
        "second",
        [
            ("- y) / m", "- y)"),
            ("alpha * slope", "alpha * slope * (1 + 3e-11)"),
            ("alpha * slope", "alpha * slope * (1 + (alpha == 0.9))"),
            ("    m = y.size", "    m = y.size\n    assert num_iters != 150"),
        ],
        ids=["catalogued", "slight", "on one case", "a crash"],
    )
    def test_lets_no_second_difference_through(self, compared, second):
        report = compared(DESCENT_M, edited(IN_PYTHON["cost-scale"], *second), accept=["cost-scale"], generate=3)
        assert report.verdict in ("differ", "error")

    def test_sees_an_output_that_the_course_does_not_have(self, compared):
        reference = edited(DESCENT_M, "J_history] =", "J_history, m] =")
        candidate = edited(IN_PYTHON["cost-scale"], "return theta, costs", "m += 1\n    return theta, costs, m")
        report = compared(reference, candidate, THREE_POINTS, accept=["cost-scale"])
        assert (report.verdict, causes(report)) == ("differ", {"cost-scale"})

    def test_does_not_excuse_a_mistake_that_both_share(self, compared):
        report = compared(
            SUMMED_M,
            edited(SUMMED_PY, "(2 * m)", "m"),
            THREE_POINTS,
            exercise="gradient-descent",
            accept=["cost-scale"],
        )
        assert report.verdict == "differ"
        assert ("gradient-scale", "both") in blamed(report)

    def test_of_fixed_size_leaves_the_other_sizes_out(self, compared):
        report = compared(DESCENT_PY, TWO_ONLY_M, accept=["fixed-size"], **FEW)
        assert report.verdict == "match"
        assert {result.inputs["X"].shape[1] for result in report.results} == {2}

    def test_of_unimplemented_passes_nothing(self, compared):
        assert (
            compared(DESCENT_M, IN_PYTHON["unimplemented"], THREE_POINTS, accept=["unimplemented"]).verdict == "differ"
        )


def test_code_that_is_right_at_one_size_by_luck_is_not_called_fixed_size(compared):
    report = compared(PENALISED_PY, edited(PENALISED_M, "sumsq(t)", "sum(t) ^ 2"), **FEW)
    assert (report.verdict, causes(report)) == ("differ", set())


@pytest.mark.parametrize(
    ("reference", "candidate", "x"),
    [
        pytest.param("sort(x)", "x * 1.5", "[1 2 3]", id="a call that changes nothing is not unimplemented"),
        pytest.param("fft(x)", "np.conj(np.fft.fft(x))", "[1 2 4 3]", id="nor is code that another reading idles"),
        pytest.param("0; [~, out] = max(x)", "len(x) - np.argmax(x[::-1])", "[1 7 7]", id="a tie is no index-base"),
    ],
)
def test_no_cause_is_named_by_luck(compared, reference, candidate, x):
    report = compared(octave(reference), python(candidate), {"x": x})
    assert (report.verdict, causes(report)) == ("differ", set())


def test_the_candidate_is_not_repaired_when_only_the_reference_fails(compared, monkeypatch):
    edited_programs = []
    monkeypatch.setattr(cause_search, "mended", lambda program, broad: edited_programs.append(program.language) or ())
    assert compared(octave("absent(x)"), python("x * x"), {"x": 1.5}).verdict == "error"
    assert set(edited_programs) == {"octave"}
