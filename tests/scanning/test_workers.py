import os

import pytest
from samples import ESSAY, LINCOLN, NEWTON

from whowrote import Detector, WhowroteError, parallel


@pytest.fixture(autouse=True)
def every_job_is_long(monkeypatch):
    monkeypatch.setattr(parallel, "_ALONE_SECONDS", -1)
    monkeypatch.setattr(parallel, "_START_SECONDS", -1)


def test_workers_give_the_same_results_in_the_same_order():
    texts = [text[cut:] for cut in range(150) for text in (ESSAY, LINCOLN, NEWTON + ESSAY)]
    assert Detector.load(workers=2).scan_many(texts) == Detector.load(workers=1).scan_many(texts)


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = iter(range(10**9))
    results = parallel.map_in_order(abs, numbers, 2)
    assert [next(results) for _ in range(5)] == [0, 1, 2, 3, 4]
    results.close()
    assert next(numbers) < 30


def test_a_killed_worker_is_an_error_and_not_a_gap():
    with pytest.raises(WhowroteError, match="killed"):
        list(parallel.map_in_order(os._exit, [1, 1], 2))
