// What metabolism, division and predation all do with a cell.

static global EnzymeKind *kind_at(const World *w, int tile, int slot) {
    return w->enzyme_kinds + (size_t)tile * ENZYME_SLOTS + slot;
}

static global EnzymeTuning *tuning_at(const World *w, int tile, int slot) {
    if (slot < TUNING_RUN) return w->first_tunings + (size_t)tile * TUNING_RUN + slot;
    if (slot < 2 * TUNING_RUN) return w->middle_tunings + (size_t)tile * TUNING_RUN + slot - TUNING_RUN;
    return w->last_tunings + (size_t)tile * (ENZYME_SLOTS - 2 * TUNING_RUN) + slot - 2 * TUNING_RUN;
}

static bool is_metabolic(int enzyme_type) { return enzyme_type <= TRANSMUTASE; }

#define READ_TUNING(name) enzyme.name = tuning->name;
#define WRITE_TUNING(name) tuning->name = enzyme.name;

static Enzyme enzyme_at(const World *w, int tile, int slot) {
    global const EnzymeTuning *tuning = tuning_at(w, tile, slot);
    Enzyme enzyme;
    enzyme.enzyme_type = kind_at(w, tile, slot)->enzyme_type;
    enzyme.specificity = kind_at(w, tile, slot)->specificity;
    TUNING(READ_TUNING)
    enzyme.own_fraction = is_metabolic(enzyme.enzyme_type) ? tuning->own_number : 0;
    enzyme.combat_level = is_metabolic(enzyme.enzyme_type) ? 0 : tuning->own_number;
    return enzyme;
}

static void set_enzyme(const World *w, int tile, int slot, Enzyme enzyme) {
    global EnzymeTuning *tuning = tuning_at(w, tile, slot);
    kind_at(w, tile, slot)->enzyme_type = enzyme.enzyme_type;
    kind_at(w, tile, slot)->specificity = enzyme.specificity;
    TUNING(WRITE_TUNING)
    tuning->own_number = is_metabolic(enzyme.enzyme_type) ? enzyme.own_fraction : enzyme.combat_level;
}

// Brings what is cached about a cell's enzymes up to date.
static void enzymes_changed(const World *w, int tile) {
    int attack = 0, defense = 0;
    for (int slot = 0; slot < w->enzyme_count[tile]; slot++) {
        const Enzyme enzyme = enzyme_at(w, tile, slot);
        if (enzyme.enzyme_type == ATTACKASE) attack += enzyme.combat_level;
        if (enzyme.enzyme_type == DEFENSASE) defense += enzyme.combat_level;
    }
    w->attack[tile] = attack;
    w->defense[tile] = defense;
    w->ready[tile] = ALL_SLOTS;
}

static fixed saturate_energy(const World *w, fixed energy) {
    const fixed kept = saturate_at(w, energy, ENERGY_LIMIT);
    tally(w, TOTAL_ENERGY_LOST, energy - kept);
    return kept;
}

// The cell's molecules and energy must have been dealt with.
static void remove_cell(const World *w, int tile) {
    w->lineage[tile] = NO_CELL;
    w->occupied[tile] = false;
    w->attack[tile] = 0;
    w->held_atoms[tile] = 0;
    tally(w, TOTAL_DEATHS, 1);
}

static void die_with(const World *w, int tile, int cause, Random *random) {
    while (w->held[tile] != NO_RECORD) {
        const uint record = pop(w, w->held + tile);
        set_adrift(w, record, random);
        lay_on_tile(w, tile, record);
    }
    tally(w, TOTAL_ENERGY_LOST, w->energy[tile]);
    note_death(w, tile, cause);
    report_life_event(w, cause, tile, NOBODY, 0);
    remove_cell(w, tile);
}

static void die(const World *w, Site site, int cause) {
    Random random = stream_at(w, site, FOR_DEATH);
    die_with(w, site.tile, cause, &random);
}
