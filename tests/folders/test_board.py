import json
import subprocess
import time
from xml.etree import ElementTree

import pytest

import gdbridge
from gdbridge.folders.job import Course
from gdbridge.options import Options
from gdbridge.report import render
from support import GDBRIDGE, cli, labels, row_named


@pytest.fixture(scope="module")
def report(shared_course):
    return gdbridge.compare(shared_course / "matlab", shared_course / "python")


def test_each_function_gets_its_status_with_no_input_typed(report):
    assert labels(report) == {
        "wobble": "differ",
        "totalWobble": "differ",
        "largestRow": "agrees-if",
        "doubled": "no-inputs",
        "lonely": "unported",
        "newtonStep": "unported",
        "lowerSolve": "match",
        "midpointRule": "match",
    }
    assert [(driver.file.rpartition("/")[2], driver.failure) for driver in report.board.drivers] == [("lecture.m", "")]


def test_a_root_cause_comes_before_what_differs_through_it(report):
    root, caller = report.board.rows[:2]
    assert (root.reference, root.through, root.remark) == (
        "wobble.m:wobble",
        None,
        "spread.py, line 4: std-normalisation",
    )
    assert (caller.through, caller.remark) == ("wobble.m:wobble", "through wobble")


def test_a_likely_pair_is_proposed_and_gets_no_verdict(report):
    row = row_named(report, "newtonStep")
    assert (row.proposed, row.candidate, row.cases) == ("linear.py:one_newton_step", None, 0)
    assert row_named(report, "lonely").proposed is None


def test_the_board_ends_the_text_report(report):
    assert render(report).endswith(
        "                               cases  lines\n"
        "differ    wobble.m                 2   100%  spread.py, line 4: std-normalisation\n"
        "differ      totalWobble.m          1   100%  through wobble\n"
        "agrees-if largestRow.m            25   100%  --accept zero-based\n"
        "unported  newtonStep.m                       perhaps --map newtonStep=one_newton_step\n"
        "match     lowerSolve.m             7   100%\n"
        "match     quad/midpointRule.m      8   100%\n"
        "no-inputs doubled.m. To give a function inputs, call it from a script or a test.\n"
        "unported  lonely.m. To leave a function or a folder out, add --ignore NAME.\n"
        "\n"
        "differ: 2 differ, 1 agrees-if, 1 no-inputs, 2 unported, 2 match\n"
    )


def test_the_other_formats_have_an_entry_for_each_function(report):
    pairs = {pair["reference"]: pair for pair in json.loads(render(report, "json"))["pairs"]}
    assert pairs["largestRow.m:largestRow"]["status"] == "unsure"
    assert pairs["largestRow.m:largestRow"]["if_accepted"] == ["zero-based"]
    assert pairs["quad/midpointRule.m:midpointRule"]["candidate"] == "quadrature.py:midpoint_rule"
    assert pairs["quad/midpointRule.m:midpointRule"]["lines"] == {"reached": 4, "total": 4}
    tests = ElementTree.fromstring(render(report, "junit")).iter("testcase")
    outcomes = {test.get("name"): [child.tag for child in test] for test in tests}
    assert len(outcomes) == 8
    assert (outcomes["wobble"], outcomes["lonely"], outcomes["lowerSolve"]) == (["failure"], ["error"], [])
    assert render(report, "html").count('<th scope="row">') >= 8


def test_a_persons_word_brings_the_course_to_a_match(course):
    (course / "python/spread.py").write_text(
        (course / "python/spread.py").read_text().replace("var(v)", "var(v, ddof=1)")
    )
    words = {"accept": ["largestRow:zero-based"], "map": ["newtonStep=one_newton_step"]}
    waived = gdbridge.compare(course / "matlab", course / "python", ignore=["lonely", "doub*"], **words)
    assert waived.verdict == "match"
    assert (labels(waived)["newtonStep"], labels(waived)["lonely"]) == ("match", "ignored")


@pytest.mark.parametrize("left", ["lonely", "doubled"])
def test_an_unported_or_untried_function_keeps_the_course_from_a_match(course, left):
    others = {"wobble", "totalWobble", "largestRow", "newtonStep", "lonely", "doubled"} - {left}
    assert gdbridge.compare(course / "matlab", course / "python", ignore=sorted(others)).verdict == "unsure"


def test_a_hang_a_crash_and_a_syntax_error_cost_only_their_own_rows(write, tmp_path):
    bodies = {"hangs": "while True: pass", "crashes": "import os; os._exit(1)", "fine": "return x + 1", "broken": "("}
    for name, body in bodies.items():
        write(f"m/{name}.m", f"function y = {name}(x)\n  y = x + 1;\nend\n")
        write(f"p/{name}.py", f"def {name}(x):\n    {body}\n    return x\n")
    write("m/demo.m", "".join(f"{name}(1.5)\n" for name in bodies))
    report = gdbridge.compare(tmp_path / "m", tmp_path / "p", timeout=6)
    assert labels(report) == {"hangs": "error", "crashes": "error", "broken": "error", "fine": "match"}
    assert "broken.py, line 2: syntax error" in row_named(report, "broken").remark


def test_helpers_in_other_folders_are_found_but_never_stand_in_for_octaves_own(write, tmp_path):
    write("m/a/spanOf.m", "function y = spanOf(v)\n  y = top(v) - mean(v);\nend\n")
    write("m/b/top.m", "function y = top(v)\n  y = max(v);\nend\n")
    write("m/c/mean.m", "function y = mean(v)\n  y = 0;\nend\n")
    write("m/tests/try_it.m", "spanOf([1.5 7 2])\n")
    write("p/pkg/span.py", "from pkg.tools.top import top\n\ndef span_of(v):\n    return top(v) - v.mean()\n")
    write("p/pkg/tools/top.py", "def top(v):\n    return v.max()\n")
    assert labels(gdbridge.compare(tmp_path / "m", tmp_path / "p")) == {
        "spanOf": "match",
        "top": "match",
        "mean": "unported",
    }


def test_scripts_and_notebooks_are_paired_and_one_folder_may_hold_both_languages(write, tmp_path):
    write("area.m", "r = 1.5;\nfprintf('area %f\\n', pi * r^2);\ndisp(cubed(r))\n")
    write("area.py", "import math\nr = 1.5\nprint('area', math.pi * r**3)\nprint(r**3)\n")
    write("cubed.m", "function y = cubed(x)\n  y = x^3;\nend\n")
    cell = {"cell_type": "code", "source": ["def cubed(x):\n", "    return x * x * x\n"]}
    write("week.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}))
    assert labels(gdbridge.compare(tmp_path, tmp_path)) == {"area.m": "differ", "cubed": "match"}


def test_namesakes_go_by_their_folders_and_a_tie_is_asked_about(write, tmp_path):
    for week, factor in (("week1", 2), ("week2", 3), ("extra", 2)):
        write(f"m/{week}/scale.m", f"function y = scale(x)\n  y = {factor} * x;\nend\n")
        write(f"m/{week}/demo.m", "scale(1.5)\n")
    write("p/w1.py", "def scale(x):\n    return 2 * x\n")
    write("p/w2.py", "def scale(x):\n    return 3 * x\n")
    rows = gdbridge.compare(tmp_path / "m", tmp_path / "p").board.rows
    assert {row.reference: (row.candidate, row.status) for row in rows} == {
        "week1/scale.m:scale": ("w1.py:scale", "match"),
        "week2/scale.m:scale": ("w2.py:scale", "match"),
        "extra/scale.m:scale": (None, "unsure"),
    }


def test_a_function_that_only_hands_a_handle_on_is_not_run_unasked(write, tmp_path):
    write("m/half.m", "function y = half(x)\n  y = x / 2;\nend\n")
    write("m/main.m", "function main()\n  show();\nend\nfunction show()\n  disp(half(3));\nend\n")
    write("m/submit.m", "function submit()\n  send(@answer);\nend\nfunction a = answer()\n  a = half(1);\nend\n")
    write("p/half.py", "def half(x):\n    return 0.5 * x\n")
    report = gdbridge.compare(tmp_path / "m", tmp_path / "p")
    assert [driver.file.rpartition("/")[2] for driver in report.board.drivers] == ["main.m"]
    assert labels(report)["half"] == "match"


def test_a_further_round_reruns_only_what_a_change_affects(course):
    shown = []
    with Course(course / "matlab", course / "python", Options(), remembers=True) as opened:
        opened.report(lambda _: None)
        spread = course / "python/spread.py"
        spread.write_text(spread.read_text().replace("var(v)", "var(v, ddof=1)"))
        again = opened.report(shown.append)
    assert (labels(again)["wobble"], labels(again)["lowerSolve"]) == ("match", "match")
    assert "running drivers: 0 of 0" in shown
    assert shown[-1] == "comparing: 3 of 3"


def test_watch_makes_a_new_board_at_each_save(course):
    command = [*GDBRIDGE, "compare", "matlab", "python", "--watch", "--output", "board.json"]
    with subprocess.Popen(command, cwd=course, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            summaries = (line for line in process.stderr if line.startswith(("differ:", "unsure:", "error:")))
            assert next(summaries).startswith("differ: 2 differ")
            time.sleep(0.2)
            spread = course / "python/spread.py"
            spread.write_text(spread.read_text().replace("var(v)", "var(v, ddof=1)"))
            assert next(summaries) == "unsure: 1 agrees-if, 1 no-inputs, 2 unported, 4 match\n"
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["matlab", "python/linear.py"], "Name two folders, or two code files"),
        (["matlab", "pyton"], "pyton does not exist"),
        (["matlab", "python", "--set", "x=1"], "--set is for one pair of files"),
        (["matlab", "python", "--ignore", "wobbel"], "Did you mean wobble?"),
        (["matlab", "python", "--accept", "zerobased"], "Did you mean zero-based?"),
        (["matlab", "python", "--from", "matlab/wobble.m"], "it only defines functions"),
        (["matlab", "python", "--save", "matlab/wobble.m"], "in a TOML file"),
    ],
)
def test_bad_usage_is_explained(shared_course, arguments, said):
    done = cli("compare", *arguments, cwd=shared_course)
    assert done.returncode == 2
    assert said in done.stdout + done.stderr


def test_no_function_drops_off_the_board(write, tmp_path):
    write("m/sheet4.m", "function sheet4\n  disp(sq(3.5) * 2)\nend\n")
    write("m/sq.m", "function y = sq(x)\n  y = x^2;\nend\n")
    write(
        "p/all.py",
        "sq = lambda x: x**3\nif True:\n    def late(x):\n        return x\ndef sheet4():\n    print(3.5**2 * 3)\n",
    )
    assert labels(gdbridge.compare(tmp_path / "m", tmp_path / "p")) == {"sheet4": "differ", "sq": "error"}
    assert labels(gdbridge.compare(tmp_path / "p", tmp_path / "m")) == {
        "sheet4": "differ",
        "sq": "error",
        "late": "error",
    }
