// A work item owns a band: the same span in each of a few neighbouring rows, or one tile on a GPU.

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
        (void)span, (void)sites; /* an action needs only one of them */            \
        action;                                                                    \
    }

// A CPU waits as long for one scattered load as for dozens that it issues together. So it first
// forecasts a molecule that each chosen site will work on, and fetches what that will need a few
// sites ahead. A wrong forecast changes no result.
typedef struct {
    int count, fetched;
    int tile[BAND_TILES];
    uint record[BAND_TILES];  // or NO_RECORD
} Forecast;

// Further ahead is no faster, and a long burst of prefetches is partly dropped.
#define LOOKAHEAD 8

// A tile's item and those above and below. At the torus's seam this misses, harmlessly.
#define PREFETCH_AROUND(plane, tile) \
    _Pragma("unroll") for (int dy = -1; dy <= 1; dy++) PREFETCH((plane) + (tile) + dy * w->grid.width)

static void prefetch_molecule(const World *w, uint record) {
    PREFETCH(w->molecules + (record == NO_RECORD ? 0 : record));
}

// Forecasts the first molecule of each chosen site's list.
static void forecast_firsts(const World *w, Forecast *forecast, global const uint *lists, Band *band) {
    forecast->count = forecast->fetched = 0;
    if (!PREFETCHES) return;
    int count = 0;
    FOR_ROWS(*band, FOR_SITES(*sites, w->grid, {
        prefetch_molecule(w, lists[site.tile]);
        forecast->tile[count] = site.tile;
        forecast->record[count++] = lists[site.tile];
    }))
    forecast->count = count;
}

// Calls `prefetch` with the next tile and record of the forecast, if there is one.
#define FETCH_NEXT(forecast, prefetch)                                  \
    if (PREFETCHES && (forecast).fetched < (forecast).count) {          \
        const int entry = (forecast).fetched++;                         \
        prefetch(w, (forecast).tile[entry], (forecast).record[entry]);  \
    }

// Runs `action` for each chosen `site` of the band, with `prefetch` running ahead of it.
#define FOR_FORECAST(band, forecast, prefetch, action)                                    \
    for (int lead = 0; lead < LOOKAHEAD; lead++) FETCH_NEXT(forecast, prefetch)           \
    FOR_ROWS(band, FOR_SITES(*sites, w->grid, FETCH_NEXT(forecast, prefetch) action))
