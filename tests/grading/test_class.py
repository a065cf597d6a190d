"""Whole classes, with real Octave and real sandboxes."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from xml.etree import ElementTree

import psutil
import pytest

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.execution import install
from gdbridge.grading.marker import Marker
from gdbridge.languages.program import load
from gdbridge.report import render
from support import DESCENT_M, DESCENT_PY, GDBRIDGE, cli, edited

SUMMED_M = edited(DESCENT_M, " - y) / m", " - y)")
TEMPLATE_M = "function theta = gradientDescent(X, y, theta, alpha, num_iters)\n  % fill in\nend\n"
COST_M = "function J = computeCost(X, y, theta)\n  J = sum((X * theta - y) .^ 2) / (2 * numel(y));\nend\n"
SLOW_M = edited(DESCENT_M, "  m = ", "  t = tic; while toc(t) < 20, end\n  m = ")


def needs_helpers(path):
    try:
        return any(load(path)[0].helpers.keys() - {"save", path.stem})
    except GdbridgeError:
        return False


def statuses(graded):
    return {grade.student: " ".join(mark.status for mark in grade.marks) for grade in graded.grades}


def notebook(code):
    cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": [], "execution_count": 1}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]})


def own_exercise(write, octave, python, settings=""):
    write("exercise/task.m", octave)
    write("exercise/task.py", python)
    return write("exercise/task.toml", f'octave = "task.m"\npython = "task.py"\n{settings}')


@pytest.fixture
def doubling(write):
    def make(factor=2, settings='points = 3\nrequired = ["r"]'):
        octave = f"function [r, s] = task(x)\n  r = {factor} * x;\n  s = x + 7;\nend"
        python = f"def task(x):\n    r = {factor} * x\n    s = x + 7\n    return r, s"
        return own_exercise(write, octave, python, f'{settings}\n[[cases]]\nname = "one"\ninputs = {{ x = 1.5 }}')

    return make


def test_each_kind_of_submission_is_told_apart(write, zipped, grade):
    files = {
        "nested/week 1/final é/gradientDescent (1).m": DESCENT_M,
        "nested/week 1/computeCost.m": COST_M,
        "zipped.zip": zipped({"hw/inner.zip": zipped({"main.py": DESCENT_PY})}),
        "notebook/Untitled.ipynb": notebook(DESCENT_PY),
        "notebook/.ipynb_checkpoints/Untitled-checkpoint.ipynb": notebook(DESCENT_PY.replace("/ m", "")),
        "renamed.m": edited(DESCENT_M, "gradientDescent", "mine"),
        "with-starter/starter/gradientDescent.m": TEMPLATE_M,
        "with-starter/work/mine.py": edited(DESCENT_PY, "gradient_descent", "train"),
        "summed/gradientDescent.m": SUMMED_M,
        "template/gradientDescent.m": TEMPLATE_M,
        "two/new/gradientDescent.m": DESCENT_M,
        "two/old/gradientDescent.m": SUMMED_M,
        "syntax/hw.py": edited(DESCENT_PY, "y.size", "(y.size"),
        "syntax/helpers.py": "def double(x):\n    return 2 * x\n",
        "corrupt.zip": b"not a zip",
        "report/report.pdf": b"%PDF",
        "other/computeCost.m": COST_M,
    }
    for name, content in files.items():
        write(f"class/{name}", content)
    graded = grade()
    assert statuses(graded) == {
        **dict.fromkeys(["nested", "zipped", "notebook", "renamed", "with-starter"], "right"),
        **{"summed": "wrong", "template": "untouched", "two": "ambiguous", "syntax": "failed", "corrupt": "failed"},
        **{"report": "missing", "other": "missing"},
    }
    scores = {each.student: each.score for each in graded.grades}
    assert [scores[name] for name in ("nested", "summed", "template", "two", "report")] == [1, 0, 0, None, 0]
    summary = render(graded.by_cause())
    assert "1 wrong, gradient-scale" in summary and "5 right, 1 wrong, 1 untouched, 2 failed" in summary
    assert "gradient-scale" in (graded.folder / "feedback" / "summed.html").read_text()
    assert all("/gdbridge-" not in page.read_text() for page in graded.pages)


def test_loose_file_cannot_borrow_a_classmates_helper(write, grade):
    write("class/computeCost.m", COST_M)
    write("class/a.m", edited(DESCENT_M, "norm(X * theta - y)^2 / (2 * m)", "computeCost(X, y, theta)"))
    mark = grade().grades[0].marks[0]
    assert mark.status == "failed" and "'computeCost' undefined" in mark.message


def test_several_exercises(write, grade):
    write("class/both/gradientDescent.m", DESCENT_M)
    write("class/both/computeCost.m", COST_M)
    write("class/first/gradientDescent.m", DESCENT_M)
    graded = grade("gradient-descent", "cost")
    assert statuses(graded) == {"both": "right right", "first": "right missing"}
    assert [(r.verdict, r.extra["score"]) for r in graded.by_student().results] == [("match", 2), ("error", 1)]


def test_points_and_required_outputs_come_from_the_exercise(write, grade, doubling):
    write("class/whole.py", "def task(x):\n    r = x + x\n    s = 7 + x\n    return r, s")
    write("class/part.py", "def task(x):\n    r = x + x\n    return r")
    graded = grade(doubling(settings='points = 3\nrequired = ["r", "s"]'))
    assert [(each.student, each.score) for each in graded.grades] == [("part", 0), ("whole", 3)]


def test_unsure_is_left_for_a_person(write, grade):
    octave = "function r = task(x)\n  r = sin(1e17 * x);\nend"
    python = "import numpy as np\ndef task(x):\n    return np.sin(1e17 * x)"
    exercise = own_exercise(write, octave, python, '[[cases]]\nname = "one"\ninputs = { x = 0.7 }')
    submission = write("class/a.py", python.replace("1e17 * x", "1e17 * np.nextafter(np.nextafter(x, 1), 1)"))
    assert gdbridge.check(submission, exercise=exercise, generate=0).verdict == "unsure"
    graded = grade(exercise, options={"generate": 0})
    assert (statuses(graded), graded.grades[0].score, graded.by_cause().exit_status) == ({"a": "unsure"}, None, 3)


def test_only_what_changed_runs_again(write, grade, doubling):
    write("class/a.py", "def task(x):\n    return x + x")
    write("class/b.py", "def task(x):\n    return 3 * x")
    first = grade(doubling())
    again = grade(doubling())
    assert (first.kept, again.kept, again.grades) == (0, 2, first.grades)
    assert grade(doubling(), fresh=True).grades == first.grades
    write("class/b.py", "def task(x):\n    return 2 * x")
    changed = grade(doubling())
    assert (changed.kept, statuses(changed)) == (1, {"a": "right", "b": "right"})
    changed.pages[0].unlink()
    assert grade(doubling()).kept == 1
    assert grade(doubling(), options={"seed": 1}).kept == 0
    assert statuses(grade(doubling(factor=3), options={"seed": 1})) == {"a": "wrong", "b": "wrong"}


def test_broken_reference_grades_nobody(write, grade, doubling, tmp_path):
    write("class/a.py", "def task(x):\n    return x + x")
    with pytest.raises(GdbridgeError, match="reference of task fails"):
        grade(doubling(factor="undefined_name"))
    assert not (tmp_path / "class-grades" / "grades.csv").exists()


def test_fault_of_gdbridge_is_not_scored_and_is_tried_again(write, grade, doubling, monkeypatch):
    write("class/a.py", "def task(x):\n    return x + x")
    with monkeypatch.context() as patch:
        patch.setattr(Marker, "mark", lambda *_: 1 / 0)
        assert [(each.marks[0].status, each.score) for each in grade(doubling()).grades] == [("unchecked", None)]
    assert statuses(grade(doubling())) == {"a": "right"}


def test_command_line_formats(write, tmp_path):
    write("class/<i>a/gradientDescent.m", SUMMED_M)
    write("class/b.py", DESCENT_PY)
    command = ["grade", "gradient-descent", "class", "--generate", 4]
    done = cli(*command, "--format", "json", cwd=tmp_path)
    wrong, right = json.loads(done.stdout)["results"]
    assert (done.returncode, done.stderr, right["name"], right["score"]) == (1, "", "b", 1)
    assert (wrong["causes"][0]["id"], wrong["first_difference"]["step"]) == ("gradient-scale", 1)
    assert "<i>a" not in (tmp_path / wrong["feedback"]).read_text()
    assert json.loads((tmp_path / "class-grades/gradescope/b/results.json").read_text())["score"] == 1
    assert len(ElementTree.fromstring(cli(*command, "--format", "junit", cwd=tmp_path).stdout)[0]) == 2
    assert "&lt;i&gt;a" in cli(*command, "--format", "html", cwd=tmp_path).stdout


def test_without_bubblewrap_it_refuses_unless_told(write, tmp_path, monkeypatch):
    write("class/a.m", DESCENT_M)
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(install.executable()))
    write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    command = ["grade", "gradient-descent", tmp_path / "class", "--generate", 0]
    refused = cli(*command)
    assert refused.returncode == 2
    assert all(words in refused.stdout for words in ("No permissions", "install bubblewrap", "--no-sandbox"))
    assert not (tmp_path / "class-grades").exists()
    assert cli(*command, "--no-sandbox").returncode == 0
    doctor = cli("doctor")
    assert doctor.returncode == 0 and "`grade` cannot confine code" in doctor.stdout


def alive(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(is_alive, processes))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_keeps_its_grades_and_leaves_no_process(write, tmp_path, grade, ending):
    write("class/a.m", DESCENT_M)
    write("class/b.m", SLOW_M)
    (tmp_path / "tmp").mkdir()
    command = [*GDBRIDGE, "grade", "gradient-descent", "class", "--generate", "4", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path / "tmp")}) as running:
        wait_until((tmp_path / "class-grades" / ".gdbridge" / "a.json").exists)
        family = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(ending)
    assert family
    wait_until(lambda: not alive(family), 15)
    assert ending == signal.SIGKILL or (running.returncode, os.listdir(tmp_path / "tmp")) == (130, [])
    write("class/b.m", DESCENT_M)
    assert grade().kept == 1


def test_class_of_200_gets_the_verdicts_of_check(shared, tmp_path, grade):
    """Every code file of the outside cases once, and the right ones over again to fill the class."""
    originals = [p for p in sorted((shared / "cases").rglob("*")) if p.suffix in (".m", ".py", ".ipynb")]
    originals = [path for path in originals if path.name != "save.m" and not needs_helpers(path)]
    options = {"generate": 4, "timeout": 4}

    def verdict_alone(path):
        try:
            return gdbridge.check(path, exercise="gradient-descent", **options).verdict
        except GdbridgeError:
            return "error"

    alone = {path: verdict_alone(path) for path in originals}
    right = [path for path in originals if alone[path] == "match"]
    members = (originals + right * 200)[:200]
    for number, path in enumerate(members):
        folder = tmp_path / "class" / f"{number:03}" / "week 1"
        folder.mkdir(parents=True)
        for file in (path, *path.parent.glob("save.m")):
            shutil.copy(file, folder)
        if number % 3 == 0:
            shutil.make_archive(folder.parent, "zip", folder.parent)
            shutil.rmtree(folder.parent)
    before = set(psutil.Process().children(recursive=True))
    graded = grade(options=options)
    assert [(p, each.verdict) for p, each in zip(members, graded.grades, strict=True)] == [
        (p, alone[p]) for p in members
    ]
    assert set(psutil.Process().children(recursive=True)) <= before
    assert {"match", "differ", "error"} <= set(alone.values())


def test_feedback_points_at_the_students_line_and_shows_none_of_the_references(write, grade):
    write("class/slip.m", edited(DESCENT_M, "(X * theta - y) / m;", "(X * theta - 1.5 * y) / m;"))
    graded = grade()
    page = (graded.folder / "feedback" / "slip.html").read_text()
    assert "slip.m, line 5" in page and "(X * theta - 1.5 * y) / m;" in page and "The course" in page
    assert not any(word in page for word in ("gradientDescent.m, line", "* miss", "miss =", "grad ="))
    assert (
        "The values first go wrong at slip.m, line 5." in (graded.folder / "gradescope/slip/results.json").read_text()
    )
