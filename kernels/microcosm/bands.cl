// A work item owns a band: the same span in each of a few neighbouring rows, or one tile on a GPU.

#define HAS_BANDS (SPAN_TILES > 1)
#define BAND_ROWS (HAS_BANDS ? CPU_BAND_ROWS : 1)
#define BAND_TILES (BAND_ROWS * SPAN_TILES)

typedef struct {
    Span top;
    int rows;
} Band;

static Band band_at(Grid grid, int across, int down) {
    const int top = down * BAND_ROWS;
    const Band band = {span_at(grid, across, top), HAS_BANDS ? least(BAND_ROWS, grid.height - top) : 1};
    return band;
}

static Span span_in(Band band, int row) {
    const Span span = {band.top.y + row, band.top.first, band.top.end};
    return span;
}

static int length_of(Span span) { return HAS_BANDS ? span.end - span.first : 1; }

static long first_tile_of(const World *w, Span span) { return span.y * w->grid.width + span.first; }

// Runs `action` for each `span` of the band.
#define FOR_ROWS(band, action)                    \
    for (int row = 0; row < (band).rows; row++) { \
        const Span span = span_in(band, row);     \
        action;                                   \
    }

// Asks that the next loop, once vectorised, keep four partial results, so that none waits for the last.
#if CLANG_BUILTINS
#define IN_FOUR_CHAINS _Pragma("clang loop interleave_count(4)")
#else
#define IN_FOUR_CHAINS
#endif

#define LISTED_AT_ONCE (SPAN_TILES >= 64 ? 8 : 0)

// Some of a band's tiles, with room for `list_tiles` to write beyond the last.
typedef struct {
    int count;
    int tiles[BAND_TILES + LISTED_AT_ONCE];
} Chosen;

// Writes out the tiles that are flagged, and returns how many they are.
#if LISTED_AT_ONCE
// A CPU cannot foresee where a loop that stops at the last flag will end, and a wrong guess costs more than
// writing a few tiles too many.
__attribute__((always_inline))
static int list_tiles(int *tiles, int first_tile, int length, TileFlags *flags) {
    for (int place = 0; place < 64; place++) flags->of[length + place] = 0;
    int count = 0;
    for (int from = 0; from < length; from += 64) {
        ulong found = pack_flags(flags->eights + from / 8);
        if (!found) continue;
        int *next = tiles + count;
        count += count_long_bits(found);
        do {
#pragma unroll
            for (int place = 0; place < LISTED_AT_ONCE; place++) {
                *next++ = first_tile + from + trailing_zeros(found);
                found &= found - 1;
            }
        } while (found);
    }
    return count;
}
#else
static int list_tiles(int *tiles, int first_tile, int length, TileFlags *flags) {
    int count = 0;
    for (int place = 0; place < length; place++)
        if (flags->of[place]) tiles[count++] = first_tile + place;
    return count;
}
#endif

#define CHOOSE_IN_SPAN(condition)                                                            \
    {                                                                                        \
        TileFlags flags;                                                                     \
        const long first_tile = first_tile_of(w, span);                                      \
        const int length = length_of(span);                                                  \
        for (int place = 0; place < length; place++) {                                       \
            const long tile = first_tile + place;                                            \
            flags.of[place] = (condition);                                                   \
        }                                                                                    \
        chosen.count += list_tiles(chosen.tiles + chosen.count, first_tile, length, &flags); \
    }

// Lists in `chosen` each `tile` of `band` that meets `condition`, which is 0 or 1. The tests vectorise.
#define CHOOSE(condition) \
    chosen.count = 0;     \
    FOR_ROWS(band, CHOOSE_IN_SPAN(condition))

// Lists the tiles that are not 0 in a plane of this type. It is quicker than CHOOSE if most rows have none.
#define CHOOSE_FEW(type, plane)                                                     \
    chosen.count = 0;                                                               \
    FOR_ROWS(band, {                                                                \
        global const type *items = (plane) + first_tile_of(w, span);                \
        type any = 0;                                                               \
        IN_FOUR_CHAINS                                                              \
        for (long place = 0; place < length_of(span); place++) any |= items[place]; \
        if (any) CHOOSE_IN_SPAN((plane)[tile] != 0)                                 \
    })

// Where only the tile is used, the compiler drops the division.
static Site site_in(const World *w, Band band, int tile) {
    if (!HAS_BANDS) return site_at(w->grid, band.top.first, band.top.y);
    const int y = (uint)tile / (uint)w->grid.width;
    const Site site = {tile - y * w->grid.width, y, tile};
    return site;
}

// Runs `action` for each `site` of `band` that `list` holds. `index` is its place there.
#define FOR_LISTED(list, action)                                          \
    for (int index = 0, listed = (list).count; index < listed; index++) { \
        const Site site = site_in(w, band, (list).tiles[index]);          \
        (void)site; /* an action may need only the index */               \
        action;                                                           \
    }

#define FOR_CHOSEN(action) FOR_LISTED(chosen, action)

// A CPU waits as long for one scattered load as for dozens that it issues together. So it passes over a list to
// fetch what the sites will need before it works on them. A wrong guess changes no result.
#define FETCH_FOR(list, action) \
    if (PREFETCHES) FOR_LISTED(list, action)

// A tile's item and those above and below. At the torus's seam this misses, harmlessly.
#define PREFETCH_AROUND(plane, tile) \
    _Pragma("unroll") for (int dy = -1; dy <= 1; dy++) PREFETCH((plane) + (tile) + dy * w->grid.width)

static void prefetch_molecule(const World *w, uint record) {
    PREFETCH(w->molecules + (record == NO_RECORD ? 0 : record));
}
