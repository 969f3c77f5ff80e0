"""The experiments that the window keeps on disk, so that each can go on after a restart."""

from contextlib import suppress
from pathlib import Path

from workbench import WorkbenchError
from workbench.files import writing
from workbench.folders import user_folder
from workbench.models.atoms.breeding import MODES, Mode
from workbench.models.atoms.experiment import Experiment
from workbench.models.atoms.subjects import PAPERS_MAXWELL, Subject


class KeptExperiments(dict[Mode, Experiment]):
    """One for each mode, all of one subject. The paper's Maxwell has such a set, and the user's molecule another."""

    def __init__(self, *, own: bool) -> None:
        self._prefix = "own-" if own else ""
        for mode in MODES:
            with suppress(WorkbenchError):
                self[mode] = Experiment.load(self._path(mode))

    def _path(self, mode: Mode) -> Path:
        return user_folder("experiments") / f"{self._prefix}{mode}.json"

    @property
    def subject(self) -> Subject:
        return next((experiment.subject for experiment in self.values()), PAPERS_MAXWELL)

    def displaced_by(self, experiment: Experiment) -> list[Experiment]:
        """Those that would be lost if it were kept."""
        return [old for old in self.values() if old.mode == experiment.mode or old.subject != experiment.subject]

    def write(self, experiment: Experiment) -> None:
        """It only writes a file, so any thread may call it."""
        path = self._path(experiment.mode)
        with writing(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        experiment.save(path)

    def keep(self, experiment: Experiment) -> None:
        self.write(experiment)
        for old in self.displaced_by(experiment):
            if old.mode != experiment.mode:
                with writing(self._path(old.mode)):
                    self._path(old.mode).unlink(missing_ok=True)
                del self[old.mode]
        self[experiment.mode] = experiment
