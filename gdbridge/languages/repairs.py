"""The porting mistakes, each with the edits that would undo it. A new one is one entry in REPAIRS."""

from dataclasses import dataclass

from gdbridge.languages.edits import Finder, either, keyword, nodes, pattern
from gdbridge.languages.outline import Language
from gdbridge.languages.python import rewrites


@dataclass(frozen=True)
class Repair:
    """A porting mistake, with a way to find the edits that would undo it in one language."""

    cause: str
    language: Language
    find: Finder
    message: str  # a sentence without its subject, which is the side's name
    broad: bool = False  # it finds places to edit in almost any code, so it is tried last


_GRAM = r"\(\s*(\w+)'\s*\*\s*\1\s*\)"
_MOMENT = r"(\()?\s*\1'\s*\*\s*(\w+)(?(2)\s*\))"
_SQUARES = "forms X'X, which squares the condition number and loses digits that the data holds."
_SINGLE = "computes in single precision, which keeps about 7 digits. Use double precision."
_STD = "divides the variance by {}, and the other side by {}. Octave's std uses m - 1; NumPy's uses m unless ddof=1."
_ORDER = "takes elements row by row where Octave goes column by column. Pass order='F'."
_BROADCAST = "combines a column with a row or a 1-D array, which silently makes a matrix. Give both one shape."
_INDEX = "is off by one in an index. Octave counts from 1 and includes a range's end; Python does neither."

REPAIRS = [
    Repair("std-normalisation", "python", keyword("std var nanstd", "ddof", "1"), _STD.format("m", "m - 1")),
    Repair("std-normalisation", "python", pattern(r"ddof\s*=\s*0", "ddof=1"), _STD.format("m", "m - 1")),
    Repair(
        "std-normalisation",
        "octave",
        pattern(r"\b(std|var)\(((?:[^(),]|\([^()]*\))+),\s*1\b", r"\1(\2, 0"),
        _STD.format("m", "m - 1"),
    ),
    Repair(
        "reduction-axis",
        "python",
        keyword("sum mean median std var max min prod cumsum", "axis", "0"),
        "reduces a whole matrix to one number where Octave works down each column. Pass axis=0.",
    ),
    Repair(
        "early-return",
        "python",
        nodes(rewrites.return_after_loop),
        "returns from inside its loop, after the first pass. Indent the return as the loop's own first line is.",
    ),
    Repair("power-operator", "python", pattern(r"\^", "**"), "uses ^, which in Python is no power. Write **."),
    Repair("reshape-order", "python", keyword("reshape ravel flatten", "order", "'F'"), _ORDER),
    Repair(
        "round-half",
        "python",
        nodes(rewrites.round_away),
        "rounds halves to the even neighbour, where Octave rounds them away from zero.",
    ),
    Repair(
        "integer-division",
        "python",
        rewrites.true_division,
        "is Python 2, where / on two integers drops the fraction: 1/m is 0. Write 1.0/m.",
    ),
    Repair("integer-division", "python", pattern("//", "/"), "divides with //, which drops the fraction. Use /."),
    Repair(
        "integer-division",
        "octave",
        pattern(r"\bidivide\(", "rdivide("),
        "divides with idivide, which drops the fraction. Use ./ instead.",
    ),
    Repair(
        "integer-truncation",
        "python",
        either(
            keyword("array asarray matrix full zeros_like ones_like empty_like arange", "dtype", "float"),
            pattern(
                r"""(dtype\s*=\s*|astype\(|,\s*(?=\S+\)))['"]?(?:np\.)?int(?:8|16|32|64|_)?\b(?!\()['"]?""", r"\1float"
            ),
        ),
        "stores fractions in an integer array, which cuts them off. Make the array with dtype=float.",
    ),
    Repair(
        "integer-truncation",
        "octave",
        pattern(r"\bu?int(?:8|16|32|64)\b", "double"),
        "computes with an integer type, which rounds every result. Use double.",
    ),
    Repair("single-precision", "python", pattern(r"\b(?:float32|float16|single)\b", "float64"), _SINGLE),
    Repair("single-precision", "octave", pattern(r"\bsingle\b", "double"), _SINGLE),
    Repair("ill-conditioned", "python", rewrites.least_squares, f"{_SQUARES} Use np.linalg.lstsq."),
    Repair(
        "ill-conditioned",
        "octave",
        either(
            pattern(rf"(?:\bp?inv\s*{_GRAM}\s*\*)\s*{_MOMENT}", r"\1 \\ \3"),
            pattern(rf"(?<!\w){_GRAM}\s*(?:\\|\^\s*\(?-1\)?\s*\*)\s*{_MOMENT}", r"\1 \\ \3"),
            pattern(r"(?<==)\s*(\w+)'\s*\*\s*\1(\s*;\s*\w+\s*=\s*)\1'\s*\*\s*(\w+)(?=;[^;]*\\)", r" \1\2\3"),
        ),
        f"{_SQUARES} Use X \\ y.",
    ),
    Repair(
        "matrix-product",
        "python",
        either(pattern(r"(?<![*(,])\*(?![*=])", "@"), nodes(rewrites.matrix_power)),
        "multiplies element by element where a matrix product is meant. Octave's * is NumPy's @.",
        broad=True,
    ),
    Repair(
        "matrix-product",
        "python",
        either(
            pattern(r"(?<=\S)( *)@", r"\1*"),
            pattern(r"\bnp\.(dot|matmul)\(", "np.multiply("),
            pattern(r"(?<!np)\.dot\(", " * ("),
        ),
        "takes a matrix product where an elementwise one is meant. Octave's .* is NumPy's *.",
        broad=True,
    ),
    Repair(
        "matrix-product",
        "octave",
        pattern(r"(?<![.*])([*^])(?![*=])", r".\1"),
        "uses a matrix operator where an elementwise one is meant. Put a dot before it.",
        broad=True,
    ),
    Repair(
        "matrix-product",
        "octave",
        pattern(r"\.\*", "*"),
        "multiplies element by element where a matrix product is meant. Use *.",
        broad=True,
    ),
    Repair(
        "broadcast",
        "python",
        pattern(r"\[:,\s*(?:None|np\.newaxis)\]|\.reshape\(\(?(?:-1|\w+),\s*1\)?\)", ""),
        _BROADCAST,
        broad=True,
    ),
    Repair("broadcast", "python", nodes(rewrites.flatten_operands), _BROADCAST, broad=True),
    Repair(
        "broadcast",
        "octave",
        pattern(r"((?:[-+]|\.[*/])\s*[A-Za-z]\w*)'?(?=\s*(?:[-+);,\n]))", r"\1(:)", r"\1(:)'"),
        _BROADCAST,
        broad=True,
    ),
    Repair("std-normalisation", "python", pattern(r"ddof\s*=\s*1", "ddof=0"), _STD.format("m - 1", "m"), broad=True),
    Repair("index-base", "python", nodes(rewrites.shift_index), _INDEX, broad=True),
    Repair(
        "index-base",
        "octave",
        either(pattern(r"(?<==)(\s*)[02]\s*:", r"\g<1>1:"), pattern(r"(:\s*\w+)\s*-\s*1\b", r"\1")),
        _INDEX,
        broad=True,
    ),
]
