"""What every model promises."""

import csv
import json
import shutil
from importlib.metadata import entry_points
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

from workbench.analysis.plans import SUMMARIES
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.device.schedule import Schedule
from workbench.errors import InputError
from workbench.models.registry import model_named, problems
from workbench.runs.batch import Batch
from workbench.runs.edit_parsing import SET_PARAMETERS
from workbench.runs.history import History
from workbench.runs.opening import load, new
from workbench.runs.replays import replay, save_replay
from workbench.runs.scenario import presets, read_scenario
from workbench.runs.specimens import read_specimen
from workbench.sdk.engine import HasCells, ReportsEvents, TracesTaxa
from workbench.sdk.state import check_tables
from workbench.testing import drivers
from workbench.testing.arguments import idle_arguments
from workbench.testing.trial_contract import TrialContract


class Contract(TrialContract):
    """The tests that every model should pass. Inherit from it in a test file, and run that with pytest:

        class TestSandpile(Contract):
            model = "sandpile"
            parameters = {"width": 19, "height": 13}
            digests = {1: "0123456789abcdef"}

            def edits(self, run):
                yield "pour", {"x": 3, "y": 4, "radius": 2}, {"grains": 9}
                yield "set_parameters", None, {"rain": 0.5}

    `parameters` make a small world in which every rule fires within a few ticks, and `edits` gives one of every kind.
    `digests` has the story's digest for each `rules_version`; the test that fails gives it. Set `is_random` to False
    for a model that draws no random numbers, give `other_values` for edits' arguments that are documents, text or
    colours, and override `broken` if a state that lacks a row of its first table is lawful.

    Two tests use other OpenCL drivers, Oclgrind and Mesa's rusticl, and are skipped where those are not installed.
    """

    needs_every_driver: ClassVar[bool] = False
    """Whether a missing driver fails its test, as it should in CI."""
    before_oclgrind: ClassVar[str] = ""
    """Python to run first in the processes that Oclgrind's test starts, such as to make a buffer overflow sooner."""

    def _require_driver(self, name: str, is_installed: bool) -> None:
        if not is_installed:
            assert not self.needs_every_driver, f"{name} is not installed"
            pytest.skip(f"{name} is not installed")

    # Declarations

    def test_the_declarations_agree_with_the_engines_capabilities(self) -> None:
        run = new(self.lively())
        model = run.model
        assert isinstance(run.engine, HasCells) == (model.cells is not None), "`cells` goes with HasCells"
        assert isinstance(run.engine, ReportsEvents) == bool(model.events), "`events` go with ReportsEvents"
        assert isinstance(run.engine, TracesTaxa) == (model.genealogy is not None), "`genealogy` goes with TracesTaxa"
        assert model.events or model.narrate is None, "`narrate` needs `events`"
        assert model.cells or not run.traits, "`traits` need `cells`"
        if model.cells:
            assert {model.cells.lineage.trait, model.cells.whole.trait} <= {trait.name for trait in run.traits}, (
                "a kinship is one of the `traits`"
            )

    def test_every_statistic_has_a_label_and_a_value(self) -> None:
        run = self.story()
        model, offered = run.model, run.world_statistics
        assert [one.name for one in (*model.statistics, *offered) if not one.label.strip()] == []
        declared = dict.fromkeys(one.name for one in (*model.statistics, *offered))
        assert list(run.statistics()) == list(declared)
        assert set(model.plotted_in(run.parameters)) <= {one.name for one in offered}
        assert {milestone.statistic for milestone in model.milestones} <= declared.keys()

    def test_its_headlines_and_turning_points_name_its_statistics(self) -> None:
        run = self.story()
        model, known = run.model, run.statistics().keys()
        if model.headlines:
            assert {headline.statistic for headline in model.headlines(run.parameters)} <= known
        if model.turning_points:
            assert {point.statistic for point in model.turning_points(run.parameters)} <= known

    def test_no_column_of_a_sweep_can_hide_another(self) -> None:
        model = model_named(self.model)
        own = ["run", "point", "replicate", "seed", "status", *SUMMARIES, "model", "rules_version", "digest", "error"]
        names = [*own, "notice", "command", *model.parameters, *(one.name for one in model.statistics)]
        assert sorted(names) == sorted(set(names))

    def test_the_presets_specimens_and_manual_page_are_there(self) -> None:
        model = model_named(self.model)
        assert model.showcase in presets(model)
        assert [name for name, scenario in presets(model).items() if not scenario.title] == []
        assert model.home.manual.read_text("utf-8").startswith("# "), "the manual page begins with its title"
        for path in model.home.specimens.glob("*.json"):
            read_specimen(model, path)

    # The same digests everywhere

    def test_the_golden_story_uses_every_edit_and_keeps_the_laws(self) -> None:
        run = self.story()
        run.check_invariants()
        model = run.model
        check_tables(model.tables, run.state().tables)
        kinds = model.edits.keys() - self.told_elsewhere
        if any(field.live for field in model.parameters.values()):
            kinds.add(SET_PARAMETERS)
        assert {entry.edit.kind for entry in run.log} == kinds
        digest = run.digest()[:16]
        assert model.rules_version in self.digests, f'add {model.rules_version}: "{digest}" to `digests`'
        assert digest == self.digests[model.rules_version], "new behaviour needs a new rules_version"

    @pytest.mark.parametrize("schedule", [Schedule(1, (32, 2)), Schedule(5, (3, 4))], ids=["tiles", "odd spans"])
    def test_work_group_sizes_change_nothing(self, schedule: Schedule) -> None:
        ours, other = self.story(), self.story(device=Device(open_device().handle, schedule))
        assert (other.digest(), other.statistics()) == (ours.digest(), ours.statistics())

    def test_rusticl_gives_the_same_digests_and_csv(self, tmp_path: Path) -> None:
        self.lively().save(tmp_path / "a.toml")
        # Many seeds: a miscompilation may show in only one event of thousands.
        job = ["run", f"--scenario={tmp_path}/a.toml", "--steps=60", "--replicates=40"]
        job += ["--stats-every=20", "--check-invariants"]
        other = drivers.microcosm(
            *job, "--device=rusticl", f"--csv={tmp_path}/rusticl.csv", **drivers.RUSTICL_ENVIRONMENT
        )
        if other.returncode:
            devices = drivers.microcosm("devices", **drivers.RUSTICL_ENVIRONMENT).stdout
            self._require_driver("rusticl", "(rusticl)" in devices)
        ours = drivers.microcosm(*job, f"--csv={tmp_path}/ours.csv", POCL_MAX_PTHREAD_COUNT="7")
        assert (other.returncode, other.stdout.count("digest"), other.stdout) == (0, 40, ours.stdout), other.stderr
        assert (tmp_path / "rusticl.csv").read_bytes() == (tmp_path / "ours.csv").read_bytes()

    def test_oclgrind_finds_no_race_or_stray_access(self, tmp_path: Path) -> None:
        self._require_driver("Oclgrind", shutil.which("oclgrind") is not None)
        path = str(tmp_path / "a.microcosm")
        self.edit_in_every_way(new(self.lively()).step(drivers.TICKS_BEFORE_THE_EDITS)).save(path)
        program = f"{self.before_oclgrind}\nfrom workbench.testing.drivers import exercise\nexercise({path!r})"
        checked = drivers.python("-c", program, prefix=drivers.OCLGRIND, **drivers.OCLGRIND_ENVIRONMENT)
        assert (checked.returncode, checked.stderr) == (0, "")
        assert checked.stdout == drivers.python("-c", program, prefix=()).stdout

    def test_a_batched_world_equals_the_same_world_alone(self) -> None:
        changes: dict[str, object] = {}
        for entry in self.story(1).log:
            if entry.edit.kind == SET_PARAMETERS:
                changes |= dict(entry.edit.arguments)
        lively = self.lively()
        scenarios = [lively.changed("a"), lively.changed("b"), lively.changed("a", changes)]
        batch = Batch(open_device(), list(map(History, scenarios)))
        batch.step(40)
        alone = [new(scenario).step(40) for scenario in scenarios]
        assert [batch.state(world).digest() for world in range(3)] == [run.digest() for run in alone]
        assert batch.statistics() == [run.statistics() for run in alone]
        if self.is_random:
            assert alone[0].statistics() != alone[1].statistics(), "two seeds give the same world"

    # History and files

    def test_saving_and_resuming_on_the_way_changes_nothing(self, tmp_path: Path) -> None:
        run = new(self.lively())
        for ticks in (0, 1, 19, 0, 20):
            run.step(ticks).save(tmp_path / "run.microcosm")
            run = load(tmp_path / "run.microcosm")
            if run.tick == 20 and not run.log:
                self.edit_in_every_way(run)
        assert run.digest() == self.story().digest()

    def test_replay_rewind_and_undo_are_exact(self, tmp_path: Path) -> None:
        run = self.story()
        untouched = new(self.lively()).step(20 if run.log else 40)
        digest = run.digest()
        save_replay(run, tmp_path / "a.replay")
        assert replay(tmp_path / "a.replay").digest() == run.seek(7).seek(40).digest() == digest
        while run.log:
            run.undo()
        assert run.digest() == untouched.digest()

    def test_a_state_that_breaks_a_law_is_refused(self) -> None:
        run = self.story()
        with pytest.raises(InputError):
            run.model.check_state(self.broken(run.state()))

    # Reading and editing

    def test_reading_changes_nothing_and_agrees_with_the_declarations(self) -> None:
        run = self.story()
        digest, cells = run.digest(), run.cells()
        shape = run.parameters["height"], run.parameters["width"]
        population = run.statistics()[run.model.cells.population] if run.model.cells else 0
        assert population == len(cells["id"])
        assert all(run.channel(channel.name).shape == shape for channel in run.channels)
        for trait in run.traits:
            assert set(np.flatnonzero(np.isfinite(run.trait_map(trait.name)))) == set(cells["tile"])
            if len(set(cells["tile"])) == len(cells["tile"]) and trait.scale == "categorical":
                drawn, own = run.trait_map(trait.name).flat[cells["tile"]], run.cell_columns([trait.name])[trait.name]
                assert drawn.tolist() == own.tolist(), f"{trait.name} is not exact as a float32"
            assert cells[trait.name].dtype.kind in ("iufU" if trait.categories else "iuf")
        assert run.locate(np.append(cells["id"][::-1], 2**55)).tolist() == [*cells["tile"][::-1], -1]
        for tile, cell in zip(cells["tile"].tolist(), cells["id"].tolist(), strict=True):
            assert run.describe(tile, cell).cell == cell
        assert all(json.dumps([node.to_json() for node in run.describe(tile).nodes]) for tile in range(40))
        assert run.digest() == digest

    def test_cells_and_the_states_tables_share_one_vocabulary(self) -> None:
        run = self.story()
        cells = run.cells()
        names = {"cells", run.model.cells.noun.many} if run.model.cells else set()
        for name in names & run.model.tables.keys():
            table = run.table(name)
            assert {"id", "birth_tick"} <= table.keys() & cells.keys(), f"{name} and `cells()` need ID and BIRTH_TICK"
            for column in table.keys() & cells.keys():
                np.testing.assert_array_equal(cells[column], table[column], column)

    def test_each_argument_changes_what_its_edit_does(self) -> None:
        run, tried = new(self.lively()).step(20), set()
        for kind, where, arguments in self.edits(run):
            if kind in run.model.edits:
                assert idle_arguments(run, kind, where, arguments, self.other_values) == [], kind
                tried.add(kind)
            run.edit(kind, where, **arguments)
        assert tried == run.model.edits.keys() - self.told_elsewhere

    def test_the_commands_work(
        self, tmp_path: Path, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
    ) -> None:
        main = entry_points(group="console_scripts")["microcosm"].load()
        monkeypatch.chdir(tmp_path)
        self.lively().save("a.toml")
        assert read_scenario("a.toml") == self.lively()
        job = ["run", "--scenario=a.toml", "--steps=9", "--csv=a.csv", "--snapshot-out=a.microcosm", "--json"]
        assert main(job) == main(["inspect", "a.microcosm", "--json"]) == 0
        assert main(["bench", f"--model={self.model}", "--steps=1", "--json"]) == 0
        ran, inspected, timed = map(json.loads, capsys.readouterr().out.splitlines())
        assert ran["digest"] == inspected["digest"] == new(self.lively()).step(9).digest()
        assert (timed["cell_steps"] > 0) == ("cell_steps" in ran["statistics"])
        assert [row["tick"] for row in csv.DictReader(Path("a.csv").read_text("utf-8").splitlines())] == ["0", "9"]
        assert main(["export", "a.microcosm", "--fields=a.npz"]) == main(["inspect", "a.microcosm"]) == 0
        assert main(["export", "a.microcosm", "--cells=cells.csv"]) == (0 if model_named(self.model).cells else 2)
        assert [problem for problem in problems() if repr(self.model) in problem] == []
