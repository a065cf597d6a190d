"""Code that cannot run unattended ends in `error`, with the user's own file and line."""

import pytest

import gdbridge
from support import DESCENT_M, DESCENT_PY, edited

OCTAVE_FAULTS = {
    "keyboard;": "line 2: the code calls keyboard",
    "exit(0);": "line 2: the code calls exit",
    "a = input('alpha? ');": "line 2: the code calls input",
    "m = (1 + ;": "line 2: syntax error",
    "theta = theta; end, end": "line 2: syntax error",
    "absentHelper(X);": "line 2: 'absentHelper' undefined. If it is a function, put absentHelper.m beside",
    "pkg load absent": "line 2: package absent is not installed",
    "X = X(100, :);": "line 2: ",
    "mean(X, 0);": "line 2: mean:",
    "gradientDescent(X, y, theta, alpha, num_iters);": "depth exceeded",
}
PYTHON_FAULTS = {
    "exit()": "line 4: the code calls exit",
    "input('alpha? ')": "line 4: the code calls input",
    "breakpoint()": "line 4: the code starts a debugger",
    "m = (1 + ": "line 4: syntax error",
    "import absent": "line 4: ModuleNotFoundError: No module named 'absent'. Put absent.py beside",
    "np.linalg.inv(X)": "line 4: LinAlgError",
    "import os; os._exit(0)": "made Python crash or exit",
}


@pytest.mark.parametrize("line", OCTAVE_FAULTS)
def test_octave_faults(write, line):
    path = write("gradientDescent.m", edited(DESCENT_M, "  m = ", f"  {line}\n  m = "))
    result = gdbridge.check(path, case="three-points").results[0]
    assert result.verdict == "error"
    assert result.message.startswith("gradientDescent.m")
    assert OCTAVE_FAULTS[line] in result.message
    assert "gdbridge" not in result.message


@pytest.mark.parametrize("line", PYTHON_FAULTS)
def test_python_faults(write, line):
    path = write("port.py", edited(DESCENT_PY, "    m = ", f"    {line}\n    m = "))
    try:
        result = gdbridge.check(path, case="three-points").results[0]
        assert result.verdict == "error"
        message = result.message
    except gdbridge.GdbridgeError as error:
        message = str(error)
    assert message.startswith("port.py")
    assert PYTHON_FAULTS[line] in message


def test_an_error_in_a_helper_or_a_script_names_that_place(write):
    write("helper.m", "function r = helper(v)\n\n  r = v(5);\nend")
    script = write("run.m", "%{\nnotes\n%}\nx = [1 2];\ny = helper(x)")
    assert gdbridge.compare(script, write("b.py", "print(1)")).results[0].message.startswith("helper.m, line 3:")
    script = write("run.m", "%{\nnotes\n%}\nx = [1 2];\ny = x(3)")
    assert gdbridge.compare(script, write("b.py", "print(1)")).results[0].message.startswith("run.m, line 5:")


def test_an_endless_loop_is_named(write):
    path = write("gradientDescent.m", edited(DESCENT_M, "for iter = 1:num_iters", "iter = 1; while true, theta"))
    message = gdbridge.check(path, case="three-points", timeout=2).results[0].message
    assert "time limit of 2 s. Check that the loop at gradientDescent.m, line 4 ends" in message


def test_a_random_call_that_is_never_made_hides_no_mistake(write):
    port = edited(
        DESCENT_PY, "    costs = []", "    theta = np.random.rand(2) if theta is None else theta + 1\n    costs = []"
    )
    assert gdbridge.check(write("port.py", port), case="three-points").verdict == "differ"


def test_no_state_passes_between_cases(write):
    octave = "function r = f(x)\npersistent n = 0; global g; n++; g(end+1) = 1; r = x * n * numel(g);\nend"
    python = "calls = []\ndef f(x, seen=[]):\n seen.append(1); calls.append(1)\n return x * len(seen) * len(calls)"
    report = gdbridge.compare(write("a.m", octave), write("b.py", python), inputs={"x": 2.5}, generate=3)
    assert [tuple(map(float, *r.outputs.values())) for r in report.results] == [
        (r.inputs["x"].item(),) * 2 for r in report.results
    ]


@pytest.mark.parametrize(("tail", "verdict"), [("end\n", "error"), ("q = (1 + ;\n", "error"), ("disp(5)\n", "match")])
def test_what_follows_the_function_counts_as_it_does_in_octave(write, tail, verdict):
    assert gdbridge.check(write("gradientDescent.m", DESCENT_M + tail), case="three-points").verdict == verdict
