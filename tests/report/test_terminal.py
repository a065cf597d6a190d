import numpy as np

from gdbridge.model.check import Difference
from gdbridge.model.result import Cause, Report, Result, Steps
from gdbridge.model.run import Series
from gdbridge.report import render
from gdbridge.report.layout import step_table


def differing_at(at, length=100, name="first"):
    reference = np.arange(length, dtype=float)[:, None]
    candidate = reference + 0.025 * (reference >= at)
    return Result.of(
        f"demo/{name}",
        "differ",
        "They part.",
        Difference(at, "x", (), at, at + 0.025),
        causes=(
            Cause("gradient-sign", "candidate", "It steps uphill.", "b.py, line 3", "--- b\n+++ b\n-x + 1\n+x - 1"),
        ),
        steps={"x": Steps(Series(reference), Series(candidate))},
        labels=("the Octave", "the Python"),
        group="demo",
    )


def test_a_failure_is_a_headline_a_table_and_a_remedy_and_is_told_once():
    assert render(Report((differing_at(1, 3), differing_at(1, 3, "second")))) == (
        "differ demo  2 of 2 cases\n"
        "\n"
        "  Case first (and 1 more like it):\n"
        "  They part.\n"
        "\n"
        "        |  Octave  |  Python\n"
        "  step  |       x  |       x\n"
        "     0  |  0.0000  |  0.0000\n"
        "     1  |  1.0000  |  1.0250  <- first\n"
        "     2  |  2.0000  |  2.0250\n"
        "\n"
        "  Cause: gradient-sign at b.py, line 3\n"
        "  It steps uphill.\n"
        "  This change makes the sides agree:\n"
        "    -x + 1\n"
        "    +x - 1\n"
    )


def test_a_long_table_is_cut_around_the_first_difference_whose_digits_are_marked():
    rows = step_table(differing_at(50)).rows
    assert [row and row[0] for row in rows] == ["0", "1", "2", None, *map(str, range(46, 54)), None, "99"]
    cell = next(row[2][0] for row in rows if row and row[0] == "50")
    assert cell.text[cell.marked_from :] == "250"


def test_users_text_cannot_steer_the_terminal():
    text = render(Report((Result.of("a\x1b]0;x\x07", "error", "[bold]\x1b[2J\u202e"),)))
    assert text == "error  a\\x1b]0;x\\x07\n\n  [bold]\\x1b[2J\\u202e\n"
