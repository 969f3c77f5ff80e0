// A round for worlds that have walls, distant partners or a rule that reads its place. A world with none of
// these gets from it just what sweep.cl gives, so worlds of both kinds can share a batch.
//
// An actor's eight neighbours all lie in its block. A distant partner lies in the block's mate: each round
// matches the blocks at random, and one work item runs the events of two mates, one after the other. So no
// pixel that an event reads or writes is touched by another work item.

#define MATCHING_STREAM 0xFFFFFFFEu

typedef struct {
    ulong key;
    int offset_x, offset_y;
} Round;

typedef struct {
    int x, y;
} Point;

// A point may lie up to a block beyond the torus's seam.
static Site site_of(Grid grid, int x, int y) {
    return site_at(grid, wrap_down(x, grid.width), wrap_down(y, grid.height));
}

// The eight directions are numbered row by row.
static Point offset_toward(int direction) {
    const Point offset = {(int)(NEIGHBOUR_X >> 2 * direction & 3) - 1, (int)(NEIGHBOUR_Y >> 2 * direction & 3) - 1};
    return offset;
}

static Site beside(const World *w, Site site, Point offset) { return shifted(w->grid, site, offset.x, offset.y); }

static Point corner_of(Round own_round, int column, int row) {
    const Point corner = {own_round.offset_x + column * BLOCK, own_round.offset_y + row * BLOCK};
    return corner;
}

static bool is_beyond_a_wall(const World *w, Site site, Point offset) {
    const uint x = site.x + offset.x, y = site.y + offset.y;  // -1 becomes the greatest number
    return w->setting->has_walls && (x >= (uint)w->grid.width || y >= (uint)w->grid.height);
}

// How many of each type lie around a pixel, in four bits each.
static uint count_around(const World *w, Site site) {
    uint counts = 0;
#pragma unroll
    for (int direction = 0; direction < 8; direction++) {
        const Point offset = offset_toward(direction);
        counts += (uint)!is_beyond_a_wall(w, site, offset) << 4 * w->pixels[beside(w, site, offset).tile];
    }
    return counts;
}

// Follows the rule's questions about the place. workbench/models/pair_rules/cases.py describes the steps.
static uint pick_placed_outcome(const World *w, int pair, Site actor, Point offset, ulong bits) {
    global const ulong *cases = w->cases + w->setting->first_case;
    uint next = (uint)cases[pair];
    if (!next) return pick_outcome(w->aliases + pair * COLUMNS, bits);
    uint around = 0;  // until the rule asks
    while (next % STEP_KINDS) {
        const int fact = next % STEP_KINDS - 1;
        if (fact >= FIRST_COUNT && !around) around = count_around(w, actor);
        const uint along = 1 + (fact == FACT_DX ? offset.x : offset.y);
        const uint answer = fact < FIRST_COUNT ? along : around >> 4 * (fact - FIRST_COUNT) & 15;
        next = (uint)cases[next / STEP_KINDS + answer];
    }
    global const ulong *result = cases + next / STEP_KINDS;
    while (*result >> 8 <= bits % CERTAIN) result++;
    return (uint)*result;
}

// The event of the block numbered `block`, whose first pixel is `corner`.
static void run_placed_event(const World *w, Round own_round, int block, Point corner, Point mate) {
    const ulong bits = scramble(own_round.key + (block + 1) * GOLDEN_GAMMA);
    const Site actor = site_of(w->grid, corner.x + 1 + (int)(bits >> 63), corner.y + 1 + (int)(bits >> 62 & 1));
    Point offset = offset_toward((int)(bits >> 59 & 7));
    Site partner = beside(w, actor, offset);
    const uint more_bits = w->setting->mixing ? (uint)(scramble(bits) >> 32) : 0;
    if (more_bits % (uint)ONE < w->setting->mixing) {
        partner = site_of(w->grid, mate.x + (int)(more_bits >> 30), mate.y + (int)(more_bits >> 28 & 3));
        offset.x = offset.y = 0;
    }
    if (is_beyond_a_wall(w, actor, offset) || partner.tile == actor.tile) return;
    const int pair = w->pixels[actor.tile] * MOST_TYPES + w->pixels[partner.tile];
    const uint outcome = pick_placed_outcome(w, pair, actor, offset, bits);
    w->pixels[actor.tile] = outcome >> 4 & 15;
    w->pixels[partner.tile] = outcome & 15;
}

// The blocks sit round a table in a shuffled order, and two are mates if their seats add up to `sum`. As the sum is
// uniform, a block's mate is any block, itself included, with the same chance. The shuffle keeps the mates of
// neighbouring blocks from being neighbours too.
typedef struct {
    uint seats, sum, mask, shift, keys[3];
} Matching;

static Matching draw_matching(Random random, uint seats) {
    const int bits = 64 - leading_zeros(seats - 1);
    Matching matching = {seats, draw_below(&random, seats), (1u << bits) - 1, bits / 2 + 1, {0, 0, 0}};
#pragma unroll
    for (int turn = 0; turn < 3; turn++) matching.keys[turn] = draw_bits(&random);
    return matching;
}

// Each turn permutes the numbers up to the mask. One that is no block's is shuffled again.
static int block_at(const Matching *matching, uint seat) {
    do {
#pragma unroll
        for (int turn = 0; turn < 3; turn++) {
            seat = (seat * 0x9E3779B1u + matching->keys[turn]) & matching->mask;
            seat ^= seat >> matching->shift;
        }
    } while (seat >= matching->seats);
    return (int)seat;
}

// The work item of the lower seat runs both mates.
static void run_mates(const World *w, Round own_round, const Matching *matching, int columns, int seat) {
    const int other_seat = wrap((int)matching->sum - seat, (int)matching->seats);
    if (other_seat < seat) return;
    const int one = block_at(matching, seat), other = block_at(matching, other_seat);
    const Point first = corner_of(own_round, one % columns, one / columns);
    const Point second = corner_of(own_round, other % columns, other / columns);
    run_placed_event(w, own_round, one, first, second);
    if (other != one) run_placed_event(w, own_round, other, second, first);
}

// Launched over the blocks.
kernel void run_placed_round(WORLD_ARGUMENTS) {
    OPEN_WORLD(get_global_id(2))
    const Grid blocks = {width / BLOCK, height / BLOCK};
    const Span span = own_span(blocks);
    if (is_outside(blocks, span)) return;
    const ulong tick_key = key_of_tick(*w->seed, tick), key = open_stream(tick_key, OFFSET_STREAM, w->round).counter;
    const Round own_round = {key, key >> 62, key >> 60 & 3};
    if (w->setting->mixing) {
        const Random random = open_stream(tick_key, MATCHING_STREAM, w->round);
        const Matching matching = draw_matching(random, blocks.width * blocks.height);
        for (int x = span.first; x < span.end; x++)
            run_mates(w, own_round, &matching, blocks.width, span.y * blocks.width + x);
    } else {
        for (int x = span.first; x < span.end; x++) {
            const Point corner = corner_of(own_round, x, span.y);
            run_placed_event(w, own_round, span.y * blocks.width + x, corner, corner);
        }
    }
}

// Counts those of count_pairs' pairs that a wall parts.
SUMMING_KERNEL(count_parted_pairs, WORLD_ARGUMENTS, parted_pairs) {
    OPEN_SPAN
    for (int x = span.first; x < span.end; x++) {
        if (x > 0 && x < width - 1 && span.y < height - 1) continue;
        const Site site = site_at(w->grid, x, span.y);
        for (int direction = 4; direction < 8; direction++) {  // east, and the three below
            const Point offset = offset_toward(direction);
            const int pair = w->pixels[site.tile] * MOST_TYPES + w->pixels[beside(w, site, offset).tile];
            ADD_TO_SUMS(w, parted_pairs, pair, is_beyond_a_wall(w, site, offset));
        }
    }
}
