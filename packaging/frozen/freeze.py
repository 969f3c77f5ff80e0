"""Freezes the installed program into build/frozen, with its notices. On Windows it adds Intel's CPU runtime.

Run it in an environment that holds only `pip install ".[freeze]"`.
"""

import shutil
import sys
import sysconfig
from pathlib import Path

import PyInstaller.__main__
from notices import NAME, common_licences, debian_notices, notices

HERE = Path(__file__).parent
BUILD = HERE.parents[1] / "build"
FOLDER = BUILD / "frozen" / "microcosm-workbench"
INTEL_RUNTIME = Path(sys.prefix) / "Library" / "bin"


def main() -> None:
    if sys.platform == "win32":
        # With no graphics driver there is no OpenCL.dll, and pyopencl would not even load.
        shutil.copy(INTEL_RUNTIME / "OpenCL.dll", Path(sysconfig.get_path("platlib")) / "pyopencl")
    paths = f"--distpath={FOLDER.parent}", f"--workpath={BUILD / 'pyinstaller'}"
    PyInstaller.__main__.run([str(HERE / "microcosm.spec"), "--noconfirm", "--clean", "--log-level=WARN", *paths])
    text = notices()
    if sys.platform == "linux":
        carried = (path.name for path in (FOLDER / "_internal").glob("lib*.so*") if not path.is_symlink())
        text += debian_notices(path for name in carried for path in Path("/usr/lib").glob(f"*/{name}"))
        text += common_licences()
    elif sys.platform == "win32":
        shutil.copytree(INTEL_RUNTIME, FOLDER / "cpu-runtime")
    (FOLDER / NAME).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
