"""Which Python runs the code, and what is said of it."""

import os
import shutil
import sys

import numpy as np
import pytest

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.execution.environments import choose_python
from gdbridge.execution.interpreter import ours
from gdbridge.grading.run import grade_class
from gdbridge.options import Options
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, cli

TWICE = "def f(x):\n    return 2 * x\n"
NEEDS_MODULE = "import special\ndef f(x):\n    return special.FACTOR * x\n"


@pytest.fixture
def compare(write):
    def run(code, **options):
        files = write("twice.py", TWICE), write("course/week/f.py", code)
        return gdbridge.compare(*files, inputs={"x": 3}, **options).results[0]

    return run


def test_steps_are_compared_in_another_python(write, python):
    files = write("gradientDescent.m", DESCENT_M), write("gd.py", DESCENT_PY)
    (result,) = gdbridge.compare(*files, inputs=THREE_POINTS, python=python).results
    assert result.verdict == "match" and "theta" in result.steps
    assert result.notes[-1].startswith("gd.py ran in Python 3.") and str(python) in result.notes[-1]


def test_printed_values_are_compared_in_another_python(write, python):
    script = (
        "import matplotlib.pyplot as plt\nx = 2 ** {}\nplt.plot([x])\nprint(f'root {{x:.3f}}', 'and %d' % (9 * x))\n"
    )
    reference = write("a.m", "x = sqrt(2);\nprintf('root %.3f and %d\\n', x, floor(9 * x));\n")
    reports = [gdbridge.compare(reference, write("b.py", script.format(p)), python=python) for p in (0.5, 0.51)]
    assert [report.verdict for report in reports] == ["match", "differ"]


def test_an_error_keeps_its_line_in_another_python(write, compare, python):
    write("course/week/tools/maths.py", "# a comment\n\ndef g(x):\n    return (1 +\n\n            x.absent)\n")
    result = compare("from tools.maths import g\ndef f(x):\n    return g(x)\n", python=python)
    assert result.message.startswith("maths.py, line 6: AttributeError")


def test_another_python_sees_none_of_our_packages(compare, make_environment, tmp_path):
    folder = make_environment(tmp_path / "my env")
    result = compare("import click\ndef f(x):\n    return 2 * x * bool(click)\n", python=folder)
    assert f"'{folder}/bin/python' -m ensurepip && '{folder}/bin/python' -m pip install click" in result.message


def test_the_nearest_environment_runs_the_code(compare, make_environment, tmp_path):
    make_environment(tmp_path / ".venv", special="FACTOR = 5")
    make_environment(tmp_path / "course" / "venv", special="FACTOR = 2")
    result = compare(NEEDS_MODULE)
    assert result.verdict == "match"
    assert (
        f"f.py ran in Python {ours().version} with NumPy {np.__version__}, at {tmp_path}/course/venv/bin/python."
        in result.notes
    )


def test_a_named_python_comes_first_then_an_active_one_and_condas_base_last(make_environment, tmp_path, monkeypatch):
    def chosen(named=None):
        return os.path.basename(choose_python(tmp_path, named).python.prefix)

    monkeypatch.setenv("CONDA_PREFIX", str(make_environment(tmp_path / "conda")))
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    assert chosen() == "conda"
    make_environment(tmp_path / "env")
    assert chosen() == "env"
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "course")
    assert chosen() == "conda"
    monkeypatch.setenv("VIRTUAL_ENV", str(make_environment(tmp_path / "active")))
    assert (chosen(), chosen(tmp_path / "env" / "bin" / "python")) == ("active", "env")


def test_nothing_is_said_of_our_own_python(compare, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    assert compare(TWICE).notes == compare(TWICE, python=sys.prefix).notes == ()


@pytest.mark.parametrize(
    ("fault", "said"),
    [("no numpy", "has no NumPy. Install it with"), ("bad numpy", "ImportError: damaged"), ("moved", "No such file")],
)
def test_an_unusable_environment_is_passed_over_unless_it_is_named(compare, make_environment, tmp_path, fault, said):
    folder = make_environment(tmp_path / "course" / ".venv", numpy=False)
    if fault == "bad numpy":
        (next(folder.glob("lib/*/site-packages")) / "numpy.py").write_text("raise ImportError('damaged')")
    if fault == "moved":
        (folder / "bin" / "python").unlink()
        (folder / "bin" / "python").symlink_to(tmp_path / "gone")
    result = compare(TWICE)
    assert result.verdict == "match"
    assert "ran in gdbridge's own Python" in result.notes[0] and said in result.notes[1]
    with pytest.raises(GdbridgeError, match=said):
        compare(TWICE, python=folder)


@pytest.mark.parametrize(
    ("named", "said"), [("absent", "is not a program"), (".", "holds no Python"), ("true", "does not run as Python")]
)
def test_a_wrong_python_is_refused(write, tmp_path, named, said):
    done = cli("compare", write("a.py", TWICE), "a.py", "--set", "x=1", "--python", named, cwd=tmp_path)
    assert done.returncode == 2 and said in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("kind", "module", "command"),
    [
        ("pip", "sklearn.svm", "{0}/bin/python -m pip install scikit-learn"),
        ("uv", "PIL", "uv pip install --python {0}/bin/python pillow"),
        ("conda", "cv2", "conda install -p {0} -c conda-forge opencv"),
    ],
)
def test_a_missing_package_comes_with_its_command(compare, make_environment, tmp_path, kind, module, command):
    folder = make_environment(tmp_path / "other", **{kind: ""})
    with (folder / "pyvenv.cfg").open("a") as settings:
        settings.write("uv = 0.9.0\n" * (kind == "uv"))
    if kind == "conda":
        (folder / "conda-meta").mkdir()
    result = compare(f"import {module}\ndef f(x):\n    return {module}.g(x)\n", python=folder)
    assert result.message.endswith(f"install the package with: {command.format(folder)}")


def test_the_course_runs_in_our_python(make_environment, tmp_path):
    report = gdbridge.check("cost", generate=0, python=make_environment(tmp_path / "bare", numpy=False))
    assert report.verdict == "match" and not report.results[0].notes


@pytest.mark.parametrize("confined", [True, False])
def test_grade_uses_only_the_teachers_python(write, make_environment, tmp_path, monkeypatch, confined):
    def status(**options):
        graded = grade_class(["cost"], tmp_path / "class", Options(generate=0, **options), confined=confined)
        return graded.grades[0].marks[0].status

    code = "import special\ndef compute_cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / special.FACTOR\n"
    write("class/ann/cost.py", code)
    theirs = make_environment(tmp_path / "class" / "ann" / "venv", numpy=False, special="FACTOR = 2")
    teachers = make_environment(tmp_path / "teacher", numpy=False, special="FACTOR = 2")
    for part in (name for name in os.listdir(np.__path__[0] + "/..") if name.startswith("numpy")):
        # A link would lead out of the sandbox.
        shutil.copytree(f"{np.__path__[0]}/../{part}", next(teachers.glob("lib/*/site-packages")) / part)
    monkeypatch.setenv("VIRTUAL_ENV", str(teachers))
    assert (status(), status(python=teachers)) == ("failed", "right")
    with pytest.raises(GdbridgeError, match="lies among the submissions"):
        status(python=theirs)
