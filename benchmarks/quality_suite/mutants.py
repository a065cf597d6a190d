"""Mechanical mutants: one small edit of one line of the course's code."""

import re
from collections.abc import Iterator

from gdbridge.languages.outline import Source

SWAPS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" (\.?)\* ", r" \1/ "),
    (r" (\.?)/ ", r" \1* "),
    (r" @ ", " * "),
    (r"\(-", "("),
    (r"<=", ">="),
    (r"\bmax", "min"),
    (r"\blog1p\b", "log"),
    (r"\bexp\b", "expm1"),
    (r"\bmean\b", "median"),
    (r"\bstd\b", "var"),
    (r"\b(np\.)?abs\b", ""),
    (r"\bk1\b", "k2"),
    (r"\bk[34]\b", "k1"),
    (r"\btheta_0\b", "theta_1"),
    (r"\btheta_1\b", "theta_0"),
    (r"\bslope_0\b", "slope_1"),
    (r"\bpenalised\b", "theta"),
    (r"\b(m|num_iters|num_steps|max_iters)\b(?! =)", r"(\1 - 1)"),
    (r"\b(m|num_iters|num_steps)\b(?! =)", r"(\1 + 1)"),
    (r"\b(alpha|h|lambda_?|y|z|mu|sigma|miss)\b(?! =)", r"(\1 * 1.001)"),
]
SLIGHT = ["({}) * (1 + 1e-6)", "({}) * (1 - 1e-8)"]


def mutants(source: Source) -> Iterator[tuple[str, str]]:
    """Each mutant's changed line, and its whole text."""
    lines = source.text.split("\n")
    for number in _code_lines(source):
        for line in dict.fromkeys(_mutated(lines[number], source.language)):
            yield (
                line.strip() or f"without {lines[number].strip()}",
                "\n".join([*lines[:number], line, *lines[number + 1 :]]),
            )


def _code_lines(source: Source) -> list[int]:
    start = source.text.rindex('"""') if source.language == "python" else 0
    lines = list(enumerate(source.text.split("\n")))[source.text.count("\n", 0, start) + 1 :]
    return [number for number, line in lines if not re.match(r"\s*(%|#|end$|return|raise|error|$)", line)]


def _mutated(line: str, language: str) -> Iterator[str]:
    for old, new in SWAPS:
        for match in re.finditer(old, line):
            yield line[: match.start()] + match.expand(new) + line[match.end() :]
    for match in re.finditer(r"(?<![\w.])\d+(?![\w.])", line):
        for change in (1, -1):
            yield f"{line[: match.start()]}{int(match[0]) + change}{line[match.end() :]}"
    if assignment := re.fullmatch(r"(\s*)(\S+(?: \+ 1[^=]*)?) = (.*?)(;?)", line):
        indent, target, value, end = assignment.groups()
        yield indent + "pass" * (language == "python") + f"  {'#' if language == 'python' else '%'} {target} is not set"
        yield from (f"{indent}{target} = {form.format(value)}{end}" for form in SLIGHT)
