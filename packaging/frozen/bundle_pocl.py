"""Copies the system's PoCL into a frozen program, for the portable archive: `bundle_pocl.py FOLDER`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from notices import NAME, debian_notices

_ON_EVERY_DESKTOP = re.compile(r"lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|z|udev)\.so")

# PoCL links each kernel into a shared library. The C library's symbols are in the process that loads it, so
# their development files, which a desktop lacks, are not needed.
_LINKER = """\
#!/bin/sh
runtime=${0%/bin/ld}
for argument; do
    shift
    case $argument in -lc | -lm | -lgcc_s) ;; *) set -- "$@" "$argument" ;; esac
done
exec "$runtime/bin/ld.bfd" -L"$runtime/lib" "$@"
"""


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def main(folder: Path) -> None:
    runtime, (pocl,) = folder / "cpu-runtime", Path("/usr/lib").glob("*/libpocl.so.2")
    # PoCL finds its drivers in pocl/ beside itself, and its data in ../../share/pocl.
    libraries, linker = runtime / "lib" / "pocl", Path("/usr/bin/ld.bfd")
    copies = {pocl: libraries / pocl.name, linker: runtime / "bin" / linker.name}
    copies |= {driver: libraries / "pocl" / driver.name for driver in (pocl.parent / "pocl").glob("*.so")}
    for needed in map(Path, re.findall(r"=> (/\S+)", _output("ldd", pocl, linker))):
        if not _ON_EVERY_DESKTOP.match(needed.name):
            copies[needed] = libraries / needed.name
    for source, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
        _output("patchelf", "--set-rpath", "$ORIGIN:$ORIGIN/..:$ORIGIN/../lib/pocl", copy)
    support = max(Path("/usr/lib/gcc").glob("*/*/libgcc.a"))
    shutil.copy(support, runtime / "lib")
    shutil.copytree("/usr/share/pocl", runtime / "share" / "pocl")
    (runtime / "bin" / "ld").write_text(_LINKER)
    (runtime / "bin" / "ld").chmod(0o755)
    with (folder / NAME).open("a", encoding="utf-8") as file:
        file.write(debian_notices([*copies, support]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
