"""A vector that a port keeps in pieces, or in a private attribute, is linked only on a person's word."""

import pytest

LINE = "function theta = work(t, u)\ntheta = [ones(4, 1), t, t.^2] \\ u;\nend"
DATA = {"t": "[0.5; 1; 2.5; 4]", "u": "[1.5; 0.25; 3; 9]"}
SOLVED = "np.polyfit(t, u, 2)[::-1]"


def estimator(body):
    return f"import numpy as np\nclass Model:\n    def fit(self, t, u):\n        self._w = w = {SOLVED}\n        {body}"


def test_weights_and_a_bias_are_proposed_in_the_order_that_agrees(compared):
    port = estimator("self.weights, self.bias, self.m = w[1:], w[0], len(u)")
    (result,) = compared(LINE, port, DATA, accept=["output-order"]).results
    assert (result.verdict, result.if_accepted) == ("unsure", ())
    assert "add --map 'theta=[self.bias self.weights]'." in result.message
    assert compared(LINE, port, DATA, map=["theta=[self.bias self.weights]"]).verdict == "match"


def test_returned_pieces_are_proposed_beside_other_outputs(compared):
    reference = LINE.replace("theta = work", "[theta, top] = work").replace("\nend", "\ntop = max(u);\nend")
    port = f"import numpy as np\ndef work(t, u):\n    w = {SOLVED}\n    return w[1:], w[0], u.max()"
    assert "add --map 'theta=[output2 output1]'." in compared(reference, port, DATA).results[0].message
    assert compared(reference, port, DATA, map=["theta=[output2 output1]"]).verdict == "match"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("pass", "match"),
        ("self.coef_, self.intercept_ = w[:-1], w[-1]", "unsure"),
        ("self.coef_, self.intercept_ = w[1:], 2 * w[0]", "differ"),
        ("self.coef_ = 2 * w", "differ"),
        ("self.coef_ = w[2:]", "unsure"),
    ],
)
def test_a_private_attribute_does_not_answer_for_public_ones(compared, body, verdict):
    assert compared(LINE, estimator(body), DATA).verdict == verdict


def test_pieces_that_are_wrong_in_any_order_are_named_in_a_note(compared):
    (result,) = compared(LINE, estimator("self.weights, self.bias = w[1:], -w[0]"), DATA).results
    assert result.verdict == "differ" and "--map 'theta=[self.weights self.bias]'" in " ".join(result.notes)
