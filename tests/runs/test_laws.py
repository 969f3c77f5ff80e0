"""Any sequence of a run's operations, in any model, agrees with a plain replay from tick 0."""

import copy
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine
from support.lively import edits_of, lively
from workbench.ui.cli.main import main
from workbench.ui.session.comparison import Comparison

import workbench
from workbench import InputError
from workbench.lineage import tracing
from workbench.models.registry import MODELS
from workbench.runs import batch, keyframes, playhead, runfile
from workbench.runs.journal import Journal

EVERY = 4
TICKS = st.integers(0, 36)
ANY = st.integers(0, 99)


@dataclass(frozen=True)
class Story:
    """What the test itself knows of a branch. It shares nothing with the run."""

    edits: tuple = ()
    """Each is a tick, a kind, a region and arguments."""
    end: int = 0
    bookmarks: dict = field(default_factory=dict)

    def until(self, tick):
        bookmarks = {at: name for at, name in self.bookmarks.items() if at <= tick}
        return Story(tuple(edit for edit in self.edits if edit[0] <= tick), tick, bookmarks)


@dataclass(frozen=True)
class Truth:
    digest: str
    statistics: dict
    series: dict
    tree: tuple | None


def tree_of(run):
    if run.model.genealogy is None:
        return None
    tree = run.phylogeny()
    return copy.deepcopy((tree.taxa, tree.samples))


def plain_replay(model, story):
    """It only steps and edits, uses no keyframe, and takes the samples itself."""
    run, samples = workbench.new(lively(model), sample_every=0), []
    run.history.keyframe_budget = 0
    for tick in sorted({*range(0, story.end, EVERY), *(edit[0] for edit in story.edits), story.end}):
        run.step(tick - run.tick)
        for _, kind, where, arguments in (edit for edit in story.edits if edit[0] == tick):
            run.edit(kind, where, **copy.deepcopy(arguments))
        if tick % EVERY == 0:
            samples.append({"tick": tick, **run.statistics()})
    series = {name: np.array([sample[name] for sample in samples], float) for name in samples[0]}
    return Truth(run.digest(), run.statistics(), series, tree_of(run))


def assert_same_series(series, expected):
    assert list(series) == list(expected)
    np.testing.assert_array_equal(list(series.values()), list(expected.values()))


def spoil(thing, depth=0):
    """Changes all of it that lets itself be changed, without touching private names."""
    if isinstance(thing, np.ndarray):
        with suppress(ValueError):
            thing.flags.writeable = True
            thing[...] = 1
    elif isinstance(thing, dict | list | tuple) and depth < 9:
        for member in list(thing.values() if isinstance(thing, dict) else thing):
            spoil(member, depth + 1)
        with suppress(TypeError, AttributeError):
            thing.clear()
    elif hasattr(thing, "__dataclass_fields__"):
        spoil([getattr(thing, name) for name in thing.__dataclass_fields__ if name != "model"], depth + 1)


class Cancelled(Exception):
    pass


def cancel(*_):
    raise Cancelled


class AnyRun(RuleBasedStateMachine):
    model = ""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.journal = None
        self.truths = {}
        self.deleted = set()

    def teardown(self):
        self.journal and self.journal.discard()
        self.folder.cleanup()

    @initialize(budget=st.sampled_from([2**29, 2**29, 80_000, 0]), ticks=TICKS)
    def begin(self, budget, ticks):
        scenario = lively(self.model)
        self.adopt(workbench.new(scenario, sample_every=EVERY))
        spoil(scenario)
        self.run.history.keyframe_budget = budget
        self.stories, self.present, self.tick = {1: Story()}, 1, 0
        self.step(ticks)

    def adopt(self, run):
        self.journal and self.journal.discard()
        self.run, self.journal, self.undone = run, Journal.begin(run.history.scenario), []
        self.comparison = Comparison(run, lambda *_: None)

    @property
    def story(self):
        return self.stories[self.present]

    def truth(self, story):
        key = repr((story.edits, story.end))
        if key not in self.truths:
            self.truths[key] = plain_replay(self.model, story)
        return self.truths[key]

    def extend(self, number, tick):
        self.stories[number] = replace(self.stories[number], end=max(self.stories[number].end, tick))

    def arrive(self, tick):
        self.tick = tick
        self.extend(self.present, tick)

    def branch_off(self, story):
        self.present = max({*self.stories, *self.deleted}) + 1
        self.stories[self.present] = story

    def take_up(self, story):
        """After an undo or a redo. A branch may go only if another tells its whole story, or it ran no tick alone."""
        left, self.present = self.story, self.run.history.branch.number
        listed = {branch.number for branch in self.run.history.branches}
        gone = [old for number, old in self.stories.items() if number not in listed or number == self.present]
        self.stories = {number: self.stories.get(number) for number in listed} | {self.present: story}
        for old in gone:
            told = any(
                kept.edits[: len(old.edits)] == old.edits and kept.end >= old.end for kept in self.stories.values()
            )
            assert told or (old is left and old.end == story.end)

    def a_branch(self, choice):
        return sorted(self.stories)[choice % len(self.stories)]

    def path(self, name):
        return Path(self.folder.name, name)

    # Moving

    @rule(ticks=st.integers(0, 14))
    def step(self, ticks):
        self.run.step(ticks)
        self.arrive(self.tick + ticks)

    @rule(tick=TICKS)
    def seek(self, tick):
        self.run.seek(tick)
        self.arrive(tick)

    @rule(tick=TICKS)
    def cancel_a_seek(self, tick):
        with suppress(Cancelled):
            self.run.seek(tick, cancel)
        assert self.run.tick <= tick
        self.arrive(self.run.tick)

    @rule()
    def move_to_the_device(self):
        self.run.move_to(self.run.device)

    # Editing

    @rule(choice=ANY)
    def edit(self, choice):
        edits = [*edits_of(self.run), ("reseed", None, {"seed": f"seed {choice}"})]
        self.make(*edits[choice % len(edits)])

    @rule()
    def set_parameters(self):
        self.make(*next(edit for edit in edits_of(self.run) if edit[0] == "set_parameters"))

    def make(self, kind, where, arguments):
        given = copy.deepcopy((where, arguments))
        try:
            self.run.edit(kind, given[0], **given[1])
        except InputError:
            return
        spoil(given)
        if self.tick < self.story.end:
            self.branch_off(self.story.until(self.tick))
        edit = (self.tick, kind, where, arguments)
        self.stories[self.present] = replace(self.story, edits=(*self.story.edits, edit))
        self.undone = []

    @precondition(lambda self: self.story.until(self.tick).edits)
    @rule(progress=st.sampled_from([None, None, cancel]))
    def undo(self, progress):
        edits = self.story.until(self.tick).edits
        self.undone.append((self.story, self.tick, self.present))
        with suppress(Cancelled):
            self.run.undo(progress)
        self.take_up(replace(self.story.until(edits[-1][0]), edits=edits[:-1]))
        self.tick = self.run.tick if progress else edits[-1][0]

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        story, self.tick, number = self.undone.pop()
        if self.stories.get(number, Story()).edits == story.edits:
            story = self.stories[number]  # It stayed listed, and a comparison may have taken it further.
        self.run.redo()
        self.take_up(story)

    @rule(name=st.sampled_from(["here", "=1+1", ""]))
    def bookmark(self, name):
        self.run.bookmark(name)
        bookmarks = {tick: text for tick, text in (self.story.bookmarks | {self.tick: name}).items() if text}
        self.stories[self.present] = replace(self.story, bookmarks=bookmarks)

    # Branches

    @rule()
    def fork(self):
        assert self.run.fork() == self.present
        self.branch_off(self.story.until(self.tick))
        self.undone = []

    @rule(choice=ANY)
    def switch_branch(self, choice):
        self.present, self.undone = self.a_branch(choice), []
        self.run.switch_branch(self.present)
        self.tick = min(self.tick, self.story.end)

    @rule(choice=ANY)
    def delete_branch(self, choice):
        if (number := self.a_branch(choice)) == self.present:
            with pytest.raises(InputError, match="present branch"):
                self.run.delete_branch(number)
        else:
            self.run.delete_branch(number)
            del self.stories[number]
            self.deleted.add(number)
            self.undone = []

    @precondition(lambda self: len(self.stories) > 1)
    @rule(choice=ANY)
    def compare(self, choice):
        self.comparison.show(self.a_branch(choice))

    # Files

    @rule()
    def save_and_load(self):
        self.run.save(self.path("a.microcosm"))
        self.adopt(workbench.load(self.path("a.microcosm")))

    @rule()
    def export_the_series(self):
        self.run.save(self.path("a.microcosm"))
        assert main(["export", str(self.path("a.microcosm")), f"--csv={self.path('a.csv')}", "--force"]) == 0
        rows = self.path("a.csv").read_text().splitlines()[1:]
        assert [int(row.split(",")[1]) for row in rows] == list(range(0, self.story.end + 1, EVERY))

    @rule()
    def replay(self):
        workbench.save_replay(self.run, self.path("a.replay"))
        replayed = workbench.replay(self.path("a.replay"))
        self.assert_true_to(replayed, self.story, self.story.end)

    @rule()
    def checkpoint(self):
        self.journal.checkpoint(self.run.saved())

    @rule()
    def crash_and_recover(self):
        self.journal.note(self.run.history, self.run.tick)
        self.journal.release()
        (self.journal,) = Journal.abandoned()
        self.adopt(self.journal.recover().resume())

    @rule()
    def spoil_all_that_is_handed_out(self):
        run, saved = self.run, self.run.saved()
        spoil([run.parameters, run.statistics(), run.series(), run.cells(), run.log, run.undoable, saved.present])
        spoil([saved.statistics, run.history.scenario, run.history.keyframes, run.history.branches])
        spoil([[branch.bookmarks, branch.log, branch.owed, branch.series.columns()] for branch in run.history.branches])
        spoil([run.table(name) for name in run.model.tables])
        spoil([run.channel(layer.name) for layer in run.channels] + [run.trait_map(layer.name) for layer in run.traits])
        if run.model.genealogy:
            spoil([run.phylogeny().taxa, run.phylogeny().samples])

    # The oracle

    def assert_true_to(self, run, story, tick):
        truth = self.truth(story.until(tick))
        assert (run.tick, run.digest(), run.statistics()) == (tick, truth.digest, truth.statistics)
        assert [(entry.tick, entry.edit.kind) for entry in run.log] == [edit[:2] for edit in story.until(tick).edits]
        assert run.history.branch.bookmarks == story.bookmarks
        assert_same_series(run.series(), self.truth(story).series)
        np.testing.assert_equal(tree_of(run), truth.tree)

    @invariant()
    def agrees_with_a_plain_replay(self):
        self.comparison.check()
        if (compared := self.comparison.number) is not None:
            self.extend(compared, self.tick)
            self.assert_true_to(self.comparison._other, self.stories[compared], self.tick)
        self.assert_true_to(self.run, self.story, self.tick)
        assert (self.run.history.branch.number, self.run.can_redo) == (self.present, bool(self.undone))
        assert {branch.number: branch.end for branch in self.run.history.branches} == {
            number: story.end for number, story in self.stories.items()
        }
        for branch in self.run.history.branches:
            assert_same_series(branch.series.columns(), self.truth(self.stories[branch.number]).series)


@pytest.fixture(autouse=True)
def a_long_run_in_few_ticks(monkeypatch):
    """Keyframes are taken at every chance and the tree is pruned often, so nothing depends on the clock."""
    for name in ("_KEYFRAME_SECONDS", "_KEYFRAME_COSTS", "_UNNOTICED_SECONDS", "_GOING_BACK_COSTS"):
        monkeypatch.setattr(playhead, name, 0)
    monkeypatch.setattr(playhead, "_RUN_UP_TICKS", 3)
    monkeypatch.setattr(keyframes, "LEAST_SECONDS_SAVED", 0)
    monkeypatch.setattr(runfile, "worth_storing", lambda kept: list(kept)[2::5])  # Each takes long to write.
    for module in (tracing, batch):
        monkeypatch.setattr(module, "CENSUS_EVERY", 6)


@pytest.mark.parametrize("examples", [5, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", MODELS)
def test_any_sequence_of_operations_agrees_with_a_plain_replay(model, examples):
    options = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck), "stateful_step_count": 30}
    run_machine(type("Machine", (AnyRun,), {"model": model}), settings=settings(max_examples=examples, **options))
