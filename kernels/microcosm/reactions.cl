// The chemistry of the three metabolic enzymes. Each has a `plan_` that changes nothing and
// may call the reaction off, and a `make_` that turns the substrates' records into products.

typedef struct {
    uint substrates[MOST_SUBSTRATES];
    int substrate_count;
    fixed favour;    // sL: the local enval, counted positive on the side of the optimum
    fixed funds;     // the cell's energy plus the bonus G
    fixed chemical;  // the plan's change of energy, without G
    int old_element, new_element;
} Reaction;

static bool plan_anabolase(const World *w, const Enzyme *enzyme, Reaction *reaction) {
    fixed elemental = 0, bonds = 0;
    int size = 0;
    for (int index = 0; index < reaction->substrate_count; index++) {
        const uint substrate = reaction->substrates[index];
        elemental += elemental_energy(w, substrate);
        bonds += bond_energy(w, substrate);
        size += size_of(w, substrate);
    }
    const fixed new_bonds = most(0, energy_in_bonds(elemental, enzyme->bond_multiplier) - bonds);
    const fixed cost = times(new_bonds, from_fraction(enzyme->own_fraction)) + w->parameters->cost[ANABOLASE];
    reaction->chemical = -cost;
    return reaction->funds >= cost && saturate_at(w, size, LARGEST_MOLECULE) == size;
}

static void make_anabolase_product(const World *w, const Enzyme *enzyme, const Reaction *reaction) {
    global Body *product = w->bodies + reaction->substrates[0];
    for (int index = 1; index < reaction->substrate_count; index++) {
        const uint record = reaction->substrates[index];
        FOR_EACH_ELEMENT
            product->atoms[element] += w->bodies[record].atoms[element];
        join_rings(w, reaction->substrates[0], record);
    }
    product->bond_multiplier = enzyme->bond_multiplier;
    body_changed(w, reaction->substrates[0]);
}

static bool plan_catabolase(const World *w, const Enzyme *enzyme, Reaction *reaction, fixed bonus) {
    const fixed bonds = bond_energy(w, reaction->substrates[0]);
    reaction->chemical = times(bonds, from_fraction(enzyme->own_fraction)) - w->parameters->cost[CATABOLASE];
    return bonds > 0 && reaction->chemical + bonus > 0;
}

// The ladder is F, A, C, B, E, D. Nothing is above D.
constant int ELEMENT_ABOVE[ELEMENT_COUNT] = {ELEMENT_C, ELEMENT_E, ELEMENT_B, ELEMENT_D, ELEMENT_D, ELEMENT_A};

static fixed energy_freed(const World *w, int old_element, int new_element) {
    return w->parameters->element_energy[old_element] - w->parameters->element_energy[new_element];
}

static fixed uphill_chance(const World *w, int tile, const Enzyme *enzyme, fixed favour, fixed energy) {
    global const Parameters *parameters = w->parameters;
    const fixed throughput = most(enzyme->enval_throughput, 1);
    const fixed plenty =
        most(parameters->uphill_energy_floor, times(w->repro_threshold[tile], parameters->uphill_energy_share));
    return parameters->uphill_base +
           times(parameters->uphill_enval_gain, ratio(bounded(favour, 0, throughput), throughput)) +
           times(parameters->uphill_energy_gain, ratio(bounded(energy, 0, plenty), plenty));
}

// One of the `offered` elements, in proportion to its atoms in the molecule.
static int draw_element(global const Body *molecule, uint offered, Random *random) {
    int atoms = 0;
    FOR_EACH_ELEMENT atoms += (offered >> element & 1) * molecule->atoms[element];
    int element = -1;
    for (int atom = draw_below(random, atoms); atom >= 0; atom -= (offered >> element & 1) * molecule->atoms[element])
        element++;
    return element;
}

static bool plan_transmutase(const World *w, int tile, const Enzyme *enzyme, Reaction *reaction, fixed energy,
                             Random *random) {
    const uint substrate = reaction->substrates[0];
    const uint changeable = elements_of(w, substrate) & enzyme->specificity;
    const uint downhill = changeable & ~(1u << ELEMENT_F);
    uint uphill = changeable & ~(1u << ELEMENT_D);
    const fixed cost = w->parameters->cost[TRANSMUTASE];
    FOR_EACH_ELEMENT
        if (reaction->funds < cost + most(0, -energy_freed(w, element, ELEMENT_ABOVE[element])))
            uphill &= ~(1u << element);
    if (!uphill && !downhill) return false;

    const bool climbs =
        uphill && (!downhill || draw_chance(random, uphill_chance(w, tile, enzyme, reaction->favour, energy)));
    reaction->old_element = draw_element(w->bodies + substrate, climbs ? uphill : downhill, random);
    reaction->new_element = climbs ? ELEMENT_ABOVE[reaction->old_element] : ELEMENT_F;
    const fixed freed = energy_freed(w, reaction->old_element, reaction->new_element);
    reaction->chemical = (freed >= 0 ? times(freed, from_fraction(enzyme->own_fraction)) : freed) - cost;
    return true;
}

static void make_transmutase_product(const World *w, const Reaction *reaction) {
    global Body *product = w->bodies + reaction->substrates[0];
    product->atoms[reaction->old_element]--;
    product->atoms[reaction->new_element]++;
    body_changed(w, reaction->substrates[0]);
    tally(w, TOTAL_TRANSMUTED_A + reaction->old_element, -1);
    tally(w, TOTAL_TRANSMUTED_A + reaction->new_element, 1);
}
