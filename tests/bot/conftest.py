import secrets
from pathlib import Path

import psycopg
import pytest

from bot.settings import Settings
from bot.store.database import Database
from tests.bot.slack_stand_in import SlackStandIn


@pytest.fixture(scope="session")
def new_postgresql_database(postgresql):
    def create():
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{postgresql}/{name}"

    return create


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    url = request.getfixturevalue("new_postgresql_database")() if request.param == "postgresql" else None
    opened = Database.open(Settings(home=tmp_path, database=url))
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def stand_in():
    with SlackStandIn() as slack:
        yield slack


@pytest.fixture(scope="session")
def gated(serve, stand_in, tmp_path_factory):
    """A server with a user's own task, connected to the Slack stand-in both ways. Tests may restart it."""
    gate = tmp_path_factory.mktemp("gate") / "open"
    running = serve("--task", Path(__file__).parent / "gated/task.yml", env=stand_in.settings | {"GATE": str(gate)})
    running.gate, stand_in.events_url = gate, f"{running.url}/slack/events"
    return running


@pytest.fixture
def gate(gated):
    """Texts with "slowly" in them wait until `gate.touch()`."""
    gated.gate.unlink(missing_ok=True)
    yield gated.gate
    gated.gate.touch()
