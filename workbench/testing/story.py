"""What a model's author tells the contract tests: a lively world, and edits of every kind for it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from workbench.models.registry import model_named
from workbench.runs.opening import new
from workbench.runs.run import DeviceChoice, Run
from workbench.runs.scenario import Scenario
from workbench.sdk.fields import Values
from workbench.sdk.state import State

PlannedEdit = tuple[str, object, Values]
"""An edit's kind, its region or None, and its arguments, as `Run.edit` takes them."""


class Story:
    """A short run of one model in which all of it is used: some ticks, every edit, and some more ticks."""

    model: ClassVar[str]
    """The name of the model. It must be installed."""
    parameters: ClassVar[Values] = {}
    """Of a small world in which every rule fires within a few ticks. Odd sides find the most faults."""
    digests: ClassVar[Mapping[int, str]] = {}
    """For each version of the rules, the first 16 digits of the story's digest. The test that fails gives them."""
    other_values: ClassVar[Mapping[str, Any]] = {}
    """For each argument of an edit that is a Document, a Text or a Colour: another value than the story's."""
    told_elsewhere: ClassVar[Collection[str]] = ()
    """The edits that the model gained after this story's digest was fixed. Another story must have them."""
    is_random: ClassVar[bool] = True
    """Whether two seeds give different statistics. Say no for a model that draws no random numbers."""

    def edits(self, run: Run) -> Iterable[PlannedEdit]:
        """Every edit of the model, and last a `set_parameters` if any parameter is live.

        Each is made before the next is asked for, so a generator can look at what the earlier ones left in `run`.
        """
        return ()

    def broken(self, state: State) -> State:
        """A state that `check_state` must refuse: by default, this one without the first row of its first table."""
        name, table = next(iter(state.tables.items()))
        return replace(state, tables={**state.tables, name: {key: column[1:] for key, column in table.items()}})

    def lively(self, **changes: object) -> Scenario:
        """The story's world, with any further parameters."""
        return Scenario.of_model(model_named(self.model), {"parameters": {**self.parameters, **changes}})

    def edit_in_every_way(self, run: Run) -> Run:
        """Makes the story's edits in this run, and returns it."""
        for kind, where, arguments in self.edits(run):
            run.edit(kind, where, **arguments)
        return run

    def story(self, ticks: int = 20, device: DeviceChoice = None) -> Run:
        """A new run that has had the edits, with this many ticks before them and after."""
        return self.edit_in_every_way(new(self.lively(), device=device).step(ticks)).step(ticks)
