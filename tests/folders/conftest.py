"""A small course, written afresh for each test that changes it."""

import textwrap

import pytest

COURSE = {
    "matlab/quad/midpointRule.m": """
        function s = midpointRule(f, a, b, n)
          h = (b - a) / n;
          s = h * sum(f(a + h * ((1:n) - 0.5)));
        end
        """,
    "matlab/lowerSolve.m": """
        function x = lowerSolve(L, b)
          x = L \\ b;
        end
        """,
    "matlab/largestRow.m": """
        function i = largestRow(A, j)
          [~, i] = max(A(:, j));
        end
        """,
    "matlab/wobble.m": """
        function w = wobble(v)
          w = var(v) + 1;
        end
        """,
    "matlab/totalWobble.m": """
        function w = totalWobble(u, v)
          w = wobble(u) * wobble(v);
        end
        """,
    "matlab/newtonStep.m": "function x = newtonStep(x, y, slope)\n  x = x - y / slope;\nend\n",
    "matlab/doubled.m": "function y = doubled(x)\n  y = 2 * x;\nend\n",
    "matlab/lonely.m": "function y = lonely(x)\n  y = x + 1;\nend\n",
    "matlab/lecture.m": """
        addpath quad
        rate = 0.4;
        g = @(t) exp(-rate * t);
        disp(midpointRule(@(t) t .* g(t), 0, 3, 6))
        disp(lowerSolve([2 0 0; 1 3 0; -1 2 4], [1; -2; 5]))
        disp(largestRow([1 2; 8 3; 4 9], 2))
        disp(totalWobble([2 4 9], [1 1.5 7 3]))
        disp(newtonStep(1.5, 0.25, 3))
        disp(lonely(2))
        """,
    "python/quadrature.py": """
        import numpy as np

        def midpoint_rule(f, a, b, n):
            edges = np.linspace(a, b, n + 1)
            return (b - a) / n * f((edges[1:] + edges[:-1]) / 2).sum()
        """,
    "python/linear.py": """
        import numpy as np

        def lower_solve(L, b):
            x = np.zeros(len(b))
            for i in range(len(b)):
                x[i] = (b[i] - L[i, :i] @ x[:i]) / L[i, i]
            return x

        def largest_row(A, j):
            return np.argmax(A[:, j])

        def one_newton_step(x, y, slope):
            return x - y / slope
        """,
    "python/spread.py": """
        import numpy as np

        def wobble(v):
            return np.var(v) + 1

        def total_wobble(u, v):
            return wobble(u) * wobble(v)

        def doubled(x):
            return x + x
        """,
}


def _write_course(folder):
    for name, text in COURSE.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
    return folder


@pytest.fixture
def course(tmp_path):
    return _write_course(tmp_path)


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    return _write_course(tmp_path_factory.mktemp("course"))
