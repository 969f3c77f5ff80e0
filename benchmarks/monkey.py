"""Seeded random use of the real window, which must give no exception, deadlock or leak. Linux only.

PYTHONPATH=tests xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/monkey.py SEED ACTIONS [PANEL]...

It exits with 1 after a fault, or if it has left a panel unused.
"""

import argparse
import faulthandler
import gc
import logging
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from logging.handlers import MemoryHandler
from pathlib import Path

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from support.driver import borrowed_objects, pause
from support.heap import memory_in_words
from support.lively import lively
from support.monkey import Monkey
from workbench.ui.window.app import prepare_qt, start_qt

import workbench

STUCK_SECONDS = 180
PARTS = 6
MOST_FAULTS = 20


def holdings(monkey):
    """With one small world open and no task running, so that they can be compared."""
    monkey.come_to_rest()
    monkey.session.open(lambda device: workbench.new(lively("microcosm"), device=device))
    monkey.come_to_rest()
    pause(1)
    gc.collect()
    if borrowed := borrowed_objects():
        logging.error("Python holds objects that Qt will free: %s", borrowed)
    return (
        f"{memory_in_words()}, {len(gc.get_objects()):,} objects, {threading.active_count()} threads, "
        f"{psutil.Process().num_fds()} open files, {len(QApplication.allWidgets())} widgets"
    )


def report(monkey):
    saved = Counter(path.suffix for path in Path().glob("file*"))
    for title, counts in {
        "Actions in each panel": monkey.panels,
        "Commands": monkey.commands,
        "Other actions": monkey.others,
        "Dialogs accepted": monkey.answers.accepted,
        "Dialogs cancelled": monkey.answers.rejected,
        "Files saved": saved,
    }.items():
        print(f"{title}: {', '.join(f'{name} {count}' for name, count in sorted(counts.items()))}")
    print(f"Runs checked: {monkey.runs_checked}")


def main(seed, actions, panels, verbose):
    logging.getLogger().addHandler(faults := MemoryHandler(10**6, logging.CRITICAL + 1))
    faults.setLevel(logging.ERROR)
    logging.getLogger().addHandler(logging.StreamHandler())
    sys.excepthook = lambda *exception: logging.error("an exception escaped", exc_info=exception)
    threading.excepthook = lambda failure: sys.excepthook(*failure[:3])
    prepare_qt()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication([])
    start_qt()
    monkey = Monkey(seed, panels)
    if verbose:
        monkey.session.message.connect(lambda message: print(f"{monkey.actions}: {message}", flush=True))
    try:
        for part in range(1, PARTS + 1):
            while monkey.actions < actions * part / PARTS and len(faults.buffer) < MOST_FAULTS:
                faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True, file=sys.__stderr__)
                try:
                    monkey.act()
                except Exception:  # Qt hands a slot's exception to whoever made the click.
                    logging.exception("action %d failed", monkey.actions)
            print(f"{monkey.actions:,} actions, {time.process_time():.0f} s of CPU: {holdings(monkey)}", flush=True)
    except AssertionError:
        faulthandler.dump_traceback(sys.__stderr__)
        raise
    finally:
        report(monkey)
    monkey.app.close()
    unused = [name for name, count in monkey.panels.items() if not count]
    print(f"{len(faults.buffer)} faults. Panels left unused: {', '.join(unused) or 'none'}")
    return bool(faults.buffer or unused)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", metavar="SEED")
    parser.add_argument("actions", type=int, metavar="ACTIONS")
    parser.add_argument("panels", nargs="*", metavar="PANEL", help="the only ones to visit, such as atoms/reactions")
    parser.add_argument("--verbose", action="store_true", help="print each message that the window shows")
    arguments = parser.parse_intermixed_args()
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("HOME", "MICROCOSM_HOME", "XDG_CONFIG_HOME", "XDG_PICTURES_DIR"):
            os.environ[name] = folder
        os.chdir(folder)
        has_failed = main(**vars(arguments))
    sys.exit(has_failed)
