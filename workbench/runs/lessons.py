"""What a scenario or a run says to whoever opens it, and how the window shows it. None of it affects the world."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from workbench.errors import InputError, quoted, unknown, within
from workbench.sdk.field_values import parse_values
from workbench.sdk.fields import Document, Field, Real, Switch, Text, Values, Whole, by_name, listed
from workbench.sdk.model import Model
from workbench.sdk.state import LAST_TICK

ATTACHMENT = "lesson"
"""A run keeps its lesson under this name, once that differs from its scenario's."""
KEYS = ("notes", "opening", "sliders")
NOTES_PANEL = "notes"
HIDDEN = "hidden"
"""In place of a trait, to hide the cells."""
LONGEST_NOTES = 100_000
LARGEST_NUMBER = 1e12

_CITED = ("http://", "https://", "mailto:")
_MOST_FAULTY_LINKS = 3
_MOST_LISTED = 12
_MOST_STEPS = 10_000
_USUAL_STEPS = 100
_FARTHEST = 1_000_000


def free_number(name: str, default: float | None = None, help: str = "", **options: Any) -> Real:
    """A field for a number whose limits are checked elsewhere, such as one within a rule."""
    return Real(name, default, help, -LARGEST_NUMBER, LARGEST_NUMBER, decimals=15, **options)


def _names(name: str, noun: str) -> Document:
    return listed(name, noun, _MOST_LISTED, Text(f"a {noun}", None, "").parse)


_VIEW: dict[str, Field] = by_name(
    *(Real(axis, None, "", -_FARTHEST, _FARTHEST) for axis in "xy"),
    Real("tiles_across", None, "", 1, _FARTHEST),
    Text("tiles", None, ""),
    Text("cells", None, ""),
)
_LINK = _VIEW | by_name(Whole("tick", None, "", 0, LAST_TICK))
_OPENING = _VIEW | by_name(
    Switch("paused", False, ""),
    _names("panels", "panel"),
    listed("plots", "plot", _MOST_LISTED, _names("a plot", "statistic").parse),
)
_SLIDER: dict[str, Field] = by_name(
    Text("parameter", None, ""),
    Text("label", None, ""),
    *(free_number(name) for name in ("from", "to", "step")),
    Switch("restarts", False, ""),
)


@dataclass(frozen=True)
class View:
    """A place and the colourings. What is None stays as it is."""

    x: float | None = None
    y: float | None = None
    tiles_across: float | None = None
    tiles: str | None = None
    cells: str | None = None

    def __post_init__(self) -> None:
        if (self.x is None) != (self.y is None):
            raise InputError("a place needs both x and y")

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def check(self, model: Model, parameters: Values) -> None:
        """Raises InputError if such a world lacks the place or a colouring."""
        channels = [layer.name for layer in model.channels(parameters)]
        traits = [*(layer.name for layer in model.traits(parameters)), HIDDEN]
        for noun, name, known in (("tiles", self.tiles, channels), ("cells", self.cells, traits)):
            if name is not None and name not in known:
                raise unknown(f"colouring of {noun}", name, known)
        for axis, place, side in (("x", self.x, parameters["width"]), ("y", self.y, parameters["height"])):
            if place is not None and not -1 <= place <= side:
                raise InputError(f"{axis} = {place:g} lies outside the world")


@dataclass(frozen=True)
class Link:
    """Where a link in the notes leads. It is written as `#tick=300&x=20&y=30&cells=energy`."""

    tick: int | None
    view: View

    @staticmethod
    def parse(address: str) -> Link:
        if not address.startswith("#") or "=" not in address:
            raise InputError(f"notes can link only to a tick, a place or a colouring, and not to {quoted(address)}")
        pairs = parse_qsl(address[1:], keep_blank_values=True)
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"the link {quoted(address)} gives one thing twice")
        values = parse_values("part of a link", _LINK, dict(pairs))
        return Link(values.pop("tick", None), View(**values))

    @property
    def address(self) -> str:
        tick = {} if self.tick is None else {"tick": self.tick}
        return f"#{urlencode(tick | self.view.to_json())}"


def link_problems(addresses: Iterable[str], model: Model, parameters: Values) -> list[str]:
    """For the first few links that such a world could not follow. A web address is there to be read, and is none."""
    problems = []
    for address in addresses:
        try:
            if not address.lower().startswith(_CITED):
                Link.parse(address).view.check(model, parameters)
        except InputError as error:
            problems.append(f"the link {quoted(address)}: {error}")
    return problems[:_MOST_FAULTY_LINKS]


@dataclass(frozen=True)
class Slider:
    parameter: str
    """The name of a parameter, or of a number within one, such as `rule.mortality`."""
    label: str
    low: float
    high: float
    step: float | None = None
    restarts: bool = False
    """Whether moving it starts the world again. That of a parameter which is not live always does."""

    @staticmethod
    def from_json(data: object) -> Slider:
        given = parse_values("key", _SLIDER, data)
        if missing := [key for key in ("parameter", "from", "to") if key not in given]:
            raise InputError(f"it needs `{missing[0]}`")
        name, span, step = given["parameter"], given["to"] - given["from"], given.get("step")
        if span <= 0:
            raise InputError("`from` must be below `to`")
        if step is not None and not (step > 0 and 1 <= round(span / step, 6) <= _MOST_STEPS):
            raise InputError(f"`step` must part the range into 1 to {_MOST_STEPS:,} steps")
        return Slider(name, given.get("label", name), given["from"], given["to"], step, given.get("restarts", False))

    def to_json(self) -> dict[str, Any]:
        data = {"parameter": self.parameter, "label": self.label, "from": self.low, "to": self.high}
        return data | {name: value for name, value in (("step", self.step), ("restarts", self.restarts)) if value}

    def field_in(self, model: Model, parameters: Values) -> Real | Whole:
        """What checks its values. Raises InputError if such a world has no such number."""
        whole, _, path = self.parameter.partition(".")
        field = model.parameters.get(whole)
        if isinstance(field, Document) and path:
            if path not in (known := field.numbers(parameters[whole])):
                raise unknown("parameter", self.parameter, (f"{whole}.{other}" for other in known))
            is_whole = isinstance(known[path], int)
            return Whole(self.parameter, None, "", -_FARTHEST, _FARTHEST) if is_whole else free_number(self.parameter)
        if field is None or path:
            raise unknown("parameter", self.parameter, model.parameters)
        if not isinstance(field, Real | Whole):
            raise InputError(f"{self.parameter} is not a number")
        return field

    def stops(self, field: Real | Whole) -> list[float]:
        """The values that it can be moved to. Raises InputError if the field refuses one."""
        span = self.high - self.low
        usual = max(1, round(span / _USUAL_STEPS)) if isinstance(field, Whole) else span / _USUAL_STEPS
        step = self.step or usual
        count = int(round(span / step, 6)) + 1
        return [field.parse(round(self.low + place * step, 12)) for place in range(count)]


@dataclass(frozen=True)
class Lesson:
    notes: str = ""
    """In Markdown."""
    paused: bool = False
    view: View = View()
    panels: tuple[str, ...] | None = None
    """The ids of those that come forward. With None the Notes panel does, if it has something to show."""
    plots: tuple[tuple[str, ...], ...] = ()
    """For each plot of the Time series, the names of its statistics."""
    sliders: tuple[Slider, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.notes, str) or len(self.notes) > LONGEST_NOTES:
            raise InputError(f"notes must be text of at most {LONGEST_NOTES:,} characters")

    @staticmethod
    def from_json(data: object) -> Lesson:
        if not isinstance(data, Mapping):
            raise InputError(f"a lesson must be a table, not {quoted(data)}")
        for key in data:
            if key not in KEYS:
                raise unknown("key", key, KEYS)
        with within("opening"):
            opening = parse_values("key", _OPENING, data.get("opening", {}))
            view = View(**{name: value for name, value in opening.items() if name in _VIEW})
        sliders = listed("sliders", "slider", _MOST_LISTED, Slider.from_json).parse(data.get("sliders", []))
        return Lesson(
            data.get("notes", ""),
            opening.get("paused", False),
            view,
            tuple(opening["panels"]) if "panels" in opening else None,
            tuple(map(tuple, opening.get("plots", ()))),
            tuple(sliders),
        )

    def to_json(self) -> dict[str, Any]:
        opening = self.view.to_json()
        if self.paused:
            opening["paused"] = True
        if self.panels is not None:
            opening["panels"] = list(self.panels)
        if self.plots:
            opening["plots"] = [list(plot) for plot in self.plots]
        parts = {"notes": self.notes, "opening": opening, "sliders": [slider.to_json() for slider in self.sliders]}
        return {key: part for key, part in parts.items() if part}

    def showing_notes(self) -> Lesson:
        """With the Notes panel among those that come forward."""
        if self.panels is None or NOTES_PANEL in self.panels:
            return self
        return replace(self, panels=(NOTES_PANEL, *self.panels)[:_MOST_LISTED])

    def problems(self, model: Model, parameters: Values, measures: Collection[str] = ()) -> Iterator[str]:
        """What it names that such a world lacks. A stored lesson is not refused for that, as a rule can change."""
        try:
            self.view.check(model, parameters)
        except InputError as error:
            yield f"the opening view: {error}"
        if self.plots:
            known = [*(statistic.name for statistic in model.statistics_in(parameters)), *measures]
            for name in (name for plot in self.plots for name in plot if name not in known):
                yield f"the opening plots: {unknown('statistic', name, known)}"
        for place, slider in enumerate(self.sliders, 1):
            try:
                slider.stops(slider.field_in(model, parameters))
            except InputError as error:
                yield f"slider {place}: {error}"


def lesson_among(attachments: Mapping[str, Any], otherwise: Lesson) -> Lesson:
    """The one that is attached to a run, if there is one. Raises InputError if that is damaged."""
    with within("the run's notes"):
        return Lesson.from_json(attachments[ATTACHMENT]) if ATTACHMENT in attachments else otherwise
