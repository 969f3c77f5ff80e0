// One organism of a batch, as a work item sees it. The structs, constants and PLANES are generated from
// workbench/models/morphogenesis/memory.py. The grid has a border of OUTSIDE sites, so every cell has
// six neighbouring sites.

typedef struct {
    PLANES(AS_MEMBER)
    // Each has LANES morphogens for each group and site. A kernel reads `now`, and may write `next`.
    global uint *now, *next, *shares, *rates;
    global int *biases;
    global const Condition *conditions;
    global const Term *terms;
    global const Action *actions;
    global const Gene *genes;
    global const Parameters *rules;
    global Total *totals;
    Grid grid;
    int origin_x, origin_y, groups, transports;
    uint tick, turn;
} World;

// `turn` numbers the rounds of division, or the passes of diffusion.
#define WORLD_ARGUMENTS                                                                                     \
    uint tick, uint turn, int odd_is_now, int width, int height, int origin_x, int origin_y, int groups,    \
    int transports, PLANES(AS_ARGUMENT) global uint *even, global uint *odd, global uint *shares,           \
    global int *biases, global uint *rates, global const Condition *conditions, global const Term *terms,   \
    global const Action *actions, global const Gene *genes, global const Parameters *parameters, global Total *totals

#define OPEN_WORLD(index)                                        \
    World world;                                                 \
    const size_t first_tile = (size_t)(index) * width * height;  \
    const size_t first_lane = first_tile * groups * LANES;       \
    PLANES(OPEN_PLANE)                                           \
    world.now = (odd_is_now ? odd : even) + first_lane;          \
    world.next = (odd_is_now ? even : odd) + first_lane;         \
    world.shares = shares + first_lane;                          \
    world.biases = biases + first_lane;                          \
    world.rates = rates + first_lane;                            \
    world.conditions = conditions;                               \
    world.terms = terms;                                         \
    world.actions = actions;                                     \
    world.genes = genes;                                         \
    world.rules = parameters + (index);                          \
    world.totals = OWN_TOTALS(totals, index, TOTAL_COUNT);       \
    world.grid.width = width;                                    \
    world.grid.height = height;                                  \
    world.origin_x = origin_x + 1;                               \
    world.origin_y = origin_y + 1;                               \
    world.groups = groups;                                       \
    world.transports = transports;                               \
    world.tick = tick;                                           \
    world.turn = turn;                                           \
    const World *w = &world;

enum { DIVIDING = 1, DYING = 2 };  // marks

#define WHOLE_SHARE (1 << SHARE_BITS)
#define FOR_NEIGHBOURS _Pragma("unroll") for (int direction = 0; direction < 6; direction++)
#define FOR_GROUPS for (int group = 0; group < w->groups; group++)
#define FOR_MORPHOGENS for (int morphogen = 0; morphogen < w->groups * LANES; morphogen++)

// In the order of the axial offsets (0,-1) (-1,0) (0,1) (1,0) (-1,1) (1,-1). The border makes the
// world's odd columns, which lie half a row higher, even.
static Site neighbour(const World *w, Site site, int direction) {
    const int dx = direction == 0 || direction == 2 ? 0 : direction == 1 || direction == 4 ? -1 : 1;
    const int dy = dx == 0 ? direction - 1 : (~site.x & 1) - (direction == 1 || direction == 5);
    return site_at(w->grid, site.x + dx, site.y + dy);
}

static int opposite(int direction) { return direction < 4 ? direction ^ 2 : direction ^ 1; }
static bool touches(const World *w, Site site, int direction) { return w->touching[site.tile] >> direction & 1; }

static bool is_at_edge(const World *w, Site site) {
    return site.x == 1 || site.y == 1 || site.x == w->grid.width - 2 || site.y == w->grid.height - 2;
}

static size_t group_at(const World *w, int group, int tile) {
    return (size_t)group * w->grid.width * w->grid.height + tile;
}

static size_t lane_at(const World *w, int morphogen, int tile) {
    return group_at(w, morphogen / LANES, tile) * LANES + morphogen % LANES;
}

#define GROUP_OF(plane, tile) ((global uint4 *)(plane))[group_at(w, group, tile)]

static uint share_of(uint amount, uint share) { return ((ulong)amount * share + WHOLE_SHARE / 2) >> SHARE_BITS; }

// Keyed by axial coordinates, so that an organism grows the same way on a larger grid.
static Random stream_at(const World *w, Site site) {
    const int q = site.x - w->origin_x, r = site.y - w->origin_y - (q >> 1);
    return open_stream(key_of_tick(w->rules->seed, w->tick), (uint)q << 16 | (r & 0xFFFF), w->turn);
}

static void tally(const World *w, int total, long amount) { add_to_total(w->totals + total, amount); }
