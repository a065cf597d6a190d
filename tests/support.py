"""Sample code and helpers that several test files use."""

import subprocess
import sys

DESCENT_M = """\
function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  m = numel(y);
  J_history = zeros(num_iters, 1);
  for iter = 1:num_iters
    slope = X' * (X * theta - y) / m;
    theta = theta - alpha * slope;
    J_history(iter) = norm(X * theta - y)^2 / (2 * m);
  end
end
"""

DESCENT_PY = """\
import numpy as np

def gradient_descent(X, y, theta, alpha, num_iters):
    m = y.size
    costs = []
    for i in range(num_iters):
        slope = X.T @ (X @ theta - y) / m
        theta = theta - alpha * slope
        costs.append(np.sum(np.square(X @ theta - y)) / (2 * m))
    return theta, costs
"""

THREE_POINTS = {"X": "[1 0; 1 1; 1 2]", "y": "[1; 3; 4]", "theta": "[0; 0]", "alpha": 0.1, "num_iters": 2}
GDBRIDGE = [sys.executable, "-m", "gdbridge"]


def cli(*arguments, **options):
    """The real command, in its own process."""
    command = [*GDBRIDGE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300, **options)


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def causes(report):
    return {cause.id for result in report.results for cause in result.causes}


def labels(report):
    """Each row's label on a board, by its function's name or its script's file."""
    return {row.reference.rpartition(":")[2]: row.label for row in report.board.rows}


def row_named(report, name):
    return next(row for row in report.board.rows if row.reference.endswith(name))
