import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gdbridge.model.result import Report, Result, Steps
from gdbridge.model.run import Series
from gdbridge.report import render


def steps_in_json(rows, start=0):
    result = Result.of("case", "match", "", steps={"x": Steps(Series(rows, start), Series(rows, start))})
    text = render(Report((result,)), "json")
    return json.loads(text, parse_constant=pytest.fail)["results"][0]["steps"]["candidate"]["x"]


@given(arrays(np.float64, st.tuples(st.integers(0, 4), st.just(2))), st.integers(0, 2))
def test_entry_k_is_step_k_in_strict_json(rows, start):
    entries = steps_in_json(rows, start)
    assert entries[:start] == [None] * start
    assert np.array_equal(np.array(entries[start:], float).reshape(-1, 2), rows, equal_nan=True)


def test_a_long_table_is_whole():
    assert steps_in_json(np.arange(50_000.0)[:, None], start=1) == [None, *range(50_000)]


def test_what_json_has_no_number_for_is_spelled_out():
    assert steps_in_json(np.array([[np.nan], [-np.inf]])) == ["NaN", "-Infinity"]
    assert steps_in_json(np.array([[1 + 2j]])) == ["1+2j"]
    assert steps_in_json(np.ma.masked_equal([[1.0], [2.0]], 2)) == [1, None]
