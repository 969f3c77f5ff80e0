"""What the host says of a rule is what the kernels do with it."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support.dish import RING_BONDS, Dish, ring

import workbench
from workbench.device.discovery import open_device
from workbench.making import atoms
from workbench.models.atoms.idle import idle_rules
from workbench.models.atoms.model import ATOMS
from workbench.models.atoms.reactions import ACTIONS, DIRECTIONS, check_rule
from workbench.models.atoms.scene import Scene
from workbench.models.atoms.verdicts import verdict_on
from workbench.sdk.idle_entries import Outlook

SIDE = 8
SEEN = ("id", "x", "y", "type", "direction", "mirrored")


def random_rule(random, types):
    around = [random.choice(".................._*" + types) for _ in range(8)]
    symbols = "".join([*around[:4], random.choice(types * 9 + "*"), *around[4:]])
    action = random.choice(ACTIONS)
    reach = 1 if action in ("grapple", "type") else random.choice((0, 1, 1, 2))
    x, y = (random.choice((0, random.randint(-reach, reach))) for _ in "xy")
    return check_rule(
        {
            "pattern": f"{symbols[:3]}/{symbols[3:6]}/{symbols[6:]}",
            "action": action,
            "x": x,
            "y": y,
            "type": random.choice(types),
            "direction": random.choice((0, random.randrange(8))),
            "mirror": random.random() < 0.2,
            "strength": random.choice((0, 1, 2)),
            "tendency": random.choice((-1, 0, 0.5, 0.5, 1, 3)),
            "delay": random.choice((0, 0, 0, 3)),
            "duration": random.choice((1, 1, 1, 2)),
            "scores": random.random() < 0.5,
        }
    )


def random_world(random, types, speed=0):
    """Its atoms crowd into one corner, and some cells hold two."""
    count = random.randint(2, 12)
    within = random.choice((lambda: 0.5, lambda: random.choice((0.25, 0.5, 0.75))))
    corner = random.choice((0, SIDE - 4))
    velocity = {"vx": speed, "vy": speed / 2}
    placed = [
        {
            "x": corner + random.randrange(4) + within(),
            "y": corner + random.randrange(4) + within(),
            "type": random.choice(types),
            "direction": random.choice(DIRECTIONS),
            "mirrored": random.random() < 0.3,
            **(velocity if row == 0 else {}),
        }
        for row in range(count)
    ]
    physics = random.choice([{}] * 6 + [{"speed_cap": 0}, {"viscosity": 1}, {"longest_bond": 1}, {"most_atoms": count}])
    pairs = {tuple(sorted(random.sample(range(count), 2))) for _ in range(count)}
    reach = physics.get("longest_bond", 5)
    bonds = [(a, b) for a, b in pairs if np.hypot(*(placed[a][axis] - placed[b][axis] for axis in "xy")) <= reach]
    return Dish(placed, bonds=bonds, width=SIDE, height=SIDE, **physics).state


def with_rules(state, rules):
    return replace(state, parameters={**state.parameters, "rules": rules})


def appearance(tables):
    """All that can be seen of a world, which leaves out the signals that wait and the count of matches."""
    columns = [*(tables["atoms"][name] for name in SEEN), *tables["bonds"].values(), tables["totals"]["food_eaten"]]
    return [column.tolist() for column in columns]


def histories(states, stops):
    engine, seen = ATOMS.open_engine(open_device(), states), [[] for _ in states]
    for stop in stops:
        engine.step(stop - engine.tick)
        for world, history in enumerate(seen):
            history.append(appearance(engine.tables(world)))
    return seen


def kind_of(reason):
    return re.sub(
        r"\d+ atoms?|food|corner|side|type [147]|(the \w+ atom that comes|the world stands still).*", "", reason
    )


def test_a_verdict_says_that_a_rule_acts_just_when_it_changes_a_world_at_rest():
    random, cases = Random(1), []
    for _ in range(150):
        world = random_world(random, types := random.choice(("c", "cs", "cf", "c4")))
        cases += [with_rules(world, [random_rule(random, types)]) for _ in range(6)]
    cases.append(Dish(ring(2.5, 2.5), [PUSH | {"tendency": 1}], RING_BONDS, width=SIDE, height=SIDE).state)
    verdicts = [verdict_on(Scene(case.tables, case.parameters), case.parameters["rules"][0]) for case in cases]
    engine = ATOMS.open_engine(open_device(), cases)
    engine.step(1)
    assert [verdict.matches for verdict in verdicts] == [statistics["matches"] for statistics in engine.statistics()]
    for case, verdict, history in zip(cases, verdicts, histories(cases, (1, 4, 7, 30)), strict=True):
        changed = any(seen != appearance(case.tables) for seen in history)
        assert verdict.acts == changed, (verdict, case.parameters["rules"])
    assert sum(verdict.acts for verdict in verdicts) > 60
    assert len({kind_of(verdict.words) for verdict in verdicts if not verdict.acts}) > 24


def check_promises(worlds):
    """Each rule that is called idle is switched off alone, and then all together. It gives the reasons."""
    states, originals, reasons = [], [], []
    for world in worlds:
        rules = world.parameters["rules"]
        idle = idle_rules(Outlook(world.parameters, {}, lambda world=world: world, [], []))
        reasons += [entry.reason for entry in idle]
        first = len(states)
        for off in [[], *([entry.place] for entry in idle), [entry.place for entry in idle]]:
            # A rule keeps its place, as the draws of the later ones depend on their numbers.
            states.append(with_rules(world, [check_rule({}) if n in off else rule for n, rule in enumerate(rules)]))
            originals.append(first)
    seen = histories(states, (5, 40))
    for state, history, original in zip(states, seen, originals, strict=True):
        assert history == seen[original], (state.parameters["rules"], states[original].parameters["rules"])
    return reasons


def random_worlds(seed, count):
    """Each has run two steps under another rule, so that signals and pushes may be waiting in it."""
    random, worlds, later_rules = Random(seed), [], []
    for _ in range(count):
        types = random.choice(("c", "cs", "cf", "c4"))
        worlds.append(
            with_rules(random_world(random, types, random.choice((0, 0.3))), [random_rule(random, types + "s")])
        )
        later_rules.append([random_rule(random, random.choice(("c", "c4", "cs", "cs", "csf"))) for _ in range(8)])
    engine = ATOMS.open_engine(open_device(), worlds)
    engine.step(2)
    for number, (world, rules) in enumerate(zip(worlds, later_rules, strict=True)):
        yield with_rules(replace(world, tick=2, tables=engine.tables(number)), rules)


def test_a_world_goes_on_the_same_without_a_rule_that_is_called_idle():
    assert len(set(map(kind_of, check_promises(random_worlds(2, 100))))) >= 13


@pytest.mark.slow
def test_so_do_thousands_more():
    for seed in range(10, 20):
        assert check_promises(random_worlds(seed, 200))


PUSH = {"pattern": ".../.c./...", "action": "propel", "type": "c", "strength": 1, "tendency": 0.5}
CHANGE = {"pattern": ".../.4./...", "action": "type", "type": "s"}


@pytest.mark.parametrize(
    ("weak", "company", "reason"),
    [
        (PUSH | {"strength": 0, "tendency": 9}, PUSH, "its strength is 0"),
        (CHANGE | {"type": "4"}, CHANGE, "it changes the atom to the type that it has already"),
        (CHANGE | {"action": "destroy", "type": "4"}, CHANGE, "type 4 cannot be destroyed"),
    ],
)
def test_a_rule_that_does_nothing_alone_is_not_called_idle_beside_one_that_it_affects(weak, company, reason):
    placed = [{"x": x + 0.5, "y": y + 0.5, "type": "c4"[y]} for x in range(SIDE) for y in (0, 1)]
    alone, both, other = (
        Dish(placed, rules, width=SIDE, height=SIDE).state for rules in ([weak], [company, weak], [company])
    )
    assert (check_promises([alone]), check_promises([both])) == ([reason], [])
    with_it, without_it = histories([both, other], (1, 5))
    assert with_it != without_it


def drawn(cells=(310, 311, 339), **parameters):
    run = workbench.new(model="atoms", preset="blank", patches_min=0, patches_max=0, **parameters)
    run.edit("draw_molecule", list(cells))
    return run


def test_a_propel_rule_with_nothing_filled_in_is_explained_a_fault_at_a_time():
    run, rule, said = drawn(), {"pattern": ".../.c./...", "action": "propel"}, []
    for mended in ({}, {"tendency": 0.5}, {"type": "c"}, {"strength": 1}):
        rule |= mended
        run.set(rules=[rule])
        said.append([entry.reason for entry in run.idle_entries()])
    assert said == [
        ["its tendency is not above 0, so its push is never picked"],
        ["the world holds no food atom, and no rule can come to make one"],
        ["its strength is 0"],
        [],
    ]
    assert str(atoms.verdicts(run)[0]) == "As the world stands, it matches at 3 atoms, and pushes."
    assert "pushes against a wall" in atoms.verdicts(run.step(200))[0].words


def test_the_inspector_does_not_say_that_a_rule_fires_while_it_moves_nothing():
    run = drawn(rules=[PUSH | {"type": "f"}, PUSH])
    nodes = run.describe(310, run.cells()["id"][0]).nodes
    (rules,) = (node for node in nodes if node.name == "rules")
    assert (rules.value, [node.marked for node in rules.children]) == ("1 of 2 fire", [False, True])
    assert rules.children[0].value == "matches, but it acts on food, and its target holds none."


def test_a_rule_is_not_called_idle_while_other_rules_or_a_waiting_signal_can_make_its_type():
    seven_swims = PUSH | {"pattern": ".../.7./...", "type": "7"}
    side_to_seven = {"pattern": ".../.s./...", "action": "type", "type": "7"}
    corner_to_side = {"pattern": ".../.c./...", "action": "type", "type": "s", "delay": 5}
    run = drawn(rules=[seven_swims, side_to_seven])
    assert len(run.idle_entries()) == 2
    run.set(rules=[seven_swims, side_to_seven, corner_to_side])
    assert run.idle_entries() == []
    run.step(1).set(rules=[seven_swims, side_to_seven])
    assert run.idle_entries() == []
    assert run.step(40).cells()["speed"].all()


def test_a_rule_is_not_called_idle_while_a_recorded_or_scheduled_edit_may_wake_it():
    run = drawn(rules=[PUSH | {"pattern": ".../.s./...", "type": "s"}])
    assert len(run.step(5).idle_entries()) == 1
    run.edit("draw_molecule", [100], type="s")
    assert run.step(5).seek(2).idle_entries() == []
    run.fork()
    assert len(run.idle_entries()) == 1
    fed = workbench.new(model="atoms", preset="ingestion").step(10)
    assert fed.statistics()["food"] == 0
    assert [entry.place for entry in fed.idle_entries()] == [21, 22, 23]
    assert workbench.new(model="atoms").idle_entries() == []
