"""Gathers what a model needs in order to say which entries of a design can have no effect."""

from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.log import count_until
from workbench.sdk.idle_entries import Outlook


def outlook_of(batch: Batch, history: History) -> Outlook:
    """Of the batch's first world, which stands somewhere on the history's branch."""
    scenario = history.scenario
    log = history.branch.log
    made = count_until(log, batch.tick)
    past = [entry.edit for entry in log[:made]]
    coming = [entry.edit for entry in log[made:]]
    for scheduled in scenario.schedule:
        edit = scenario.edit_of(scheduled)
        if scheduled.tick <= batch.tick:
            past.append(edit)
        if scheduled.next_from(batch.tick + 1) is not None:
            coming.append(edit)
    return Outlook(batch.headers[0].parameters, batch.statistics()[0], lambda: batch.state(0), past, coming)
