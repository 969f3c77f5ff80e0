// The enval field: what cells sense of it, and its smoothing.
//
// Each tick brings every tile back within ENVAL_LIMIT. That leaves an int room for all that
// cells can deposit on a tile in one tick, and for the sum of a block with one cell's deposits.

// Multiplying by this divides any int by a divisor of 9 to 32 exactly.
#define RECIPROCAL_BITS 36
#define RECIPROCAL(divisor) ((1UL << RECIPROCAL_BITS) / (divisor) + 1)

static Span span_of_one(int x, int y) {
    const Span span = {y, x, x + 1};
    return span;
}

// The sum of a plane over the tiles within `radius`, which is 1 or 2.
static int sum_of_block(const World *w, global const int *plane, Site site, int radius) {
    const int width = w->grid.width;
    int sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        global const int *row = plane + row_start(w->grid, site.y + dy);
        sum += row[wrap(site.x - 1, width)] + row[site.x] + row[wrap(site.x + 1, width)];
        if (radius == 2) sum += row[wrap(site.x - 2, width)] + row[wrap(site.x + 2, width)];
    }
    return sum;
}

// Notes what each cell senses as the tick finds the field, so that cells may then deposit straight into `enval`.
static void sum_cells_blocks(const World *w, Span span) {
    Sites cells;
    FIND_SITES(cells, w->grid, span, w->occupied[tile])
    FOR_SITES(cells, w->grid, w->sensed[site.tile] = sum_of_block(w, w->enval, site, w->parameters->sensing_radius))
}

// Rounded as by `divide_rounded`, without the wait for a division.
static int sensed_mean(const World *w, int sum) {
    const bool wide = w->parameters->sensing_radius == 2;
    const ulong reciprocal = wide ? RECIPROCAL(25) : RECIPROCAL(9);
    const int mean = (int)((magnitude(sum) + (wide ? 25 / 2 : 9 / 2)) * reciprocal >> RECIPROCAL_BITS);
    return sum < 0 ? -mean : mean;
}

static void deposit_enval(const World *w, Site site, fixed amount) { add_to_tile(w, w->enval, site.tile, (int)amount); }

static void saturate_enval(const World *w, Site site) {
    const int excess = w->enval[site.tile] - (int)saturate_at(w, w->enval[site.tile], ENVAL_LIMIT);
    w->enval[site.tile] -= excess;
    tally(w, TOTAL_ENVAL_SUM, -excess);
}

static int share_of(int enval, int weight) { return (int)(((long)enval * weight) >> 32); }

// In smoothing, a tile hands the same share, alpha / 9 of its enval, to each of its eight neighbours. However that
// share is rounded, what one gives another gets. This also brings the span's tiles within the limit.
__attribute__((always_inline))
static void work_out_shares(const World *w, Span span, int *shares) {
    global const int *row = w->enval + first_tile_of(w, span);
    const int weight = w->parameters->share_weight, length = length_of(span);
    // No value, counted from the lower limit, is above this union of their bits.
    uint bits = 0;
    IN_FOUR_CHAINS
    for (long place = 0; place < length; place++) {
        bits |= row[place] + ENVAL_LIMIT;
        shares[place] = share_of(row[place], weight);
    }
    if (bits < 2 * ENVAL_LIMIT) return;
    for (int place = 0; place < length; place++) {
        saturate_enval(w, site_at(w->grid, span.first + place, span.y));
        shares[place] = share_of(row[place], weight);
    }
}

// Smoothing, first half.
static void publish_shares(const World *w, Span span) {
    int shares[SPAN_TILES];
    work_out_shares(w, span, shares);
    global int *published = w->share + first_tile_of(w, span);
    for (long place = 0; place < length_of(span); place++) published[place] = shares[place];
}

// Smoothing, second half.
static void exchange_shares_at(const World *w, Site site) {
    w->enval[site.tile] += sum_of_block(w, w->share, site, 1) - 9 * w->share[site.tile];
}
