"""Variations expose a lucky match, and keep the structure that right code relies on."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from gdbridge.exercise.variations import is_evenly_spaced, varied_cases, with_lone_labels
from gdbridge.model.case import Case
from pairs import octave, python

SYMMETRIC = "[4 1 0.5; 1 3 1; 0.5 1 5]"


@pytest.mark.parametrize(
    ("parameters", "ours", "theirs", "inputs"),
    [
        ("A, x", "A' * x", "A @ x + 0 * x[0]", {"A": SYMMETRIC, "x": "[1; -2; 3]"}),
        ("a, b", "(a + b) / 2", "(a + b) // 2", {"a": 0, "b": 2}),
        ("x, w", "sum(x) + w * sum(x .^ 2)", "x.sum()", {"x": "[3 1.5 2]", "w": 0}),
        ("x", "max(x)", "x[-1]", {"x": "[1 2.5 7]"}),
        ("x, y", "trapz(x, y)", "(x[1] - x[0]) * (y.sum() - (y[0] + y[-1]) / 2)", {"x": "0:4", "y": "[1 3 2 5 4]"}),
        ("A, x", "A * x", "x", {"A": "eye(2)", "x": "[3; 1.5]"}),
        ("n", "sum(1:n)", "15", {"n": 5}),
        ("n", "sum((1:n) .^ 2)", "sum(k**3 for k in range(1, n + 1))", {"n": 1}),
        ("x, k", "x(k) + 0 * sum(1:k)", "x[1]", {"x": "[3 1.5 2 7]", "k": 2}),
        ("A, x", "A' * x", "A @ x", {"A": f"sparse({SYMMETRIC})", "x": "[1; -2; 3]"}),
        ("X, c", "mean(X(c == 2, :))", "X[c == 2].mean(0)", {"X": "[1 2; 3 5; 4 1.5; 7 2]", "c": "[1; 2; 1; 2]"}),
        ("p", "accumarray(p(:), 1:numel(p))", "p", {"p": "[2 1 4 3 5]"}),
    ],
)
def test_a_lucky_match_is_exposed(compared, parameters, ours, theirs, inputs):
    sides = octave(ours, parameters), python(theirs, parameters)
    assert compared(*sides, inputs).verdict == "match"
    assert compared(*sides, inputs, generate=6).verdict == "differ"


@pytest.mark.parametrize(
    ("parameters", "ours", "theirs", "inputs"),
    [
        (
            "v, r, c",
            "reshape(v, r, c)",
            "v.reshape((int(r), int(c)), order='F')",
            {"v": "[1 5 2 4 3 9]", "r": 2, "c": 3},
        ),
        ("A", "chol(A)", "np.linalg.cholesky(A).T", {"A": SYMMETRIC}),
        ("A", "sort(eig(A))", "np.linalg.eigvalsh(A)", {"A": SYMMETRIC}),
        ("U, b", "U \\ b", "np.linalg.solve(np.triu(U), b)", {"U": "[2 1 3; 0 4 1; 0 0 5]", "b": "[1; 3; 2]"}),
        ("x, c", "sum(x(c == 2))", "x[c.astype(int) == 2].sum()", {"x": "[1.5 2 7 3]", "c": "[2 1 2 3]"}),
        ("x, y", "(x(2) - x(1)) * sum(y)", "(x[-1] - x[0]) / 3 * y.sum()", {"x": "0:3", "y": "[1 3 2 5]"}),
        ("x, y, z", "interp1(x, y, z)", "np.interp(z, x, y)", {"x": "[0 1 3 4]", "y": "[1 3 2 5]", "z": 2.5}),
        ("Q, b", "Q \\ b", "Q.T @ b", {"Q": "[0.6 -0.8; 0.8 0.6]", "b": "[2; 1.5]"}),
        ("p", "1 - p(1)", "p[1:].sum()", {"p": "[0.5 0.2 0.3]"}),
        ("A, k", "A ^ k", "np.linalg.matrix_power(A, k)", {"A": "[1 2; 0.5 3]", "k": 3}),
        ("T, h, c", "c * (0:h:T)", "c * np.linspace(0, T, round(T / h) + 1)", {"T": 1, "h": 0.25, "c": 1.7}),
        ("x, up", "x + ifelse(up == 1, 1, 2)", "x + (1 if up else 2)", {"x": 1.5, "up": 1}),
        ("T, h, c", "c * floor(T / h + 0.5)", "c * int(T / h + 1e-9)", {"T": 1.2, "h": 0.1, "c": 1.7}),
        ("S", "[S(3, 2), S(1, 3)]", "-np.array([S[1, 2], S[2, 0]])", {"S": "[0 -3 2; 3 0 -1.5; -2 1.5 0]"}),
        ("s", "s.x * ones(1, s.n)", "s['x'] * np.ones(int(s['n']))", {"s": "struct('x', 1.5, 'n', 3)"}),
    ],
)
def test_structure_that_the_code_needs_is_kept(compared, parameters, ours, theirs, inputs):
    report = compared(octave(ours, parameters), python(theirs, parameters), inputs, generate=6)
    assert report.verdict == "match"
    assert len(report.results) >= 5


def test_an_index_that_only_a_returned_function_uses_is_kept(compared):
    ours = "function f = work(t, k)\n  f = @(x) t(k) * x;\nend\n"
    theirs = "def work(t, k):\n    return lambda x: t[int(k) - 1] * x\n"
    report = compared(ours, theirs, {"t": "[1.5 2 7.25]", "k": 2}, generate=6)
    assert (report.verdict, len(report.results) >= 5) == ("match", True)


def test_a_variation_that_rounding_decides_is_left_out(compared):
    # The sides agree on the given input alone. On any other the reference gives only its own rounding errors.
    ours = octave("(x ~= 1.3) * sin(1e18 * x)", "x")
    report = compared(ours, python("0.0 if abs(x - 1.3) < 1e-9 else np.inf", "x"), {"x": 1.3}, generate=3)
    assert [result.name for result in report.results if result.verdict == "differ"] == []
    assert report.verdict == "unsure"
    assert any(note.startswith("Rounding decides every variation") for note in report.results[0].notes)


def test_a_factor_of_one_is_varied_though_the_iteration_has_converged(compared):
    ours = "function x = work(x, w)\n  for k = 1:40\n    x = x - w * (x^2 - 2) / (2 * x);\n  end\nend\n"
    theirs = "def work(x, w):\n    for k in range(40):\n        x = x - (x**2 - 2) / (2 * x)\n    return x\n"
    report = compared(ours, theirs, {"x": 1.5, "w": 1}, generate=6)
    assert report.verdict == "differ"


def test_a_variation_that_the_port_refuses_on_purpose_is_left_out(compared):
    theirs = "def work(a, b):\n    assert a < 1.9 < b\n    return a + b\n"
    report = compared(octave("a + b", "a, b"), theirs, {"a": 1.1, "b": 2.3}, generate=12)
    assert report.verdict == "match"
    assert any("a side rejects them" in note for note in report.results[0].notes)


def test_variations_that_are_all_rejected_give_no_match(compared):
    picky = "function y = work(x)\n  assert(abs(x - 1.5) < 1e-3);\n  y = x;\nend\n"
    report = compared(picky, python("1.5"), {"x": 1.5}, generate=5)
    assert (report.verdict, report.results[0].message) == (
        "unsure",
        "No variation of these inputs could be compared. Try others.",
    )


ELEMENTS = st.floats(0.1, 100) | st.floats(-100, -0.1)


@given(arrays.arrays(float, st.tuples(st.integers(2, 5), st.integers(2, 5)), elements=ELEMENTS), st.integers(0, 9))
def test_a_triangular_matrix_keeps_its_shape_signs_and_zeros(full, seed):
    upper = np.triu(full)
    for case in varied_cases(Case("one", {"U": upper}), 3, seed, [set()]):
        assert np.array_equal(np.sign(case.inputs["U"]), np.sign(upper))


@given(ELEMENTS, st.floats(0.001, 10), st.integers(3, 30), st.integers(0, 9))
def test_a_grid_stays_even_and_within_its_range(start, step, count, seed):
    grid = (start + step * np.arange(count))[None]
    [case] = varied_cases(Case("one", {"x": grid}), 1, seed, [{"order", "spacing"}])
    assert is_evenly_spaced(case.inputs["x"])
    assert grid.min() <= case.inputs["x"].min() < case.inputs["x"].max() <= grid.max()


@given(st.lists(ELEMENTS, min_size=2, max_size=5, unique=True), st.integers(0, 9))
def test_numbers_keep_their_order(numbers, seed):
    base = Case("one", {f"x{i}": np.full((1, 1), number) for i, number in enumerate(numbers)})
    for case in varied_cases(base, 3, seed, [set()] * len(numbers)):
        assert np.array_equal(np.argsort([value.item() for value in case.inputs.values()]), np.argsort(numbers))


@given(st.lists(st.integers(2, 4), min_size=2, max_size=4), st.booleans())
def test_a_lone_label_leaves_all_the_labels_in_their_order(sizes, is_falling):
    labels = np.repeat(np.arange(len(sizes)) + 1.0, sizes)[None, :: -1 if is_falling else 1]
    [case] = with_lone_labels(Case("one", {"c": labels}))
    changed = case.inputs["c"]
    assert np.count_nonzero(changed == len(sizes)) == 1
    assert np.array_equal(np.unique(changed), np.unique(labels))
    assert (np.diff(changed) * (-1 if is_falling else 1)).min() >= 0
