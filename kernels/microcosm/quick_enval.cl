// A CPU's shortcuts through enval.cl, with the same results. They add up each column once, for all the blocks that
// share it, and keep what only the band itself needs out of the planes.

#if HAS_BANDS

// Left to itself, Clang carries a neighbour's value from one turn of a loop to the next, and then cannot vectorise it.
#if CLANG_BUILTINS
#define LANE_COUNT 16
typedef int WideLanes __attribute__((ext_vector_type(LANE_COUNT), aligned(4)));
#else
#define LANE_COUNT 1
typedef int WideLanes;
#endif

// Runs `action` along rows of ints, on many at a time and then singly. In it, LANES(row) stands for those at hand.
#define FOR_LANES(length, action)                                     \
    {                                                                 \
        long place = 0;                                               \
        for (; place + LANE_COUNT <= (length); place += LANE_COUNT) { \
            typedef WideLanes Lanes;                                  \
            action;                                                   \
        }                                                             \
        for (; place < (length); place++) {                           \
            typedef int Lanes;                                        \
            action;                                                   \
        }                                                             \
    }
#define LANES(row) (*(Lanes *)((row) + place))
#define GLOBAL_LANES(row) (*(global Lanes *)((row) + place))

// A value for each tile of a span, from `of + MARGIN`, and for a few on either side.
#define MARGIN 4
typedef struct {
    int of[MARGIN + SPAN_TILES + MARGIN];
} __attribute__((aligned(16))) WideRow;

#define SUM_OF_FIVE(far_one, one, middle, other, far_other) \
    ((one) + (middle) + (other) + (((far_one) + (far_other)) & outer_mask))

// As `sum_of_block`, for every tile of the span.
static void sum_all_blocks(const World *w, Span span) {
    const int outer_mask = w->parameters->sensing_radius == 2 ? -1 : 0, length = length_of(span);
    global const int *rows[5];
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) rows[dy + 2] = w->enval + row_start(w->grid, span.y + dy) + span.first;
    WideRow memory;
    int *columns = memory.of + MARGIN;
    FOR_LANES(length, LANES(columns) = SUM_OF_FIVE(GLOBAL_LANES(rows[0]), GLOBAL_LANES(rows[1]), GLOBAL_LANES(rows[2]),
                                                   GLOBAL_LANES(rows[3]), GLOBAL_LANES(rows[4])))
#pragma unroll
    for (int outside = 0; outside < 4; outside++) {
        const int place = outside < 2 ? outside - 2 : length + outside - 2;
        const int x = wrap(span.first + place, w->grid.width) - span.first;
        columns[place] = SUM_OF_FIVE(rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x]);
    }
    global int *sums = w->sensed + first_tile_of(w, span);
    FOR_LANES(length, GLOBAL_LANES(sums) = SUM_OF_FIVE(LANES(columns - 2), LANES(columns - 1), LANES(columns),
                                                       LANES(columns + 1), LANES(columns + 2)))
}

// With more cells than one in this many tiles, it is quicker to sum every block than theirs alone.
#define CROWDED 32

static void survey_enval(const World *w, Span span) {
    global const uchar *occupied = w->occupied + first_tile_of(w, span);
    ushort cells = 0;
    for (long place = 0; place < length_of(span); place++) cells += occupied[place];
    if (cells * CROWDED > length_of(span)) sum_all_blocks(w, span);
    else if (cells) sum_cells_blocks(w, span);
}

// Only the shares of a band's rim are needed by others.
static void offer_shares(const World *w, Band band) {
    FOR_ROWS(band, {
        if (row == 0 || row == band.rows - 1) {
            publish_shares(w, span);
        } else if (length_of(span) < w->grid.width) {
            publish_shares(w, span_of_one(span.first, span.y));
            publish_shares(w, span_of_one(span.end - 1, span.y));
        }
    })
}

// The shares of one of the band's rows, or of the row above or below it, and of a tile beyond each end.
static void gather_shares(const World *w, Band band, int row, int *shares) {
    const Span span = span_in(band, row);
    const int length = length_of(span);
    global const int *published = w->share + row_start(w->grid, span.y);
    if (row >= 0 && row < band.rows) work_out_shares(w, span, shares);
    else FOR_LANES(length, LANES(shares) = GLOBAL_LANES(published + span.first))
    const bool is_whole_row = length == w->grid.width;
    shares[-1] = is_whole_row ? shares[length - 1] : published[wrap(span.first - 1, w->grid.width)];
    shares[length] = is_whole_row ? shares[0] : published[wrap(span.end, w->grid.width)];
}

// As `return_hidden_shares`, for the tiles of a span, from the shares of the rows around it.
static void return_hidden_shares_along(const World *w, Span span, const int *above, const int *own, const int *below) {
    global const uchar *clearances = clearance_plane(w);
    Chosen chosen;
    chosen.count = 0;
    CHOOSE_IN_SPAN(clearances[tile] <= 1)
    const int *rows[3] = {above, own, below};
    for (int index = 0; index < chosen.count; index++) {
        const int tile = chosen.tiles[index], place = tile - first_tile_of(w, span);
        const uint hidden = ~reach_plane(w)[tile];
        int returned = 0;
#pragma unroll
        for (int neighbour = 0; neighbour < 9; neighbour++) {
            const int dx = neighbour % 3 - 1, dy = neighbour / 3 - 1;
            returned += (own[place] - rows[dy + 1][place + dx]) & -(int)((hidden & place_bit(dx, dy)) != 0);
        }
        w->enval[tile] += returned;
    }
}

// A row's enval changes only after the shares of the row below it have been worked out.
static void exchange_shares(const World *w, Band band) {
    WideRow memory[4];
    int *above = memory[0].of + MARGIN, *own = memory[1].of + MARGIN, *below = memory[2].of + MARGIN;
    int *columns = memory[3].of + MARGIN;
    const int length = length_of(band.top);
    for (int row = -2; row < band.rows; row++) {
        int *const oldest = above;
        above = own;
        own = below;
        below = oldest;
        gather_shares(w, band, row + 1, below);
        if (row < 0) continue;
        FOR_LANES(length, LANES(columns) = LANES(above) + LANES(own) + LANES(below))
        columns[-1] = above[-1] + own[-1] + below[-1];
        columns[length] = above[length] + own[length] + below[length];
        global int *enval = w->enval + first_tile_of(w, span_in(band, row));
        FOR_LANES(length,
                  GLOBAL_LANES(enval) += LANES(columns - 1) + LANES(columns) + LANES(columns + 1) - 9 * LANES(own))
        if (w->has_walls) return_hidden_shares_along(w, span_in(band, row), above, own, below);
    }
}

#else
static void survey_enval(const World *w, Span span) { sum_cells_blocks(w, span); }

static void offer_shares(const World *w, Band band) { publish_shares(w, band.top); }

static void exchange_shares(const World *w, Band band) {
    const Site site = site_at(w->grid, band.top.first, band.top.y);
    exchange_shares_at(w, site);
    if (is_near_wall(w, site.tile, 1)) return_hidden_shares(w, site);
}
#endif
