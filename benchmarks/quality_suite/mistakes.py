"""Catalogued mistakes as a student might write them, apart from the edits by which the catalogue replays them."""

from collections.abc import Iterator
from typing import NamedTuple

from quality_suite.rewrites import FAMILIES, filled


class Student(NamedTuple):
    causes: set[str]  # empty for a mistake that the catalogue does not have
    language: str
    text: str
    exercise: str | None = None
    reference: str = ""  # outside the course: the Octave to compare with
    inputs: tuple[tuple[str, str], ...] = ()


# For both descents: the cause, and the wrong step in Python and in Octave.
STEPS = [
    (
        "sequential-update",
        "for j in range(len(theta)):\n    theta[j] -= alpha * np.mean((<h> - y) * X[:, j])",
        "for j = 1:length(theta)\n  theta(j) -= alpha * mean((<h> - y) .* X(:, j));\nend",
    ),
    (
        "sequential-update",
        "temp = theta\nfor j in range(X.shape[1]):\n"
        "    temp[j] = theta[j] - alpha / m * (<h> - y).dot(X[:, j])\ntheta = temp",
        None,
    ),
    ("gradient-scale", "theta = theta - alpha * (<h> - y) @ X", "theta = theta - alpha * sum((<h> - y) .* X)';"),
    (
        "gradient-scale",
        "theta = theta - alpha * (2 / m) * X.T.dot(<h> - y)",
        "theta -= 2 * alpha * mean((<h> - y) .* X)';",
    ),
    (
        "gradient-scale",
        "theta = theta - alpha / (2 * m) * X.T.dot(<h> - y)",
        "theta = theta - alpha * (1 / (2 * m)) * X' * (<h> - y);",
    ),
    ("gradient-sign", "theta = theta - alpha / m * X.T.dot(y - <h>)", "theta = theta + (alpha / m) * X' * (<h> - y);"),
    (
        "single-precision",
        "theta = (theta - alpha / m * X.T.dot(<h> - y)).astype(np.float32)",
        "theta = single(theta - alpha / m * X' * (<h> - y));",
    ),
    ("integer-division", "theta = theta - alpha * (1 // m) * X.T.dot(<h> - y)", None),
    (
        "integer-truncation",
        "new = np.array([0] * len(theta))\nnew[:] = theta - alpha / m * X.T.dot(<h> - y)\ntheta = new",
        None,
    ),
    (
        "fixed-size",
        "miss = <h> - y\n"
        "theta[0], theta[1] = theta[0] - alpha * miss.mean(), theta[1] - alpha * (miss * X[:, 1]).mean()",
        "miss = <h> - y;\ntheta(1) -= alpha * mean(miss);\ntheta(2) -= alpha * mean(miss .* X(:, 2));",
    ),
    ("unimplemented", "pass", "% your code here"),
    ("", "theta = theta - alpha / (m + 1) * X.T.dot(<h> - y)", "theta = theta - alpha / (m - 1) * X' * (<h> - y);"),
    ("", "theta = 0.99 * theta - alpha / m * X.T.dot(<h> - y)", "theta = theta - alpha * sign(X' * (<h> - y));"),
]
# The cause, the slot, and its wrong filling in Python and in Octave.
SLOTS = {
    ("gradient-descent", "cost"): [
        ("cost-scale", "cost", "1 / 2 * m * np.sum((X @ theta - y) ** 2)", "1 / 2 * m * sum((X * theta - y) .^ 2)"),
        ("cost-scale", "cost", "np.mean((y - X.dot(theta)) ** 2)", "meansq(X * theta - y)"),
        ("cost-scale", "cost", "0.5 * np.linalg.norm(X @ theta - y) ** 2", "sumsq(X * theta - y) / 2"),
        ("", "cost", "np.sum(X @ theta - y) ** 2 / (2 * m)", "sum(abs(X * theta - y)) / (2 * m)"),
    ],
    ("logistic-cost-reg",): [
        ("regularised-bias", "penalty", "lam / (2 * m) * np.sum(theta ** 2)", "lambda / (2 * m) * sumsq(theta)"),
        ("regularised-bias", "shrink", "grad += lam / m * theta", "grad = grad + lambda * theta / m;"),
        ("cost-scale", "penalty", "lam / 2 * m * np.sum(theta[1:] ** 2)", "lambda / m * sumsq(theta(2:end))"),
        ("gradient-scale", "gradient", "(<h> - y) @ X", "sum((<h> - y) .* X)'"),
        ("gradient-sign", "gradient", "(y - <h>) @ X / m", "X' * (y - <h>) / m"),
        ("", "penalty", "lam / (2 * m) * np.sum(abs(theta[1:]))", "lambda / (2 * m) * sum(theta(2:end)) ^ 2"),
    ],
    ("feature-scaling",): [
        ("std-normalisation", "spread", "np.std(X, axis=0)", "std(X, 1)"),
        ("std-normalisation", "spread", "np.sqrt(np.mean((X - mu) ** 2, axis=0))", "sqrt(sumsq(X - mu) / m)"),
        ("", "spread", "X.max(0) - X.min(0)", "var(X)"),
    ],
}
# Wrong loops: the cause, and an edit of the first frame in Python and in Octave.
LOOPS = [
    ("step-count", ("range(num_iters)", "range(1, num_iters)"), ("1:num_iters", "2:num_iters")),
    ("step-count", ("range(num_iters)", "range(num_iters - 1)"), ("1:num_iters", "1:num_iters + 1")),
    (
        "cost-before-step",
        ("<step>\n        J_history[i] = <cost>", "J_history[i] = <cost>\n        <step>"),
        ("<step>\n  J_history(iter) = <cost>;", "J_history(iter) = <cost>;\n  <step>"),
    ),
    (
        "stale-gradient",
        (
            "    for i in range(num_iters):\n        <step>",
            "    h = <h>\n    for i in range(num_iters):\n        theta = theta - alpha / m * (h - y) @ X",
        ),
        ("for iter = 1:num_iters\n  <step>", "h = <h>;\nfor iter = 1:num_iters\n  theta -= alpha / m * X' * (h - y);"),
    ),
]
MATRIX, VECTOR = "[1.5 2 -1; 0.5 4 3; 2 7 5.5]", "[2.5 -0.5 4.5]"
# Outside the course, as functions of the matrix A and the vector v: the cause, the right Octave and the wrong port.
PORTS = [
    ("std-normalisation", "v / std(v)", "v / v.std()"),
    ("std-normalisation", "var(A)", "np.var(A, axis=0)"),
    ("reshape-order", "A(:)", "A.flatten()"),
    ("reshape-order", "reshape([v, 2 * v], 2, 3)", "np.concatenate([v, 2 * v]).reshape(2, 3)"),
    ("round-half", "round(v)", "np.round(v)"),
    ("round-half", "v * round(A(1, 1) + 1)", "v * round(A[0, 0] + 1)"),
    ("matrix-product", "A * A'", "A * A.T"),
    ("matrix-product", "A .* A + 1", "A.dot(A) + 1"),
    ("matrix-product", "A ^ 2 - A", "A ** 2 - A"),
    ("index-base", "A(2, :) * 3", "A[2, :] * 3"),
    ("index-base", "sum(1:numel(v)) * v", "sum(range(1, len(v))) * v"),
    ("broadcast", "sum(abs(A(:, 1) - A(:, 2)))", "np.sum(np.abs(A[:, :1] - A[:, 1]))"),
    ("integer-division", "v * (numel(v) / 2)", "v * (len(v) // 2)"),
    ("integer-truncation", "v / 3", "np.array(v / 3, dtype=int)"),
    ("single-precision", "A / 7", "np.asarray(A, dtype='float32') / 7"),
    ("reduction-axis", "A - mean(A)", "A - np.mean(A)"),
    ("power-operator", "v .^ 2", "v ^ 2"),
    ("range-end", "v(1) * (0:0.5:2)", "v[0] * np.arange(0, 2, 0.5)"),
    ("default-axis", "real(ifft(A))", "np.fft.ifft(A).real"),
    ("default-axis", "cov(A)", "np.cov(A)"),
    ("conjugate-transpose", "(A * 1i + 2)' * A", "(A * 1j + 2).transpose() @ A"),
    ("mask-order", "A(A ~= 4)", "A[A != 4]"),
    ("integer-overflow", "v * prod(10:30)", "v * np.prod(np.arange(10, 31))"),
    ("percentile-method", "prctile(v, 75)", "np.percentile(v, 75)"),
    ("convolution-same", "conv(v, [2 1], 'same')", "np.convolve(v, [2, 1], 'same')"),
    ("", "[zeros(3, 1), A]", "np.c_[np.ones(3), A]"),
    ("std-normalisation reshape-order", "A(:) / std(v)", "A.ravel() / np.std(v)"),
    ("", "A * A'", "A @ A.T + 1"),
    ("", "cumsum(v)", "np.cumprod(v)"),
]


def students() -> Iterator[Student]:
    for exercise, language, choices in FAMILIES:
        which = language == "octave"
        wrong: list[tuple[str, dict[str, str]]] = []
        if exercise.endswith("descent"):
            wrong += [(cause, {"step": step}) for cause, *steps in STEPS if (step := steps[which])]
            wrong += [(cause, {"frame": choices["frame"][0].replace(*edits[which])}) for cause, *edits in LOOPS]
        for exercises, slots in SLOTS.items():
            wrong += [(cause, {slot: texts[which]}) for cause, slot, *texts in slots if exercise in exercises]
        if exercise == "gradient-descent":  # two at once
            pairs = [(0, "cost-scale"), (2, "cost-before-step"), (3, "step-count")]
            others = dict(reversed(wrong))
            wrong += [(f"{STEPS[i][0]} {cause}", {"step": STEPS[i][1 + which], **others[cause]}) for i, cause in pairs]
        for number, (causes, slots) in enumerate(wrong):
            right = {slot: options[number % len(options)] for slot, options in choices.items()}
            yield Student(set(causes.split()), language, filled(right | slots, language), exercise)
    for causes, octave, python in PORTS:
        port = f"import numpy as np\n\ndef work(A, v):\n    return {python}\n"
        reference = f"function out = work(A, v)\n  out = {octave};\nend\n"
        yield Student(set(causes.split()), "python", port, None, reference, (("A", MATRIX), ("v", VECTOR)))
