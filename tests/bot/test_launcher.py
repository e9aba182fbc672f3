import asyncio
import shutil
import threading

import aiohttp
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.dialogue import Dialogue
from bot.launcher import environment, training
from bot.launcher.supervisor import text_for_rasa
from bot.settings import Settings


@settings(derandomize=True)
@given(st.sampled_from(["", "/", " \n/"]), st.text(), st.integers(1, 2_000))
def test_rasa_never_sees_a_command_or_a_long_text(start, text, repeats):
    seen = text_for_rasa(start + text * repeats)
    assert not seen.strip().startswith("/")
    assert len(seen) < 1_510
    assert len(seen) == len((start + text * repeats).strip()) or " … " in seen


def test_an_interrupted_build_is_redone_and_two_at_once_build_once(tmp_path, monkeypatch):
    builds, second_is_waiting = [], threading.Event()

    def build(folder):
        builds.append(folder)
        (folder / "bin").mkdir(parents=True, exist_ok=True)
        (folder / "bin/python").touch()
        if len(builds) == 1:
            raise KeyboardInterrupt
        assert second_is_waiting.wait(30)

    def ensure():
        environment.ensure_environment(tmp_path, lambda doing: "Waiting" in doing and second_is_waiting.set())

    monkeypatch.setattr(environment, "_build", build)
    with pytest.raises(KeyboardInterrupt):
        ensure()
    threads = [threading.Thread(target=ensure) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert len(builds) == 2


def test_without_python_3_10_it_says_what_to_install(tmp_path, monkeypatch):
    for name, value in {"PATH": "", "UV_PYTHON_DOWNLOADS": "never", "UV_PYTHON_INSTALL_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(environment.SetupFailed, match=r"pyenv install 3\.10"):
        environment.ensure_environment(tmp_path)


def test_the_model_is_trained_again_only_when_the_project_changes(tmp_path, monkeypatch):
    for name in ("config.yml", "domain.yml"):
        shutil.copy(Settings().project / name, tmp_path)
    (tmp_path / "data").mkdir()
    trained = []
    monkeypatch.setattr(training, "_train", lambda _, __, folder: trained.append((folder / "dialogue.tar.gz").touch()))

    def model():
        return training.ensure_model(Settings(project=tmp_path), environment.Environment(tmp_path / "cache/env"))

    first = model()
    assert model() == first
    (tmp_path / "data/more.yml").write_text("nlu: []")
    assert model() != first
    assert len(trained) == 2


def test_telemetry_is_off_and_askwhys_secrets_stay_out_of_rasa(tmp_path, monkeypatch):
    monkeypatch.setenv("RASA_TELEMETRY_ENABLED", "true")
    monkeypatch.setenv("ASKWHY_SLACK_BOT_TOKEN", "xoxb")
    variables = environment.Environment(tmp_path).variables()
    assert variables["RASA_TELEMETRY_ENABLED"] == "false"
    assert "xoxb" not in variables.values()


def test_rasa_and_the_webhook_are_on_loopback_and_refuse_strangers():
    async def knock():
        dialogue, urls = Dialogue(Settings()), []
        supervise = dialogue.rasa.supervise
        dialogue.rasa.supervise = lambda url: urls.append(url) or supervise(url)
        serving = asyncio.create_task(dialogue.serve())
        await asyncio.wait([serving, asyncio.create_task(dialogue.rasa.ready.wait())], return_when="FIRST_COMPLETED")
        for url in (urls[0], dialogue.rasa._url):
            assert url.startswith("http://127.0.0.1:")
            for headers in ({}, {"Authorization": "a guess"}):
                async with aiohttp.request("POST", url, json={}, headers=headers) as response:
                    assert response.status == 401
        serving.cancel()
        await asyncio.wait([serving])

    asyncio.run(knock())
