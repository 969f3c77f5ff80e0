"""Tries a device with a model in another process, and remembers the verdict for that driver and release."""

import functools
import hashlib
import json
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

import pyopencl as cl

from workbench.device.discovery import identity_of, kind_of
from workbench.errors import WorkbenchError
from workbench.files import parse_json, read_text, reason, write_text
from workbench.folders import cache_folder
from workbench.sdk.model import Model

TRIAL_SECONDS = 60
"""A device that takes longer over one trial has hung."""
COMPILING_SECONDS = 300
"""The same for a compiler. A CPU's driver compiles a kernel at its first launch, so it has this long for a trial."""
COMPILING, RUNNING = "compiling", "running"
"""What the examiner says as it goes."""
FROZEN_FLAG = "--examine-device"
"""What makes an installer's copy, which has no `python` command, become the examiner."""

_SECONDS_TO_DIE = 2
# Python would look for modules in the current folder, so it is given our own places before it imports any.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from workbench.runs.verification.examiner import main; main()"


@dataclass(frozen=True)
class Verdict:
    problem: str = ""
    """Why the device must not run the model, as "it crashed in a trial". It is empty if the device passed."""
    lasts: bool = True
    """False if the cause may pass, as when another program has taken all the device's memory."""
    trials: int = 0
    """How many it has just passed."""
    speed: dict[str, Any] | None = None


def _start_examiner() -> subprocess.Popen[str]:
    if getattr(sys, "frozen", False):
        # The window's own executable has no input or output on Windows.
        command = [str(Path(sys.executable).resolve().with_stem("microcosm")), FROZEN_FLAG]
    else:
        command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _pass_on_lines(output: IO[str], lines: queue.SimpleQueue[str | None]) -> None:
    with output:
        for line in output:
            lines.put(line.strip())
    lines.put(None)


def _verdict_on_death(code: int, has_begun: bool) -> Verdict:
    if -code in (signal.SIGINT, signal.SIGTERM):
        raise WorkbenchError("the trial of a device was interrupted")
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    if not has_begun:
        return Verdict(f"the process that tries it did not start ({cause})", lasts=False)
    # The system kills a process when memory runs out.
    return Verdict(f"it crashed in a trial ({cause})", lasts=-code != getattr(signal, "SIGKILL", None))


def _await_verdict(examiner: subprocess.Popen[str], trial_seconds: int) -> Verdict:
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    threading.Thread(target=_pass_on_lines, args=(examiner.stdout, lines), name="examiner", daemon=True).start()
    has_begun = False
    patience = COMPILING_SECONDS
    try:
        while (line := lines.get(timeout=patience)) is not None:
            if line in (COMPILING, RUNNING):
                has_begun = True
                patience = COMPILING_SECONDS if line == COMPILING else trial_seconds
            elif has_begun:  # A start-up file of Python's may have printed something earlier.
                return Verdict(**json.loads(line))
        return _verdict_on_death(examiner.wait(patience), has_begun)
    except (queue.Empty, subprocess.TimeoutExpired):
        return Verdict(f"it did not finish a trial within {patience} seconds", lasts=has_begun)


def examine(device: cl.Device, model: Model | None, *, timed: bool = False) -> Verdict:
    """Runs the model's trials now, and stores the verdict. With no model, it only sees that the device computes."""
    request = {"device": identity_of(device), "model": model.name if model else None, "timed": timed}
    try:
        examiner = _start_examiner()
    except OSError as error:
        return Verdict(f"the process that tries it did not start ({reason(error)})", lasts=False)
    assert examiner.stdin is not None
    try:
        with suppress(OSError):  # If it has died already, the wait says how.
            print(json.dumps(request), file=examiner.stdin, flush=True)
        verdict = _await_verdict(examiner, COMPILING_SECONDS if kind_of(device) == "CPU" else TRIAL_SECONDS)
    finally:
        examiner.kill()
        with suppress(OSError):
            examiner.stdin.close()
        with suppress(subprocess.TimeoutExpired):  # A process that is stuck in a GPU's driver cannot be killed.
            examiner.wait(_SECONDS_TO_DIE)
    if model:
        _store(device, model, verdict)
    return verdict


_found_here: dict[Path, Verdict] = {}
"""What this process has found, so that it need not try again where nothing can be written."""


@functools.cache
def _edition_of(model: Model) -> str:
    """It covers the kernels and trials themselves, which a plug-in or a checkout changes without a release of ours."""
    edition = hashlib.sha256(f"{version('microcosm-workbench')} {model.name} {model.rules_version}".encode())
    common = Path(str(files("workbench.kernels"))) / "common"
    for folder, pattern in ((common, "*.cl"), (model.home.kernels, "*.cl"), (model.home.trials, "*.json")):
        for path in sorted(folder.glob(pattern)):
            edition.update(path.read_bytes())
    return edition.hexdigest()


def _path_of(device: cl.Device, model: Model) -> Path:
    """Each verdict has a file, so that processes which share a home folder never undo one another's."""
    key = hashlib.sha256(json.dumps([identity_of(device), _edition_of(model)]).encode()).hexdigest()
    return cache_folder("verdicts") / f"{model.name}-{key[:24]}.json"


def _store(device: cl.Device, model: Model, verdict: Verdict) -> None:
    path = _path_of(device, model)
    _found_here[path] = verdict
    if verdict.lasts:
        with suppress(OSError, WorkbenchError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps({"device": identity_of(device), "problem": verdict.problem}))


def known_verdict(device: cl.Device, model: Model) -> Verdict | None:
    """What this process or an earlier one has found, if any has. A damaged file counts as none."""
    path = _path_of(device, model)
    if path in _found_here:
        return _found_here[path]
    with suppress(WorkbenchError):
        match parse_json(read_text(path)):
            case {"problem": str(problem)}:
                return Verdict(problem)
    return None


def is_settled_here(device: cl.Device, model: Model) -> bool:
    """Whether this very process has reached a verdict that lasts."""
    verdict = _found_here.get(_path_of(device, model))
    return verdict is not None and verdict.lasts
