"""Refuses a parameter that a plan varies or sets, where the model knows that it can have no effect."""

from collections.abc import Collection, Mapping, Sequence

from workbench.analysis.treatments import Worlds
from workbench.errors import InputError
from workbench.runs.idle_parameters import idle_parameters, names_set_in
from workbench.sdk.fields import Values


def _idle_in_all(
    worlds: Worlds, treatments: Sequence[str | None], points: Sequence[Values], names: Collection[str]
) -> Mapping[str, str]:
    idle: Mapping[str, str] = dict.fromkeys(names, "")
    for treatment in treatments:
        for point in points:
            if not idle:
                return idle
            history = worlds.history(treatment, point, worlds.scenario.seed)
            tick = worlds.start.state.tick if worlds.start else 0
            in_turn = worlds.parameters_of(treatment, point)
            idle = idle_parameters(idle, history.scenario, history.branch.log, tick, in_turn)
    return idle


def check_settings_take_effect(worlds: Worlds, points: Sequence[Values], fixed: Values) -> None:
    """`fixed` are the plan's own parameters. A parameter need matter in only one of the runs that have it."""
    for name, reason in _idle_in_all(worlds, worlds.names, points, [*points[0], *names_set_in(fixed)]).items():
        raise InputError(f"{name} would have no effect, as {reason}")
    setters: dict[str, list[str]] = {}
    for title, treatment in worlds.treatments.items():
        for name in names_set_in(treatment.parameters):
            setters.setdefault(name, []).append(title)
    for name, titles in setters.items():
        if idle := _idle_in_all(worlds, titles, points, [name]):
            raise InputError(f"treatment {titles[0]}: {name} would have no effect, as {idle[name]}")
