// Counts each world's cells for its statistics. A world's census is these two sums, then one for each of `type_count`
// types, and then one for each lane of morphogens.

enum { POPULATION, EDGE_CELLS, FIRST_TYPE };

kernel void take_census(TAKE_CENSUS_ARGUMENTS) {
    OPEN_CELLS
    if (!sites.count) return;
    const int first_morphogen = FIRST_TYPE + type_count;
    const int length = first_morphogen + w->lanes;
    global Total *census = OWN_TOTALS((global Total *)censuses, w->index, length);
    add_to_total(census + POPULATION, sites.count);

    int at_edge = 0;
    FOR_CHOSEN(at_edge += is_at_edge(w, site))
    add_to_total(census + EDGE_CELLS, at_edge);

    for (int place = 0; place < type_count; place++) {
        int cells = 0;
        FOR_CHOSEN(cells += w->type[site.tile] == place)
        add_to_total(census + FIRST_TYPE + place, cells);
    }
    FOR_MORPHOGENS {
        long sum = 0;
        FOR_CHOSEN(sum += w->now[lane_at(w, morphogen, site.tile)])
        add_to_total(census + first_morphogen + morphogen, sum);
    }
}
