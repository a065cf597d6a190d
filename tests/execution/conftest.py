import os
import venv
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def make_environment():
    """Makes a real virtual environment with no pip, which holds our NumPy and the given modules."""

    def make(folder, numpy=True, **modules):
        venv.create(folder, symlinks=True)
        (packages,) = folder.glob("lib/*/site-packages")
        for part in Path(np.__file__).parent.parent.glob("numpy*") if numpy else ():
            (packages / part.name).symlink_to(part)
        for name, text in modules.items():
            (packages / f"{name}.py").write_text(text)
        return folder

    return make


@pytest.fixture(
    scope="session", params=["venv", *filter(None, os.getenv("GDBRIDGE_TEST_PYTHONS", "").split(os.pathsep))]
)
def python(request, make_environment, tmp_path_factory):
    """An environment that is not ours, and each further one that GDBRIDGE_TEST_PYTHONS lists."""
    return make_environment(tmp_path_factory.mktemp("other")) if request.param == "venv" else request.param


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV"):
        monkeypatch.delenv(name, raising=False)
