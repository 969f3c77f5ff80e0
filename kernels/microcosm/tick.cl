// One tick is these five kernels, in order. Steps that share a kernel touch different planes,
// or only the work item's own tiles.

#define OPEN_BAND                                                                           \
    OPEN_WORLD(get_global_id(2))                                                            \
    Band band;                                                                              \
    band.top = span_at(w->grid, (int)get_global_id(0), (int)get_global_id(1) * BAND_ROWS);  \
    if (is_outside(w->grid, band.top)) return;                                              \
    band.rows = least(BAND_ROWS, height - band.top.y);

#define CHOOSE(condition) FOR_ROWS(band, FIND_SITES(*sites, w->grid, span, condition))
#define FOR_CHOSEN(action) FOR_ROWS(band, FOR_SITES(*sites, w->grid, action))
#define AHEAD(plane) PREFETCH_BELOW(plane, w->grid, span, BAND_ROWS)

kernel void diffuse_and_survey(WORLD_ARGUMENTS) {
    OPEN_BAND
    CHOOSE(w->next_turn[tile] == (ushort)tick)
    prefetch_turns(w, &band);
    int hops = 0;
    FOR_ROWS(band, {
        AHEAD(w->lying) AHEAD(w->next_turn)
        survey_enval(w, span);
        survey_vacancies(w, span);
        for (int e = 0; e < 3; e++) AHEAD(lying_atoms(w, e)) AHEAD(w->hop_inbox)
        FOR_SITES(*sites, w->grid, hops += give_turns(w, site))
    })
    tally(w, TOTAL_MOLECULE_MOVES, hops);

    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(forget_quarry(w, site))
}

kernel void land_and_live(WORLD_ARGUMENTS) {
    OPEN_BAND
    CHOOSE(w->hop_inbox[tile] != NO_RECORD)
    prefetch_arrivals(w, w->hop_inbox, &band);
    FOR_CHOSEN(receive_hops(w, site))

    CHOOSE(w->occupied[tile])
    FOR_ROWS(band, { AHEAD(w->hop_inbox) live(w, sites); })
}

kernel void divide(WORLD_ARGUMENTS) {
    OPEN_BAND
    CHOOSE(w->birthplace[tile] != 0)
    FOR_CHOSEN(give_birth(w, site))
}

kernel void settle_and_hunt(WORLD_ARGUMENTS) {
    OPEN_BAND
    CHOOSE(w->product_inbox[tile] != NO_RECORD)
    prefetch_arrivals(w, w->product_inbox, &band);
    FOR_ROWS(band, set_shares(w, span))
    FOR_CHOSEN(receive_products(w, site))

    if (!w->rules->predation) return;
    CHOOSE(w->attack[tile] > 0)
    FOR_CHOSEN(hunt(w, site))
}

kernel void feed_and_smooth(WORLD_ARGUMENTS) {
    OPEN_BAND
    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(feed(w, site))

    FOR_ROWS(band, exchange_shares(w, span))
}
