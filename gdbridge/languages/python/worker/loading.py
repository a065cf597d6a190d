"""Compiling and importing staged files, which hold syntax trees so that any version of Python can run them."""

from __future__ import annotations

import ast
import pickle
import platform
import sys
from collections.abc import Callable
from functools import lru_cache
from importlib import machinery
from types import CodeType
from typing import ClassVar

SUFFIX = ".staged"


class StagedLoader(machinery.SourcelessFileLoader):
    """The loader of staged modules."""

    rewriter: ClassVar[Callable[[], ast.NodeTransformer] | None] = None  # changes each tree before it is compiled

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.path, fullname, StagedLoader.rewriter)


@lru_cache(maxsize=256)
def _compiled(path: str, name: str, rewriter: Callable[[], ast.NodeTransformer] | None) -> CodeType:
    with open(path, "rb") as file:
        try:
            tree = pickle.load(file)
        except AttributeError:  # the ast module has no class for one of the nodes
            raise SyntaxError(f"the code has syntax that is too new for Python {platform.python_version()}") from None
    if rewriter:
        tree = ast.fix_missing_locations(rewriter().visit(tree))
    code: CodeType = compile(tree, name + SUFFIX, "exec", dont_inherit=True)
    return code


def allow_imports() -> None:
    """Let `import` find staged files, as well as the usual kinds, in the folders that join the path from now on."""
    hook = machinery.FileFinder.path_hook(
        (StagedLoader, [SUFFIX]),
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    sys.path_hooks.insert(0, hook)
