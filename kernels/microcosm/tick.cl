// One tick is these five kernels, in order. Steps that share a kernel touch different planes,
// or only the work item's own tiles.

#define OPEN_SPAN                        \
    OPEN_WORLD(get_global_id(2))         \
    const Span span = own_span(w->grid); \
    if (is_outside(w->grid, span)) return;

kernel void diffuse_and_survey(WORLD_ARGUMENTS) {
    OPEN_SPAN
    int hops = 0;
    FOR_SITES_WHERE(w->grid, span, w->next_turn[tile] == (ushort)tick, hops += give_turns(w, site))
    tally(w, TOTAL_MOLECULE_MOVES, hops);
    survey_enval(w, span);
    survey_vacancies(w, span);
}

kernel void land_and_live(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_SITES_WHERE(w->grid, span, w->hop_inbox[tile] != NO_RECORD, receive_hops(w, site))
    int cells = 0;
    fixed maintenance = 0;
    FOR_SITES_WHERE(w->grid, span, w->lineage[tile] != NO_CELL, cells++; maintenance += live(w, site))
    tally(w, TOTAL_CELL_STEPS, cells);
    tally(w, TOTAL_ENERGY_MAINTENANCE, maintenance);
}

kernel void divide(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_SITES_WHERE(w->grid, span, w->claim[tile] != UNCLAIMED, give_birth(w, site))
}

kernel void settle_and_hunt(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_SITES_WHERE(w->grid, span, w->product_inbox[tile] != NO_RECORD, receive_products(w, site))
    set_shares(w, span);
    if (w->rules->predation) FOR_SITES_WHERE(w->grid, span, w->attack[tile] > 0, hunt(w, site))
}

kernel void feed_and_smooth(WORLD_ARGUMENTS) {
    OPEN_SPAN
    FOR_SITES_WHERE(w->grid, span, w->quarry[tile] != 0, feed(w, site))
    exchange_shares(w, span);
}
