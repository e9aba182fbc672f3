"""Many threads on one device."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from explainers import Control, Explainer
from explainers.errors import TooLarge
from explainers.models import loading, scheduling
from explainers.models.batching import Merger, Sharer, in_batches
from explainers.models.residence import Residence
from explainers.models.scheduling import job, lane
from tests.serving import eventually

TEXTS = [f"The {thing} was {word}." for thing in ("plot", "whole second half") for word in ("dull", "a real delight")]


def test_answers_given_together_are_those_given_alone(nli):
    rows = [{"premise": "A film was shown to a small crowd." * (n + 1), "hypothesis": t} for n, t in enumerate(TEXTS)]
    questions = [(Explainer, "change", text) for text in TEXTS] + [
        (lambda: Explainer("nli"), "why", row) for row in rows
    ]

    def answer(question):
        new, method, row = question
        with job():
            return getattr(new(), method)(row)

    alone = list(map(answer, questions))
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(answer, questions))
    for one, other in zip(alone[:4], together[:4], strict=True):
        assert (one.edit.input, one.steps) == (other.edit.input, other.steps)
    for one, other in zip(alone[4:], together[4:], strict=True):
        np.testing.assert_allclose(*([h.weight for h in why.highlights] for why in (one, other)), atol=1e-4)


def test_calls_that_wait_make_one_batch_and_equal_ones_one_row():
    batches, go = [], threading.Event()
    merger = Merger(lambda keys: (batches.append(keys), go.wait(), [key * 2 for key in keys])[-1])
    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(merger, 1)
        eventually(lambda: batches)
        rest = [pool.submit(merger, key) for key in (2, 3, 3)]
        eventually(lambda: len(merger._changed._waiters) == 3)
        go.set()
        assert [future.result() for future in (first, *rest)] == [2, 4, 6, 6]
    assert list(map(sorted, batches)) == [[1], [2, 3]]


def test_identical_requests_share_a_result_but_not_a_failure():
    shared, outcomes, go = Sharer(), [ZeroDivisionError(), "answer"], threading.Event()
    waiting = []

    def compute():
        go.wait()
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        time.sleep(0.3)
        return outcome

    with ThreadPoolExecutor(3) as pool:
        waiting += [pool.submit(shared, "same", compute, Control()) for _ in range(3)]
        eventually(lambda: all(future.running() for future in waiting))
        go.set()
    assert sorted(str(future.exception() is None and future.result()) for future in waiting) == [
        "False",
        "answer",
        "answer",
    ]


def test_a_quick_question_passes_searches_that_fill_the_device(monkeypatch):
    monkeypatch.setitem(scheduling._devices, "test", scheduling._Lanes(1))
    order, go = [], threading.Event()

    def search(name):
        with job():
            scheduling._current.get().seconds = 1
            with lane("test"):
                order.append(name)
                go.wait()

    with ThreadPoolExecutor(2) as pool:
        pool.map(search, ["search", "search"])
        eventually(lambda: order and scheduling._devices["test"]._waiting)
        with job(), lane("test"):
            order.append("prediction")
        go.set()
    assert order == ["search", "prediction", "search"]


def test_out_of_memory_means_a_smaller_batch():
    def run(most):
        def fitting(group):
            if len(group) > most:
                raise torch.OutOfMemoryError
            return [index * 2 for index in group]

        return in_batches([5] * 11, "cpu", fitting)

    assert run(2) == [index * 2 for index in range(11)]
    with pytest.raises(TooLarge):
        run(0)


def test_the_model_unused_for_longest_makes_room_and_comes_back(tiny, monkeypatch):
    first, second, third = (Explainer(model=tiny()) for _ in range(3))
    room = Residence(np.inf)
    monkeypatch.setattr(loading, "residence_on", lambda device: room)
    models = [first.load().model, second.load().model]
    room.budget = 2.5 * 6 * models[0].parameters
    expected = second.predict_all(TEXTS)
    first.predict("Used last.")
    third.load()
    assert [bool(model._copies) for model in models] == [True, False]
    assert second.predict_all(TEXTS) == expected
