"""Recognising recorded values. These run no code."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gdbridge.diagnose.fingerprints import Pool, is_rare, is_telling, key_of, telling

TABLES = arrays(
    np.float64, array_shapes(min_dims=2, max_dims=2), elements=st.integers(1, 10**6).map(lambda n: n / 7001)
)


@given(TABLES)
def test_a_key_overlooks_rounding_a_transpose_and_spare_room(table):
    assert key_of(table) == key_of(table.T) == key_of(table * (1 + 2e-16)) == key_of(np.pad(table, (0, 2)))


@given(TABLES, st.data())
def test_a_key_shows_a_change_of_one_element(table, data):
    changed = table.copy()
    changed.flat[data.draw(st.integers(0, table.size - 1))] += 1e-5 * table.max()
    assert key_of(changed) != key_of(table)


def test_a_key_tells_rows_from_columns_in_a_reshape():
    flat = np.arange(1, 7) / 7
    assert key_of(flat.reshape(2, 3)) != key_of(flat.reshape(2, 3, order="F"))


def test_round_numbers_tell_nothing_and_signs_do_not_count():
    assert telling([np.array([0, 1, -7, 0.5, 2.25, -0.3, 5000, np.nan]), np.array([2 + 0.7j])]) == {
        0.3,
        5000,
        np.inf,
        0.7,
    }
    assert [is_telling(np.array(row, float)) for row in ([1, 1, 0, 2], [1, 2, 3], [0, 0, 0, 0.1])] == [
        False,
        True,
        True,
    ]
    assert [is_rare(frozenset(each)) for each in ([0.35], [0.3, 0.7, 1.1], [1 / 3])] == [False, True, True]


def test_a_pool_lacks_only_what_rounding_cannot_explain():
    pool = Pool([0.3, 1e-6, np.inf])
    assert pool.lacking(frozenset([0.1 + 0.2, 0.30001, np.inf, 3 - 4e-16, 2e-17]), scale=1) == {0.30001}
    assert pool.lacking(frozenset([2e-17]), scale=0) == {2e-17}
