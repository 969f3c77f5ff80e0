// A CPU's shortcut through diffusion.cl, with the same result.
//
// On nine tiles in ten just one molecule is due, and it is a single atom. `give_turns` would keep a CPU waiting for
// each link of the list, and guessing wrongly at each branch. Here such tiles pass through a few short loops, which
// have next to no branches, so that the waits overlap.

#if HAS_BANDS

#define NEVER USHRT_MAX
#define ONE_DUE (1UL << 32)

// What the molecules of each chosen tile are waiting for.
typedef struct {
    ulong due[BAND_TILES];      // for each that is due, ONE_DUE and its record, all added up
    uint soonest[BAND_TILES];  // the ticks until the first turn of any other, less one
} Waits;

typedef struct {
    uint record;
    int index;  // of its tile among the chosen
} Walker;

typedef struct {
    uint record;
    int tile;
    uint soonest;     // as in Waits
    uint candidates;  // a bit for each direction that it may take
} Turn;

// Walks the lists side by side, a link of each in every round.
static void survey_waits(const World *w, const Chosen *chosen, Waits *waits) {
    Walker walkers[BAND_TILES];
    const int count = chosen->count;
    for (int index = 0; index < count; index++) PREFETCH(w->lying + chosen->tiles[index]);
    int walking = 0;
    for (int index = 0; index < count; index++) {
        const Walker first = {w->lying[chosen->tiles[index]], index};
        prefetch_molecule(w, first.record);
        waits->due[index] = 0;
        waits->soonest[index] = NEVER - 1;
        walkers[walking] = first;
        walking += first.record != NO_RECORD;
    }
    while (walking) {
        int still_walking = 0;
        for (int place = 0; place < walking; place++) {
            const Walker walker = walkers[place];
            const Walker next = {w->molecules[walker.record].next, walker.index};
            // Taking one off makes the wait of a molecule that is due the longest of all.
            const uint wait = (ushort)(ticks_until(w, w->molecules[walker.record].turn) - 1);
            prefetch_molecule(w, next.record);
            waits->due[walker.index] += wait == NEVER ? ONE_DUE | walker.record : 0;
            waits->soonest[walker.index] = least(wait, waits->soonest[walker.index]);
            walkers[still_walking] = next;
            still_walking += next.record != NO_RECORD;
        }
        walking = still_walking;
    }
}

// Whether a tile's neighbours are all plain steps away, with no seam or wall between.
static bool is_in_the_open(const World *w, Site site) {
    const bool is_inside = ((uint)(site.x - 1) < w->grid.width - 2u) & ((uint)(site.y - 1) < w->grid.height - 2u);
    return is_inside && !is_near_wall(w, site.tile, 1);
}

// Moves the tiles that suit the shortcut from `chosen` to `turns`, and returns how many they are.
static int pick_simple_turns(const World *w, Band band, Chosen *chosen, const Waits *waits, Turn *turns) {
    int simple = 0, others = 0;
    FOR_LISTED(*chosen, {
        const uint record = (uint)waits->due[index];
        if (waits->due[index] / ONE_DUE == 1 && is_single_atom(w, record) && is_in_the_open(w, site)) {
            prefetch_counts(w, site.tile, record);
            turns[simple].record = record;
            turns[simple].tile = site.tile;
            turns[simple++].soonest = waits->soonest[index];
        } else {
            chosen->tiles[others++] = site.tile;
        }
    })
    chosen->count = others;
    return simple;
}

// Sets each atom's next turn, and its tile's. Only those that will hop are kept, and their number is returned.
static int find_candidates(const World *w, Turn *turns, int count) {
    const long width = w->grid.width;
    int hops = 0;
    for (int place = 0; place < count; place++) {
        Turn turn = turns[place];
        const uint elements = elements_of(w, turn.record);
        global const int *counts = lying_atoms(w, trailing_zeros(elements)) + turn.tile;
        const long densities[4] = {counts[-width], counts[1], counts[width], counts[-1]};
        turn.candidates = emptiest_directions(counts[0], densities);
        const uint period = w->parameters->turn_periods[elements];
        w->molecules[turn.record].turn = (ushort)(w->tick + period);
        w->next_turn[turn.tile] = (ushort)(w->tick + least(turn.candidates ? NEVER : period, turn.soonest + 1));
        turns[hops] = turn;
        hops += turn.candidates != 0;
    }
    return hops;
}

static void send_simple_hops(const World *w, const Turn *turns, int hops) {
    const int steps[4] = {-w->grid.width, 1, w->grid.width, -1};
    int targets[BAND_TILES];
    for (int hop = 0; hop < hops; hop++) {
        global Molecule *molecule = w->molecules + turns[hop].record;
        Random random = open_stream(w->tick_key, turns[hop].tile, FOR_HOPS);
        const int direction = draw_onward(&random, turns[hop].candidates, molecule->last_hop);
        molecule->last_hop = direction;
        targets[hop] = turns[hop].tile + steps[direction];
        PREFETCH(w->hop_inbox + targets[hop]);
    }
    for (int hop = 0; hop < hops; hop++)
        post_hop(w, targets[hop], pop(w, link_to(w, w->lying + turns[hop].tile, turns[hop].record)));
}

// Gives the turns that suit the shortcut, takes their tiles out of `chosen`, and returns how many molecules hopped.
static int give_simple_turns(const World *w, Band band, Chosen *chosen) {
    Waits waits;
    Turn turns[BAND_TILES];
    survey_waits(w, chosen, &waits);
    const int hops = find_candidates(w, turns, pick_simple_turns(w, band, chosen, &waits, turns));
    send_simple_hops(w, turns, hops);
    return hops;
}

#else
static int give_simple_turns(const World *w, Band band, Chosen *chosen) { return 0; }
#endif
