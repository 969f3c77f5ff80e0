// A CPU's shortcut through `hold_span`, with the same result.
//
// Holding spends its time reading three planes, and two of them are usually the same along most of a row. So the host
// lists each row's stretches of one hold rate and one swing (see stretches.py), and only the targets are read.

#if HAS_BANDS
static long hold_stretch(const World *w, Weather weather, Span span, global const Stretch *stretch) {
    const long first = first_tile_of(w, span), length = length_of(span);
    global int *restrict enval = w->enval + first;
    global const int *targets = ground_plane(w, GROUND_HELD_ENVAL) + first;
    const int rate = seasonal_rate(stretch->hold_rate, weather.hold_factor), swing = stretch->enval_swing;
    long added = 0;
    IN_FOUR_CHAINS
    for (long place = 0; place < length; place++) {
        const int change = scaled(seasonal_target(targets[place], swing, weather.sine) - enval[place], rate);
        enval[place] += change;
        added += change;
    }
    return added;
}

// Those two rows down, a cache line at a time.
static void prefetch_later_targets(const World *w, Span span) {
    global const int *targets = ground_plane(w, GROUND_HELD_ENVAL) + first_tile_of(w, span) + 2 * w->grid.width;
    for (int place = 0; place < length_of(span); place += 16) PREFETCH(targets + place);
}

static long hold_row(const World *w, Weather weather, Span span) {
    global const Stretch *stretches = w->stretches + ((size_t)w->index * w->grid.height + span.y) * STRETCHES_IN_A_ROW;
    prefetch_later_targets(w, span);
    long added = 0;
    for (int number = 0; number < STRETCHES_IN_A_ROW && span.first < span.end; number++) {
        const Span part = {span.y, span.first, bounded(stretches[number].end, span.first, span.end)};
        if (stretches[number].hold_rate) added += hold_stretch(w, weather, part, stretches + number);
        span.first = part.end;
    }
    return added + hold_span(w, weather, span);
}
#else
static long hold_row(const World *w, Weather weather, Span span) { return hold_span(w, weather, span); }
#endif

static void hold_band(const World *w, Weather weather, Band band) {
    long added = 0;
    FOR_ROWS(band, added += hold_row(w, weather, span))
    tally(w, TOTAL_ENVAL_HELD, added);
    tally(w, TOTAL_ENVAL_SUM, added);
}
