import pytest

from gdbridge.execution.session import Session
from gdbridge.notes.job import check_notes
from gdbridge.options import Options


@pytest.fixture(scope="module")
def session():
    with Session() as opened:
        yield opened


@pytest.fixture
def check(session):
    """Checks files, with one Octave for a whole module."""

    def check_files(*paths, update=False, fill=False, columns=(), **options):
        return check_notes(session, paths, Options(**options), update=update, fill=fill, columns=columns)

    return check_files


@pytest.fixture
def tied(write):
    """Writes a page whose text stands under a directive."""

    def write_page(text, words="gradient-descent three-points", name="page.md"):
        comment = f"% gdbridge: {words}" if name.endswith(".tex") else f"<!-- gdbridge: {words} -->"
        return write(name, f"{comment}\n{text}\n".encode())

    return write_page
