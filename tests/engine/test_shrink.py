import json
import shlex

import numpy as np
import pytest

from pairs import octave, python
from support import DESCENT_M, DESCENT_PY, cli, edited

# It takes a third parameter to show, which the exercise's first cases lack.
THIRD_STAYS = edited(DESCENT_PY, "theta = theta -", "slope[2:3] = 0\n        theta = theta -")


def shown(report):
    (result,) = [result for result in report.results if result.command]
    return result


def rerun(result):
    program, *arguments = shlex.split(result.command)
    assert program == "gdbridge"
    return json.loads(cli(*arguments, "--format", "json").stdout)


def test_a_failure_is_shrunk_to_round_numbers_and_one_step(compared):
    inputs = shown(compared(DESCENT_M, THIRD_STAYS, generate=10)).smallest.inputs
    assert inputs["X"].shape == (4, 3)
    assert inputs["num_iters"] == 1
    assert all(np.array_equal(inputs[name], np.round(inputs[name])) for name in ("X", "y"))


def test_shrinking_keeps_what_the_mistake_needs(compared):
    stale = edited(DESCENT_PY, "slope = X.T", "slope = slope if i else X.T")
    result = shown(compared(DESCENT_M, stale, case="generated-4"))
    assert [cause.id for cause in result.causes] == ["stale-gradient"]
    assert (result.smallest.inputs["num_iters"], result.smallest.first_difference.step) == (2, 2)


def test_a_long_input_outside_the_course(compared):
    x = np.random.default_rng(0).uniform(1, 9, 500)
    result = shown(compared(octave("std(x)"), python("np.std(x)"), {"x": x}))
    assert [cause.id for cause in result.causes] == ["std-normalisation"]
    assert result.smallest.inputs["x"].size <= 3


@pytest.mark.parametrize(
    "options", [{"generate": 10}, {"case": "generated-4", "rtol": 0.02}], ids=["plain", "with a tolerance"]
)
def test_the_command_reproduces_the_difference(compared, options):
    renamed = DESCENT_M.replace("theta", "w").replace("alpha", "rate")
    result = shown(compared(renamed, THIRD_STAYS, **options))
    (again,) = rerun(result)["results"]
    expected = (result.smallest or result).first_difference
    assert again["verdict"] == "differ"
    assert (again["first_difference"]["step"], again["first_difference"]["candidate"]) == (
        expected.step,
        expected.candidate,
    )
    assert ("--rtol 0.02" in result.command) == ("rtol" in options)
