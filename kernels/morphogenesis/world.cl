// One organism of a batch, as a work item sees it. World, the other structs and the constants are generated from
// workbench/models/morphogenesis/program.py. The grid has a border of OUTSIDE sites, so every cell has
// six neighbouring sites.

enum { DIVIDING = 1, DYING = 2 };  // marks

#define WHOLE_SHARE (1 << SHARE_BITS)
#define FOR_NEIGHBOURS _Pragma("unroll") for (int direction = 0; direction < 6; direction++)
#define FOR_GROUPS for (int group = 0; group < w->lanes / LANES; group++)
#define FOR_MORPHOGENS for (int morphogen = 0; morphogen < w->lanes; morphogen++)

// Begins a kernel, and chooses the living cells of the work item's span.
#define OPEN_CELLS \
    OPEN_SPAN      \
    CHOOSE(is_cell(w, tile))

static bool is_cell(const World *w, long tile) { return w->type[tile] < EMPTY; }

// A parent's draw picks among its free neighbours in this order.
enum { SOUTH, SOUTH_WEST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH_EAST };

static Site neighbour(const World *w, Site site, int direction) {
    const int raised = ~site.x & 1;  // The border makes the world's odd columns, which lie half a row higher, even.
    switch (direction) {
        case SOUTH: return site_at(w->grid, site.x, site.y - 1);
        case SOUTH_WEST: return site_at(w->grid, site.x - 1, site.y + raised - 1);
        case NORTH: return site_at(w->grid, site.x, site.y + 1);
        case NORTH_EAST: return site_at(w->grid, site.x + 1, site.y + raised);
        case NORTH_WEST: return site_at(w->grid, site.x - 1, site.y + raised);
        default: return site_at(w->grid, site.x + 1, site.y + raised - 1);
    }
}

static int opposite(int direction) { return direction < NORTH_WEST ? direction ^ 2 : direction ^ 1; }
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
static Random stream_at(const World *w, Site site, int turn) {
    const int q = site.x - w->origin_x;
    const int r = site.y - w->origin_y - (q >> 1);
    return open_stream(key_of_tick(w->parameters->seed, w->tick), (uint)q << 16 | (r & 0xFFFF), turn);
}

static void tally(const World *w, int total, long amount) { ADD_TO_SUMS(w, totals, total, amount); }
