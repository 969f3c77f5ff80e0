// One world of a batch, as a work item sees it. The World, the structs and the constants are generated
// from workbench/models/microcosm/layout.py, which also says what each array holds.

// Each purpose has its own random stream. An enzyme's is FOR_ENZYME plus its slot, so skipping
// one that has nothing to work on changes no other draw.
enum { FOR_HOPS, FOR_UPTAKE, FOR_DEATH, FOR_BIRTH_CLAIM, FOR_BIRTH, FOR_HUNT, FOR_MEALS, FOR_ENZYME };
enum { FOR_FLOW = FOR_ENZYME + ENZYME_SLOTS, FOR_FEED, FOR_DISPERSAL, FOR_MIGRANT_BID, FOR_OPTIONAL_GENES };

static Random stream_at(const World *w, Site site, uint purpose) {
    return open_stream(w->tick_key, site.tile, purpose);
}

// An atomic costs a CPU as much as a molecule's whole hop. So a member of its crew (see crew.cl) does without them on
// its own stripe of the totals, and on the tiles whose neighbours all lie within its shelter.
static bool is_sheltered(const World *w, int tile) {
    const int width = w->grid.width;
    return CLANG_BUILTINS && ((tile - width >= w->shelter_first) & (tile + width < w->shelter_end));
}

// For a plane in which a tile's neighbours may add to it too.
static void add_to_tile(const World *w, global int *plane, int tile, int amount) {
    if (is_sheltered(w, tile)) plane[tile] += amount;
    else ATOMIC_ADD(plane + tile, amount);
}

static void tally(const World *w, int total, long amount) {
    if (CLANG_BUILTINS && w->owns_totals) add_to_own_total(w->totals + total, amount);
    else ADD_TO_SUMS(w, totals, total, amount);
}

// Holds a value within what its number format can store, and counts each time that bites.
static long saturate_at(const World *w, long value, long limit) {
    const long kept = bounded(value, -limit, limit);
    if (kept != value) tally(w, TOTAL_SATURATIONS, 1);
    return kept;
}

// A bid for a tile. The lowest wins; its last five bits say where the bidder stands.
#define CLAIM_PLACES 31u
#define UNCLAIMED 0xFFFFFFFFu

static void claim_tile(const World *w, Site target, uint place, Random *random) {
    atomic_min(w->claim + target.tile, (draw_bits(random) & ~CLAIM_PLACES) | place);
}

static void clear_claim(const World *w, Site target) { atomic_xchg(w->claim + target.tile, UNCLAIMED); }

// Whether the bidder at `place` won. The winner clears the claim while the losers may still be
// looking, so both use atomics, and UNCLAIMED names no place.
static bool collect_claim(const World *w, Site target, uint place) {
    const bool won = (atomic_or(w->claim + target.tile, 0) & CLAIM_PLACES) == place;
    if (won) clear_claim(w, target);
    return won;
}
