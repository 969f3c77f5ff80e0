"""Where the user's own data lives. MICROCOSM_HOME moves all of it."""

import os
from pathlib import Path

from platformdirs import user_data_path

from workbench.files import user_path


def user_folder(name: str = "") -> Path:
    home = os.environ.get("MICROCOSM_HOME") or user_data_path("microcosm-workbench", appauthor=False)
    return user_path(home) / name
