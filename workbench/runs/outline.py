"""A history as JSON, less its states and series. The run's file and its journal both store this."""

from collections.abc import Iterable, Mapping
from typing import Any

from workbench.errors import InputError
from workbench.models.edit import Edit
from workbench.models.quantities import Whole
from workbench.models.state import LAST_TICK
from workbench.runs.edits import CHANGE_RULES, edit_from_json
from workbench.runs.history import Branch, Entry, History, Log
from workbench.runs.scenario import Scenario

_NUMBER = Whole("a tick or count in the history", None, "", 0, LAST_TICK)
whole = _NUMBER.parse


def last_number(log: Log) -> int:
    """Names a log by its last entry, since each entry names the one before. 0 is the empty log."""
    return log[-1].number if log else 0


def entries_to_json(logs: Iterable[Log], known: set[int]) -> list[dict[str, Any]]:
    """The entries whose numbers are not yet in `known`, which gains them."""
    entries = []
    for log in logs:
        for index, entry in enumerate(log):
            if entry.number not in known:
                known.add(entry.number)
                after = log[index - 1].number if index else 0
                entries.append(
                    {"number": entry.number, "after": after, "tick": entry.tick, "edit": entry.edit.to_json()}
                )
    return entries


def branches_to_json(history: History) -> dict[str, Any]:
    branches = [
        {
            "number": branch.number,
            "rules_version": branch.rules_version,
            "last_entry": last_number(branch.log),
            "end": branch.end,
            "bookmarks": sorted(branch.bookmarks.items()),
        }
        for branch in history.branches
    ]
    return {"branches": branches, "branch": history.branch.number}


class Logs:
    """Rebuilds logs from their entries."""

    def __init__(self, scenario: Scenario, entries: Iterable[Mapping[str, Any]]) -> None:
        self._entries: dict[int, tuple[Entry, int]] = {}
        for data in entries:
            number, after, tick = whole(data["number"]), whole(data["after"]), whole(data["tick"])
            if number <= after or number in self._entries or (after and self._entries[after][0].tick > tick):
                raise InputError("the log is out of order")
            if data["edit"]["kind"] == CHANGE_RULES:
                edit = Edit(CHANGE_RULES, {"version": whole(data["edit"]["version"])})
            else:
                edit = edit_from_json(scenario.model, scenario.parameters, data["edit"])
            self._entries[number] = Entry(number, tick, edit), after
        self.highest = max(self._entries, default=0)

    def ending_in(self, number: int) -> Log:
        backward = []
        while number:
            entry, number = self._entries[number]
            backward.append(entry)
        return tuple(reversed(backward))


def history_from_json(scenario: Scenario, logs: Logs, data: Mapping[str, Any]) -> History:
    """A history with no keyframes, whose branches have empty series."""
    history = History(scenario)
    empty = history.branch.series
    history.branches = [
        Branch(
            whole(branch["number"]),
            whole(branch["rules_version"]),
            empty.until(-1),
            logs.ending_in(branch["last_entry"]),
            whole(branch["end"]),
            {whole(tick): str(name) for tick, name in branch["bookmarks"]},
        )
        for branch in data["branches"]
    ]
    by_number = {branch.number: branch for branch in history.branches}
    if len(by_number) < len(history.branches) or any(b.log and b.log[-1].tick > b.end for b in history.branches):
        raise InputError("the branches do not match the log")
    history.branch = by_number[data["branch"]]
    history.entries_made = logs.highest
    return history
