import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from gdbridge.errors import GdbridgeError
from gdbridge.exercise.datafile import read_points


def read_table(path):
    return read_points(path).numbers


POINTS = [[0.5, 1.25], [-1.5, 3.0], [2.0, 4.75]]
FORMS = {
    "plain": "0.5,1.25\n-1.5,3\n2,4.75\n",
    "header": "size,price\n0.5,1.25\n-1.5,3\n2,4.75",
    "header with digits": "x1,y2\n0.5,1.25\n-1.5,3\n2,4.75",
    "title rows": "Survey 2024\nExported: 01/02/2024, 10:30\n\nx,y\n0.5,1.25\n-1.5,3\n2,4.75",
    "tabs": "x\ty\n0.5\t1.25\n-1.5\t3\n2\t4.75\n",
    "aligned": "   x      y\n  0.5   1.25\n -1.5   3.00\n  2.0   4.75\n",
    "decimal commas": "x;y\n0,5;1,25\n-1,5;3\n2;4,75\n",
    "decimal commas between tabs": "0,5\t1,25\n-1,5\t3\n2\t4,75\n",
    "decimal commas between spaces": "0,5 1,25\n-1,5 3,0\n2,0 4,75\n",
    "quoted decimal commas": '"0,5","1,25"\n"-1,5",3\n2,"4,75"\n',
    "comma and space": "0.5, 1.25\n-1.5, 3\n2, 4.75\n",
    "empty rows and columns": "x,y,\n\n0.5,1.25,\n,,\n-1.5,3,\n2,4.75,\n\n",
    "comments": "# made by hand\n% x y\n0.5 1.25\n-1.5 3\n2 4.75\n",
    "an index column": ",x,y\n0,0.5,1.25\n1,-1.5,3\n2,2,4.75\n",
    "a typeset minus": "0.5,1.25\n−1.5,3\n2,4.75\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_same_table(write, form, encoding):
    assert read_table(write("points.csv", FORMS[form].replace("\n", "\r\n").encode(encoding))).tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("1,2\n3,\n5,6", "line 2, column 2: a value is missing"),
        ("1,\n3,4\n5,6", "line 1, column 2: a value is missing"),
        ("x,y\nabsent,2\n3,4\n5,6", "line 2, column 1: 'absent' is not"),
        ("missing,2\n3,4\n5,6", "line 1, column 1: 'missing' is not"),
        ("1,2\nNaN,4\n5,6", "line 2, column 1: 'NaN' is not"),
        ("1,2\n3,4,5\n5,6", "line 2: 3 values where other rows have 2"),
        ("1 2\n3\n5 6", "line 2: 1 values where other rows have 2"),
        ("1,234;2\n3,500;4", "line 1: in '1,234' it is unclear"),
        ("1,2\n#DIV/0!,4\n5,6", "line 2, column 1: '#DIV/0!' is not"),
        ("x,y\n#N/A,4\n5,6", "line 2, column 1: '#N/A' is not"),
        ("a,b,y\n1,2,\n5,6,", "line 2, column 3: a value is missing"),
        ("y,x\n1,2\n5,6", "puts y in column 1"),
        ("x,y\n", "holds no rows"),
        ("", "holds no rows"),
    ],
)
def test_faults_name_their_place(write, text, says):
    with pytest.raises(GdbridgeError, match=says):
        read_table(write("points.csv", text))


def test_mat_and_npy(write):
    for name, save in {
        "a.npy": lambda file: np.save(file, POINTS),
        "b.mat": lambda file: savemat(file, {"data": POINTS}),
        "c.mat": lambda file: savemat(file, {"y": np.array(POINTS)[:, 1], "X": np.array(POINTS)[:, :1]}),
    }.items():
        save(buffer := io.BytesIO())
        assert read_table(write(name, buffer.getvalue())).tolist() == POINTS
    with pytest.raises(GdbridgeError, match="cannot be read"):
        read_table(write("d.mat", b"nonsense"))


@given(
    rows=st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), min_size=1, max_size=5),
    separator=st.sampled_from([",", ";", "\t", "  ", ", "]),
    header=st.booleans(),
)
def test_every_bit_survives(tmp_path_factory, rows, separator, header):
    path = tmp_path_factory.getbasetemp() / "table.txt"
    path.write_text("\n".join(separator.join(map(str, row)) for row in [("a", "b", "y")] * header + rows))
    assert read_table(path).tolist() == [list(row) for row in rows]
