"""What the program's icon starts. There is no terminal, so every message goes to the window."""

import argparse
import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

from workbench import WorkbenchError
from workbench.models.registry import DEFAULT_MODEL

from .platforms import require_display


def main() -> None:
    parser = argparse.ArgumentParser(prog="microcosm-workbench", description="Open the Microcosm Workbench window.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a run, a replay or a scenario")
    parser.add_argument(
        "--safe-mode", action="store_true", help="ignore the stored settings, and leave them as they are"
    )
    options = parser.parse_args()
    file = options.file.absolute() if options.file else None
    # File dialogs start here, and an icon may have started us in the program's own folder.
    with suppress(OSError):
        os.chdir(Path.home())
    gc.disable()  # Importing makes no garbage to speak of, and the window collects its own.
    try:
        require_display()
        from .window.app import show_window

        first_model = None if file else DEFAULT_MODEL
        show_window(lambda window: window.documents.begin(file), safe_mode=options.safe_mode, first_model=first_model)
    except WorkbenchError as error:
        sys.exit(f"microcosm: error: {error}")
