"""Opens the window from a program."""

from importlib import import_module

from workbench.errors import InputError, quoted
from workbench.runs.run import Run


def show(run: Run) -> Run:
    """Opens the window on a run, and gives the run back once the window has closed, with all that was done to it."""
    if not isinstance(run, Run):
        raise InputError(f"show takes a run, as `workbench.new` and `workbench.load` give, not {quoted(run)}")
    # The core never imports the interface, so that programs without a window load no Qt. It is found by name here.
    import_module("workbench.ui.window.guest").show_run(run)
    return run
