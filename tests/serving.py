"""A real `askwhy` process, and a client for its HTTP API."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

_SECONDS_TO_START = 900  # a first run installs Rasa, trains it and downloads models


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return result


def environment(home, **settings):
    """Without the settings of whoever runs the tests, but with their cache."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith("ASKWHY_") or name == "ASKWHY_CACHE"
    }
    return kept | {"ASKWHY_HOME": str(home)} | settings


def askwhy(*args, home, env=None, **options):
    command = [sys.executable, "-m", "bot", *map(str, args)]
    variables = environment(home, **(env or {}))
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=_SECONDS_TO_START, **options)


def processes():
    """Each as its id, its parent's id, its state and its command."""
    listing = subprocess.run(["ps", "-axww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, text=True).stdout
    return [
        (int(id), int(parent), *rest) for id, parent, *rest in (line.split(None, 3) for line in listing.splitlines())
    ]


class PostgreSQL:
    """A server of its own on loopback."""

    INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)

    def __enter__(self):
        self._folder, self._port = tempfile.mkdtemp(), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self.url = f"postgresql://askwhy@127.0.0.1:{self._port}"
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "askwhy", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self._run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F", "start")
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "-m", "immediate", "stop")
        shutil.rmtree(self._folder)

    def crash_and_restart(self):
        self._run("pg_ctl", "-w", "-l", "log", "-m", "immediate", "restart")

    def _run(self, program, *args):
        command = [Path(self.INITDB).resolve().parent / program, "-D", f"{self._folder}/data", *args]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


class Response(NamedTuple):
    status: int
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, folder, args, env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.home, self.log = folder / "home", folder / "log"
        self.args, self.env = args, env

    def start(self, ready=True):
        command = [sys.executable, "-m", "bot", "serve", "--port", str(self.port), *map(str, self.args)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, env=environment(self.home, **self.env), stdout=log, stderr=log)
        return self.wait(ready)

    def wait(self, ready=True):
        def is_up():
            assert self.process.poll() is None, self.log.read_text()
            with suppress(ConnectionError):
                return self.request("GET", "/healthz").status == 200 or not ready

        eventually(is_up, _SECONDS_TO_START)
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def descendants(self, marked=""):
        """The ids of the processes that it started, and that they did, whose command has `marked` in it."""
        listed, family = processes(), {self.process.pid}
        while more := {id for id, parent, *_ in listed if parent in family} - family:
            family |= more
        return [id for id, parent, _, command in listed if parent in family and marked in command]

    def open(self, method, path, body=None, headers=None):
        """`body` is sent as JSON, unless it is bytes."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_SECONDS_TO_START)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(
            method, path, data, {"Content-Type": "application/json", "Connection": "close"} | (headers or {})
        )
        return connection.getresponse()

    def request(self, method, path, body=None, headers=None):
        with self.open(method, path, body, headers) as response:
            return Response(response.status, response.headers, response.read())

    def conversation(self, task=None):
        response = self.request("POST", "/api/conversations", {"task": task} if task else {})
        assert response.status == 200, response.body
        return Conversation(self, response.json()["id"], response.json()["token"])


class Conversation:
    def __init__(self, server, id, token):
        self.server, self.id, self.token = server, id, token
        self._path, self._headers = f"/api/conversations/{id}", {"Authorization": f"Bearer {token}"}

    def request(self, method, path="", body=None):
        return self.server.request(method, self._path + path, body, self._headers)

    def send(self, **body):
        response = self.request("POST", "/turns", body)
        assert response.status in (200, 202), response.body
        return response.json()

    def say(self, text):
        return self.send(text=text)

    def upload(self, data):
        return self.request("POST", "/photos", data)

    def show(self, data, text=""):
        return self.send(text=text, intent="new_input", entities=self.upload(data).json())

    def click(self, button):
        return self.send(text=button["label"], intent=button["intent"], entities=button["entities"])

    def turns(self):
        return self.request("GET").json()["turns"]

    def follow(self, number):
        with self.server.open("GET", f"{self._path}/turns/{number}/events", headers=self._headers) as stream:
            yield from map(json.loads, stream)
