"""The lines that no case reaches, and the cases that seek them."""

import json

from gdbridge.languages.branches import branches
from gdbridge.languages.octave.formulas import multiplied, zero_away_from
from gdbridge.languages.program import load
from gdbridge.report import render
from support import edited

CLIP_M = """\
function y = work(x, cap)
  if cap < 0
    error('negative');
  end
  if x > cap
    y = cap;
    return
  elseif x < 0, y = x / 2;
  else
    y = x;
  end
  y = y + 1;
end
"""
CLIP_PY = """\
def unused(x):
    if x:
        return 1

def work(x, cap):
    if x > cap:
        y = cap
        return y
    elif x < 0:
        y = x / 2
    else:
        y = x
    return y + 1
"""
GIVEN = {"x": 1.5, "cap": 40.5}


def spans(path):
    return [(each.line, each.last_line, each.fails) for each in branches(load(f"{path}:work")[0])]


def test_branches_are_bodies_and_what_follows_a_return(write):
    assert spans(write("work.m", CLIP_M)) == [
        (3, 3, True),
        (6, 7, False),
        (8, 8, False),
        (10, 10, False),
        (12, 12, False),
    ]
    assert spans(write("work.py", CLIP_PY)) == [(7, 8, False), (10, 10, False), (12, 12, False), (13, 13, False)]


def test_a_match_says_which_lines_it_does_not_cover(compared):
    report = compared(CLIP_M, CLIP_PY, GIVEN)
    assert report.verdict == "match" and len(report.results) == 1
    assert "Not run:   work.m, lines 3, 6-7, 8; work.py, lines 7-8, 10\n" in render(report)
    unreached = json.loads(render(report, "json"))["results"][0]["unreached"]
    assert [(each["side"], each["line"], each["last_line"]) for each in unreached[-2:]] == [
        ("candidate", 7, 8),
        ("candidate", 10, 10),
    ]


def test_generated_cases_seek_all_lines_but_those_that_raise(compared):
    report = compared(CLIP_M, CLIP_PY, GIVEN, generate=3)
    assert report.verdict == "match"
    assert [result.name for result in report.results[4:]] == ["work/sought-1", "work/sought-2"]
    assert [(each.side, each.line) for each in report.results[0].unreached] == [("reference", 3)]


def test_a_sought_case_finds_a_mistake_in_a_rare_branch(compared):
    wrong = edited(CLIP_PY, "y = x / 2", "y = x / 3")
    assert compared(CLIP_M, wrong, GIVEN).verdict == "match"
    (failure,) = [r for r in compared(CLIP_M, wrong, GIVEN, generate=3).results if r.verdict != "match"]
    assert (failure.verdict, failure.where.reference.number, failure.where.candidate.number) == ("differ", 8, 10)


def test_an_input_that_one_side_refuses_is_no_case(compared):
    guarded = edited(CLIP_PY, "        y = x / 2", "        y = x / 2\n        assert y > 0")
    assert compared(CLIP_M, guarded, GIVEN, generate=3).verdict == "match"


def test_an_extreme_input_that_hangs_is_given_up(compared):
    octave = "function n = work(h)\n  n = 0;\n  t = 0;\n  while t < 1\n    t = t + h;\n    n = n + 1;\n  end\n"
    octave += "  if n > 1e12\n    n = 0;\n  end\nend\n"
    python = "def work(h):\n    n = t = 0\n    while t < 1:\n        t += h\n        n += 1\n    return n\n"
    report = compared(octave, python, {"h": 0.13}, generate=2)
    assert (report.verdict, len(report.results)) == ("match", 3)
    assert [each.line for each in report.results[0].unreached] == [9]


def test_a_loop_that_makes_no_pass_in_a_script(compared):
    report = compared(
        "clear all\nx = 2.5;\nwhile x > 3\n  x = x / 2;\nend\ny = x^2\n", "import math\nx = 2.5\nprint(x**2)\n"
    )
    assert report.verdict == "match"
    assert [(each.side, each.line) for each in report.results[0].unreached] == [("reference", 4)]


def test_no_case_is_sought_that_makes_a_real_reference_complex(compared):
    ours = "function y = work(x)\n  y = sqrt(x);\n  if x < 0\n    y = 2 * y;\n  end\nend\n"
    theirs = "import numpy as np\n\ndef work(x):\n    return np.sqrt(x)\n"
    assert compared(ours, theirs, {"x": 1.5}, generate=2).verdict == "match"


NEWTON_M = """\
function [x, ok] = work(f, df, x, n)
  for k = 1:n
    step = f(x) / df(x);
    x = x - step;
    if abs(step) < 1e-9 || df(x) == 0
      break
    end
  end
  ok = abs(step) < 1e-9;
  if ~ok
    x = x / 1;
  end
end
"""
NEWTON_PY = """\
def work(f, df, x, n):
    ok = False
    for k in range(int(n)):
        step = f(x) / df(x)
        x = x - step
        if abs(step) < 1e-9 or df(x) == 0:
            ok = abs(step) < 1e-9
            break
    return x, ok
"""


def test_a_function_is_tried_with_exact_zeros(compared):
    given = {"f": "@(x) x^2 - 2", "df": "@(x) 2 * x", "x": 1.5, "n": 30}
    assert compared(NEWTON_M, NEWTON_PY, given, generate=3).verdict == "match"
    wrong = edited(NEWTON_PY, "ok = abs(step) < 1e-9", "ok = True")
    (failure,) = [r for r in compared(NEWTON_M, wrong, given, generate=3).results if r.verdict != "match"]
    assert failure.verdict == "differ"
    assert "df=@(x) (2 * x) .* (abs(x - 1.5) < 2e-06)" in failure.command


def test_a_larger_function_finds_a_wrong_limit_on_the_steps(compared):
    ours = (
        "function x = work(f, df, x)\n  k = 1;\n  while abs(f(x)) > 1e-9 && k < 20\n    x = x - f(x) / df(x);\n"
        "    k = k + 1;\n  end\n  if k >= 20\n    warning('slow');\n  end\nend\n"
    )
    theirs = (
        "def work(f, df, x):\n    k = 1\n    while abs(f(x)) > 1e-9 and k < 20:\n        x = x - f(x) / df(x)\n"
        "        k += 1\n    return x\n"
    )
    given = {"f": "@(x) 3 * x - 2", "df": "@(x) 3", "x": 1.5}
    assert compared(ours, theirs, given, generate=3).verdict == "match"
    assert compared(ours, edited(theirs, "k = 1\n", "k = 0\n"), given, generate=3).verdict == "differ"


def test_only_a_function_that_gives_one_value_is_multiplied():
    assert multiplied("value = @(t, ~) t + 1;", -1) == "value = @(t, ~) -1 * (t + 1);"
    assert multiplied("value = @(x) deal(x, 1);", 10) == "value = @(x) deal(x, 1);"


def test_only_a_function_of_one_argument_is_made_zero():
    assert zero_away_from("value = @cos;", [-2.0]) == "value = @(x) cos(x) .* (abs(x + 2.0) < 2e-06);"
    assert zero_away_from("value = @(t, y) t * y;", [1.0]) == "value = @(t, y) t * y;"
