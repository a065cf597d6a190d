"""Pairs outside the course: functions and formulas."""

import math

import pytest

import gdbridge
from gdbridge.exercise import catalog

ROOT = {"f": "@(x) x.^3 - x - 2", "a": 1, "b": 2, "tol": 1e-10}
BISECT_M = """
function [c, n] = bisect(f, a, b, tol)
  n = 0;
  while (b - a) / 2 > tol
    c = (a + b) / 2; n++;
    if f(a) * f(c) <= 0, b = c; else a = c; end
  end
  c = (a + b) / 2;
end
"""
NEWTON_M = """
function x = root(f, df, x0, tol)
  x = x0;
  for k = 1:100
    x_new = x - f(x) / df(x);
    if abs(x_new - x) < tol, x = x_new; return; end
    x = x_new;
  end
end
"""
SQUARE = {"f": "lambda x: x**2 - 2", "df": "@(x) 2*x", "x0": 1, "tol": 1e-12}
SYSTEM = {"A": "[4 -1 0; -1 4 -1; 0 -1 3]", "b": [1, 2, 3]}
JACOBI_M = """
function x = jacobi(A, b, n)
  x = zeros(size(b)); D = diag(A);
  for k = 1:n
    x = (b - (A - diag(D)) * x) ./ D;
  end
end
"""
EULER_M = """
function [t, y] = euler(f, y0, h, n)
  t = zeros(n + 1, 1); y = zeros(n + 1, 1); y(1) = y0;
  for i = 1:n
    y(i + 1) = y(i) + h * f(t(i), y(i));
    t(i + 1) = t(i) + h;
  end
end
"""
GROWTH = {"f": "@(t, y) y - t^2 + 1", "y0": 0.5, "h": 0.2, "n": 10}

MATCHING = {
    "bisection with the midpoint taken elsewhere": (BISECT_M, ROOT, """
        def bisection(func, lo, hi, eps):
            mid, count = (lo + hi) / 2, 0
            while (hi - lo) / 2 > eps:
                lo, hi = (lo, mid) if func(lo) * func(mid) <= 0 else (mid, hi)
                mid = (lo + hi) / 2
                count += 1
            return mid, count
    """),
    "Newton returning from the loop": (NEWTON_M, SQUARE, """
        def root(f, fprime, x0, tol, max_iter=100):
            for _ in range(max_iter):
                x1 = x0 - f(x0) / fprime(x0)
                if abs(x1 - x0) < tol:
                    return x1
                x0 = x1
    """),
    "Newton by recursion": (NEWTON_M, SQUARE, """
        def root(f, df, x0, tol):
            x = x0 - f(x0) / df(x0)
            return x if abs(x - x0) < tol else root(f, df, x, tol)
    """),
    "Jacobi element by element": (JACOBI_M, SYSTEM | {"n": 8}, """
        def jacobi(A, b, n):
            x = [0.0] * len(b)
            for _ in range(n):
                x = [(b[i] - sum(A[i][j] * x[j] for j in range(len(b)) if j != i)) / A[i][i] for i in range(len(b))]
            return x
    """),
    "Jacobi in one flat loop": (JACOBI_M, SYSTEM | {"n": 8}, """
        import numpy as np
        def jacobi(A, b, n):
            x, new = np.zeros(3), np.zeros(3)
            for t in range(3 * n):
                i = t % 3
                new[i] = x[i] + (b[i] - A[i] @ x) / A[i, i]
                if i == 2:
                    x = new.copy()
            return x
    """),
    "Euler with a scalar state": (EULER_M, GROWTH, """
        def euler(f, y0, h, n):
            t, y, ts, ys = 0.0, y0, [0.0], [y0]
            for _ in range(n):
                y += h * f(t, y)
                t += h
                ts.append(t)
                ys.append(y)
            return ts, ys
    """),
    "elimination in another order": ("""
        function x = gauss(A, b)
          n = length(b);
          for k = 1:n-1
            for i = k+1:n
              r = A(i,k) / A(k,k); A(i,:) = A(i,:) - r * A(k,:); b(i) = b(i) - r * b(k);
            end
          end
          x = A \\ b(:);
        end
    """, SYSTEM, """
        import numpy as np
        def gauss(A, b):
            for i in range(1, len(b)):
                for k in range(i):
                    r = A[i, k] / A[k, k]
                    A[i] -= r * A[k]
                    b[i] -= r * b[k]
            return np.linalg.solve(A, b)
    """),
    "a sum taken backwards": ("""
        function s = trap(f, a, b, n)
          h = (b - a) / n; s = (f(a) + f(b)) / 2;
          for i = 1:n-1, s = s + f(a + i*h); end
          s = s * h;
        end
    """, {"f": "@sin", "a": 0, "b": "pi/2", "n": 50}, """
        def trap(f, a, b, n):
            h, s = (b - a) / n, (f(a) + f(b)) / 2
            for i in range(n - 1, 0, -1):
                s += f(a + i * h)
            return s * h
    """),
    "a polynomial by Horner and by powers": ("""
        function p = horner(c, x)
          p = 0;
          for i = 1:numel(c), p = p * x + c(i); end
        end
    """, {"c": "[2 -3 0.5 7]", "x": 1.7}, """
        def horner(c, x):
            p, power = 0, 1
            for coefficient in c[::-1]:
                p, power = p + coefficient * power, power * x
            return p
    """),
    "complex roots as a tuple": (
        "function r = quad_roots(a, b, c)\n d = sqrt(b^2 - 4*a*c); r = [-b + d; -b - d] / (2*a);\nend",
        {"a": 1, "b": 2, "c": 5},
        "import cmath\ndef quad_roots(a, b, c):\n d = cmath.sqrt(b*b - 4*a*c)\n"
        " return (-b + d) / (2*a), (-b - d) / (2*a)",
    ),
    "a string input and output": (
        "function [v, how] = pick(x, mode)\n how = [mode '!']; v = feval(mode, x);\nend",
        {"x": "[3 1 2]", "mode": "max"},
        "def pick(x, mode):\n return getattr(x, mode)(), mode + '!'",
    ),
    "an index vector": (
        "function v = total(x, k)\n v = sum(x(k + 1));\nend", {"x": "[0.5 1.5 2.5]", "k": "[0 2]"},
        "def total(x, k):\n return x[k].sum()",
    ),
    "a secant loop left before and after its shift": ("""
        function x = secant(f, x0, x1)
          while true
            x = x1 - f(x1) * (x1 - x0) / (f(x1) - f(x0));
            if abs(x - x1) < 1e-9, return; end
            x0 = x1; x1 = x;
          end
        end
    """, {"f": "@(x) x^2 - 2", "x0": 1, "x1": 2}, """
        def secant(f, x0, x1):
            while True:
                x0, x1 = x1, x1 - f(x1) * (x1 - x0) / (f(x1) - f(x0))
                if abs(x1 - x0) < 1e-9:
                    return x1
    """),
    "code written for lists": (
        "function d = moved(v)\n old = v; v(1) = 2 * v(1); d = v - old;\nend", {"v": "[1 2]"},
        "def moved(v):\n old = v[:]\n v[0] *= 2\n return [a - b for a, b in zip(v, old)]",
    ),
    "two vectors as the columns of a matrix": (
        "function [a, b] = both(v)\n a = 2 * v; b = v + 1;\nend", {"v": "[1 2 4]"},
        "import numpy as np\ndef both(v):\n table = np.column_stack([2 * v, v + 1])\n return table",
    ),
    "running times": (
        "tic; s = sum(sqrt(1:1000));\nfprintf('%f in %f\\n', s, toc)", {},
        "import time\nt = time.time()\ns = sum(k ** 0.5 for k in range(1001))\nprint(s, 'in', time.time() - t)",
    ),
    "a main function against a script": (
        "function main\n disp(sqrt(2));\nend", {}, "def f(x):\n return x ** 0.5\ndef g(x):\n return x\nprint(f(2))",
    ),
    "functions that only print": (
        "function show(x)\n fprintf('root: %.6f\\n', sqrt(x));\nend", {"x": 2},
        "def show(x):\n print('root is', x ** 0.5)",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", MATCHING)
def test_right_pairs_match(write, name):
    octave, inputs, python = MATCHING[name]
    report = gdbridge.compare(write("a.m", octave), write("b.py", python), inputs=inputs)
    assert report.verdict == "match", report.results[0].message


DIFFERING = {
    "Gauss-Seidel reaches Jacobi's answer by other steps": (JACOBI_M, SYSTEM | {"n": 80}, 1, """
        import numpy as np
        def jacobi(A, b, n):
            x = np.zeros(len(b))
            for _ in range(n):
                for i in range(len(b)):
                    x[i] += (b[i] - A[i] @ x) / A[i, i]
            return x
    """),
    "Halley reaches Newton's root by other steps": (NEWTON_M, SQUARE, 1, """
        def root(f, df, guess, tol):
            while abs(f(guess)) > tol / 100:
                guess -= 2 * f(guess) * df(guess) / (2 * df(guess) ** 2 - 2 * f(guess))
            return guess
    """),
    "Euler with t advanced first": (EULER_M, GROWTH, 1, """
        import numpy as np
        def euler(f, y0, h, n):
            t, y = np.arange(n + 1) * h, np.full(n + 1, y0)
            for i in range(1, n + 1):
                y[i] = y[i - 1] + h * f(t[i], y[i - 1])
            return t, y
    """),
    "a count that is one off": (BISECT_M, ROOT, None, """
        def bisect(f, a, b, tol):
            j = 1
            while (b - a) / 2 > tol:
                c, j = (a + b) / 2, j + 1
                a, b = (a, c) if f(a) * f(c) <= 0 else (c, b)
            return (a + b) / 2, j
    """),
    "values swapped between named outputs": (
        "function [mu, sigma] = stats(v)\n mu = mean(v); sigma = std(v);\nend", {"v": "[1 2 4]"}, None,
        "def stats(v):\n std, mean = v.mean(), v.std(ddof=1)\n return mean, std",
    ),
    "an elementwise product of square matrices": (
        "function C = times2(A, B)\n C = A * B;\nend", {"A": "[1 2; 3 4]", "B": "[0 1; 5 2]"}, None,
        "def times2(A, B):\n return A * B",
    ),
    "a second output of the wrong length": (
        "function [a, b] = parts(v)\n a = sum(v); b = diff(v);\nend", {"v": "[1 2 4 8]"}, None,
        "def parts(v):\n return v.sum(), v[2:] - v[1:-1]",
    ),
    "a wrong output beside a copy of the right one": (
        "function r = twice(v)\n r = 2 * v;\nend", {"v": "[1 2 4]"}, None,
        "def twice(v):\n r = 3 * v\n return r, 2 * v",
    ),
    "printed numbers": (
        "function show(x)\n fprintf('%.6f\\n', sqrt(x));\nend", {"x": 2}, None, "def show(x):\n print(x / 1.4142)",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", DIFFERING)
def test_wrong_pairs_differ_at_the_right_step(write, name):
    octave, inputs, step, python = DIFFERING[name]
    result = gdbridge.compare(write("a.m", octave), write("b.py", python), inputs=inputs).results[0]
    assert (result.verdict, result.first_difference and result.first_difference.step) == ("differ", step)


def test_without_inputs_the_set_line_is_offered(write):
    pair = write("a.m", BISECT_M), write("b.py", MATCHING["bisection with the midpoint taken elsewhere"][2])
    with pytest.raises(gdbridge.GdbridgeError, match=r"--set 'f=@\(x\) \.\.\.' --set a=\.\.\. --set b=\.\.\."):
        gdbridge.compare(*pair)


def test_generate_varies_the_users_inputs(write):
    pair = (
        write("a.m", "function r = size_of(v)\n r = norm(v);\nend"),
        write("b.py", "def size_of(v):\n return v[0] + 2"),
    )
    assert gdbridge.compare(*pair, inputs={"v": "[3 4]"}).verdict == "match"
    assert gdbridge.compare(*pair, inputs={"v": "[3 4]"}, generate=5).counts["differ"] == 5


def test_trace_pairs_what_the_user_names_or_nothing(write):
    pair = write("a.m", NEWTON_M), write("b.py", DIFFERING["Halley reaches Newton's root by other steps"][3])
    assert gdbridge.compare(*pair, inputs=SQUARE, trace=["none"]).verdict == "match"
    difference = gdbridge.compare(*pair, inputs=SQUARE, trace=["x_new=guess"]).results[0].first_difference
    assert (difference.variable, difference.reference, difference.candidate) == ("x_new", 1.5, 1.4)
    with pytest.raises(gdbridge.GdbridgeError, match="no step variable z"):
        gdbridge.compare(*pair, inputs=SQUARE, trace=["x=z"])


def test_a_doubt_between_functions_is_put_to_the_user(write):
    pair = (
        write("a.m", "function r = f(v)\n r = 2 * v;\nend"),
        write("b.py", "def g(v):\n return 2*v\ndef h(v):\n return v"),
    )
    with pytest.raises(gdbridge.GdbridgeError, match=r"b\.py:g or .*b\.py:h"):
        gdbridge.compare(*pair, inputs={"v": 1})
    assert gdbridge.compare(pair[0], f"{pair[1]}:h", inputs={"v": 1}).verdict == "differ"


RK4_TABLE = """
function [x, w] = RK4(f, x0, y0, h, n)
  w = y0; x = x0;
  for i = 1:n
    a = f(x(i), w(i)); b = f(x(i) + h/2, w(i) + h*a/2); c = f(x(i) + h/2, w(i) + h*b/2);
    d = f(x(i) + h, w(i) + h*c);
    w = [w; w(i) + h * (a + 2*b + 2*c + d) / 6];
    x = [x; x(i) + h];
  end
end
"""


def test_a_table_of_times_is_not_taken_for_the_solution(write):
    result = gdbridge.check(write("RK4.m", RK4_TABLE), case="forced-decay").results[0]
    assert (result.verdict, result.steps["y"].candidate.rows[-1]) == ("match", pytest.approx(2 / math.e, abs=1e-6))
    spoiled = write("RK4.m", RK4_TABLE.replace("2*c", "2*b"))
    assert gdbridge.check(spoiled, case="forced-decay").verdict == "differ"


def test_an_interval_is_not_taken_for_a_start_and_a_step(write):
    with pytest.raises(gdbridge.GdbridgeError, match="fits no exercise"):
        gdbridge.check(write("RK4.m", RK4_TABLE.replace("x0, y0, h, n", "a, b, y0, n")))


def test_a_path_of_the_courses_own_name_and_another_shape_differs(write):
    code = (catalog.LIBRARY / "octave/newton.m").read_text().replace("x_path(k + 1, 1)", "x_path(k + 1, 2)")
    assert "x_path is a vector" in gdbridge.check(write("newton.m", code), case="square-root").results[0].message


def test_a_path_with_a_row_too_many_differs_even_from_a_zero_start(write):
    code = (catalog.LIBRARY / "octave/gradientDescent.m").read_text().replace("theta_path(k + 1", "theta_path(k + 2")
    assert gdbridge.check(write("gradientDescent.m", code), case="three-points").verdict == "differ"
