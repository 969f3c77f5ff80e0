"""Puts fragment shaders together from the files beside this one. They keep to GLSL 120, for macOS."""

from importlib.resources import files

from .atlas import ACROSS, REACH

_CONSTANTS = {"ATLAS_ACROSS": float(ACROSS), "ATLAS_REACH": REACH, "NEAR_COLONY": 0.4}


def fragment_shader(*names: str, **switches: bool) -> str:
    """The files, after common.glsl, with each switch defined as true or false."""
    defined = {**_CONSTANTS, **{name: str(on).lower() for name, on in switches.items()}}
    header = "".join(f"#define {name} {value}\n" for name, value in defined.items())
    return header + "".join((files(__package__) / f"{name}.glsl").read_text("utf-8") for name in ("common", *names))
