"""A history as JSON, less its states and series. The run's file and its journal both store this."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError, within
from workbench.measures.definitions import check_name, expressions_among
from workbench.measures.syntax import tidied
from workbench.runs.branch import Branch
from workbench.runs.edit_parsing import CHANGE_RULES, edit_from_json
from workbench.runs.history import History
from workbench.runs.log import Entry, Log
from workbench.runs.scenario import Scenario
from workbench.runs.series import Series
from workbench.sdk.edit import Edit
from workbench.sdk.fields import Whole
from workbench.sdk.state import LAST_TICK, require

_NUMBER = Whole("a tick or count in the history", None, "", 0, LAST_TICK)
whole = _NUMBER.parse


def last_number(log: Log) -> int:
    """Names a log by its last entry, since each entry names the one before. 0 is the empty log."""
    return log[-1].number if log else 0


def entries_to_json(logs: Iterable[Log], known: set[int]) -> list[dict[str, Any]]:
    """The entries whose numbers are not yet in `known`, which gains them."""
    entries = []
    for log in logs:
        # Whatever came before a known entry is known too.
        first = len(log)
        while first and log[first - 1].number not in known:
            first -= 1
        for index, entry in enumerate(log[first:], first):
            known.add(entry.number)
            after = log[index - 1].number if index else 0
            entries.append({"number": entry.number, "after": after, "tick": entry.tick, "edit": entry.edit.to_json()})
    return entries


def branches_to_json(history: History) -> dict[str, Any]:
    branches = [
        {
            "number": branch.number,
            "rules_version": branch.rules_version,
            "last_entry": last_number(branch.log),
            "end": branch.end,
            "bookmarks": sorted(branch.bookmarks.items()),
            "owed": branch.owed,
        }
        for branch in history.branches
    ]
    stored = {"branches": branches, "branch": history.branch.number, "sample_every": history.sample_every}
    optional = {
        "measures": expressions_among(history.measures),
        "attachments": history.attachments,
        "last_deleted": history.last_deleted,
    }
    return stored | {name: value for name, value in optional.items() if value}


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

    def ending_in(self, number: int) -> Log:
        backward = []
        while number:
            entry, number = self._entries[number]
            backward.append(entry)
        return tuple(reversed(backward))


@dataclass(frozen=True)
class StoredBranch:
    """A branch as it was read, before it is held to the laws."""

    number: int
    rules_version: int
    series: Series
    log: Log
    end: int
    bookmarks: Mapping[int, str]
    owed: Collection[int]

    @staticmethod
    def from_json(data: Mapping[str, Any], logs: Logs, series: Series) -> "StoredBranch":
        return StoredBranch(
            whole(data["number"]),
            whole(data["rules_version"]),
            series,
            logs.ending_in(data["last_entry"]),
            whole(data["end"]),
            {whole(tick): str(name) for tick, name in data["bookmarks"]},
            [whole(tick) for tick in data.get("owed", ())],
        )


def history_of(scenario: Scenario, branches: Iterable[StoredBranch], data: Mapping[str, Any]) -> History:
    """One with no keyframes. `data` is what `branches_to_json` gave."""
    with within("the file is damaged"):
        checked = [Branch(**vars(branch)) for branch in branches]
        require(checked, "it has no branch")
        history = History(scenario, checked, data["branch"], data.get("sample_every", 0))
        # They were checked against a world that may since have been changed or deleted.
        statistics = [statistic.name for statistic in scenario.model.statistics]
        history.measures = {
            check_name(name, statistics): tidied(expression) for name, expression in data.get("measures", {}).items()
        }
        history.attachments = data.get("attachments", {})
        history.last_deleted = whole(data.get("last_deleted", 0))
        return history
