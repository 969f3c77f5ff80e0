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

// Returns the maintenance that the cell paid. `strain` is its mismatch to the power of stress.
static fixed age(const World *w, Site site, fixed gained, int sensed, fixed strain) {
    global const Parameters *rules = w->rules;
    const int tile = site.tile;
    fixed timer = w->timer[tile];
    if (gained > rules->fed_threshold) timer = most(0, timer - times(gained, rules->timer_relief));
    else timer += rules->dt;
    timer += times(strain, (fixed)w->enval_stress_factor[tile] * w->enzyme_count[tile]);

    const fixed due = nearest_whole(w->maintenance_cost_per_sec[tile] * rules->dt);
    const fixed maintenance = least(most(0, w->energy[tile]), due);
    const fixed energy = w->energy[tile] - maintenance;
    const bool spent = energy <= 0;
    const bool hungry = w->held_atoms[tile] * ONE < w->desired_element_reserve[tile] * rules->uptake_reserves;
    w->energy[tile] = energy;
    w->timer[tile] = timer;
    if (!spent & hungry & (w->lying[tile] != NO_RECORD)) take_in_a_molecule(w, site);

    if (spent || timer > w->decay_time[tile]) die(w, site, spent ? OUT_OF_ENERGY : DECAYED);
    else if (energy > w->repro_threshold[tile]) claim_birthplace(w, site, sensed_mean(w, sensed));
    return maintenance;
}

#define FOR_CELLS(action) FOR_SITES(*cells, w->grid, action)

// Each step is taken for all of a span's cells before the next. One cell's steps wait on each
// other, but a CPU overlaps those of several cells if the loop is short.
static void live(const World *w, const Sites *cells) {
    int sensed[SPAN_TILES];
    fixed gained[SPAN_TILES], strain[SPAN_TILES];
    FOR_CELLS(sensed[index] = sensed_sum(w, site))
    FOR_CELLS(gained[index] = w->ready[site.tile] ? metabolise(w, site, sensed + index) : 0)

    const fixed exponent = w->rules->stress_exponent;
    FOR_CELLS(strain[index] = magnitude(sensed_mean(w, sensed[index]) - w->optimal_enval[site.tile]))
    FOR_CELLS(/*A*/ strain[index] = log2_of_power(strain[index], exponent))
    FOR_CELLS(/*B*/ strain[index] = fine_exp2(strain[index]))

    fixed maintenance = 0;
    FOR_CELLS(maintenance += age(w, site, gained[index], sensed[index], strain[index]))
    tally(w, TOTAL_CELL_STEPS, cells->count);
    tally(w, TOTAL_ENERGY_MAINTENANCE, maintenance);
}
