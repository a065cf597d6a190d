"""Run Octave and Python versions of numerical code on the same inputs, and see where and why they part."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdbridge.api import assert_match as assert_match
    from gdbridge.api import check as check
    from gdbridge.api import check_notes as check_notes
    from gdbridge.api import compare as compare
    from gdbridge.errors import GdbridgeError as GdbridgeError
    from gdbridge.model.result import Report as Report
    from gdbridge.model.result import Result as Result

# Imported on first use, so that `import gdbridge` costs nothing.
_HOMES = {
    "assert_match": "api",
    "check": "api",
    "check_notes": "api",
    "compare": "api",
    "GdbridgeError": "errors",
    "Report": "model.result",
    "Result": "model.result",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'gdbridge' has no attribute {name!r}")
    return getattr(import_module(f"gdbridge.{_HOMES[name]}"), name)
