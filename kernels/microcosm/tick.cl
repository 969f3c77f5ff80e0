// One tick is these five kernels, in order, and a sixth where there is flow or held enval. Steps that share
// a kernel touch different planes, or only the work item's own tiles.

#define OPEN_OWN_BAND                                                                       \
    OPEN_WORLD(get_global_id(2))                                                            \
    Band band;                                                                              \
    band.top = span_at(w->grid, (int)get_global_id(0), (int)get_global_id(1) * BAND_ROWS);  \
    if (is_outside(w->grid, band.top)) return;                                              \
    band.rows = least(BAND_ROWS, height - band.top.y);

#define OPEN_BAND(kernel_number)                    \
    if (is_halted(counters, kernel_number)) return; \
    OPEN_OWN_BAND

#define CHOOSE(condition) FOR_ROWS(band, FIND_SITES(*sites, w->grid, span, condition))
#define FOR_CHOSEN(action) FOR_ROWS(band, FOR_SITES(*sites, w->grid, action))
#define FOR_ARRIVALS(inboxes, action)                       \
    CHOOSE((inboxes)[tile] != NO_RECORD)                    \
    Forecast arrivals;                                      \
    forecast_firsts(w, &arrivals, inboxes, &band);          \
    FOR_FORECAST(band, arrivals, prefetch_landing, action)

SUMMING_KERNEL(diffuse_and_survey, WORLD_ARGUMENTS, totals) {
    OPEN_BAND(KERNEL_DIFFUSE_AND_SURVEY)
    CHOOSE(w->next_turn[tile] == (ushort)tick)
    Forecast turns;
    forecast_turns(w, &turns, &band);
    int hops = 0;
    FOR_FORECAST(band, turns, prefetch_turn, hops += give_turns(w, site))
    tally(w, TOTAL_MOLECULE_MOVES, hops);

    FOR_ROWS(band, survey_enval(w, span))
    FOR_ROWS(band, survey_vacancies(w, span))
    if (w->has_walls) {
        global const uint *own_reach = reach_plane(w);
        CHOOSE(w->occupied[tile] & (own_reach[tile] != ALL_PLACES))
        FOR_CHOSEN(sense_beside_wall(w, site))
    }

    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(forget_quarry(w, site))
}

SUMMING_KERNEL(land_and_live, WORLD_ARGUMENTS, totals) {
    OPEN_BAND(KERNEL_LAND_AND_LIVE)
    FOR_ARRIVALS(w->hop_inbox, receive_hops(w, site))

    CHOOSE(w->occupied[tile])
    FOR_ROWS(band, live(w, sites))
}

SUMMING_KERNEL(divide, WORLD_ARGUMENTS, totals) {
    OPEN_BAND(KERNEL_DIVIDE)
    CHOOSE(w->birthplace[tile] != 0)
    FOR_CHOSEN(give_birth(w, site))
}

SUMMING_KERNEL(settle_and_hunt, WORLD_ARGUMENTS, totals) {
    OPEN_BAND(KERNEL_SETTLE_AND_HUNT)
    FOR_ARRIVALS(w->product_inbox, receive_products(w, site))

    FOR_ROWS(band, set_shares(w, span))

    if (!w->parameters->predation) return;
    CHOOSE(w->attack[tile] > 0)
    FOR_CHOSEN(hunt(w, site))
}

SUMMING_KERNEL(feed_and_smooth, WORLD_ARGUMENTS, totals) {
    OPEN_BAND(KERNEL_FEED_AND_SMOOTH)
    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(feed(w, site))

    if (counters->smoothed_tick == tick) return;
    FOR_ROWS(band, exchange_shares(w, span))
    if (!w->has_walls) return;
    global const uint *own_reach = reach_plane(w);
    CHOOSE((own_reach[tile] & INNER_PLACES) != INNER_PLACES)
    FOR_CHOSEN(return_hidden_shares(w, site))
}

// It waits whenever the next tick must, and leaves that tick's flag as it is.
SUMMING_KERNEL(flow_and_hold, FLOW_AND_HOLD_ARGUMENTS, totals) {
    if (counters->halt[KERNEL_DIFFUSE_AND_SURVEY]) return;
    OPEN_OWN_BAND
    const Weather weather = weather_now(w);
    if (any_hold) hold_band(w, weather, &band);
    Spares spares = {spare_queue, spare_ends, NO_RECORD, 0};
    if (any_flow) flow_through_band(w, weather, &band, &spares);
}
