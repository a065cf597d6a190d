import json
import shutil

import pytest


def blocks(*parts):
    """Pairs of a block's kind and its text; a plain string is prose."""
    return "".join(f"{p}\n\n" if isinstance(p, str) else f"```{p[0]}\n{p[1]}\n```\n\n" for p in parts).encode()


def verdicts(report):
    return [result.verdict for result in report.results]


def test_blocks_share_state_within_a_language_and_a_file(write, check):
    first = blocks(
        ("matlab", "function y = twice(x)\n  y = 2 * x;"),
        ("python", "import numpy as np\na = np.array([1.0, 2.0]) / 3"),
        ("octave", "clear all; a = 1.25; disp(99)"),
        ("octave", "b = twice(a)"),
        ("output", "b = 2.5000"),
        ("python", "print(a)"),
        "This prints:",
        ("", "[0.3333 0.6667]"),
        ("python", "a.sum()"),
        "    1.0",
        ("octave", "function y = twice(x)\n  y = x + x + 1;\nend\ntwice(b)"),
        ("text", "ans = 6"),
    )
    second = blocks(("octave", "disp(exist('b'))"), ("output", "0"))
    report = check(write("a.md", first), write("b.md", second))
    assert verdicts(report) == ["match"] * 5, [result.message for result in report.results]


def test_a_stale_output_is_placed_and_updated(write, check):
    def page(value):
        return blocks(("octave", "theta = [1 0; 1 1; 1 2] \\ [1; 3; 4]"), ("output", f"theta =\n\n  {value}\n  1.50"))

    path = write("page.md", page("1.25"))
    assert "line 8: a number of theta is printed as 1.25, but should be 1.17." in check(path).results[0].message
    assert check(path, update=True).verdict == "match"
    assert path.read_bytes() == page("1.17")


def test_real_scale_factors_and_column_headings(write, check):
    row = " ".join(f"{1000.5 * k:.1f}" for k in range(1, 15))
    code = "fixed_point_format(true); a = [1; 1] * (1:14) * 1000.5"
    page = blocks(("octave", code), ("output", f"{row}\n{row}"), ("octave", "a"), ("output", f"{row}\n9{row}"))
    assert verdicts(check(write("page.md", page))) == ["match", "differ"]


def test_transcripts(write, check):
    page = blocks(
        ("octave", ">> a = 3;\n>> b = a / 4\nb = 0.7500\n>> b + 1\nans = 1.8500"),
        ("pycon", ">>> def half(x):\n...     return x / 2\n...\n>>> half(3)\n1.5\n>>> print(half(5))\n2.5"),
    )
    assert verdicts(check(write("page.md", page))) == ["match", "differ", "match", "match"]


def test_python_2_keeps_its_division(write, check):
    assert (
        check(write("page.md", blocks(("python", "print 7 / 2, 1.0 / 3"), ("", "3 0.333333333333")))).verdict == "match"
    )


def test_code_runs_only_for_an_output_and_only_if_not_skipped(write, check, tmp_path):
    touch = ("python", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert check(write("none.md", blocks(touch, "Then install it:", ("", "pip install x2")))).verdict == "error"
    page = blocks("<!-- gdbridge: skip -->", touch, ("output", "7"), ("python", "print(1)"), ("output", "1"), touch)
    assert verdicts(check(write("some.md", page))) == ["match"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("language", "fragment", "show"),
    [
        ("python", "theta = theta - alpha * grad", "print(2.5)"),
        ("python", "for each point do ...", "print(2.5)"),
        ("octave", "theta = theta - alpha * grad;", "disp(2.5)"),
        ("octave", "theta := theta -* 2", "disp(2.5)"),
    ],
)
def test_a_fragment_is_left_out_and_reported(language, fragment, show, write, check):
    page = blocks((language, fragment), (language, show), ("output", "2.5"), (language, show), ("output", "3.5"))
    report = check(write("page.md", page), update=True)
    assert verdicts(report) == ["match", "differ"]
    assert "Not updated: an earlier block fails" in report.results[1].message
    assert "page.md, line 2" in report.extra["not_checked"][0]


@pytest.mark.parametrize(
    ("language", "show", "broken"),
    [
        ("python", "print(1)", "1 / 0"),
        ("python", "print(1)", "(("),
        ("octave", "disp(1)", "nope(2)"),
        ("octave", "disp(1)", "1 +* 2"),
    ],
)
def test_a_failing_block_stops_what_follows(language, show, broken, write, check):
    good = (language, show), ("output", "1")
    report = check(write("page.md", blocks(*good, (language, broken), ("output", "1"), *good)))
    assert verdicts(report) == ["match", "error", "error"]
    assert "page.md, line 10" in report.results[1].message


@pytest.mark.parametrize(
    ("language", "error", "show"),
    [("python", "NameError: name 'b' is not defined", "print(a)"), ("octave", "error: 'b' undefined", "disp(a)")],
)
def test_a_block_shown_with_its_error_runs_as_far_as_it_can(language, error, show, write, check):
    page = blocks((language, 'a = 1; s = "\\n";\na = b;'), ("output", error), (language, show), ("output", "error: 1"))
    report = check(write("page.md", page))
    assert (verdicts(report), len(report.extra["not_checked"])) == (["match"], 1)


def test_a_hang_and_unseeded_draws_are_errors(write, check):
    hang = check(write("a.md", blocks(("python", "while True: pass"), ("output", "1"))), timeout=3)
    assert "time limit of 3 s" in hang.results[0].message
    drawn = check(write("b.md", blocks(("python", "import random\nprint(random.random())"), ("output", "7.5"))))
    assert (drawn.verdict, "Set a seed" in drawn.results[0].message) == ("error", True)
    seeded = blocks(("python", "import random\nrandom.seed(1)\nprint(random.random())"), ("output", "7.5"))
    assert check(write("c.md", seeded)).verdict == "differ"


def notebook(kernel, *cells, **options):
    def cell(kind, source, *outputs):
        return {"cell_type": kind, "source": source.splitlines(keepends=True), "outputs": list(outputs)}

    whole = {"cells": [cell(*parts) for parts in cells], "metadata": {"kernelspec": {"name": kernel}}, "nbformat": 4}
    return json.dumps(whole, **options).encode()


@pytest.mark.parametrize("options", [{"indent": 1, "ensure_ascii": False}, {}])
def test_a_notebook_is_checked_and_updated_in_place(options, write, check):
    def saved(printed, value, stated):
        picture = {"output_type": "display_data", "data": {"image/png": "AA==", "text/plain": ["<Numeral 640 by 480>"]}}
        return notebook(
            "python3",
            ("code", "%matplotlib inline\nimport matplotlib.pyplot as plt\nθ = 2 / 3\nplt.plot([θ])", picture),
            ("code", "oops", {"output_type": "error", "ename": "NameError"}),
            ("markdown", f'<!-- gdbridge: gradient-descent -->\nAfter "2" 🙂 steps $\\theta_0 = {stated}$'),
            (
                "code",
                "print('θ\\t', round(θ, 3))\nθ * 3 + 0.5",
                {"output_type": "stream", "name": "stderr", "text": ["warning 7\n"]},
                {"output_type": "stream", "name": "stdout", "text": f"θ\t {printed}\n"},
                {"output_type": "execute_result", "data": {"text/plain": [value]}},
            ),
            **options,
        )

    path = write("page.ipynb", saved("0.111", "13.5", "0.99"))
    report = check(path)
    assert verdicts(report) == ["differ", "differ"]
    assert "13.5" in path.read_text(encoding="utf-8").split("\n")[report.results[1].extra["stale"][1]["line"] - 1]
    check(path, update=True)
    assert path.read_bytes() == saved("0.667", "2.5", "0.47")
    assert check(path).verdict == "match"


def test_an_octave_notebook(write, check):
    shown = {"output_type": "stream", "name": "stdout", "text": ["b = 0.7500\n"]}
    path = write(
        "page.ipynb", notebook("octave", ("code", "a = 3;"), ("code", "b = a / 4", shown), ("code", "\nc", shown))
    )
    report = check(path)
    assert verdicts(report) == ["match", "error"]
    assert "code cell 3, line 2" in report.results[1].message


def test_a_console_block_runs_only_when_marked(write, check):
    def page(command, shown, mark="<!-- gdbridge: run -->"):
        return write("page.md", blocks(mark, ("console", f"$ {command}\n{shown}")))

    command = "gdbridge check cost --case three-points --format text"
    assert check(page(command, "match cost\n...\nJ 4.3333 4.3333")).verdict == "match"
    assert check(page(command, "differ cost\n...\nJ 4.3333 4.3333")).verdict == "differ"
    assert "nothing to check" in check(page(command, "7", mark="")).summary
    for refused in ("echo 1", "gdbridge explore", "gdbridge check --output=page.md"):
        assert "only gdbridge check" in check(page(refused, "1")).results[0].message


def test_the_outside_listings_verify(shared, write, check, tmp_path):
    def between(name, first, last):
        text = (shared / "notes" / name).read_text(encoding="utf-8")
        start = text.index(first)
        return text[start : text.index(last, start)].strip()

    shutil.copy(shared / "data" / "hundred_points.csv", tmp_path / "data.csv")
    post = blocks(
        ("python", between("line_fit_post.txt", "from numpy import *", "You’ll find")),
        ("output", between("line_fit_post.txt", "> $python", "It took me")),
    )
    example = blocks(
        ("python", between("worked_example.txt", "# The line through", "Worked examples")),
        ("output", between("worked_example.txt", "theta0 = 1.", "Code")),
    )
    report = check(write("post.md", post), write("example.md", example))
    assert [(result.verdict, result.extra["checked"]) for result in report.results] == [("match", 7), ("match", 3)]
