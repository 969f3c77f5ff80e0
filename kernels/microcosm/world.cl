// One world of a batch, as a work item sees it.
//
// The structs, constants and PLANES (one array per quantity, an item per tile) are generated
// from workbench/models/microcosm/layout.py, which also says what each plane holds.

typedef struct {
    PLANES(AS_MEMBER)
    global int *atoms;                    // element by element, each element a plane
    global EnzymeKind *enzyme_kinds;      // tile by tile, ENZYME_SLOTS for each
    global EnzymeTuning *enzyme_tunings;  // likewise
    global Molecule *molecules;           // one pool for the whole batch
    global Body *bodies;
    global Total *totals;
    global const Parameters *parameters;
    global EventCounters *desk;
    global LifeEvent *life_events;
    global ReactionEvent *reaction_events;
    global Origin *origins;
    Grid grid;
    uint index, tick;
    ulong tick_key;
} World;

#define WORLD_ARGUMENTS                                                                          \
    uint tick, int width, int height, PLANES(AS_ARGUMENT) global int *atoms,                     \
    global EnzymeKind *enzyme_kinds, global EnzymeTuning *enzyme_tunings,                        \
    global Molecule *molecules, global Body *bodies, global Total *totals,                       \
    global const Parameters *parameters, global EventCounters *desk, global LifeEvent *life_events,  \
    global ReactionEvent *reaction_events, global Origin *origins

// Declares `w` from WORLD_ARGUMENTS.
#define OPEN_WORLD(world_index)                                                                  \
    World world;                                                                                 \
    world.index = (uint)(world_index);                                                           \
    const size_t first_tile = (size_t)world.index * width * height;                              \
    PLANES(OPEN_PLANE)                                                                           \
    world.atoms = atoms + first_tile * ELEMENT_COUNT;                                            \
    world.enzyme_kinds = enzyme_kinds + first_tile * ENZYME_SLOTS;                               \
    world.enzyme_tunings = enzyme_tunings + first_tile * ENZYME_SLOTS;                           \
    world.molecules = molecules;                                                                 \
    world.bodies = bodies;                                                                       \
    world.totals = OWN_TOTALS(totals, world.index, TOTAL_COUNT);                                 \
    world.parameters = parameters + world.index;                                                      \
    world.desk = desk;                                                                           \
    world.life_events = life_events;                                                             \
    world.reaction_events = reaction_events;                                                     \
    world.origins = origins;                                                                     \
    world.grid.width = width;                                                                    \
    world.grid.height = height;                                                                  \
    world.tick = tick;                                                                           \
    world.tick_key = key_of_tick(world.parameters->seed, tick);                                       \
    const World *w = &world;

// Each purpose has its own random stream. An enzyme's is FOR_ENZYME plus its slot, so skipping
// one that has nothing to work on changes no other draw.
enum { FOR_HOPS, FOR_UPTAKE, FOR_DEATH, FOR_BIRTH_CLAIM, FOR_BIRTH, FOR_HUNT, FOR_MEALS, FOR_ENZYME };

static Random stream_at(const World *w, Site site, uint purpose) {
    return open_stream(w->tick_key, site.tile, purpose);
}

static void tally(const World *w, int total, long amount) { add_to_total(w->totals + total, amount); }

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
