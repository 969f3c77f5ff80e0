// One tick is these kernels, in order. Once the store of genomes is full, the ticks that are already
// enqueued do nothing, and the host runs them again with more room.

#define OPEN_TICK                         \
    if (tick > counters->full_at) return; \
    OPEN_SPAN

SUMMING_KERNEL(decide, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    FOR_OWN_TILES w->acting[tile] = w->type[tile];
    FOR_OWN_TILES w->plan[tile] = w->aim[tile] = w->fate[tile] = w->captors[tile] = 0;
    CHOOSE(is_cell(w->type[tile]))
    long paid = 0, gained = 0;
    FOR_CHOSEN(decide_at(w, site, &paid, &gained))
    tally(w, TOTAL_CELL_STEPS, sites.count);
    tally(w, TOTAL_ENERGY_UPKEEP, paid);
    tally(w, TOTAL_ENERGY_FROM_LIGHT, gained);
}

SUMMING_KERNEL(bite, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    FOR_OWN_TILES w->type[tile] = w->acting[tile];
    CHOOSE((w->notices[tile] & BITTEN) != 0)
    FOR_CHOSEN(suffer_bites(w, site))
}

SUMMING_KERNEL(shoot, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    CHOOSE((w->plan[tile] == BITE) | is_strike(w->plan[tile]))
    FOR_CHOSEN(finish_attack(w, site))
    CHOOSE(((w->notices[tile] & APPROACHED) != 0) & is_cell(w->acting[tile]))
    FOR_CHOSEN(suffer_strikes(w, site))
}

SUMMING_KERNEL(withdraw, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    CHOOSE(works_own_soil(w->plan[tile]) | ((w->notices[tile] & PULLED) != 0))
    FOR_CHOSEN(withdraw_at(w, site))
}

kernel void deposit_and_award(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE((w->notices[tile] & (DEPOSITED | APPROACHED)) != 0)
    FOR_CHOSEN(if (w->notices[site.tile] & DEPOSITED) gather_deposits(w, site))
    FOR_CHOSEN(if (w->notices[site.tile] & APPROACHED) award(w, site))
    FOR_OWN_TILES w->notices[tile] = 0;
}

SUMMING_KERNEL(place, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    CHOOSE(is_placement(w->plan[tile]))
    FOR_CHOSEN(place_from(w, site))
}

SUMMING_KERNEL(send, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    CHOOSE(is_cell(w->type[tile]))
    long paid = 0, forgiven = 0;
    FOR_CHOSEN(send_from(w, site.tile, &paid, &forgiven))
    tally(w, TOTAL_ENERGY_UPKEEP, paid);
    tally(w, TOTAL_ENERGY_FORGIVEN, forgiven);
}

SUMMING_KERNEL(link, WORLD_ARGUMENTS, totals) {
    OPEN_TICK
    CHOOSE(is_cell(w->type[tile]))
    FOR_CHOSEN(hear_news(w, site))
    CHOOSE((w->fate[tile] & MARKED) != 0)
    FOR_CHOSEN(pool_remains(w, site))
    tally(w, TOTAL_DEATHS, sites.count);
}

kernel void recycle(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE(w->notices[tile] != 0)
    FOR_CHOSEN(settle_soil(w, site))
}

kernel void store_mutants(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE((w->fate[tile] & MUTANT) != 0)
    FOR_CHOSEN(store_mutant(w, site))
}
