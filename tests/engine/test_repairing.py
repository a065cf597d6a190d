"""The edits that repairs make, without running them."""

from dataclasses import replace

import pytest

from gdbridge.errors import GdbridgeError
from gdbridge.languages.program import load
from gdbridge.languages.repairing import mended


@pytest.fixture
def trials(tmp_path):
    def made(text, cause, name="work.py"):
        (tmp_path / name).write_text(text)
        program = load(tmp_path / name)[-1]
        return [each for broad in (False, True) for each in mended(program, broad) if each.cause == cause]

    return made


def test_a_repair_gives_the_line_of_each_edit(trials, tmp_path):
    found = trials("import numpy as np\na = np.std(np.var([1, 2]))\n\nb = np.std([3, 4])\n", "std-normalisation")
    assert [[line for _, line in each.lines] for each in found] == [[2], [2], [4], [2, 2, 4]]
    assert {path for path, _ in found[-1].lines} == {tmp_path / "work.py"}
    assert "np.std(np.var([1, 2], ddof=1), ddof=1)" in found[-1].diff
    assert not found[0].may_be_earlier


def test_a_missing_copy_may_lie_before_the_difference(trials):
    (found,) = trials("a = [1]\nb = a\nb[0] = 2\n", "aliasing")
    assert (found.may_be_earlier, found.place) == (True, "work.py, line 2")


def test_an_edit_and_its_import_leave_the_lines_where_they_were(trials):
    text = "from scipy.interpolate import CubicSpline\nf = CubicSpline([1, 2],\n    [3, 4])\nprint(f(1))\n"
    (found,) = trials(text, "cubic-interpolation")
    assert found.program.source.text.split("\n")[3] == "print(f(1))"


@pytest.mark.parametrize(
    ("name", "text"), [("work.py", "print('a // b')  # a // b\n"), ("work.m", "disp('idivide(a, b)')\n")]
)
def test_texts_and_comments_are_not_edited(trials, name, text):
    assert trials(text, "integer-division", name) == []


def test_an_edit_that_does_not_parse_fails_only_when_used(trials):
    (found,) = trials("a = 7 // 2\n", "integer-division")
    broken = replace(found, edits=(found.edits[0]._replace(text="("),))
    assert broken.place == "work.py, line 1"
    with pytest.raises(GdbridgeError, match="syntax error"):
        _ = broken.program


def test_normal_equations_are_followed_through_variables(trials):
    text = "G = X' * X;\nm = X' * y;\nw = G \\ m;\ndisp(w)\n"
    (found,) = trials(text, "ill-conditioned", "work.m")
    assert found.program.source.text == text.replace("G \\ m", "X \\ y")
