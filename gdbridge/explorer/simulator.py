"""Rendering the page's state as pieces of HTML. The page holds all the state, so tabs never interfere."""

from dataclasses import asdict
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from gdbridge.course import worked
from gdbridge.course.descent_figures import ZOOMS, fitted_line
from gdbridge.course.landscape import NAMES, Columns, parameter_columns
from gdbridge.errors import GdbridgeError
from gdbridge.explorer import practice
from gdbridge.explorer.controls import controls_for
from gdbridge.explorer.editable_pair import EditablePair, open_editable
from gdbridge.judge.wording import number
from gdbridge.model.case import Case
from gdbridge.model.result import Result
from gdbridge.options import Options
from gdbridge.report.figures import column_name, descent_figures, figures
from gdbridge.report.html import table_of, templates
from gdbridge.report.layout import output_table, step_table
from gdbridge.svg import Figure, short

_ROW_LIMIT = 61
_Edits = tuple[tuple[str, str], ...]


class State(BaseModel):
    """The state of the page, which the browser sends with each request."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    pair: Literal["main", "normal"] = "main"
    values: dict[str, float] = {}
    edits: dict[str, str] = {}
    attempt: int = 0  # counts presses of Run, each of which runs the code afresh
    mode: Literal["table", "worked", "practice"] = "table"
    reveal: int = Field(0, ge=0)
    typed: dict[str, Annotated[str, Field(max_length=40)]] = {}
    zoom: float | None = Field(None, ge=ZOOMS[0], le=ZOOMS[-1])  # held during a drag
    examine: bool = False  # look for the cause, which takes longer


class Simulator:
    """The renderer of the page and its updates for one pair of programs."""

    def __init__(self, pair: EditablePair) -> None:
        self.pair = pair
        self.controls = controls_for(pair)
        self._pages = templates(__package__)
        self._pages.filters.update(short=short, number=number, figure=worked.figure)
        self._parts: Any = self._pages.get_template("view.html").module
        self._edited = lru_cache(8)(self._edit)
        # Sides remember their runs for as long as a case lives, so a change of mode runs nothing again.
        self._case = lru_cache(4)(lambda values: self.controls.case(dict(values)))

    @cached_property
    def normal(self) -> EditablePair | None:
        """The normal equation's pair on the same data, or None if the code is not a least-squares descent."""
        landscape, side = self.controls.landscape, self.pair.comparison.reference
        if not landscape:
            return None
        options = Options(inputs={"X": landscape.X, "y": landscape.y}, timeout=side.options.timeout)
        return open_editable(side.session, ["normal-equation"], options)

    def page(self, nonce: str, size_limit: int) -> str:
        """Return the whole page as HTML."""
        return self._pages.get_template("explorer.html").render(
            pair=self.pair, normal=self.normal, controls=self.controls, nonce=nonce, size_limit=size_limit
        )

    def view(self, state: State) -> dict[str, Any]:
        """Run the pair in this state, and return the update for the page.

        Its `html` holds the content of elements by id. If its `final` is false, asking again with `examine` may add a
        cause.
        """
        pair = self.normal if state.pair == "normal" and self.normal else self.pair
        case = self._case(tuple(state.values.items())) if pair is self.pair else pair.comparison.cases[0]
        try:
            if state.edits or state.attempt:
                pair = self._edited(pair, tuple(state.edits.items()), state.attempt)
            result = pair.examined(case) if state.examine else pair.judged(case)
        except GdbridgeError as error:
            result = Result.of(case.name, "error", str(error), inputs=case.inputs, labels=pair.comparison.labels)
        final = state.examine or result.verdict in ("match", "error")
        shown = self._normal(result) if state.pair == "normal" else self._main(state, pair, case, result)
        verdict = self._parts.verdict(result, searching=not final)
        html = shown.pop("html") | {"verdict": verdict, "echo": self._parts.echo(result)}
        return {"html": {f"{state.pair}-{name}": str(part) for name, part in html.items()}, "final": final, **shown}

    @staticmethod
    def _edit(pair: EditablePair, edits: _Edits, _attempt: int) -> EditablePair:
        """Return the edited pair. `_attempt` is only part of the cache key, so that pressing Run makes a new pair."""
        return pair.edited(dict(edits))

    def _normal(self, result: Result) -> dict[str, Any]:
        landscape = self.controls.landscape
        thetas = [theta.real for theta in result.outputs.get("theta", ()) if theta.shape == (2,)]
        drawn = [fitted_line(landscape, thetas, "The line in one step")] if landscape and landscape.is_line else []
        table = output_table(result)
        return {"html": {"table": self._parts.table(table, result), "figures": self._parts.figures(drawn, result)}}

    def _main(self, state: State, pair: EditablePair, case: Case, result: Result) -> dict[str, Any]:
        landscape, window = self.controls.landscape, self.controls.window
        columns = next(parameter_columns(result, 2), None) if window else None
        columns = (landscape.descent_columns(result) if landscape and window else None) or columns
        headers = {column_name(result, column): name for column, name in zip(columns or (), NAMES, strict=False)}
        guide = pair.comparison.sides.index(pair.guide)
        last, marks, lesson = worked.last_step(result), {}, ""
        if state.mode == "practice" and result.steps:
            cells = practice.blanks(result, guide)
            mistaken = partial(practice.replayed, pair.loaded.replays if pair.loaded else None, case)
            marks = practice.marks(cells, state.typed, mistaken)
            done = practice.steps_done(cells, marks)
            names = {column: column_name(result, column) for column in practice.practice_columns(result)}
            table = self._parts.blanks(cells, names, headers)
            lesson = self._parts.progress(cells, marks, names, headers, result, guide, landscape)
            result = worked.up_to(result, max(done, 0))
        elif state.mode == "worked" and result.steps:
            step, alpha = min(state.reveal, last), self.controls.value("rate", case)
            working = worked.working(result, landscape, columns, alpha, guide, step) if landscape and columns else None
            lesson, result = self._parts.working(working), worked.up_to(result, step)
            table = self._parts.table(step_table(result, _ROW_LIMIT), result, headers)
        else:
            table = self._parts.table(table_of(result, _ROW_LIMIT), result, headers)
        drawn = self._figures(result, case, columns, state.zoom)
        html = {
            "lead": self._parts.figures(drawn[:1], result, legend=True),
            "figures": self._parts.figures(drawn[1:], result),
            "limit": self._parts.limit(self.controls.value("rate", case), landscape.alpha_limit) if landscape else "",
            "table": table,
            "lesson": lesson,
        }
        return {"html": html, "last": last, "marks": {key: asdict(mark) for key, mark in marks.items()}}

    def _figures(self, result: Result, case: Case, columns: Columns | None, zoom: float | None) -> list[Figure]:
        landscape, window = self.controls.landscape, self.controls.window
        if landscape and window:
            return descent_figures(result, landscape, window, columns, self.controls.start(case), zoom)
        return figures(result)
