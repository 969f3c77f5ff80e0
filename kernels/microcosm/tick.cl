// One tick is these five kernels, in order. Steps that share a kernel touch different planes,
// or only the work item's own tiles.

#define OPEN_SPAN                          \
    OPEN_WORLD(get_global_id(2))           \
    const Span span = own_span(w->grid);   \
    if (is_outside(w->grid, span)) return; \
    Sites sites;

#define CHOOSE(condition) FIND_SITES(sites, w->grid, span, condition)
#define AHEAD(plane, down) PREFETCH_BELOW(plane, w->grid, span, down)
#define FOR_CHOSEN(action) FOR_SITES(sites, w->grid, action)

kernel void diffuse_and_survey(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->next_turn[tile] == (ushort)tick)
    AHEAD(w->lying, 1) AHEAD(w->hop_inbox, 2) AHEAD(w->next_turn, 1)
    for (int e = 0; e < 3; e++) AHEAD(lying_atoms(w, e), 2)
    prefetch_lists(w, w->lying, &sites);
 AHEAD(w->enval, 1)
   int hops = 0;
    FOR_CHOSEN(hops += give_turns(w, site))
    tally(w, TOTAL_MOLECULE_MOVES, hops);

    survey_enval(w, span);
    survey_vacancies(w, span);
    CHOOSE(w->quarry[tile] != 0)
    FOR_CHOSEN(forget_quarry(w, site))
}

kernel void land_and_live(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->hop_inbox[tile] != NO_RECORD)
    AHEAD(w->lying, 1) AHEAD(w->hop_inbox, 1) AHEAD(w->next_turn, 1) AHEAD(w->ready, 1)
    for (int e = 0; e < 3; e++) AHEAD(lying_atoms(w, e), 2)
    prefetch_lists(w, w->hop_inbox, &sites);
    FOR_CHOSEN(receive_hops(w, site))

    CHOOSE(w->occupied[tile] & (w->ready[tile] != 0))
    FOR_CHOSEN(prefetch_enzymes(w, site))
    prefetch_lists(w, w->lying, &sites);
    prefetch_lists(w, w->held, &sites);

    CHOOSE(w->occupied[tile])
    live(w, &sites);
}

kernel void divide(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(w->birthplace[tile] != 0)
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

AHEAD(w->enval, 1) AHEAD(w->share, 2)
    exchange_shares(w, span);
}
