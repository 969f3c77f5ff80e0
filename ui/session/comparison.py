"""A second branch of the run, kept at the same tick as the first. It lives on the worker's thread."""

from workbench import Run
from workbench.runs.playhead import Progress
from workbench.sdk.state import Table

from ..view.capturing import capture
from ..view.frame import Frame, LayerChoice, difference, side_by_side


class Comparison:
    def __init__(self, run: Run, progress: Progress) -> None:
        self._run, self._progress = run, progress
        self._other: Run | None = None
        self.difference = False
        self.version = 0

    @property
    def number(self) -> int | None:
        return self._other.history.branch.number if self._other else None

    @property
    def panes(self) -> int:
        """How many frames it shows."""
        return 2 if self._other and not self.difference else 1

    def show(self, number: int | None, *, difference: bool = False) -> None:
        if number is None:
            self._other = None
        elif number != self.number:
            self._other = self._run.beside(number, self._run.tick, self._progress)
        self.difference = difference and self._other is not None
        self.version += 1

    def check(self) -> None:
        """Ends the comparison if its branch is gone or has become the present one, and else keeps it in step."""
        history = self._run.history
        if self._other and (
            self._other.history.branch is history.branch or self._other.history.branch not in history.branches
        ):
            self.show(None)
        self._in_step()

    def _in_step(self) -> Run | None:
        if self._other and self._other.tick != self._run.tick:
            self._other.seek(max(self._run.tick, self._other.history.branch.start), self._progress)
        return self._other

    def series(self) -> Table | None:
        return self._other.series() if self._other else None

    def frames(self, frame: Frame, layer_choice: LayerChoice) -> tuple[Frame, ...]:
        """What to show, given the present branch's frame."""
        if (other := self._in_step()) is None:
            return (frame,)
        theirs = capture(other, layer_choice, frame.camera)
        return (difference(frame, theirs, layer_choice),) if self.difference else side_by_side(frame, theirs)
