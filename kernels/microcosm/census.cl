// Statistics, as integer sums and extremes. Each work item (a lane) fills one Census from
// every so many spans of its world, and the host folds the lanes together.

static void note_range(long *low, long *high, long value) {
    *low = min(*low, value);
    *high = max(*high, value);
}

static void count_tile(const World *w, int tile, Census *census) {
    const long enval = w->enval[tile];
    census->enval += enval;
    // A whole field's squares would overflow one long.
    census->enval_squares_high += (enval * enval) >> 32;
    census->enval_squares_low += (uint)(enval * enval);
    note_range(&census->min_enval, &census->max_enval, enval);
    for (int element = 0; element < ELEMENT_COUNT; element++) census->atoms[element] += w->atoms[tile].of[element];
    FOR_EACH_IN(w->lying[tile], record) census->molecules_on_tiles++;
}

static void count_cell(const World *w, int tile, Census *census) {
    const long age = w->tick - w->birth_tick[tile];
    census->population++;
    census->energy += w->energy[tile];
    census->age += age;
    census->generation += w->generation[tile];
    census->attack += w->attack[tile];
    census->defense += w->defense[tile];
    census->optimal_enval += w->optimal_enval[tile];
    note_range(&census->min_energy, &census->max_energy, w->energy[tile]);
    note_range(&census->min_age, &census->max_age, age);
    for (int slot = 0; slot < w->enzyme_count[tile]; slot++) census->enzymes[enzyme_at(w, tile, slot)->enzyme_type]++;
    FOR_EACH_IN(w->held[tile], record) {
        census->molecules_in_cells++;
        for (int element = 0; element < ELEMENT_COUNT; element++)
            census->atoms[element] += w->molecules[record].atoms[element];
    }
}

kernel void take_census(WORLD_ARGUMENTS, global Census *censuses, int lanes, global uint *lineage_sizes, int lineages) {
    OPEN_WORLD(get_global_id(2))
    const int lane = get_global_id(0), tiles = width * height;
    if (lane >= lanes) return;
    Census census = {0};
    census.min_enval = census.min_energy = census.min_age = LONG_MAX;
    census.max_enval = census.max_energy = census.max_age = LONG_MIN;
    for (int first = lane * SPAN_TILES; first < tiles; first += lanes * SPAN_TILES) {
        for (int tile = first; tile < min(first + SPAN_TILES, tiles); tile++) {
            count_tile(w, tile, &census);
            if (w->lineage[tile] == NO_CELL) continue;
            count_cell(w, tile, &census);
            atomic_inc(lineage_sizes + (size_t)w->index * lineages + w->lineage[tile]);
        }
    }
    censuses[(size_t)w->index * lanes + lane] = census;
}
