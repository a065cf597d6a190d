"""Right ports of gradient descent, in the styles that people write. Each must match, and fail once spoiled."""

import json

import pytest

import gdbridge
from gdbridge.exercise import catalog
from gdbridge.report import render
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, edited

# RATE marks the one place where a spoiled copy takes a slightly longer step.
PORTS = {
    "columns and a transposed product": """
        import numpy as np
        def gradientDescent(X, y, theta, alpha, iterations):
            m = len(y)
            J = np.zeros((iterations, 1))
            for it in range(iterations):
                h = np.dot(X, theta)
                theta = theta - RATE alpha / m * np.dot((h - y).T, X).T
                J[it] = cost(X, y, theta)
            return theta, J
        def cost(X, y, theta):
            e = np.dot(X, theta) - y
            return (e.T.dot(e) / (2 * len(y)))[0][0]
    """,
    "1x1 arrays used as numbers": """
        import numpy as np
        def gradientDescent(X, y, theta, alpha, num_iters):
            theta, y, J = theta.reshape(-1, 1), y.reshape(-1, 1), np.zeros(num_iters)
            for i in range(num_iters):
                theta = theta - RATE alpha / len(y) * X.T @ (X @ theta - y)
                J[i] = (X @ theta - y).T @ (X @ theta - y) / (2 * len(y))
                print("%f" % theta[0], float(theta[1]))
            return theta, J
    """,
    "matrices with a temporary row": """
        import numpy as np
        def computeCost(X, y, theta):
            return np.sum(np.power(X * theta.T - y, 2)) / (2 * len(X))
        def gradientDescent(X, y, theta, alpha, iters):
            temp = np.matrix(np.zeros(theta.shape))
            cost = np.zeros(iters)
            for i in range(iters):
                error = X * theta.T - y
                for j in range(int(theta.ravel().shape[1])):
                    temp[0, j] = theta[0, j] - RATE alpha / len(X) * np.sum(np.multiply(error, X[:, j]))
                theta = temp
                cost[i] = computeCost(X, y, theta)
            return theta, cost
    """,
    "a row theta in plain arrays": """
        import numpy as np
        def descend(X, y, theta, iters, alpha):
            cost = np.zeros(iters)
            for i in range(iters):
                theta = theta - RATE alpha / len(X) * np.sum(X * (X @ theta.T - y), axis=0)
                cost[i] = np.sum((X @ theta.T - y) ** 2) / (2 * len(X))
            return theta, cost
    """,
    "data frames": """
        import pandas as pd
        def gradient_descent(X, y, theta, alpha, n):
            for _ in range(n):
                miss = X.values @ theta - y
                theta = theta - RATE alpha * pd.Series([(miss * X.iloc[:, j]).mean() for j in range(X.shape[1])])
            return theta
    """,
    "the number of points as an argument": """
        import numpy as np
        def gradientDescent(x, y, theta, alpha, m, numIterations):
            for i in range(0, numIterations):
                loss = np.dot(x, theta) - y
                print("Iteration %d | Cost: %f" % (i, np.sum(loss ** 2) / (2 * m)))
                theta = theta - RATE alpha * np.dot(x.transpose(), loss) / m
            return theta
    """,
    "globals, and histories from before each step": """
        import numpy as np
        cols = np.loadtxt("data/absent.txt", delimiter=",", unpack=True)
        y = cols[-1]
        m = y.size
        iterations = 1500
        alpha = 0.01
        def descendGradient(X, theta_start=np.zeros(2)):
            theta = theta_start
            seen = []
            for meaningless in range(iterations):
                seen.append(list(theta[:, 0]))
                theta = theta - RATE alpha / m * X.T.dot(X.dot(theta) - y)
            return theta, seen
        theta, seen = descendGradient(cols[:-1].T)
    """,
    "its own zero start": """
        import numpy as np
        def fit(X, y, lr=0.01, epochs=1000, verbose=False):
            w = np.zeros(X.shape[1])
            for epoch in range(1, epochs + 1):
                w -= RATE lr * X.T @ (X @ w - y) / len(y)
            return w
    """,
    "a dict of results": """
        def gradient_descent(X, y, theta, alpha, num_iters):
            losses = []
            while len(losses) < num_iters:
                theta = theta - RATE alpha * X.T @ (X @ theta - y) / len(y)
                losses += [((X @ theta - y) ** 2).mean() / 2]
            return {"losses": losses, "weights": theta}
    """,
    "outputs swapped, and the start in the history": """
        import numpy as np
        def gradient_descent(X, y, theta, alpha, num_iters):
            J = lambda t: np.mean((X @ t - y) ** 2) / 2
            costs = [J(theta)]
            for _ in range(num_iters):
                theta = theta - RATE alpha * X.T @ (X @ theta - y) / len(y)
                costs = np.append(costs, J(theta))
            return costs, theta
    """,
    "both histories": """
        import numpy as np
        def gradient_descent(X, y, theta, learning_rate=0.01, iterations=100):
            cost_history = np.zeros(iterations)
            theta_history = np.zeros((iterations, len(theta)))
            for it in range(iterations):
                theta = theta - RATE learning_rate * X.T.dot(X.dot(theta) - y) / len(y)
                theta_history[it, :] = theta.T
                cost_history[it] = np.sum(np.square(X.dot(theta) - y)) / (2 * len(y))
            return theta, cost_history, theta_history
    """,
    "only the last cost": """
        def gradient_descent(X, y, theta, alpha, num_iters):
            for _ in range(num_iters):
                theta = theta - RATE alpha * X.T @ (X @ theta - y) / len(y)
            return theta, ((X @ theta - y) ** 2).mean() / 2
    """,
    "in place, returning nothing": """
        def step(X, y, theta, alpha):
            theta -= RATE alpha * X.T @ (X @ theta - y) / len(y)
        def gradient_descent(X, y, theta, alpha, num_iters):
            for _ in range(num_iters):
                step(X, y, theta, alpha)
    """,
    "the loop in a helper, with names that say nothing": """
        def work(p, q, r, s, u):
            for _ in range(u):
                r = r - RATE s * p.T @ (p @ r - q) / len(q)
            return r
        def gradient_descent(a, b, c, d, e):
            return work(a, b, c.copy(), d, e)
    """,
    "only a list of states": """
        import numpy as np
        def gradient_descent(X, y, theta, alpha, num_iters):
            thetas = [theta]
            for _ in range(num_iters):
                thetas.append(thetas[-1] - RATE alpha * X.T @ (X @ thetas[-1] - y) / len(y))
            return thetas[-1]
    """,
    "progress bars, plots and sleep": """
        import time
        import matplotlib.pyplot as plt
        import seaborn as sns
        from sklearn.absent import Unused
        from tqdm import tqdm
        sns.set()
        def gradient_descent(X, y, theta, alpha, num_iters):
            fig, (left, right) = plt.subplots(1, 2)
            for _ in tqdm(range(num_iters)):
                theta = theta - RATE alpha * X.T @ (X @ theta - y) / len(y)
                line, = left.plot(theta)
                time.sleep(5)
            plt.show()
            return theta
    """,
    "Python 2 with tabs and star imports": """
        from numpy import *
        def gradient_descent(X, y, theta, alpha, num_iters):
        \tm = float(len(y))
        \tfor i in xrange(num_iters):
        \t\ttheta = theta - RATE alpha * (1 / m) * dot(X.T, dot(X, theta) - y)
                        print "at", i,
        \treturn theta
    """,
    "mat from an older NumPy": """
        from numpy import *
        def gradient_descent(X, y, theta, alpha, num_iters):
            X, y, theta = mat(X), mat(y).T, mat(theta).T
            for i in range(num_iters):
                theta = theta - RATE alpha * X.T * (X * theta - y) / len(y)
            return theta
    """,
    "types, keywords and Greek": """
        import numpy as np
        def gradient_descent(X: np.ndarray, y: np.ndarray, /, θ: np.ndarray, *, α: float, n_steps: int) -> np.ndarray:
            for _ in range(n_steps):
                θ = θ - RATE α * X.T @ (X @ θ - y) / len(y)
            return θ
    """,
}


@pytest.mark.parametrize("style", PORTS)
def test_a_right_port_matches_with_steps_and_a_spoiled_one_parts_at_step_1(write, style):
    accept = ["history-last"] * (style == "only the last cost")
    right = gdbridge.check(write("right/port.py", PORTS[style].replace("RATE ", "")), generate=6, accept=accept)
    assert right.verdict == "match", right.results[0].message
    assert right.results[0].steps["theta"].candidate.rows[-1] == pytest.approx([0.47, 0.64555555555555555])

    spoiled = gdbridge.check(
        write("spoiled/port.py", PORTS[style].replace("RATE", "1.0001 *")), case="three-points", accept=accept
    )
    assert spoiled.verdict == "differ"
    assert spoiled.results[0].first_difference.step == 1


def notebook(*cells, version="3.9"):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {"language_info": {"version": version}}, "nbformat": 4})


def test_a_notebook_runs_only_what_its_function_needs(write):
    cells = [
        "%matplotlib inline\n!pip install numpy\nimport numpy as np, pandas as pd",
        "data = pd.read_csv('absent.csv')\ndata.head()",
        "%%bash\nls -l",
        "this cell was left (broken",
        "def gradient_descent(X, y, theta, alpha, num_iters):\n    return None",
        DESCENT_PY,
        "%%time\ntheta, costs = gradient_descent(data, y, theta, 0.01, 1500)",
    ]
    assert gdbridge.check(write("week.ipynb", notebook(*cells)), generate=2).verdict == "match"


def test_a_notebook_error_names_its_cell(write):
    path = write("week.ipynb", notebook("x = 1", edited(DESCENT_PY, "y.size", "y.sise")))
    assert "week.ipynb, code cell 2, line 4: AttributeError" in gdbridge.check(path, generate=0).results[0].message


def test_a_python_2_notebook_keeps_its_integer_division(write):
    path = write("old.ipynb", notebook(edited(DESCENT_PY, "alpha * slope", "1 / m * m * alpha * slope"), version="2.7"))
    assert gdbridge.check(path, generate=0).results[0].causes[0].id == "integer-division"


def test_a_notebook_with_several_exercises_is_checked_against_each(write):
    normal = "def normalEqn(X, y):\n    return np.linalg.inv(X.T @ X) @ X.T @ y"
    report = gdbridge.check(write("all.ipynb", notebook(DESCENT_PY, normal)))
    assert report.verdict == "match"
    assert {result.name.split("/")[0] for result in report.results} == {"gradient-descent", "normal-equation"}


def test_helper_modules_are_found_and_their_top_level_code_is_not_run(write):
    write(
        "tools/slopes.py",
        "input('name?')\nHALF = 0.5\ndef slope(X, y, t):\n    return X.T @ (X @ t - y) / len(y) * 2 * HALF",
    )
    port = "from tools.slopes import slope as s\n" + edited(DESCENT_PY, "X.T @ (X @ theta - y) / m", "s(X, y, theta)")
    assert gdbridge.check(write("port.py", port), generate=2).verdict == "match"


def test_the_report_shows_what_is_compared_with_what(write):
    port = PORTS["its own zero start"].replace("RATE ", "")
    text = " ".join(render(gdbridge.compare(write("a.m", DESCENT_M), write("b.py", port), generate=2)).split())
    assert "alpha = lr, num_iters = epochs (by synonym)" in text
    assert "theta (not taken, and left at its default)" in text
    assert "Waived: J_history (optional, and left out)" in text


def test_a_port_with_its_own_start_differs_from_a_start_that_the_user_sets(write):
    port = write("b.py", PORTS["its own zero start"].replace("RATE ", ""))
    assert gdbridge.check(port, inputs={"theta": "[1; 1]"}).verdict == "differ"


def test_a_reading_that_runs_but_gives_other_numbers_is_mentioned(write):
    port = write(
        "cost.py", "def compute_cost(X, y, theta):\n    return ((X @ theta.reshape(-1, 1) - y) ** 2).mean() / 2"
    )
    result = gdbridge.check(port, generate=2).results[0]
    assert result.verdict == "match"
    assert "runs too but gives other numbers" in " ".join(result.notes)


def test_python_may_be_the_reference(write):
    port = write("a.py", PORTS["matrices with a temporary row"].replace("RATE ", ""))
    assert gdbridge.compare(port, write("b.m", DESCENT_M), generate=3).verdict == "match"
    assert gdbridge.compare(port, write("c.py", DESCENT_PY), generate=3).verdict == "match"


def test_set_goes_by_the_references_own_names(write):
    port = write("a.py", PORTS["the loop in a helper, with names that say nothing"].replace("RATE ", ""))
    inputs = dict(zip("abcde", THREE_POINTS.values(), strict=True)) | {"e": 1}
    result = gdbridge.compare(port, write("b.py", DESCENT_PY), inputs=inputs).results[0]
    assert result.outputs["output 1"][1] == pytest.approx([0.8 / 3, 1.1 / 3])


def test_the_listing_of_the_line_fit_post_runs(write, shared):
    post = (shared / "notes/line_fit_post.txt").read_text()
    listing = write("post.py", post[post.index("from numpy import") : post.index("You’ll find the data.csv")])
    inputs = {"alpha": 0.0001, "num_iters": 1000}
    result = gdbridge.check(listing, data=shared / "data/hundred_points.csv", inputs=inputs).results[0]
    assert result.verdict == "match"
    assert result.outputs["theta_0"][1] == pytest.approx(0.0590585566422, abs=5e-14)
    assert result.steps["theta_1"].candidate.rows[-1] == pytest.approx(1.47833132745, abs=5e-12)


SPLIT = """
import numpy as np
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
def cost(theta, X, y):
    h = sigmoid(X @ theta)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
def gradient(theta, X, y):
    return X.T @ (sigmoid(X @ theta) - y) / len(y)
"""


def test_a_cost_and_its_gradient_in_two_functions_are_both_checked(write):
    assert gdbridge.check(write("right.py", SPLIT), generate=2).verdict == "match"
    wrong = write("wrong.py", edited(SPLIT, " / len(y)", ""))
    octave = catalog.LIBRARY / "octave/costFunction.m"
    for report in (
        gdbridge.check(wrong, generate=2),
        gdbridge.compare(octave, f"{wrong}:cost+gradient", generate=2),
        gdbridge.compare(octave, wrong, generate=2),
    ):
        (cause,) = report.results[0].causes
        assert (cause.id, cause.place) == ("gradient-scale", "wrong.py, line 8")


@pytest.mark.parametrize(
    "line",
    [
        "from .slopes import slope as s",
        "from week1.slopes import slope as s",
        "from slopes import *\nfrom absent import *\ns = slope",
    ],
)
def test_imports_as_projects_write_them(write, line):
    write("week1/slopes.py", "X = open('absent.txt')\ndef slope(X, y, t):\n    return X.T @ (X @ t - y) / len(y)")
    port = f"{line}\n" + edited(DESCENT_PY, "X.T @ (X @ theta - y) / m", "s(X, y, theta)")
    assert gdbridge.check(write("week1/port.py", port), case="three-points").verdict == "match"


def test_a_global_read_in_place_of_the_parameter_is_not_supplied(write):
    port = write("port.py", edited(DESCENT_PY, "theta, alpha, num", "theta, learning_rate, num"))
    assert "line 8: NameError: name 'alpha'" in gdbridge.check(port, case="three-points").results[0].message


@pytest.mark.parametrize(
    ("top", "factor"),
    [
        ("def k():\n    return 2\nk = lambda: 3", 3),
        ("def k():\n    return 2\nif True:\n    def k():\n        return 3", 3),
        ("import functools\ndef k(n=2):\n    return n\nk = functools.partial(k, n=3)", 3),
        ("def k():\n    return 2\nk = k() + float(open('absent.txt').read())", 2),
        ("K = [3, 2]\nK.sort()\ndef k():\n    return K[0]", 2),
        ("import numpy as np\nK = np.eye(2)\nnp.fill_diagonal(K, 3)\ndef k():\n    return K[0, 0]", 3),
        ("import heapq\nK = [3, 2]\nheapq.heapify(K)\ndef k():\n    return K[0]", 2),
        ("import numpy as np\nK = np.full(2, 2.0)\nview = K[:1]\nview += 1\ndef k():\n    return K[0]", 3),
        ("K = [2]\nfor i in range(1):\n    K[i] = 3\n    print(K)\ndef k():\n    return K[0]", 3),
        ("K = [2]\ndef bump(v):\n    v[0] += 1\n    return v\nB = bump(K)\ndef k():\n    return K[0]", 3),
        ("K = [2]\nK.extend(open('absent.txt'))\ndef k():\n    return K[0]", 2),
        ("K = 2\ndef set_up():\n    global K\n    K = 3\nset_up()\ndef k():\n    return K", 3),
    ],
)
def test_top_level_code_that_changes_what_a_function_uses_is_run(compared, top, factor):
    port = f"{top}\ndef work(x):\n    return k() * x"
    (result,) = compared("function y = work(x)\n  y = 2 * x;\nend", port, {"x": 1.5}).results
    assert (result.verdict, result.outputs["y"][1]) == ("match" if factor == 2 else "differ", 1.5 * factor)
