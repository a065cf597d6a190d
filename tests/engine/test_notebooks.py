"""Notebooks with IPython's magics and with both languages, and MATLAB's live scripts."""

import io
import json
import zipfile

import pytest

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.languages.program import load
from support import cli

COST_M = "function J = computeCost(X, y, theta)\n  J = sum((X * theta - y) .^ 2) / (2 * numel(y));\nend"
COST_PY = "def computeCost(X, y, theta):\n    return ((X @ theta - y) ** 2).sum() / (2 * len(y))"


@pytest.fixture
def notebook(write):
    def saved(*cells, kernel="python3", name="hw.ipynb"):
        cells = [{"cell_type": "code", "source": cell} for cell in cells]
        return write(name, json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": kernel}}}))

    return saved


@pytest.fixture
def against(write):
    """Compares Octave that prints these values with a file, and returns the one result."""

    def compare(path, *values):
        return gdbridge.compare(write("ref/ref.m", "".join(f"disp(0 + {v})\n" for v in values)), path).results[0]

    return compare


SCRIPTS = {
    "a continued line": (["%matplotlib inline\nprint('%.1f'\n      % (7\n % 4))\n!echo it's \\\n done"], [3]),
    "magics in a string": (["!ls\ns = '''\n%a\n!b'''\nprint(len(s))"], [6]),
    "time": (["%time a = 2 + 1\nb = %time a * 2", "%%time\nc = a + b\nc"], [9]),
    "timeit sets nothing": (["a = 1\n%timeit a = 5", "%%timeit\na = 6", "a + 1"], [2]),
    "capture": (["%%capture\na = 2\nprint(a * 7)\na * 8", "%%capture out\nprint(a * 2)", "out.show()"], [4]),
    "a semicolon": (["a = 2\na * 7;  # quiet", "a * 2"], [4]),
    "an indented cell": (["  a = 2\n  print(a * 2)", "ls"], [4]),
    "pylab": (["%pylab inline", "figsize(3, 2)\nplot(arange(3))", "hist([1, 2])", "det(2 * np.eye(2))"], [4]),
    "a value beside a figure": (["%pylab\ndef f(): return 1 + 3, figure()", "f()"], [4]),
    "written files": (
        [
            "%%writefile lib/base.py\nk = 2",
            "%%file mine.py\nfrom lib.base import k",
            "%%writefile -a mine.py\ndef f(x):\n    return k * x",
            "%%writefile unused.py\nnot ( code",
            "%%writefile 'my data.txt'\n1\n2",
            "import mine, numpy\nmine.f(numpy.loadtxt('my data.txt').sum())",
        ],
        [6],
    ),
    "run has its own globals": (["%%file o.py\nk = 2\ndef f(x): return k * x", "%run o", "k = 9\nf(2)"], [4]),
}


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_notebook_shows_what_it_shows_in_jupyter(notebook, against, kind):
    cells, values = SCRIPTS[kind]
    path = notebook(*cells)
    result = against(path, *values)
    assert result.verdict == "match", result.message
    assert gdbridge.compare(path, path.parent / "ref/ref.m").verdict == "match"  # so it shows nothing more
    assert {entry.name for entry in path.parent.iterdir()} == {"hw.ipynb", "ref"}


def test_run_takes_a_file_or_a_notebook_beside_it(notebook, against, write):
    write("my-tools.py", "def f(x):\n    return 2 * x")
    notebook("%matplotlib inline\ndef g(x): return x + 1", name="more.ipynb")
    assert against(notebook("%run ./my-tools.py\n%run more.ipynb", "f(g(1))"), 4).verdict == "match"


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["%%time\nx = 1", "%pylab\n%time y = x / 0"], "hw.ipynb, code cell 2, line 2: ZeroDivisionError"),
        (["%%capture\nx = 1", "x;", "\nx / 0"], "hw.ipynb, code cell 3, line 2: ZeroDivisionError"),
        (["x = 1", "%%file m.py\n\ndef f(): 1 / 0", "import m\nm.f()"], "hw.ipynb:m.py, code cell 2, line 3: Zero"),
        (["%%bash\nls", "%%octave\nx = 1;\nx(3)"], "hw.ipynb:octave, code cell 2, line 3: x(3): out of bound"),
        (["%run absent.py"], "code cell 1, line 1: FileNotFoundError: %run finds no absent.py"),
        (["y = 1", "%%octave -o y\ny = 2;", "y + 1"], "code cell 2, line 1: NotImplementedError: gdbridge runs each"),
        (["%%file m.py\nk = 1", "%run m", "%%file m.py\nk = 2", "k + 1"], "m.py is changed after it was used"),
    ],
)
def test_an_error_names_its_cell_and_line(notebook, against, cells, said):
    result = against(notebook(*cells), 2)
    assert result.verdict == "error"
    assert said in result.message


@pytest.mark.parametrize(
    ("cells", "kernel"),
    [
        (
            ["%load_ext oct2py.ipython", "%%octave\nfunction y = other(x)\ny = x;\nend", f"%%octave\n{COST_M}"],
            "python3",
        ),
        (["function y = other(x)\ny = x;\nend", COST_M], "octave"),
        ([f"%%file computeCost.m\n{COST_M}", "computeCost(1, 2, 3)"], "octave"),
        ([f"%%writefile cost.py\n{COST_PY}"], "python3"),
        (["%pylab inline", COST_PY.replace("X @ theta", "dot(X, theta)")], "python3"),
    ],
)
def test_a_function_is_found_in_any_part(notebook, cells, kernel):
    assert gdbridge.check(notebook(*cells, kernel=kernel), exercise="cost", generate=0).verdict == "match"
    spoiled = [cell.replace("(2 * ", "(3 * ") for cell in cells]
    assert gdbridge.check(notebook(*spoiled, kernel=kernel), exercise="cost", generate=0).verdict == "differ"


def test_both_languages_of_a_notebook_are_checked_and_can_be_named(notebook):
    path = notebook(COST_PY, "%%octave\n" + COST_M.replace("(2 * ", "(3 * "))
    assert {result.verdict for result in gdbridge.check(path, generate=0).results} == {"match", "differ"}
    assert gdbridge.compare(f"{path}:octave", f"{path}:python", generate=0).verdict == "differ"
    for program in load(path):
        (again,) = load(path.with_name(program.title))
        assert again.language == program.language
    with pytest.raises(GdbridgeError, match=r"has no absent\.m code"):
        load(f"{path}:absent.m")


def test_octave_cells_share_variables_and_call_written_files(notebook):
    path = notebook(
        "%%writefile twice.m\nfunction y = twice(x)\ny = 2 * x;\nend",
        "%octave a = 3;",
        "%%octave -f svg\nb = twice(a)",
        "b = 2 * 3\nb",
    )
    assert gdbridge.compare(f"{path}:octave", f"{path}:python").verdict == "match"


def live_script(*paragraphs):
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t><![CDATA[{text}]]></w:t></w:r></w:p>'
        for style, text in paragraphs
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped("matlab/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>')


def zipped(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return content.getvalue()


def test_a_live_script_runs_its_code_and_finds_live_helpers(write, against):
    write("twice.mlx", live_script(("text", "Doubles θ."), ("code", "function y = twice(x)\ny = 2 * x;\nend")))
    parts = [
        ("title", "Week 1"),
        ("code", "a = 1;\nb = a < 2;"),
        ("CodeExampleLine", "a = 5;"),
        ("code", "twice(a + b)"),
    ]
    assert against(write("week.mlx", live_script(*parts)), 4).verdict == "match"
    assert "week.mlx, line 4: " in against(write("week.mlx", live_script(*parts, ("code", "a(9)"))), 4).message


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"x = 1", "is damaged"),
        (zipped("other.xml", "<a/>"), "is damaged"),
        (zipped("matlab/document.xml", "<a>"), "is damaged"),
        (live_script(("code", "x = 1"))[:-30], "is damaged"),
        (live_script(("code", " " * 3_000_000)), "over the limit of 2 MB once unpacked"),
    ],
    ids=["text", "no document", "bad markup", "cut short", "too large"],
)
def test_a_bad_live_script_is_a_clear_error(write, content, said):
    with pytest.raises(GdbridgeError, match=said):
        load(write("bad.mlx", content))


def test_naming_a_language_leaves_out_the_files_of_the_other(notebook):
    path = notebook(f"%%file computeCost.m\n{COST_M}", COST_PY)
    assert [program.language for program in load(f"{path}:python")] == ["python"]


@pytest.mark.parametrize(
    ("language", "file", "use"),
    [
        ("python", "twice.py\ndef twice(x):\n    return 2 * x", "from twice import twice\nprint(twice(4))"),
        ("octave", "twice.m\ndisp(2 * x)", "x = 4; twice"),
    ],
)
def test_a_page_of_notes_can_use_the_files_that_it_writes(write, language, file, use):
    page = write("page.md", f"```{language}\n%%file {file}\n```\n\n```{language}\n{use}\n```\n\n```output\n8\n```\n")
    done = cli("notes", page)
    assert done.returncode == 0, done.stdout


def test_run_runs_all_of_a_script(notebook, against, write):
    write("other.py", "a = 2\nprint(a * 3)\nif __name__ == '__main__':\n    b = a * 4")
    assert against(notebook("%run other.py", "b + 1"), 6, 9).verdict == "match"


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["a = 2\na * 3", "b = _ + 1"], 7),
        (["a = 2\na * 3", "print('so far')", "a * 5;", "b = _ + 1"], 7),
        (["print('hello')", "a = 2\na * 3", "a * 5", "b = _ - __"], 4),
        (["a = 2\nfor _ in range(3): pass", "a * 5", "b = _ + 1"], 3),
    ],
)
def test_an_underscore_is_the_value_of_the_last_cell(notebook, write, cells, value):
    script = write("ref.m", f"b = 0 + {value};\nfprintf('b %g\\n', b)")
    assert gdbridge.compare(script, notebook(*cells, "print('b', b)")).verdict == "match"
    path = notebook("open('absent.txt')", *cells, "def f(x):\n    return b * x")
    pair = write("f.m", f"function y = f(x)\ny = {value} * x;\nend"), f"{path}:f"
    assert gdbridge.compare(*pair, inputs={"x": 1.5}).verdict == "match"


def test_a_value_taken_from_the_underscore_is_a_result(notebook, write):
    path = notebook("a = 2\na * 3", "b = _\nprint('b', b)")
    assert (
        gdbridge.compare(path, write("port.m", "a = 2;\ndisp(a * 3)\nb = a * 4;\nfprintf('b %g', b)")).verdict
        == "differ"
    )
