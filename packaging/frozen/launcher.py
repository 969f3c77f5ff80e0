"""The frozen program's first lines. Its executable's name says whether it is the command or the window."""

import gc
import multiprocessing
import os
import sys
from pathlib import Path

EXECUTABLE = Path(sys.executable).resolve()


def offer_bundled_runtime() -> None:
    """Adds the CPU runtime that this copy carries, if any, to the system's drivers. It must precede pyopencl."""
    runtime = EXECUTABLE.parent / "cpu-runtime"
    if not runtime.exists():
        return
    if sys.platform == "win32":
        os.environ["PATH"] += os.pathsep + str(runtime)
        os.environ.setdefault("OCL_ICD_FILENAMES", str(runtime / "intelocl64.dll"))
    elif not any(Path("/etc/OpenCL/vendors").glob("pocl*.icd")):
        os.environ.setdefault("OCL_ICD_FILENAMES", str(runtime / "lib" / "pocl" / "libpocl.so.2"))
        os.environ["COMPILER_PATH"] = str(runtime / "bin")  # where PoCL's Clang looks first for a linker


if __name__ == "__main__":
    offer_bundled_runtime()
    multiprocessing.freeze_support()
    gc.disable()  # Importing makes no garbage to speak of, and searching for it would slow every launch.
    from workbench.runs.verification.verdicts import FROZEN_FLAG

    gc.freeze()
    gc.enable()
    if sys.argv[1:] == [FROZEN_FLAG]:
        from workbench.runs.verification.examiner import main
    elif EXECUTABLE.stem == "microcosm":
        from workbench.ui.cli.main import main
    else:
        from workbench.ui.desktop import main
    sys.exit(main())
