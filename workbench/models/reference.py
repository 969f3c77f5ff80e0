"""Prints the reference of every installed model, plug-ins included: `python -m workbench.models.reference`."""

from workbench.models.registry import MODELS
from workbench.sdk.reference import reference

if __name__ == "__main__":
    print("\n".join(map(reference, MODELS.values())), end="")
