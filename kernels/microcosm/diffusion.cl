// Molecules hop toward tiles that hold less of what they are made of.

// Directions 0 to 3 are north, east, south and west.
static Site cardinal_neighbour(const World *w, Site site, int direction) {
    return shifted(w->grid, site, (direction == 1) - (direction == 3), (direction == 2) - (direction == 0));
}

static int opposite(int direction) { return direction ^ 2; }

static long density(const World *w, int tile, global const Molecule *molecule) {
    long sum = 0;
    FOR_EACH_ELEMENT
        sum += (long)molecule->atoms[element] * w->atoms[tile].of[element];
    return sum;
}

static int choose_hop(const World *w, Site site, global const Molecule *molecule, Random *random) {
    long densities[4];
    // The tile counts the molecule itself, so its density is at least 1.
    long lowest = density(w, site.tile, molecule) - 1;
#pragma unroll
    for (int direction = 0; direction < 4; direction++) {
        densities[direction] = density(w, cardinal_neighbour(w, site, direction).tile, molecule);
        lowest = least(lowest, densities[direction]);
    }
    uint candidates = 0;
#pragma unroll
    for (int direction = 0; direction < 4; direction++)
        candidates |= (uint)(densities[direction] == lowest) << direction;
    if (!candidates) return NO_HOP;
    const uint onward = candidates & ~(1u << opposite(molecule->last_hop));
    return draw_set_bit(random, onward ? onward : candidates);
}

static void prefetch_densities(const World *w, Site site) {
    for (int dy = -1; dy <= 1; dy++) PREFETCH(w->atoms + shifted(w->grid, site, 0, dy).tile);
    for (int dx = -1; dx <= 1; dx += 2) PREFETCH(w->atoms[shifted(w->grid, site, dx, 0).tile].of + 2 + 2 * dx);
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
            molecule->turn += turn_period(w, molecule);
            const int direction = choose_hop(w, site, molecule, &random);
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
