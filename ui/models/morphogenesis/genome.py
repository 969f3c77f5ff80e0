"""The editor of an organism's genome, its palette and its colourings."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QPushButton, QStackedWidget, QWidget

from workbench.models.morphogenesis import designing
from workbench.models.morphogenesis.entries import Entry, ListName
from workbench.models.morphogenesis.genome import NOUNS, fields_of, genome_of
from workbench.models.morphogenesis.parameters import PALETTE_CELL, VIEW, palette_of, view_of
from workbench.models.morphogenesis.tables import as_starting_cells
from workbench.models.morphogenesis.wording import list_in_words
from workbench.sdk.fields import Values

from ...docks.editor import ListEditor, ModelPanel, RecordForm, changed, swapped, without
from ...kit.forms import check_focused_input
from ...kit.widgets import button, column, row, scroller, swatch
from ...session.open_run import OpenRun
from ...view.colours import CATEGORIES
from .genome_inputs import genome_input

_LISTS: tuple[ListName, ...] = ("genes", "conditions", "actions", "morphogens", "types")
"""In the order of their pages."""
_TURNERS_IN_A_ROW = 4


def _with_new_entry(list_name: ListName, parameters: Values) -> Values:
    count = len(genome_of(parameters)[list_name])
    values = {"name": f"{NOUNS[list_name].capitalize()} {count + 1}"}
    if list_name == "types":
        values["colour"] = CATEGORIES[count % len(CATEGORIES)]
    if list_name == "conditions":
        values["kind"] = "neighbours"  # It needs nothing to refer to.
    return designing.with_new_entry(parameters, list_name, values)


class GenomePanel(ModelPanel[None]):
    """Has a page for each of the genome's lists, one for the palette and one for the colourings."""

    def build(self) -> None:
        self.forms = {name: RecordForm(genome_input) for name in (*_LISTS, "palette", "view")}
        self.lists = {list_name: self._list_page(list_name) for list_name in _LISTS}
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
        stack = QStackedWidget()
        turners = self._stack_pages(stack, pages)
        self.setLayout(column(turners, (stack, 1), self.problem, row(self.regrow, self.keep, None)))

    def _stack_pages(self, stack: QStackedWidget, pages: Mapping[str, QWidget]) -> QLayout:
        """Gives the buttons that turn to each page. Seven tabs would not fit in one row."""
        self.turners: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, (title, page) in enumerate(pages.items()):
            stack.addWidget(page)
            turner = self.turners[title] = QPushButton(title)
            turner.setMinimumWidth(turner.fontMetrics().horizontalAdvance(title) + 8)
            turner.setCheckable(True)
            turner.setAutoExclusive(True)
            turner.setChecked(place == 0)
            turner.clicked.connect(lambda _=False, page=page: stack.setCurrentWidget(page))
            grid.addWidget(turner, *divmod(place, _TURNERS_IN_A_ROW))
        return grid

    def _list_page(self, list_name: ListName) -> ListEditor:
        form = self.forms[list_name]
        editor = ListEditor(NOUNS[list_name], form)

        def chosen() -> Entry:
            return genome_of(self.parameters)[list_name][editor.place]

        def show() -> None:
            fields = (field for field in fields_of(list_name, chosen()).values() if field.name != "id")
            form.show_record(fields, chosen(), self.parameters)

        def enter(name: str, value: object) -> None:
            identity = chosen()["id"]
            self.redesign(lambda old: designing.with_values(old, list_name, identity, {name: value}))

        def remove() -> None:
            identity = chosen()["id"]
            self.redesign(lambda old: designing.without_entry(old, list_name, identity))

        def swap(one: int, other: int) -> None:
            self.redesign(
                lambda old: designing.with_entries(old, list_name, swapped(genome_of(old)[list_name], one, other)),
                lambda: editor.entries.setCurrentRow(other),
            )

        editor.chosen.connect(show)
        editor.add_wanted.connect(lambda: self.redesign(partial(_with_new_entry, list_name), editor.choose_last))
        editor.remove_wanted.connect(remove)
        editor.swap_wanted.connect(swap)
        form.entered.connect(enter)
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
        self.documents.restart()

    def _keep_cells(self) -> None:
        def keep(open_run: OpenRun) -> None:
            open_run.run.set(cells=as_starting_cells(open_run.run.state()))

        self.work_on_world(keep, lambda: None, "Keeping the cells")

    def follow_parameters(self) -> None:
        genome = genome_of(self.parameters)
        for list_name, editor in self.lists.items():
            icons = [swatch(cell_type["colour"]) for cell_type in genome["types"]] if list_name == "types" else []
            editor.show_entries(list_in_words(genome, list_name), icons)
        self.cells.show_entries([cell["name"] or "(no name)" for cell in palette_of(self.parameters)])
        self.forms["view"].show_record(VIEW.values(), view_of(self.parameters), self.parameters)

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
