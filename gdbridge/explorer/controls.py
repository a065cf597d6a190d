"""The sliders: which inputs get one, and over what range."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdbridge.comparing.targets import pair_of_exercise
from gdbridge.course.landscape import NAMES, Landscape, Window, parameter_paths
from gdbridge.errors import GdbridgeError
from gdbridge.explorer.editable_pair import EditablePair
from gdbridge.judge.wording import element_name
from gdbridge.model.case import Case
from gdbridge.model.value import Array
from gdbridge.names import meaning
from gdbridge.svg import Axis, round_step

STEP_LIMIT = 30
_COURSE_THETA = (-1.0, 3.0, 0.1)
_VECTOR_LIMIT = 4  # elements; a longer vector gets no sliders
_STEPS_ON_DATA = 10


@dataclass(frozen=True)
class Slider:
    """A slider for one element of an input.

    `role` is "x" or "y" for the start on the contour plot, "rate" for the learning rate, "count" for the number of
    steps, and otherwise empty.
    """

    input: str
    index: int
    label: str
    value: float
    low: float
    high: float
    step: float
    role: str = ""

    def __post_init__(self) -> None:
        # Widen the range to include the user's own value, keeping its ends on multiples of the step.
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
    """The sliders and the case that they modify. `landscape` is set when the code descends a least-squares cost."""

    base: Case
    sliders: list[Slider]
    landscape: Landscape | None = None

    def with_role(self, role: str) -> Slider | None:
        """Return the slider with this role, or None."""
        return next((slider for slider in self.sliders if slider.role == role), None)

    @property
    def window(self) -> Window | None:
        """The axes over which the start can be dragged, or None if it cannot be."""
        x, y = self.with_role("x"), self.with_role("y")
        return (Axis(NAMES[0], x.low, x.high), Axis(NAMES[1], y.low, y.high)) if x and y else None

    def value(self, role: str, case: Case) -> float:
        """Return the case's value for the slider with this role, or NaN if there is no such slider."""
        slider = self.with_role(role)
        return float(case.arrays[slider.input].flat[slider.index]) if slider else np.nan

    def start(self, case: Case) -> Array:
        """Return the case's starting point on the contour plot."""
        return np.array([self.value("x", case), self.value("y", case)])

    def case(self, values: Mapping[str, float]) -> Case:
        """Return the case with the sliders at these values, by key. Raise GdbridgeError for one out of range."""
        inputs: dict[str, Array] = {}
        for slider in self.sliders:
            value = values.get(slider.key, slider.value)
            if not slider.low <= value <= slider.high or (slider.role == "count" and value % 1):
                kind = "a whole number" if slider.role == "count" else "a number"
                raise GdbridgeError(f"{slider.label} should be {kind} from {slider.low:g} to {slider.high:g}.")
            inputs.setdefault(slider.input, np.array(self.base.inputs[slider.input])).flat[slider.index] = value
        return Case("explored", {**self.base.inputs, **inputs})


def controls_for(pair: EditablePair) -> Controls:
    """Return the sliders for a pair. If it descends a least-squares cost, their ranges are fitted to that cost."""
    base = pair.comparison.cases[0]
    plain = Controls(base, _plain_sliders(pair))
    landscape = Landscape.of(base.inputs)
    start = [s for s in plain.sliders if meaning(s.input) == "parameters"] or [s for s in plain.sliders if not s.role]
    if not (landscape and plain.with_role("rate")):
        return plain
    # A trial run from distinct values, away from the minimum, shows which slider sets which parameter.
    start = start if len(start) == landscape.size else []
    trial = landscape.minimum + np.arange(1, landscape.size + 1) * (1 + np.abs(landscape.minimum).max())
    settings = {"rate": landscape.alpha_limit / 2, "count": 2}
    sliders = [replace(s, value=settings[s.role]) for s in plain.sliders if s.role]
    sliders += [replace(slider, value=value) for slider, value in zip(start, trial, strict=False)]
    first = _first_step(pair, landscape, Controls(base, sliders).case({}))
    if first is None:
        return plain
    return _for_descent(pair, plain, landscape, start[::-1] if np.array_equal(first, trial[::-1]) else start)


def _first_step(pair: EditablePair, landscape: Landscape, case: Case) -> Array | None:
    """Return the parameters at the first recorded step, or None if the code does not descend this cost.

    If the pair's own steps show no descent, as when its code is broken, its exercise's code is tried instead.
    """
    result = pair.judged(case)
    if not landscape.descent_columns(result) and pair.loaded:
        result = pair_of_exercise(pair.loaded).comparison.judge([case])[0]
    columns = landscape.descent_columns(result)
    return np.ravel(parameter_paths(result, columns)[0].rows[:1]) if columns else None


def _plain_sliders(pair: EditablePair) -> list[Slider]:
    """Return sliders for the step count, the scalar inputs and the elements of a short parameter vector."""
    comparison, sliders = pair.comparison, []
    declared = pair.loaded.exercise.inputs if pair.loaded else {}
    # An input that one side sets for itself gets no slider, since moving it would make two right programs differ.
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


def _for_descent(pair: EditablePair, plain: Controls, landscape: Landscape, start: list[Slider]) -> Controls:
    """Return the controls for a descent, with the course page's ranges if they suit the data, or else fitted ones."""
    options = pair.comparison.reference.options
    given = {meaning(name) for name in options.inputs}
    is_new_data = bool(options.data or given & {"features", "points"})
    changed = {}
    for slider in plain.sliders:
        if slider.role == "rate":
            changed[slider] = _rate_slider(slider, landscape.alpha_limit, is_new_data and "rate" not in given)
        elif slider.role == "count":
            count = _STEPS_ON_DATA if options.data and "count" not in given else slider.value
            changed[slider] = replace(slider, label="steps", value=count)
    values = np.array([slider.value for slider in start])
    if len(start) == 2:
        low, high, _ = _COURSE_THETA
        suits = all(low <= v <= high for v in (*values, *landscape.minimum)) and 0.2 < landscape.alpha_limit < 2
        suits = suits and np.abs(landscape.minimum).max() > 0.2
        for slider, axis, role in zip(start, landscape.window(values), "xy", strict=True):
            low, high, step = (
                _COURSE_THETA if suits else (axis.low, axis.high, round_step((axis.high - axis.low) / 100))
            )
            label = f"{axis.label} at the start"
            changed[slider] = replace(slider, label=label, low=low, high=high, step=step, role=role)
    return Controls(plain.base, [changed.get(slider, slider) for slider in plain.sliders], landscape)


def _rate_slider(slider: Slider, limit: float, choose_value: bool) -> Slider:
    """Return the learning rate's slider. It goes past the limit of convergence, so that overshoot can be seen."""
    step = round_step(limit / 120)
    top = 10 * step * np.ceil(1.15 * limit / (10 * step))
    value = float(f"{step * round(0.25 * limit / step):.12g}") if choose_value else slider.value
    return replace(slider, label="α", value=value, low=step, high=float(f"{top:.12g}"), step=step)
