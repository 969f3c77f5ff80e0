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

// Runs the cell's enzymes, and returns its local enval after them.
static int sense_and_metabolise(const World *w, Site site) {
    if (!w->ready[site.tile]) return sensed_mean(w, sensed_sum(w, site));
    Metabolism cell = {w->energy[site.tile], 0, sensed_sum(w, site)};
    metabolise(w, site, &cell);
    w->energy[site.tile] = cell.energy;
    relieve_if_fed(w, site.tile, cell.gained);
    return sensed_mean(w, cell.sensed_sum);
}

static fixed mismatch(const World *w, int tile, int local_enval) {
    return magnitude(local_enval - w->optimal_enval[tile]);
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

static void take_in_then_die_or_divide(const World *w, Site site, int local_enval) {
    const bool spent = is_spent(w, site.tile);
    if (!spent & can_take_in(w, site.tile)) take_in_a_molecule(w, site);
    if (spent || is_decayed(w, site.tile)) die(w, site, spent ? OUT_OF_ENERGY : DECAYED);
    else if (is_ripe(w, site.tile)) claim_birthplace(w, site, local_enval);
}

#define FOR_CELLS(action) FOR_SITES(*cells, w->grid, action)

// Each step is taken for all of a span's cells before the next. One cell's steps wait on each
// other, but a CPU overlaps those of several cells if the loop is short.
static void live(const World *w, const Sites *cells) {
    if (!cells->count) return;
    int local_enval[SPAN_TILES];
    FOR_CELLS(local_enval[index] = sense_and_metabolise(w, site))

    const fixed exponent = w->parameters->stress_exponent;
    long log_strain[SPAN_TILES];
    FOR_CELLS(log_strain[index] = log2_of_power(mismatch(w, site.tile, local_enval[index]), exponent))

    fixed maintenance = 0;
    ushort busy[SPAN_TILES];
    int busy_count = 0;
    FOR_CELLS({
        maintenance += age(w, site.tile, fine_exp2(log_strain[index]));
        busy[busy_count] = index;
        busy_count += has_more_to_do(w, site.tile);
    })
    for (int turn = 0; turn < busy_count; turn++)
        take_in_then_die_or_divide(w, site_at(w->grid, cells->x[busy[turn]], cells->y), local_enval[busy[turn]]);
    tally(w, TOTAL_CELL_STEPS, cells->count);
    tally(w, TOTAL_ENERGY_MAINTENANCE, maintenance);
}
