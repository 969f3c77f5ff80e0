"""The editor of an organism's genome, its palette and its colourings."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QPushButton, QStackedWidget, QWidget

from workbench.models.morphogenesis import designing
from workbench.models.morphogenesis.genome import NOUNS, fields_of, names_in
from workbench.models.morphogenesis.parameters import PALETTE_CELL, VIEW
from workbench.models.morphogenesis.state import as_starting_cells
from workbench.sdk.fields import Values

from ...docks.editor import ListEditor, ModelPanel, RecordForm, changed, swapped, without
from ...kit.forms import check_focused_input
from ...kit.widgets import button, column, row, scroller, swatch
from ...session.open_run import OpenRun
from ...view.colours import CATEGORIES
from .genome_inputs import genome_input

_TITLES = {
    "genes": "Genes",
    "conditions": "Conditions",
    "actions": "Actions",
    "morphogens": "Morphogens",
    "types": "Types",
}


class GenomePanel(ModelPanel[None]):
    def build(self) -> None:
        self.forms = {name: RecordForm(genome_input) for name in (*_TITLES, "palette", "view")}
        self.lists = {table: ListEditor(NOUNS[table], self.forms[table]) for table in _TITLES}
        self.cells, view = ListEditor("cell for the brush", self.forms["palette"]), scroller()
        view.setWidget(holder := QWidget())
        holder.setLayout(column(self.forms["view"], None))
        pages = {_TITLES[table]: editor for table, editor in self.lists.items()} | {
            "Palette": self.cells,
            "Colours": view,
        }
        # Seven tabs would not fit in one row.
        self.turners, stack, turners = {title: QPushButton(title) for title in pages}, QStackedWidget(), QGridLayout()
        turners.setSpacing(2)
        for place, (turner, page) in enumerate(zip(self.turners.values(), pages.values(), strict=True)):
            stack.addWidget(page)
            turner.setMinimumWidth(turner.fontMetrics().horizontalAdvance(turner.text()) + 8)
            turner.setCheckable(True)
            turner.setAutoExclusive(True)
            turner.setChecked(not place)
            turner.clicked.connect(lambda _=False, page=page: stack.setCurrentWidget(page))
            turners.addWidget(turner, *divmod(place, 4))
        for table in _TITLES:
            self._connect_table(table)
        self._connect_palette()
        self.forms["view"].entered.connect(
            lambda name, value: self.redesign(lambda parameters: {"view": {**parameters["view"], name: value}})
        )
        self.regrow = button(
            "restart",
            "Start again from the starting cells, with this genome",
            partial(self.attempt, self._regrow),
            "Grow again",
        )
        self.keep = button(
            "pin-outline", "Make the living cells the starting cells", self._keep_cells, "Start from these cells"
        )
        self.setLayout(column(turners, (stack, 1), self.problem, row(self.regrow, self.keep, None)))

    def _connect_table(self, table: str) -> None:
        editor = self.lists[table]

        def entry() -> dict[str, Any]:
            return dict(self.parameters["genome"][table][editor.place])

        def show() -> None:
            fields = (field for field in fields_of(table, entry()).values() if field.name != "id")
            self.forms[table].show_record(fields, entry(), self.parameters)

        def enter(name: str, value: object) -> None:
            self.redesign(partial(designing.with_values, table=table, identity=entry()["id"], values={name: value}))

        def swap(one: int, other: int) -> None:
            self.redesign(
                lambda parameters: designing.with_entries(
                    parameters, table, swapped(parameters["genome"][table], one, other)
                ),
                lambda: editor.entries.setCurrentRow(other),
            )

        editor.chosen.connect(show)
        editor.add_wanted.connect(lambda: self.redesign(partial(self._with_new_entry, table), editor.choose_last))
        editor.remove_wanted.connect(
            lambda: self.redesign(partial(designing.without_entry, table=table, identity=entry()["id"]))
        )
        editor.swap_wanted.connect(swap)
        self.forms[table].entered.connect(enter)

    @staticmethod
    def _with_new_entry(table: str, parameters: Values) -> dict[str, Any]:
        count = len(parameters["genome"][table])
        entry = {"name": f"{NOUNS[table].capitalize()} {count + 1}", "colour": CATEGORIES[count % len(CATEGORIES)]}
        return designing.with_new_entry(
            parameters, table, entry | ({"kind": "neighbours"} if table == "conditions" else {})
        )

    def _connect_palette(self) -> None:
        editor, form = self.cells, self.forms["palette"]

        def redo_palette(change: Any, *arguments: int, **values: object) -> None:
            self.redesign(lambda parameters: {"palette": change(parameters["palette"], *arguments, **values)})

        editor.chosen.connect(
            lambda: form.show_record(PALETTE_CELL.values(), self.parameters["palette"][editor.place], self.parameters)
        )
        editor.add_wanted.connect(lambda: self.redesign(designing.with_new_palette_cell, editor.choose_last))
        editor.remove_wanted.connect(partial(redo_palette, without))
        editor.swap_wanted.connect(partial(redo_palette, swapped))
        form.entered.connect(lambda name, value: redo_palette(changed, editor.place, **{name: value}))

    def _regrow(self) -> None:
        check_focused_input()
        self.documents.restart()

    def _keep_cells(self) -> None:
        def keep(open_run: OpenRun) -> None:
            open_run.run.set(cells=as_starting_cells(open_run.run.state().tables, open_run.run.parameters))

        self.work_on_world(keep, lambda: None, "Keeping the cells")

    def follow_parameters(self) -> None:
        genome = self.parameters["genome"]
        for table, editor in self.lists.items():
            words = (designing.in_words(genome, table, entry) for entry in genome[table])
            texts = [
                f"{name}: {own}" if own else name
                for name, own in zip(names_in(genome, table).values(), words, strict=True)
            ]
            editor.show_entries(texts, [swatch(entry["colour"]) for entry in genome[table] if "colour" in entry])
        self.cells.show_entries([cell["name"] or "(no name)" for cell in self.parameters["palette"]])
        self.forms["view"].show_record(VIEW.values(), self.parameters["view"], self.parameters)

    def refused(self, message: str) -> None:
        super().refused(message)
        self.follow_parameters()
