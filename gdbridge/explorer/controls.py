"""The sliders: which inputs get one, and over what range."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdbridge.comparing.targets import pair_of_exercise
from gdbridge.errors import GdbridgeError
from gdbridge.explorer.editable_pair import EditablePair
from gdbridge.judge.wording import element_name
from gdbridge.model.case import Case
from gdbridge.model.value import Array
from gdbridge.names import meaning
from gdbridge.report.landscape import NAMES, Landscape, Window, parameter_paths
from gdbridge.report.svg import Axis, round_step

STEP_LIMIT = 30
_COURSE_THETA = (-1.0, 3.0, 0.1)
_VECTOR_LIMIT = 4  # elements; a longer vector gets no sliders
_STEPS_ON_DATA = 10


@dataclass(frozen=True)
class Slider:
    """One element of an input. `role` is "x" or "y" for the start on the contours, "rate", "count" or empty."""

    input: str
    index: int
    label: str
    value: float
    low: float
    high: float
    step: float
    role: str = ""

    def __post_init__(self) -> None:
        # The user's own value is always within reach, and the ends stay on the grid.
        low, high = np.floor(self.value / self.step) * self.step, np.ceil(self.value / self.step) * self.step
        if self.value < self.low:
            object.__setattr__(self, "low", min(self.value, float(f"{low:.12g}")))
        if self.value > self.high:
            object.__setattr__(self, "high", max(self.value, float(f"{high:.12g}")))

    @property
    def key(self) -> str:
        return f"{self.input}.{self.index}"


@dataclass(frozen=True, eq=False)
class Controls:
    """`land` is there when the code descends a least-squares cost."""

    base: Case
    sliders: list[Slider]
    land: Landscape | None = None

    def having(self, role: str) -> Slider | None:
        return next((slider for slider in self.sliders if slider.role == role), None)

    @property
    def window(self) -> Window | None:
        """The range of the start, where it can be dragged."""
        x, y = self.having("x"), self.having("y")
        return (Axis(NAMES[0], x.low, x.high), Axis(NAMES[1], y.low, y.high)) if x and y else None

    def value(self, role: str, case: Case) -> float:
        slider = self.having(role)
        return float(case.arrays[slider.input].flat[slider.index]) if slider else np.nan

    def start(self, case: Case) -> Array:
        return np.array([self.value("x", case), self.value("y", case)])

    def case(self, values: Mapping[str, float]) -> Case:
        """The inputs with the sliders at these values, by key."""
        inputs: dict[str, Array] = {}
        for slider in self.sliders:
            value = values.get(slider.key, slider.value)
            if not slider.low <= value <= slider.high or (slider.role == "count" and value % 1):
                kind = "a whole number" if slider.role == "count" else "a number"
                raise GdbridgeError(f"{slider.label} should be {kind} from {slider.low:g} to {slider.high:g}.")
            inputs.setdefault(slider.input, np.array(self.base.inputs[slider.input])).flat[slider.index] = value
        return Case("explored", {**self.base.inputs, **inputs})


def controls_for(pair: EditablePair) -> Controls:
    base = pair.comparison.cases[0]
    plain = Controls(base, _plain_sliders(pair))
    land = Landscape.of(base.inputs)
    start = [s for s in plain.sliders if meaning(s.input) == "parameters"] or [s for s in plain.sliders if not s.role]
    if not (land and plain.having("rate")):
        return plain
    # Values that are apart from each other and from the minimum show which slider is which, and which way it moves.
    start = start if len(start) == land.size else []
    trial = land.minimum + np.arange(1, land.size + 1) * (1 + np.abs(land.minimum).max())
    settings = {"rate": land.alpha_limit / 2, "count": 2}
    sliders = [replace(s, value=settings[s.role]) for s in plain.sliders if s.role]
    sliders += [replace(slider, value=value) for slider, value in zip(start, trial, strict=False)]
    first = _first_step(pair, land, Controls(base, sliders).case({}))
    if first is None:
        return plain
    return _for_descent(pair, plain, land, start[::-1] if np.array_equal(first, trial[::-1]) else start)


def _first_step(pair: EditablePair, land: Landscape, case: Case) -> Array | None:
    """Where a descent of this cost starts; None if the code is no such thing. Broken code goes by its exercise."""
    result = pair.judged(case)
    if not land.descent_columns(result) and pair.loaded:
        result = pair_of_exercise(pair.loaded).comparison.judge([case])[0]
    columns = land.descent_columns(result)
    return np.ravel(parameter_paths(result, columns)[0].rows[:1]) if columns else None


def _plain_sliders(pair: EditablePair) -> list[Slider]:
    comparison, sliders = pair.comparison, []
    declared = pair.loaded.exercise.inputs if pair.loaded else {}
    # An input that one side sets for itself stays as it is: moving it would part two right programs.
    taken = [side.calling.taken for side in comparison.sides]
    for name, value in comparison.cases[0].arrays.items():
        kind, means = comparison.kinds[name], meaning(name)
        if not (np.isrealobj(value) and all(name in inputs for inputs in taken)):
            continue
        if kind == "count":
            count = float(value.flat[0])
            sliders.append(Slider(name, 0, name, count, 0, max(STEP_LIMIT, count), 1, "count"))
        elif (kind == "number" and means != "tolerance") or (means == "parameters" and value.size <= _VECTOR_LIMIT):
            for i, now in enumerate(value.ravel().tolist()):
                if not (now == 0 or 1e-100 < abs(now) < 1e100):
                    continue
                low, high = (name in declared and declared[name].range) or (
                    now - (abs(now) or 1),
                    now + (abs(now) or 1),
                )
                step = round_step((high - low or 1) / 150)
                low, high = (float(f"{round(end / step) * step:.12g}") for end in (low, high))
                label = element_name(name, (i,) * (value.size > 1))
                sliders.append(Slider(name, i, label, now, low, high, step, "rate" if means == "rate" else ""))
    return sliders


def _for_descent(pair: EditablePair, plain: Controls, land: Landscape, start: list[Slider]) -> Controls:
    """The course page's ranges where they suit the data, and else ranges made to fit."""
    options = pair.comparison.reference.options
    given = {meaning(name) for name in options.inputs}
    is_new_data = bool(options.data or given & {"features", "points"})
    changed = {}
    for slider in plain.sliders:
        if slider.role == "rate":
            changed[slider] = _rate_slider(slider, land.alpha_limit, is_new_data and "rate" not in given)
        elif slider.role == "count":
            count = _STEPS_ON_DATA if options.data and "count" not in given else slider.value
            changed[slider] = replace(slider, label="steps", value=count)
    values = np.array([slider.value for slider in start])
    if len(start) == 2:
        low, high, _ = _COURSE_THETA
        suits = all(low <= v <= high for v in (*values, *land.minimum)) and 0.2 < land.alpha_limit < 2
        suits = suits and np.abs(land.minimum).max() > 0.2
        for slider, axis, role in zip(start, land.window(values), "xy", strict=True):
            low, high, step = (
                _COURSE_THETA if suits else (axis.low, axis.high, round_step((axis.high - axis.low) / 100))
            )
            label = f"{axis.label} at the start"
            changed[slider] = replace(slider, label=label, low=low, high=high, step=step, role=role)
    return Controls(plain.base, [changed.get(slider, slider) for slider in plain.sliders], land)


def _rate_slider(slider: Slider, limit: float, choose_value: bool) -> Slider:
    """It reaches past the limit, so that overshoot can be seen."""
    step = round_step(limit / 120)
    top = 10 * step * np.ceil(1.15 * limit / (10 * step))
    value = float(f"{step * round(0.25 * limit / step):.12g}") if choose_value else slider.value
    return replace(slider, label="α", value=value, low=step, high=float(f"{top:.12g}"), step=step)
