import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

pytest.register_assert_rewrite("support")
os.environ.setdefault("MICROCOSM_DEVICE", "portable computing language")


@pytest.fixture(autouse=True)
def private_user_folders(monkeypatch):
    """Settings, specimens and journals never reach the real ones."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MICROCOSM_HOME", folder)
        yield
