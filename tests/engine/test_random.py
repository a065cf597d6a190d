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
    (
        "rng(1); r = [rand, rand, rand]",
        "g = np.random.default_rng(1)\nr = [np.random.default_rng(g).random() for _ in range(3)]",
    ),
    ("r = [rand, rand]", "g = np.random.default_rng(1)\nr = [g.random(), np.random.seed(1) or g.random()]"),
    ("r = [rand, rand]", "g = np.random.default_rng()\nr = [g.random(), np.random.seed(1) or g.random()]"),
    ("rng(2); rng(3); r = rand", "r = np.random.rand()"),
    ("rng(2); r = rand", "np.random.seed(0)\nr = np.random.default_rng(1).random()"),
    ("rng(2); r = [rand, rand]", "np.random.seed(0)\nr = [random.random(), np.random.rand()]"),
    (
        "r = []; for k = 1:2, rng(2); r = [r, rand, rand]; end",
        "r = []\nfor k in range(2):\n  random.seed(0); np.random.seed(0); r += [np.random.rand(), random.random()]",
    ),
    (
        "r = []; for k = [1 2 1], rng(k); r(end + 1) = randn; end",
        "r = [np.random.Generator(np.random.PCG64(k)).normal() for k in (1, 2, 1)]",
    ),
    (
        "rand('seed', 1); randn('seed', 2); r = rand + randn",
        "np.random.seed(3)\nr = np.random.rand() + np.random.randn()",
    ),
    (
        "rng(1); s = rng; a = randperm(4); rng(s); r = [a, randperm(4)]",
        "r = np.ravel([np.random.RandomState(k).permutation(4) + 1 for k in (1, np.int64(1))])",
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


@pytest.mark.parametrize(
    "draw",
    [
        "random.seed(7) or np.random.rand()",
        "np.random.seed(7) or g.random()",
        "np.random.seed(7) or random.random()",
        "np.random.seed(7) or np.random.default_rng().random()",
    ],
)
def test_seeding_another_generator_repeats_nothing(compared, draw):
    python = f"g = np.random.default_rng()\nr = [{draw} for k in range(2)]"
    (result,) = compared(*pair("for k = 1:2, rng(7); r(k) = rand; end", python), {"x": 1.5}).results
    ours, theirs = result.outputs["r"]
    assert result.verdict == "differ"
    assert ours[0] == ours[1] == theirs[0] != theirs[1]


def test_a_first_seed_does_not_repeat_what_was_drawn_before_it(compared):
    sides = pair("a = rand; rng(1); r = [a, rand]", "r = [np.random.rand(), np.random.seed(1) or np.random.rand()]")
    (result,) = compared(*sides, {"x": 1.5}).results
    assert (result.verdict, len(set(result.outputs["r"][0]))) == ("match", 2)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_shuffle_of_each_length_moves_its_first_item(compared, seed):
    sides = pair(
        "r = [randperm(2), randperm(3), randperm(4), randperm(5, 2)]",
        "r = np.hstack([*(np.random.permutation(n) for n in (2, 3, 4)), random.sample(range(5), 2)]) + 1",
    )
    (result,) = compared(*sides, {"x": 1}, seed=seed).results
    assert result.verdict == "match", result.message
    assert 1 not in result.outputs["r"][0][[0, 2, 5, 9]]


@pytest.mark.parametrize("count", range(2, 7))
def test_a_shuffle_that_is_left_unused_differs(compared, count):
    sides = pair(f"r = randperm({count})", f"np.random.permutation({count})\nr = np.arange({count}) + 1")
    assert compared(*sides, {"x": 1.5}).verdict == "differ"


def test_later_shuffles_take_every_order(compared):
    sides = pair("for k = 1:60, r(k, :) = randperm(3); end", "r = [np.random.permutation(3) + 1 for k in range(60)]")
    (result,) = compared(*sides, {"x": 1}).results
    assert (result.verdict, len(set(map(tuple, result.outputs["r"][0])))) == ("match", 6)


def test_pythons_own_shuffle_spoils_the_rows_of_an_array(compared):
    sides = pair("r = [1 2; 3 4; 5 6](randperm(3), :)", "r = np.arange(1, 7).reshape(3, 2)\nrandom.shuffle(r)")
    (result,) = compared(*sides, {"x": 1}).results
    assert (result.verdict, len(set(result.outputs["r"][1][:, 0]))) == ("differ", 2)


@pytest.mark.parametrize(
    ("octave", "python"),
    [
        ("r = randi(6)", "r = random.randint(1, 5)"),
        ("r = [0 * randi(6, 1, 2), 1]", "r = [0 * np.random.randint(1, 7), 0 * np.random.randint(1, 6), 1]"),
        ("r = randperm(6, 2)", "r = np.random.choice(5, 2, replace=False) + 1"),
    ],
)
def test_unlike_ranges_that_give_like_values_need_a_word(compared, octave, python):
    (result,) = compared(*pair(octave, python), {"x": 1.5}).results
    assert result.verdict == "unsure"
    assert "is 6 at work.m, line 2, but 5 at work.py, line 4" in result.message
    assert "--ignore ranges" in result.message
    assert compared(*pair(octave, python), {"x": 1.5}, ignore=["ranges"]).verdict == "match"


def test_like_ranges_may_be_drawn_from_in_other_ways(compared):
    sides = pair("r = [randi(6, 1, 2), ceil(5 * rand)]", "r = [random.randrange(n) + 1 for n in (6, 6, 5)]")
    assert compared(*sides, {"x": 1.5}).verdict == "match"


def test_unlike_ranges_that_give_other_values_differ(compared):
    assert compared(*pair("r = randi(6, 1, 40)", "r = np.random.randint(1, 6, 40)"), {"x": 1.5}).verdict == "differ"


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


@pytest.mark.parametrize(("scale", "verdict"), [(2, "match"), (3, "differ")])
def test_single_draws_in_a_loop_stand_for_a_vector(compared, scale, verdict):
    octave = "function y = work(x)\n  y = x + 2 * randn(1, 5);\nend\n"
    port = f"import numpy as np\ndef work(x):\n    return [x + {scale} * np.random.randn() for _ in range(5)]\n"
    assert compared(octave, port, {"x": 0.3}).verdict == verdict
