"""A tree of a model's Nodes that follows a running world, and in which some values can be edited."""

import json
from collections.abc import Sequence
from functools import partial
from typing import cast

import shiboken6
from PySide6.QtCore import (
    QAbstractItemModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench import InputError
from workbench.sdk.fields import Choice
from workbench.sdk.inspection import Node

from .forms import help_text, typed
from .numbers import parse_typed
from .widgets import shown, tooltip

_TAKEN = "taken"
_WIDEST_NAMES = 0.65
"""The share of the width that the names may take from the values."""
_Index = QModelIndex | QPersistentModelIndex


class NodeItem(QTreeWidgetItem):
    node = Node("", marked=True)


def _rows_in(parent: QTreeWidget | QTreeWidgetItem) -> list[NodeItem]:
    # Not through invisibleRootItem: PySide never learns when Qt frees it, and hands it out again for other objects.
    if isinstance(parent, QTreeWidget):
        return cast(list[NodeItem], [parent.topLevelItem(place) for place in range(parent.topLevelItemCount())])
    return cast(list[NodeItem], [parent.child(place) for place in range(parent.childCount())])


def _discard(item: NodeItem) -> None:
    """PySide never frees an item that is only taken out of its tree."""
    for child in reversed(_rows_in(item)):
        _discard(child)
    shiboken6.delete(item)


def copy_json(data: object) -> None:
    QApplication.clipboard().setText(json.dumps(data, indent=2, ensure_ascii=False))


class NodeTree(QTreeWidget):
    change_wanted = Signal(object)
    assay_wanted = Signal(object)
    refused = Signal(str)
    editing_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.edits_many = False
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.header().setStretchLastSection(False)
        self.setIndentation(12)
        self.setAlternatingRowColors(True)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Editors(self))
        self._menu = QMenu(self)
        self._menu.aboutToHide.connect(self.editing_ended)
        self.itemDelegate().closeEditor.connect(self.editing_ended)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self._expanded: dict[tuple[str, ...], bool] = {}
        """What the user has opened or closed, which holds from one cell to the next."""
        self.itemExpanded.connect(self._note_expansion)
        self.itemCollapsed.connect(self._note_expansion)

    @property
    def editing(self) -> bool:
        """While it is, what the user is pointing at must not change."""
        return self.state() == QTreeWidget.State.EditingState or self._menu.isVisible()

    def give_up_editing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        self._menu.hide()

    def _path(self, item: QTreeWidgetItem | None) -> tuple[str, ...]:
        return (*self._path(item.parent()), item.node.name) if isinstance(item, NodeItem) else ()

    def _note_expansion(self, item: QTreeWidgetItem) -> None:
        self._expanded[self._path(item)] = item.isExpanded()

    def show_nodes(self, nodes: Sequence[Node], under: NodeItem | None = None) -> None:
        """Reuses the items, so that the scroll position and the current row stay."""
        items = _rows_in(under or self)
        while len(items) > len(nodes):
            _discard(items.pop())
        items += [NodeItem(under or self) for _ in nodes[len(items) :]]
        for item, node in zip(items, nodes, strict=True):
            old, item.node = item.node, node
            if (old.name, old.field, old.prose, old.marked) != (node.name, node.field, node.prose, node.marked):
                self._style(item, node)
            value = typed(node.field, node.value) if node.field else shown(node.value)
            item.setText(0, f"{'▶ ' * node.marked}{node.name} {value}".strip() if node.prose else node.name)
            item.setText(1, "" if node.prose else value)
            self.show_nodes(node.children, item)
            if node.children and item.isExpanded() != (wanted := self._expanded.get(self._path(item), node.expanded)):
                with QSignalBlocker(self):
                    item.setExpanded(wanted)
        if any(node.prose for node in nodes):
            self.scheduleDelayedItemsLayout()

    def _style(self, item: NodeItem, node: Node) -> None:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        item.setFlags(usual | Qt.ItemFlag.ItemIsEditable if node.field else usual)
        item.setFirstColumnSpanned(node.prose)
        item.setData(0, Qt.ItemDataRole.BackgroundRole, QColor("#40e69f00") if node.marked else None)
        item.setData(1, Qt.ItemDataRole.ForegroundRole, QColor("#3d8fd9") if node.field else None)
        for place in (0, 1):
            item.setToolTip(place, help_text(node.field) if node.field else tooltip(node.help))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        longest_name = self.fontMetrics().horizontalAdvance("downhill_harvest_fraction") + 50
        self.setColumnWidth(0, min(longest_name, round(_WIDEST_NAMES * self.viewport().width())))
        self.scheduleDelayedItemsLayout()

    def room_for(self, index: _Index) -> int:
        """The width that a row's text has if it spans both columns."""
        return self.viewport().width() - self.indentation() * len(self._path(self.itemFromIndex(index))) - 8

    def node_at(self, index: _Index) -> Node | None:
        item = self.itemFromIndex(index)
        return item.node if isinstance(item, NodeItem) else None

    def _show_menu(self, position: QPoint) -> None:
        index = self.indexAt(position)
        if (node := self.node_at(index)) is None:
            return
        (menu := self._menu).clear()
        menu.addAction("Copy as JSON", lambda: copy_json(node.to_json()))
        menu.addSeparator()
        parent = self.node_at(index.parent())
        for change in node.actions or (parent.actions if parent else ()):
            menu.addAction(change.label, partial(self.change_wanted.emit, change))
        if knockout := node.knockout or (parent and parent.knockout):
            menu.addSeparator()
            menu.addAction(
                f"Assay: {knockout.label.lower()[:1]}{knockout.label[1:]}…", lambda: self.assay_wanted.emit(knockout)
            )
        menu.popup(self.viewport().mapToGlobal(position))


class _Editors(QStyledItemDelegate):
    def __init__(self, tree: NodeTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        node, metrics = self._tree.node_at(index), self._tree.fontMetrics()
        if not (node and node.prose and index.column() == 0):
            return QSize(0, metrics.height() + 2)
        area = QRect(0, 0, self._tree.room_for(index), 0)
        return QSize(0, metrics.boundingRect(area, Qt.TextFlag.TextWordWrap, index.data() or "").height() + 6)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        node = self._tree.node_at(index)
        if node is None or index.column() == 0:
            return None  # type: ignore[return-value]
        if not isinstance(node.field, Choice):
            return QLineEdit(parent)
        combo = QComboBox(parent)
        combo.addItems(node.field.options)
        combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + 20)
        combo.activated.connect(lambda: self.commitData.emit(combo))
        combo.activated.connect(lambda: self.closeEditor.emit(combo))
        return combo

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        node = self._tree.node_at(index)
        if not (node and node.field and node.change and isinstance(editor, QComboBox | QLineEdit)):
            return
        text = editor.currentText() if isinstance(editor, QComboBox) else editor.text()
        # Qt may ask twice, and also when nothing was typed.
        if text == editor.property(_TAKEN):
            return
        editor.setProperty(_TAKEN, text)
        try:
            self._tree.change_wanted.emit(node.change(parse_typed(node.field, text)))
        except InputError as error:
            self._tree.refused.emit(str(error))

    def setEditorData(self, editor: QWidget, index: _Index) -> None:
        super().setEditorData(editor, index)
        # Leaving a value as it was is no edit, unless it is to be given to other cells too.
        editor.setProperty(_TAKEN, None if self._tree.edits_many else index.data())
