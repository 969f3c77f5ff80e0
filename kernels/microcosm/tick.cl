// One tick is these five stages, in order, and a sixth where there is flow or held enval. Every band of the batch
// finishes a stage before any begins the next. Steps that share a stage touch different planes, or only the band's
// own tiles.

#define STAGE(name) static void name##_in(const World *restrict w, Band band)

// How many sites ahead a CPU fetches. Further is no faster.
#define LOOKAHEAD 8

#define FOR_ARRIVALS(flags, inboxes, action)                                  \
    CHOOSE((flags)[tile])                                                     \
    FETCH_FOR(chosen, PREFETCH((inboxes) + site.tile))                        \
    FETCH_FOR(chosen, prefetch_molecule(w, (inboxes)[site.tile]))             \
    FOR_CHOSEN({                                                              \
        const int ahead = chosen.tiles[least(index + LOOKAHEAD, listed - 1)]; \
        if (PREFETCHES) prefetch_landing(w, ahead, (inboxes)[ahead]);         \
        (flags)[site.tile] = false;                                           \
        action;                                                               \
    })

STAGE(diffuse_and_survey) {
    Chosen chosen;
    CHOOSE(w->next_turn[tile] == (ushort)w->tick)
    int hops = give_simple_turns(w, band, &chosen);
    FOR_CHOSEN(hops += give_turns(w, site))
    tally(w, TOTAL_MOLECULE_MOVES, hops);

    FOR_ROWS(band, survey_enval(w, span))
    FOR_ROWS(band, survey_vacancies(w, span))
    if (w->has_walls) {
        global const uchar *clearances = clearance_plane(w);
        const uchar radius = (uchar)w->parameters->sensing_radius;
        CHOOSE(w->occupied[tile] & (clearances[tile] <= radius))
        FETCH_FOR(chosen, PREFETCH(reach_plane(w) + site.tile))
        FOR_CHOSEN(sense_beside_wall(w, site))
    }

    CHOOSE_FEW(uchar, w->quarry)
    FOR_CHOSEN(forget_quarry(w, site))
}

STAGE(land_and_live) {
    Chosen chosen;
    FOR_ARRIVALS(w->has_hops, w->hop_inbox, receive_hops(w, site))

    CHOOSE(w->occupied[tile])
    live(w, band, &chosen);
}

STAGE(divide) {
    Chosen chosen;
    CHOOSE_FEW(uchar, w->birthplace)
    FOR_CHOSEN(give_birth(w, site))
}

STAGE(settle_and_hunt) {
    Chosen chosen;
    FOR_ARRIVALS(w->has_products, w->product_inbox, receive_products(w, site))

    offer_shares(w, band);

    if (!w->parameters->predation) return;
    CHOOSE_FEW(ushort, w->attack)
    FOR_CHOSEN(hunt(w, site))
}

STAGE(feed_and_smooth) {
    Chosen chosen;
    CHOOSE_FEW(uchar, w->quarry)
    FOR_CHOSEN(feed(w, site))

    if (w->counters->smoothed_tick != w->tick) exchange_shares(w, band);
}

static void flow_and_hold_in(const World *restrict w, Band band, bool any_hold, int top_flow_rate, Spares spares) {
    const Weather weather = weather_now(w);
    if (any_hold) hold_band(w, weather, band);
    if (top_flow_rate) flow_through_band(w, weather, band, top_flow_rate, &spares);
}

// Each stage as a kernel, with a work item for each band. crew.cl is the other way to run them.

#define OPEN_BAND                \
    OPEN_WORLD(get_global_id(2)) \
    const Band band = band_at(w->grid, (int)get_global_id(0), (int)get_global_id(1));

#define STAGE_KERNEL(name, kernel_number)                                                              \
    SUMMING_KERNEL(name, WORLD_ARGUMENTS, totals) {                                                    \
        OPEN_BAND                                                                                      \
        if (!is_halted(counters, kernel_number) && !is_outside(w->grid, band.top)) name##_in(w, band); \
    }

STAGE_KERNEL(diffuse_and_survey, KERNEL_DIFFUSE_AND_SURVEY)
STAGE_KERNEL(land_and_live, KERNEL_LAND_AND_LIVE)
STAGE_KERNEL(divide, KERNEL_DIVIDE)
STAGE_KERNEL(settle_and_hunt, KERNEL_SETTLE_AND_HUNT)
STAGE_KERNEL(feed_and_smooth, KERNEL_FEED_AND_SMOOTH)

// It waits whenever the next tick must, and leaves that tick's flag as it is.
SUMMING_KERNEL(flow_and_hold, FLOW_AND_HOLD_ARGUMENTS, totals) {
    OPEN_BAND
    if (counters->halt[KERNEL_DIFFUSE_AND_SURVEY] || is_outside(w->grid, band.top)) return;
    flow_and_hold_in(w, band, any_hold, top_flow_rate, no_spares(spare_queue, spare_ends));
}
