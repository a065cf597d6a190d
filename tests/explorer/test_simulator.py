import re
from dataclasses import replace

import pytest

from browsing import titles, words
from gdbridge.errors import GdbridgeError
from gdbridge.execution.side import Side
from gdbridge.explorer.simulator import State
from support import DESCENT_M, DESCENT_PY, edited

OCTAVE, PYTHON = "0.0", "1.0"
STEP_2 = "2 0.4700 0.6456 1.4741 0.4700 0.6456 1.4741"


def shown(simulator, part, **state):
    return words(simulator.view(State(**state))["html"][f"{state.get('pair', 'main')}-{part}"])


def edit(pair, key, old, new):
    return {key: edited(next(file for file in pair.files if file.key == key).source.text, old, new)}


def test_it_opens_on_the_worked_example(simulator):
    view = simulator.view(State())
    assert words(view["html"]["main-table"]).endswith(STEP_2)
    assert words(view["html"]["main-verdict"]).startswith("match")
    assert words(view["html"]["main-limit"]) == "converges below 0.8377"
    assert "(1.1667, 1.5)" in view["html"]["main-lead"]
    assert titles(view["html"]["main-lead"] + view["html"]["main-figures"]) == [
        "Contours of J", "The line after 2 steps", "J by step", "J as a surface", "Difference by step",
    ]  # fmt: skip
    assert view["final"]


def test_a_drag_is_one_request_to_each_runner(simulator, monkeypatch):
    simulator.view(State())
    asked, reply = [], Side.reply
    monkeypatch.setattr(
        Side, "reply", lambda side, *a, **k: asked.append(side.program.language) or reply(side, *a, **k)
    )
    assert "0 0.5000 -1.0000" in shown(simulator, "table", values={"theta.0": 0.5, "theta.1": -1})
    assert sorted(asked) == ["octave", "python"]


def test_overshoot_zooms_out_unless_a_drag_holds_the_axes(simulator):
    values = {"alpha.0": 0.9, "num_iters.0": 12}
    view = simulator.view(State(values=values))["html"]
    assert words(view["main-limit"]) == "diverges past 0.8377"
    assert 'data-zoom="5"' in view["main-lead"]
    assert {"11", "12"} <= set(re.findall(r'class="count"[^>]*>(\d+)', view["main-lead"]))
    held = simulator.view(State(values=values, zoom=1))["html"]["main-lead"]
    assert 'data-view="-1.0 3.0 -1.0 3.0"' in held
    assert "Step 1 is off the map" in held


def test_a_wrong_edit_differs_at_once_and_its_cause_follows(simulator):
    edits = edit(simulator.pair, OCTAVE, "X' * miss / m", "X' * miss")
    quick = simulator.view(State(edits=edits))
    assert words(quick["html"]["main-verdict"]).startswith("differ Step 1, theta(1): 0.8000 from the Octave")
    assert not quick["final"]
    assert "gradient-scale at gradientDescent.m" in shown(simulator, "verdict", edits=edits, examine=True)
    assert "gradient-scale" in shown(simulator, "verdict", edits=edits, values={"theta.0": 2})
    assert shown(simulator, "table").endswith(STEP_2)


def test_a_match_says_when_the_setting_hides_a_mistake(simulator):
    edits = edit(simulator.pair, PYTHON, "m = len(y)", "m = 3")
    assert re.match(
        r"match .* But they do not match on \d+ of \d+ other cases", shown(simulator, "verdict", edits=edits)
    )
    assert "But" not in shown(simulator, "verdict")


def test_the_same_mistake_on_both_sides_is_no_match(simulator):
    edits = edit(simulator.pair, OCTAVE, "miss / m", "miss") | edit(simulator.pair, PYTHON, "miss / m", "miss")
    assert shown(simulator, "verdict", edits=edits).startswith("differ Both sides are wrong, though they agree")
    assert shown(simulator, "verdict", edits=edits, values={"theta.0": 2}).startswith("differ Both sides are wrong")


@pytest.mark.parametrize(
    ("key", "old", "new", "said"),
    [
        (PYTHON, "m = len(y)", "m = len(y", "gradient_descent.py, line 13"),
        (PYTHON, "def gradient_descent", "def other", "has no function gradient_descent"),
        (OCTAVE, "X' * miss", "X' * mis", "gradientDescent.m, line 16"),
        (OCTAVE, "m = size(X, 1);", "m = input('m? ');", "input"),
        (PYTHON, "m = len(y)", "raise ValueError('<b>bold</b>')", "<b>bold</b>"),
    ],
)
def test_broken_code_is_an_error_in_the_page(simulator, key, old, new, said):
    view = simulator.view(State(edits=edit(simulator.pair, key, old, new)))["html"]
    assert words(view["main-verdict"]).startswith("error")
    assert said in words(view["main-verdict"])
    assert titles(view["main-lead"]) == ["Contours of J"]


@pytest.mark.parametrize(
    ("key", "old", "loop"), [(OCTAVE, "m = size(X, 1);", "while true, end"), (PYTHON, "m = len(y)", "while True: pass")]
)
def test_an_endless_loop_is_stopped_and_the_next_run_works(simulator, monkeypatch, key, old, loop):
    reply, hangs = Side.reply, []

    def impatient(side, *arguments, **options):
        if loop not in side.program.source.text:
            return reply(side, *arguments, **options)
        hangs.append(side)
        return reply(replace(side, options=replace(side.options, timeout=0.5)), *arguments, **options)

    monkeypatch.setattr(Side, "reply", impatient)
    edits = edit(simulator.pair, key, old, loop)
    for start in (0, 1):
        assert "did not finish within the time limit" in shown(
            simulator, "verdict", edits=edits, values={"theta.0": start}
        )
    assert len(hangs) == 1
    assert shown(simulator, "table", edits=edit(simulator.pair, key, old, old + " ")).endswith(STEP_2)


def test_the_normal_equation_runs_and_can_be_edited(simulator):
    assert "theta(1) 1.1667 1.1667 theta(2) 1.5000 1.5000 J 0.0278 0.0278" in shown(simulator, "table", pair="normal")
    edits = edit(simulator.normal, PYTHON, "return theta,", "print('solved'); return 2 * theta,")
    assert "theta(1) 1.1667 2.3333" in shown(simulator, "table", pair="normal", edits=edits)
    assert re.match("differ .* Printed by the Python solved", shown(simulator, "echo", pair="normal", edits=edits))


def test_worked_mode_reveals_a_step_with_its_arithmetic(simulator):
    assert shown(simulator, "table", mode="worked", reveal=1).endswith("1 0.2667 0.3667 2.5231 0.2667 0.3667 2.5231")
    assert "J = (−1)² + (−3)² + (−4)² 2 × 3 = 4.3333" in shown(simulator, "lesson", mode="worked")
    lesson = shown(simulator, "lesson", mode="worked", reveal=1)
    assert "θ₀ := 0 − 0.1 × −8 3 = 0.2667 θ₁ := 0 − 0.1 × −11 3 = 0.3667" in lesson
    assert "but" not in lesson


def test_worked_mode_follows_the_unedited_side_and_flags_the_other(simulator):
    edits = edit(simulator.pair, OCTAVE, "X' * miss / m", "X' * miss")
    lesson = shown(simulator, "lesson", mode="worked", reveal=2, edits=edits)
    assert "θ₀ := 0.2667 − 0.1 × −6.1 3 = 0.4700 but the Octave has 1.0300" in lesson


def test_practice_marks_cells_and_names_a_known_mistake(simulator):
    typed = {"0.theta.0": "0", "0.J.0": "13/3", "1.theta.0": "0.27", "1.theta.1": "0.34", "1.J.0": "<i>"}
    view = simulator.view(State(mode="practice", typed=typed))
    assert [view["marks"][key]["state"] for key in typed] == ["right", "right", "near", "wrong", "wrong"]
    assert "updates theta(1) first" in view["marks"]["1.theta.1"]["hint"]
    assert "0.2667" not in "".join(view["html"].values())


def test_a_pair_of_the_users_is_edited_without_touching_its_files(simulate, write):
    octave = edited(DESCENT_M, "norm(X * theta - y)^2 / (2 * m)", "half(X * theta - y) / m")
    helper = "function s = half(r)\n  s = r' * r / 2;\nend\n"
    files = [write("gradientDescent.m", octave), write("port.py", DESCENT_PY), write("half.m", helper)]
    simulator = simulate(*files[:2])
    assert [file.source.path.name for file in simulator.pair.files] == ["gradientDescent.m", "half.m", "port.py"]
    assert shown(simulator, "table").endswith(STEP_2)
    assert "cost-scale" in shown(simulator, "verdict", edits=edit(simulator.pair, "0.1", " / 2", ""), examine=True)
    assert [file.read_text() for file in files] == [octave, DESCENT_PY, helper]
    assert sorted(files[0].parent.iterdir()) == sorted(files)


def test_a_file_that_fails_opens_against_the_course_so_that_it_can_be_mended(simulate, write):
    simulator = simulate(write("mine.py", edited(DESCENT_PY, "y.size", "y.length")))
    assert shown(simulator, "verdict").startswith("error")
    assert simulator.controls.window
    assert shown(simulator, "table", edits={PYTHON: DESCENT_PY}).endswith(STEP_2)


@pytest.mark.parametrize(
    ("exercise", "figure"),
    [("newton", "x by step"), ("logistic-descent", "J by step"), ("line-descent", "Contours of J"), ("cost", None)],
)
def test_other_exercises_get_the_figures_that_apply(simulate, exercise, figure):
    simulator = simulate(exercise, generate=0)
    assert "<textarea" in simulator.page("nonce", 1)
    for mode in ("table", "worked", "practice"):
        view = simulator.view(State(mode=mode, reveal=1))["html"]
        assert words(view["main-verdict"]).startswith("match")
        assert titles(view["main-lead"]) == [figure] * bool(figure)
        assert "<table" in view["main-table"]


@pytest.mark.parametrize("values", [{"num_iters.0": 1e9}, {"num_iters.0": 1.5}, {"alpha.0": -1}])
def test_a_value_beyond_its_slider_is_refused(simulator, values):
    with pytest.raises(GdbridgeError, match=r"should be a (whole )?number from"):
        simulator.view(State(values=values))
