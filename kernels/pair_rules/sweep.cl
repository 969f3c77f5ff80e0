// A sweep is 16 rounds. A round cuts the torus into 4 x 4 blocks from a random offset, and each block
// runs one event: an actor among its central 2 x 2 pixels acts on one of its eight neighbours. Both lie
// in the block, so no other work item touches them. workbench/models/pair_rules/memory.py declares the World.

#define OFFSET_STREAM 0xFFFFFFFFu

// The eight neighbours' offsets plus one, two bits each.
#define NEIGHBOUR_X 0x9224u
#define NEIGHBOUR_Y 0xA940u

static int wrap_down(int coordinate, int side) { return coordinate >= side ? coordinate - side : coordinate; }

// A pair's outcomes are an alias table of COLUMNS equally likely columns. A column holds two outcomes,
// a byte each, below the threshold that parts them.
static uint pick_outcome(global const ulong *columns, ulong bits) {
    const ulong column = columns[bits % COLUMNS];
    const ulong threshold = column >> 16, draw = bits / COLUMNS % COLUMN_CHANCE;
    return (uint)(column >> (draw < threshold ? 8 : 0));
}

static void run_event(global uchar *pixels, global const ulong *aliases, Grid grid, int left, int top, ulong bits) {
    const int x = left + 1 + (int)(bits >> 63), y = top + 1 + (int)(bits >> 62 & 1);
    const int direction = 2 * (int)(bits >> 59 & 7);
    const int other_x = x - 1 + (NEIGHBOUR_X >> direction & 3), other_y = y - 1 + (NEIGHBOUR_Y >> direction & 3);
    global uchar *actor = pixels + wrap_down(y, grid.height) * grid.width + wrap_down(x, grid.width);
    global uchar *neighbour = pixels + wrap_down(other_y, grid.height) * grid.width + wrap_down(other_x, grid.width);
    const uint outcome = pick_outcome(aliases + (*actor * MOST_TYPES + *neighbour) * COLUMNS, bits);
    *actor = outcome >> 4 & 15;
    *neighbour = outcome & 15;
}

// Launched over the blocks.
kernel void run_round(WORLD_ARGUMENTS) {
    OPEN_WORLD(get_global_id(2))
    const Grid blocks = {width / BLOCK, height / BLOCK};
    const Span span = own_span(blocks);
    if (is_outside(blocks, span)) return;
    const ulong key = open_stream(key_of_tick(*w->seed, tick), OFFSET_STREAM, w->round).counter;
    const int offset_x = key >> 62, offset_y = key >> 60 & 3;
    for (int x = span.first; x < span.end; x++)
        run_event(w->pixels, w->aliases, w->grid, offset_x + x * BLOCK, offset_y + span.y * BLOCK,
                  scramble(key + (span.y * blocks.width + x + 1) * GOLDEN_GAMMA));
}

// Counts, for each type of centre, the neighbours of each type. Each pair of pixels is counted from
// one end, and the host adds the other.
SUMMING_KERNEL(count_pairs, WORLD_ARGUMENTS, pairs) {
    OPEN_SPAN
    global const uchar *row = w->pixels + span.y * width, *below = w->pixels + row_start(w->grid, span.y + 1);
    int counts[PAIRS_COUNT] = {0};
    for (int x = span.first; x < span.end; x++) {
        const int own = row[x] * MOST_TYPES, east = wrap(x + 1, width);
        counts[own + row[east]]++;
        counts[own + below[wrap(x - 1, width)]]++;
        counts[own + below[x]]++;
        counts[own + below[east]]++;
    }
    for (int pair = 0; pair < PAIRS_COUNT; pair++) ADD_TO_SUMS(w, pairs, pair, counts[pair]);
}
