"""A machine with two devices, of which the first has a planted fault."""

from pathlib import Path

TWO_DEVICES = {"POCL_DEVICES": "pthread pthread", "MICROCOSM_TRIALS": "on"}


def with_fault(fault, folder):
    """The environment of such a machine. planted/sitecustomize.py lists the faults."""
    planted = Path(__file__).with_name("planted")
    return TWO_DEVICES | {"PYTHONPATH": str(planted), "PLANTED_FAULT": fault, "PLANTED_LOG": str(folder / "builds")}


def builders(folder):
    """The ids of the processes that have built the spoiled program."""
    return {int(line) for line in (folder / "builds").read_text().split()}
