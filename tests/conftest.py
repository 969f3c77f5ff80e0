import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

pytest.register_assert_rewrite("support")
os.environ.setdefault("MICROCOSM_DEVICE", "portable computing language")
# Each test has a new home, and would try the device again. tests/device/test_verification.py turns the trials on.
os.environ["MICROCOSM_TRIALS"] = "off"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Tests that may open a window share the screen's focus, so they stay on one worker. So does each other file."""
    for item in items:
        folder = item.path.relative_to(config.rootpath / "tests").parts[0]
        item.add_marker(pytest.mark.xdist_group("screen" if folder in ("ui", "packaging") else item.path.stem))


@pytest.fixture(autouse=True)
def private_user_folders(monkeypatch):
    """Settings, specimens and journals never reach the real ones."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MICROCOSM_HOME", folder)
        yield
