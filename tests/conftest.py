import os
import shutil

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def program(name):
    path = shutil.which(name)
    if path is None:
        stop = pytest.fail if os.environ.get("ID3PORT_REQUIRE_TOOLS") else pytest.skip
        stop(f"{name} is not on the PATH")
    return path


@pytest.fixture(scope="session")
def octave():
    return program("octave")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium")


@pytest.fixture(scope="session")
def dot():
    return program("dot")
