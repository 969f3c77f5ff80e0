"""The editor of a pair rule, with the built-in and saved rules to choose from."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QLineEdit, QTabWidget, QWidget

from workbench import InputError
from workbench.errors import within
from workbench.files import read_text, write_text
from workbench.folders import user_folder
from workbench.libraries import NamedFiles
from workbench.models.pair_rules.javascript.syntax import checked_tree
from workbench.models.pair_rules.labels import LONGEST_NAME, labels_of, with_labels
from workbench.models.pair_rules.model import PAIR_RULES
from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.remarks import idleness, never_true_condition
from workbench.models.pair_rules.stored import misreading_of, relabelled, table_of
from workbench.models.pair_rules.tabulating import LONGEST_RULE, check_rule, check_written_rule
from workbench.runs.scenario import presets
from workbench.sdk.fields import Colour, Text, Values

from ...docks.editor import ModelPanel
from ...kit.forms import Input, input_for
from ...kit.widgets import ask_path, button, column, confirm, label, narrow_combo, row, scroller
from ...session.open_run import OpenRun, Status
from .code_view import CodeView
from .outcomes import OutcomesView

_DRAFT = "rule draft"
_TEMPLATE = "blank"
_NAME, _COLOUR = Text("name", "", "The type's name.", LONGEST_NAME), Colour("colour", "#000000", "The type's colour.")


class RulePanel(ModelPanel[None]):
    def build(self) -> None:
        self._library, self._built_in = NamedFiles(user_folder("rules"), ".js", "rule"), presets(PAIR_RULES)
        self._running = ""
        self._saved_as: str | None = None
        self._refused_text: str | None = None
        """The text that the problem shown is about, if it was refused. The problem stays as long as the text does."""
        self.chooser, self.code, self.state = narrow_combo(), CodeView(), label(wraps=True)
        self.chooser.setPlaceholderText("A rule that is not saved")
        self.chooser.activated.connect(lambda: self.attempt(self._choose))
        self.apply = button("check", "Run this rule from now on, on the same grid (Ctrl+Enter)", self._apply, "Apply")
        self.init = button("restart", "Start a new world with this rule and its weights", self._init, "Init")
        self.new = button("plus", "Start a new world with a short rule that explains itself", self._new, "New rule")
        self.open = button(
            "folder-open-outline", "Start a new world with a rule file", partial(self.attempt, self._open)
        )
        self.save = button(
            "content-save-outline", "Save it among your rules", partial(self.attempt, self._save), "Save"
        )
        self.save_as = button(
            "content-save-edit-outline", "Save it under a new name", partial(self.attempt, self._save_as), "Save As…"
        )
        self.types: list[tuple[Input, Input]] = []
        self._types_area, self.tabs = scroller(), QTabWidget()
        self.outcomes = OutcomesView()
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.code, "Code")
        self.tabs.addTab(self._types_area, "Types")
        self.tabs.addTab(self.outcomes, "Outcomes")
        top = row((self.chooser, 1), self.new, self.open)
        buttons = row(self.apply, self.init, None, self.save, self.save_as)
        self.setLayout(column(top, (self.tabs, 1), self.problem, self.state, buttons))
        self.code.setPlainText(self.session.settings.get(_DRAFT, ""))
        self.code.paused.connect(self._check_syntax)
        self.code.submitted.connect(self._apply)
        self.session.closing.connect(self._show_state)
        self.session.changed.connect(self._follow_reading)

    @property
    def _text(self) -> str:
        return self.code.toPlainText()

    def refused(self, message: str) -> None:
        self._refused_text = self._text
        self._show_fault(message)
        self.code.scroll_to_fault()
        self._list_rules()

    def _show_fault(self, message: str) -> None:
        self.problem.report(message)
        self.code.mark_fault(int(found[1]) if (found := re.match(r"line (\d+):", message)) else None)

    def _check_syntax(self) -> None:
        self._show_state()
        if self._text == self._refused_text:
            return
        self._refused_text = None
        try:
            checked_tree(self._text[:LONGEST_RULE])
        except InputError as error:
            self._show_fault(str(error))
        else:
            self._show_fault("")

    def _how_it_runs(self) -> str:
        if misreading_of(self._running):
            return "This rule is running as version 0.2.0 misread it."
        if self.parameters and (remark := idleness(self.parameters)):
            return f"{remark.capitalize()}."
        if self.parameters and (remark := never_true_condition(self.parameters)):
            return f"This rule is running, but {remark}."
        return "This rule is running."

    def _show_state(self) -> None:
        """Text that has not been applied is kept for the next launch."""
        waiting = self._text != self._running
        self.state.setText("Changed: the world still runs the last good rule." if waiting else self._how_it_runs())
        if (draft := self._text if waiting else "") != self.session.settings.get(_DRAFT, ""):
            self.session.settings.set(_DRAFT, draft)

    def rebuild(self, status: Status) -> None:
        # Another world's rule must not be saved over the one that was being edited.
        if self.parameters and status.parameters["rule"] != self._text:
            self._saved_as = None
        if self.parameters and self._refused_text is not None:
            self._refused_text = None
            self._show_fault("")

    def _follow_reading(self, status: Status) -> None:
        """Applying a misread rule again, or undoing that, changes its table and not its text."""
        if self.suits(status.model) and type(status.parameters["rule"]) is not type(self._running):
            self._running = status.parameters["rule"]
            self.outcomes.follow(status.parameters)
            self._show_state()

    def follow_parameters(self) -> None:
        if self._text == self._running:
            self.code.replace_text(self.parameters["rule"])
        self._running = self.parameters["rule"]
        self._show_state()
        self._list_rules()
        self._list_types()
        self.outcomes.follow(self.parameters)

    def _list_rules(self) -> None:
        self.chooser.clear()
        for name, scenario in self._built_in.items():
            self.chooser.addItem(scenario.title, name)
        self.chooser.insertSeparator(self.chooser.count())
        self.chooser.addItems(saved := self._library.names())
        sources = [scenario.parameters["rule"] for scenario in self._built_in.values()]
        if self._saved_as in saved:
            self.chooser.setCurrentIndex(len(sources) + 1 + saved.index(self._saved_as))
        else:
            self.chooser.setCurrentIndex(sources.index(self._running) if self._running in sources else -1)

    def _list_types(self) -> None:
        labels = type_labels(self.parameters)
        if len(labels) != len(self.types):
            self.types, holder = [(input_for(_NAME), input_for(_COLOUR)) for _ in labels], QWidget()
            rows = (row(label(str(number)), (name, 1), colour) for number, (name, colour) in enumerate(self.types))
            holder.setLayout(column(*rows, label("They are kept as comments in the rule.", wraps=True), None))
            self._types_area.setWidget(holder)
            for number, inputs in enumerate(self.types):
                for own in inputs:
                    own.entered.connect(partial(self._relabel, number, own.field.name))
        for (name, colour), own_label in zip(self.types, labels, strict=True):
            name.set_value(own_label.name)
            colour.set_value(own_label.colour)

    def _relabel(self, number: int, key: str, value: str) -> None:
        labels = labels_of(self._running, len(self.types))
        labels[number] = replace(labels[number], **{key: value})
        if self._text != self._running:
            self.code.replace_text(with_labels(self._text, labels))
        self.redesign(lambda parameters: {"rule": relabelled(parameters["rule"], labels)})

    def _apply(self) -> None:
        text = self._text

        def work(open_run: OpenRun) -> None:
            rule, running = check_written_rule(text), open_run.run.parameters["rule"]
            if (types := len(table_of(rule).weights)) != (present := len(table_of(running).weights)):
                raise InputError(
                    f"the rule has {types} types and this world has {present}, so it needs a new world: press Init"
                )
            if rule != running or misreading_of(running):
                open_run.run.set(rule=rule)

        self._refused_text = None
        self.problem.report()
        self.work_on_world(work, lambda: None, "Applying the change")

    def _start(
        self, text: str, seed: str | None = None, world: Values | None = None, *, from_a_file: bool = True
    ) -> None:
        """The rule is tabulated on the worker's thread first, since that can take seconds."""
        self.code.replace_text(text)
        check = check_rule if from_a_file else check_written_rule

        def restart(rule: str) -> None:
            if self.session.status and self.suits(self.session.status.model):  # another may have been opened meanwhile
                parameters = {**(world or {}), "rule": rule}
                self.attempt(lambda: self.documents.restart(seed, parameters, from_a_file=from_a_file))

        self.session.send(lambda: check(text), restart, self.refused)

    def _start_preset(self, name: str) -> None:
        """In the world that it was made for: sand needs a floor, and Chain dies out in a small one."""
        preset = self._built_in[name]
        self._saved_as = None
        self._start(preset.parameters["rule"], preset.seed, preset.parameters)

    def _new(self) -> None:
        if self._may_replace_text():
            self._start_preset(_TEMPLATE)
            self.tabs.setCurrentWidget(self.code)
            self.code.setFocus()

    def _init(self) -> None:
        self._refused_text = None
        self.problem.report()
        self._start(self._text, from_a_file=False)

    def _may_replace_text(self) -> bool:
        if self._text == self._running or confirm(self, "Replace your changes to this rule, which are not applied?"):
            return True
        self._list_rules()
        return False

    def _start_file(self, path: Path, saved_as: str | None) -> None:
        with within(path):
            text = read_text(path)
        self._saved_as = saved_as
        self._start(text)

    def _choose(self) -> None:
        preset, name = self.chooser.currentData(), self.chooser.currentText()
        if not self._may_replace_text():
            return
        if preset:
            self._start_preset(preset)
        else:
            self._start_file(self._library.path(name), name)

    def _open(self) -> None:
        if self._may_replace_text() and (path := ask_path(self, "Open a rule", {"js": "Pair rules"})):
            self._start_file(path, None)

    def _save(self) -> None:
        """Built-in rules are read-only."""
        if self._saved_as not in self._library.names() or self._saved_as is None:
            self._save_as()
            return
        write_text(self._library.path(self._saved_as), self._text)
        self._apply()

    def _save_as(self) -> None:
        suggestion = self._library.free_name(self._saved_as or "My rule")
        name, accepted = QInputDialog.getText(self, "Save the rule", "Its name:", QLineEdit.EchoMode.Normal, suggestion)
        if accepted:
            self._library.add_text(name.strip(), self._text)
            self._saved_as = name.strip()
            self._list_rules()
            self._apply()
