"""The dialog that sets up an experiment on a molecule of the user's own."""

from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QRadioButton, QWidget

from workbench import InputError, WorkbenchError
from workbench.making.atoms import molecule_in, physics_in
from workbench.models.atoms.breeding import Mode
from workbench.models.atoms.experiment import Experiment
from workbench.models.atoms.reactions import rule_sentence
from workbench.models.atoms.specimens import Specimen
from workbench.models.atoms.subjects import Goal, Subject, own_numbers, usual_goal, usual_numbers
from workbench.sdk.declarations import Noun
from workbench.sdk.fields import Values

from ...docks.specimen_box import SpecimenBox
from ...kit.dialogs import CheckedDialog
from ...kit.widgets import column, label
from ...session.open_run import OpenRun

GOAL_WORDS: dict[Goal, str] = {"food": "food eaten", "ground": "ground covered"}
_MODE_WORDS: dict[Mode, str] = {
    "hill-climb": "hill-climb: small steps in their directions, strengths and timing",
    "random": "random: anything in them, even their patterns and actions",
    "programmed": "programmed: nothing, as a control to compare with",
}
_OWN_NAME = "My molecule"
_NUMBER = Qt.ItemDataRole.UserRole
_EXPLANATION = (
    "In each generation, 20 variants of the molecule spend 1,000 steps among patches of food, with this world's "
    "physics. The best half survive and breed. This world is left as it is."
)


class Offer(NamedTuple):
    """What the open world has for an experiment."""

    molecule: Specimen | None
    words: str
    """What that molecule is, or why there is none."""
    physics: Values


def offer_in(open_run: OpenRun) -> Offer:
    """The molecule of the inspected atom, or else the largest."""
    run, selection = open_run.run, open_run.selection
    atom = selection.cell if selection.inspected_site() is not None else None
    try:
        molecule = molecule_in(run, atom)
    except InputError as error:
        return Offer(None, f"None of this world's: {error}", physics_in(run))
    which = "The largest molecule in this world" if atom is None else "The selected molecule"
    return Offer(molecule, f"{which}, of {Noun('atom', 'atoms').counted(len(molecule['atoms']))}", physics_in(run))


class SubjectDialog(CheckedDialog[Experiment]):
    """Its answer is an experiment that has yet to run."""

    def __init__(self, parent: QWidget, offer: Offer, specimens: SpecimenBox, seed: str) -> None:
        super().__init__(parent, "Evolve your own molecule", "Start")
        self._offer = offer
        self._seed = seed
        self.specimens = specimens
        self.from_world = QRadioButton(offer.words)
        self.from_library = QRadioButton("A specimen from your library")
        self.from_world.setEnabled(offer.molecule is not None)
        self.from_world.setChecked(offer.molecule is not None)
        self.from_library.setChecked(offer.molecule is None)
        self.rules = QListWidget()
        self.rules.setWordWrap(True)
        self.goal = QComboBox()
        for goal, words in GOAL_WORDS.items():
            self.goal.addItem(words, goal)
        self.mode = QComboBox()
        for mode, words in _MODE_WORDS.items():
            self.mode.addItem(words, mode)

        form = QFormLayout()
        form.addRow("Molecule", column(self.from_world, self.from_library, specimens, margin=0))
        form.addRow("Rules that evolve", self.rules)
        form.addRow("What changes", self.mode)
        form.addRow("What is scored", self.goal)
        self.setLayout(column(label(_EXPLANATION, wraps=True), form, self.problem, self.buttons, margin=10))
        self.resize(600, 460)
        self.from_world.toggled.connect(self._list_rules)
        specimens.chosen.connect(self._list_rules)
        self._list_rules()

    def _molecule(self) -> Specimen:
        if self._offer.molecule and self.from_world.isChecked():
            return self._offer.molecule
        specimen: Specimen = self.specimens.specimen()
        return specimen

    def _list_rules(self) -> None:
        self.specimens.setEnabled(self.from_library.isChecked())
        self.problem.report()
        self.rules.clear()
        with suppress(WorkbenchError):  # Start says why the specimen cannot be read.
            molecule = self._molecule()
            usual = usual_numbers(molecule)
            for number in own_numbers(molecule):
                rule = molecule["rules"][number - 1]
                item = QListWidgetItem(f"{number}. {rule['name'] or 'rule'}: {rule_sentence(rule)}", self.rules)
                item.setData(_NUMBER, number)
                item.setCheckState(Qt.CheckState.Checked if number in usual else Qt.CheckState.Unchecked)
                if usual and number == usual[-1]:
                    self.rules.setCurrentItem(item)
            self.goal.setCurrentIndex(self.goal.findData(usual_goal(molecule)))

    def entered(self) -> Experiment:
        molecule = self._molecule()
        if not self.rules.count():
            raise InputError("no rule concerns this molecule; add one in the Reactions panel first")
        items = map(self.rules.item, range(self.rules.count()))
        subject = Subject.of(
            molecule,
            name=_OWN_NAME if self.from_world.isChecked() else self.specimens.name,
            rules=[item.data(_NUMBER) for item in items if item.checkState() == Qt.CheckState.Checked],
            goal=self.goal.currentData(),
            physics=self._offer.physics,
        )
        return Experiment.begin(self.mode.currentData(), self._seed, subject=subject)
