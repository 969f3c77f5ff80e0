"""The editor of an organism's genome, its palette and its colourings."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLayout, QPushButton, QStackedWidget, QWidget

from workbench.models.morphogenesis import designing, offers
from workbench.models.morphogenesis.entries import Entry, ListName
from workbench.models.morphogenesis.genome import MEMBER_LISTS, NOUNS, by_id, genome_of, places_in
from workbench.models.morphogenesis.model import MORPHOGENESIS
from workbench.models.morphogenesis.offers import Offer
from workbench.models.morphogenesis.parameters import PALETTE_CELL, VIEW, palette_of, view_of
from workbench.models.morphogenesis.tables import as_starting_cells
from workbench.models.morphogenesis.wording import list_in_words
from workbench.models.morphogenesis.workshop import Workshop
from workbench.runs.scenario import choose_scenario
from workbench.sdk.fields import Values

from ...docks.editor import DesignPanel, ListEditor, RecordForm, changed, swapped, without
from ...kit.choice_box import ChoiceMenu, Option
from ...kit.forms import check_focused_input
from ...kit.widgets import button, column, label, row, scroller, swatch
from ...session.open_run import TICKS_WORTH_KEEPING, OpenRun, Status
from .entry_form import EntryForm, cell_input
from .gene_form import GeneForm, ListChange

_HINTS: dict[ListName, str] = {
    "genes": "There are no genes yet, so the cells do nothing. Press Add, and begin with one that makes them grow.",
    "conditions": "A condition is a test that a gene makes of its cell. Most are made within a gene.",
    "actions": "An action is what a gene makes its cell do. Most are made within a gene.",
    "morphogens": "A morphogen is a chemical that seeps from cell to cell, and that genes can make and sense.",
    "types": "A type is a label and a colour, which genes can give to a cell and sense.",
}
"""What each list says while it is empty, in the order of their pages."""
_OFFERS = {"genes": offers.gene_offers, "conditions": offers.condition_offers, "actions": offers.action_offers}
_TURNER_MARGINS = 8
_SITE_TICKS_WORTH_KEEPING = 100_000_000
"""A small world runs on for many ticks while its genome is designed, and to grow it again loses little."""

_Made = TypeVar("_Made")
_Make = Callable[[Workshop], int]


def _options(offered: Iterable[Offer], group: str, how: Callable[[Offer], _Make]) -> list[Option]:
    return [Option(how(offer), offer.words, group, offer.note) for offer in offered]


def _existing(identity: int, list_name: ListName, workshop: Workshop) -> int:
    """Makes nothing. It raises KeyError if the entry has been deleted meanwhile."""
    return by_id(workshop.genome[list_name])[identity]["id"]


def _change_members(workshop: Workshop, gene: int, key: str, change: ListChange) -> None:
    entry: Values = by_id(workshop.genome["genes"])[gene]
    workshop.change("genes", gene, **{key: list(change(entry[key]))})


class GenomePanel(DesignPanel):
    """Has a page for each of the genome's lists, one for the palette and one for the colourings."""

    def build(self) -> None:
        self.menu = ChoiceMenu(self)
        self.gene = GeneForm()
        self._listed: dict[ListName, list[int]] = {}
        """The ids of the entries that each list shows."""
        self.forms: dict[str, RecordForm] = {
            "genes": self.gene.naming,
            "palette": RecordForm(cell_input),
            "view": RecordForm(cell_input),
        }
        self.lists = {name: self._genes_page() if name == "genes" else self._entries_page(name) for name in _HINTS}
        self.editors = {f"genome.{list_name}": editor for list_name, editor in self.lists.items()}
        self.cells = self._palette_page()
        pages = {
            **{list_name.capitalize(): editor for list_name, editor in self.lists.items()},
            "Palette": self.cells,
            "Colours": self._colours_page(),
        }
        self.regrow = button(
            "restart",
            "Start again from the starting cells, with this genome",
            partial(self.attempt, self._regrow),
            "Grow again",
        )
        self.keep = button(
            "pin-outline", "Make the living cells the starting cells", self._keep_cells, "Start from these cells"
        )
        self.afresh = button("file-outline", "Begin a new organism, with no genes", self._start_afresh, "Start afresh")
        self.paused = label("The world is paused. Press Space to see what that does.", wraps=True)
        self.paused.hide()
        self._tick = 0
        self.session.changed.connect(self._follow_tick)
        stack = QStackedWidget()
        turners = self._stack_pages(stack, pages)
        buttons = row(self.regrow, self.keep, None, self.afresh)
        self.setLayout(column(turners, (stack, 1), self.problem, self.paused, buttons))

    def _follow_tick(self, status: Status) -> None:
        if status.tick != self._tick:
            self._tick = status.tick
            self.paused.hide()

    def _stack_pages(self, stack: QStackedWidget, pages: Mapping[str, QWidget]) -> QLayout:
        """Gives the buttons that turn to each page. Seven tabs would not fit in one row, but these do."""
        self.turners: dict[str, QPushButton] = {}
        turners = row()
        turners.setSpacing(0)
        for place, (title, page) in enumerate(pages.items()):
            stack.addWidget(page)
            turner = self.turners[title] = QPushButton(title)
            turner.setMinimumWidth(turner.fontMetrics().horizontalAdvance(title) + _TURNER_MARGINS)
            turner.setCheckable(True)
            turner.setAutoExclusive(True)
            turner.setChecked(place == 0)
            turner.clicked.connect(lambda _=False, page=page: stack.setCurrentWidget(page))
            turners.addWidget(turner, turner.minimumWidth())
        return turners

    # Changing the genome

    def _chosen(self, list_name: ListName) -> Entry:
        return genome_of(self.parameters)[list_name][self.lists[list_name].place]

    def _work(self, job: Callable[[Workshop], _Made], done: Callable[[_Made], object] = lambda _: None) -> None:
        """Makes one edit of all that the job changes, and colours the cells so that it can be seen."""
        results: list[tuple[_Made, str | None]] = []

        def change(old: Values) -> Values:
            run = self.session.worker.open_run.run  # This is the worker's thread.
            workshop = Workshop(old, run.cell_columns)
            results.append((job(workshop), workshop.colouring))
            return workshop.parameters

        def finish() -> None:
            ((made, colouring),) = results
            status = self.session.status
            if status and any(trait.name == colouring for trait in status.traits):
                self.context.viewport.colour_cells(str(colouring))
            done(made)

        self.redesign(change, finish)

    def _add(self, list_name: ListName, make: _Make) -> None:
        def choose(identity: int) -> None:
            places = places_in(genome_of(self.parameters)[list_name])
            self.lists[list_name].entries.setCurrentRow(places.get(identity, 0))
            if list_name in ("genes", "actions", "morphogens") and not self.session.playing:
                self.paused.show()

        self._work(make, choose)

    def _offer_entries(self, list_name: ListName) -> None:
        match list_name:
            case "morphogens":
                self._add(list_name, Workshop.signal)
                return
            case "types":
                self._add(list_name, Workshop.cell_type)
                return
            case "genes":
                options = _options(offers.gene_offers(self.parameters), "A gene to start from", lambda one: one.make)
            case "conditions":
                offered = offers.condition_offers(self.parameters)
                options = _options(offered, "A new condition", lambda one: partial(offers.shown_condition, one))
            case "actions":
                offered = offers.action_offers(self.parameters)
                heading = "A new action, with a gene that runs it"
                options = _options(offered, heading, lambda one: partial(offers.action_with_a_gene, one))
        self.menu.ask(self.lists[list_name].add, options, partial(self._add, list_name))

    def _offer_members(self, key: str) -> None:
        list_name = MEMBER_LISTS[key]
        gene: Values = self._chosen("genes")
        genome = genome_of(self.parameters)
        options = _options(_OFFERS[list_name](self.parameters), f"A new {NOUNS[list_name]}", lambda one: one.make)
        options += [
            Option(partial(_existing, entry["id"], list_name), words, "One that the genome has")
            for entry, words in zip(genome[list_name], list_in_words(genome, list_name), strict=True)
            if entry["id"] not in gene[key]
        ]
        self.menu.ask(self.gene.adders[key], options, partial(self._add_member, gene["id"], key))

    def _add_member(self, gene: int, key: str, make: _Make) -> None:
        def job(workshop: Workshop) -> int:
            member = make(workshop)
            if key != "actions":
                workshop.colouring = None  # A new condition shows in what its gene does.
            _change_members(workshop, gene, key, lambda members: [*members, member])
            return member

        self._work(job, partial(self.gene.open, key))

    def _follow_form(self, form: EntryForm, shown: Callable[[], tuple[ListName, int] | None]) -> None:
        """`shown` gives the list and the id of the entry that the form shows."""

        def enter(key: str, value: object) -> None:
            if entry := shown():
                self._enter(*entry, key, value)

        def refer_to_new(key: str) -> None:
            if entry := shown():
                self._work(lambda workshop: offers.refer_to_new(workshop, *entry, key))

        form.entered.connect(enter)
        form.new_wanted.connect(refer_to_new)

    def _enter(self, list_name: ListName, identity: int, key: str, value: object) -> None:
        if key == "kind":
            self._work(lambda workshop: offers.change_kind(workshop, list_name, identity, str(value)))
        else:
            self._work(lambda workshop: workshop.change(list_name, identity, **{key: value}))

    # The pages

    def _list_editor(self, list_name: ListName, form: QWidget) -> ListEditor:
        editor = ListEditor(NOUNS[list_name], form, hint=_HINTS[list_name])

        def remove() -> None:
            identity = self._chosen(list_name)["id"]
            self.redesign(lambda old: designing.without_entry(old, list_name, identity))

        def swap(one: int, other: int) -> None:
            self.redesign(
                lambda old: designing.with_entries(old, list_name, swapped(genome_of(old)[list_name], one, other)),
                lambda: editor.entries.setCurrentRow(other),
            )

        editor.add_wanted.connect(partial(self._offer_entries, list_name))
        editor.remove_wanted.connect(remove)
        editor.swap_wanted.connect(swap)
        return editor

    def _entries_page(self, list_name: ListName) -> ListEditor:
        form = self.forms[list_name] = EntryForm()
        editor = self._list_editor(list_name, form)
        editor.chosen.connect(lambda: form.show_entry(list_name, self._chosen(list_name), self.parameters))
        self._follow_form(form, lambda: (list_name, self._chosen(list_name)["id"]) if editor.place >= 0 else None)
        return editor

    def _genes_page(self) -> ListEditor:
        editor = self._list_editor("genes", self.gene)

        def enter(key: str, value: object) -> None:
            if editor.place >= 0:
                self._enter("genes", self._chosen("genes")["id"], key, value)

        def change_list(key: str, change: ListChange) -> None:
            identity = self._chosen("genes")["id"]
            self._work(lambda workshop: _change_members(workshop, identity, key, change))

        editor.chosen.connect(lambda: self.gene.show_gene(self._chosen("genes"), self.parameters))
        self.gene.entered.connect(enter)
        self.gene.list_changed.connect(change_list)
        self.gene.addition_wanted.connect(self._offer_members)
        self._follow_form(self.gene.member_form, self.gene.opened_entry)
        return editor

    def _palette_page(self) -> ListEditor:
        form = self.forms["palette"]
        editor = ListEditor("cell for the brush", form)

        def show() -> None:
            form.show_record(PALETTE_CELL.values(), palette_of(self.parameters)[editor.place], self.parameters)

        def enter(name: str, value: object) -> None:
            place = editor.place
            self.redesign(lambda old: {"palette": changed(palette_of(old), place, **{name: value})})

        def remove(place: int) -> None:
            self.redesign(lambda old: {"palette": without(palette_of(old), place)})

        def swap(one: int, other: int) -> None:
            self.redesign(
                lambda old: {"palette": swapped(palette_of(old), one, other)},
                lambda: editor.entries.setCurrentRow(other),
            )

        editor.chosen.connect(show)
        editor.add_wanted.connect(lambda: self.redesign(designing.with_new_palette_cell, editor.choose_last))
        editor.remove_wanted.connect(remove)
        editor.swap_wanted.connect(swap)
        form.entered.connect(enter)
        return editor

    def _colours_page(self) -> QWidget:
        form = self.forms["view"]
        form.entered.connect(lambda name, value: self.redesign(lambda old: {"view": {**view_of(old), name: value}}))
        holder = QWidget()
        holder.setLayout(column(form, None))
        page = scroller()
        page.setWidget(holder)
        return page

    def _regrow(self) -> None:
        check_focused_input()
        sites = self.parameters["width"] * self.parameters["height"]
        self.documents.restart(ticks_worth_keeping=max(TICKS_WORTH_KEEPING, _SITE_TICKS_WORTH_KEEPING // sites))

    def _start_afresh(self) -> None:
        self.documents.start(choose_scenario(MORPHOGENESIS.name, "blank"))
        self.turners["Genes"].click()

    def _keep_cells(self) -> None:
        def keep(open_run: OpenRun) -> None:
            open_run.run.set(cells=as_starting_cells(open_run.run.state()))

        self.work_on_world(keep, lambda: None, "Keeping the cells")

    def _show_list(self, list_name: ListName) -> None:
        """The chosen entry stays chosen, though another has been put before it."""
        genome = genome_of(self.parameters)
        editor = self.lists[list_name]
        chosen = self._listed[list_name][editor.place] if editor.place >= 0 else None
        places = places_in(genome[list_name])
        if any(identity not in places for identity in self._listed.get(list_name, ())):
            self.menu.hide()  # It may offer the entry that has gone.
        self._listed[list_name] = list(places)
        icons = [swatch(cell_type["colour"]) for cell_type in genome["types"]] if list_name == "types" else []
        with QSignalBlocker(editor):
            editor.show_entries(list_in_words(genome, list_name), icons)
            if chosen in places:
                editor.entries.setCurrentRow(places[chosen])
        if editor.place >= 0:
            editor.chosen.emit()

    def follow_parameters(self) -> None:
        for list_name in self.lists:
            self._show_list(list_name)
        self.cells.show_entries([cell["name"] or "(no name)" for cell in palette_of(self.parameters)])
        self.forms["view"].show_record(VIEW.values(), view_of(self.parameters), self.parameters)

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
