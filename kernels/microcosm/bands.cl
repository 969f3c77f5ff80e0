// A work item owns a band: the same span in each of a few neighbouring rows, or one tile on a GPU.
//
// A CPU waits as long for one scattered load as for dozens that it issues together. So before it
// works on some of a band's sites, it fetches what all of them will need. That changes no result.

#define BAND_ROWS (SPAN_TILES > 1 ? CPU_BAND_ROWS : 1)
#define BAND_TILES (BAND_ROWS * SPAN_TILES)

typedef struct {
    Span top;
    int rows;
    Sites chosen[BAND_ROWS];
} Band;

// Runs `action` for each `span` of the band, whose chosen sites are `sites`.
#define FOR_ROWS(band, action)                                                     \
    for (int row = 0; row < (band).rows; row++) {                                  \
        const Span span = {(band).top.y + row, (band).top.first, (band).top.end};  \
        Sites *sites = (band).chosen + row;                                        \
        action;                                                                    \
    }

// A molecule of each of several lists, and the tile that the list belongs to.
typedef struct {
    int count;
    int tile[BAND_TILES + 1];
    uint record[BAND_TILES + 1];
} Cursors;

#define PREFETCHED_DEPTH 5

// Adds a cursor if it is `wanted`, without a branch. Returns the new count.
static int add_cursor(Cursors *cursors, int count, int tile, uint record, bool wanted) {
    cursors->tile[count] = tile;
    cursors->record[count] = record;
    return count + wanted;
}

static int follow_link(const World *w, Cursors *cursors, int count, int tile, uint link) {
    PREFETCH(w->molecules + (link == NO_RECORD ? 0 : link));
    return add_cursor(cursors, count, tile, link, link != NO_RECORD);
}

// Starts on the lists of the band's chosen sites.
static void start_lists(const World *w, Cursors *cursors, global const uint *lists, Band *band) {
    int count = 0;
    FOR_ROWS(*band, FOR_SITES(*sites, w->grid, count = follow_link(w, cursors, count, site.tile, lists[site.tile])))
    cursors->count = count;
}

static void advance(const World *w, Cursors *cursors) {
    int count = 0;
    for (int index = 0; index < cursors->count; index++)
        count = follow_link(w, cursors, count, cursors->tile[index], w->molecules[cursors->record[index]].next);
    cursors->count = count;
}

// Fetches the first few molecules of each chosen site's list, with their bodies.
static void prefetch_lists(const World *w, global const uint *lists, Band *band) {
    if (!PREFETCHES) return;
    Cursors cursors;
    start_lists(w, &cursors, lists, band);
    for (int depth = 0; depth < PREFETCHED_DEPTH && cursors.count; depth++) {
        for (int index = 0; index < cursors.count; index++) PREFETCH_FOR_LATER(w->bodies + cursors.record[index]);
        advance(w, &cursors);
    }
}

// Fetches a plane's items on a tile and around it. Across the torus's seam it guesses wrong, harmlessly.
#define PREFETCH_AROUND(plane, tile)                       \
    _Pragma("unroll") for (int dy = -1; dy <= 1; dy++)     \
        PREFETCH_FOR_LATER((plane) + (tile) + dy * w->grid.width)
