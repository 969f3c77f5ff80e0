"""The variants of a screen in the order of their effects, with allowance for how many were tested."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.analysis.assays.outcomes import SELECTION_NAME, TREATED_COLOUR, Outcome
from workbench.analysis.figures import GREY, Axis, Figure, Graph, Mark, Points, Rule
from workbench.analysis.significance import LEVEL, holm, p_of_zero_mean
from workbench.sdk.state import Table, joined, select_rows

WORSE, BETTER, UNCLEAR, NO_EFFECT = "worse", "better", "unclear", "no effect"

_MOST_DRAWN = 60
_MILLIMETRES_PER_ROW = 4.2
_LONG_NAME = 56
"""One of more characters is broken into two lines in a figure."""


@dataclass(frozen=True, eq=False)
class Ranking:
    title: str
    kind: str
    """What the name of a variant tells, such as "change that was reverted"."""
    outcomes: Mapping[str, Outcome]
    """By the variant's name. They share their controls."""
    untested: Mapping[str, str]
    """The reason for each variant that was left out."""

    @property
    def pairs(self) -> int:
        return len(next(iter(self.outcomes.values())).seeds)

    @cached_property
    def _ranked(self) -> Table:
        outcomes = list(self.outcomes.values())
        means, margins = np.transpose([outcome.selection() for outcome in outcomes])
        p = np.array([p_of_zero_mean(outcome.selections(), are_tied=outcome.is_tied) for outcome in outcomes])
        adjusted = holm(p)
        verdicts = np.where(adjusted < LEVEL, np.where(means < 0, WORSE, BETTER), UNCLEAR).astype(object)
        verdicts[[outcome.has_no_effect for outcome in outcomes]] = NO_EFFECT
        table: Table = {
            "variant": np.array(list(self.outcomes), object),
            "selection": means,
            "low": means - margins,
            "high": means + margins,
            "p": p,
            "p_adjusted": adjusted,
            "verdict": verdicts,
            **{
                name: np.array([getattr(outcome, counts)[:, -1].mean() for outcome in outcomes])
                for name, counts in (
                    ("treated", "treated"),
                    ("control", "controls"),
                    ("treated_rivals", "treated_rivals"),
                    ("control_rivals", "control_rivals"),
                )
            },
            "extinct": np.array([outcome.extinctions()[0] for outcome in outcomes]),
            "pairs": np.full(len(outcomes), self.pairs),
        }
        return select_rows(table, np.argsort(means, kind="stable"))

    def table(self) -> Table:
        """A row for each variant. The one that does worst comes first, since the genome needs most what it lacks."""
        return {name: column.copy() for name, column in self._ranked.items()}

    def counts(self) -> Table:
        """Every outcome's table, led by the variant's name."""
        tables = {name: outcome.table() for name, outcome in self.outcomes.items()}
        return joined(*({"variant": np.full(len(one["seed"]), name, object)} | one for name, one in tables.items()))

    def summary(self) -> str:
        verdicts, tests = self._ranked["verdict"].tolist(), len(self.outcomes)
        return (
            f"Of {tests:,} tested, {verdicts.count(WORSE):,} did worse and {verdicts.count(BETTER):,} better "
            f"(p < {LEVEL} by Holm's method; n = {self.pairs:,} each)."
        )

    def figure(self) -> Figure:
        """Each variant's selection coefficient with its interval, over those of its forks."""
        table = self._ranked
        largest = np.sort(np.argsort(-np.abs(table["selection"]), kind="stable")[:_MOST_DRAWN])
        drawn = select_rows(table, largest)
        names, places = drawn["variant"].tolist(), np.arange(len(largest))
        forks = np.concatenate([self.outcomes[name].selections() for name in names])
        marks: list[Mark] = [
            Rule(x=0),
            Points(forks, np.repeat(places, self.pairs) + 0.3, label="one pair", colour=GREY, size=2.5, faint=True),
        ]
        is_clear = np.isin(drawn["verdict"], (WORSE, BETTER))
        for rows, label in ((~is_clear, "not significant"), (is_clear, f"p < {LEVEL} after Holm's correction")):
            if rows.any():
                marks.append(
                    Points(
                        drawn["selection"][rows],
                        places[rows],
                        label=label,
                        colour=TREATED_COLOUR if rows is is_clear else "#000000",
                        symbol="circle" if rows is is_clear else "ring",
                        x_interval=(drawn["low"][rows], drawn["high"][rows]),
                    )
                )
        variants = Axis(self.kind, ticks=dict(enumerate(names)), range=(len(names) - 0.3, -0.6))
        note = f"Means with 95% intervals, each for its own test. {self.summary()}"
        if len(names) < len(self.outcomes):
            note += f" The {len(names)} largest effects are drawn."
        lines = 2 if max(map(len, names)) > _LONG_NAME else 1
        height = 42 + _MILLIMETRES_PER_ROW * (0.4 + 0.6 * lines) * max(4, len(names))
        graph = Graph(f"selection coefficient of the variant, {SELECTION_NAME}", variants, marks, self.title)
        return Figure([graph], self.table(), note, round(height), 180)
