import lzma
import os
import subprocess
import sys

import pytest

import gdbridge
from support import cli, labels, row_named

NO_OCTAVE = {**os.environ, "OCTAVE_EXECUTABLE": "no-such-octave"}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def project(course):
    gdbridge.compare(course / "matlab", course / "python", save=course / "course.toml")
    return course / "course.toml"


def test_a_saved_course_replays_without_its_drivers_and_proposals_count_only_once_accepted(course, project):
    (course / "matlab/lecture.m").unlink()
    before = labels(gdbridge.check(project))
    assert [before[name] for name in ("midpointRule", "wobble", "largestRow", "newtonStep")] == [
        "match",
        "differ",
        "agrees-if",
        "unported",
    ]
    edit(project, '# accept = ["zero-based"]', 'accept = ["zero-based"]')
    edit(project, '# candidate = "linear.py:one_newton_step"', 'candidate = "linear.py:one_newton_step"')
    assert labels(gdbridge.check(project)) == before | {"largestRow": "match", "newtonStep": "match"}


def test_saving_again_keeps_a_persons_edits_and_adds_only_what_is_new(course, project):
    edit(project, '# accept = ["zero-based"]', 'accept = ["zero-based"]  # agreed on Monday')
    edit(project, 'v = "[2 4 9]"', 'v = "[2 4 10]"')
    own = '\n[pairs."doubled.m:doubled".cases.mine]\ninputs = { x = 2.5 }\n'
    project.write_text(edited := project.read_text() + own)
    gdbridge.compare(course / "matlab", course / "python", save=project)
    assert sorted(project.read_text().split("\n")) == sorted(edited.split("\n"))
    edit(course / "matlab/lecture.m", "disp(lonely(2))", "disp(lowerSolve([5 0; 1 2], [1; 7]))")
    report = gdbridge.compare(course / "matlab", course / "python", save=project)
    assert set(edited.split("\n")) - set(project.read_text().split("\n")) <= {
        line for line in edited.split("\n") if line.startswith("recorded")
    }
    assert 'L = "[5 0; 1 2]"' in project.read_text()
    assert (labels(report)["largestRow"], labels(report)["doubled"]) == ("match", "match")


def test_a_function_that_comes_or_goes_after_saving_is_noticed(course, project):
    (course / "matlab/fresh.m").write_text("function y = fresh(x)\n  y = x;\nend\n")
    (course / "matlab/lowerSolve.m").unlink()
    edit(course / "python/quadrature.py", "def midpoint_rule", "def midpoint")
    found = labels(gdbridge.check(project))
    assert (found["fresh"], found["lowerSolve"], found["midpointRule"]) == ("unported", "error", "error")


def test_saving_replaces_no_other_file(course):
    other = course / "pyproject.toml"
    other.write_text("[project]\nname = 'x'\n")
    with pytest.raises(gdbridge.GdbridgeError):
        gdbridge.compare(course / "matlab", course / "python", save=other)
    assert other.read_text() == "[project]\nname = 'x'\n"


def test_pytest_has_one_test_for_each_function(course, project):
    command = [sys.executable, "-m", "pytest", "--gdbridge", "course.toml", "-rA", "-p", "no:cacheprovider"]
    output = subprocess.run(command, cwd=course, capture_output=True, text=True, timeout=200).stdout
    assert "6 failed, 2 passed" in output
    assert "PASSED course.toml::lowerSolve.m:lowerSolve" in output


def test_a_frozen_course_gives_the_same_board_with_no_octave_and_knows_when_it_is_stale(course, project):
    live = labels(gdbridge.check(project))
    frozen = cli("freeze", "course.toml", "--into", "frozen", cwd=course)
    assert frozen.returncode == 3
    assert "doubled.m:doubled is not frozen" in frozen.stdout
    stored = b"".join(lzma.decompress(file.read_bytes()) for file in (course / "frozen").glob("*.xz"))
    assert b"var(v)" not in stored and b"0.5)));" not in stored
    done = cli("check", "frozen/course.toml", cwd=course, env=NO_OCTAVE)
    assert done.stdout.endswith("differ: 2 differ, 1 agrees-if, 1 no-inputs, 2 unported, 2 match\n")
    assert labels(gdbridge.check(course / "frozen/course.toml")) == live
    edit(course / "matlab/lowerSolve.m", "L \\ b", "2 * L \\ b")
    stale = row_named(gdbridge.check(course / "frozen/course.toml"), "lowerSolve")
    assert stale.status == "error"
    assert "out of date, since" in stale.remark and "lowerSolve.m has changed" in stale.remark


def test_a_frozen_course_seeks_lines_gives_no_solution_away_and_notices_a_new_function(write, tmp_path):
    write("m/rhs.m", "function y = rhs(x)\n  y = 17.25 * x;\nend\n")
    write("m/twice.m", "function y = twice(f, x)\n  y = f(f(x));\nend\n")
    write("m/demo.m", "twice(@rhs, 1.5)\n")
    port = write("p/port.py", "def rhs(x):\n    return 17.25 * x\n\ndef twice(f, x):\n    return f(f(x))\n")
    gdbridge.compare(tmp_path / "m", tmp_path / "p", save=tmp_path / "course.toml")
    assert "would give away" in cli("freeze", "course.toml", "--into", "frozen", cwd=tmp_path).stdout
    assert not any(b"17.25 * x" in lzma.decompress(file.read_bytes()) for file in (tmp_path / "frozen").glob("*.xz"))
    frozen = tmp_path / "frozen/course.toml"
    assert labels(gdbridge.check(frozen)) == {"rhs": "match", "twice": "no-inputs"}
    edit(port, "    return 17.25", "    if x < 0:\n        return 0\n    return 17.25")
    assert labels(gdbridge.check(frozen))["rhs"] == "differ"
    write("m/half.m", "function y = half(x)\n  y = x / 2;\nend\n")
    with pytest.raises(gdbridge.GdbridgeError, match="the reference has other functions now"):
        gdbridge.check(frozen)
