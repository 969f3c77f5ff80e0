// One world of a batch, as a work item sees it. The World, the structs and the constants are generated
// from workbench/models/plants/memory.py, which says what each array holds.
//
// Energy and charge count ten-thousandths (UNIT), and organic matter whole units. A cell writes only
// its own tile, and the empty tiles that it has won. To reach any other it posts a notice there, and
// that tile gathers what its neighbours did in a later kernel.

// What a cell has asked for in this tick. The tests below depend on this order.
enum {
    NO_PLAN, BITE, PULL_ORGANIC, PULL_CHARGE,
    TAKE_ORGANIC, TAKE_CHARGE, PUSH_ORGANIC, PUSH_CHARGE, SCATTER,
    GROW, STEP, ATTACH, FLY, SHOOT_BULLET, SHOOT_OFFSPRING
};

static bool works_own_soil(int plan) { return (plan >= TAKE_ORGANIC) & (plan <= SCATTER); }
static bool is_placement(int plan) { return plan >= GROW; }
static bool is_strike(int plan) { return plan >= FLY; }
static bool is_shot(int plan) { return plan >= SHOOT_BULLET; }

// The bits of a cell's fate. A marked cell dies at the end of the tick, and a fresh one is new or newly wood.
enum { MARKED = 1, DETACHING = 2, FRESH = 4, MUTANT = 8 };

// The bits of a tile's notices.
enum { BITTEN = 1, APPROACHED = 2, PULLED = 4, DEPOSITED = 8, RECYCLED = 16 };

// Each purpose has its own random stream.
enum { FOR_PRIORITY, FOR_TURN, FOR_REST, FOR_CONDITIONS, FOR_MUTATION };

// A cell's sides, in quarter turns from where it faces.
enum { AHEAD, RIGHT, BACK, LEFT };

#define BLOCK_TILES 9
#define ALL_DIRECTIONS 15
#define BULLET_ENERGY (30 * UNIT)
#define FOR_DIRECTIONS for (int direction = 0; direction < 4; direction++)
#define FOR_BLOCK(reach) for (int dy = -(reach); dy <= (reach); dy++) for (int dx = -(reach); dx <= (reach); dx++)

// A gene's first bytes say what grows on the left, ahead and on the right: toward LEFT + side.
#define FOR_GROWING_SIDES for (int side = 0; side < 3; side++)

static int turned(int direction, int side) { return (direction + side) & 3; }

static Site toward(const World *w, Site site, int direction, int steps) {
    const int dx = (direction == EAST) - (direction == WEST);
    const int dy = (direction == SOUTH) - (direction == NORTH);
    return shifted(w->grid, site, steps * dx, steps * dy);
}

static int tile_toward(const World *w, Site site, int direction) { return toward(w, site, direction, 1).tile; }
static int tile_at(const World *w, Site site, int dx, int dy) { return shifted(w->grid, site, dx, dy).tile; }

static int tile_on(const World *w, Site site, int side) {
    return tile_toward(w, site, turned(w->facing[site.tile], side));
}

static bool is_cell(int type) { return type < WALL; }
static bool is_edible(int type) { return type <= ROOT; }
static bool is_tissue(int type) { return type >= LEAF && type <= WOOD; }
static bool is_attached(const World *w, int tile) { return w->parent[tile] != LONE; }
static bool is_marked(const World *w, int tile) { return w->fate[tile] & MARKED; }
static bool has_organic_poison(const World *w, int tile) { return w->organic[tile] >= w->parameters->organic_poison; }
static bool has_charge_poison(const World *w, int tile) { return w->charge[tile] >= w->parameters->charge_poison; }
static bool is_poisoned(const World *w, int tile) { return has_organic_poison(w, tile) || has_charge_poison(w, tile); }

static long cell_cost(const World *w) { return w->parameters->body_cost * UNIT + w->parameters->work_cost; }
static long shot_cost(const World *w) { return BULLET_ENERGY + cell_cost(w); }

static Random stream_at(const World *w, int tile, uint purpose) { return open_stream(w->tick_key, tile, purpose); }

// Ties go to the higher tile.
static ulong priority(const World *w, int tile) {
    Random random = stream_at(w, tile, FOR_PRIORITY);
    return (ulong)draw_bits(&random) << 32 | (uint)tile;
}

static void tally(const World *w, int total, long amount) { ADD_TO_SUMS(w, totals, total, amount); }
static void post(const World *w, int tile, uint notice) { atomic_or(w->notices + tile, notice); }

static void post_around(const World *w, Site site, uint notice) {
    FOR_BLOCK(1) post(w, tile_at(w, site, dx, dy), notice);
}

static bool aims_toward(const World *w, int tile, int direction) { return w->aim[tile] >> direction & 1; }

// Whether the cell on `tile`, which lies in `direction` from here, aims back this way.
static bool aims_here(const World *w, int tile, int direction) { return aims_toward(w, tile, turned(direction, BACK)); }

// A sprout that runs a command takes its failure gene at once, and this replaces it.
static void succeed(const World *w, int tile) { w->gene[tile] = w->success_gene[tile]; }

// The slots of the store are dealt in turn to four arrays.
static global uchar *genome_in(const World *w, uint slot) {
    global uchar *even = slot & 2 ? w->shelf_2 : w->shelf_0, *odd = slot & 2 ? w->shelf_3 : w->shelf_1;
    return (slot & 1 ? odd : even) + (size_t)(slot / 4) * w->stride;
}

static global const uchar *active_gene(const World *w, int tile) {
    return genome_in(w, w->slot[tile]) + w->gene[tile] * GENE_BYTES;
}

static uchar gene_number(const World *w, uchar byte) { return byte % (uint)w->parameters->genes; }
