import codecs

import pytest

from gdbridge.errors import GdbridgeError
from gdbridge.notes.document import Document, Replacement, Span
from support import DESCENT_M, DESCENT_PY, causes, edited

PAGE = """\
# Café, déjà vu

<!-- gdbridge: gradient-descent -->
| k | theta0 | J |
|---|---|---|
| 1 | 0.2667   | {} |
| 2 | {}   | |
"""
EXERCISE = """\
octave = "gradientDescent.m"
python = "descent.py"
[[cases]]
name = "mine"
inputs = { X = "[1 0; 1 1; 1 2]", y = "[1; 3; 4]", theta = "[0; 0]", alpha = 0.1, num_iters = 2 }
"""


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (b"", "utf-8", "\r\n"),
        (b"", "utf-8", "\r"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
        (b"", "cp1252", "\r\n"),
    ],
)
def test_every_other_byte_stays(mark, encoding, line_end, write, check):
    def saved(*values):
        return mark + PAGE.format(*values).replace("\n", line_end, 5).encode(encoding)

    path = write("page.md", saved("12.5", "0.9999"))
    assert check(path).verdict == "differ"
    assert path.read_bytes() == saved("12.5", "0.9999")
    assert check(path, update=True).results[0].extra["updated"] == 2
    assert path.read_bytes() == saved("2.5", "0.4700")


@pytest.mark.parametrize(
    ("name", "blank", "filled"),
    [
        ("a.md", "| k | θ₀ | J |\n|-|-|-|\n| 1 |  | ? |", "| k | θ₀ | J |\n|-|-|-|\n| 1 | 0.2667 | 2.5231 |"),
        ("a.md", "| k | θ |\n|-|-|\n| 1 |  |", "| k | θ |\n|-|-|\n| 1 | (0.2667, 0.3667) |"),
        ("a.txt", "k\tθ₀\tJ\n0\n1\t", "k\tθ₀\tJ\n0\t0.0000\t4.3333\n1\t0.2667\t2.5231"),
        (
            "a.tex",
            r"\begin{tabular}{cc} $k$ & $J$ \\ 1 &  \\ \end{tabular}",
            r"\begin{tabular}{cc} $k$ & $J$ \\ 1 & 2.5231 \\ \end{tabular}",
        ),
        (
            "a.html",
            "<table><tr><th>k</th><th>J</th></tr><tr><td>1</td><td>&nbsp;</td></tr></table>",
            "<table><tr><th>k</th><th>J</th></tr><tr><td>1</td><td>2.5231</td></tr></table>",
        ),
    ],
)
def test_a_blank_table_is_filled(name, blank, filled, tied, check):
    wanted = tied(filled, name=name).read_bytes()
    path = tied(blank, name=name)
    assert "--update fills it" in check(path).summary
    assert check(path, update=True).verdict == "match"
    assert path.read_bytes() == wanted


def test_cells_left_for_the_student_are_filled_only_when_asked(tied, check):
    path = tied("| k | θ₀ | J |\n|-|-|-|\n| 1 | 0,27 | 2,523 |\n| 2 |  |  |")
    check(path, update=True)
    assert "| 2 |  |  |" in path.read_text(encoding="utf-8")
    check(path, fill=True)
    assert "| 2 | 0,47 | 1,474 |" in path.read_text(encoding="utf-8")


def test_it_refuses_where_the_languages_disagree(tied, write, check):
    write("mine.toml", EXERCISE)
    write("gradientDescent.m", DESCENT_M)
    write("descent.py", edited(DESCENT_PY, "alpha * slope", "alpha * slope * 1.01"))
    path = tied("| k | θ₀ | J |\n|-|-|-|\n| 2 | 0.9999 | 1.4741 |", "mine.toml")
    before = path.read_bytes()
    report = check(path, update=True)
    assert report.verdict == "differ"
    assert "Not updated: the Octave and the Python do not agree" in report.results[0].message
    assert path.read_bytes() == before

    write("descent.py", DESCENT_PY)
    assert causes(check(path, update=True)) == set()
    assert path.read_bytes() == before.replace(b"0.9999", b"0.4700")


def test_a_file_saved_meanwhile_is_not_overwritten(write):
    path = write("page.md", "J = 2\n")
    with pytest.raises(GdbridgeError, match="changed while"):
        Document(path, "J = 1\n", "J = 1\n").rewrite([Replacement(Span(4, 5), "3")])
    assert path.read_text() == "J = 2\n"


def test_a_table_with_a_case_in_each_row_is_blank_or_not_as_a_whole(tied, check):
    path = tied("| α | θ₁ |\n|-|-|\n| 0.1 | 0.65 |\n| 0.5 | ? |")
    check(path, update=True)
    assert "| 0.5 | ? |" in path.read_text(encoding="utf-8")
    check(path, fill=True)
    assert "| 0.5 | 1.47 |" in path.read_text(encoding="utf-8")
