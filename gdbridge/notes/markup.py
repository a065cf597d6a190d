"""Removing Markdown, LaTeX and HTML decoration from text."""

import html
import re
import unicodedata

from gdbridge.notes.document import spaces

_DECORATION = re.compile(
    r"""
      (?P<kept>\\\\)
    | \\(?:cellcolor|rowcolor|textcolor|color|hspace|vspace|[hv]?phantom|rule|cline|cmidrule|label|ref|eqref|cite
          |footnote|tag|multicolumn|multirow|begin|end)\b\*?
        (?:\([lr]+\))?(?:\[[^\]\n]{0,40}\])?\{[^{}\n]{0,200}\}(?:\{[^{}\n]{0,20}\}(?=\{)|\{[\d.]+[a-z]{2}\})?
    | \\(?:text(?:bf|it|rm|tt|sf)?|math(?:bf|it|rm|tt|sf)|boldsymbol|bm|bf|bfseries|it|emph|underline|boxed|fbox|mbox
          |num|hat|vec|left|right|[bB]ig[lr]?|displaystyle|q?quad|hline|(?:top|mid|bottom)rule|addlinespace|item
          |end(?:first)?head|operatorname)(?![a-zA-Z])
    | \\[()\[\]!;: ] | \\,(?!\d{3}(?!\d)) | (?<!\d)\\,
    | </?(?!su[bp]\b)[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,500})?/?>
    | \[\^\w{1,20}\] | &(?:nbsp|thinsp|ensp|emsp|\#160); | [$`~\u00a0\u200b\ufeff] | \*\*+ | __+
    | (?<![\w)}^])[*_](?=[\d$\\θ-]|[a-zA-Z]+[*_]) | (?<=[\w$)])[*_](?=[\s|,.;&]|$)(?!\s+[\d(])
    """,
    re.VERBOSE,
)
_GREEK = {"θ": "theta", "ϑ": "theta", "α": "alpha", "β": "beta", "λ": "lambda", "μ": "mu", "σ": "sigma", "η": "eta"}
_SUBSCRIPTS = re.compile("[₀-₉₊₋ₖₙᵢₜ]+")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁽⁾ᵏⁿⁱ]+")


def undecorated(text: str) -> str:
    """Return the text with spaces in place of its decoration, so that offsets are kept."""
    return _DECORATION.sub(lambda match: match["kept"] or spaces(match.group()), text)


def spelled(label: str) -> str:
    """Return an undecorated label in plain letters: `\\theta_{0}`, θ₀ and θ<sub>0</sub> all give theta_0."""
    label = html.unescape(label).replace("<sub>", "_").replace("<sup>", "^").replace("\\_", "_")
    label = _SUPERSCRIPTS.sub(r"^\g<0>", _SUBSCRIPTS.sub(r"_\g<0>", label))
    label = unicodedata.normalize("NFKC", label).translate(str.maketrans(_GREEK)).replace("−", "-")
    label = re.sub(r"(?:\\nabla|∇)(?:_\{?\s*\\?theta\}?)?\s*\{?J\b", "grad", label)
    label = re.sub(r"</su[bp]>|[{}\\\"\u0302]", "", label.replace("\\vartheta", "theta"))
    return " ".join(re.sub(r" ?([_^+,]) ?", r"\1", " ".join(label.split())).split())
