import os

import pytest

from tests.serving import PostgreSQL, Server, free_port


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """Starts `askwhy serve ARGS` in a home of its own. With `ready=False` it returns once the page is up."""
    started = []

    def start(*args, env=None, ready=True):
        started.append(Server(tmp_path_factory.mktemp("server"), args, env or {}))
        return started[-1].start(ready)

    yield start
    for running in started:
        running.stop()


@pytest.fixture(scope="session")
def server(serve):
    """The default server, shared by the whole run. A page on `other_origin` may embed it."""
    other_origin = f"http://127.0.0.1:{free_port()}"
    running = serve(env={"ASKWHY_ALLOWED_ORIGINS": other_origin, "ASKWHY_ADMIN_TOKEN": "an-admin-token-for-tests"})
    running.other_origin = other_origin
    return running


@pytest.fixture(scope="session")
def postgresql():
    """The address of a PostgreSQL server of this run's own."""
    if PostgreSQL.INITDB is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with PostgreSQL() as running:
        yield running.url
