"""Pair rules in plain Python, one event after another, with the kernels' draws. It follows docs/pair-rules.md."""

import itertools

import numpy as np

from workbench.models.pair_rules.memory import alias_tables
from workbench.models.pair_rules.table import CERTAIN
from workbench.sdk.draws import hash_text

GAMMA, WORD, HALF_WORD = 0x9E3779B97F4A7C15, 2**64, 2**32
OFFSETS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
FACTS = ["dx", "dy", *(f"around_{number}" for number in range(7))]


def scramble(bits):
    bits %= WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def mates(key, count):
    """The round's groups of one or two blocks, each in the order of its events."""
    total, *keys = (scramble(key + draw * GAMMA) >> 32 for draw in range(1, 5))
    bits = (count - 1).bit_length()

    def block_at(seat):
        for one in keys:
            seat = (seat * 0x9E3779B1 + one) % 2**bits
            seat ^= seat >> bits // 2 + 1
        return seat if seat < count else block_at(seat)

    seats = {tuple(sorted({seat, (total * count // HALF_WORD - seat) % count})) for seat in range(count)}
    return [[block_at(seat) for seat in group] for group in seats]


class Reference:
    """A copy of a run's world. Each round checks that no pixel is touched by two work items."""

    def __init__(self, run):
        state = run.state()
        self.pixels = run.channel("type").astype(int)
        self.tick = run.tick
        self._seed = hash_text(state.seed)
        self._walls = state.parameters["walls"]
        self._mixing = round((state.parameters["mixing"] or 0) * 2**20)
        self._aliases = alias_tables(state.tables["outcomes"]).tolist()
        self._placed = {}
        table = run.table("place_outcomes")
        for values in zip(*(column.tolist() for column in table.values()), strict=True):
            row = dict(zip(table, values, strict=True))
            self._placed.setdefault((row["actor"], row["neighbour"]), []).append(row)

    def step(self, ticks):
        for _ in range(ticks):
            self.tick += 1
            for number in range(16):
                self._round(number)
        return self

    def _round(self, number):
        tick_key = scramble(self._seed + self.tick * GAMMA)
        key, matching_key = (scramble(tick_key ^ (stream << 8 | number)) for stream in (0xFFFFFFFF, 0xFFFFFFFE))
        height, width = self.pixels.shape
        corners = [(x, y) for y in range(key >> 60 & 3, height, 4) for x in range(key >> 62, width, 4)]
        groups = mates(matching_key, len(corners)) if self._mixing else [[block] for block in range(len(corners))]
        assert sorted(itertools.chain(*groups)) == list(range(len(corners)))
        taken = set()
        for group in groups:
            touched = set()
            for block, mate in zip(group, reversed(group), strict=True):
                touched |= self._event(scramble(key + (block + 1) * GAMMA), corners[block], corners[mate])
            assert taken.isdisjoint(touched)
            taken |= touched

    def _site(self, x, y):
        return y % self.pixels.shape[0], x % self.pixels.shape[1]

    def neighbours(self, site):
        y, x = site
        sites = {(dx, dy): self._site(x + dx, y + dy) for dx, dy in OFFSETS}
        return {(dx, dy): one for (dx, dy), one in sites.items() if not self._walls or one == (y + dy, x + dx)}

    def _event(self, bits, corner, mate):
        """Gives the sites that it may have read or written."""
        actor = self._site(corner[0] + 1 + (bits >> 63), corner[1] + 1 + (bits >> 62 & 1))
        neighbours, offset = self.neighbours(actor), OFFSETS[bits >> 59 & 7]
        partner = neighbours.get(offset)
        if (more_bits := scramble(bits) >> 32) % 2**20 < self._mixing:
            partner, offset = self._site(mate[0] + (more_bits >> 30), mate[1] + (more_bits >> 28 & 3)), (0, 0)
        if partner in (None, actor):
            return set()
        around = np.bincount([self.pixels[site] for site in neighbours.values()], minlength=7)
        pair = self.pixels[actor], self.pixels[partner]
        self.pixels[actor], self.pixels[partner] = self._result(pair, [*offset, *around], bits)
        return {actor, partner, *neighbours.values()}

    def _result(self, pair, facts, bits):
        if pair not in self._placed:
            column = self._aliases[pair[0]][pair[1]][bits % 64]
            is_below = bits // 64 % (CERTAIN // 64) < column >> 16
            return divmod((column >> 8 if is_below else column) & 255, 16)
        draw = bits % CERTAIN / CERTAIN
        for row in self._placed[pair]:
            if all(np.isnan(row[name]) or row[name] == value for name, value in zip(FACTS, facts, strict=True)):
                draw -= row["chance"]
                if draw < 0:
                    return row["new_actor"], row["new_neighbour"]
        raise AssertionError(f"the table has no result for {pair} with {facts}")
