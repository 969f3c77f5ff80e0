// The kernels of a step. workbench/models/morphogenesis/engine.py gives their order.

SUMMING_KERNEL(act_and_decay, WORLD_ARGUMENTS, totals) {
    OPEN_CELLS
    FOR_CHOSEN(act_at(w, site.tile))
    FOR_CHOSEN(decay_at(w, site.tile))
    tally(w, TOTAL_CELL_STEPS, sites.count);
}

kernel void claim_sites(CLAIM_SITES_ARGUMENTS) {
    OPEN_SPAN
    FOR_OWN_TILES w->choice[tile] = 0;
    CHOOSE((w->marks[tile] & DIVIDING) != 0)
    FOR_CHOSEN(claim_from(w, site, turn))
}

SUMMING_KERNEL(settle_claims, SETTLE_CLAIMS_ARGUMENTS, totals) {
    OPEN_SPAN
    CHOOSE(w->choice[tile] != 0)
    FOR_CHOSEN(settle_claim(w, site, turn))
}

// Notes which neighbours of a cell are cells.
static void survey_at(const World *w, Site site) {
    uint touching = 0;
    FOR_NEIGHBOURS touching |= is_cell(w, neighbour(w, site, direction).tile) << direction;
    w->touching[site.tile] = touching;
}

kernel void survey(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(survey_at(w, site))
}

// After an edit of one world of the batch.
kernel void survey_again(SURVEY_AGAIN_ARGUMENTS) {
    OPEN_WORLD(chosen_world)
    const Span span = own_span(w->grid);
    if (is_outside(w->grid, span)) return;
    Sites sites;
    CHOOSE(is_cell(w, tile))
    FOR_CHOSEN(survey_at(w, site))
}

kernel void count_receivers(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(count_receivers_at(w, site))
}

// Another world of the batch may have more passes than this one.
kernel void diffuse(DIFFUSE_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(diffuse_at(w, site, turn < w->parameters->passes))
}

SUMMING_KERNEL(die, WORLD_ARGUMENTS, totals) {
    OPEN_SPAN
    CHOOSE((w->marks[tile] & DYING) != 0)
    FOR_CHOSEN(w->type[site.tile] = EMPTY)
    tally(w, TOTAL_DEATHS, sites.count);
    FOR_OWN_TILES w->marks[tile] = 0;
}

kernel void weigh_biases(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(weigh_biases_at(w, site))
}

kernel void transport(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(transport_at(w, site))
}
