"""Each treatment's difference from the control at each point, paired by seed."""

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.analysis.plans import TREATMENT, Plan
from workbench.analysis.summaries import over_seeds, value_in
from workbench.analysis.sweep_runs import Row
from workbench.sdk.state import Table


def contrasts(plan: Plan, rows: Iterable[Row], measures: Sequence[str]) -> Table:
    """A row for each treatment but the control, each point and each measure, from the values that runs ended with.

    A seed counts only if both of its runs have a value, so the two means are over the same seeds.
    """
    names, points = list(plan.worlds.treatments), len(plan.points)
    ended = np.full((plan.runs, len(measures)), np.nan)
    for row in rows:
        ended[row["run"]] = [value_in(row, measure) for measure in measures]
    # Indexed [seed, treatment, point, measure].
    values = ended.reshape(-1, points, plan.replicates, len(measures)).transpose(2, 0, 1, 3)
    others = [place for place, name in enumerate(names) if name != plan.control]
    treated, control = values[:, others], values[:, [names.index(plan.control) if plan.control else 0]]
    differences = treated - control
    difference, margin, n = over_seeds(differences)
    treatment, point, measure = np.indices(n.shape).reshape(3, -1)
    return {
        TREATMENT: np.array([names[place] for place in others], object)[treatment],
        "control": np.full(len(treatment), plan.control, object),
        "point": point,
        **{name: np.array([one[name] for one in plan.points], object)[point] for name in plan.varied},
        "measure": np.array(measures, object)[measure],
        "difference": difference.ravel(),
        "low": (difference - margin).ravel(),
        "high": (difference + margin).ravel(),
        "n": n.ravel(),
        "treatment_mean": over_seeds(np.where(np.isnan(differences), np.nan, treated))[0].ravel(),
        "control_mean": over_seeds(np.where(np.isnan(differences), np.nan, control))[0].ravel(),
    }
