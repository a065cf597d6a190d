"""What must hold of any correspondence and its verdict. These run no code: the runs are made up."""

import json

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gdbridge.correspond.conventions import Scope
from gdbridge.correspond.pins import read_pins
from gdbridge.correspond.results import link_results
from gdbridge.judge.case_comparison import CaseComparison
from gdbridge.model.correspondence import CONVENTIONS, Pins
from gdbridge.model.result import Report
from gdbridge.model.run import Run
from gdbridge.report import render

NAMES = st.sampled_from(["x", "err", "J", "cost", "theta", "w", "flag", "n", "iters", "history", "out", "p"])
NUMBERS = arrays(np.float64, array_shapes(min_dims=0, max_dims=3, min_side=2, max_side=3), elements=st.floats(0.1, 99))
VALUES = st.recursive(
    NUMBERS | st.sampled_from(["converged", "failed"]),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map(tuple) | st.dictionaries(NAMES, inner, min_size=1, max_size=3)
    ),
    max_leaves=4,
)
OUTPUTS = st.dictionaries(NAMES, VALUES, min_size=1, max_size=4)
ACCEPTED = st.frozensets(st.sampled_from(CONVENTIONS))
# These two leave out a part of a history on purpose.
WHOLE = ACCEPTED.map(lambda accepted: accepted - {"history-start", "history-last"})


def judged(reference, candidate, pins=None, propose=False):
    runs, pins = (Run(reference), Run(candidate)), pins or Pins()
    links = link_results([runs], pins, Scope(CONVENTIONS if propose else pins.accept)).correspondence
    return CaseComparison(*runs, links, ("A", "B")).result("case")


def spoiled(value, draw):
    """The value with one leaf changed to something that no value holds."""
    if isinstance(value, str):
        return value + "!"
    if isinstance(value, np.ndarray):
        changed = value.copy()
        changed.flat[draw(st.integers(0, value.size - 1))] *= 1 + draw(st.sampled_from([1.234e-10, 1.234e-3, 1234.5]))
        return changed
    if isinstance(value, dict):
        key = draw(st.sampled_from(sorted(value)))
        return {**value, key: spoiled(value[key], draw)}
    at = draw(st.integers(0, len(value) - 1))
    return (*value[:at], spoiled(value[at], draw), *value[at + 1 :])


def renamed(values, draw):
    return dict(
        zip(draw(st.lists(NAMES, min_size=len(values), max_size=len(values), unique=True)), values, strict=True)
    )


@given(OUTPUTS, ACCEPTED, st.data())
def test_the_same_values_match_under_any_names(outputs, accepted, data):
    assert judged(outputs, renamed(list(outputs.values()), data.draw), Pins(accepted)).verdict == "match"


@given(OUTPUTS, ACCEPTED, st.data())
def test_changing_any_returned_value_ends_a_match(outputs, accepted, data):
    result = judged(outputs, spoiled(outputs, data.draw), Pins(accepted), propose=True)
    assert (result.verdict, result.if_accepted) == ("differ", ())


@given(OUTPUTS, WHOLE, st.data())
def test_renaming_dropping_or_reordering_a_wrong_output_brings_no_match(outputs, accepted, data):
    values = data.draw(st.permutations(list(spoiled(outputs, data.draw).values())))
    kept = [value for value in values if data.draw(st.booleans())] or values
    assert judged(outputs, renamed(kept, data.draw), Pins(accepted)).verdict != "match"


@given(OUTPUTS, st.data())
def test_the_links_do_not_depend_on_the_values(outputs, data):
    def links(candidate):
        return judged(outputs, candidate).correspondence.outputs

    assert links(spoiled(outputs, data.draw)) == links(outputs)


@given(OUTPUTS, ACCEPTED, st.booleans(), st.data())
def test_the_pins_of_a_report_give_its_verdict_again(outputs, accepted, is_wrong, data):
    values = data.draw(st.permutations(list((spoiled(outputs, data.draw) if is_wrong else outputs).values())))
    candidate = renamed(values, data.draw)
    ignored = data.draw(st.lists(st.sampled_from(sorted(outputs)), max_size=1))
    mapped = data.draw(
        st.dictionaries(st.sampled_from(sorted(outputs)), st.sampled_from(sorted(candidate)), max_size=1)
    )
    first = judged(outputs, candidate, read_pins(accepted, ignored, mapped), propose=True)
    pins = json.loads(render(Report((first,)), "json"))["results"][0]["correspondence"]["pins"]
    assert judged(outputs, candidate, read_pins(*pins.values()), propose=True).verdict == first.verdict
    if first.if_accepted:
        pins["accept"] += first.if_accepted
        assert judged(outputs, candidate, read_pins(*pins.values())).verdict == "match"


@given(OUTPUTS, st.booleans(), st.data())
def test_the_links_of_a_report_can_be_given_as_maps(outputs, is_wrong, data):
    candidate = renamed(list((spoiled(outputs, data.draw) if is_wrong else outputs).values()), data.draw)
    first = judged(outputs, candidate)
    links = json.loads(render(Report((first,)), "json"))["results"][0]["correspondence"]["outputs"]
    assume(links)
    shuffled = dict(data.draw(st.permutations(list(candidate.items()))))
    pins = read_pins((), (), {link["reference"]: link["candidate"] for link in links})
    assert judged(outputs, shuffled, pins).verdict == first.verdict
