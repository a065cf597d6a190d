"""Methods and estimators are compared as functions are."""

import pytest

import gdbridge
from support import edited

ESTIMATOR = """
import numpy as np
class Base:
    def __init__(self, lr=0.01, epochs=100):
        self.lr, self.epochs, self.coef_ = lr, epochs, None
    def predict(self, X):
        return X @ self.coef_
class Line(Base):
    def fit(self, X, y):
        self.m, self.coef_, self.losses_ = len(y), np.zeros(X.shape[1]), []
        for _ in range(self.epochs):
            self.coef_ -= self.lr * self._slope(X, y)
            self.losses_.append(np.mean((self.predict(X) - y) ** 2) / 2)
        return self
    def _slope(self, X, y):
        return X.T @ (self.predict(X) - y) / self.m
    def score(self, X, y):
        return 1 - np.var(self.predict(X) - y) / np.var(y)
"""


def test_an_estimator_matches_with_its_steps(write):
    report = gdbridge.check(write("model.py", ESTIMATOR), generate=3)
    assert report.verdict == "match", report.results[0].message
    assert report.results[0].steps["theta"].candidate.rows[-1] == pytest.approx([0.47, 0.64555555555555555])


@pytest.mark.parametrize(
    ("old", "new", "cause"), [(" / self.m", "", "gradient-scale"), (" ** 2) / 2", " ** 2)", "cost-scale")]
)
def test_a_mistake_in_any_attribute_is_found(write, old, new, cause):
    result = gdbridge.check(write("model.py", edited(ESTIMATOR, old, new)), generate=3).results[0]
    assert (result.verdict, result.first_difference.step, result.causes[0].id) == ("differ", 1, cause)


TOOLS = """
from dataclasses import dataclass
@dataclass
class Tools:
    a: float = 1
    @staticmethod
    def product(a, x):
        return a * x
    @classmethod
    def through(cls, a, x):
        return cls.product(a, x)
    def scaled(self, x):
        return self.a * x
    def stored(self, x):
        self.kept = self.a * x
    def wrong(self, x):
        self.kept = self.a + x
"""


@pytest.mark.parametrize("method", ["product", "through", "scaled", "stored", "wrong"])
def test_a_method_is_named_with_its_class(write, method):
    pair = write("f.m", "function y = f(a, x)\ny = a * x;\nend"), f"{write('tools.py', TOOLS)}:Tools.{method}"
    (result,) = gdbridge.compare(*pair, inputs={"a": 1.5, "x": 4}).results
    assert (result.verdict, result.outputs["y"][1]) == (("differ", 5.5) if method == "wrong" else ("match", 6))


def test_steps_are_found_where_another_method_takes_them(write):
    update = "self.coef_ -= self.lr * self._slope(X, y)"
    model = edited(ESTIMATOR, update, "self._step(X, y)") + f"    def _step(self, X, y):\n        {update}\n"
    result = gdbridge.check(write("model.py", model), case="three-points").results[0]
    assert result.steps["theta"].candidate.rows[1] == pytest.approx([0.8 / 3, 1.1 / 3])


@pytest.mark.parametrize(
    ("constructor", "value"),
    [
        ("(self, **more):\n        super().__init__(**more)", 7),
        ("(self, *given, **more):\n        Middle.__init__(self, *given, **more)", 7),
        ("(self, a, **more):\n        Base.__init__(self, 3 * a, **more)", 19),
        ("(self, **more):\n        super().__init__(b=5, **more)", 11),
    ],
)
def test_settings_reach_a_base_class_through_kwargs(write, constructor, value):
    model = (
        "class Base:\n    def __init__(self, a=0, b=0):\n        self.a, self.b = a, b\n"
        "class Middle(Base):\n    def __init__(self, **more):\n        super().__init__(**more)\n"
        f"class Line(Middle):\n    def __init__{constructor}\n"
        "    def at(self, x):\n        return self.a * x + self.b\n"
    )
    pair = write("f.m", "function y = f(a, b, x)\ny = a * x + b;\nend"), write("line.py", model)
    (result,) = gdbridge.compare(*pair, inputs={"a": 1.5, "b": 1, "x": 4}).results
    assert (result.verdict, result.outputs["y"][1]) == ("match" if value == 7 else "differ", value)
