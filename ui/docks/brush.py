"""Chooses what the brush does, from the model's declared edits."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QPushButton, QWidget

from workbench import InputError
from workbench.runs.specimens import SPECIMEN, placing_edit
from workbench.sdk.edit_kinds import PULLED, EditKind
from workbench.sdk.fields import Whole
from workbench.sdk.inspection import Change
from workbench.sdk.maps import Map

from ..kit.forms import Input, JsonInput, WholeBox, input_for
from ..kit.map_input import MapDialog, MapInput
from ..kit.widgets import button, column, label, narrow_combo, row, scroller, tooltip
from ..session.open_run import Status
from ..tools.gestures import Brush
from .declarations import Context
from .specimen_box import SpecimenBox
from .specimen_catalogue import Catalogue
from .specimen_placing import decided
from .specimens import SpecimensPanel

_SIZE = Whole("the brush's size", Brush.size, "The brush's width.", 1, 200, unit="tiles")


class EditForm(QWidget):
    """The arguments of one kind of edit."""

    def __init__(self, kind: EditKind, specimens: Catalogue) -> None:
        super().__init__()
        self.kind = kind
        self.pulled = PULLED.intersection(kind.arguments) if kind.tool == "pull" else frozenset()
        self.inputs: dict[str, Input] = {
            name: MapInput(field) if isinstance(field, Map) else input_for(field)
            for name, field in kind.arguments.items()
            if name not in {SPECIMEN, *self.pulled}
        }
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        form.addRow(label(kind.help, wraps=True))
        if SPECIMEN in kind.arguments:
            form.addRow(SpecimenBox(specimens, follows_panel=True))
        for name, field_input in self.inputs.items():
            if isinstance(field_input, JsonInput):
                form.addRow(field_input)
            else:
                form.addRow(name.replace("_", " ").capitalize(), field_input)


class BrushPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._viewport = context.viewport
        self._session = context.session
        self._show_panel = context.show_panel
        self._specimens = context.panel("specimens", SpecimensPanel)
        self._model: object = None
        self.forms: dict[str, EditForm] = {}
        self.kinds, self.brush_size, self.brush_shape = narrow_combo(), WholeBox(_SIZE), QComboBox()
        self.brush_shape.addItems(["round", "square"])
        self.to_selection, self.to_world = QPushButton("Apply to selection"), QPushButton("Apply to whole world")
        self.to_selection.setToolTip(tooltip("Make this edit on the tiles under the selection."))
        self.to_image = button("image-outline", "Apply through an image or an array…", self._apply_through_image)
        self._scroller = scroller()
        choices = row((self.kinds, 1), label("Size"), self.brush_size, self.brush_shape)
        self.setLayout(column(choices, (self._scroller, 1), row(self.to_selection, self.to_world, self.to_image)))

        for signal in (
            self.kinds.currentIndexChanged,
            self.brush_size.valueChanged,
            self.brush_shape.currentIndexChanged,
        ):
            signal.connect(self._load_brush)
        self.kinds.activated.connect(self._take_brush)
        self.to_selection.clicked.connect(lambda: self._apply(everywhere=False))
        self.to_world.clicked.connect(lambda: self._apply(everywhere=True))
        self._specimens.brush_wanted.connect(self._take_placing_brush)
        self._session.opened.connect(self._rebuild)
        self._session.configured.connect(self._follow)

    def _take_brush(self) -> None:
        """To pick an edit is to mean to paint."""
        self._viewport.set_tool("brush")
        if SPECIMEN in self.forms[self.kinds.currentData()].kind.arguments:
            self._show_panel("specimens")

    def _take_placing_brush(self) -> None:
        """One click is then one specimen."""
        self.kinds.setCurrentIndex(self.kinds.findData(placing_edit(self._specimens.catalogue.library.model).name))
        if self.brush_size.isEnabled():
            self.brush_size.setValue(1)
        self._viewport.set_tool("brush")

    def _follow(self, status: Status) -> None:
        for form in self.forms.values():
            for field_input in form.inputs.values():
                field_input.follow(status.parameters)

    def _rebuild(self, status: Status) -> None:
        if status.model is self._model:
            return
        self._model = status.model
        self.to_selection.setText(f"Apply to selected {status.model.cell_noun.many}")
        self.to_selection.setVisible(status.model.cells is not None)
        self.forms = {name: EditForm(kind, self._specimens.catalogue) for name, kind in status.model.edits.items()}
        holder = QWidget()
        holder.setLayout(column(*self.forms.values(), None, margin=0))
        self._scroller.setWidget(holder)
        self.kinds.clear()
        for name, form in self.forms.items():
            self.kinds.addItem(form.kind.label, name)

    def _change(self) -> Change:
        """From the fields as they stand now. Raises InputError."""
        form = self.forms.get(self.kinds.currentData())
        if form is None:
            raise InputError("no world is open")
        if self.brush_size.isEnabled():
            self.brush_size.checked_value()
        arguments = {name: field_input.value() for name, field_input in form.inputs.items()}
        if SPECIMEN in form.kind.arguments and (status := self._session.status):
            arguments = dict(decided(self.window(), status, arguments | {SPECIMEN: self._specimens.chosen()}))
        return Change(form.kind.label, form.kind.name, arguments)

    def _load_brush(self) -> None:
        for name, one in self.forms.items():
            one.setVisible(name == self.kinds.currentData())
        pulled = form.pulled if (form := self.forms.get(self.kinds.currentData())) else frozenset()
        for widget in (self.brush_size, self.brush_shape, self.to_selection, self.to_world, self.to_image):
            widget.setEnabled(not pulled)
        self._viewport.brush = Brush(self.brush_size.value(), self.brush_shape.currentText(), self._change, pulled)

    def _apply_through_image(self) -> None:
        if answer := MapDialog(self, None).ask():
            self._viewport.brush.make(self._viewport, answer[1])

    def _apply(self, *, everywhere: bool) -> None:
        try:
            change = self._change()
        except InputError as error:
            self._session.message.emit(str(error))
            return
        self._session.do(
            lambda open_run: open_run.change(change, None) if everywhere else open_run.change_selected(change),
            label=change.label,
        )
