"""Turns a batch's genomes and constants into the kernels' records, in which places stand for ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.structs import Struct
from workbench.models.morphogenesis.entries import Action, Condition, Genome
from workbench.models.morphogenesis.genome import (
    ACTION_KINDS,
    ACTION_VALUES,
    COMPARISONS,
    CONDITION_KINDS,
    MOST,
    SHARE_BITS,
    amounts_of,
    genome_of,
    places_in,
)
from workbench.models.morphogenesis.parameters import PARAMETERS
from workbench.models.morphogenesis.program import ACTION, CONDITION, GENE, PARAMETER_RECORD, RATES_PER_MORPHOGEN, TERM
from workbench.models.morphogenesis.tables import CONCENTRATION
from workbench.sdk.draws import hash_text
from workbench.sdk.field_values import encoded
from workbench.sdk.state import State

_WHOLE = 1 << SHARE_BITS

_Record = tuple[object, ...]


def _record(struct: Struct, **members: object) -> _Record:
    """Members that are not given are 0."""
    return tuple((dict.fromkeys(struct.members, 0) | members).values())


def _condition_record(genome: Genome, condition: Condition) -> _Record:
    if condition["kind"] == "type":
        test = {"comparison": COMPARISONS.index("equal to"), "threshold": places_in(genome["types"])[condition["type"]]}
    elif condition["kind"] == "neighbours":
        test = {"comparison": COMPARISONS.index(condition["comparison"]), "threshold": condition["neighbours"]}
    else:
        test = {
            "morphogen": places_in(genome["morphogens"])[condition["morphogen"]],
            "comparison": COMPARISONS.index(condition["comparison"]),
            "threshold": CONCENTRATION.encode(condition["threshold"]),
        }
    return _record(CONDITION, kind=CONDITION_KINDS.index(condition["kind"]), negated=condition["negated"], **test)


def _parameter_record(state: State, genes: range) -> _Record:
    stored = encoded(PARAMETERS, state.parameters)
    kept = np.zeros(MOST["morphogens"], np.uint32)
    flow_rates = np.zeros((MOST["morphogens"], RATES_PER_MORPHOGEN), np.uint32)
    for place, morphogen in enumerate(genome_of(state.parameters)["morphogens"]):
        kept[place] = _WHOLE - round(morphogen["decay"] * _WHOLE)
        flow = stored["diffusion_factor"] * round(morphogen["diffusion"] * _WHOLE) << 32
        for receivers in range(1, RATES_PER_MORPHOGEN):
            # Rounded up, because flows are rounded down: 70 then gives seven equal parts of 10.
            flow_rates[place, receivers] = -(-flow // (_WHOLE * _WHOLE * (receivers + 1)))
    return _record(
        PARAMETER_RECORD,
        seed=hash_text(state.seed),
        ceiling=stored["max_concentration"],
        threshold=stored["diffusion_threshold"],
        passes=stored["diffusion_steps"],
        first_gene=genes.start,
        end_gene=genes.stop,
        kept=kept,
        flow_rates=flow_rates.ravel(),
    )


class _Records:
    """Those of all the genomes added so far. Each gene has its own copies of its conditions and actions."""

    def __init__(self) -> None:
        self.conditions: list[_Record] = []
        self.terms: list[_Record] = []
        self.actions: list[_Record] = []
        self.genes: list[_Record] = []

    def add_genome(self, genome: Genome) -> range:
        """Gives the places of its genes."""
        conditions = {condition["id"]: _condition_record(genome, condition) for condition in genome["conditions"]}
        actions = {one["id"]: self._action_record(genome, number, one) for number, one in enumerate(genome["actions"])}
        first_gene = len(self.genes)
        for gene in genome["genes"]:
            first_activator, first_action = len(self.conditions), len(self.actions)
            self.conditions += [conditions[member] for member in gene["activators"] + gene["inhibitors"]]
            self.actions += [actions[member] for member in gene["actions"]]
            record = _record(
                GENE,
                first_activator=first_activator,
                first_inhibitor=first_activator + len(gene["activators"]),
                end_inhibitor=len(self.conditions),
                any_activator=gene["any_activator"],
                any_inhibitor=gene["any_inhibitor"],
                first_action=first_action,
                end_action=len(self.actions),
            )
            self.genes.append(record)
        return range(first_gene, len(self.genes))

    def _action_record(self, genome: Genome, number: int, action: Action) -> _Record:
        """Also adds its terms."""
        first_term = len(self.terms)
        places = places_in(genome["morphogens"])
        for morphogen, value in amounts_of(action).items():
            stored = ACTION_VALUES[action["kind"]].encode(value)
            self.terms.append(_record(TERM, morphogen=places[morphogen], value=stored))
        return _record(
            ACTION,
            number=number,
            kind=ACTION_KINDS.index(action["kind"]),
            type=places_in(genome["types"])[action["type"]] if action["kind"] == "change type" else 0,
            first_term=first_term,
            end_term=len(self.terms),
        )


def compile_genomes(states: Sequence[State]) -> dict[str, NDArray[Any]]:
    """The arrays that hold the batch's genomes and constants, under the kernels' names for them."""
    records = _Records()
    parameters = [_parameter_record(state, records.add_genome(genome_of(state.parameters))) for state in states]
    return {
        "conditions": np.array(records.conditions, CONDITION),
        "terms": np.array(records.terms, TERM),
        "actions": np.array(records.actions, ACTION),
        "genes": np.array(records.genes, GENE),
        "parameters": np.array(parameters, PARAMETER_RECORD),
    }
