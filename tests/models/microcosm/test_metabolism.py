from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from support.scene import Scene, assert_even, assert_share, enzyme

BLOCK = list(product((3, 4, 5), repeat=2))
ABC = ("ABC", 1.18)


def cell_with(enzyme_type, *substrates, enval=0.5, parameters=None, cell=None, **fields):
    """A cell at its optimum, whose gate is always open and which keeps its products."""
    scene = Scene(enval, **{"gate_gain": 100} | (parameters or {}))
    own = [enzyme(enzyme_type, **{"secretion_prob": 0} | fields)]
    return scene.cell(enzymes=own, **{"optimal_enval": enval} | (cell or {})).molecules(*substrates)


def gain(outcome, start=5):
    return outcome.cells.energy - start


def reactions(outcome):
    return sum(outcome.statistics[f"{name}_reactions"] for name in ("anabolase", "catabolase", "transmutase"))


class TestAnabolase:
    def test_it_joins_three_atoms_pays_for_the_bond_and_pumps_enval(self):
        outcome = Scene().cell(enzymes=[enzyme("anabolase")]).molecules("A", "B", "C").trials()
        assert set(outcome.molecules.formula) == {"ABC"}
        assert (outcome.molecules.bond_multiplier - 1) * 2.4 == pytest.approx(0.432, abs=1e-4)
        assert gain(outcome) == pytest.approx(-0.1874, abs=1e-4)
        outputs = 0.5 - outcome.fields
        outputs[:, 4, 4] -= 0.18
        _, ys, xs = np.nonzero(np.abs(outputs) > 1e-4)
        assert len(xs) == len(outputs)
        assert outputs.max(axis=(1, 2)) == pytest.approx(0.36, abs=1e-4)
        assert_even(zip(xs, ys, strict=True), BLOCK)

    def test_it_needs_two_substrates(self):
        assert reactions(cell_with("anabolase", "A").step(5)) == 0
        assert cell_with("anabolase", "A", "B").step().molecules.formula == ["AB"]

    def test_it_accepts_only_molecules_wholly_within_its_specificity(self):
        outcome = cell_with("anabolase", "A", "AD", "D", "BC").step()
        assert sorted(outcome.molecules.formula) == ["ABC", "AD", "D"]

    def test_it_draws_three_uniformly_from_tile_and_cell_pooled(self):
        scene = cell_with("anabolase", "A", "B", "C", cell={"holds": ["D", "E"], "energy": 50}, specificity="ABCDE")
        molecules = scene.trials().molecules
        assert_even(molecules.formula[molecules.bond_multiplier > 1], list(map("".join, combinations("ABCDE", 3))))

    def test_it_pays_only_for_new_bond_energy(self):
        # The product's is 0.18 × 2.4 and the substrate's 0.1 × 1.5.
        assert gain(cell_with("anabolase", ("AB", 1.1), "C").step()) == pytest.approx(
            0.12 - 0.7 * 0.282 - 0.005, abs=1e-4
        )
        assert gain(cell_with("anabolase", ("AB", 2), "C").step()) == pytest.approx(0.12 - 0.005, abs=1e-4)

    @pytest.mark.parametrize(("energy", "expected"), [(0.187, 0), (0.188, 1)])
    def test_it_is_called_off_unless_energy_and_bonus_cover_the_cost(self, energy, expected):
        outcome = cell_with("anabolase", "A", "B", "C", cell={"energy": energy}).step()
        assert reactions(outcome) == expected
        if not expected:
            assert (outcome.fields == 0.5).all()
            assert (outcome.molecules.formula.tolist(), gain(outcome, energy)) == (
                list("ABC"),
                pytest.approx(0, abs=1e-6),
            )

    def test_a_molecule_stops_growing_at_the_limit_and_that_is_counted(self):
        outcome = cell_with("anabolase", "A65535", "A", bond_multiplier=1).step()
        assert (reactions(outcome), outcome.statistics["saturations"]) == (0, 1)


class TestCatabolase:
    def test_it_splits_a_molecule_at_random_and_gains_its_bond_energy(self):
        outcome = Scene().cell(enzymes=[enzyme("catabolase")]).molecules(ABC).trials()
        assert gain(outcome) == pytest.approx(0.5193, abs=1e-4)
        assert_even(outcome.molecules.formula, ["A", "B", "C", "AB", "AC", "BC"])
        assert set(outcome.molecules.bond_multiplier) == {1}
        assert not outcome.molecules.held.any()

    @pytest.mark.parametrize(("size", "first"), [(2, 1), (3, 2), (4, 2), (5, 3), (10, 6), (179, 107)])
    def test_fragment_sizes(self, size, first):
        assert sorted(cell_with("catabolase", (f"A{size}", 1.1)).step().molecules.atoms_a) == [size - first, first]

    @pytest.mark.parametrize("share", [0, 1])
    def test_neither_fragment_is_empty(self, share):
        outcome = cell_with("catabolase", ("A5", 1.1), parameters={"fragment_share": share}).step()
        assert sorted(outcome.molecules.atoms_a) == [1, 4]

    def test_atoms_are_dealt_at_random(self):
        molecules = cell_with("catabolase", ("A3B2", 1.2)).trials().molecules
        first = molecules[molecules.atoms_a + molecules.atoms_b == 3]
        for count, chance in ((1, 0.3), (2, 0.6), (3, 0.1)):
            assert_share(first.atoms_a == count, chance)

    def test_each_fragment_lands_on_its_own_tile_of_the_block(self):
        molecules = cell_with("catabolase", ("AB", 1.2)).trials().molecules
        one, other = (molecules[molecules.formula == formula] for formula in "AB")
        assert_even(one.places, BLOCK)
        assert_even(other.places, BLOCK)
        assert_share(one.tile[np.argsort(one.copy)] == other.tile[np.argsort(other.copy)], 1 / 9)

    @pytest.mark.parametrize("substrate", [("A", 2), ("BC", 1), ("AD", 1.2), ("F2", 1.2)])
    def test_it_leaves_single_atoms_foreign_elements_and_molecules_with_no_bond_energy(self, substrate):
        assert reactions(cell_with("catabolase", substrate, specificity="ABCF").step(5)) == 0

    def test_drawing_a_molecule_with_no_bond_energy_wastes_the_try(self):
        assert_share(gain(cell_with("catabolase", "BC", ABC).trials()) > 0, 0.5)

    def test_it_harvests_its_fraction(self):
        outcome = cell_with("catabolase", ABC, bond_harvest_fraction=0.5, enval_throughput=0).step()
        assert gain(outcome) == pytest.approx(0.216 - 0.006, abs=1e-4)

    def test_it_is_called_off_unless_it_gains(self):
        assert reactions(cell_with("catabolase", ("AB", 1.003), enval_throughput=0).step()) == 0
        assert reactions(cell_with("catabolase", ("AB", 1.003)).step()) == 1


ALWAYS_UP, NEVER_UP = {"uphill_base": 1}, {"uphill_base": 0, "uphill_enval_gain": 0, "uphill_energy_gain": 0}


class TestTransmutase:
    def test_it_gains_energy_downhill_and_pays_uphill(self):
        down = cell_with("transmutase", "D", enval=0).step()
        assert (down.molecules.formula, gain(down)) == (["F"], pytest.approx(0.636, abs=1e-4))
        up = cell_with("transmutase", "B", enval=0, parameters=ALWAYS_UP).step()
        assert (up.molecules.formula, gain(up)) == (["E"], pytest.approx(-2.12, abs=1e-4))

    @pytest.mark.parametrize(("old", "new"), ["FA", "AC", "CB", "BE", "ED"])
    def test_the_ladder_and_that_beta_is_kept(self, old, new):
        molecules = cell_with("transmutase", (old, 1.5), parameters=ALWAYS_UP).step().molecules
        assert (molecules.formula, molecules.bond_multiplier) == ([new], [1.5])

    @pytest.mark.parametrize("old", "ABCDE")
    def test_downhill_goes_to_f_and_needs_no_energy(self, old):
        scene = cell_with("transmutase", old, enval=0, parameters=NEVER_UP, cell={"energy": 0.01})
        assert scene.step().molecules.formula == ["F"]

    def test_it_accepts_any_molecule_with_one_of_its_elements_and_changes_only_those(self):
        outcome = cell_with("transmutase", "A2D", "B", specificity="D").trials(copies=10)
        assert set(outcome.molecules.formula) == {"A2F", "B"}

    @pytest.mark.parametrize(("energy", "product"), [(0.79, "F"), (0.80, "A")])
    def test_uphill_is_on_offer_only_if_energy_and_bonus_cover_it(self, energy, product):
        # F → A needs 0.12 + 0.7, and G is 0.0267. For F nothing else is on offer.
        assert cell_with("transmutase", "F", cell={"energy": energy}).step().molecules.formula == [product]

    @pytest.mark.parametrize(
        ("enval", "energy", "threshold", "chance"),
        [(0, 1, 1000, 0.0404), (0.02, 1, 1000, 0.2154), (0.5, 1, 1000, 0.3904), (0, 2, 8, 0.14), (0.5, 7, 8, 0.59)],
    )
    def test_the_chance_of_going_uphill(self, enval, energy, threshold, chance):
        scene = cell_with("transmutase", "A", enval=enval, cell={"energy": energy, "repro_threshold": threshold})
        assert_share(scene.trials().molecules.formula == "C", chance)

    def test_plenty_of_energy_is_at_least_a_quarter(self):
        parameters = {"transmutase_cost": 0, "energy_c": 0.5, "uphill_energy_gain": 1, "uphill_base": 0}
        scene = cell_with(
            "transmutase", "A", enval=0, parameters=parameters, cell={"energy": 0.1, "repro_threshold": 0.3}
        )
        assert_share(scene.trials().molecules.formula == "C", 0.4)

    def test_the_element_is_drawn_in_proportion_to_its_atoms_among_those_on_offer(self):
        assert_share(cell_with("transmutase", "A3BF4", parameters=NEVER_UP).trials().molecules.atoms_b == 0, 0.25)
        poor = cell_with("transmutase", "A3B9C", parameters=ALWAYS_UP, cell={"energy": 1}).trials().molecules
        assert set(poor.formula) == {"A2B9C2", "A3B10"}
        assert_share(poor.formula == "A3B10", 0.25)


class TestGateAndCoupling:
    @pytest.mark.parametrize(
        ("kind", "substrates", "sigmas", "chance"),
        [
            pytest.param("catabolase", [ABC], 1, 0.6065, id="check 5, catabolase"),
            pytest.param("transmutase", ["D"], 1, 0.2184, id="check 5, transmutase"),
            ("transmutase", ["D"], 0, 0.36),
            ("anabolase", ["A", "B"], 0, 1),
            ("anabolase", ["A", "B"], -2, 0.1353),
            ("anabolase", ["A", "B"], 9, 0),
        ],
    )
    def test_the_gate(self, kind, substrates, sigmas, chance):
        scene = Scene(0.5 + 0.2 * sigmas).cell(enzymes=[enzyme(kind, enval_sigma=0.2)]).molecules(*substrates)
        assert_share(gain(scene.trials(copies=100)) != 0, chance)

    @pytest.mark.parametrize(
        ("optimum", "enval", "intake"),
        [(0.5, 0.5, 0.14), (0.5, 0.06, 0.06), (0.5, -0.3, 0), (-0.5, -0.5, 0.14), (-0.5, 0.2, 0)],
    )
    def test_intake_bonus_and_output_follow_the_sign_of_the_optimum(self, optimum, enval, intake):
        fields = {"enval_sigma": 1000, "enval_energy_fraction": 0.5, "enval_release_fraction": 0.25, "enval_pump": 0.1}
        outcome = cell_with("catabolase", ABC, enval=enval, cell={"optimal_enval": optimum}, **fields).step()
        assert gain(outcome) == pytest.approx(0.426 + 0.5 * intake, abs=1e-4)
        assert (outcome.fields - enval).sum() == pytest.approx(-np.sign(optimum) * (1.25 * intake + 0.1), abs=1e-4)
        flows = outcome.statistics["enval_absorbed"], outcome.statistics["enval_released"]
        assert flows == pytest.approx((intake, 0.1 + 0.25 * intake), abs=1e-4)

    def test_the_sign_is_random_at_an_optimum_of_zero(self):
        assert_share(cell_with("catabolase", ABC, enval=0).trials().fields.sum(axis=(1, 2)) > 0, 0.5)

    @pytest.mark.parametrize(("pump", "beta", "expected"), [(0.009, 1.004, 0), (0.011, 1.004, 1), (0.009, 1.006, 1)])
    def test_a_reaction_too_slight_to_matter_is_called_off(self, pump, beta, expected):
        scene = cell_with("anabolase", "A", "B", enval=0, enval_pump=pump, bond_multiplier=beta)
        assert reactions(scene.step()) == expected

    def test_a_transmutation_is_never_too_slight(self):
        fields = {"enval_pump": 0, "downhill_harvest_fraction": 0}
        assert (
            reactions(cell_with("transmutase", "D", enval=0, parameters={"transmutase_cost": 0}, **fields).step()) == 1
        )


class TestProducts:
    @pytest.mark.parametrize(
        ("holds", "secreted"), [([], False), (["A2D", "BD"], False), (["A2D", "B2D"], True), (["A2", "B2"], False)]
    )
    def test_a_product_stays_while_the_cell_is_short_of_any_of_its_elements(self, holds, secreted):
        # In the last case the reserves are themselves the substrates.
        substrates = [] if holds == ["A2", "B2"] else ["A", "B"]
        cell = {"holds": holds, "desired_element_reserve": 2}
        scene = cell_with("anabolase", *substrates, cell=cell, parameters={"uptake_reserves": 0}, secretion_prob=1)
        molecules = scene.step().molecules
        assert molecules.held[molecules.bond_multiplier > 1] == [not secreted]

    @pytest.mark.parametrize(("kind", "substrates"), [("anabolase", ["A", "B"]), ("transmutase", ["D"])])
    def test_otherwise_it_is_secreted_by_chance_onto_the_block(self, kind, substrates):
        molecules = cell_with(kind, *substrates, secretion_prob=0.3).trials().molecules
        assert_share(~molecules.held, 0.3)
        assert_even(molecules[~molecules.held].places, BLOCK)


class TestOrder:
    def test_enzymes_run_in_genome_order_and_each_sees_what_the_last_left(self):
        join, split = enzyme("anabolase", secretion_prob=0, enval_sigma=1000), enzyme("catabolase", enval_sigma=1000)
        assert reactions(Scene().cell(enzymes=[join, split]).molecules("A", "B").step()) == 2
        first = Scene().cell(enzymes=[split, join]).molecules("A", "B").step()
        assert reactions(first) == 1
        assert first.step().statistics["catabolase_reactions"] == 1

    def test_each_enzyme_acts_once_a_tick(self):
        assert reactions(cell_with("anabolase", *"AAAAAAAAA").step()) == 1

    def test_local_enval_is_updated_by_the_cells_own_changes(self):
        split = enzyme("catabolase", enval_sigma=1000)
        outcome = Scene(0.1).cell(enzymes=[split, split]).molecules(ABC, ABC).step()
        second = 0.1 - (0.1 + 0.3 + 0.1 / 3) / 25
        assert outcome.statistics["enval_absorbed"] == pytest.approx(0.1 + second, abs=1e-5)

    def test_a_cell_does_not_sense_its_neighbours_changes_until_the_next_tick(self):
        scene = Scene(0.1)
        for x in (3, 4):
            scene.cell(x, 4, [enzyme("catabolase", enval_sigma=1000)]).molecules(ABC, x=x)
        assert scene.step().statistics["enval_absorbed"] == pytest.approx(0.2, abs=1e-5)

    def test_a_product_on_its_own_tile_is_there_at_once_and_a_neighbours_after_all_have_run(self):
        scene = Scene(diffusion_max=0.0001)
        for x, y in BLOCK:
            own = [enzyme("anabolase", secretion_prob=1)] if (x, y) == (4, 4) else []
            scene.cell(x, y, [*own, enzyme("catabolase", enval_sigma=1000)])
        outcome = scene.molecules("A", "B").trials()
        assert_share([count == 2 for count in Counter(outcome.molecules.copy).values()], 1 / 9)
        later = outcome.step().statistics
        assert later["catabolase_reactions"] >= 2500 - later["molecule_moves"] > 2490

    def test_an_idle_cell_wakes_when_a_molecule_hops_in(self):
        scene = cell_with("anabolase", "A").molecules("B", x=3, wait=5)
        for x, y in ((2, 4), (3, 3), (3, 5)):
            scene.molecules("B", x=x, y=y)
        before = scene.step(4)
        assert (reactions(before), reactions(before.step())) == (0, 1)
