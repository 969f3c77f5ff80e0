"""What Cellular Swarm's files call our lists, constants and view's settings."""

from typing import Literal

from workbench.models.morphogenesis.entries import ListName, Shown

LIST_KEYS: dict[ListName, str] = {
    "morphogens": "morphogens",
    "types": "cellTypes",
    "conditions": "geneConditions",
    "actions": "geneActions",
    "genes": "genes",
}
CONSTANT_KEYS = {
    "max_concentration": "maxConcentration",
    "diffusion_steps": "diffusionSteps",
    "diffusion_threshold": "diffusionThreshold",
    "diffusion_factor": "diffusionFactor",
}
SHOWN_KEYS: dict[Shown, str] = {
    "red": "redMorphogenId",
    "green": "greenMorphogenId",
    "blue": "blueMorphogenId",
    "grey": "singleMorphogenId",
    "gene": "geneId",
    "condition": "geneConditionId",
}
COLOUR_KEYS: dict[Literal["active", "inactive", "met", "unmet"], str] = {
    "active": "activeGeneColor",
    "inactive": "inactiveGeneColor",
    "met": "metConditionColor",
    "unmet": "notMetConditionColor",
}
