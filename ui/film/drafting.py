"""Drafts a film from a run's chronicle."""

from collections import Counter
from dataclasses import replace

from workbench import InputError, Run
from workbench.analysis.chronicle import Event, chronicle
from workbench.analysis.places import Place, visit
from workbench.runs.playhead import Progress

from .aiming import whole_camera
from .checking import checked
from .film import COUNTER, LEGEND, PLOT, Film, Framing, Key, Overlay
from .reading import LONGEST_CAPTION

_MOST_EVENTS = 5
_WORTH = {"first": 4, "crash": 4, "sweep": 4, "edit": 3, "recovery": 3, "extinction": 2, "growth": 1}
_USUAL_WORTH = 3
_TITLE_SECONDS, _TRAVEL_SECONDS, _STAY_SECONDS, _CLOSING_SECONDS = 2.5, 2.5, 2.5, 3
_ROWS_AROUND_A_PLACE = 9
_CLOSE_UP_SHARE = 0.6
"""An event that needs more of the world's width than this is shown from afar."""
_SLOW_SHARE = 0.02
"""While the film stays on an event, at most this share of the run goes by."""


def _chief_events(events: list[Event], ticks: int) -> list[Event]:
    """The worthiest, each counting for less the more of its kind are chosen, and the nearer it is to one of those."""
    chosen: list[Event] = []

    def worth(event: Event) -> float:
        gap = min((abs(event.tick - other.tick) for other in chosen), default=ticks) / ticks
        alike = Counter(other.kind for other in chosen)[event.kind]
        return _WORTH.get(event.kind, _USUAL_WORTH) / (1 + alike / 2) * min(1, 4 * _MOST_EVENTS * gap)

    # Of equals the latest is taken, since a later first is usually the greater news.
    while events and len(chosen) < _MOST_EVENTS and worth(best := max(reversed(events), key=worth)):
        chosen.append(best)
    return sorted(chosen, key=lambda event: event.tick)


def _filling(run: Run, film: Film) -> Framing:
    """A torus has no edge to show, so it fills the frame."""
    whole = whole_camera(run, film.view)
    across = min(whole.world[0], whole.world[1] * film.size[0] / film.size[1])
    return Framing(tiles_across=int(100 * across) / 100) if whole.lattice.wraps else Framing()


def _close_up(run: Run, film: Film, place: Place | None, wide: Framing) -> Framing:
    if place is None:
        return wide
    across = round(2 * (1.25 * place.radius + _ROWS_AROUND_A_PLACE) * film.size[0] / min(film.size))
    return Framing(place.x, place.y, across) if across < _CLOSE_UP_SHARE * run.parameters["width"] else wide


def drafted(run: Run, blank: Film, progress: Progress | None = None) -> Film:
    """Of the present branch, with the size and the other settings of `blank`. The run stays where it is."""
    branch, model = run.history.branch, run.model
    if branch.end == branch.start:
        raise InputError("there is nothing to film yet; let the world run first")
    ticks = branch.end - branch.start
    told = [event for event in chronicle(run, progress) if event.since >= branch.start < event.tick]
    events = _chief_events(told, ticks)
    overlays = [Overlay.beside((), COUNTER), Overlay.beside((), LEGEND)]
    if model.cells and len(branch.series):
        overlays.append(Overlay.beside((), PLOT, (model.cells.population,)))
    wide, title = _filling(run, blank), run.history.scenario.title or model.title
    keys = [Key(0, branch.start, branch.number, camera=wide, caption=title[:LONGEST_CAPTION])]

    def add(seconds: float, tick: int, camera: Framing, caption: str) -> None:
        at, words = keys[-1].at + seconds, caption[:LONGEST_CAPTION]
        keys.append(replace(keys[-1], at=at, tick=tick, camera=camera, caption=words, overlays=tuple(overlays)))

    def a_little_after(tick: int, limit: int) -> int:
        return tick + min((limit - tick) // 2, max(1, round(_SLOW_SHARE * ticks)))

    arrivals = [*(event.since for event in events), branch.end]
    add(_TITLE_SECONDS, a_little_after(branch.start, arrivals[0]), wide, "")
    scout = run.beside(branch.number, arrivals[0], progress) if events else run
    for event, following in zip(events, arrivals[1:], strict=True):
        camera = _close_up(run, blank, visit(scout, event, progress), wide)
        if keys[-1].camera != wide != camera:
            # It pulls back between two close-ups, so that the viewer keeps their bearings.
            add(_TRAVEL_SECONDS * 0.8, ((keys[-1].tick or 0) + event.since) // 2, wide, "")
        add(_TRAVEL_SECONDS, event.since, camera, event.text)
        add(_STAY_SECONDS, a_little_after(event.tick, max(event.tick, following)), camera, "")
    add(_CLOSING_SECONDS * (1 if events else 3), branch.end, wide, "")
    add(1, branch.end, wide, "")
    return checked(replace(blank, keys=tuple(keys)), run)
