"""Spoils good files at random, and tries each reader on them. A file that is accepted must also be of use.

A reader here is a function of a folder of its own and a source of random numbers.
"""

import tempfile
import warnings
from pathlib import Path
from random import Random

import workbench
from support.fuzzing import landscapes, presentations, stored_runs, sweeps, worlds

READERS = {
    reader.__name__: reader
    for module in (worlds, landscapes, presentations, sweeps, stored_runs)
    for reader in module.READERS
}


def is_accepted(reader, folder, case, **options):
    """Anything but a result or a refusal with a short cause is raised, and so is NumPy's warning of a lost number."""
    with tempfile.TemporaryDirectory(dir=folder) as own, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.filterwarnings("ignore", "the measure ")  # A stored one that fails is reported so, and left blank.
        try:
            READERS[reader](Path(own), Random(f"{reader} {case}"), **options)
        except (workbench.InvariantError, workbench.OutputError):
            raise
        except workbench.WorkbenchError as error:
            assert 10 < len(str(error)) < 1500, str(error)[:300]  # noqa: PT017
            return False
    return True
