// One tick in the life of a cell.

static void take_in_a_molecule(const World *w, Site site) {
    Random random = stream_at(w, site, FOR_UPTAKE);
    int count = 0;
    FOR_EACH_IN(w->lying[site.tile], record) count++;
    uint record = w->lying[site.tile];
    for (int skipped = draw_below(&random, count); skipped > 0; skipped--) record = w->molecules[record].next;
    take_out(w, site.tile, record);
    put_in_cell(w, site.tile, record);
}

// `age` adds a tick to every timer, so a fed cell's is set one tick short.
static void relieve_if_fed(const World *w, int tile, fixed gained) {
    global const Parameters *parameters = w->parameters;
    if (gained > parameters->fed_threshold)
        w->timer[tile] = most(0, w->timer[tile] - times(gained, parameters->timer_relief)) - parameters->dt;
}

static void run_enzymes(const World *w, Site site) {
    Metabolism cell = {w->energy[site.tile], 0, w->sensed[site.tile]};
    metabolise(w, site, &cell);
    w->energy[site.tile] = cell.energy;
    w->sensed[site.tile] = cell.sensed_sum;
    relieve_if_fed(w, site.tile, cell.gained);
}

// How far the cell's local enval, with its own deposits, is from its optimum.
static fixed mismatch(const World *w, int tile) {
    return magnitude(sensed_mean(w, w->sensed[tile]) - w->optimal_enval[tile]);
}

// Returns the maintenance that the cell paid. `strain` is its mismatch to the stress exponent.
static fixed age(const World *w, int tile, fixed strain) {
    const fixed dt = w->parameters->dt, energy = w->energy[tile];
    const fixed stress = times(strain, (fixed)w->enval_stress_factor[tile] * w->enzyme_count[tile]);
    const fixed maintenance = least(most(0, energy), nearest_whole(w->maintenance_cost_per_sec[tile] * dt));
    w->timer[tile] += dt + stress;
    w->energy[tile] = energy - maintenance;
    return maintenance;
}

static bool is_spent(const World *w, int tile) { return w->energy[tile] <= 0; }

static bool is_decayed(const World *w, int tile) { return w->timer[tile] > w->decay_time[tile]; }

static bool is_ripe(const World *w, int tile) { return w->energy[tile] > w->repro_threshold[tile]; }

static bool can_take_in(const World *w, int tile) {
    const bool hungry = w->held_atoms[tile] * ONE < w->desired_element_reserve[tile] * w->parameters->uptake_reserves;
    return hungry & (w->lying[tile] != NO_RECORD);
}

// Few cells do, and asking without branches spares the rest a CPU's wrong guesses.
static bool has_more_to_do(const World *w, int tile) {
    return (int)is_spent(w, tile) | is_decayed(w, tile) | is_ripe(w, tile) | can_take_in(w, tile);
}

static void take_in_then_die_or_divide(const World *w, Site site) {
    const bool spent = is_spent(w, site.tile);
    if (!spent & can_take_in(w, site.tile)) take_in_a_molecule(w, site);
    if (spent || is_decayed(w, site.tile)) die(w, site, spent ? OUT_OF_ENERGY : DECAYED);
    else if (is_ripe(w, site.tile)) claim_birthplace(w, site);
}

static void metabolise_cells(const World *w, Band band, const Chosen *cells) {
    Chosen ready;
    int count = 0;
    FOR_LISTED(*cells, {
        const bool is_ready = w->ready[site.tile];
        ready.tiles[count] = site.tile;
        count += is_ready;
    })
    ready.count = count;
    for (int index = PREFETCHES ? -5 : 0; index < count; index++) {
        if (PREFETCHES) fetch_ahead_of(w, &ready, index);
        if (index >= 0) run_enzymes(w, site_in(w, band, ready.tiles[index]));
    }
}

// Also lists those that have more to do in `busy`. The two halves of the power are all arithmetic, so a CPU fetches
// the rest of each cell meanwhile.
static void age_cells(const World *w, Band band, const Chosen *cells, Chosen *busy) {
    const fixed exponent = w->parameters->stress_exponent;
    long strains[BAND_TILES];
    FOR_LISTED(*cells, strains[index] = mismatch(w, site.tile))
    FOR_LISTED(*cells, {
        strains[index] = log2_of_power(strains[index], exponent);
        PREFETCH(w->timer + site.tile);
        PREFETCH(w->decay_time + site.tile);
        PREFETCH(w->enval_stress_factor + site.tile);
        PREFETCH(w->held_atoms + site.tile);
    })
    FOR_LISTED(*cells, {
        strains[index] = fine_exp2(strains[index]);
        PREFETCH(w->energy + site.tile);
        PREFETCH(w->maintenance_cost_per_sec + site.tile);
        PREFETCH(w->repro_threshold + site.tile);
    })
    fixed maintenance = 0;
    int count = 0;
    FOR_LISTED(*cells, {
        maintenance += age(w, site.tile, strains[index]);
        const bool is_busy = has_more_to_do(w, site.tile);
        busy->tiles[count] = site.tile;
        count += is_busy;
    })
    busy->count = count;
    tally(w, TOTAL_CELL_STEPS, cells->count);
    tally(w, TOTAL_ENERGY_MAINTENANCE, maintenance);
}

// Each step is taken for all of a band's cells before the next. One cell's steps wait on each
// other, but a CPU overlaps those of several cells if the loop is short.
static void live(const World *w, Band band, const Chosen *cells) {
    if (!cells->count) return;
    metabolise_cells(w, band, cells);
    Chosen busy;
    age_cells(w, band, cells, &busy);
    FOR_LISTED(busy, take_in_then_die_or_divide(w, site))
}
