// Walking a torus of square tiles. A work item owns a span of SPAN_TILES neighbouring tiles
// in one row: a single tile on a GPU, and hundreds on a CPU, where its loops vectorise.

typedef struct {
    int width, height;
} Grid;

typedef struct {
    int x, y, tile;
} Site;

typedef struct {
    int y, first, end;
} Span;

static Span span_at(Grid grid, int across, int y) {
    const Span span = {y, across * SPAN_TILES, least((across + 1) * SPAN_TILES, grid.width)};
    return span;
}

static Span own_span(Grid grid) { return span_at(grid, (int)get_global_id(0), (int)get_global_id(1)); }

// Launches are padded to whole work-groups, so some work items own nothing.
static bool is_outside(Grid grid, Span span) { return span.y >= grid.height || span.first >= grid.width; }

// For a coordinate at most one side out of range. Cheaper than %.
static int wrap(int coordinate, int side) {
    return coordinate + (coordinate < 0 ? side : 0) - (coordinate >= side ? side : 0);
}

static int row_start(Grid grid, int y) { return wrap(y, grid.height) * grid.width; }

static Site site_at(Grid grid, int x, int y) {
    const Site site = {x, y, y * grid.width + x};
    return site;
}

static Site shifted(Grid grid, Site site, int dx, int dy) {
    return site_at(grid, wrap(site.x + dx, grid.width), wrap(site.y + dy, grid.height));
}

// Some of the sites of one span.
typedef struct {
    int y, count;
    ushort x[SPAN_TILES];
} Sites;

#if SPAN_TILES >= 64
// A byte for each tile of a span, 0 or 1, and room to pad them to a multiple of 64.
typedef union {
    uchar of[SPAN_TILES + 64];
    ulong eights[SPAN_TILES / 8 + 8];
} TileFlags;

// 64 flags as a bit each.
static ulong pack_flags(const ulong *eights) {
    const ulong gather = 0x0102040810204080UL;  // multiplying moves each byte's lowest bit into the top byte
    ulong any = 0, packed = 0;
#pragma unroll
    for (int eight = 0; eight < 8; eight++) any |= eights[eight];
    if (!any) return 0;
#pragma unroll
    for (int eight = 0; eight < 8; eight++) packed |= eights[eight] * gather >> 56 << 8 * eight;
    return packed;
}

static int list_flagged(ushort *columns, Span span, TileFlags *flags) {
    const int length = span.end - span.first;
    for (int place = 0; place < 64; place++) flags->of[length + place] = 0;
    int count = 0;
    for (int from = 0; from < length; from += 64)
        for (ulong found = pack_flags(flags->eights + from / 8); found; found &= found - 1)
            columns[count++] = span.first + from + 63 - leading_zeros(found & -found);
    return count;
}
#else
typedef struct {
    uchar of[SPAN_TILES];
} TileFlags;

static int list_flagged(ushort *columns, Span span, TileFlags *flags) {
    int count = 0;
    for (int x = span.first; x < span.end; x++)
        if (flags->of[x - span.first]) columns[count++] = x;
    return count;
}
#endif

// Fills `sites` with those of the span whose `tile` meets `condition`, which is 0 or 1. The tests
// vectorise, and a long span's are read 64 at a time, so sparse work costs little more than itself.
#define FIND_SITES(sites, grid, span, condition)                         \
    {                                                                    \
        TileFlags tile_flags;                                            \
        const long first_tile = (span).y * (grid).width + (span).first;  \
        for (int bit = 0; bit < (span).end - (span).first; bit++) {      \
            const long tile = first_tile + bit;                          \
            tile_flags.of[bit] = (condition);                            \
        }                                                                \
        (sites).y = (span).y;                                            \
        (sites).count = list_flagged((sites).x, span, &tile_flags);      \
    }

// Runs `action` for each `site` of `sites`.
#define FOR_SITES(sites, grid, action)                                   \
    for (int index = 0; index < (sites).count; index++) {                \
        const Site site = site_at(grid, (sites).x[index], (sites).y);    \
        action;                                                          \
    }

// A GPU hides the wait for scattered memory behind other work items. A CPU has to be told what
// its next sites will need.
#if PREFETCHES
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address)
#endif

// Runs `action` for each column `x` of the span. `seam` is the grid's width for the columns
// within `reach` of the torus's seam and 0 elsewhere, so that the compiler drops `column`'s
// wrapping from the middle loop and vectorises it.
#define FOR_COLUMNS(grid, span, reach, action)                                 \
    {                                                                          \
        const int middle = least((span).end, reach);                           \
        const int beyond = least((span).end, (grid).width - reach);            \
        int x = (span).first;                                                  \
        for (const int seam = (grid).width; x < middle; x++) action;           \
        for (const int seam = 0; x < beyond; x++) action;                      \
        for (const int seam = (grid).width; x < (span).end; x++) action;       \
    }

static int column(int x, int seam) { return seam ? wrap(x, seam) : x; }
