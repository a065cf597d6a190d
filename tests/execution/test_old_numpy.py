"""Code that was written for an older NumPy."""

import numpy as np
import pytest
from numpy.lib import NumpyVersion

from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.languages.program import load
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Binding, Calling
from gdbridge.options import Options

HEAD = "import math\nimport numpy as np\nfrom math import sqrt as root\ndef f(x):\n    J = np.zeros(2)\n"


@pytest.fixture(scope="module")
def session():
    with Session() as shared_session:
        yield shared_session


@pytest.fixture
def side(session, write, python):
    """Every test has the same process, so that an idiom which stayed in force would show."""

    def make(line, head=HEAD):
        program = next(p for p in load(write("f.py", f"{head}    {line}\n"), "one") if p.entry.name == "f")
        return Side(session, program, Options(python=python), "it", Calling((Binding("x", ("x",), shape="column"),)))

    return make


def run_of(side):
    first, second = side.plain([Case("", {"x": np.full((1, 1), 4.0)}) for _ in range(2)])
    assert (first.error, first.notes) == (second.error, second.notes)
    return second


def lacks(side, version):
    """Whether the side's NumPy has dropped the idioms of before this version."""
    return NumpyVersion(side.session.python_for(side.program, side.options.python).python.numpy) >= f"{version}.0"


@pytest.mark.parametrize(
    ("line", "used", "version"),
    [
        *(
            (line, "an array of one element as a number", "2.4")
            for line in (
                "return float(x)",
                "return int(x[0])",
                "return complex(np.asmatrix(x)).real",
                "return math.sqrt(x) * root(x)",
                "return math.fsum([x / 2, x / 2])",
                "return sum(map(float, x))",
                "return float('%f' % x)",
                "return int('%(a)d' % {'a': x})",
                "return len('%d%s' % (x, x[0, :].astype(int)))",
                "J[0] = x; return J[0]",
                "J[0] += x[0]; return J[0]",
                "J.flat[0] = x; return J[0]",
                "i = [0, 1]; J[i.pop()], y = x, 0; return J[1]",
            )
        ),
        ("return np.mat(x).T", "np.mat", "2.0"),
        ("return np.float(4)", "np.float", "1.24"),
        ("return np.trapz([4, 4])", "np.trapz", "2.4"),
        ("from numpy import product; return product([2, 2])", "np.product", "2.0"),
    ],
)
def test_an_old_idiom_runs_and_is_named(side, line, used, version):
    run = run_of(it := side(line))
    assert (run.error, *run.outputs.values()) == (None, 4)
    note = f"f.py, line 6 uses {used}, so outside gdbridge it needs a NumPy older than {version}."
    assert run.notes[1:] == (note,) * lacks(it, version)


def test_several_idioms_run_in_a_helper_and_in_printing(side, write):
    write("helper.py", "from pylab import *\ndef g(x):\n    return float(mat(x))\n")
    run = run_of(it := side("print('cost %.1f' % (x * helper.g(x)))", "import helper\ndef f(x):\n"))
    assert (run.error, run.printed) == (None, "cost 16.0\n")
    assert len(run.notes[1:]) == lacks(it, "2.0") + lacks(it, "2.4")


@pytest.mark.parametrize(
    "line",
    [
        "return float(J)",
        "return math.sqrt(J)",
        "return '%f' % J",
        "return '%x' % x",
        "return f'{x:.2f}'",
        "return round(x)",
        "return range(x.astype(int))",
        "J[0] = J; return J",
        "J[0] = [4.0]; return J",
        "J[J == 0] = x; return J",
        "return mat(x)",
        "return J.trapz()",
    ],
)
@pytest.mark.parametrize("before", ["pass", "float(x)"])
def test_broken_code_stays_broken(side, before, line):
    run = run_of(it := side(f"{before}\n    {line}"))
    assert run.error.startswith("f.py, line 7: ")
    assert len(run.notes[1:]) == (before != "pass" and lacks(it, "2.4"))


def test_code_that_can_do_without_an_idiom_gets_no_note(side):
    run = run_of(side("mat = getattr(np, 'mat', np.asmatrix); J[0] = float(mat(x)[0, 0]); return J[0]"))
    assert (*run.outputs.values(), run.notes[1:]) == (4, ())


def test_an_idiom_that_only_another_form_needed_gets_no_note(side):
    columns = side("return float(x)")
    run_of(columns)
    assert run_of(columns.variant(calling=Calling((Binding("x", ("x",), shape="float"),)))).notes[1:] == ()
