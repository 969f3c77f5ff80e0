"""Turns the declared actions into menu entries with shortcuts, and keeps them up to date."""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workbench import InputError, WorkbenchError
from workbench.errors import quoted
from workbench.models.registry import guarding
from workbench.sdk.model import Model

from ..docks.declarations import ActionSpec, Context, Menu
from ..kit.keyboard import confirm_typing
from ..kit.panel import cause_of
from ..kit.session import Session
from ..kit.widgets import icon, tooltip
from .additions import full_id, own_actions
from .panel_set import PanelSet


def plain_title(title: str) -> str:
    """A menu entry's title as a sentence has it, without & and …."""
    return title.replace("&", "").removesuffix("…")


def _shortcuts(spec: ActionSpec) -> list[QKeySequence]:
    shortcuts = [QKeySequence(text) for text in spec.shortcut.split()]
    if not all(keys.toString() and keys[0].key() != Qt.Key.Key_unknown for keys in shortcuts):  # type: ignore[index]
        raise InputError(f'{quoted(spec.shortcut)} is not a shortcut such as "Ctrl+G"')
    return shortcuts


@dataclass
class _Entry:
    spec: ActionSpec
    owner: Model | None
    context: Context
    action: QAction
    is_broken: bool = False

    @property
    def name(self) -> str:
        title = plain_title(self.spec.title)
        return f"the action {title} of {self.owner.title}" if self.owner else f"the action {title}"

    def refresh(self) -> None:
        spec, action, status = self.spec, self.action, self.context.session.status
        if status is None:
            action.setVisible(self.owner is None)
            action.setEnabled(not spec.needs_world)
        elif spec.offered(status.model):
            action.setVisible(True)
            action.setEnabled(bool(spec.enabled(status)))
            if spec.live_title:
                action.setText(spec.live_title(status))
            if spec.live_icon and (picture := spec.live_icon(status)).cacheKey() != action.icon().cacheKey():
                action.setIcon(picture)
        else:
            action.setVisible(False)
        if spec.choice and action.isVisible():
            action.setChecked(spec.choice.is_chosen(self.context))


class Menus:
    """The menu bar. A plug-in's action that cannot be added is listed among the registry's problems."""

    def __init__(self, window: QMainWindow, session: Session, panels: PanelSet, shared: Iterable[ActionSpec]) -> None:
        self._window = window
        self._session = session
        self._panels = panels
        self._entries: dict[str, _Entry] = {}
        self._choices: dict[str, QActionGroup] = {}
        self._menus: dict[Menu, QMenu] = {
            menu: window.menuBar().addMenu(menu.value[0]) for menu in Menu if len(menu.value) == 1
        }
        for spec in shared:
            self._add(None, spec)
        for owner, spec in own_actions():
            with guarding(owner.name, f"action {quoted(spec.id)}"):
                self._add(owner, spec)
        self.actions = {action_id: entry.action for action_id, entry in self._entries.items()}
        """By id."""
        session.changed.connect(lambda: self.refresh())
        self.refresh()

    def menu(self, menu: Menu) -> QMenu:
        """A submenu is added to its parent when it is first asked for."""
        if menu not in self._menus:
            self._menus[menu] = self.menu(Menu(menu.value[:-1])).addMenu(menu.value[-1])
        return self._menus[menu]

    def _add(self, owner: Model | None, spec: ActionSpec) -> None:
        if not isinstance(spec.menu, Menu):
            raise InputError(f"its menu must be a Menu, not {quoted(spec.menu)}")
        action = QAction(spec.title, self._window)
        action.setShortcuts(self._free_shortcuts(owner, spec))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip((spec.tip or plain_title(spec.title)) + (f" ({keys})" if keys else "")))
        if spec.icon:
            action.setIcon(icon(spec.icon))
        if spec.choice:
            action.setCheckable(True)
        if spec.choice and spec.choice.among is not None:
            among = full_id(owner, spec.choice.among)
            if among not in self._choices:
                self._choices[among] = QActionGroup(self._window)
            self._choices[among].addAction(action)
        entry = _Entry(spec, owner, self._panels.context_for(owner), action)
        action.triggered.connect(lambda: self._trigger(entry))
        if spec.starts_group:
            # The first entry of a submenu puts its line above the submenu.
            self.menu(spec.menu if spec.menu in self._menus else Menu(spec.menu.value[:-1])).addSeparator()
        self.menu(spec.menu).addAction(action)
        self._window.addAction(action)  # so that its shortcut works with the menus hidden
        self._entries[full_id(owner, spec.id)] = entry

    def _free_shortcuts(self, owner: Model | None, spec: ActionSpec) -> list[QKeySequence]:
        """Qt would perform neither of two actions that are offered together with one shortcut."""
        shortcuts = _shortcuts(spec)
        for other in self._entries.values():
            if other.owner in (None, owner) and (
                taken := [one for one in shortcuts if one in other.action.shortcuts()]
            ):
                raise InputError(f"its shortcut {taken[0].toString()} belongs to {other.name}")
        return shortcuts

    def refresh(self) -> None:
        """Asks each action's conditions again. One whose conditions fail is reported and withdrawn."""
        for entry in self._entries.values():
            if entry.is_broken:
                continue
            try:
                entry.refresh()
            except Exception as error:
                logging.getLogger(__name__).exception("%s failed", entry.name)
                entry.is_broken = True
                entry.action.setVisible(False)
                self._session.notice.emit(f"{entry.name} failed, and was withdrawn: {cause_of(error)}")

    def _trigger(self, entry: _Entry) -> None:
        session = self._session
        session.moved_on.emit(time.monotonic())
        if entry.spec.confirms_typing and confirm_typing() and session.worker.has_essential_work:
            session.after_jobs(partial(self._perform, entry))
        else:
            self._perform(entry)

    def _perform(self, entry: _Entry) -> None:
        status = self._session.status
        if status and not entry.spec.offered(status.model):
            self._session.message.emit("another world was opened meanwhile, so that was not done")
            return
        try:
            entry.spec.perform(entry.context)
        except WorkbenchError as error:
            self._session.message.emit(str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", entry.name)
            self._session.message.emit(f"{entry.name} failed: {cause_of(error)}")
        self.refresh()
