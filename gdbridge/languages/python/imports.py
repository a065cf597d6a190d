"""Finding the modules that Python code imports from the folders around it."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from gdbridge.languages.library import Library
from gdbridge.languages.outline import Source
from gdbridge.languages.python.parse import module_of, nodes_in


def modules_imported(source: Source, home: Path, library: Library | None) -> Iterator[tuple[str, Path]]:
    """Yield the name and the file of each such module."""
    added = re.findall(r"""path\.(?:append|insert)\b[^'"\n]*['"]([^'"\n]+)""", source.text)
    folders = [source.path.parent, home, *(home / name for name in added)]
    modules = set()
    for node in nodes_in(module_of(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = getattr(node, "module", None)
            modules |= {f"{base}.{alias.name}" if base else alias.name for alias in node.names} | {base or ""}
    for name in sorted(modules - {""}):
        stem = name.replace(".", "/")
        # The last is for `from ex1.cost import cost`, run from the folder above.
        options = [f"{stem}.py", f"{stem}/__init__.py", *[f"../{stem}.py"] * ("." in name)]
        paths = (folder / option for folder in folders for option in options)
        # The listing tells Cost.py from cost.py, even where the disk does not.
        path = next((p for p in paths if os.path.isfile(p) and p.name in os.listdir(p.parent)), None)
        if path := path or (library and library.find(name, source)):
            yield name, path
