"""The third-party notices of a frozen program."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

NAME = "THIRD-PARTY-NOTICES.txt"

_BUILD_TOOLS = {"pip", "setuptools", "altgraph", "pyinstaller-hooks-contrib", "macholib", "pefile"}
_LICENCE_FILE = re.compile(r"(?i)dist-info/.*(licen|copying|notice)|/(licen[cs]e|copying)[^/]*$")
"""Some lie beside what they cover, such as those of Matplotlib's fonts."""
_OPENING = """\
Microcosm Workbench: third-party notices

Microcosm Workbench's own source is under the MIT licence. This copy also holds the software below.

FFmpeg comes from PyAV's wheel, and is built with the x264 and x265 encoders, which are under the GNU General
Public License, version 2 or later. So this copy as a whole is passed on under the GPL, version 3
(https://www.gnu.org/licenses/gpl-3.0.html), and whoever passes it on must offer its source. The sources of that
FFmpeg build, and of the other codecs and libraries in it, are listed at https://github.com/PyAV-Org/pyav-ffmpeg.

Qt and PySide6 are under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are separate libraries that you may replace, and their
sources are at https://download.qt.io. The software that Qt itself holds, such as ICU, is listed with its licences
at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The icons are Material Design Icons, under the Apache License 2.0, from QtAwesome, whose other fonts are under
the licences that its notice below names.
"""


def _section(title: str, text: str) -> str:
    return f"\n{'=' * 78}\n{title}\n{'=' * 78}\n{text.strip()}\n"


def _package(package: Distribution) -> str:
    metadata = package.metadata
    licences = (file for file in package.files or () if _LICENCE_FILE.search(str(file)))
    # PyAV keeps a script among its licences.
    texts = [file.locate().read_text("utf-8", "replace") for file in licences if file.suffix not in (".py", ".pyc")]
    if package.name.lower() == "qtawesome":
        texts.append(metadata.get_payload().partition("## License")[2].partition("\n## ")[0])
    named = metadata.get("License-Expression") or metadata.get("License") or ""
    return _section(f"{package.name} {package.version}", "\n\n".join(texts) or named)


def debian_notices(files: Iterable[Path]) -> str:
    """Of the Debian packages that these files were copied from."""
    patterns = [f"*/{file.resolve().name}" for file in files]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    packages = sorted({line.partition(":")[0] for line in owners.splitlines() if not line.startswith("diversion")})
    return "".join(
        _section(f"Debian's {name}", Path(f"/usr/share/doc/{name}/copyright").read_text()) for name in packages
    )


def common_licences() -> str:
    """The full texts of those that the other notices only name, such as Qt's and many of Debian's."""
    texts = sorted(path for path in Path("/usr/share/common-licenses").iterdir() if not path.is_symlink())
    return "".join(_section(f"The licence {path.name}", path.read_text("utf-8")) for path in texts)


def notices() -> str:
    """For Python and the packages of the environment that this runs in."""
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = next(path for home in homes if (path := home / "LICENSE.txt").exists())
    packages = sorted(distributions(), key=lambda package: package.name.lower())
    return (
        _OPENING
        + _section(f"Python {sys.version.split()[0]}", python.read_text("utf-8"))
        + "".join(_package(package) for package in packages if package.name.lower() not in _BUILD_TOOLS)
    )
