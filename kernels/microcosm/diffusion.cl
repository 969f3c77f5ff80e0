// Molecules hop toward tiles that hold less of what they are made of.

// Directions 0 to 3 are north, east, south and west.
static Site cardinal_neighbour(const World *w, Site site, int direction) {
    return shifted(w->grid, site, (direction == 1) - (direction == 3), (direction == 2) - (direction == 0));
}

#define FOR_EACH_DIRECTION _Pragma("unroll") for (int direction = 0; direction < 4; direction++)

static int opposite(int direction) { return direction ^ 2; }

// The same draw as `draw_set_bit`, without its loop, whose length a CPU cannot predict.
static int draw_direction(Random *random, uint directions) {
    int count = 0;
    FOR_EACH_DIRECTION count += directions >> direction & 1;
    const int skipped = draw_below(random, count);
#pragma unroll
    for (int step = 0; step < 3; step++) directions &= directions - (step < skipped);
    return lowest_bit(directions);
}

static int choose_hop(const World *w, Site site, uint record, Random *random) {
    long here = 0, densities[4] = {0, 0, 0, 0};
    FOR_ELEMENTS_OF(record, {
        global const int *counts = lying_atoms(w, element);
        const long weight = atoms_of(w, record, element);
        here += weight * counts[site.tile];
        FOR_EACH_DIRECTION densities[direction] += weight * counts[cardinal_neighbour(w, site, direction).tile];
    })
    if (w->has_walls) {
        FOR_EACH_DIRECTION
            if (is_wall(w, cardinal_neighbour(w, site, direction).tile)) densities[direction] = LONG_MAX;
    }
    // The tile counts the molecule itself, so its density is at least 1.
    long lowest = here - 1;
    FOR_EACH_DIRECTION lowest = least(lowest, densities[direction]);
    uint candidates = 0;
    FOR_EACH_DIRECTION candidates |= (uint)(densities[direction] == lowest) << direction;
    if (!candidates) return NO_HOP;
    const uint onward = candidates & ~(1u << opposite(w->molecules[record].last_hop));
    return draw_direction(random, onward ? onward : candidates);
}

// Both fragments stay where the molecule lay, so the tile's counts of atoms do not change.
static void break_down(const World *w, int tile, uint record, Random *random) {
    const uint second = make_fragments(w, record, random);
    push(w, &w->molecules[record].next, second);
    set_adrift(w, record, random);
    set_adrift(w, second, random);
    note_arrival(w, record);
    note_arrival(w, second);
    w->ready[tile] = ALL_SLOTS;
    tally(w, TOTAL_MOLECULES, 1);
}

// Gives a turn to each molecule on the tile that is due one, and returns how many hopped.
// The tiles' counts of atoms stay as the tick found them until `receive_hops`.
static int give_turns(const World *w, Site site) {
    Random random = stream_at(w, site, FOR_HOPS);
    const fixed breakdown = w->parameters->breakdown_prob;
    ushort soonest = USHRT_MAX;
    int hops = 0;
    global uint *link = w->lying + site.tile;
    while (*link != NO_RECORD) {
        global Molecule *molecule = w->molecules + *link;
        const bool is_due = ticks_until(w, molecule->turn) == 0;
        if (breakdown && is_due && !is_single_atom(w, *link) && draw_chance(&random, breakdown)) {
            break_down(w, site.tile, *link, &random);
        } else if (is_due) {
            molecule->turn += turn_period(w, *link);
            const int direction = choose_hop(w, site, *link, &random);
            if (direction != NO_HOP) {
                molecule->last_hop = direction;
                post(w, w->hop_inbox + cardinal_neighbour(w, site, direction).tile, pop(w, link));
                hops++;
                continue;
            }
        }
        soonest = least(soonest, ticks_until(w, molecule->turn));
        link = &molecule->next;
    }
    w->next_turn[site.tile] = (ushort)(w->tick + soonest);
    return hops;
}

static void receive_hops(const World *w, Site site) {
    global uint *inbox = w->hop_inbox + site.tile;
    sort_inbox(w, inbox);
    while (*inbox != NO_RECORD) {
        const uint record = pop(w, inbox);
        count_atoms(w, cardinal_neighbour(w, site, opposite(w->molecules[record].last_hop)).tile, record, -1);
        lay_on_tile(w, site.tile, record);
    }
}

// The rest only tells a CPU what to fetch.

#define FORECAST_DEPTH 5

// Forecasts a molecule that is due its turn, from the first few on each chosen tile. The lists are
// walked side by side and without branches, so that the waits for their links overlap.
static void forecast_turns(const World *w, Forecast *forecast, Band *band) {
    forecast_firsts(w, forecast, w->lying, band);
    if (!PREFETCHES) return;
    ushort entries[BAND_TILES];
    uint records[BAND_TILES];
    int count = 0;
    for (int entry = 0; entry < forecast->count; entry++) {
        entries[count] = entry;
        records[count] = forecast->record[entry];
        count += forecast->record[entry] != NO_RECORD;
    }
    for (int depth = 0; depth < FORECAST_DEPTH; depth++) {
        int longer = 0;
        for (int index = 0; index < count; index++) {
            const uint entry = entries[index], record = records[index], next = w->molecules[record].next;
            const uint so_far = forecast->record[entry];
            forecast->record[entry] = ticks_until(w, w->molecules[record].turn) == 0 ? record : so_far;
            prefetch_molecule(w, next);
            entries[longer] = entry;
            records[longer] = next;
            longer += next != NO_RECORD;
        }
        count = longer;
    }
}

// The counts of a molecule's first element, which is usually its only one.
static void prefetch_counts(const World *w, int tile, uint record) {
    PREFETCH_AROUND(lying_atoms(w, lowest_bit(elements_of(w, record))), tile);
}

static void prefetch_turn(const World *w, int tile, uint record) {
    if (record == NO_RECORD) return;
    prefetch_counts(w, tile, record);
    PREFETCH_AROUND(w->hop_inbox, tile);
}

static void prefetch_landing(const World *w, int tile, uint record) {
    prefetch_counts(w, tile, record);
    PREFETCH(w->lying + tile);
    PREFETCH(w->next_turn + tile);
    PREFETCH(w->ready + tile);
}
