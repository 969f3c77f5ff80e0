"""What a user does in the window of an installed copy, with the run and the film that smoke_test.py has left."""

import csv
import json
import shutil
from pathlib import Path
from typing import Any

import av
from PIL import Image
from screen import answer, call, in_window, wait_until, windows_titled
from smoke_test import DIGEST, FILM_FRAMES, check_film

RUN = "run.microcosm.* Microcosm Workbench"
"""The title of the window."""


def do_every_job(home: Path, run_folder: Path) -> None:
    """`home` is the user's folder, where the program's dialogs begin. It holds film.toml."""
    use_the_console(home)
    save_a_figure(home)
    record_a_video(home)
    render_a_film(home, run_folder)
    reset_the_layout(home)
    save_the_run()
    open_a_lesson(home)


def controls(home: Path) -> dict[str, Any]:
    return json.loads((home / "controls.json").read_text())


def click(home: Path, name: str) -> None:
    wait_until(f"the button {name}", lambda: name in controls(home)["buttons"])
    in_window(RUN)
    call("xdotool", "mousemove", *controls(home)["buttons"][name], "click", 1)


def use_the_console(home: Path) -> None:
    """Its lines leave files. The last starts list_controls.py, by which the other jobs find their buttons."""
    shutil.copy(Path(__file__).with_name("list_controls.py"), home)
    in_window(RUN, "key", "ctrl+j", "sleep", "3")
    statements = [
        "import pathlib, workbench.making.plants, matplotlib.pyplot as plt",
        "pathlib.Path('console.txt').write_text(f'{run.digest()} {run.step(10).tick}')",
        "plt.imshow(run.channel('enval'))",
        "plt.savefig('console.png')",
        "exec(pathlib.Path('list_controls.py').read_text())",
    ]
    in_window(RUN, "type", "; ".join(statements) + "\r")
    wait_until("the Console's line end", (home / "controls.json").exists)
    assert (home / "console.txt").read_text() == f"{DIGEST} 310"
    with Image.open(home / "console.png") as picture:
        assert picture.entropy() > 3


def save_a_figure(home: Path) -> None:
    click(home, "Save as a figure in PDF, SVG or PNG, with its data")
    answer("Save the figure")
    answer("Save the figure", "window.pdf")
    figure, data = home / "window.pdf", home / "window.pdf.csv"
    wait_until("the figure and its data", lambda: figure.exists() and data.exists())
    assert figure.read_bytes().startswith(b"%PDF")
    assert len(list(csv.DictReader(data.read_text("utf-8").splitlines()))) == 4  # ticks 0, 100, 200 and 300


def frames_in(video: Path) -> int:
    """0 while it cannot be read."""
    try:
        with av.open(str(video)) as container:
            return sum(1 for _ in container.decode(video=0))
    except (av.FFmpegError, IndexError):
        return 0


def record_a_video(home: Path) -> None:
    video = home / "window.mp4"
    in_window(RUN, "key", "alt+o", "key", "r")
    in_window("Record a video", "key", "Return")
    answer("Save the video", video.name)
    wait_until("the video grow", lambda: video.exists() and video.stat().st_size > 50_000)
    in_window(RUN, "key", "alt+o", "key", "r", "sleep", "2", "key", "alt+r", "key", "p")
    wait_until("the video's frames", lambda: frames_in(video) > 2)


def render_a_film(home: Path, run_folder: Path) -> None:
    film = run_folder / "film.mp4"  # Its dialog begins beside the run.
    in_window(RUN, "key", "alt+o", "key", "k")
    click(home, "Open a film's TOML file")
    answer("Open a film", "film.toml")
    click(home, "Render…")
    answer("Render the film", film.name)
    wait_until("the film's last frame", lambda: frames_in(film) == FILM_FRAMES)
    check_film(film)


def reset_the_layout(home: Path) -> None:
    """This ends the film's preview, and later launches find the view in its usual place."""
    in_window(RUN, "key", "alt+p", "key", "r")
    wait_until("the Film panel close", lambda: "Add key" not in controls(home)["buttons"])


def save_the_run() -> None:
    in_window(RUN, "key", "ctrl+s")
    wait_until("the run saved", lambda: not windows_titled("•"))


def open_a_lesson(home: Path) -> None:
    in_window(RUN, "key", "alt+h", "key", "e", "key", "e")
    wait_until("the lesson's notes", lambda: "An outbreak" in "".join(controls(home)["pages"]))
