"""Comparing code given as text, in processes that a whole test file shares."""

import textwrap

import pytest

from gdbridge.comparing.jobs import compare_files
from gdbridge.execution.session import Session
from gdbridge.model.result import Report
from gdbridge.options import Options


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Text that has `def` or `import` in it is Python."""

    def saved(text):
        suffix = ".py" if "def " in text or "import " in text else ".m"
        path = tmp_path_factory.mktemp("side") / f"work{suffix}"
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def compare(reference, candidate, inputs=None, **options):
        options = Options(inputs=inputs or {}, **options)
        return Report(tuple(compare_files(session, saved(reference), saved(candidate), options)))

    with Session() as session:
        yield compare
