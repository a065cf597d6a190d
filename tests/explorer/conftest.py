import pytest

from browsing import chromium
from gdbridge.execution.session import Session
from gdbridge.explorer.editable_pair import open_editable
from gdbridge.explorer.server import Server
from gdbridge.explorer.simulator import Simulator
from gdbridge.options import Options


@pytest.fixture(scope="module")
def session():
    with Session() as opened:
        yield opened


@pytest.fixture(scope="module")
def simulate(session):
    return lambda *targets, **options: Simulator(open_editable(session, targets, Options(**options)))


@pytest.fixture(scope="module")
def simulator(simulate):
    return simulate()


@pytest.fixture(scope="module")
def server(simulator):
    with Server(simulator) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened
