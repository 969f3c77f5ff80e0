"""A gesture lasts from the press of a button to its release. Each tool starts a gesture of its own."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from workbench import InputError
from workbench.sdk.inspection import Change

from ..kit.session import Session
from ..view.camera import Camera, Point
from ..view.frame import Frame
from ..view.renderer import Preview
from . import shapes

_CLICK_PIXELS = 4


class View(Protocol):
    """What a gesture needs of the view that it is made in."""

    session: Session
    camera: Camera
    brush: Brush

    @property
    def frame(self) -> Frame | None: ...

    def set_camera(self, camera: Camera) -> None: ...

    def set_preview(self, preview: Preview) -> None: ...

    def set_overlay(self, mask: shapes.Mask | None) -> None: ...


@dataclass(frozen=True)
class Brush:
    size: int = 5
    shape: str = "round"
    change: Callable[[], Change] | None = None
    """Gives the edit to make, or raises InputError."""
    pulled: frozenset[str] = frozenset()
    """The edit's arguments that a pull gives, if it is made by one."""

    def make(self, view: View, where: object, **pulled: object) -> None:
        if self.change is None:
            return
        try:
            change = self.change()
        except InputError as error:
            view.session.message.emit(str(error))
        else:
            whole = replace(change, arguments={**change.arguments, **pulled})
            view.session.do(lambda open_run: open_run.change(whole, where), label=change.label)


class Gesture:
    """Pans, or clicks if it hardly moves."""

    def __init__(self, view: View, start: Point, *, shift: bool, clicks: bool = True) -> None:
        self.view, self.points, self.shift = view, [start], shift
        self.dragged = not clicks

    def move(self, point: Point) -> None:
        self.dragged = self.dragged or math.dist(point, self.points[0]) > _CLICK_PIXELS
        if self.dragged:
            self.points.append(point)
            self.drag()

    def drag(self) -> None:
        (x0, y0), (x1, y1) = self.points[-2:]
        self.view.set_camera(self.view.camera.panned((x1 - x0, y1 - y0)))

    def release(self) -> None:
        if self.dragged:
            self.finish()
        elif (site := self.view.camera.site_at(self.points[0])) is not None:
            frame, point = self.view.frame, self.view.camera.to_world(self.points[0])
            cells = [] if frame is None or (cell := frame.cell_at(point)) is None else [cell]
            among = cells if frame and frame.discs else None
            self.view.session.do(lambda open_run: open_run.selection.click(site, among, toggle=self.shift))
        elif not self.shift:
            self.view.session.do(lambda open_run: open_run.selection.clear())

    def finish(self) -> None:
        pass


class Lasso(Gesture):
    def mask(self) -> shapes.Mask:
        return shapes.inside_polygon(self.view.camera, self.points)

    def drag(self) -> None:
        self.view.set_overlay(self.mask())

    def finish(self) -> None:
        inside = self.mask().ravel()
        self.view.session.do(
            lambda open_run: open_run.selection.select_where([], lambda cells: inside[cells["tile"]], add=self.shift)
        )


class Box(Lasso):
    def mask(self) -> shapes.Mask:
        (x0, y0), (x1, y1) = self.points[0], self.points[-1]
        return shapes.inside_polygon(self.view.camera, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


class Stroke(Gesture):
    """Marks tiles while the button is down and edits them on release: one stroke is one edit, at one tick."""

    def __init__(self, view: View, start: Point, *, shift: bool) -> None:
        super().__init__(view, start, shift=shift, clicks=False)
        self._brush, self._mask = view.brush, shapes.blank(view.camera)
        self.move(start)

    def drag(self) -> None:
        start, end = self.points[-2:]
        shapes.paint_line(self._mask, self.view.camera, start, end, self._brush.size, self._brush.shape)
        self.view.set_overlay(self._mask.view())  # a new object, so that it is drawn again

    def finish(self) -> None:
        if self._mask.any():
            self._brush.make(self.view, self._mask)


class Pull(Gesture):
    """From the cell where the button went down to the point, and the cell, where it comes up."""

    def __init__(self, view: View, start: Point, *, shift: bool) -> None:
        super().__init__(view, start, shift=shift, clicks=False)
        self._brush, self._from = view.brush, view.camera.to_world(start)
        self._cell = view.frame.cell_at(self._from) if view.frame else None

    def drag(self) -> None:
        self.view.set_preview(Preview(guide=(self._from, self.view.camera.to_world(self.points[-1]))))

    def finish(self) -> None:
        camera, frame = self.view.camera, self.view.frame
        end = camera.to_world(self.points[-1])
        x, y = (round(min(max(place, 0), side), 3) for place, side in zip(end, camera.extent, strict=True))
        found = {"cell": self._cell, "other": frame.cell_at(end) if frame else None, "x": x, "y": y}
        if missing := [name for name in sorted(self._brush.pulled) if found[name] is None]:
            self.view.session.message.emit(f"that drag did not {'start' if missing[0] == 'cell' else 'end'} on a disc")
        else:
            self._brush.make(self.view, None, **{name: found[name] for name in self._brush.pulled})


def gesture_of(tool: str, brush: Brush) -> type[Gesture]:
    return {"select": Gesture, "box": Box, "lasso": Lasso, "brush": Pull if brush.pulled else Stroke}[tool]
