import os
from pathlib import Path

import numpy as np
import pytest
from helpers import Server, Workflow
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def rng():
    return np.random.default_rng(2027)


@pytest.fixture(scope="session")
def real_data():
    if "DIMSCOPE_TEST_DATA" not in os.environ:
        pytest.skip("DIMSCOPE_TEST_DATA does not name the folder of real data files")
    return Path(os.environ["DIMSCOPE_TEST_DATA"])


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def workflow(tmp_path):
    return Workflow(tmp_path)
