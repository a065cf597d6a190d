import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gdbridge.execution import wire
from gdbridge.model.value import Formula, Opaque

MATRICES = arrays(st.sampled_from([np.float64, np.complex128]), array_shapes(min_dims=2, max_dims=2, min_side=0))
ITEMS = st.lists(st.none() | st.text() | MATRICES, min_size=1, max_size=5)


def written(columns):
    file = io.BytesIO()
    wire.write(file, columns)
    return np.frombuffer(file.getvalue()).copy()


def bits(item):
    return (item.shape, item.dtype, item.tobytes()) if isinstance(item, np.ndarray) else item


@given(st.dictionaries(st.text(), ITEMS, max_size=3))
def test_every_bit_comes_back(columns):
    back = wire.read(written(columns))
    assert {name: [bits(column[i]) for i in range(len(column))] for name, column in back.items()} == {
        name: [bits(item) for item in items] for name, items in columns.items()
    }


@given(arrays(np.float64, array_shapes(min_dims=3, max_dims=3)))
def test_a_stack_is_written_as_its_items_are(stack):
    assert written({"a": stack}).tobytes() == written({"a": list(stack)}).tobytes()


def test_a_table_has_a_row_for_each_case_asked_for():
    items = [np.array([[1.0, 2], [3, 4]]), "text", np.array([[5.0, 6], [7, 8]]), None]
    columns = wire.read(written({"each": items, "shared": items[:1]}))
    assert columns["each"].table(np.array([2, 0])).tolist() == [[5, 7, 6, 8], [1, 3, 2, 4]]
    assert columns["each"].table(np.array([3])).shape == (1, 0)
    assert columns["shared"].table(np.array([1, 3])).tolist() == [[1, 3, 2, 4]] * 2


def test_a_file_cut_short_is_refused():
    numbers = written({"name": [np.ones((2, 2)), "text"]})
    for length in range(1, len(numbers)):
        with pytest.raises(ValueError, match="cut short"):
            wire.read(numbers[:length])


@given(st.integers(0, 20), st.floats() | st.integers(0, 9))
def test_a_damaged_file_is_refused_or_readable(place, number):
    numbers = written({"a": [np.ones((2, 2)), "text", np.array([[1j]])]})
    numbers[place] = number
    with contextlib.suppress(ValueError):
        columns = wire.read(numbers)
        items = [column[i] for column in columns.values() for i in range(len(column))]
        assert all(isinstance(item, np.ndarray | str | Opaque | Formula | tuple | dict | None) for item in items)


TYPED = arrays(
    st.sampled_from([bool, np.int8, np.uint32, np.float32, np.float64]), array_shapes(min_dims=2, max_dims=4)
)
TREES = st.recursive(
    st.none() | st.text() | MATRICES | TYPED,
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def leaves(tree):
    if isinstance(tree, dict):
        return {key: leaves(entry) for key, entry in tree.items()}
    if isinstance(tree, tuple):
        return tuple(map(leaves, tree))
    return (tree.shape, tree.dtype, repr(tree.tolist())) if isinstance(tree, np.ndarray) else tree


@given(TREES)
def test_a_tree_comes_back_with_its_types(tree):
    assert leaves(wire.read(written({"a": [tree]}))["a"][0]) == leaves(tree)


@given(st.lists(st.integers(), min_size=1, max_size=4))
def test_integers_of_any_size_come_back(numbers):
    assert wire.read(written({"a": [np.array(numbers, object)]}))["a"][0].tolist() == numbers


def test_the_numbers_of_a_tree_are_told_from_its_structure():
    column = wire.read(written({"a": [{"s": "ab", "v": (np.array([[7.5]]), np.full((1, 1, 2), 8.5))}]}))["a"]
    assert column.elements(0)[column.number_mask(0)].tolist() == [7.5, 8.5, 8.5]
