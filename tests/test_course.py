import importlib
import shutil
import sys

import numpy as np
import pytest

import gdbridge
from gdbridge.execution.calculator import calculator
from gdbridge.exercise import catalog
from gdbridge.exercise.cases import select_cases
from gdbridge.exercise.definition import course
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.languages.octave.spelling import as_text
from gdbridge.languages.octave.to_python import translated
from gdbridge.languages.python.worker.functions import OctaveFunction
from gdbridge.options import Options
from support import edited


def test_the_whole_course_matches():
    report = gdbridge.check()
    assert report.counts["match"] == len(report.results) > 20 * len(catalog.bundled())


def test_the_worked_example():
    steps = gdbridge.check("gradient-descent", case="three-points").results[0].steps
    for side in ("reference", "candidate"):
        assert getattr(steps["theta"], side).rows.round(4).tolist() == [[0, 0], [0.2667, 0.3667], [0.47, 0.6456]]
        assert getattr(steps["J"], side).rows.round(4).ravel().tolist() == [4.3333, 2.5231, 1.4741]


def as_function(formula):
    return OctaveFunction(lambda given: (calculator().call(formula.code, given, 1), translated(formula.code)))


@pytest.mark.parametrize(("alpha", "grows"), [(0.8376, False), (0.8378, True)])
def test_the_largest_stable_alpha(alpha, grows):
    result = gdbridge.check("gradient-descent", inputs={"alpha": alpha, "num_iters": 300}).results[0]
    costs = result.steps["J"].reference.rows
    assert (result.verdict, bool(costs[-1] > costs[-2])) == ("match", grows)


def test_no_steps_at_all():
    result = gdbridge.check("gradient-descent", inputs={"num_iters": 0}).results[0]
    assert (result.verdict, result.steps["theta"].candidate.rows.tolist()) == ("match", [[0, 0]])


@pytest.mark.parametrize("exercise", ["gradient-descent", "line-descent"])
def test_the_figures_of_the_line_fit_post(shared, exercise):
    data = shared / "data/hundred_points.csv"
    result = gdbridge.check(exercise, data=data, inputs={"alpha": 0.0001, "num_iters": 1000}).results[0]
    assert result.verdict == "match"
    for side in ("reference", "candidate"):
        ends = [value for steps in result.steps.values() for value in getattr(steps, side).rows[-1]]
        assert [f"{value:.12g}" for value in ends] == ["0.0590585566422", "1.47833132745", "56.3163353936"]
        assert f"{getattr(result.steps['J'], side).rows[0, 0]:.12g}" == "2782.55391724"


@pytest.mark.parametrize(
    ("file", "old", "new", "step", "says"),
    [
        ("octave/gradientDescent.m", "alpha * grad", "alpha * grad * 1.01", 1, "The Octave is wrong"),
        ("python_ref/gradient_descent.py", "alpha * grad", "alpha * grad * 1.01", 1, "The Python is wrong"),
        ("gradient-descent.toml", "0.6456", "0.6457", 2, "theta(2) at step 2 is printed as 0.6457"),
    ],
)
def test_a_wrong_m_a_wrong_py_and_a_wrong_printed_value_each_fail(tmp_path, file, old, new, step, says):
    for folder in ("octave", "python_ref"):
        shutil.copytree(catalog.LIBRARY / folder, tmp_path / folder)
    for name in ("gradient-descent.toml", "truth.py"):
        shutil.copy(catalog.COURSE / name, tmp_path)
    (tmp_path / file).write_text(edited((tmp_path / file).read_text(), old, new))
    result = gdbridge.check(tmp_path / "gradient-descent.toml", case="three-points").results[0]
    assert (result.verdict, result.first_difference.step) == ("differ", step)
    assert says in result.message


@pytest.mark.parametrize("exercise", course(), ids=lambda exercise: exercise.name)
def test_the_cases_vary_every_input_and_reach_every_line(exercise, monkeypatch):
    cases = select_cases(exercise, Options())
    for name in exercise.input_names:
        assert len({as_text(case.inputs[name]) for case in cases}) > 1, name
    path = exercise.code(exercise.python)
    monkeypatch.syspath_prepend(path.parent)
    function = getattr(importlib.import_module(path.stem), path.stem)
    kinds, reached = describe_inputs(cases, exercise, ()).kinds, set()
    plain = {"formula": as_function, "count": lambda n: int(n.item()), "number": np.ndarray.item}
    plain |= {"vector": np.ravel, "matrix": np.asarray}

    def trace(frame, event, _):
        reached.update([frame.f_lineno] * (frame.f_code is function.__code__))
        return trace

    before = sys.gettrace()
    for case in cases:
        arguments = [plain[kinds[name]](value) for name, value in case.inputs.items()]
        sys.settrace(trace)
        try:
            function(*arguments)
        finally:
            sys.settrace(before)
    refusals = {i for i, line in enumerate(path.read_text().splitlines(), 1) if line.lstrip().startswith("raise ")}
    assert reached == {line for _, _, line in function.__code__.co_lines() if line} - refusals


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("newton.py", "<= tol", "<= 1e-13"),
        ("newton.py", "range(max_iters)", "range(50)"),
        ("compute_cost.py", "X @ theta", "abs(X) @ theta"),
    ],
)
def test_the_cases_catch_an_input_that_is_ignored(write, file, old, new):
    code = edited((catalog.LIBRARY / "python_ref" / file).read_text(), old, new)
    assert gdbridge.check(write(file, code), generate=0 if file == "newton.py" else None).verdict == "differ"


def test_a_printed_value_is_not_held_against_a_case_whose_input_the_code_does_not_take(write):
    port = "def newton(f, df, x, tol):\n    while abs(f(x)) > tol:\n        x = x - f(x) / df(x)\n    return x"
    assert gdbridge.check(write("newton.py", port), generate=0).verdict == "match"


def test_a_required_name_that_is_no_output_is_refused(write):
    files = (
        f'octave = "{catalog.LIBRARY}/octave/computeCost.m"\npython = "{catalog.LIBRARY}/python_ref/compute_cost.py"'
    )
    case = '[[cases]]\nname = "one"\ninputs = { X = "[1 2]", y = 1, theta = "[1; 2]" }'
    with pytest.raises(gdbridge.GdbridgeError, match="required names Jay, which is no output"):
        gdbridge.check(write("own.toml", f'{files}\nrequired = ["Jay"]\n{case}'))
