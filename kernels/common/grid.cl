// Walking a torus of square tiles. A work item owns a span of SPAN_TILES neighbouring tiles
// in one row: a single tile on a GPU, and the whole row on a CPU, where its loops vectorise.

typedef struct {
    int width, height;
} Grid;

typedef struct {
    int x, y, tile;
} Site;

typedef struct {
    int y, first, end;
} Span;

static Span own_span(Grid grid) {
    const int first = (int)get_global_id(0) * SPAN_TILES;
    const Span span = {(int)get_global_id(1), first, min(first + SPAN_TILES, grid.width)};
    return span;
}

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

// Runs `action` for each `site` of the span whose `tile` meets `condition`. Testing 32 tiles
// into a bit mask first is straight-line code, so sparse work costs little more than itself.
#define FOR_SITES_WHERE(grid, span, condition, action)                    \
    for (int from = (span).first; from < (span).end; from += 32) {        \
        const int count = min(32, (span).end - from);                     \
        const long first_tile = (span).y * (grid).width + from;           \
        uint found = 0;                                                   \
        for (int bit = 0; bit < count; bit++) {                           \
            const long tile = first_tile + bit;                           \
            found |= (uint)(condition) << bit;                            \
        }                                                                 \
        for (; found; found &= found - 1) {                               \
            const int bit = 31 - (int)clz(found & -found);                \
            const Site site = site_at(grid, from + bit, (span).y);        \
            action;                                                       \
        }                                                                 \
    }

// Runs `action` for each column `x` of the span. `seam` is the grid's width for the columns
// within `reach` of the torus's seam and 0 elsewhere, so that the compiler drops `column`'s
// wrapping from the middle loop and vectorises it.
#define FOR_COLUMNS(grid, span, reach, action)                                     \
    {                                                                              \
        int x = (span).first;                                                      \
        for (const int seam = (grid).width; x < min((span).end, reach); x++) action; \
        for (const int seam = 0; x < min((span).end, (grid).width - reach); x++) action; \
        for (const int seam = (grid).width; x < (span).end; x++) action;           \
    }

static int column(int x, int seam) { return seam ? wrap(x, seam) : x; }
