// A cell tries its enzymes. It owns itself and its tile; what it sends further goes through
// atomics: enval into the field, products into inboxes.

// What a cell carries from one enzyme to the next, and on into its physiology.
typedef struct {
    fixed energy;
    fixed gained;    // the sum of this tick's positive changes of energy
    int sensed_sum;  // enval over its block, with its own deposits
} Metabolism;

static bool accepts(const World *w, EnzymeKind kind, uint record) {
    if (kind.enzyme_type == TRANSMUTASE) return elements_of(w, record) & kind.specificity;
    const bool too_small = (kind.enzyme_type == CATABOLASE) & is_single_atom(w, record);
    return !(elements_of(w, record) & ~kind.specificity) & !too_small;
}

// How many molecules on the tile and in the cell an enzyme accepts; 0 if they cannot react.
static int count_substrates(const World *w, int tile, EnzymeKind kind) {
    int count = 0;
    bool any_bonded = false;
    for (int inside = 0; inside < 2; inside++) {
        FOR_EACH_IN(inside ? w->held[tile] : w->lying[tile], record) {
            const bool accepted = accepts(w, kind, record);
            count += accepted;
            any_bonded |= accepted & is_bonded(w, record);
        }
    }
    if (kind.enzyme_type == ANABOLASE && count < 2) return 0;
    if (kind.enzyme_type == CATABOLASE && !any_bonded) return 0;
    return count;
}

static void draw_substrates(const World *w, int tile, EnzymeKind kind, int accepted, Reaction *reaction,
                            Random *random) {
    const int wanted = kind.enzyme_type == ANABOLASE ? least(accepted, w->parameters->anabolase_substrates) : 1;
    reaction->substrate_count = 0;
    for (int inside = 0; inside < 2; inside++) {
        FOR_EACH_IN(inside ? w->held[tile] : w->lying[tile], record) {
            if (!accepts(w, kind, record)) continue;
            if (!draw_picks_next(random, wanted - reaction->substrate_count, accepted--)) continue;
            reaction->substrates[reaction->substrate_count++] = record;
            if (reaction->substrate_count == wanted) return;
        }
    }
}

static fixed gate_chance(const World *w, const Enzyme *enzyme, fixed mismatch) {
    const fixed peak = least(ONE, times(w->parameters->gate_gain, w->parameters->rate[enzyme->enzyme_type]));
    return times(peak, bell(mismatch, enzyme->enval_sigma));
}

// What would land behind a wall lands on the cell's own tile.
static Site draw_nearby(const World *w, Site site, Random *random) {
    const int radius = (int)w->parameters->scatter_radius;
    const int dx = draw_below(random, 2 * radius + 1) - radius;
    const int dy = draw_below(random, 2 * radius + 1) - radius;
    return reaches(w, site.tile, dx, dy) ? shifted(w->grid, site, dx, dy) : site;
}

static void release(const World *w, Site site, uint record, Random *random) {
    const Site target = draw_nearby(w, site, random);
    set_adrift(w, record, random);
    if (target.tile == site.tile) lay_on_tile(w, site.tile, record);
    else post(w, w->product_inbox, w->has_products, target.tile, record);
}

static void receive_products(const World *w, Site site) {
    global uint *inbox = w->product_inbox + site.tile;
    sort_inbox(w, inbox);
    while (*inbox != NO_RECORD) lay_on_tile(w, site.tile, pop(w, inbox));
}

// Whether the cell is below its reserve of any of `elements`.
static bool is_short_of(const World *w, int tile, uint elements) {
    bool is_short = false;
    FOR_EACH_ELEMENT {
        if (!(elements >> element & 1)) continue;
        int held = 0;
        FOR_EACH_IN(w->held[tile], record) held += atoms_of(w, record, element);
        is_short |= held < w->desired_element_reserve[tile];
    }
    return is_short;
}

static void transform(const World *w, Site site, const Enzyme *enzyme, const Reaction *reaction,
                      global ReactionEvent *report, Random *random) {
    for (int index = 0; index < reaction->substrate_count; index++) {
        take_out(w, site.tile, reaction->substrates[index]);
        if (report) report_molecule(w, report->substrates, index, reaction->substrates[index]);
    }
    uint products[MOST_PRODUCTS] = {reaction->substrates[0], NO_RECORD};
    if (enzyme->enzyme_type == CATABOLASE) products[1] = make_fragments(w, products[0], random);
    else if (enzyme->enzyme_type == ANABOLASE) make_anabolase_product(w, enzyme, reaction);
    else make_transmutase_product(w, reaction);

    const bool released = enzyme->enzyme_type == CATABOLASE ||
                          (!is_short_of(w, site.tile, elements_of(w, products[0])) &&
                           draw_chance(random, from_fraction(enzyme->secretion_prob)));
    for (int index = 0; index < MOST_PRODUCTS && products[index] != NO_RECORD; index++) {
        if (report) report_molecule(w, report->products, index, products[index]);
        note_product(w, site.tile, enzyme, products[index]);
        if (released) release(w, site, products[index], random);
        else put_in_cell(w, site.tile, products[index]);
    }
    w->ready[site.tile] = ALL_SLOTS;
    tally(w, TOTAL_MOLECULES, (products[1] == NO_RECORD ? 1 : 2) - reaction->substrate_count);
}

static void try_enzyme(const World *w, Site site, int slot, Metabolism *cell) {
    const EnzymeKind kind = *kind_at(w, site.tile, slot);
    const int accepted = is_metabolic(kind.enzyme_type) ? count_substrates(w, site.tile, kind) : 0;
    if (!accepted) {
        w->ready[site.tile] &= ~(1 << slot);
        return;
    }
    PREFETCH_AROUND(w->product_inbox, site.tile);
    PREFETCH_AROUND(w->enval, site.tile);
    const Enzyme enzyme = enzyme_at(w, site.tile, slot);
    Random random = stream_at(w, site, FOR_ENZYME + slot);
    const fixed local_enval = sensed_mean(w, cell->sensed_sum);
    const int optimum = w->optimal_enval[site.tile];
    if (!draw_chance(&random, gate_chance(w, &enzyme, local_enval - optimum))) return;

    Reaction reaction;
    draw_substrates(w, site.tile, kind, accepted, &reaction, &random);
    const int side = optimum > 0 || (optimum == 0 && draw_below(&random, 2)) ? 1 : -1;
    reaction.favour = side * local_enval;
    const fixed intake = bounded(reaction.favour, 0, enzyme.enval_throughput);
    const fixed bonus = times(intake, from_fraction(enzyme.enval_energy_fraction));
    const fixed output = enzyme.enval_pump + times(intake, from_fraction(enzyme.enval_release_fraction));
    reaction.funds = cell->energy + bonus;

    if (enzyme.enzyme_type == TRANSMUTASE) {
        if (!plan_transmutase(w, site.tile, &enzyme, &reaction, cell->energy, &random)) return;
    } else {
        const bool possible = enzyme.enzyme_type == ANABOLASE ? plan_anabolase(w, &enzyme, &reaction)
                                                              : plan_catabolase(w, &enzyme, &reaction, bonus);
        if (!possible || most(magnitude(reaction.chemical), intake + output) < w->parameters->idle_threshold) return;
    }

    const fixed energy_change = reaction.chemical + bonus;
    const fixed enval_change = -side * (intake + output);
    remember_reaction(w, site.tile, slot, energy_change);
    global ReactionEvent *report = open_reaction_report(w, site.tile, slot);
    if (report) {
        report->enzyme_type = enzyme.enzyme_type;
        report->energy = energy_change;
        report->enval = enval_change;
    }
    note_reaction(w, site.tile, kind, reaction.substrates, reaction.substrate_count, cell->energy, reaction.chemical,
                  bonus);
    transform(w, site, &enzyme, &reaction, report, &random);

    cell->energy = saturate_energy(w, cell->energy + energy_change);
    cell->gained += most(0, energy_change);
    deposit_enval(w, site, -side * intake);
    deposit_enval(w, draw_nearby(w, site, &random), -side * output);
    cell->sensed_sum += enval_change;

    tally(w, TOTAL_ANABOLASE_REACTIONS + enzyme.enzyme_type, 1);
    tally(w, energy_change > 0 ? TOTAL_ENERGY_GAINED : TOTAL_ENERGY_SPENT, magnitude(energy_change));
    tally(w, TOTAL_ENVAL_ABSORBED, intake);
    tally(w, TOTAL_ENVAL_RELEASED, output);
    tally(w, TOTAL_ENVAL_SUM, enval_change);
}

// Most enzymes have nothing to work on until the cell or its tile gains a molecule. `ready`
// marks those that might, so that an idle cell reads neither enzymes nor molecules.
static void metabolise(const World *w, Site site, Metabolism *cell) {
    const int count = w->enzyme_count[site.tile];
    for (int slot = 0; slot < count; slot++)
        if (w->ready[site.tile] >> slot & 1) try_enzyme(w, site, slot, cell);
    w->ready[site.tile] &= (1 << count) - 1;
}
