"""Pairs of scripts, which have no arguments or outputs to go by."""

import json
import math

import numpy as np
import pytest

import gdbridge

SCRIPT_M = """
clear all; close all; clc
data = load('../data/points.txt');
rate = 0.1;
n = input('How many steps? ');
w = [0; 0];
tic
for k = 1:n
  w = w - rate * slope([ones(3, 1), data(:, 1)], data(:, 2), w);
end
elapsed = toc;
xs = linspace(0, 1, 100); plot(xs, w(1) + w(2) * xs);
final = sum(w);
fprintf('%.4f\\n', final);
save('result.txt', 'w');

function g = slope(X, y, w)
  g = X' * (X * w - y) / numel(y);
end
"""
SCRIPT_PY = """
import os
import numpy as np
import matplotlib.pyplot as plt

table = np.loadtxt(os.path.join("..", "data", "points.txt"))
rate = 0.1
A = np.c_[np.ones(3), table[:, 0]]
coef = np.zeros(2)
if __name__ == "__main__":
    for step in range(int(input("How many steps? "))):
        coef = coef - rate * A.T @ (A @ coef - table[:, 1]) / 3
    xs = np.linspace(0, 1, 50)
    plt.plot(xs, coef[0] + coef[1] * xs)
    answer = coef.sum()
    print("sum:", answer)
    open("../data/points.txt", "w").write("spoiled")
"""


def test_scripts_load_ask_and_save_without_touching_the_users_folder(write, tmp_path):
    write("data/points.txt", "0 1\n1 3\n2 4\n")
    pair = write("code/a.m", SCRIPT_M), write("code/b.py", SCRIPT_PY)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    result = gdbridge.compare(*pair, answers=["2"]).results[0]
    assert result.verdict == "match", result.message
    assert result.steps["w"].candidate.rows[-1] == pytest.approx([0.47, 0.64555555555555555])
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before

    changed = gdbridge.compare(*pair, answers=["1"], inputs={"rate": 0.3}).results[0]
    assert changed.steps["w"].candidate.rows[-1] == pytest.approx([0.8, 1.1])
    assert changed.verdict == "match"


@pytest.mark.parametrize(
    ("python", "verdict"),
    [
        ("a = 3\nb = 4\nhyp = (a * a + b * b) ** 0.5\nprint(hyp)", "match"),
        ("a = 3\nb = 4\nhyp = (a * a + b) ** 0.5\nprint(hyp)", "differ"),
        ("a = 3\nb = 4\nprint((a * a + b * b) ** 0.5)", "match"),
        ("a = 3\nb = 4\nprint((a * a + b) ** 0.5)", "differ"),
        ("def main():\n    print(25 ** 0.5 + 0.5)\nmain()", "differ"),
        ("print('sides', 3, 4, 'give', 25 ** 0.5)", "match"),
        ("a = 3\nb = 4", "unsure"),
    ],
)
def test_scripts_are_judged_on_their_results_not_on_shared_inputs(write, python, verdict):
    octave = write("a.m", "a = 3; b = 4;\nc = sqrt(a^2 + b^2);\nfprintf('%.3f\\n', c);")
    assert gdbridge.compare(octave, write("b.py", python)).verdict == verdict


def test_a_scripts_scalars_pair_with_a_vector(write):
    octave = write("a.m", "v = [1; 0];\nfor k = 1:5\n v = [0.9 0.1; -0.1 0.9] * v;\nend\ndisp(v)")
    python = "p, q = 1.0, 0.0\nfor k in range(5):\n    p, q = 0.9 * p + 0.1 * q, -0.1 * p + 0.9 * q\nprint(p, q)"
    result = gdbridge.compare(octave, write("b.py", python)).results[0]
    assert result.verdict == "match"
    assert np.hypot(*result.steps["v"].candidate.rows[-1]) == pytest.approx(math.hypot(0.9, 0.1) ** 5)


FIXED_POINT_M = "x = 1;\nfor k = 1:30\n x = cos(x); fprintf('%d %f\\n', k, x);\nend\nfprintf('root %f\\n', x);"
FIXED_POINT_PY = "from math import cos\np = 1\nfor k in range(30):\n    p = cos(p)\n"


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [("print(p)", "match"), ("print(p)\nprint('residual', p - cos(p))", "match"), ("print(p - cos(p))", "differ")],
)
def test_the_answer_that_a_script_ends_on_counts_though_its_steps_agree(write, ending, verdict):
    assert gdbridge.compare(write("a.m", FIXED_POINT_M), write("b.py", FIXED_POINT_PY + ending)).verdict == verdict


@pytest.mark.parametrize(("last", "verdict"), [("h * 3", "match"), ("h * 5", "differ")])
def test_a_notebooks_answer_may_be_a_cells_last_expression(write, last, verdict):
    cells = [{"cell_type": "code", "source": source} for source in ("a = 1\nh = a / 4", last)]
    pair = write("a.m", "a = 1; h = a / 4;\narea = h * 3"), write("b.ipynb", json.dumps({"cells": cells}))
    assert gdbridge.compare(*pair).verdict == verdict


@pytest.mark.parametrize(("rates", "verdict"), [((2, 3), "match"), ((4, 3), "differ"), ((2, 4), "differ")])
def test_each_of_several_iterations_is_compared(write, rates, verdict):
    octave = "".join(f"x = 5;\nfor k = 1:80\n x = 1 + (x - 1) / {rate};\nend\nx\n" for rate in (2, 3))
    python = "".join(f"x = 5\nfor k in range(80):\n x = 1 + (x - 1) / {rate}\nprint(x)\n" for rate in rates)
    assert gdbridge.compare(write("a.m", octave), write("b.py", python)).verdict == verdict


def test_a_scripts_argument_is_not_taken_for_its_result(write):
    python = "def run(x):\n for k in range(30):\n  x = x * x / 3\n  x += 0.5\n print(x)\nx = 1.0\nrun(x)"
    octave = "x = 1;\nfor k = 1:30\n x = x * x / 3 + 0.5;\nend\nfprintf('%f\\n', x)"
    assert gdbridge.compare(write("a.m", octave), write("b.py", python)).verdict == "match"


def test_pandas_plots_do_nothing(write):
    python = "import pandas as pd\nd = pd.DataFrame({'a': [1.5, 2]})\nd.plot(kind='bar')\nd.hist()\nprint(d.a.sum())"
    assert gdbridge.compare(write("a.m", "disp(1.5 + 2)"), write("b.py", python)).verdict == "match"


def test_a_script_that_builds_its_own_input_is_not_run_on_half_of_ours(write):
    script = write("b.py", "n = 2\nv = [1.0] * n\nprint(sum(v))")
    with pytest.raises(gdbridge.GdbridgeError, match="does not start from v"):
        gdbridge.compare(write("a.m", "function s = f(v)\ns = sum(v);\nend"), script, inputs={"v": "[3 4]"})


@pytest.mark.parametrize(("factor", "verdict"), [(0.5, "match"), (1, "differ")])
def test_what_a_script_plots_is_a_result(write, factor, verdict):
    octave = "v = sqrt([1 2 3]);\nE = 0.5 * v.^2;\nplot(E)"
    python = f"from pylab import *\nv = sqrt([1, 2, 3])\nenergy = {factor} * v**2\nplot(energy)"
    assert gdbridge.compare(write("a.m", octave), write("b.py", python)).verdict == verdict


def test_the_only_state_of_two_scripts_pairs_whatever_its_names(write):
    octave = "y(1) = 1;\nfor i = 1:5\n y(i+1) = y(i) - 0.1 * y(i);\nend\ndisp([(0:5)' y'])"
    python = "w = 1\nfor i in range(5):\n w = w + 0.1 * w\n print(w)"
    assert gdbridge.compare(write("a.m", octave), write("b.py", python)).results[0].first_difference.step == 1


@pytest.mark.parametrize(("answer", "verdict"), [("p", "match"), ("p - cos(p)", "differ")])
def test_a_table_of_iterates_does_not_stand_in_for_the_answer(write, answer, verdict):
    python = f"{FIXED_POINT_PY}    print(k, p, p * p)\nprint('root', {answer})"
    assert gdbridge.compare(write("a.m", FIXED_POINT_M), write("b.py", python)).verdict == verdict


@pytest.mark.parametrize(("rise", "verdict"), [(1, "match"), (2, "differ")])
def test_a_printed_tally_is_compared(write, rise, verdict):
    octave = "x = 9; n = 0;\nwhile x > 1.1\n x = sqrt(x); n++;\nend\nfprintf('%f after %d\\n', x, n)"
    python = f"x = 9\ncount = 0\nwhile x > 1.1:\n x **= 0.5\n count += {rise}\nprint(x, count)"
    assert gdbridge.compare(write("a.m", octave), write("b.py", python)).verdict == verdict


def test_printing_the_iterate_before_the_last_is_a_difference(write):
    python = "from math import cos\nq = 1\nfor k in range(30):\n p = q\n q = cos(p)\nprint(p)"
    assert gdbridge.compare(write("a.m", FIXED_POINT_M), write("b.py", python)).verdict == "differ"


@pytest.mark.parametrize(
    ("drawn", "ignore", "verdict"), [("v", [], "match"), ("-v", [], "unsure"), ("-v", ["plots"], "match")]
)
def test_a_plot_beside_printed_results_is_not_passed_over(compared, drawn, ignore, verdict):
    octave = "v = sqrt(1:4); plot(1:4, v * 1); disp(sum(v));"
    python = f"from pylab import *\nv = sqrt([1, 2, 3, 4])\nplot(range(4), {drawn})\nprint(sum(v))"
    assert compared(octave, python, ignore=ignore).verdict == verdict


PLOTTED_M = "t = linspace(0, 1, 20);\ny = t .* (1.3 - t);\nprintf('%f\\n', max(y));\nplot(t, y);\n"
PLOTTING = "import numpy as np\nimport matplotlib.pyplot as plt\nt = np.linspace(0, 1, 20)\n"


@pytest.mark.parametrize(("curve", "verdict"), [("t, y", "match"), ("t, -y", "unsure"), ("y, t", "unsure")])
def test_a_plot_beside_printed_results_is_checked_though_the_port_draws_more(compared, curve, verdict):
    port = f"{PLOTTING}y = t * (1.3 - t)\nprint(y.max())\nplt.plot({curve})\nplt.plot(t, 0 * t)\n"
    assert compared(PLOTTED_M, port).verdict == verdict


@pytest.mark.parametrize(("height", "verdict"), [("X + Y**2", "match"), ("Y + X**2", "differ")])
def test_a_surface_over_vectors_is_one_over_their_grid(compared, height, verdict):
    octave = "x = 0:0.5:2;\ny = [0.3 0.6 0.9];\nmesh(x, y, x + y'.^2);\n"
    port = f"{PLOTTING}X, Y = np.meshgrid(np.arange(5) / 2, [0.3, 0.6, 0.9])\nplt.contour(X, Y, {height})\n"
    assert compared(octave, port).verdict == verdict
