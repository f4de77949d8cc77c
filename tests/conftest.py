import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

from model.loading import BUNDLED, load_model
from scripts.serving import serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--installs", action="store_true", help="also build and install (needs a network)"
    )


@pytest.fixture(scope="session")
def models():
    return {name: load_model(name) for name in BUNDLED}


@pytest.fixture(scope="session")
def poet(models):
    return models["poet"]


@pytest.fixture(scope="session")
def storyteller(models):
    return models["storyteller"]


@pytest.fixture(scope="session", params=BUNDLED)
def model(request, models):
    return models[request.param]


@pytest.fixture(scope="session")
def transformers_outputs():
    folder = os.environ.get("GLASSGPT_REFERENCE") or pytest.skip("GLASSGPT_REFERENCE is not set")
    return json.loads(Path(folder, "transformers.json").read_bytes())["models"]


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running
