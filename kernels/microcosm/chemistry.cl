// What the rules report while flows are counted. Each `note_` does nothing otherwise, and none changes the state.
// workbench/models/microcosm/counting.py says what each kind of flow holds.

static uint group_at(const World *w, int tile) { return group_with(w, tile, w->lineage[tile]); }

static FlowKey plain_key(uint kind, uint group, uint about) {
    const FlowKey key = {kind, group, {about, 0, 0}};
    return key;
}

// Two counts of atoms in each word. No molecule is large enough to fill a word with ones.
static FlowKey formula_key(const World *w, uint kind, uint group, uint record) {
    FlowKey key = {kind, group, {0, 0, 0}};
    FOR_EACH_ELEMENT key.about[element / 2] |= (uint)atoms_of(w, record, element) << 16 * (element % 2);
    return key;
}

static uint by_enzyme(uint kind, uint enzyme_type, uint specificity) {
    return kind | enzyme_type << ENZYME_TYPE_SHIFT | specificity << SPECIFICITY_SHIFT;
}

// What `saturate_energy` is about to take from a cell that would have this much.
static void note_spill(const World *w, uint group, fixed energy) {
    if (energy > ENERGY_LIMIT) add_flow(w, plain_key(FLOW_SPILLED, group, 0), 1, energy - ENERGY_LIMIT, 0);
}

static FlowKey maker_key(const World *w, uint group, uint record) {
    const uint horizon = w->flow_settings->horizon, period = w->flow_settings->period, tick = w->makers[record].tick;
    FlowKey key = {FLOW_FED, group, {0, 0, 0}};
    if (tick > horizon) {
        key.about[0] = w->makers[record].group;
        key.about[1] = most(horizon, period ? tick - 1 - (tick - 1) % period : 0);
    }
    return key;
}

// Before the substrates are changed. `energy` is the cell's, and `chemical` plus `bonus` is about to be added to it.
static void note_reaction(const World *w, int tile, EnzymeKind enzyme, const uint *substrates, int count, fixed energy,
                          fixed chemical, fixed bonus) {
    if (!is_counting(w)) return;
    for (int index = 0; PREFETCHES && index < count; index++) PREFETCH(w->makers + substrates[index]);
    const uint group = group_at(w, tile), by = by_enzyme(0, enzyme.enzyme_type, enzyme.specificity);
    const fixed change = chemical + bonus;
    const uint signs = (chemical > 0 ? CHEMICAL_GAIN : 0) | (change > 0 ? NET_GAIN : 0);
    add_flow(w, plain_key(FLOW_REACTED | by, group, signs), 1, chemical, bonus);
    note_spill(w, group, energy + change);
    for (int index = 0; index < count; index++)
        add_flow(w, formula_key(w, FLOW_EATEN | by, group, substrates[index]), 1, 0, 0);
    // The substrates' makers share the credit for a gain.
    fixed gain = most(0, change);
    for (int index = 0; index < count; index++) {
        const fixed credit = gain / (count - index);
        gain -= credit;
        add_flow(w, maker_key(w, group, substrates[index]), 1, credit, 0);
    }
}

static void note_product(const World *w, int tile, const Enzyme *enzyme, uint record) {
    if (!is_counting(w)) return;
    const uint group = group_at(w, tile);
    set_maker(w, record, group, w->tick);
    add_flow(w, formula_key(w, by_enzyme(FLOW_MADE, enzyme->enzyme_type, enzyme->specificity), group, record), 1, 0, 0);
}

// For a molecule that no cell made, such as one from an edit.
static void note_arrival(const World *w, uint record) {
    if (!is_counting(w)) return;
    set_maker(w, record, 0, 0);
    add_flow(w, formula_key(w, FLOW_ARRIVED, 0, record), 1, 0, 0);
}

// Before the predator has taken anything.
static void note_meal(const World *w, int predator, int prey) {
    if (!is_counting(w)) return;
    const uint group = group_at(w, predator);
    add_flow(w, plain_key(FLOW_MEAL, group, group_at(w, prey)), 1, w->energy[prey], 0);
    note_spill(w, group, w->energy[predator] + w->energy[prey]);
}

// For any death but that of prey, while the cell is still there.
static void note_death(const World *w, int tile, int cause) {
    if (is_counting(w)) add_flow(w, plain_key(FLOW_DIED, group_at(w, tile), cause), 1, w->energy[tile], 0);
}

// Once the child has its id and its energy.
static void note_birth(const World *w, int child, int parent) {
    if (!is_counting(w)) return;
    pass_on_clade(w, parent, child);
    const uint giver = group_at(w, parent), heir = group_at(w, child);
    if (giver != heir) add_flow(w, plain_key(FLOW_BEQUEATHED, giver, heir), 1, w->energy[child], 0);
}
