import json
import re
from pathlib import Path

import pytest

from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Worker
from gdbridge.exercise.catalog import bundled
from gdbridge.report import render
from support import cli

TABLE = "| k | θ₀ | J |\n|---|---|---|\n| 0 | 0 | |\n| 2 | 0.4700 | {} |"


def test_a_folder_may_hold_pages_with_nothing_to_check(tied, write, check, tmp_path):
    prose = write("prose/intro.md", "Write `<!-- gdbridge: cost -->`, as in\n\n````\n<!-- gdbridge: cost -->\n````\n")
    assert "has nothing to check" in check(prose).summary
    assert check(prose).verdict == check(prose.parent).verdict == "error"
    tied(TABLE.format(1.4741), name="week1/page.md")
    tied(TABLE.format(9.9), name=".hidden/page.md")
    report = check(tmp_path)
    assert (report.verdict, report.extra["nothing_to_check"]) == ("match", [str(prose)])
    assert check(tmp_path, prose).verdict == "error"


def test_one_unreadable_file_does_not_hide_the_others(tied, write, check, tmp_path):
    report = check(write("bad.ipynb", "{"), tmp_path / "missing.md", tied(TABLE.format(9.9)))
    assert [result.verdict for result in report.results] == ["error", "error", "differ"]


def test_the_examples_of_an_exercise_run_as_one_batch(tied, check, tmp_path, monkeypatch):
    for i in range(1, 21):
        tied("Initially J = 4.3333.", f"gradient-descent alpha={i / 100}", f"{i}.md")
    requests, exchange = [], Worker.exchange
    monkeypatch.setattr(Worker, "exchange", lambda self, *rest: requests.append(self.language) or exchange(self, *rest))
    assert check(tmp_path).counts["match"] == 20
    assert sorted(requests) == ["octave", "python"]


def test_the_command_line_ties_what_no_directive_does(write, check):
    blank, other = "k\tJ\n0\n1\n", "day\troom\n1\t12\n"
    path = write("page.txt", f"{blank}\n{other}\n{TABLE.format(9.9)}\n\nJ = 7.7 is made up. After 1 step J = 2.5231.\n")
    report = check(path, exercise="gradient-descent", case="three-points", update=True)
    assert report.counts["match"] == 2
    assert len(report.extra["not_checked"]) == 3
    assert path.read_text(encoding="utf-8").startswith(f"{blank}\n{other}\n{TABLE.format(1.5)}")
    with pytest.raises(GdbridgeError, match="need --exercise"):
        check(path, case="three-points")


def test_the_text_report_names_every_stale_place(tied, check, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tied(f"{TABLE.format(1.4714)}\n\n<!-- gdbridge: gradient-descent -->\nAfter 1 step J = 2.5321.")
    text = render(check(Path("page.md")))
    assert "page.md, line 5: J at step 2 is printed as 1.4714, but should be 1.4741." in text
    assert "page.md, line 8: J at step 1 is printed as 2.5321, but should be 2.5231." in text
    assert "NaN" not in text


@pytest.mark.parametrize("form", ["html", "junit"])
def test_the_other_reports_take_a_table_with_blanks(form, tied, check):
    assert "printed as 1.4714" in render(check(tied(TABLE.format(1.4714))), form)


def test_the_command(tied):
    path = tied(TABLE.format(1.4714))
    done = cli("notes", path, "--format", "json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["line"], result["first_difference"]["step"]) == (1, 2, 2)
    assert result["steps"]["candidate"] == {"theta": [[0, None], [None, None], [0.47, None]], "J": [None, None, 1.4714]}
    assert cli("notes", path, "--output", path).returncode == 2
    assert "1.4714" in path.read_text(encoding="utf-8")


def test_the_outside_page_saved_as_text(shared, check):
    report = check(shared / "notes" / "worked_example.txt", exercise="gradient-descent", case="three-points")
    assert [(result.verdict, result.extra["checked"]) for result in report.results] == [("match", 9), ("match", 3)]


def test_the_course_notes_hold_and_cover_every_exercise(check):
    path = Path(__file__).parents[2] / "docs" / "course.md"
    report = check(path)
    assert (report.verdict, report.extra["not_checked"]) == ("match", [])
    tied = set(re.findall(r"<!-- gdbridge: ([\w-]+)", path.read_text(encoding="utf-8")))
    assert tied == {exercise.stem for exercise in bundled()}
