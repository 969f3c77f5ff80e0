"""Why a rule that runs may do less than its author meant."""

from dataclasses import replace

from workbench.models.pair_rules.places import Setting
from workbench.models.pair_rules.stored import table_of
from workbench.sdk.fields import Values


def never_true_condition(parameters: Values) -> str:
    """Names the first condition that no meeting in such a world fulfils. It is empty if there is none."""
    setting, never_true = Setting.of(parameters), table_of(parameters["rule"]).never_true
    if not (lines := never_true.get(setting)):
        return ""
    line = min(lines)
    remark = f"the condition on line {line} is never true"
    if line not in never_true[replace(setting, mixes=True)]:
        return f"{remark} without mixing"
    if line not in never_true[replace(setting, has_walls=True)]:
        return f"{remark} without walls"
    return remark


def idleness(parameters: Values) -> str:
    """Empty unless no meeting in such a world can change a pixel."""
    if Setting.of(parameters) not in table_of(parameters["rule"]).idle_in:
        return ""
    remark = "the rule changes nothing in any meeting"
    return f"{remark}, and {condition}" if (condition := never_true_condition(parameters)) else remark
