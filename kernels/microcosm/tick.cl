// One tick is these five kernels, in order. Steps that share a kernel touch different planes,
// or only the work item's own tiles.

#define OPEN_SPAN                          \
    OPEN_WORLD(get_global_id(2))           \
    const Span span = own_span(w->grid);   \
    if (is_outside(w->grid, span)) return; \
    Sites sites;

#define CHOOSE(condition) FIND_SITES(sites, w->grid, span, condition)
#define FOR_CHOSEN(action) FOR_SITES(sites, w->grid, action)

kernel void diffuse_and_survey(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->next_turn[tile] == (ushort)tick)
    prefetch_lists(w, w->lying, &sites);
    int hops = 0;
    FOR_CHOSEN(hops += give_turns(w, site))
    tally(w, TOTAL_MOLECULE_MOVES, hops);

    survey_enval(w, span);
    survey_vacancies(w, span);
}

kernel void land_and_live(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->hop_inbox[tile] != NO_RECORD)
    prefetch_lists(w, w->hop_inbox, &sites);
    FOR_CHOSEN(receive_hops(w, site))

    CHOOSE((w->lineage[tile] != NO_CELL) & (w->ready[tile] != 0))
    FOR_CHOSEN(prefetch_enzymes(w, site))
    prefetch_lists(w, w->lying, &sites);
    prefetch_lists(w, w->held, &sites);

    CHOOSE(w->lineage[tile] != NO_CELL)
    fixed maintenance = 0;
    FOR_CHOSEN(maintenance += live(w, site))
    tally(w, TOTAL_CELL_STEPS, sites.count);
    tally(w, TOTAL_ENERGY_MAINTENANCE, maintenance);
}

kernel void divide(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->claim[tile] != UNCLAIMED)
    FOR_CHOSEN(give_birth(w, site))
}

kernel void settle_and_hunt(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->product_inbox[tile] != NO_RECORD)
    FOR_CHOSEN(receive_products(w, site))

    set_shares(w, span);

    if (!w->rules->predation) return;
    CHOOSE(w->attack[tile] > 0)
    FOR_CHOSEN(hunt(w, site))
}

kernel void feed_and_smooth(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(feed(w, site))

    exchange_shares(w, span);
}
