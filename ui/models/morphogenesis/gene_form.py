"""The form of a gene, in which its conditions and actions are also made and changed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLayout, QScrollArea, QSizePolicy, QToolButton, QWidget

from workbench.models.morphogenesis.entries import Genome, ListName
from workbench.models.morphogenesis.genome import MEMBER_LISTS, NOUNS, by_id, fields_of, genome_of, names_in
from workbench.models.morphogenesis.wording import listing, member_phrase
from workbench.sdk.fields import Values

from ...docks.editor import RecordForm, swapped, without
from ...kit.widgets import Renewable, button, column, label, row, tooltip
from .entry_form import EntryForm

_LAYOUT_MILLISECONDS = 30
"""Long enough for nested layouts to have made room for a form that has opened."""

ListChange = Callable[[Sequence[int]], Sequence[int]]
"""Gives a gene's new list from the one in force, which may hold a change that is not shown yet."""


class _Words(NamedTuple):
    heading: str
    member: str
    help: str
    switch: str | None = None
    """The gene's key that says whether one of the list is enough."""


_WORDS = {
    "activators": _Words("When", "activator", "a condition that switches the gene on", "any_activator"),
    "inhibitors": _Words("Unless", "inhibitor", "a condition that blocks the gene", "any_inhibitor"),
    "actions": _Words("Do", "action", "something that each cell does while the gene is active in it"),
}


def _taken_out(member: int, members: Sequence[int]) -> Sequence[int]:
    return without(members, members.index(member)) if member in members else members


def _raised(member: int, members: Sequence[int]) -> Sequence[int]:
    place = members.index(member) if member in members else 0
    return swapped(members, place, place - 1) if place else members


class Members(QWidget):
    """A gene's activators, inhibitors or actions, in words."""

    clicked = Signal(int)
    """With a member's id."""
    changed = Signal(object)
    """With a ListChange."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key
        self._list_name = MEMBER_LISTS[key]
        self._words = _WORDS[key]
        self._rows = Renewable()
        self._members: list[int] | None = None
        self.openers: list[QToolButton] = []
        self.removers: list[QToolButton] = []
        self.one_is_enough = QCheckBox("Any one of these is enough")
        layout = column(self._rows, self.one_is_enough, margin=0)
        layout.setSpacing(0)
        self.setLayout(layout)

    def show_members(self, genome: Genome, gene: Values, opened: int | None) -> None:
        members = list(gene[self._key])
        # Leaving a field changes a phrase, and that must not take away the button that is being clicked.
        if members != self._members:
            self._make_rows(members)
        for opener, member in zip(self.openers, members, strict=True):
            phrase = member_phrase(genome, self._list_name, member)
            opener.setText(phrase.replace("&", "&&"))
            opener.setToolTip(tooltip(f"Change the {NOUNS[self._list_name]}: {phrase}"))
            opener.setAccessibleName(phrase)
            opener.setChecked(member == opened)
        switch = self._words.switch
        self.one_is_enough.setVisible(switch is not None and len(members) > 1)
        self.one_is_enough.setChecked(switch is not None and gene[switch])

    def _make_rows(self, members: list[int]) -> None:
        self._members = members
        self.openers = []
        self.removers = []
        if members:
            layout = column(*(self._row(place, member) for place, member in enumerate(members)), margin=0)
            layout.setSpacing(0)
        else:
            nothing = label(f"no {self._words.member}")
            nothing.setEnabled(False)
            layout = column(nothing)
        self._rows.renew().setLayout(layout)

    def _row(self, place: int, member: int) -> QLayout:
        opener = button("pencil-outline", "", partial(self.clicked.emit, member), "…")
        opener.setCheckable(True)
        opener.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        remover = button("close", "Take this out of the gene", partial(self.changed.emit, partial(_taken_out, member)))
        self.openers.append(opener)
        self.removers.append(remover)
        if place > 0 and self._list_name == "actions":  # The order of conditions does not matter.
            raiser = button("arrow-up", "Do this earlier", partial(self.changed.emit, partial(_raised, member)))
            return row((opener, 1), raiser, remover)
        return row((opener, 1), remover)


class GeneForm(QWidget):
    """Reads as the gene's sentence does: when, unless, do. A click on a member opens its own form below."""

    entered = Signal(str, object)
    """With one of the gene's own keys, and its value."""
    addition_wanted = Signal(str)
    """With the key of the gene's list that is to get a member."""
    list_changed = Signal(str, object)
    """With the key of one of the gene's lists, and a ListChange."""

    def __init__(self) -> None:
        super().__init__()
        self._gene: Values = {}
        self._parameters: Values = {}
        self._opened: tuple[str, int] | None = None
        """The key of a list, and the id of its member whose form is shown."""
        self.members: dict[str, Members] = {}
        self.adders: dict[str, QToolButton] = {}
        self.member_form = EntryForm()
        self.sharing = label(wraps=True)
        self._frame = QFrame()
        self._frame.setFrameShape(QFrame.Shape.StyledPanel)
        self._frame.setLayout(column(self.sharing, self.member_form))
        self.naming = RecordForm()
        self.naming.entered.connect(self.entered)
        self.setLayout(column(self._lists(), self._frame, self.naming, margin=0))

    def _lists(self) -> QLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        for line, (key, words) in enumerate(_WORDS.items()):
            tip = f"Add an {words.member}: {words.help}"
            adder = self.adders[key] = button("plus", tip, partial(self.addition_wanted.emit, key), words.heading)
            adder.setAutoRaise(False)
            adder.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            members = self.members[key] = Members(key)
            members.clicked.connect(partial(self._toggle, key))
            members.changed.connect(partial(self.list_changed.emit, key))
            members.one_is_enough.clicked.connect(lambda on, switch=words.switch: self.entered.emit(switch, on))
            grid.addWidget(adder, line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(members, line, 1)
        return grid

    def opened_entry(self) -> tuple[ListName, int] | None:
        """The list and the id of the condition or the action whose form is shown."""
        if self._opened is None:
            return None
        key, member = self._opened
        return MEMBER_LISTS[key], member

    def show_gene(self, gene: Values, parameters: Values) -> None:
        if self._opened and (gene["id"] != self._gene["id"] or self._opened[1] not in gene[self._opened[0]]):
            self._opened = None
        self._gene = gene
        self._parameters = parameters
        genome = genome_of(parameters)
        opened_key, opened_member = self._opened or (None, None)
        for key, members in self.members.items():
            members.show_members(genome, gene, opened_member if key == opened_key else None)
        self.naming.show_record([fields_of("genes", gene)["name"]], gene, parameters)
        self.naming.setVisible(self._opened is None)  # The member has a name too.
        self._frame.setVisible(self._opened is not None)
        if opened := self.opened_entry():
            list_name, member = opened
            self.member_form.show_entry(list_name, by_id(genome[list_name])[member], parameters, in_a_gene=True)
            self._show_sharing(genome, list_name, member)

    def open(self, key: str, member: int) -> None:
        """Shows the form of the member with this id in one of the gene's lists."""
        self._opened = key, member
        self.show_gene(self._gene, self._parameters)
        QTimer.singleShot(_LAYOUT_MILLISECONDS, self, self._scroll_to_the_first_value)

    def _toggle(self, key: str, member: int) -> None:
        if self._opened == (key, member):
            self._opened = None
            self.show_gene(self._gene, self._parameters)
        else:
            self.open(key, member)

    def _scroll_to_the_first_value(self) -> None:
        around = self.parentWidget()
        while around and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        if isinstance(around, QScrollArea) and self._opened:
            around.ensureWidgetVisible(self.member_form.first_value(), 0, 4)

    def _show_sharing(self, genome: Genome, list_name: ListName, member: int) -> None:
        names = names_in(genome, "genes")
        keys = [key for key, holds in MEMBER_LISTS.items() if holds == list_name]
        genes: Sequence[Values] = genome["genes"]
        others = [
            f"“{names[gene['id']]}”"
            for gene in genes
            if gene["id"] != self._gene["id"] and any(member in gene[key] for key in keys)
        ]
        self.sharing.setVisible(bool(others))
        if others:
            self.sharing.setText(f"A change here also changes {listing(others)}.")
