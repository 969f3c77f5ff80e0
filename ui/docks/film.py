"""The Film panel: keys on a time line of their own. While it can be seen, the view is the film's frame."""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLineEdit, QMenu, QToolButton, QWidget

from workbench import InputError
from workbench.sdk.fields import Field

from ..film.cards import CardMaker
from ..film.checking import check_letters, checked
from ..film.director import background_of
from ..film.drafting import drafted
from ..film.film import CAPTION, COUNTER, LEGEND, PICTURE, Film, Key, Overlay
from ..film.previewing import key_from_view
from ..film.reading import AT, BACKGROUND, FPS, MOST_KEYS, MOST_OVERLAYS, OVERLAY_SIZE, TICK, parse_caption, parse_film
from ..film.sources import ATTACHMENT, attach, attached_film
from ..film.writing import film_data
from ..kit.forms import Input, input_for, show_text
from ..kit.panel import Panel
from ..kit.widgets import ProblemLabel, button, column, icon, label, row, sentence, tooltip
from ..session.open_run import OpenRun, Status
from ..tools.viewport import Guide
from ..video.settings import SIZES, Card, parse_size
from .declarations import Context
from .film_files import open_film, render_film, save_film, save_still
from .film_overlays import OverlayMenu
from .film_player import FilmPlayer
from .film_screen import FilmScreen
from .film_timeline import FilmTimeline, clock

_SECONDS_BETWEEN_KEYS = 3
_MOST_UNDONE = 100
_SIZE_PER_NOTCH = 1.1
_FIRST_KEY = Key(overlays=(Overlay.beside((), COUNTER), Overlay.beside((), LEGEND)))

_Cards = list[tuple[Overlay | None, Card]]


def _menu_button(name: str, tip: str, menu: QMenu, text: str = "") -> QToolButton:
    made = button(name, tip, lambda: None, text)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


class FilmPanel(Panel[_Cards | str]):
    """Its reading is the overlays for what the view shows, or else what is wrong with them."""

    period = 0.1

    def __init__(self, context: Context) -> None:
        super().__init__(context.session)
        self._context, self._viewport = context, context.viewport
        self.film = Film()
        self._unkeyed = _FIRST_KEY
        """Holds the caption and the overlays while there is no key."""
        self._earlier: deque[Film] = deque(maxlen=_MOST_UNDONE)
        self._stored: object = None
        """The film as the run was last known to have it."""
        self._unanswered = 0
        self._is_seen = False
        self.screen_ = FilmScreen(self._viewport)
        self.player = FilmPlayer(self._viewport, self.screen_, lambda: self.film)
        self.timeline, self.problem = FilmTimeline(), ProblemLabel()
        rows = self._make_tools(), self.problem, self.timeline, self._make_key_row(), self._make_settings()
        self.setLayout(column(*rows, None))
        self._connect()
        self._show_film()

    def _make_tools(self) -> QHBoxLayout:
        context = self._context
        self.play = button("play", "Play the film in the view", self.player.toggle)
        self.time = label()
        self.add = button("rhombus-outline", "Add what the view shows to the film, as a key", self.add_key, "Add key")
        self.retake = button(
            "camera-retake-outline", "Change this key to what the view shows now", self._retake, "Retake"
        )
        self.delete = button("delete-outline", "Delete this key", self._delete)
        self.undo = button("undo", "Take back the last change to the film", self._undo)
        self.draft = button("auto-fix", "Make a film of this run, from its Chronicle", self.draft_film, "Draft")
        self.open = button("folder-open-outline", "Open a film's TOML file", lambda: open_film(context, self._begin))
        self.save = button("content-save-outline", "Save the film as TOML", lambda: save_film(context, self.film))
        self.still = button("camera-outline", "Save the view in this size, with its overlays", self.save_still)
        self.render_ = button("movie-open-outline", "Render the film as a video", self._render, "Render…")
        keys = self.add, self.retake, self.delete, self.undo
        return row(self.play, self.time, *keys, None, self.draft, self.open, self.save, self.still, self.render_)

    def _input(self, field: Field, characters: int, entered: Callable[[Any], None]) -> Input:
        made = input_for(field)
        made.setFixedWidth(max(60, self.fontMetrics().horizontalAdvance("0" * characters)))
        made.setAccessibleName(field.help)
        made.entered.connect(entered)
        return made

    def _make_key_row(self) -> QHBoxLayout:
        self.key_name, self.caption, self.cut = label(), QLineEdit(), QCheckBox("Cut")
        self.at = self._input(AT, 7, self._retime)
        self.tick = self._input(TICK, 10, lambda tick: self._edit_key(tick=tick, visits=True))
        self.caption.setPlaceholderText("Caption")
        self.caption.setAccessibleName("Caption")
        self.caption.editingFinished.connect(self._take_caption)
        self.caption.returnPressed.connect(self.caption.clearFocus)
        self.cut.setToolTip(tooltip("Hold the key before this one, and then cut to this."))
        self.cut.clicked.connect(lambda: self._edit_key(cut=self.cut.isChecked()))
        self.menu = OverlayMenu(self._context, self, lambda: self.key.overlays)
        self.overlays = _menu_button("layers-outline", "Choose what is laid over the picture", self.menu, "Overlays")
        times = self.key_name, self.at, label("s, tick"), self.tick
        return row(*times, self.cut, (self.caption, 1), self.overlays)

    def _make_settings(self) -> QHBoxLayout:
        self.size_, self.smooth, self.length = QComboBox(), QCheckBox("Smooth edges"), label()
        self.size_.setEditable(True)
        self.size_.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.size_.addItems(list(SIZES))
        self.size_.setMinimumContentsLength(9)
        self.size_.setAccessibleName("Size")
        self.size_.setToolTip(
            tooltip("The size of the film and of still pictures. Choose one, or type one such as 1280x720.")
        )
        self.size_.activated.connect(self._take_size)
        if line := self.size_.lineEdit():
            line.editingFinished.connect(self._take_size)
        self.fps = self._input(FPS, 5, lambda fps: self._change(replace(self.film, fps=fps)))
        self.background = self._input(BACKGROUND, 13, lambda one: self._change(replace(self.film, background=one)))
        self.smooth.setToolTip(tooltip("Draw four samples for each pixel. It takes up to four times as long."))
        self.smooth.clicked.connect(lambda: self._change(replace(self.film, smooth=self.smooth.isChecked())))
        settings: list[QWidget] = [label("Size"), self.size_, self.fps, label("frames/s"), self.background, self.smooth]
        return row(*settings, None, self.length)

    def _connect(self) -> None:
        self.timeline.scrubbed.connect(self.player.scrub)
        self.timeline.released.connect(self.player.rest)
        self.timeline.retimed.connect(self._change)
        self.player.moved.connect(self._show_film)
        self.player.failed.connect(self._report)
        for signal in (self.player.uncovered, self._viewport.framed, self.screen_.resized):
            signal.connect(self.invalidate)
        self.menu.toggled.connect(self._toggle_overlay)
        self.menu.pictured.connect(self._add_picture)
        self.screen_.dragged.connect(self._place_overlay)
        self.screen_.scrolled.connect(self._size_overlay)
        self.screen_.removed.connect(self._remove_overlay)
        self.session.changed.connect(self._follow_run)
        self.session.polled.connect(self._follow_visibility)

    # What is shown

    @property
    def _place(self) -> int:
        return self.film.place_at(self.player.time)

    @property
    def key(self) -> Key:
        """The one in force at the playhead, which the fields and the overlays are of."""
        return self.film.keys[self._place] if self.film.keys else self._unkeyed

    def _report(self, message: str) -> None:
        self.problem.report(sentence(message))

    def _show_film(self) -> None:
        film, key, has_keys = self.film, self.key, bool(self.film.keys)
        self.timeline.show_film(film, self.player.time)
        self.play.setIcon(icon("pause" if self.player.playing else "play"))
        self.time.setText(clock(self.player.time))
        self.key_name.setText(f"Key {self._place + 1} at" if has_keys else "No key at")
        self.length.setText(f"Length {clock(film.seconds)}, {film.frames:,} frames" if has_keys else "")
        for widget in (self.play, self.retake, self.delete, self.save, self.render_, self.at, self.tick):
            widget.setEnabled(has_keys)
        self.undo.setEnabled(bool(self._earlier))
        self.cut.setEnabled(self._place > 0)
        self.cut.setChecked(key.cut)
        self.at.set_value(key.at)
        self.tick.set_value(key.tick or 0)
        show_text(self.caption, key.caption)
        named = (name for name, size in SIZES.items() if size == film.size)
        if line := self.size_.lineEdit():
            show_text(line, next(named, f"{film.size[0]}x{film.size[1]}"))
        self.fps.set_value(film.fps)
        self.background.set_value(film.background)
        self.smooth.setChecked(film.smooth)
        self._viewport.set_guide(Guide(film.view, background_of(film)) if self._is_seen else None)
        self.invalidate()

    def _follow_visibility(self) -> None:
        if self._is_seen == self.visibleRegion().isEmpty():
            self._is_seen = not self._is_seen
            self.player.stop()
            if not self._is_seen:
                self.screen_.show_cards(())
                self.session.send(self.player.previewer.forget, reads_only=True)

    def reading(self) -> Callable[[OpenRun], _Cards | str] | None:
        frames, previewer = self._viewport.frames, self.player.previewer
        film, key = replace(self.film, size=self.screen_.size), self.key
        if not frames or self.screen_.picture.isVisible() or not self.player.is_idle:
            return None

        def read(open_run: OpenRun) -> _Cards | str:
            try:
                return previewer.cards(open_run, film, key, frames)
            except InputError as error:
                return str(error)

        return read

    def present(self, result: _Cards | str) -> None:
        if isinstance(result, str):
            self._report(result)
        if self._is_seen and not self.screen_.picture.isVisible():
            self.screen_.show_cards(() if isinstance(result, str) else result)

    # The film and its run

    def rebuild(self, status: Status) -> None:
        self._earlier.clear()
        self._unkeyed = _FIRST_KEY
        self.screen_.show_cards(())
        self.session.send(self.player.previewer.forget, reads_only=True)
        self._load(status)
        self.player.move_to(0)

    def _load(self, status: Status) -> None:
        """One that cannot be read stays with the run until another is made."""
        self._stored, self.film = status.attachments.get(ATTACHMENT), Film()
        self.problem.report()
        try:
            self.film = attached_film(status.attachments) or Film()
        except InputError as error:
            self._report(str(error))

    def _follow_run(self, status: Status) -> None:
        """The Console can attach a film too."""
        if not self._unanswered and status.attachments.get(ATTACHMENT) != self._stored:
            self._earlier.append(self.film)
            self._load(status)
            self.player.stop()

    def _change(self, film: Film, *, undoable: bool = True) -> None:
        self.problem.report()
        if film != self.film:
            if undoable:
                self._earlier.append(self.film)
            self.film = film
            self._unanswered += 1
            self.session.do(lambda open_run: attach(open_run.run, film), self._note_stored, self._note_stored)
        self.player.stop()

    def _note_stored(self, _: object) -> None:
        self._unanswered -= 1
        self._stored = self.session.status.attachments.get(ATTACHMENT) if self.session.status else None

    def _undo(self) -> None:
        self._change(self._earlier.pop(), undoable=False)

    def _begin(self, film: Film) -> None:
        self._change(film)
        self._visit(0)

    def _visit(self, seconds: float) -> None:
        self.player.scrub(seconds)
        self.player.rest()

    def draft_film(self) -> None:
        blank, progress = self.film, self.session.worker.progress
        self.session.play(False)
        self.session.do(lambda open_run: drafted(open_run.run, blank, progress), self._begin, label="Drafting a film")

    def _render(self) -> None:
        self.player.stop()
        render_film(self._context, self.film)

    def save_still(self) -> None:
        """While the panel is out of sight, a key's caption and plots would come as a surprise."""
        key = self.key if self._is_seen or not self.film.keys else _FIRST_KEY
        save_still(self._context, self.player.previewer, self.film, key)

    def _take_size(self) -> None:
        try:
            self._change(replace(self.film, size=parse_size(self.size_.currentText())))
        except InputError as error:
            self._report(str(error))

    # Keys

    def add_key(self) -> None:
        """At the playhead. If a key is there, it goes half way to the next, or some seconds after the last."""
        times, at = [key.at for key in self.film.keys], self.player.time if self.film.keys else 0
        if at in times:
            at = next(((at + later) / 2 for later in times if later > at), at + _SECONDS_BETWEEN_KEYS)
        if len(times) >= MOST_KEYS or at > AT.high:
            self._report(f"a film has at most {MOST_KEYS:,} keys, and lasts at most {AT.high:,} seconds")
        else:
            self._take_key(replace(self.key, at=round(at, 6), cut=False))

    def _retake(self) -> None:
        self._take_key(self.key)

    def _take_key(self, like: Key) -> None:
        film, choice, camera = self.film, self._viewport.layer_choice, self._viewport.camera
        if choice is None:
            return

        def take(open_run: OpenRun) -> Key:
            alone = replace(film, keys=(key_from_view(open_run, like, choice, camera),))
            # What a file could not hold, such as too many cells, is refused now and not when the run is next opened.
            return checked(parse_film(film_data(alone)), open_run.run).keys[0]

        def taken(key: Key) -> None:
            self._change(self.film.with_key(key))
            self.player.move_to(key.at)

        self.player.move_to(like.at)
        self.session.do(take, taken, self._report)

    def _delete(self) -> None:
        self._change(self.film.without_key(self._place))

    def _retime(self, at: float) -> None:
        others = self.film.without_key(self._place)
        if any(key.at == at for key in others.keys):
            self._report(f"there is a key at {at:g} s already")
        else:
            self._change(others.with_key(replace(self.key, at=at)))
            self.player.move_to(at)

    def _edit_key(self, *, visits: bool = False, **changes: Any) -> None:
        key = replace(self.key, **changes)
        if not self.film.keys:
            self._unkeyed = key
            self._show_film()
            return
        self._change(self.film.with_key(key))
        if visits:
            self._visit(key.at)

    def _take_caption(self) -> None:
        if not self.caption.isModified():
            return
        self.caption.setModified(False)
        try:
            check_letters(caption := parse_caption(self.caption.text()))
        except InputError as error:
            self._report(str(error))
        else:
            self._edit_key(caption=caption)

    # Overlays

    def _set_overlays(self, overlays: list[Overlay], film: Film | None = None) -> None:
        film = film or self.film
        if len(overlays) > MOST_OVERLAYS:
            self._report(f"a key has at most {MOST_OVERLAYS} overlays")
        elif film.keys:
            self._change(film.with_overlays(self._place, tuple(overlays)))
        else:
            self._unkeyed = replace(self._unkeyed, overlays=tuple(overlays))
            self._change(film)

    def _others(self, overlay: Overlay) -> list[Overlay]:
        return [other for other in self.key.overlays if other.subject != overlay.subject]

    def _toggle_overlay(self, kind: str, of: tuple[str, ...]) -> None:
        overlay = Overlay.beside(self.key.overlays, kind, tuple(of))
        others = self._others(overlay)
        self._set_overlays(others if len(others) < len(self.key.overlays) else [*others, overlay])

    def _add_picture(self, title: str, contents: bytes) -> None:
        title = "".join(filter(str.isprintable, title)).strip()
        names = (f"{title} {number}" if number > 1 else title for number in itertools.count(1))
        name = next(name for name in names if name not in self.film.pictures)
        overlay = Overlay.beside(self.key.overlays, PICTURE, (name,))
        self._set_overlays(
            [*self.key.overlays, overlay], replace(self.film, pictures={**self.film.pictures, name: contents})
        )

    def _remove_overlay(self, overlay: Overlay) -> None:
        if overlay.kind == CAPTION:
            self._edit_key(caption="")
        else:
            self._set_overlays(self._others(overlay))

    def _place_overlay(self, overlay: Overlay, card: Card, corner: tuple[float, float]) -> None:
        x, y = CardMaker(self.screen_.size).moved(overlay, card, corner)
        self._set_overlays([*self._others(overlay), replace(overlay, x=x, y=y)])

    def _size_overlay(self, shown: Overlay, notches: float) -> None:
        overlay = next((one for one in self.key.overlays if one.subject == shown.subject), shown)
        size = round(min(max(overlay.size * _SIZE_PER_NOTCH**notches, OVERLAY_SIZE.low), OVERLAY_SIZE.high), 2)
        self._set_overlays([*self._others(overlay), replace(overlay, size=size)])
