from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from gdbridge.execution.session import Session
from gdbridge.notes.course import Course
from gdbridge.notes.document import Document, Span
from gdbridge.notes.entries import Reader
from gdbridge.notes.examples import CaseSelection
from gdbridge.notes.markup import undecorated
from gdbridge.notes.page import read_page
from gdbridge.options import Options

FORMATS = ["0.25", "-3.14159", "−7", "0,4700", "$0{,}5$", "1.5e-03", "2.50E7", r"$3.1 \times 10^{-4}$", "4.0×10⁻²"]
FORMATS += ["**+1.0**", "12,345.60", r"\textbf{-0.5}", "6.0&times;10<sup>3</sup>"]


def read(text):
    document = Document(Path("page.md"), f"{text} 0.5", f"{text} 0.5")
    (numeral,) = Reader(document, undecorated(document.text), Span(0, len(text) + 4)).numerals(Span(0, len(text)))
    return numeral


@given(st.sampled_from(FORMATS), st.floats(-1e9, 1e9))
def test_a_value_written_in_any_format_reads_back_within_half_a_unit(model, value):
    numeral = read(model)
    edit = numeral.replaced(value)
    rewritten = read(model[: edit.span.start] + edit.text + model[edit.span.end :])
    assert rewritten.printed.holds(value)
    assert rewritten.decimals == numeral.decimals


@given(st.integers(-(10**7), 10**7), st.integers(0, 6))
def test_the_digits_are_the_tolerance(units, decimals):
    unit = 10.0**-decimals
    printed = read(f"{units * unit:.{decimals}f}").printed
    assert printed.holds((units + 0.499) * unit)
    assert not printed.holds((units + 0.501) * unit)


PIECES = [
    "<!-- gdbridge: gradient-descent -->",
    "% gdbridge: newton\n",
    "| k | J |\n|-|-|\n",
    "|",
    "\n",
    "\t",
    "θ₀",
    "J",
]
PIECES += [
    "=",
    "1",
    "0,5",
    "1e999",
    "(",
    ")",
    "$",
    "&",
    r"\\",
    r"\begin{tabular}{c}",
    r"\end{tabular}",
    "<table>",
    "<td>",
]
PIECES += ["</table>", "```", "```python\n", ">>> ", "After 2 steps ", "<!--", "-->", " ", "k", "1/0", "²", "<![x"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_read_with_claims_on_its_own_digits(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.md"
    path.write_text("".join(pieces), encoding="utf-8")
    page = read_page(path, Course(Session(), Options()).vocabulary, CaseSelection("gradient-descent"))
    for example in page.examples:
        for numeral in (numeral for claim in example.claims for numeral in claim.numerals):
            assert numeral.digits[0] in numeral.span.of(page.document.text)
    assert all(name.startswith(f"{path}:") for name in page.names)
