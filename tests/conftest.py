import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.serving import Server, free_port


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
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    programs, port = Path(initdb).resolve().parent, free_port()
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [programs / program, "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "askwhy", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
        yield f"postgresql://askwhy@127.0.0.1:{port}"
        run("pg_ctl", "-m", "immediate", "stop")
