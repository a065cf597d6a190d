"""What gdbridge must know of a Python. Another Python runs this text, and prints the same facts about itself."""

import importlib.util
import json
import os
import site
import sys
import sysconfig
from typing import Any


def facts() -> "dict[str, Any]":
    """Return the fields of an Interpreter, other than its executable. An empty `numpy` means that it has none."""
    site_folders = [site.getusersitepackages(), *site.getsitepackages()]
    is_managed = os.path.exists(os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED"))
    return {
        "version": ".".join(map(str, sys.version_info[:3])),
        "numpy": importlib.import_module("numpy").__version__ if importlib.util.find_spec("numpy") else "",
        "binary": os.path.realpath(sys.executable),
        "prefix": os.path.realpath(sys.prefix),
        "base_prefix": os.path.realpath(sys.base_prefix),
        "site_folders": os.pathsep.join(os.path.realpath(folder) for folder in sys.path if folder in site_folders),
        "has_pip": bool(importlib.util.find_spec("pip")),
        "is_managed": is_managed and sys.prefix == sys.base_prefix,
    }


if __name__ == "__main__":
    print("\n" + json.dumps(facts()))
