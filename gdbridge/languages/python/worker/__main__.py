"""Serve requests named on standard input until it closes.

This file is run by its path, in a Python that need not have gdbridge installed. It loads the package from where it
lies, without putting the folder around it on the path, since that folder may hold all of gdbridge's dependencies.
"""

import os
import sys

_HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != _HERE]


def load_package() -> None:
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("gdbridge", os.path.normpath(os.path.join(_HERE, "../../../__init__.py")))
    assert spec and spec.loader
    sys.modules["gdbridge"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["gdbridge"])


def main() -> None:
    from pathlib import Path

    from gdbridge.languages.python.worker.calls import answer
    from gdbridge.languages.python.worker.channel import channel

    pipes = channel()
    sys.dont_write_bytecode = True
    while True:
        answer(Path(os.fsdecode(pipes.receive())))
        pipes.send(b"gdbridge done")


load_package()
main()
