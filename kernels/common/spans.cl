// For kernels in which a work item owns one span of a row.

#define OPEN_SPAN                          \
    OPEN_WORLD(get_global_id(2))           \
    const Span span = own_span(w->grid);   \
    if (is_outside(w->grid, span)) return; \
    Sites sites;                           \
    (void)sites; /* only CHOOSE needs it */

#define CHOOSE(condition) FIND_SITES(sites, w->grid, span, condition)
#define FOR_CHOSEN(action) FOR_SITES(sites, w->grid, action)
#define FOR_OWN_TILES \
    for (long tile = span.y * w->grid.width + span.first; tile < span.y * w->grid.width + span.end; tile++)
