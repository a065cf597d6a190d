"""Each table is right as given, and is caught and mended byte for byte once a value is changed."""

import pytest

from support import edited


def pipes(*rows):
    return "\n".join([f"| {rows[0]} |", "|---" * (rows[0].count("|") + 1) + "|", *(f"| {row} |" for row in rows[1:])])


LATEX = r"""\begin{table}[h]
  \centering
  \caption{With $\alpha = 0.1$}
  \begin{tabular}{@{}r|p{2cm}cc@{}}
    \toprule
    & \multicolumn{2}{c}{Parameters} & \\ \cmidrule(lr){2-3}
    $k$ & $\theta_0^{(k)}$ & $\theta_{1}^{(k)}$ & $J(\theta^{(k)})$ \\ \midrule
    0 & 0 & 0 & \num{4.3333} \\  % was 4.5
    \vdots & \vdots & \vdots & \vdots \\
    2 & \cellcolor{gray!20}$0.4700$ & \textbf{0.6456} & $1.47 \times 10^{0}$ \\[2pt]
    \bottomrule
  \end{tabular}
\end{table}"""

HTML = """<table class="steps">
  <thead><tr><th rowspan="2">Step</th><th colspan=2>Parameters</th><th rowspan="2"><i>J</i>(&theta;)</th></tr>
  <tr><th>&theta;<sub>0</sub></th><th>&theta;<sub>1</sub></th></tr></thead>
  <tr><td>1<td>0.2667<td>&nbsp;<td>2.5231
  <tr><td>2</td><td style="width: 20px">0.4700</td><td><b>0.6456</b></td><td>1.4741</td></tr>
</table>"""

TABLES = {
    "dollars": (pipes(r"$k$ | $\theta_0$ | $\theta_1$ | $J(\theta)$", "2 | 0.4700 | 0.6456 | 1.4741"), 3),
    "unicode": (pipes("Step | θ₀ | θ₁ | J(θ₀, θ₁)", "2 | 0.4700 | 0.6456 | 1.4741"), 3),
    "any order": (pipes("cost | theta1 | Iteration | `theta0`", "1.4741 | 0.6456 | 2 | 0.47"), 3),
    "words": (pipes("Iteration k | Intercept | Slope (θ₁) | Cost J(θ)", "2 | 0.4700 | 0.6456 | 1.4741"), 3),
    "octave's index": (pipes("iter | theta(1) | theta(2)", "2 | 0.4700 | 0.6456"), 2),
    "python's index": (pipes("epoch | w[0] | w[1] | loss", "2 | 0.4700 | 0.6456 | 1.4741"), 3),
    "subscripts from 1": (pipes(r"n | \(\theta_1\) | \(\theta_2\)", "2 | 0.4700 | 0.6456"), 2),
    "a history": (pipes("k | θ₁ | J_history", "2 | 0.6456 | 1.4741"), 2),
    "one subscript": (pipes("k | θ_1", "2 | 0.6456"), 1),
    "bold": (pipes("**k** | **θ₀** | *θ₁* | _J_", "**2** | __0.4700__ | **0.6456** | *1.4741*"), 3),
    "skipped rows": (pipes("k | θ₁", "0 | 0", "… | …", "2 | 0.6456", "⋮ | ⋮", "1,000 | 1.5000"), 3),
    "blanks": (pipes("k | θ₀ | θ₁ | J", r"0 |  | ? | \_\_\_", "1 | — | ____ |", "2 | | 0.6456 | "), 1),
    "vectors": (pipes("k | θ | J", "0 | (0,0) | 13/3", "2 | $[0.4700, 0.6456]^T$ | ≈ 1.47"), 6),
    "margin": (pipes("k | θ₁ | J", "2 | 0.6456 | 1.46 ± 0.02"), 2),
    "remarks": (pipes("k | θ₁ | Comment", "0 (start) | 0 | flat", "2 | 0.6456 | closer"), 2),
    "sideways": (pipes("k | 0 | 1 | 2", "θ₀ | 0 | 0.2667 | 0.4700", "θ₁ | 0 | 0.3667 | 0.6456"), 6),
    "names and values": (pipes("Quantity | Value", "θ₁ | 0.6456", "J | 1.4741"), 2),
    "inputs in rows": (pipes("α | θ₁", "0.1 | 0.6456", "0.5 | 1.4722"), 2),
    "no outer pipes": ("k | θ₁\n--|--:\n2 | 0.6456", 1),
    "quoted": ("> | k | θ₁ |\n> |---|---|\n> | 2 | 0.6456 |", 1),
    "after a heading": ("## Steps\n\nHere they are:\n\n" + pipes("k | θ₁", "2 | 0.6456"), 1),
    "tabs": ("PageTable 1\nk\ttheta0\ttheta1\tJ\n1\n2\t0.4700\t0.6456\t1.4741\nThe end.", 3),
    "aligned": ("k   theta(1)  theta(2)\n--  --------  --------\n2   0.4700    0.6456", 2),
    "in a code block": ("```\nk theta0 theta1\n2 0.4700 0.6456\n```", 2),
    "after a lead-in": ("Starting from θ = (0, 0), we get:\n\n" + pipes("k | θ₁", "2 | 0.6456"), 3),
    "dots": (pipes("k | θ₁", "1 | 0.366...", "2 | 0.6456"), 2),
    "tabs, broken up": ("k\ttheta1\n0\t0\n\n1\t0.3667\nand then\n2\t0.6456\n\nday\troom\n1\t12", 3),
    "pipes, broken up": (pipes("k | θ₁", "1 | 0.3667") + "\n\n| 2 | 0.6456 |", 2),
    "html with a marked section": (edited(HTML, "</thead>", "</thead><![odd]>"), 5),
    "html": (HTML, 5),
    "latex": (LATEX, 6),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_as_authors_write_it(kind, tied, check):
    text, count = TABLES[kind]
    name = "page.tex" if kind == "latex" else "page.md"
    path = tied(text, name=name)
    right = path.read_bytes()
    report = check(path)
    assert (report.verdict, sum(r.extra["checked"] for r in report.results)) == ("match", count), report.results

    tied(edited(text, "0.6456", "0.7123"), name=name)
    line = right[: right.index(b"0.6456")].count(b"\n") + 1
    (stale,) = [stale for result in check(path).results for stale in result.extra["stale"]]
    assert (stale["line"], stale["printed"], stale["right"]) == (line, "0.7123", "0.6456")

    assert check(path, update=True).verdict == "match"
    assert path.read_bytes() == right


@pytest.mark.parametrize(
    ("stale", "right"),
    [
        ("2 | 0,4700 | 0,7123 | 1,474", "2 | 0,4700 | 0,6456 | 1,474"),
        ("2 | $0{,}5700$ | $0{,}6456$ | $1{,}47$", "2 | $0{,}4700$ | $0{,}6456$ | $1{,}47$"),
        ("2 | $-$0.47 | 7.46e-01 | 2.5×10⁻¹", "2 | $$0.47 | 6.46e-01 | 1.5×10⁰"),
        ("2 | .57 | −0.65 | 1.30 +/- 0.02", "2 | .47 | 0.65 | 1.47 +/- 0.02"),
    ],
)
def test_numbers_keep_their_format(stale, right, tied, check):
    path = tied(pipes("k | θ₀ | θ₁ | J", stale))
    assert check(path).verdict == "differ"
    check(path, update=True)
    assert f"| {right} |" in path.read_text(encoding="utf-8")
    assert check(path).verdict == "match"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (pipes("k | θ₀ | wobble", "2 | 0.4700 | 9.1"), "the column 'wobble' is none of"),
        (pipes(r"k | θ₀ | $\Delta J$", "2 | 0.4700 | 1.4741"), "the column 'Delta J' is none of"),
        (pipes("k | θ₀ | change in J", "2 | 0.4700 | 1.4741"), "'change in J' is none of"),
        (pipes("k | θ₀ | θ₅", "2 | 0.4700 | 1"), "theta has no element 5"),
        (pipes("k | θ₀ | J", "2 | 0.4700 | 1.47x1"), "line 4: '1.47x1' is not a number"),
        (pipes("k | θ₀ | J", "2 | 0.4700 | < 1.5"), "is not a number"),
        (pipes("k | θ", "2 | 0.4700"), "theta has 2"),
        (pipes("k | J", "2 | 1,474"), "may mark decimals or thousands"),
        (pipes("k | J", "1 | 2.5231", "1.5 | 2.0"), "the row's step is '1.5'"),
        (pipes("θ₀ | J", "0.2667 | 2.5231", "0.4700 | 1.4741"), "no column gives each row's step"),
        (pipes("k | θ₀ | θ₁", "0 | 0 | 0", "k | θ₁ | θ₀", "0 | 0 | 0"), "the headers change"),
        (pipes("a | b", "1 | 2"), "no column of the table below"),
        ("Only words.", "followed by no table"),
    ],
)
def test_what_cannot_be_read_is_an_error_and_is_left_alone(table, words, tied, check):
    path = tied(table)
    before = path.read_bytes()
    report = check(path, update=True)
    assert report.verdict == "error"
    assert words in report.results[0].message
    assert path.read_bytes() == before


def test_columns_can_be_named_or_left_out(tied, check):
    table = pipes("Schritt | Achse | Norm | Kosten", "2 | 0.4700 | 77.7 | 1.4741")
    report = check(tied(table, "gradient-descent columns=k,theta_0,-,J"))
    assert (report.verdict, report.results[0].extra["checked"]) == ("match", 2)
    assert "has 4 columns" in check(tied(table, "gradient-descent columns=k,J")).results[0].message


@pytest.mark.parametrize(
    ("words", "table"),
    [
        ("gradient-descent alpha=0.5 theta=[1; 1]", pipes("k | θ₀ | θ₁", "1 | 1.3333 | 1.5000")),
        ("line-descent", pipes("k | θ₀ | θ₁ | J", "2 | 0.4700 | 0.6456 | 1.4741")),
        ("normal-equation", pipes("θ₀ | θ₁ | J", "1.1667 | 1.5000 | 0.0278")),
        ("newton", pipes("n | $x_n$ | $x_{n+1}$", "0 | 1 | 1.5", "1 | 1.5 | 1.416667")),
        ('newton f="@(x) x.^2 - 9" df=@(x) 2*x x=1', pipes("k | x", "1 | 5.0000", "2 | 3.4000")),
        ("rk4 oscillator", pipes("step | y₁ | y₂", "10 | 0.5403 | −0.8415")),
        ("logistic-cost", pipes(r"J | $\nabla J$", "0.6931 | (0, -0.25)")),
    ],
)
def test_other_cases_and_inputs(words, table, tied, check):
    report = check(tied(table, words))
    assert report.verdict == "match", report.results[0].message


def test_data_is_found_beside_the_notes(tied, write, check):
    write("sub/points.csv", "0,2\n1,4\n2,6\n")
    path = tied(pipes("θ₀ | θ₁", "2.0000 | 2.0000"), "normal-equation data=points.csv", "sub/page.md")
    assert check(path).verdict == "match"


def test_a_row_past_a_stated_count_is_stale(tied, check):
    report = check(tied(pipes("k | J", "1 | 2.5231", "2 | 1.4741"), "gradient-descent num_iters=1"), update=True)
    assert report.verdict == "differ"
    assert "the code gives steps 0 to 1" in report.results[0].message


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("gradient-decent", "Did you mean gradient-descent?"),
        ("gradient-descent two-points", "has no case two-points"),
        ("gradient-descent alfa=2", "There is no input named alfa"),
        ("", "Write it as"),
    ],
)
def test_a_wrong_directive_names_its_line(words, says, tied, check):
    (result,) = check(tied(pipes("k | J", "2 | 1.4741"), words)).results
    assert result.verdict == "error"
    assert "page.md, line " in result.message
    assert says in result.message
