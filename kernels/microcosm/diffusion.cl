// Molecules hop toward tiles that hold less of what they are made of.

// Directions 0 to 3 are north, east, south and west.
static Site cardinal_neighbour(const World *w, Site site, int direction) {
    return shifted(w->grid, site, (direction == 1) - (direction == 3), (direction == 2) - (direction == 0));
}

#define FOR_EACH_DIRECTION _Pragma("unroll") for (int direction = 0; direction < 4; direction++)

static int opposite(int direction) { return direction ^ 2; }

static int choose_hop(const World *w, Site site, uint record, Random *random) {
    long here = 0, densities[4] = {0, 0, 0, 0};
    FOR_ELEMENTS_OF(record, {
        global const int *counts = lying_atoms(w, element);
        const long weight = atoms_of(w, record, element);
        here += weight * counts[site.tile];
        FOR_EACH_DIRECTION densities[direction] += weight * counts[cardinal_neighbour(w, site, direction).tile];
    })
    // The tile counts the molecule itself, so its density is at least 1.
    long lowest = here - 1;
    FOR_EACH_DIRECTION lowest = least(lowest, densities[direction]);
    uint candidates = 0;
    FOR_EACH_DIRECTION candidates |= (uint)(densities[direction] == lowest) << direction;
    if (!candidates) return NO_HOP;
    const uint onward = candidates & ~(1u << opposite(w->molecules[record].last_hop));
    return draw_set_bit(random, onward ? onward : candidates);
}

// Gives a turn to each molecule on the tile that is due one, and returns how many hopped.
// The tiles' counts of atoms stay as the tick found them until `receive_hops`.
static int give_turns(const World *w, Site site) {
    Random random = stream_at(w, site, FOR_HOPS);
    ushort soonest = USHRT_MAX;
    int hops = 0;
    global uint *link = w->lying + site.tile;
    while (*link != NO_RECORD) {
        global Molecule *molecule = w->molecules + *link;
        if (ticks_until(w, molecule->turn) == 0) {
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
