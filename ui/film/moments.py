"""What lies between the keys: the tick, and how far each change has come. It needs no world."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .film import CAPTION, Film, Key, Overlay

DISSOLVE_SECONDS = 0.6
"""A branch, a selection, a caption or an overlay gives way to the next key's in this time before that key."""

_COLOURINGS = ("channel", "channel_range", "colour", "colour_range", "marks", "detail")
_CAST = ("branch", "beside", "difference", "labels", "select")


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def _either(before: Key, after: Key, names: tuple[str, ...], share: float) -> list[tuple[dict[str, object], float]]:
    """The values that two keys have under these names, each with its weight, or just one set if they agree."""
    old, new = ({name: getattr(key, name) for name in names} for key in (before, after))
    return [(old, 1)] if old == new or not share else [(old, 1 - share), (new, share)]


@dataclass(frozen=True)
class Moment:
    time: float
    place: int
    """That of the key in force."""
    before: Key
    after: Key
    """The key that it moves toward, or `before` again while that is held."""

    @staticmethod
    def of(film: Film, time: float) -> "Moment":
        place = film.place_at(time)
        before, after = film.keys[place], film.keys[min(place + 1, len(film.keys) - 1)]
        return Moment(time, place, before, before if after.cut or time <= before.at else after)

    @property
    def is_held(self) -> bool:
        return self.after is self.before

    @property
    def share(self) -> float:
        return 0 if self.is_held else (self.time - self.before.at) / (self.after.at - self.before.at)

    @property
    def eased(self) -> float:
        return _eased(self.share)

    @property
    def dissolved(self) -> float:
        if self.is_held:
            return 0
        seconds = min(DISSOLVE_SECONDS, self.after.at - self.before.at)
        return _eased(max(0, 1 - (self.after.at - self.time) / seconds))

    @property
    def tick(self) -> int:
        first, last = self.before.tick or 0, self.after.tick or 0
        return round(first + self.share * (last - first))

    def looks(self) -> list[tuple[Key, float]]:
        """The pictures that are mixed, each as a key that describes it, with weights that add up to 1."""
        return [
            (replace(self.before, **colourings, **cast), weight * other_weight)  # type: ignore[arg-type]
            for colourings, weight in _either(self.before, self.after, _COLOURINGS, self.eased)
            for cast, other_weight in _either(self.before, self.after, _CAST, self.dissolved)
        ]

    def overlays(self) -> Iterator[tuple[Overlay, str, float]]:
        """Each with its words if it is a caption, and its opacity. One that both keys have glides to its new place."""
        old, new = (
            {(one.subject, key.caption if one.kind == CAPTION else ""): one for one in key.shown_overlays}
            for key in (self.before, self.after)
        )
        dissolved = self.dissolved
        for (subject, words), overlay in (new | old).items():
            first, last = old.get((subject, words)), new.get((subject, words))
            if first and last:
                yield _between(first, last, self.eased), words, 1
                continue
            opacity = 1 - dissolved if first else dissolved
            if words and self.before.caption and self.after.caption:
                opacity = 2 * opacity - 1  # One leaves before the other comes, as two at once cannot be read.
            if opacity > 0:
                yield overlay, words, opacity


def _between(first: Overlay, last: Overlay, share: float) -> Overlay:
    x, y, size = (a + share * (b - a) for a, b in ((first.x, last.x), (first.y, last.y), (first.size, last.size)))
    return replace(first, x=x, y=y, size=size)


def pace_in_words(before: Key, after: Key) -> str:
    if after.cut:
        return "held, then cut"
    pace = ((after.tick or 0) - (before.tick or 0)) / (after.at - before.at)
    if not pace:
        return "held"
    number = f"{abs(pace):,.0f}" if abs(pace) >= 10 else f"{abs(pace):.2g}"
    return f"{number} ticks/s" if pace > 0 else f"back, {number} ticks/s"
