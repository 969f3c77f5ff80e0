"""The film's camera. It follows from the time alone, so a frame is framed alike however it is reached."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench import InputError, Run
from workbench.errors import within

from ..session.selection import Picked
from ..view.camera import Camera
from ..view.following import middle_and_reach, the_short_way
from .film import Film, Framing, Key
from .moments import Moment
from .reading import FEWEST_TILES
from .worlds import Role, Worlds

_SIGHTINGS_PER_SECOND = 4
_STEADYING_SECONDS = 0.4
_JUST_BEFORE = 1e-6


def whole_camera(run: Run, view: tuple[float, float]) -> Camera:
    world = run.parameters["width"], run.parameters["height"]
    return Camera.fitted(world, view, run.model.lattice_in(run.parameters))


def framing_of(camera: Camera, panes: int) -> Framing:
    """What a key keeps of the camera of one of the frame's panes."""
    across = round(max(FEWEST_TILES, panes * camera.view[0] / camera.scale / camera.lattice.pitch), 2)
    if camera.following is not None:
        return Framing(tiles_across=None if camera.following == 1 else across, follow=True)
    if (camera.centre, camera.zoom) == (Camera.fitted(camera.world, camera.view, camera.lattice).centre, 1):
        return Framing()
    x = round((camera.centre[0] - camera.lattice.middle(0, 0)[0]) / camera.lattice.pitch, 2)
    y = round(camera.centre[1] - camera.lattice.middle(x, 0)[1], 2)
    return Framing(max(-1, x), max(-1, y), None if camera.zoom == 1 else across)


def _glided(first: Camera, last: Camera, share: float) -> Camera:
    """The zoom is even in ratios. The middle moves as the width does, so the goal never slides out of the frame."""
    zoom = first.zoom * (last.zoom / first.zoom) ** share
    if not math.isclose(first.zoom, last.zoom, rel_tol=1e-6):
        share = (1 / first.zoom - 1 / zoom) / (1 / first.zoom - 1 / last.zoom)
    centre = first.centre + share * the_short_way(np.subtract(last.centre, first.centre), first)
    x, y = (centre % first.world if first.lattice.wraps else centre).tolist()
    return replace(first, centre=(x, y), zoom=zoom)


class _Stretch(NamedTuple):
    """Keys in a row that select the same cells, with the times and the ticks at which those are looked for."""

    branch: int
    picked: Picked
    times: tuple[float, ...]
    ticks: tuple[int, ...]


def _stretch_around(film: Film, place: int) -> _Stretch:
    keys, key = film.keys, film.keys[place]
    assert key.select is not None

    def is_alike(other: Key) -> bool:
        return (other.select, other.branch, other.camera.follow) == (key.select, key.branch, key.camera.follow)

    first = last = place
    while first and not keys[first].cut and is_alike(keys[first - 1]):
        first -= 1
    while last + 1 < len(keys) and not keys[last + 1].cut and is_alike(keys[last + 1]):
        last += 1
    # The camera is already on its way to the cells before the first of these keys, and still leaving after the last.
    start = keys[first if keys[first].cut else max(0, first - 1)].at
    end = keys[last + 1].at - _JUST_BEFORE if last + 1 < len(keys) else keys[last].at
    evenly = np.linspace(start, end, math.ceil((end - start) * _SIGHTINGS_PER_SECOND) + 1).round(9).tolist()
    times = sorted({*evenly, *(one.at for one in keys[first : last + 1])})
    return _Stretch(key.branch or 0, key.select, tuple(times), tuple(Moment.of(film, time).tick for time in times))


def _filled(times: NDArray[Any], values: NDArray[Any], otherwise: float, period: float | None = None) -> NDArray[Any]:
    known = np.isfinite(values)
    if not known.any():
        return np.full(len(times), otherwise)
    unbroken = np.unwrap(values[known], period=period) if period else values[known]
    return np.asarray(np.interp(times, times[known], unbroken))


class Aim:
    """A group that is followed is looked for along its whole stretch first, so the camera can see ahead."""

    def __init__(self, run: Run, worlds: Worlds) -> None:
        self._worlds, self._noun = worlds, run.model.cell_noun
        self._whole = whole_camera(run, (1, 1))
        self._sightings: dict[tuple[int, Picked, int], NDArray[Any] | None] = {}
        self._tracks: dict[int, tuple[NDArray[Any], NDArray[Any]]] = {}
        self._tracked: tuple[Key, ...] = ()

    def _sighting(self, stretch: _Stretch, tick: int) -> NDArray[Any] | None:
        """The group's middle and reach, which are NaN along an axis that it goes all round. None if none lives."""
        asked = stretch.branch, stretch.picked, tick
        if asked not in self._sightings:
            sites = self._worlds.at(Role(stretch.branch), tick).selection(stretch.picked).sites()
            found = middle_and_reach(sites, self._whole, np.full(2, np.nan)) if len(sites) else None
            self._sightings[asked] = None if found is None else np.concatenate(found)
        return self._sightings[asked]

    def _require_life(self, film: Film, place: int, stretch: _Stretch) -> None:
        ticks = sorted(set(stretch.ticks))
        if all(self._sighting(stretch, tick) is None for tick in ticks):
            span = f"at tick {ticks[0]:,}" if len(ticks) == 1 else f"from tick {ticks[0]:,} to {ticks[-1]:,}"
            with within(film.name_of(place)):
                raise InputError(f"select: no such {self._noun.one} is alive {span}")

    def rehearse(self, film: Film) -> None:
        """Finds all that is followed, and refuses a selection that never has a living cell."""
        for place, key in enumerate(film.keys):
            if key.camera.follow:
                self._track(film, place)
            elif key.select and (not place or key.select != film.keys[place - 1].select):
                self._require_life(film, place, _stretch_around(film, place))

    def _track(self, film: Film, place: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Times, and for each a row of the middle's x and y and the reach along x and y."""
        if film.keys != self._tracked:
            self._tracks, self._tracked = {}, film.keys
        if place not in self._tracks:
            stretch, whole = _stretch_around(film, place), self._whole
            seen = {tick: self._sighting(stretch, tick) for tick in sorted(set(stretch.ticks))}
            self._require_life(film, place, stretch)
            times, rows = np.array(stretch.times), np.full((len(stretch.times), 4), np.nan)
            for row, tick in enumerate(stretch.ticks):
                if (sighting := seen[tick]) is not None:
                    rows[row] = sighting
                    rows[row, 2:] = np.where(np.isnan(sighting[2:]), whole.centre, sighting[2:])
            periods = (*whole.world, None, None) if whole.lattice.wraps else (None,) * 4
            columns = zip(rows.T, whole.centre * 2, periods, strict=True)
            self._tracks[place] = times, np.column_stack([_filled(times, *column) for column in columns])
        return self._tracks[place]

    def _framing_group(self, film: Film, place: int, time: float, whole: Camera) -> Camera:
        times, rows = self._track(film, place)
        distances = ((times - time) / _STEADYING_SECONDS) ** 2
        weights = np.exp((distances.min() - distances) / 2)
        middle = np.average(rows[:, :2], axis=0, weights=weights)
        # Cells that dart about must stay in the frame, though the camera does not dart after them.
        reach = np.average(rows[:, 2:] + abs(rows[:, :2] - middle), axis=0, weights=weights)
        zoom = float(np.min(np.array(whole.view) / 2 / reach)) / whole.scale
        x, y = (middle % whole.world if whole.lattice.wraps else middle).tolist()
        return replace(whole, centre=(x, y), zoom=whole.within_limits(zoom))

    def _of_key(self, film: Film, place: int, time: float, whole: Camera) -> Camera:
        framing, camera = film.keys[place].camera, whole
        if framing.follow:
            camera = self._framing_group(film, place, time, whole)
        elif framing.x is not None and framing.y is not None:
            camera = replace(whole, centre=whole.lattice.middle(framing.x, framing.y))
        if framing.tiles_across is None:
            return camera
        return replace(camera, zoom=film.view[0] / (framing.tiles_across * whole.lattice.pitch) / whole.scale)

    def closeness(self, film: Film, moment: Moment) -> float | None:
        """How much closer it is than would just frame the cells, as the view counts that. None unless it follows."""
        if not moment.before.camera.follow or not (moment.after.camera.follow or moment.share == 0):
            return None
        if moment.before.camera.tiles_across is None:
            return 1
        camera = self.camera(film, moment, moment.before.panes)
        return camera.zoom / self._framing_group(film, moment.place, moment.time, replace(camera, zoom=1)).zoom

    def camera(self, film: Film, moment: Moment, panes: int) -> Camera:
        """That of one pane."""
        whole = replace(self._whole, view=(film.view[0] / panes, film.view[1]), density=film.size[1] / film.view[1])
        first = self._of_key(film, moment.place, moment.time, whole)
        last = first if moment.is_held else self._of_key(film, moment.place + 1, moment.time, whole)
        return _glided(first, last, moment.eased)
