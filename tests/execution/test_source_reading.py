"""Finding functions and main loops, without running anything."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdbridge.languages.octave import stage
from gdbridge.languages.outline import Recording, Source
from gdbridge.languages.program import Program, routines


def loop_of(language, text):
    return Program(routines(Source(Path("f"), text, language))[0], "test").loop


@pytest.mark.parametrize(
    ("language", "body", "found"),
    [
        ("octave", "for k = 1:n, g = 2*x; x = x - g; h(k) = x; t += 0.1; end", (("x",), ("h",), True)),
        ("octave", "k = 1; while k < n, y(k+1) = y(k)/2; k++; end", ((), ("y",), True)),
        ("octave", "for i = 1:n, x = x + a(i); end", None),
        ("octave", "for i = 1:n, x = x*2 + a(i); end", (("x",), (), False)),
        ("octave", "for j = 1:n, a(:,j) = a(:,j) / 2; end", None),
        ("python", "for k in range(n):\n  g = 2*x\n  x -= g\n  h.append(x)\n  t += 0.1", (("x",), ("h",), True)),
        ("python", "for v in a:\n  x = x*2 + v", (("x",), (), False)),
        ("python", "for i in range(n):\n  x += a[i]", None),
    ],
)
def test_state_is_told_from_counters_scratch_and_sums(language, body, found):
    text = f"function x = f(x, a, n)\n{body}\nend" if language == "octave" else f"def f(x, a, n):\n {body}\n return x"
    loop = loop_of(language, text)
    assert (loop and (loop.state, loop.histories, loop.steps_must_agree)) == found


WORDS = "function for while if else end do until try catch x y = ( ) [ ] ' \" % ; , \n + 1 : ... %{ %} ~".split(" ")  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_any_octave_text_is_staged_for_octave_to_judge(tmp_path_factory, text):
    for routine in routines(Source(Path("f.m"), text, "octave")):
        program = Program(routine, "test")
        recording = Recording(tuple(program.loops), not routine.outputs)
        origins = stage.stage(program, tmp_path_factory.mktemp("stage"), recording, frozenset()).origins
        assert (routine.name or stage.SCRIPT) in origins
