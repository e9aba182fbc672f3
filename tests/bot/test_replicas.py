"""Two servers on one PostgreSQL, the second with its model on a local Ray."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.serving import Conversation, eventually, processes

SLOW = "The awful film moved slowly to its end."
TASK = Path(__file__).parent / "gated/task.yml"


@pytest.fixture(scope="module")
def pair(serve, new_postgresql_database, tmp_path_factory):
    env = {"ASKWHY_DATABASE": new_postgresql_database(), "GATE": str(tmp_path_factory.mktemp("gate") / "open")}
    servers = [serve("--task", TASK, env=env | extra, ready=False) for extra in ({}, {"ASKWHY_RAY_ADDRESS": "local"})]
    yield [server.wait() for server in servers]
    Path(env["GATE"]).touch()
    for server in servers:
        server.stop()


@pytest.fixture
def both(pair):
    """One conversation, through each server; and the gate that lets slow texts go."""
    here, gate = pair[0].conversation(), Path(pair[0].env["GATE"])
    gate.unlink(missing_ok=True)
    yield here, Conversation(pair[1], here.id, here.token), gate
    gate.touch()


def test_any_server_takes_any_turn_and_they_stay_in_order(both):
    here, there, gate = both
    here.send(text=SLOW, key="k", wait=False)
    assert there.send(text=SLOW, key="k", wait=False)["id"] == 1
    there.send(text="why?", wait=False)
    here.send(text="what if I replace awful with lovely?", wait=False)
    assert not any(turn["status"] == "done" for turn in there.turns())
    gate.touch()
    *_, last = there.follow(3)
    assert last["turn"]["edit"]["prediction"]["label"] == "kind"
    assert here.turns() == there.turns()
    assert here.turns()[1]["input"] == {"text": SLOW}


def test_a_turn_is_cancelled_through_the_other_server(both):
    here, there, _ = both
    here.send(text=SLOW, wait=False)
    there.send(text="why?", wait=False)
    here.request("POST", "/turns/2/cancel")
    assert list(here.follow(2))[-1]["turn"]["status"] == "cancelled"


def test_ray_listens_on_loopback_and_a_turn_outlives_its_replica(pair, both):
    _, there, gate = both
    ours = pair[1].descendants()
    listening = subprocess.run(["ss", "-Hltnp"], capture_output=True, text=True, check=True).stdout.splitlines()
    addresses = [line.split()[3] for line in listening if any(f"pid={id}," in line for id in ours)]
    assert len(addresses) > 3 and all("127.0.0.1" in address or "[::1]" in address for address in addresses), addresses
    there.send(text=SLOW, wait=False)
    next(line for line in there.follow(1) if line.get("turn", {}).get("status") == "running")
    os.kill(pair[1].descendants("Replica")[0], signal.SIGKILL)
    gate.touch()
    assert list(there.follow(1))[-1]["turn"]["prediction"]["label"] == "rude"
    assert "secret" not in str(there.send(input={"text": "This will explode."})) + pair[1].log.read_text()


def test_a_dead_servers_turn_fails_once_and_the_conversation_goes_on(pair, both):
    here, there, _ = both
    here.say("The soup was awful today.")
    here.send(text=SLOW, wait=False)
    pair[0].kill()
    assert there.say("why?")["input"] == {"text": "The soup was awful today."}
    assert [turn["status"] for turn in there.turns()] == ["done", "failed", "done"]


def test_a_local_ray_ends_with_its_server(pair):
    ours = set(pair[1].descendants())
    assert pair[1].stop() == 0
    eventually(lambda: not any(id in ours and "Z" not in state for id, _, state, _ in processes()))
