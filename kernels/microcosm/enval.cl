// The enval field: what cells sense of it, and its smoothing.
//
// Each tick brings every tile back within ENVAL_LIMIT. That leaves an int room for all that
// cells can deposit on a tile in one tick, and for the sum of a block with one cell's deposits.

// Multiplying by this divides any int by a divisor of 9 to 32 exactly.
#define RECIPROCAL_BITS 36
#define RECIPROCAL(divisor) ((1UL << RECIPROCAL_BITS) / (divisor) + 1)

static int sum_along_row(global const int *row, int x, int seam, int outer_mask) {
    const int outer = row[column(x - 2, seam)] + row[column(x + 2, seam)];
    return row[column(x - 1, seam)] + row[x] + row[column(x + 1, seam)] + (outer & outer_mask);
}

// The first half of every 5 x 5 sum. It also keeps the field as the tick found it, so that
// cells may deposit straight into `enval`.
static void survey_enval(const World *w, Span span) {
    global const int *row = w->enval + row_start(w->grid, span.y);
    global int *sums = w->row_enval + row_start(w->grid, span.y);
    const int outer_mask = w->parameters->sensing_radius == 2 ? -1 : 0;
    FOR_COLUMNS(w->grid, span, 2, sums[x] = sum_along_row(row, x, seam, outer_mask))
}

// The sum of enval over the block that a cell senses, at the start of the tick.
static int sensed_sum(const World *w, Site site) {
    if (senses_a_wall(w, site.tile)) return w->sensed[site.tile];
    global const int *sums = w->row_enval + site.x;
    const int outer = sums[row_start(w->grid, site.y - 2)] + sums[row_start(w->grid, site.y + 2)];
    const int inner = sums[row_start(w->grid, site.y - 1)] + sums[row_start(w->grid, site.y + 1)];
    return w->row_enval[site.tile] + inner + (w->parameters->sensing_radius == 2 ? outer : 0);
}

// Rounded as by `divide_rounded`, without the wait for a division.
static int sensed_mean(const World *w, int sum) {
    const bool wide = w->parameters->sensing_radius == 2;
    const ulong reciprocal = wide ? RECIPROCAL(25) : RECIPROCAL(9);
    const int mean = (int)((magnitude(sum) + (wide ? 25 / 2 : 9 / 2)) * reciprocal >> RECIPROCAL_BITS);
    return sum < 0 ? -mean : mean;
}

static void deposit_enval(const World *w, Site site, fixed amount) { ATOMIC_ADD(w->enval + site.tile, (int)amount); }

static void saturate_enval(const World *w, Site site) {
    const int excess = w->enval[site.tile] - (int)saturate_at(w, w->enval[site.tile], ENVAL_LIMIT);
    w->enval[site.tile] -= excess;
    tally(w, TOTAL_ENVAL_SUM, -excess);
}

static int share_of(int enval, int weight) { return (int)(((long)enval * weight) >> 32); }

// Smoothing, first half. A tile hands the same share, alpha / 9 of its enval, to each of its
// eight neighbours. However that share is rounded, what one gives another gets.
static void set_shares(const World *w, Span span) {
    global const int *row = w->enval + row_start(w->grid, span.y);
    global int *shares = w->share + row_start(w->grid, span.y);
    const int weight = w->parameters->share_weight;
    // No value, counted from the lower limit, is above this union of their bits.
    uint bits = 0;
    for (int x = span.first; x < span.end; x++) {
        bits |= row[x] + ENVAL_LIMIT;
        shares[x] = share_of(row[x], weight);
    }
    if (bits < 2 * ENVAL_LIMIT) return;
    for (int x = span.first; x < span.end; x++) {
        saturate_enval(w, site_at(w->grid, x, span.y));
        shares[x] = share_of(row[x], weight);
    }
}

static int sum_of_three(global const int *row, int x, int seam) {
    return row[column(x - 1, seam)] + row[x] + row[column(x + 1, seam)];
}

static void exchange_shares(const World *w, Span span) {
    global const int *above = w->share + row_start(w->grid, span.y - 1);
    global const int *shares = w->share + row_start(w->grid, span.y);
    global const int *below = w->share + row_start(w->grid, span.y + 1);
    global int *row = w->enval + row_start(w->grid, span.y);
    FOR_COLUMNS(w->grid, span, 1,
                row[x] += sum_of_three(above, x, seam) + sum_of_three(shares, x, seam) +
                          sum_of_three(below, x, seam) - 9 * shares[x])
}
