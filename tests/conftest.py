import pytest
from hypothesis import settings

from whowrote import Detector

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def bundled():
    return Detector.load()
