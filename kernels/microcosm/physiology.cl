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

static fixed stress(const World *w, int tile, fixed local_enval) {
    const fixed mismatch = magnitude(local_enval - w->optimal_enval[tile]);
    return times(power_of(mismatch, w->rules->stress_exponent),
                 (fixed)w->enval_stress_factor[tile] * w->enzyme_count[tile]);
}

// Returns the maintenance that the cell paid.
static fixed live(const World *w, Site site) {
    global const Parameters *rules = w->rules;
    const int tile = site.tile;
    Metabolism cell = {w->energy[tile], 0, sensed_sum(w, site)};
    if (w->ready[tile]) metabolise(w, site, &cell);

    fixed timer = w->timer[tile];
    if (cell.gained > rules->fed_threshold) timer = most(0, timer - times(cell.gained, rules->timer_relief));
    else timer += rules->dt;

    const fixed maintenance = least(most(0, cell.energy), times(w->maintenance_cost_per_sec[tile], rules->dt));
    const fixed energy = w->energy[tile] = cell.energy - maintenance;
    const bool spent = energy <= 0;
    const bool hungry = w->held_atoms[tile] * ONE < w->desired_element_reserve[tile] * rules->uptake_reserves;
    if (!spent & hungry & (w->lying[tile] != NO_RECORD)) take_in_a_molecule(w, site);

    const fixed local_enval = sensed_mean(w, cell.sensed_sum);
    w->timer[tile] = timer += stress(w, tile, local_enval);
    if (spent || timer > w->decay_time[tile]) die(w, site, spent ? OUT_OF_ENERGY : DECAYED);
    else if (energy > w->repro_threshold[tile]) claim_birthplace(w, site, local_enval);
    return maintenance;
}
