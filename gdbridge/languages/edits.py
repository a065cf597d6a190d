"""Making a repair's edits in a piece of source, with its lines left where they were as far as that can be done."""

import ast
import re
from collections.abc import Sequence

from gdbridge.languages.outline import Edit, Source, applied
from gdbridge.languages.python.parse import module_of
from gdbridge.languages.python.terms import span

# The imports that a replacement may need, by the text that shows the need.
_IMPORTS = {
    "np.": "import numpy as np",
    "PchipInterpolator(": "from scipy.interpolate import PchipInterpolator",
    "deepcopy(": "from copy import deepcopy",
}


def edited_text(source: Source, edits: Sequence[Edit]) -> str:
    """Return the text with the edits made and the imports that they need. Of two that clash, the inner is made."""
    changes = [_trimmed(source.text, _with_its_lines(source, edit)) for edit in edits]
    inner = [e for e in changes if not any(e.start < o.end and o.start < e.end and _is_in(o, e) for o in changes)]
    return applied(source.text, [*inner, *(_imports(source, edits) if source.language == "python" else ())])


def _is_in(inner: Edit, outer: Edit) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _with_its_lines(source: Source, edit: Edit) -> Edit:
    """Return the edit with any line breaks that it drops put back before its last parenthesis."""
    lost = source.text.count("\n", edit.start, edit.end) - edit.text.count("\n")
    head, bracket, tail = edit.text.rpartition(")")
    breaks = ("\n" if source.language == "python" else " ...\n") * lost
    return edit._replace(text=head + breaks + bracket + tail) if bracket else edit


def _trimmed(text: str, edit: Edit) -> Edit:
    """Return the edit without what it leaves as it was, so that one inside it can be made too."""
    old = text[edit.start : edit.end]
    head = _shared_length(old, edit.text)
    tail = _shared_length(old[head:][::-1], edit.text[head:][::-1])
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])


def _shared_length(one: str, other: str) -> int:
    """Return the length of the start that two texts have in common."""
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _imports(source: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits that import what these need. They go on the line of an import, if one comes early enough."""
    needed = [
        line
        for sign, line in _IMPORTS.items()
        if any(sign in edit.text for edit in edits) and not re.search(rf"^{line}\b", source.text, re.MULTILINE)
    ]
    imports = [node for node in module_of(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    futures = [node for node in imports if getattr(node, "module", "") == "__future__"]  # they must stay first
    for node in futures[-1:] or imports[:1]:
        if (end := span(source, node)[1]) <= min(edit.start for edit in edits):
            return [Edit(end, end, f"; {line}") for line in needed]
    return [Edit(0, 0, f"{line}\n") for line in needed]
