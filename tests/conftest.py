import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

pytest.register_assert_rewrite("support")
from support import desktop  # noqa: E402  # It must follow the registering.

os.environ.setdefault("MICROCOSM_DEVICE", "portable computing language")
# Each test has a new home, and would try the device again. tests/device/test_verification.py turns the trials on.
os.environ["MICROCOSM_TRIALS"] = "off"


@pytest.fixture(scope="session", autouse=True)
def screen_of_its_own(worker_id):
    """Windows on one screen share its focus, so each worker but the first starts another."""
    if worker_id not in ("master", "gw0") and "DISPLAY" in os.environ:
        os.environ["DISPLAY"] = desktop.start_virtual_screen()


@pytest.fixture(autouse=True)
def private_user_folders(monkeypatch):
    """Settings, specimens and journals never reach the real ones."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MICROCOSM_HOME", folder)
        yield
