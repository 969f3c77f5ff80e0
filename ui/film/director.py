"""Shoots a film: reads its frames from the worlds, in an order that suits them, and lays the overlays over each."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from workbench import Run
from workbench.analysis.figures import Graph
from workbench.runs.playhead import Progress

from ..video.settings import Card, Shot
from ..view.camera import Camera
from ..view.capturing import NO_ATTENTION, Attention, capture
from ..view.colouring import Colouring, cell_colouring, tile_colouring
from ..view.colours import rgb_of
from ..view.frame import Frame, LayerChoice, difference, side_by_side
from .aiming import Aim, whole_camera
from .cards import CardMaker, Face
from .checking import parameters_at
from .colourings import colouring_named
from .film import CAPTION, COUNTER, LEGEND, PICTURE, PLOT, SHAPES, SHORT_SIDE, Film, Key, Overlay
from .moments import Moment
from .plots import OF_ONE_TICK, OVER_TIME, Span, graph_of_one_tick, graph_over_time
from .scales import Sample, Scales
from .worlds import Mark, Role, World, Worlds

_BYTES_FOR_GOING_BACK = 128 * 2**20
"""For the frames that wait to be shown in reverse, and as much again for each round of keyframes."""
_MOST_WAITING, _MOST_MARKS = 24, 24
_BYTES_PER_SAMPLE = 24
_Version = TypeVar("_Version")
_HANDOVER_HASTE = 3
"""A card gives way to another version of itself in the middle third of a dissolve."""
_MOST_GRAPHS = 32
_LABEL = Overlay(CAPTION, (), 0.5, 0.84)


class Picture(NamedTuple):
    """One of those that are mixed in a frame of the film."""

    look: Key
    frames: tuple[Frame, ...]
    weight: float
    graphs: Mapping[object, Graph | None]
    """Those of its own tick, by their overlays' subjects."""


@dataclass(frozen=True, eq=False)
class Take:
    """All that one frame of the film needs of the worlds."""

    moment: Moment
    pictures: Sequence[Picture]


def _attention(world: World, look: Key) -> Attention:
    if look.select is None:
        return NO_ATTENTION
    selection = world.selection(look.select)
    attention = selection.attention()
    if len(look.select.cells) == 1 and look.select.heirs_since is None:
        site = next(iter(selection.sites().tolist()), None)
        return replace(attention, focus=site, watched=site)
    return attention


def _strongest(weights: Mapping[_Version, float]) -> tuple[_Version, float]:
    """Of the versions of a card that differs between the mixed pictures, the one to draw, with its opacity.

    Two at once cannot be read, so one has faded out by the middle of a dissolve, and the other then fades in.
    """
    first, *others = sorted(weights, key=weights.__getitem__, reverse=True)
    if not others:
        return first, weights[first]
    return first, min(sum(weights.values()), _HANDOVER_HASTE * (weights[first] - weights[others[0]]))


def _role(moment: Moment, look: Key) -> Role:
    first, own = moment.before.select, look.select
    are_rivals = first != own and all(one and one.heirs_since is not None for one in (first, own))
    return Role(look.branch or 0, are_rivals)


def _fixed(frame: Frame) -> Frame:
    """So that the recorder leaves its ranges as the legend has them."""
    cells = replace(frame.cells, is_fitted=False) if frame.cells else None
    return replace(frame, tiles=replace(frame.tiles, is_fitted=False), cells=cells)


def background_of(film: Film) -> tuple[float, float, float]:
    red, green, blue = (part / 255 for part in rgb_of(film.background))
    return red, green, blue


class Director:
    """`film` must have been checked against the run. It can be replaced, and what has been learnt is then kept."""

    def __init__(self, run: Run, film: Film, progress: Progress, *, for_scrubbing: bool = False) -> None:
        self._run, self.film = run, film
        self._worlds = Worlds(run, progress, gains_keyframes=for_scrubbing)
        self._aim = Aim(run, self._worlds)
        self._scales = Scales(self._frame_of_sample, self._is_fitted)
        self._graphs: dict[Span, Graph] = {}
        self._cards = CardMaker(film.size)
        self._choices: dict[tuple[object, ...], LayerChoice] = {}

    @property
    def cards(self) -> CardMaker:
        if self._cards.size != self.film.size:
            self._cards = CardMaker(self.film.size)
        return self._cards

    def rehearse(self) -> None:
        """Makes the replays that must come before the first frame, and raises InputError for what they show."""
        self._aim.rehearse(self.film)
        self._scales.survey(self.film)
        for key in self.film.keys:
            for overlay in key.overlays:
                if overlay.kind in OVER_TIME:
                    self._graph_over_time(overlay, key, key.tick or 0)

    def recover(self) -> None:
        """After an error or a cancellation."""
        self._worlds.forget_selections()

    # Reading the worlds

    def layer_choice(self, look: Key) -> LayerChoice:
        names = look.channel, look.colour
        if names not in self._choices:
            key = next(key for key in self.film.keys if (key.channel, key.colour) == names)
            parameters = parameters_at(self._run, self._run.history.branch_numbered(key.branch or 0), key.tick or 0)

            def named(name: str | None, *, of_cells: bool) -> str | Colouring:
                return colouring_named(self._run, parameters, name or "", of_cells=of_cells)

            cells = named(look.colour, of_cells=True) if look.shows_cells else None
            self._choices[names] = LayerChoice(named(look.channel, of_cells=False), cells)
        ranged = replace(self._choices[names], channel_range=look.channel_range, trait_range=look.colour_range)
        return replace(ranged, marks=look.marks, detail=look.detail)

    def _is_fitted(self, key: Key, of_cells: bool) -> bool:
        choice = self.layer_choice(key)
        chosen = (
            cell_colouring(self._run, choice.trait or "") if of_cells else tile_colouring(self._run, choice.channel)
        )
        return chosen.layer.range is None and chosen.layer.scale in ("sequential", "diverging")

    def _frames(self, world: World, look: Key, tick: int, camera: Camera) -> tuple[Frame, ...]:
        choice = self.layer_choice(look)
        frame = capture(world.run, choice, camera, _attention(world, look))
        if look.beside is None:
            return (frame,)
        other = capture(self._worlds.at(Role(look.beside), tick).run, choice, camera)
        return (difference(frame, other, choice),) if look.difference else side_by_side(frame, other)

    def _frame_of_sample(self, sample: Sample) -> Frame:
        world = self._worlds.at(Role(sample.look.branch or 0), sample.tick)
        return self._frames(world, sample.look, sample.tick, whole_camera(self._run, (SHORT_SIDE, SHORT_SIDE)))[0]

    def _picture(self, moment: Moment, look: Key, weight: float) -> Picture:
        camera = self._aim.camera(self.film, moment, look.panes)
        world = self._worlds.at(_role(moment, look), moment.tick)
        frames = self._frames(world, self._scales.applied(look), moment.tick, camera)
        return Picture(look, frames, weight, self.graphs_of(world.run, moment))

    @staticmethod
    def graphs_of(run: Run, moment: Moment) -> dict[object, Graph | None]:
        return {one.subject: graph_of_one_tick(run, one) for one, _, _ in moment.overlays() if one.kind in OF_ONE_TICK}

    def view_at(self, time: float) -> tuple[Key, LayerChoice, Camera]:
        """What the window's view needs to stand at this time. Of pictures that are mixed, it is the strongest."""
        moment = Moment.of(self.film, time)
        look = max(moment.looks(), key=lambda pair: pair[1])[0]
        camera = self._aim.camera(self.film, moment, look.panes)
        camera = replace(camera, following=self._aim.closeness(self.film, moment))
        tick = self._worlds.reachable(look.branch or 0, moment.tick)
        return replace(look, tick=tick), self.layer_choice(look), camera

    def take(self, time: float) -> Take:
        moment = Moment.of(self.film, time)
        self._scales.survey(self.film)
        return Take(moment, [self._picture(moment, look, weight) for look, weight in moment.looks()])

    def takes(self) -> Iterator[Take]:
        """One for each of the film's frames, in order."""
        film, start = self.film, 0
        self._scales.survey(film)
        first = previous = Moment.of(film, 0)
        for frame in range(1, film.frames + 1):
            moment = Moment.of(film, film.time_of(frame))
            is_cut = any(key.cut for key in film.keys[previous.place + 1 : moment.place + 1])
            if frame == film.frames or moment.tick > previous.tick or is_cut:
                frames = range(start, frame)
                if previous.tick < first.tick:
                    yield from self._backward(frames)
                else:
                    yield from (self.take(film.time_of(one)) for one in frames)
                start, first = frame, moment
            previous = moment

    def _marks(self, frames: range) -> list[Mark]:
        """Of every world that these frames need, at the last one's tick, which is their earliest."""
        moments = [Moment.of(self.film, self.film.time_of(frame)) for frame in frames]
        looks = {(_role(moment, look), look.select, look.beside) for moment in moments for look, _ in moment.looks()}
        roles = {role for role, _, _ in looks} | {Role(beside) for _, _, beside in looks if beside is not None}
        marks = {role: self._worlds.mark(role, moments[-1].tick) for role in sorted(roles)}
        for role, picked, _ in looks:
            if picked and picked.heirs_since is not None:
                marks[role].world.selection(picked).sites()  # This notes who they are, for the return.
        return list(marks.values())

    def _backward(self, frames: range) -> Iterator[Take]:
        """A world can only go forward. So it passes over these frames once to leave marks, and then takes the few
        frames after each mark, from the last mark to the first, and gives each few in reverse."""
        film, parameters = self.film, self._run.parameters
        samples = min(parameters["width"] * parameters["height"], math.prod(film.size))
        waiting = max(2, min(_MOST_WAITING, _BYTES_FOR_GOING_BACK // (_BYTES_PER_SAMPLE * samples)))
        earliest = self._marks(frames)
        most_marks = _BYTES_FOR_GOING_BACK // max(1, sum(mark.keyframe.nbytes for mark in earliest))

        def reversing(part: range, start: list[Mark]) -> Iterator[Take]:
            for mark in start:
                self._worlds.return_to(mark)
            if len(part) <= waiting:
                takes = [self.take(film.time_of(frame)) for frame in reversed(part)]
                while takes:
                    yield takes.pop()
                return
            count = max(2, min(_MOST_MARKS, most_marks, math.ceil(len(part) / waiting)))
            pieces = [part[a:b] for a, b in pairwise(len(part) * place // count for place in range(count + 1))]
            starts = [start, *(self._marks(piece) for piece in reversed(pieces[:-1]))]
            for piece in pieces:
                yield from reversing(piece, starts.pop())

        yield from reversing(frames, earliest)
        for mark in earliest:
            self._worlds.return_to(mark)

    # Overlays

    def _names(self, look: Key) -> tuple[str, ...]:
        numbers = [number for number in (look.branch, look.beside) if number is not None]
        return look.labels or tuple(self._run.history.branch_numbered(number).name for number in numbers)

    def _graph_over_time(self, overlay: Overlay, look: Key, tick: int) -> Graph:
        branches = tuple(number for number in (look.branch, look.beside) if number is not None)
        last = max((key.tick or 0 for key in self.film.keys), default=0)
        end = self._run.history.branch_numbered(branches[0]).end
        shown = slice(None if overlay.kind == PLOT else 1)
        last = end if tick > last else min(last, end)
        span = Span(*overlay.subject, branches[shown], self._names(look) if overlay.kind == PLOT else (), last)
        if span not in self._graphs:
            if len(self._graphs) >= _MOST_GRAPHS + sum(len(key.overlays) for key in self.film.keys):
                self._graphs.clear()
            self._graphs[span] = graph_over_time(self._run, self._worlds, span)
        return self._graphs[span]

    def _face(self, overlay: Overlay, words: str, picture: Picture) -> Face | None:
        cards, frame = self.cards, picture.frames[0]
        if overlay.kind == CAPTION:
            return cards.words(overlay, words)
        if overlay.kind == COUNTER:
            return cards.counter(overlay, frame.tick)
        if overlay.kind == LEGEND:
            return cards.legend(overlay, frame)
        if overlay.kind == SHAPES:
            return cards.key(overlay, frame)
        if overlay.kind == PICTURE:
            return cards.picture(overlay, self.film.pictures[overlay.of[0]])
        if overlay.kind in OVER_TIME:
            return cards.graph_until(overlay, self._graph_over_time(overlay, picture.look, frame.tick), frame.tick)
        graph = picture.graphs[overlay.subject]
        return cards.graph(overlay, graph) if graph else None

    def laid_out(self, take: Take) -> list[tuple[Overlay | None, Card]]:
        """Each card with its overlay. The labels of two panes have none."""
        labels: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for picture in take.pictures:
            for side, name in enumerate(self._names(picture.look)) if len(picture.frames) == 2 else ():
                labels[side][name] += picture.weight
        laid: list[tuple[Overlay | None, Card]] = []
        for side, names in labels.items():
            name, weight = _strongest(names)
            if face := self.cards.words(_LABEL, name, panes=2):
                laid.append((None, self.cards.placed(_LABEL, face, weight, (side, 2))))
        for overlay, words, opacity in take.moment.overlays():
            faces: dict[Face, float] = defaultdict(float)
            for picture in take.pictures:
                if face := self._face(overlay, words, picture):
                    faces[face] += picture.weight
            if faces:
                face, weight = _strongest(faces)
                laid.append((overlay, self.cards.placed(overlay, face, opacity * weight)))
        return laid

    def shot(self, take: Take) -> Shot:
        pictures = [one._replace(frames=tuple(map(_fixed, one.frames))) for one in take.pictures]
        fading_in, so_far = [], pictures[0].weight
        for picture in pictures[1:]:
            so_far += picture.weight
            fading_in.append((picture.frames, picture.weight / so_far))
        cards = tuple(card for _, card in self.laid_out(replace(take, pictures=pictures)))
        return Shot(pictures[0].frames, background=background_of(self.film), fading_in=tuple(fading_in), cards=cards)
