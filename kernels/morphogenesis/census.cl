// Counts each world's cells for its statistics. A world's census is these two sums, then one for each of `type_count`
// types, and then one for each lane of morphogens.

enum { POPULATION, EDGE_CELLS, FIRST_TYPE };

static void count_own_cells(const World *w, int type_count, GroupTotal *census) {
    const Span span = own_span(w->grid);
    if (is_outside(w->grid, span)) return;
    Sites sites;
    CHOOSE(is_cell(w, tile))
    if (!sites.count) return;
    add_to_group_total(census + POPULATION, sites.count);

    int at_edge = 0;
    FOR_CHOSEN(at_edge += is_at_edge(w, site))
    add_to_group_total(census + EDGE_CELLS, at_edge);

    for (int place = 0; place < type_count; place++) {
        int cells = 0;
        FOR_CHOSEN(cells += w->type[site.tile] == place)
        add_to_group_total(census + FIRST_TYPE + place, cells);
    }
    FOR_MORPHOGENS {
        long sum = 0;
        FOR_CHOSEN(sum += w->now[lane_at(w, morphogen, site.tile)])
        add_to_group_total(census + FIRST_TYPE + type_count + morphogen, sum);
    }
}

kernel void take_census(TAKE_CENSUS_ARGUMENTS) {
    OPEN_WORLD(get_global_id(2))
    const int length = FIRST_TYPE + type_count + w->lanes;
    global Total *census = OWN_TOTALS((global Total *)censuses, w->index, length);
    GATHER(census, length, FIRST_TYPE + MOST_TYPES + MOST_MORPHOGENS, count_own_cells(w, type_count, group_totals))
}
