"""Where the user's own data lives. MICROCOSM_HOME moves all of it."""

import os
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from workbench.files import user_path

_NAME = "microcosm-workbench"


def user_folder(name: str = "") -> Path:
    home = os.environ.get("MICROCOSM_HOME") or user_data_path(_NAME, appauthor=False)
    return user_path(home) / name


def _can_be_written(folder: Path) -> bool:
    nearest = next(one for one in (folder, *folder.absolute().parents) if os.path.lexists(one))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def cache_folder(name: str) -> Path:
    """For what can be worked out again."""
    if os.environ.get("MICROCOSM_HOME") and _can_be_written(user_folder(name)):
        return user_folder(name)
    return user_cache_path(_NAME, appauthor=False) / name


def make_sure_of_a_cache() -> None:
    """PoCL and pyopencl cannot start without one. So under a read-only home, as on some clusters, it is temporary."""
    if sys.platform == "linux" and not _can_be_written(user_cache_path()):
        with suppress(OSError):
            folder = Path(tempfile.gettempdir()) / f"{_NAME}-cache-{os.getuid()}"
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
            # Drivers run the code that they find in it, so nobody else may have made it or be able to change it.
            found = folder.lstat()
            is_private = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
            os.environ["XDG_CACHE_HOME"] = str(folder) if is_private else tempfile.mkdtemp(prefix=_NAME)
