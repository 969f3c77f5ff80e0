// One tick is these kernels, in order. Once the store of genomes is full, the ticks that are already
// enqueued do nothing, and the host runs them again with more room.

#define OPEN_TICK                       \
    if (tick > desk->full_at) return;   \
    OPEN_SPAN

kernel void decide(WORLD_ARGUMENTS) {
    OPEN_TICK
    FOR_OWN_TILES w->acting[tile] = w->type[tile];
    FOR_OWN_TILES w->plan[tile] = w->aim[tile] = w->fate[tile] = w->captors[tile] = 0;
    CHOOSE(w->type[tile] < WALL)
    long paid = 0, gained = 0;
    FOR_CHOSEN(decide_at(w, site, &paid, &gained))
    tally(w, TOTAL_CELL_STEPS, sites.count);
    tally(w, TOTAL_ENERGY_UPKEEP, paid);
    tally(w, TOTAL_ENERGY_FROM_LIGHT, gained);
}

kernel void bite(WORLD_ARGUMENTS) {
    OPEN_TICK
    FOR_OWN_TILES w->type[tile] = w->acting[tile];
    CHOOSE((w->notices[tile] & BITTEN) != 0)
    FOR_CHOSEN(suffer_bites(w, site))
}

kernel void shoot(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE((w->plan[tile] == BITE) | (w->plan[tile] >= FLY))
    FOR_CHOSEN(w->plan[site.tile] == BITE ? collect_meals(w, site) : strike_ahead(w, site))
    CHOOSE(((w->notices[tile] & APPROACHED) != 0) & (w->acting[tile] < WALL))
    FOR_CHOSEN(suffer_strikes(w, site))
}

kernel void withdraw(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE(((w->plan[tile] >= TAKE_ORGANIC) & (w->plan[tile] <= SCATTER)) | ((w->notices[tile] & PULLED) != 0))
    FOR_CHOSEN(withdraw_at(w, site))
}

kernel void deposit_and_award(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE((w->notices[tile] & (DEPOSITED | APPROACHED)) != 0)
    FOR_CHOSEN(if (w->notices[site.tile] & DEPOSITED) gather_deposits(w, site))
    FOR_CHOSEN(if (w->notices[site.tile] & APPROACHED) award(w, site))
    FOR_OWN_TILES w->notices[tile] = 0;
}

kernel void place(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE(w->plan[tile] >= GROW)
    FOR_CHOSEN(place_from(w, site))
}

kernel void send(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE(w->type[tile] < WALL)
    long paid = 0, forgiven = 0;
    FOR_CHOSEN(send_from(w, site.tile, &paid, &forgiven))
    tally(w, TOTAL_ENERGY_UPKEEP, paid);
    tally(w, TOTAL_ENERGY_FORGIVEN, forgiven);
}

kernel void link(WORLD_ARGUMENTS) {
    OPEN_TICK
    CHOOSE(w->type[tile] < WALL)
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

// Which slot a genome gets depends on the order of the work items, but slots are no part of the state.
static void store_mutant(const World *w, Site site, uint slots, global StoreDesk *desk, global Origin *origins) {
    const uint tile = site.tile, slot = atomic_inc(&desk->used);
    if (slot >= slots) {
        atomic_dec(&desk->used);
        atomic_min(&desk->full_at, w->tick);
        return;
    }
    global const uchar *inherited = genome_in(w, w->slot[tile]);
    const uint mutated = w->mutation[tile] >> 8, value = w->mutation[tile] & 255;
    for (int place = 0; place < w->stride; place++) genome_in(w, slot)[place] = inherited[place];
    genome_in(w, slot)[mutated] = value;
    w->slot[tile] = slot;
    w->fate[tile] &= ~MUTANT;

    global Origin *origin = origins + slot;
    origin->taxon = origin->mark_a = w->genome[tile];
    origin->parent = w->genome[tile_toward(w, site, w->parent[tile])];
    origin->donor = NOBODY;
    origin->mark_b = mutated << 16 | inherited[mutated] << 8 | value;
    origin->mark_c = w->parameters->genes;
    origin->world = get_global_id(2);
    origin->origin = w->tick;
    origin->tile = tile;
    origin->kin = w->clan[tile];
    origin->cause = BY_MUTATION;
}

kernel void store_mutants(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE((w->fate[tile] & MUTANT) != 0)
    FOR_CHOSEN(store_mutant(w, site, slots, desk, origins))
}
