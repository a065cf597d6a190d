"""The porting mistakes that people report, each in several spellings and beside a slip that only looks like it."""

import pytest

from pairs import octave, python
from support import causes

GIVEN = {"A": "[1.5 2 -1; 0.5 4 3; 2 7 5.5]", "v": "[2.5 -0.5 4.5 7 1 3]"}


def function(*lines):
    """A Python function of A and v. The first of these lines is the file's fourth."""
    return "import numpy as np\nfrom scipy import interpolate, linalg, signal\ndef work(A, v):\n" + "".join(
        f"    {line}\n" for line in lines
    )


def found(compared, right, wrong):
    (result,) = compared(right, wrong, GIVEN).results
    assert result.verdict in ("differ", "error")
    return [(cause.id, cause.side, cause.place) for cause in result.causes]


KNOTS, AT = "[0, 1, 2, 4, 5, 9]", "[0.5, 3, 7]"
CUBIC = f"interp1({KNOTS}, v, {AT}, 'cubic')"
BYTES = "a = np.array([3, 200], dtype=np.uint8)"
ROWS = "0; B = zeros(2); B(1, 2) = v(1); out = B"

# The cause, the right Octave, the wrong Python, and which of its lines is to be edited.
MISTAKES = [
    ("aliasing", "0; w = v; w(1) = 0; out = w + v", ["w = v", "w[0] = 0", "return w + v"], 1),
    ("aliasing", "0; r = A(1, :); A(1, :) = 0; out = A + r", ["r = A[0]", "A[0] = 0", "return A + r"], 1),
    ("aliasing", "A([2 1 3], :)", ["A[0], A[1] = A[1], A[0]", "return A"], 1),
    ("aliasing", "[v + 1; v + 2]", ["h = []", "for k in (1, 2):", "    v += 1", "    h.append(v)", "return h"], 4),
    ("aliasing", "[v(1) 0]", ["a = b = np.zeros(2)", "a[0] = v[0]", "return a + 2 * b"], 1),
    ("aliasing", "3 * v", ["def twice(x):", "    x *= 2", "    return x", "return twice(v) + v"], 1),
    ("aliasing", ROWS, ["B = [[0.0] * 2] * 2", "B[0][1] = v[0]", "return B"], 1),
    ("aliasing", ROWS, ["Z = [[0, 0], [0, 0]]", "B = Z", "B[0][1] = v[0]", "return np.array(B) - Z"], 2),
    ("range-end", "v(1) * (0:0.25:1)", ["return v[0] * np.arange(0, 1, 0.25)"], 1),
    ("range-end", "v(1) * (2:5)", ["return v[0] * np.arange(2, 5)"], 1),
    ("range-end", "v .* (1:6)", ["return v * np.arange(6)"], 1),
    ("range-end", "v(1) * (1:0.1:1.2)", ["h = 0.1", "return v[0] * np.arange(1, 1.2 + h, h)"], 2),
    ("default-axis", "abs(fft(A))", ["from numpy.fft import fft as dft", "return abs(dft(A))"], 2),
    ("default-axis", "sort(A)", ["A.sort()", "return A"], 1),
    ("default-axis", "cov(A)", ["return np.cov(A)"], 1),
    ("default-axis", "diff(A)", ["return np.diff(A)"], 1),
    ("reduction-axis", "sum(A, 1)", ["return np.sum(A, axis=1)"], 1),
    ("reduction-axis", "sum(A, 2)", ["return A.sum(2)"], 1),
    (
        "svd-transpose",
        "0; [U, S, V] = svd(A); out = abs(V(:, 1))",
        ["U, s, V = linalg.svd(A)", "return abs(V[:, 0])"],
        1,
    ),
    ("conjugate-transpose", "0; Z = A + 1i; out = Z' * Z", ["Z = A + 1j", "return Z.T @ Z"], 2),
    ("conjugate-transpose", "(A + 1i).' * A", ["return (A + 1j).conj().T @ A"], 1),
    ("conjugate-transpose", "dot(v + 1i, v)", ["return np.dot(v + 1j, v)"], 1),
    ("mask-order", "A(A > 1)", ["return A[A > 1]"], 1),
    ("mask-order", "A(A > 1 & A < 6)", ["k = (A > 1) & (A < 6)", "return A[np.where(k)]"], 2),
    ("mask-order", "0; A(A > 1.7) = v; out = A", ["A[A > 1.7] = v", "return A"], 1),
    ("integer-overflow", "v(1) * prod(1:25)", ["k = np.arange(1, 26)", "return v[0] * k.prod()"], 1),
    ("integer-overflow", "[3 200] .^ 9", ["k = [3, 200]", "a = np.array(k)", "return a ** 9"], 2),
    ("integer-overflow", "[3 200] * 2", [BYTES, "return a * 2"], 1),
    ("integer-overflow", "uint8([3 200]) - 5", [BYTES, "return a - 5"], 2),
    ("integer-overflow", "uint8([3 200]) + 100", [BYTES, "a += 100", "return a"], 2),
    ("integer-truncation", "[v(1) 200]", ["a = np.array([3, 200])", "a[0] = v[0]", "return a"], 1),
    ("integer-truncation", "[0.5 3 200]", ["a = np.array([3, 200])", "return np.insert(a, 0, 0.5)"], 1),
    ("integer-truncation", "[0.5 0.5]", ["a = np.array([3, 200])", "a.fill(0.5)", "return a"], 1),
    ("percentile-method", "prctile(v, 30)", ["return np.percentile(v, 30)"], 1),
    ("percentile-method", "quantile(v, [0.2 0.9])", ["return np.quantile(v, q=[0.2, 0.9])"], 1),
    ("cubic-interpolation", CUBIC, [f"f = interpolate.interp1d({KNOTS}, v, 'cubic')", f"return f({AT})"], 1),
    ("cubic-interpolation", CUBIC, [f"return interpolate.CubicSpline({KNOTS}, v)({AT})"], 1),
    ("convolution-same", "conv(v, [1 3], 'same')", ["return np.convolve(v, [1, 3], mode='same')"], 1),
    ("convolution-same", "conv([1 3 2], v, 'same')", ["return np.convolve([1, 3, 2], v, 'same')"], 1),
    ("convolution-same", "conv2(A, [1 2; 3 4], 'same')", ["return signal.convolve2d(A, [[1, 2], [3, 4]], 'same')"], 1),
]


@pytest.mark.parametrize(("cause", "right", "wrong", "line"), MISTAKES, ids=[f"{m[0]}: {m[2][0]}" for m in MISTAKES])
def test_a_mistake_in_python_is_named_at_its_line(compared, cause, right, wrong, line):
    named = found(compared, octave(right, "A, v"), function(*wrong))
    assert named == [(cause, "candidate", f"work.py, line {3 + line}")]


@pytest.mark.parametrize(
    ("cause", "right", "wrong"),
    [
        ("matrix-division", "1 / (1 + v * v)", "1 / (1 + v(:) .^ 2)"),
        ("matrix-division", "v / (v + 1)", "v / (v + 1)"),
        ("conjugate-transpose", "(A + 1j).T @ A", "(A + 1i)' * A"),
        ("index-base", "v[0] + v[1]", "0; for k = 2:2, out += v(k); end"),
    ],
)
def test_a_mistake_in_octave_is_named_at_its_line(compared, cause, right, wrong):
    assert found(compared, python(right, "A, v"), octave(wrong, "A, v")) == [(cause, "candidate", "work.m, line 2")]


NEAR_MISSES = {
    "aliasing": ("0; w = v; w(1) = 0; out = w + v", ["w = v", "w[0] = 1", "return w + v"]),
    "range-end": ("v(1) * (0:0.25:1)", ["return v[0] * np.arange(0, 1, 0.2)"]),
    "default-axis": ("sort(A, 'descend')", ["return np.sort(A)"]),
    "svd-transpose": ("0; [U, S, V] = svd(A); out = abs(V(:, 1))", ["U, s, V = linalg.svd(A)", "return abs(U[:, 0])"]),
    "conjugate-transpose": ("(A + 1i)' * A", ["return (A + 1j) @ A"]),
    "mask-order": ("A(:, [1 3])", ["k = np.array([0, 2])", "return A[k] + 0"]),
    "integer-overflow": ("[3 200] .^ 9", ["a = np.array([3, 200])", "return a ** 8"]),
    "a wrap of floats": ("max(v - 3, 0)", [BYTES, "return v - 3"]),
    "percentile-method": ("prctile(v, 30)", ["return np.percentile(v, 0.3)"]),
    "cubic-interpolation": (f"interp1({KNOTS}, v, {AT})", [f"return interpolate.CubicSpline({KNOTS}, v)({AT})"]),
    "convolution-same": ("conv(v, [3 1], 'same')", ["return np.convolve(v, [1, 3], 'same')"]),
    "index-base in np.c_": ("[zeros(3, 1), A]", ["return np.c_[np.ones((3, 1)), A]"]),
    "index-base in np.r_": ("[0, v]", ["one = np.ones(1)", "return np.r_[one, v]"]),
}


@pytest.mark.parametrize("look_alike", NEAR_MISSES)
def test_a_near_miss_in_python_gets_no_cause(compared, look_alike):
    right, wrong = NEAR_MISSES[look_alike]
    assert found(compared, octave(right, "A, v"), function(*wrong)) == []


@pytest.mark.parametrize(
    ("right", "wrong"), [("v / (v + 1)", "v / (v + 2)"), ("np.linspace(1, 3, 3) * v[0]", "0; k = 0:3; out = k * v(1)")]
)
def test_a_near_miss_in_octave_gets_no_cause(compared, right, wrong):
    assert found(compared, python(right, "A, v"), octave(wrong, "A, v")) == []


def test_an_outer_product_for_an_inner_one_is_not_called_broadcast(compared):
    wrong = function("e = v.reshape(-1, 1)", "return (e.T * e) / 2")
    assert found(compared, octave("v(:)' * v(:) / 2", "A, v"), wrong) == [
        ("matrix-product", "candidate", "work.py, line 5")
    ]


def test_a_sum_along_rows_is_told_its_own_axis(compared):
    (result,) = compared(octave("sum(A, 2)", "A, v"), python("np.sum(A)", "A, v"), GIVEN).results
    assert [cause.message[-12:] for cause in result.causes] == ["Pass axis=1."]


def test_a_new_cause_can_be_accepted(compared):
    report = compared(
        octave("prctile(v, 30)", "A, v"), python("np.percentile(v, 30)", "A, v"), GIVEN, accept=["percentile-method"]
    )
    assert (report.verdict, causes(report)) == ("match", {"percentile-method"})
