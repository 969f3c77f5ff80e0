"""Installs and uses the program as an ordinary user in clean Debian roots. Run it through test-installer.sh."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from PIL import ImageGrab
from screen import call, shows_a_world, view, wait_until, windows_titled
from smoke_test import OTHER_WORLDS, smoke_test
from window_jobs import do_every_job

RELEASE = "bookworm"
NAME, ID = "microcosm-workbench", "local.microcosm.Workbench"
DOCUMENTS = "/home/ada/Mes données"
DESKTOP = ["libglib2.0-bin", "shared-mime-info", "desktop-file-utils"]
"""What stands in for a desktop's menu and file manager."""
GRAPHICS = ["libgl1", "libegl1", "libgl1-mesa-dri", "libx11-xcb1", "libdbus-1-3", "libfontconfig1", "fonts-dejavu-core"]
"""What any desktop has, and the portable archive relies on."""
CACHE = Path("/var/cache/microcosm-clean-roots")
"""It keeps the roots as they are before the program comes, and a picture of the screen at the last failure."""
WARM_LAUNCHES = 3


def remove(folder: Path) -> None:
    """Never reaches into /dev or the like, should it still be mounted there."""
    call("rm", "-rf", "--one-file-system", folder)


class Root:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.documents = path / DOCUMENTS[1:]
        environment = ["HOME=/home/ada", "LANG=C.UTF-8", "PATH=/usr/bin:/bin", f"DISPLAY={os.environ['DISPLAY']}"]
        self.as_user = ["chroot", "--userspec=1000:1000", str(path), "env", "-i", "-C", DOCUMENTS, *environment]

    def apt(self, *arguments: str) -> None:
        apt = ["apt-get", "-y", "-qq", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0"]
        call("chroot", self.path, "env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C", *apt, *arguments)

    def bring(self, file: Path) -> str:
        shutil.copy(file, self.path / "tmp")
        return f"/tmp/{file.name}"

    def users_files(self) -> dict[Path, str]:
        files = (file for file in (self.path / "home").rglob("*") if file.is_file())
        return {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}

    @contextmanager
    def window(self, *command: str, title: str = "^Microcosm Workbench$") -> Iterator[float]:
        """Gives the seconds from the command to a world on the screen."""
        with subprocess.Popen([*self.as_user, *command]):
            try:
                seconds = wait_until("a world", shows_a_world)
                wait_until(f"the title {title}", lambda: windows_titled(title))
                yield seconds
            except Exception:
                ImageGrab.grab().save(CACHE / "failure.png")
                raise
            finally:
                for process in self._windows():
                    os.kill(process, signal.SIGTERM)
                wait_until("the window close", lambda: not self._windows())

    def processor_seconds(self) -> float:
        """What the open window has used, with its ended subprocesses. A busy machine hardly changes it."""
        return sum(sum(psutil.Process(process).cpu_times()[:4]) for process in self._windows())

    def check_log(self) -> None:
        assert "Traceback" not in (log := next((self.path / "home").rglob("workbench.log")).read_text()), log

    def _windows(self) -> list[int]:
        found = []
        for link in Path("/proc").glob("[0-9]*/exe"):
            with suppress(OSError):
                if (program := link.readlink()).is_relative_to(self.path) and program.name == NAME:
                    found.append(int(link.parent.name))
        return found


@contextmanager
def mounted(path: Path) -> Iterator[Root]:
    mounts = ["proc", "sys", "dev", "tmp/.X11-unix"]
    for mount in mounts:
        (path / mount).mkdir(exist_ok=True)
        call("mount", "--rbind", f"/{mount}", path / mount)
    try:
        yield Root(path)
    finally:
        for mount in mounts:
            call("umount", "--lazy", path / mount)


def base_system(packages: list[str]) -> Path:
    """A minimal Debian with these packages and a user. It is made once, and nothing is ever tried in it."""
    base = CACHE / f"{RELEASE}-{hashlib.sha256(' '.join(packages).encode()).hexdigest()[:8]}"
    if not base.exists():
        remove(draft := CACHE / "draft")
        CACHE.mkdir(exist_ok=True)
        call("debootstrap", "--variant=minbase", RELEASE, draft)
        with mounted(draft) as root:
            call("chroot", draft, "useradd", "--create-home", "--uid=1000", "ada")
            call("chroot", "--userspec=1000:1000", draft, "mkdir", DOCUMENTS)
            root.apt("install", *packages)
        draft.rename(base)
    return base


@contextmanager
def clean_root(packages: list[str]) -> Iterator[Root]:
    base = base_system(packages)
    scratch = Path(tempfile.mkdtemp(dir="/var/tmp"))
    try:
        call("cp", "-a", base, scratch / "root")
        with mounted(scratch / "root") as root:
            yield root
    finally:
        remove(scratch)


def use(root: Root, launch: list[str], open_file: list[str], command: str) -> None:
    for warmth in ["first", *["warm"] * WARM_LAUNCHES]:
        with root.window(*launch) as seconds:
            cost = f"{seconds:.1f} s, and {root.processor_seconds():.1f} s of CPU time"
            print(f"  {warmth} launch: a world on the screen after {cost}", flush=True)
            first = view()
            wait_until("the world change", lambda first=first: (view() != first).any(axis=2).mean() > 0.05)
    smoke_test([*root.as_user, command], root.documents)
    print("  the command runs and saves every model, sweeps, records, and makes a film and figures", flush=True)
    home = root.documents.parent
    shutil.copy(root.documents / "film.toml", home)
    with root.window(*open_file, f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
        do_every_job(home, root.documents)
        root.check_log()
    print("  the window runs a line in the Console, saves a figure, a film and a video, and opens a lesson", flush=True)
    for model, _ in OTHER_WORLDS:
        with root.window(*open_file, f"{DOCUMENTS}/{model}.microcosm", title=f"{model}.microcosm"):
            root.check_log()
    print("  it opens every model", flush=True)


def check_notices(path: Path) -> None:
    """They are plain text, and cover the libraries, the fonts, and the licences that others only name."""
    text = path.read_text("utf-8")
    assert "\0" not in text
    for words in ("x264", "\nmatplotlib ", "\nqtconsole ", "\nPygments ", "DejaVu", "The licence LGPL-3"):
        assert words in text, words


def newer_package(package: Path, folder: Path) -> Path:
    call("dpkg-deb", "--raw-extract", package, tree := folder / "newer")
    control = tree / "DEBIAN" / "control"
    control.write_text(control.read_text().replace("\nVersion: ", "\nVersion: 1:"))
    call("dpkg-deb", "-Znone", "--build", tree, folder / "newer.deb")
    return folder / "newer.deb"


def try_the_package(package: Path) -> None:
    print(package.name, flush=True)
    with clean_root(DESKTOP) as root:
        root.apt("update")
        root.apt("install", root.bring(package))
        entry = f"/usr/share/applications/{ID}.desktop"
        call("desktop-file-validate", root.path / entry[1:])
        metainfo = root.path / f"usr/share/metainfo/{ID}.metainfo.xml"
        call("appstreamcli", "validate", "--no-net", metainfo)
        check_notices(root.path / f"usr/share/doc/{NAME}/THIRD-PARTY-NOTICES.txt")
        use(root, ["gio", "launch", entry], ["gio", "open"], "microcosm")

        before = root.users_files()
        root.apt("install", root.bring(newer_package(package, root.path.parent)))
        assert root.users_files() == before
        with root.window("gio", "open", f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
            pass
        before = root.users_files()
        root.apt("purge", NAME)
        assert root.users_files() == before
        assert not [*(root.path / "usr").rglob("*icrocosm*")]
        print("  upgrading and uninstalling leave the user's files whole", flush=True)


def try_the_archive(archive: Path) -> None:
    print(archive.name, flush=True)
    with clean_root(DESKTOP + GRAPHICS) as root:
        assert not (root.path / "etc/OpenCL").exists()
        assert not (root.path / "usr/bin/ld").exists()
        folder, inside = f"/home/ada/Mes programmes é/{NAME}", root.bring(archive)
        home = root.path / Path(folder).parent.relative_to("/")

        def unpack() -> None:
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
            call("tar", "-C", home, "-xf", root.path / inside[1:])
            call("chown", "-R", "1000:1000", home)

        unpack()
        check_notices(home / NAME / "THIRD-PARTY-NOTICES.txt")
        use(root, [f"{folder}/{NAME}"], [f"{folder}/{NAME}"], f"{folder}/microcosm")
        before = {file: digest for file, digest in root.users_files().items() if not file.is_relative_to(home)}
        shutil.rmtree(home)
        assert root.users_files() == before
        unpack()
        with root.window(f"{folder}/{NAME}", f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
            print("  deleting and replacing it leave the user's files whole", flush=True)


def main(dist: Path) -> None:
    (package,), (archive,) = dist.glob("*.deb"), dist.glob("*.tar.xz")
    try_the_package(package)
    try_the_archive(archive)
    print("Both work.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
