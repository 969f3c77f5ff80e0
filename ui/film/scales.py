"""Gives each colouring on Auto one range for the whole film, so that a colour means one thing and never flashes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..view.frame import Frame, Painted, Range
from .film import Film, Key

_SAMPLES_BETWEEN_KEYS = 2


class Sample(NamedTuple):
    """A look at the whole world, for its ranges."""

    tick: int
    look: Key
    """With nothing but its branches and its colourings."""


class _Subject(NamedTuple):
    of_cells: bool
    name: str | None
    is_difference: bool


def _on_auto(key: Key) -> Iterator[_Subject]:
    if key.channel_range is None:
        yield _Subject(False, key.channel, key.difference)
    if key.colour_range is None and key.shows_cells:
        yield _Subject(True, key.colour, False)


def _samples(film: Film, place: int) -> Iterator[Sample]:
    key, after = film.keys[place], film.keys[min(place + 1, len(film.keys) - 1)]
    look = Key(branch=key.branch, beside=key.beside, difference=key.difference, channel=key.channel, colour=key.colour)
    first = key.tick or 0
    ticks = 0 if after.cut else (after.tick or 0) - first
    for step in range(_SAMPLES_BETWEEN_KEYS + 1):
        yield Sample(first + ticks * step // (_SAMPLES_BETWEEN_KEYS + 1), replace(look, marks=False, detail=False))


def _fitted_range(painted: Painted | None) -> Range | None:
    return painted.range if painted and painted.is_fitted and not painted.is_blank else None


class Scales:
    """A range covers the values at each key that has the colouring, and at a few ticks after each."""

    def __init__(self, frame_of: Callable[[Sample], Frame], is_fitted: Callable[[Key, bool], bool]) -> None:
        """`is_fitted` says whether a key's colouring of the tiles, or else of the cells, has no range of its own."""
        self._frame_of, self._is_fitted = frame_of, is_fitted
        self._seen: dict[Sample, tuple[Range | None, Range | None]] = {}
        self._ranges: dict[_Subject, Range] = {}
        self._serves: tuple[Key, ...] = ()

    def survey(self, film: Film) -> None:
        if film.keys == self._serves:
            return
        wanted = [
            (sample, subject)
            for place, key in enumerate(film.keys)
            for subject in _on_auto(key)
            if self._is_fitted(key, subject.of_cells)
            for sample in _samples(film, place)
        ]
        ranges: dict[_Subject, Range] = {}
        for sample, subject in sorted(wanted, key=lambda pair: pair[0].tick):
            if sample not in self._seen:
                frame = self._frame_of(sample)
                self._seen[sample] = _fitted_range(frame.tiles), _fitted_range(frame.cells)
            if found := self._seen[sample][subject.of_cells]:
                low, high = ranges.get(subject, found)
                ranges[subject] = min(low, found[0]), max(high, found[1])
        self._ranges, self._serves = ranges, film.keys

    def applied(self, look: Key) -> Key:
        """With the surveyed ranges in place of Auto."""
        for subject in _on_auto(look):
            found = self._ranges.get(subject)
            look = replace(look, colour_range=found) if subject.of_cells else replace(look, channel_range=found)
        return look
