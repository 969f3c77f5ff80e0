"""The worlds that a film is shot in. They replay the run's branches, and the run itself stays where it is."""

from typing import NamedTuple

from workbench import Run
from workbench.runs.keyframes import Keyframe
from workbench.runs.playhead import Playhead, Progress

from ..session.selection import Picked, Selection

_MOST_WORLDS = 4
"""As many as one frame can need, when one pair of branches dissolves into another."""
_MOST_SELECTIONS = 4


class Role(NamedTuple):
    branch: int
    is_understudy: bool = False
    """An engine traces one cell's descendants at a time, so a dissolve to another's needs a second world."""


class World:
    def __init__(self, run: Run, progress: Progress) -> None:
        self.run, self._progress = run, progress
        self._selections: dict[Picked, Selection] = {}

    def selection(self, picked: Picked) -> Selection:
        if picked not in self._selections:
            kept = [one for one in self._selections if picked.heirs_since is None or one.heirs_since is None]
            self._selections = {one: self._selections[one] for one in kept[1 - _MOST_SELECTIONS :]}
            self._selections[picked] = Selection(self.run)
            self._selections[picked].pick(picked, self._progress)
        return self._selections[picked]

    def forget(self) -> None:
        """Its selections, as one that is interrupted in a replay loses its descendants."""
        self._selections = {}


class Mark(NamedTuple):
    """A place to come back to."""

    role: Role
    world: World
    keyframe: Keyframe


class Worlds:
    def __init__(self, run: Run, progress: Progress, *, gains_keyframes: bool) -> None:
        """Keyframes make scrubbing quick. Without new ones, memory stays flat however far the worlds go."""
        self._run, self._progress, self._gains_keyframes = run, progress, gains_keyframes
        self._worlds: dict[Role, World] = {}

    def reachable(self, branch: int, tick: int) -> int:
        """The nearest tick that the branch has. One that ends early stands still until the next key replaces it."""
        own = self._run.history.branch_numbered(branch)
        return max(own.start, min(tick, own.end))

    def _open(self, branch: int, tick: int) -> World:
        history = self._run.history.beside(self._run.history.replayable(branch))
        start = history.keyframe_before(history.branch, tick)
        if not self._gains_keyframes:
            history.keyframe_budget = sum(keyframe.nbytes for keyframe in history.keyframes)
        return World(Run(history, start, self._run.device, self._run.sample_every), self._progress)

    def _keep(self, role: Role, world: World) -> None:
        others = [(other, own) for other, own in self._worlds.items() if other != role]
        self._worlds = dict([*others, (role, world)][-_MOST_WORLDS:])

    def at(self, role: Role, tick: int) -> World:
        tick = self.reachable(role.branch, tick)
        world = self._worlds.get(role) or self._open(role.branch, tick)
        self._keep(role, world)
        if world.run.tick != tick:
            world.run.seek(tick, self._progress)
        return world

    def mark(self, role: Role, tick: int) -> Mark:
        world = self.at(role, tick)
        return Mark(role, world, world.run.playhead.keyframe())

    def return_to(self, mark: Mark) -> None:
        run = mark.world.run
        self._keep(mark.role, mark.world)
        if run.tick != mark.keyframe.state.tick:
            run.take_over(Playhead(run.history, run.device, mark.keyframe, run.playhead.keyframe_cost))

    def forget_selections(self) -> None:
        for world in self._worlds.values():
            world.forget()
