// The kernels of a step. workbench/models/morphogenesis/engine.py gives their order.

#define OPEN_CELLS \
    OPEN_SPAN      \
    CHOOSE(w->type[tile] < EMPTY)

kernel void act_and_decay(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(act_at(w, site.tile))
    FOR_CHOSEN(decay_at(w, site.tile))
    tally(w, TOTAL_CELL_STEPS, sites.count);
}

kernel void claim_sites(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_OWN_TILES w->choice[tile] = 0;
    CHOOSE((w->marks[tile] & DIVIDING) != 0)
    FOR_CHOSEN(claim_from(w, site))
}

kernel void settle_claims(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->choice[tile] != 0)
    FOR_CHOSEN(settle_claim(w, site))
}

kernel void survey(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN({
        uint touching = 0;
        FOR_NEIGHBOURS touching |= (w->type[neighbour(w, site, direction).tile] < EMPTY) << direction;
        w->touching[site.tile] = touching;
    })
}

kernel void count_receivers(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(count_receivers_at(w, site))
}

// Another world of the batch may have more passes than this one.
kernel void diffuse(WORLD_ARGUMENTS) {
    OPEN_CELLS
    FOR_CHOSEN(diffuse_at(w, site, turn < w->rules->passes))
}

kernel void die(WORLD_ARGUMENTS) {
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

kernel void take_census(WORLD_ARGUMENTS, global Total *censuses) {
    OPEN_CELLS
    long census[CENSUS_COUNT] = {0};
    census[CENSUS_POPULATION] = sites.count;
    FOR_CHOSEN({
        census[CENSUS_EDGE_CELLS] += is_at_edge(w, site);
        if (w->type[site.tile] < COUNTED) census[CENSUS_TYPE_0 + w->type[site.tile]]++;
        FOR_MORPHOGENS
            if (morphogen < COUNTED) census[CENSUS_MORPHOGEN_0 + morphogen] += w->now[lane_at(w, morphogen, site.tile)];
    })
    for (int sum = 0; sum < CENSUS_COUNT; sum++)
        add_to_total(OWN_TOTALS(censuses, get_global_id(2), CENSUS_COUNT) + sum, census[sum]);
}
