"""The lines at which two programs part, in ports that share neither their names nor their layout."""

import json

import pytest

from gdbridge.execution.events import LIMITS
from gdbridge.report import render
from support import causes, edited

SOLVER_M = """\
function [x, count] = work(A, b, tol)
  n = numel(b);
  x = zeros(n, 1);
  damping = 0.9;
  for count = 1:50
    old = x;
    for i = 1:n
      rest = A(i, :) * x - A(i, i) * x(i);
      x(i) = relaxed(x(i), (b(i) - rest) / A(i, i), damping);
    end
    if norm(x - old) < tol
      break
    end
  end
end
function y = relaxed(old, new, w)
  y = (1 - w) * old + w * new;
end
"""

SOLVER_PY = """\
import numpy as np

def blend(before, after, share):
    kept = (1 - share) * before
    return kept + share * after

def work(A, b, tol):
    share = 0.9
    u = np.zeros(len(b))
    for sweep in range(1, 51):
        previous = u.copy()
        for row in range(len(b)):
            pivot = A[row, row]
            goal = (b[row] - (A[row] @ u - pivot * u[row])) / pivot
            u[row] = blend(u[row], goal, share)
        if np.linalg.norm(u - previous) < tol:
            break
    return u, sweep
"""
SYSTEM = {"A": "[5.1 1.2 -0.7; 0.9 4.3 1.1; -0.6 1.7 6.2]", "b": "[1.3; -2.1; 0.7]", "tol": 1e-6}


def lines(report):
    (result,) = report.results
    assert result.verdict == "differ"
    return tuple(line and line.number for line in (result.where.reference, result.where.candidate))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("share = 0.9", "share = 0.8", (4, 8)),
        ("(1 - share) * before", "(1 + share) * before", (17, 4)),
        ("kept + share * after", "kept + after", (17, 5)),
        ("b[row] - (", "b[row] + (", (9, 14)),
        ("range(len(b)):", "range(1, len(b)):", (7, 12)),
        ("range(len(b)):", "range(len(b) - 1):", (7, 12)),
        ("< tol", "< 1000 * tol", (11, 16)),
        ("range(1, 51)", "range(1, 4)", (5, 10)),
        ("u[row], goal, share", "u[row], goal, pivot", (9, 15)),
    ],
)
def test_a_slip_in_the_python_is_found(compared, old, new, expected):
    assert lines(compared(SOLVER_M, edited(SOLVER_PY, old, new), SYSTEM)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("damping = 0.9", "damping = 0.95", 4),
        ("- A(i, i) * x(i);", "+ A(i, i) * x(i);", 8),
        ("+ w * new", "- w * new", 17),
        ("for i = 1:n", "for i = 2:n", 7),
        ("norm(x - old) < tol", "norm(x - old) > tol", 11),
    ],
)
def test_a_slip_in_the_octave_is_found_on_either_side(compared, old, new, expected):
    wrong = edited(SOLVER_M, old, new)
    assert lines(compared(wrong, SOLVER_PY, SYSTEM))[0] == expected
    assert lines(compared(SOLVER_PY, wrong, SYSTEM))[1] == expected


def test_a_match_has_no_lines(compared):
    (result,) = json.loads(render(compared(SOLVER_M, SOLVER_PY, SYSTEM), "json"))["results"]
    assert (result["verdict"], result["where"]) == ("match", None)


STATS_M = """\
function s = work(v)
  centre = sum(v) / numel(v);
  s = sqrt(sum((v - centre).^2) / 4.5);
end
"""
STATS_PY = """\
import numpy as np
def work(v):
    mid = v.sum() / v.size
    return np.sqrt(np.sum((v + mid)**2) / 4.5)  # <b>
"""


def test_every_report_shows_both_lines_and_their_values(compared):
    report = compared(STATS_M, STATS_PY, {"v": "[1 2 4]"})
    assert (
        "  The sides part here:\n"
        "    work.m, line 3\n"
        "      s = sqrt(sum((v - centre).^2) / 4.5);\n"
        "      gives s = 1.0184\n"
        "    work.py, line 4\n"
        "      return np.sqrt(np.sum((v + mid)**2) / 4.5)  # <b>\n"
        "      gives 3.9441\n"
        "  Before that, both sides had mid = 2.3333, set at work.py, line 3.\n"
    ) in render(report)
    page = render(report, "html")
    assert "(v + mid)**2) / 4.5)  # &lt;b&gt;</pre>" in page and "gives s = 1.0184" in page
    where = json.loads(render(report, "json"))["results"][0]["where"]
    assert [(each["file"][-7:], each["line"], each["gives"]) for each in where.values()] == [
        ("/work.m", 3, "s = 1.0184"),
        ("work.py", 4, "3.9441"),
    ]


def test_a_loop_against_a_formula_on_whole_arrays(compared):
    python = (
        "def work(v):\n    total = 0\n    for x in v:\n        total += x\n    mid = total / len(v)\n"
        "    squares = 0\n    for x in v:\n        squares += (x - mid)**2\n    return (squares / 4)**0.5\n"
    )
    assert lines(compared(STATS_M, python, {"v": "[1.5 2.25 4.7]"})) == (3, 9)


def test_a_right_value_that_is_stored_in_a_wrong_place(compared):
    octave = "function w = work(v)\n  w = zeros(3, 1);\n  w(1) = v(1)^2;\n  w(2) = v(2)^3;\nend\n"
    python = (
        "import numpy as np\ndef work(v):\n    r = np.zeros(3)\n    r[0] = v[0]**2\n    r[2] = v[1]**3\n    return r\n"
    )
    assert lines(compared(octave, python, {"v": "[1.7 2.3]"})) == (4, 5)


def test_the_wrong_variable_is_returned(compared):
    python = "def work(v):\n    mid = v.sum() / v.size\n    s = (((v - mid)**2).sum() / 4.5)**0.5\n    return mid\n"
    assert lines(compared(STATS_M, python, {"v": "[1.5 2.25 4.7]"}))[1] == 4


def test_scripts_part_at_a_setting(compared):
    octave = "g = 9.81;\nv0 = 5;\nt = 0.6;\ny = v0 * t - g * t^2 / 2\n"
    python = "import math\nspeed = 6\ng = 9.81\nt = 0.6\nprint(speed * t - g * t**2 / 2)\n"
    assert lines(compared(octave, python)) == (2, 2)


def test_a_line_that_cannot_be_checked_is_named_beside_the_first(compared):
    octave = "function y = work(v)\n  y = exp(v(1)) * v(2) + v(3);\nend\n"
    python = "import math\ndef work(v):\n    scale = 7\n    return math.exp(v[0]) * v[1] * scale + v[2]\n"
    report = compared(octave, python, {"v": "[0.3 1.7 2.9]"})
    assert lines(report) == (2, 4)
    assert "The fault may instead be at work.py, line 3" in render(report)


def test_a_nested_function_is_followed(compared):
    octave = (
        "function y = work(x)\n  c = x / 3;\n  y = inner(2) + 1;\n  function z = inner(k)\n    z = c^k;\n  end\nend\n"
    )
    python = "def work(x):\n    c = x / 3\n    inner = lambda k: c * k\n    return inner(2) + 1\n"
    assert lines(compared(octave, python, {"x": 1.3})) == (5, 3)


@pytest.mark.parametrize(("start", "expected"), [(0, (4, 4)), (LIMITS[0], None)])
def test_a_long_run_is_recorded_only_at_its_start(compared, start, expected):
    passes = 2 * LIMITS[0]
    octave = f"function x = work(x)\n  for k = 1:{passes}\n    late = k > {start};\n    x += late / k^2;\n  end\nend\n"
    python = f"def work(x):\n    for k in range(1, {passes + 1}):\n        late = k > {start}\n"
    python += "        x += late / k**2 * 1.5\n    return x\n"
    (result,) = compared(octave, python, {"x": 0.3}).results
    assert result.verdict == "differ"
    assert (result.where and (result.where.reference.number, result.where.candidate.number)) == expected


def test_a_reshape_by_rows_is_found_where_it_is_made(compared):
    octave = "function y = work(v)\n  M = reshape(v, 2, 3);\n  y = M * [1.5; 2.7; 0.3];\nend\n"
    python = "def work(v):\n    table = v.reshape(2, 3)\n    return table @ [1.5, 2.7, 0.3]\n"
    report = compared(octave, python, {"v": "cos(1:6)"})
    assert (lines(report), causes(report)) == ((2, 2), {"reshape-order"})


def test_a_repair_in_a_branch_that_never_runs_is_not_offered(compared):
    octave = "function y = work(v)\n  y = v(1) * 2;\nend\n"
    python = "def work(v):\n    if len(v) > 9:\n        return v[0] ^ 2\n    return v[1] * 2\n"
    (result,) = compared(octave, python, {"v": "[1.3 2.9 4.1]"}).results
    assert [(cause.id, cause.side, cause.place) for cause in result.causes] == [
        ("index-base", "candidate", "work.py, line 4")
    ]


def test_a_later_edit_that_makes_up_for_a_slip_is_no_cause(compared):
    octave = "function y = work(v)\n  k = 2;\n  y = v(k) * 1.5;\nend\n"
    python = "def work(v):\n    w = v[::-1] * 1.5\n    spare = v[0]\n    return w[0]\n"
    report = compared(octave, python, {"v": "[1.3 2.9 4.1 7.7]"})
    assert report.verdict == "differ" and not causes(report)


def test_a_flag_that_is_set_wrongly_in_a_branch_is_named(compared):
    ours = "function [y, ok] = work(x)\n  y = x / 3;\n  if y > 0\n    ok = 1;\n  else\n    ok = 0;\n  end\nend\n"
    theirs = "def work(x):\n    ok = 0\n    for _ in range(1):\n        if x > 0:\n"
    theirs += "            ok = 2\n    return x / 3, ok\n"
    assert lines(compared(ours, theirs, {"x": 1.7}))[1] == 5


def test_a_return_of_the_wrong_variable_is_named_though_the_steps_agree(compared):
    wrong = edited(SOLVER_PY, "return u, sweep", "return previous, sweep")
    assert lines(compared(SOLVER_M, wrong, SYSTEM | {"tol": 1e-2}))[1] == 18


def test_a_plot_of_the_wrong_variable_is_named(compared):
    ours = "function work(x, y)\n  figure;\n  plot(y, y);\n  xlabel('x');\nend\n"
    theirs = "import matplotlib.pyplot as plt\n\ndef work(x, y):\n    plt.plot(x, y)\n    plt.xlabel('x')\n"
    assert lines(compared(ours, theirs, {"x": "[0.3 1.4 2.1]", "y": "[1.3 -2.1 0.7]"})) == (3, 4)


def test_two_ways_to_let_a_loop_start_are_no_difference(compared):
    ours = "function x = work(x)\n  gap = Inf;\n  rate = 0.3;\n  while gap > 1e-3\n"
    ours += "    gap = rate * x;\n    x = x - gap;\n  end\nend\n"
    theirs = "def work(x):\n    gap = 10.0\n    rate = 0.4\n    while gap > 1e-3:\n"
    theirs += "        gap = rate * x\n        x = x - gap\n    return x\n"
    assert lines(compared(ours, theirs, {"x": 1.7})) == (3, 3)
