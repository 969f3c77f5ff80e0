// What the rules report while flows are counted. It changes nothing in the state.

static FlowKey key_between(uint kind, uint group, uint other) {
    const FlowKey key = {kind, group, {other, 0, 0}};
    return key;
}

static uint group_at(const World *w, int tile) { return group_with(w, tile, w->clan[tile]); }

// Several biters may share one cell. Each gets its share of the energy, and the meal counts for the one with the
// highest priority, so that the meals add up to the cells eaten. `captors` has a bit for each neighbour, row by row.
static void note_meal(const World *w, Site prey, uint captors, long share) {
    if (!is_counting(w)) return;
    int first = prey.tile;
    for (uint left = captors; left; left &= left - 1) {
        const int place = lowest_bit(left) + (lowest_bit(left) >= 4);
        const int biter = tile_at(w, prey, place % 3 - 1, place / 3 - 1);
        if (left == captors || priority(w, biter) > priority(w, first)) first = biter;
        add_flow(w, key_between(FLOW_MEAL, group_at(w, biter), group_at(w, prey.tile)), 0, share, 0);
    }
    add_flow(w, key_between(FLOW_MEAL, group_at(w, first), group_at(w, prey.tile)), 1, 0, 0);
}

kernel void count_stocks(WORLD_ARGUMENTS) {
    OPEN_SPAN
    CHOOSE(is_cell(w->type[tile]))
    FOR_CHOSEN(add_stock(w, key_between(FLOW_LIVING, group_at(w, site.tile), 0), w->energy[site.tile]))
}
