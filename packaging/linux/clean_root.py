"""Installs and uses the program as an ordinary user in clean Debian roots. Run it through test-installer.sh."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from PIL import ImageGrab
from smoke_test import OTHER_WORLDS, smoke_test

RELEASE = "bookworm"
NAME, ID = "microcosm-workbench", "local.microcosm.Workbench"
DOCUMENTS = "/home/ada/Mes données"
DESKTOP = ["libglib2.0-bin", "shared-mime-info", "desktop-file-utils"]
"""What stands in for a desktop's menu and file manager."""
GRAPHICS = ["libgl1", "libegl1", "libgl1-mesa-dri", "libx11-xcb1", "libdbus-1-3", "libfontconfig1", "fonts-dejavu-core"]
"""What any desktop has, and the portable archive relies on."""
VIEW = (450, 250, 800, 550)
"""A part of the screen that the view covers."""


def call(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def remove(folder: Path) -> None:
    """Never reaches into /dev or the like, should it still be mounted there."""
    call("rm", "-rf", "--one-file-system", folder)


def wait_until(what: str, condition: Callable[[], object]) -> float:
    began = time.monotonic()
    while not condition():
        assert time.monotonic() < began + 60, f"never saw: {what}"
        time.sleep(0.05)
    return time.monotonic() - began


def view() -> np.ndarray:
    return np.asarray(ImageGrab.grab(VIEW).convert("RGB")).astype(int)


def shows_a_world() -> bool:
    """The bare screen is black and an empty window is grey; a world is dark and uneven, or else has bright colours."""
    pixels = view()
    return (10 < pixels.mean() < 100 and pixels.std(axis=(0, 1)).max() > 1) or (
        np.ptp(pixels, axis=2) > 150
    ).mean() > 0.005


def has_window(title: str) -> bool:
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    return subprocess.run(search, capture_output=True, check=False).returncode == 0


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
                wait_until(f"the title {title}", lambda: has_window(title))
                yield seconds
            finally:
                for process in self._windows():
                    os.kill(process, signal.SIGTERM)
                wait_until("the window close", lambda: not self._windows())

    def _windows(self) -> list[int]:
        found = []
        for link in Path("/proc").glob("[0-9]*/exe"):
            with suppress(OSError):
                if (program := link.readlink()).is_relative_to(self.path) and program.name == NAME:
                    found.append(int(link.parent.name))
        return found


@contextmanager
def clean_root(base: Path, packages: list[str]) -> Iterator[Root]:
    root = Root(base.with_name("root"))
    call("cp", "-a", base, root.path)
    mounts = ["proc", "sys", "dev", "tmp/.X11-unix"]
    for mount in mounts:
        (root.path / mount).mkdir(exist_ok=True)
        call("mount", "--rbind", f"/{mount}", root.path / mount)
    try:
        call("chroot", root.path, "useradd", "--create-home", "--uid=1000", "ada")
        call("chroot", "--userspec=1000:1000", root.path, "mkdir", DOCUMENTS)
        root.apt("install", *packages)
        yield root
    finally:
        for mount in mounts:
            call("umount", "--lazy", root.path / mount)
        remove(root.path)


def use(root: Root, launch: list[str], open_file: list[str], command: str) -> None:
    for warmth in ("first", "warm"):
        with root.window(*launch) as seconds:
            print(f"  {warmth} launch: a world on the screen after {seconds:.1f} s", flush=True)
            first = view()
            wait_until("the world change", lambda first=first: (view() != first).any(axis=2).mean() > 0.05)
    smoke_test([*root.as_user, command], root.documents)
    with root.window(*open_file, f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
        record_in_the_window(root)
    for model, _ in OTHER_WORLDS:
        with root.window(*open_file, f"{DOCUMENTS}/{model}.microcosm", title=f"{model}.microcosm"):
            assert "Traceback" not in next((root.path / "home").rglob("workbench.log")).read_text()
    print("  it runs, saves and opens every model, sweeps and records", flush=True)


def record_in_the_window(root: Root) -> None:
    def keys(title: str, *actions: str) -> None:
        wait_until(f"the title {title}", lambda: has_window(title))
        time.sleep(1)
        window = call("xdotool", "search", "--onlyvisible", "--name", title).split()[-1]
        call("xdotool", "windowfocus", "--sync", window, "sleep", "0.3", *actions)

    video = root.documents.parent / "window.mp4"
    keys("run.microcosm", "key", "r")
    keys("Record a video", "key", "Return")
    keys("Save the video", "type", video.name)
    keys("Save the video", "key", "Return")
    wait_until("the video grow", lambda: video.exists() and video.stat().st_size > 200_000)
    keys("run.microcosm", "key", "r", "sleep", "2", "key", "space", "sleep", "0.5", "key", "ctrl+s", "sleep", "2")
    with av.open(str(video)) as container:
        assert sum(1 for _ in container.decode(video=0)) > 2


def newer_package(package: Path, folder: Path) -> Path:
    call("dpkg-deb", "--raw-extract", package, tree := folder / "newer")
    control = tree / "DEBIAN" / "control"
    control.write_text(control.read_text().replace("\nVersion: ", "\nVersion: 1:"))
    call("dpkg-deb", "-Znone", "--build", tree, folder / "newer.deb")
    return folder / "newer.deb"


def try_the_package(base: Path, package: Path) -> None:
    print(package.name, flush=True)
    with clean_root(base, DESKTOP) as root:
        root.apt("install", root.bring(package))
        entry = f"/usr/share/applications/{ID}.desktop"
        call("desktop-file-validate", root.path / entry[1:])
        metainfo = root.path / f"usr/share/metainfo/{ID}.metainfo.xml"
        call("appstreamcli", "validate", "--no-net", metainfo)
        assert "x264" in (root.path / f"usr/share/doc/{NAME}/THIRD-PARTY-NOTICES.txt").read_text()
        use(root, ["gio", "launch", entry], ["gio", "open"], "microcosm")

        before = root.users_files()
        root.apt("install", root.bring(newer_package(package, base.parent)))
        assert root.users_files() == before
        with root.window("gio", "open", f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
            pass
        before = root.users_files()
        root.apt("purge", NAME)
        assert root.users_files() == before
        assert not [*(root.path / "usr").rglob("*icrocosm*")]
        print("  upgrading and uninstalling leave the user's files whole", flush=True)


def try_the_archive(base: Path, archive: Path) -> None:
    print(archive.name, flush=True)
    with clean_root(base, DESKTOP + GRAPHICS) as root:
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
        use(root, [f"{folder}/{NAME}"], [f"{folder}/{NAME}"], f"{folder}/microcosm")
        before = {file: digest for file, digest in root.users_files().items() if not file.is_relative_to(home)}
        shutil.rmtree(home)
        assert root.users_files() == before
        unpack()
        with root.window(f"{folder}/{NAME}", f"{DOCUMENTS}/café run.microcosm", title="run.microcosm"):
            print("  deleting and replacing it leave the user's files whole", flush=True)


def main(dist: Path) -> None:
    (package,), (archive,) = dist.glob("*.deb"), dist.glob("*.tar.xz")
    scratch = Path(tempfile.mkdtemp(dir="/var/tmp"))
    try:
        call("debootstrap", "--variant=minbase", RELEASE, base := scratch / "base")
        try_the_package(base, package)
        try_the_archive(base, archive)
    finally:
        remove(scratch)
    print("Both work.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
