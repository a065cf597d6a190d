"""Both sides get the same random numbers where they ask for the same kinds and sizes."""

import pytest

import gdbridge
from gdbridge.judge.draws import where_requests_part
from gdbridge.model.run import Draw


def pair(octave, python):
    body = "".join(f"    {line}\n" for line in python.split("\n"))
    return (
        f"function r = work(x)\n{octave};\nr = r * x;\nend",
        f"import random\nimport numpy as np\ndef work(x):\n{body}    return np.multiply(r, x)",
    )


ALIKE = [
    ("r = rand(2, 3)", "r = np.random.rand(2, 3)"),
    ("r = randn(3, 1) + rand", "r = np.random.standard_normal(3) + random.random()"),
    ("rng(7); r = 2 + 3 * randn(1, 5000)", "r = np.random.default_rng(42).normal(2, 3, size=5000)"),
    ("rand('seed', 1); r = 1 + 4 * rand(4, 1)", "np.random.seed(0)\nr = np.random.uniform(1, 5, 4)"),
    ("r = randi([3 9], 1, 6)", "r = np.random.RandomState(1).randint(3, 10, 6)"),
    ("r = [randi(6), randi(6)]", "r = [random.randint(1, 6), random.choice(range(1, 7))]"),
    ("r = randperm(9)", "r = np.random.permutation(9) + 1"),
    ("v = (1:8).^2; r = v(randperm(8))", "r = np.arange(1, 9) ** 2\nnp.random.shuffle(r)"),
    ("r = randperm(20, 4)", "r = np.random.choice(20, 4, replace=False) + 1"),
    (
        "rng(1); a = rand; rng(2); b = rand; rng(1); r = [a, b, rand]",
        "r = [np.random.default_rng(seed).random() for seed in (5, 6, 5)]",
    ),
]


@pytest.mark.parametrize(("octave", "python"), ALIKE)
def test_like_requests_get_like_numbers_and_hide_no_mistake(compared, octave, python):
    (result,) = compared(*pair(octave, python), {"x": 1.5}).results
    assert result.verdict == "match", result.message
    spoiled = compared(*pair(octave, python + "\nx *= 1.001"), {"x": 1.5}).results[0]
    assert spoiled.verdict == "differ", spoiled.message


@pytest.mark.parametrize(
    ("octave", "python", "says"),
    [
        (
            "r = rand(2, 3)",
            "r = np.random.rand(3, 2).T",
            "work.m, line 2 asks for 2x3 uniform numbers; for the Python, work.py, line 4 asks for 3x2",
        ),
        ("r = rand", "r = np.random.randn()", "only the Octave draws random numbers of this kind: work.m, line 2"),
        ("r = rand", "r = 0.5", "and the Python draws none"),
        ("r = rande", "r = np.random.exponential()", "the Octave draws random numbers that cannot be shared"),
        ("r = rand", "r = np.random.default_rng().beta(1, 1)", "the Python draws random numbers that cannot be shared"),
    ],
)
def test_unlike_requests_are_named_by_their_lines(compared, octave, python, says):
    (result,) = compared(*pair(octave, python), {"x": 1.5}).results
    assert result.verdict == "error"
    assert says in result.message


def test_the_seed_decides_the_numbers(compared):
    values = [compared(*pair(*ALIKE[0]), {"x": 1.5}, seed=seed).results[0].outputs["r"][1].sum() for seed in (1, 1, 2)]
    assert values[0] == values[1] != values[2]


def test_stochastic_descent_is_compared_step_by_step(compared):
    octave = """
        function w = work(X, y)
          w = randn(2, 1);
          for k = 1:9
            i = randi(3);
            w -= X(i, :)' * (X(i, :) * w - y(i)) / 9;
          end
        end"""
    python = """
        import numpy as np
        def work(X, y):
            rng = np.random.default_rng(3)
            w = rng.normal(size=2)
            for k in range(9):
                i = rng.integers(3)
                w -= X[i] * (X[i] @ w - y[i]) / {}
            return w"""
    right, wrong = (
        compared(octave, python.format(rate), {"X": "[1 2; 1 3; 1 5]", "y": "[1; 2; 4]"})
        for rate in (9, "(9 + (k == 4))")
    )
    assert (right.verdict, wrong.verdict, wrong.results[0].first_difference.step) == ("match", "differ", 5)


def test_a_page_of_notes_keeps_its_own_seed(write):
    page = (
        "```python\nimport numpy as np\nnp.random.seed(0)\nprint(np.random.rand())\n```\n\n```output\n0.548814\n```\n"
    )
    assert gdbridge.check_notes(write("page.md", page)).verdict == "match"


def test_one_side_may_go_on_drawing():
    draws = [Draw("uniform", (3,), "a.m, line 1")] * 3
    assert where_requests_part([draws, draws[:2]], ["a", "b"]) == ""
