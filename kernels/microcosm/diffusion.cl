// Molecules hop toward tiles that hold less of what they are made of.

// Directions 0 to 3 are north, east, south and west.
static int cardinal_neighbour(const World *w, Site site, int direction) {
    return shifted(w->grid, site, (direction == 1) - (direction == 3), (direction == 2) - (direction == 0)).tile;
}

#define FOR_EACH_DIRECTION _Pragma("unroll") for (int direction = 0; direction < 4; direction++)

static int opposite(int direction) { return direction ^ 2; }

// For each set of directions, how many it has, and then its members in order.
constant uchar DIRECTIONS_IN[16][5] = {
    {0}, {1, 0},    {1, 1},    {2, 0, 1},    {1, 2},    {2, 0, 2},    {2, 1, 2},    {3, 0, 1, 2},
    {1, 3}, {2, 0, 3}, {2, 1, 3}, {3, 0, 1, 3}, {2, 2, 3}, {3, 0, 2, 3}, {3, 1, 2, 3}, {4, 0, 1, 2, 3}};

// One of the candidates, but the way back only if there is no other. It is the draw of `draw_set_bit`, without its
// loop, whose length a CPU cannot predict.
static int draw_onward(Random *random, uint candidates, int last_hop) {
    const uint onward = candidates & ~(1u << opposite(last_hop));
    constant uchar *directions = DIRECTIONS_IN[onward ? onward : candidates];
    return directions[1 + draw_below(random, directions[0])];
}

// A bit for each neighbour of the lowest density, if that is below the density `here`.
static uint emptiest_directions(long here, const long *densities) {
    long lowest = here - 1;
    FOR_EACH_DIRECTION lowest = least(lowest, densities[direction]);
    uint directions = 0;
    FOR_EACH_DIRECTION directions |= (uint)(densities[direction] == lowest) << direction;
    return directions;
}

static int choose_hop(const World *w, Site site, uint record, Random *random) {
    long here = 0, densities[4] = {0, 0, 0, 0};
    FOR_ELEMENTS_OF(record, {
        global const int *counts = lying_atoms(w, element);
        const long weight = atoms_of(w, record, element);
        here += weight * counts[site.tile];
        FOR_EACH_DIRECTION densities[direction] += weight * counts[cardinal_neighbour(w, site, direction)];
    })
    if (w->has_walls) {
        FOR_EACH_DIRECTION
            if (is_wall(w, cardinal_neighbour(w, site, direction))) densities[direction] = LONG_MAX;
    }
    const uint candidates = emptiest_directions(here, densities);
    return candidates ? draw_onward(random, candidates, w->molecules[record].last_hop) : NO_HOP;
}

static void post_hop(const World *w, int tile, uint record) { post(w, w->hop_inbox, w->has_hops, tile, record); }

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
                post_hop(w, cardinal_neighbour(w, site, direction), pop(w, link));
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
    if (w->molecules[*inbox].next != NO_RECORD) sort_inbox(w, inbox);
    while (*inbox != NO_RECORD) {
        const uint record = pop(w, inbox);
        count_atoms(w, cardinal_neighbour(w, site, opposite(w->molecules[record].last_hop)), record, -1);
        lay_on_tile(w, site.tile, record);
    }
}

// The rest only tells a CPU what to fetch.

// The counts of a molecule's first element, which is usually its only one.
static void prefetch_counts(const World *w, int tile, uint record) {
    PREFETCH_AROUND(lying_atoms(w, trailing_zeros(elements_of(w, record))), tile);
}

static void prefetch_landing(const World *w, int tile, uint record) {
    prefetch_counts(w, tile, record);
    PREFETCH(w->lying + tile);
    PREFETCH(w->next_turn + tile);
    PREFETCH(w->ready + tile);
}
