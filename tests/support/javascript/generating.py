"""Seeded rule files, made from the .grammar files beside this one.

A grammar lists each sort of phrase with its forms, which ¦ or a line's end parts; all the lines of `rule` are one form.
«sort» stands for a phrase of that sort, and @ for a number that makes a name new. A sort whose name ends with 0 holds
the forms that end a phrase once it is deep enough.
"""

import itertools
import random
import re
import textwrap
from pathlib import Path

from support.javascript.oracle import Program
from workbench.models.pair_rules.javascript.builtin_numbers import CONSTANTS
from workbench.models.pair_rules.javascript.elementary import MONOTONIC, TURNING
from workbench.models.pair_rules.javascript.syntax import tolerant_tree, walk

_DEEPEST = 3
_EXPRESSIONS = ("num", "str", "bool", "list", "object", "any", "any0", "num0", "str0", "bool0", "holder", "iterable")
_SPACINGS = ("\n", "\n", " // a comment\n", " /* two\nlines */ ", "\n/* a comment */ ", " /* a comment */ ")


def _read_grammar(name):
    forms = {"constant": list(CONSTANTS), "monotonic": list(MONOTONIC), "inexact": [*MONOTONIC, *TURNING]}
    text = Path(__file__).with_name(f"{name}.grammar").read_text("utf-8")
    for sort, lines in re.findall(r"^(\w+):\n((?:    .*\n)+)", text, re.MULTILINE):
        body = textwrap.dedent(lines).strip()
        forms[sort] = [body] if sort == "rule" else re.split(" ¦ |\n", body)
    return forms


class Generator:
    """It deals each sort's forms like cards, so that every form comes up before any comes up again."""

    def __init__(self, grammar, seed):
        self._random, self._names = random.Random(seed), itertools.count()
        self._forms = _read_grammar(grammar)
        self._decks = {sort: [] for sort in self._forms}

    def phrase(self, sort, depth=0):
        if depth > _DEEPEST and f"{sort}0" in self._forms:
            sort += "0"
        if not self._decks[sort]:
            self._decks[sort] = self._random.sample(self._forms[sort], len(self._forms[sort]))
        form = self._decks[sort].pop().replace("@", str(next(self._names)))
        return re.sub("«(.*?)»", lambda found: self._inner(found[1], depth + 1), form)

    def _inner(self, sort, depth):
        """Without its parentheses, an expression may bind otherwise or be faulty: both readers must agree on that."""
        text = self.phrase(sort, depth)
        return f"({text})" if sort in _EXPRESSIONS and self._random.random() < 0.95 else text

    def respaced(self, source):
        """With a few line ends and comments put in, and semicolons left out, where they may change the meaning."""
        written = source.encode()
        tokens = [node for node in walk(tolerant_tree(source)) if not node.children and node.type != "string_fragment"]
        tokens = [token for token in tokens if token.start_byte > written.index(b"die = ")]
        semicolons = [token for token in tokens if token.type == ";"]
        chosen = {*self._random.sample(tokens, 4), *self._random.sample(semicolons, 2)}
        for token in sorted(chosen, key=lambda token: token.start_byte, reverse=True):
            end = token.end_byte if token.type == ";" else token.start_byte
            written = written[: token.start_byte] + self._random.choice(_SPACINGS).encode() + written[end:]
        return written.decode()


def language_programs(seed, count):
    generator = Generator("language", seed)
    sources = [generator.phrase("rule") for _ in range(count)]
    return [Program(source if number % 4 else generator.respaced(source)) for number, source in enumerate(sources)]


def chance_programs(seed, count):
    generator = Generator("chance", seed)
    return [Program(generator.phrase("rule", 1)) for _ in range(count)]


def curve_programs(seed, count):
    generator = Generator("curves", seed)
    return [Program(generator.phrase("rule"), sides=0) for _ in range(count)]


def _random_place(chooser):
    neighbours = chooser.choices(range(3), [chooser.random() for _ in range(3)], k=chooser.choice((8, 8, 5, 3)))
    around = [neighbours.count(number) for number in range(3)]
    return {"dx": chooser.randint(-1, 1), "dy": chooser.randint(-1, 1), "around": around}


def place_programs(seed, count):
    generator, chooser = Generator("places", seed), random.Random(seed)
    return [
        Program(generator.phrase("rule"), places=tuple(_random_place(chooser) for _ in range(30))) for _ in range(count)
    ]
