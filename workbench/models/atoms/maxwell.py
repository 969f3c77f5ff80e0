"""The 24 rules of the Maxwell molecule: a ring of four corners (c) and four sides (s) that swallows food (f)."""

from workbench.models.atoms.reactions import DIRECTIONS, OFFSETS, Action, Rule, check_rule


def _rule(name: str, pattern: str, action: Action, kind: str, target: str, k: int = 0, **more: float) -> Rule:
    """The target is "here" or one of the DIRECTIONS, and k is in eighths of a turn clockwise."""
    x, y = (0, 0) if target == "here" else OFFSETS[DIRECTIONS.index(target)]
    return check_rule(
        {"name": name, "pattern": pattern, "action": action, "x": x, "y": y, "type": kind, "direction": k, **more}
    )


INGESTING = (
    _rule("swing food toward a side", "_f./.c./...", "grapple", "f", "N", k=7),
    _rule("swing it on", "f../_c./...", "grapple", "f", "NW", k=7),
    _rule("hold it while blocked", ".../fc./*..", "grapple", "f", "W"),
    _rule("hold it while the gut is full", ".../fc./.*.", "grapple", "f", "W"),
    _rule("pull it into the gap", ".../fc./__.", "grapple", "f", "W", k=7),
    _rule("pull it into the gut", ".../.c./f_.", "grapple", "f", "SW", k=7),
    _rule("swing from the right", "..f/.c_/...", "grapple", "f", "NE", k=1),
    _rule("hold from the right, blocked", ".../.cf/..*", "bond", "f", "E"),
    _rule("hold from the right, gut full", ".../.cf/.*.", "bond", "f", "E"),
    _rule("hold from the right, open", ".../.cf/.__", "bond", "f", "E"),
    _rule("hold it in the gut", ".../.c./.f.", "grapple", "f", "S"),
    _rule("a side opens", ".f./.s./._.", "destroy", "s", "here"),
    _rule("rebuild the north side", "c_c/.f./c.c", "create", "s", "N", k=0),
    _rule("rebuild the west side", "c.c/_f./c.c", "create", "s", "W", k=6),
    _rule("rebuild the east side", "c.c/.f_/c.c", "create", "s", "E", k=2),
    _rule("rebuild the south side", "c.c/.f./c_c", "create", "s", "S", k=4),
    _rule("digest", "c.c/.f./c.c", "type", "d", "here", scores=True),
    _rule("finish digesting", ".../.d./...", "type", "x", "here"),
    _rule("clear the gut", ".../.x./...", "destroy", "x", "here"),
    _rule("close the ring to the left", ".../cs./...", "bond", "c", "W"),
    _rule("close the ring to the right", ".../.sc/...", "bond", "c", "E"),
)
"""The rules that take food into the gut, digest it and mend the ring."""

FORAGING = (
    _rule("wander", "._./.c./...", "propel", "c", "here", strength=2, tendency=0.1),
    _rule("slide along a patch", ".f./.c./...", "propel", "c", "here", k=2, strength=0.1, tendency=5, duration=20),
    _rule("turn its corner", ".f./.c./...", "propel", "c", "here", strength=0.1, tendency=3, delay=20, duration=50),
)
"""The rules that move it. They are the genome that the experiment evolves."""
