// Statistics, as integer sums and extremes. Each work item (a lane) fills one Census from
// every so many spans of its world, and the lanes are then folded together.

static void note_range(long *low, long *high, long value) {
    *low = least(*low, value);
    *high = most(*high, value);
}

static void count_tile(const World *w, int tile, Census *census) {
    const long enval = w->enval[tile];
    census->enval += enval;
    // A whole field's squares would overflow one long.
    census->enval_squares_high += (enval * enval) >> 32;
    census->enval_squares_low += (uint)(enval * enval);
    note_range(&census->min_enval, &census->max_enval, enval);
    FOR_EACH_ELEMENT census->atoms[element] += lying_atoms(w, element)[tile];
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
    for (int slot = 0; slot < w->enzyme_count[tile]; slot++) census->enzymes[kind_at(w, tile, slot)->enzyme_type]++;
    FOR_EACH_IN(w->held[tile], record) {
        census->molecules_in_cells++;
        FOR_EACH_ELEMENT
            census->atoms[element] += atoms_of(w, record, element);
    }
}

// Cells of one lineage that a lane has met in a row. They cost one atomic.
typedef struct {
    uint lineage, cells;
} Streak;

// The host counts again if a lineage had no room.
static void end_streak(Streak *streak, global uint *sizes, uint lineages) {
    if (streak->cells && streak->lineage < lineages) ATOMIC_ADD(sizes + streak->lineage, streak->cells);
    streak->cells = 0;
}

static void count_in_lineage(Streak *streak, uint lineage, global uint *sizes, uint lineages) {
    if (lineage != streak->lineage) end_streak(streak, sizes, lineages);
    streak->lineage = lineage;
    streak->cells++;
}

// Fills one of `censuses` for each of the `lanes`, and counts into `lineage_sizes`, which has room for
// `lineages` in each world.
kernel void take_census(TAKE_CENSUS_ARGUMENTS) {
    OPEN_WORLD(get_global_id(2))
    const int lane = get_global_id(0), spans_across = (width + SPAN_TILES - 1) / SPAN_TILES;
    if (lane >= lanes) return;
    Census census = {0};
    census.min_enval = census.min_energy = census.min_age = LONG_MAX;
    census.max_enval = census.max_energy = census.max_age = LONG_MIN;
    global uint *sizes = lineage_sizes + (size_t)w->index * lineages;
    Streak streak = {NO_CELL, 0};
    Sites cells;
    for (int number = lane; number < spans_across * height; number += lanes) {
        const Span span = span_at(w->grid, number % spans_across, number / spans_across);
        for (int x = span.first; x < span.end; x++) count_tile(w, span.y * width + x, &census);
        FIND_SITES(cells, w->grid, span, w->occupied[tile])
        FOR_SITES(cells, w->grid, prefetch_molecule(w, w->held[site.tile]))
        FOR_SITES(cells, w->grid, count_cell(w, site.tile, &census))
        FOR_SITES(cells, w->grid, count_in_lineage(&streak, w->lineage[site.tile], sizes, lineages))
    }
    end_streak(&streak, sizes, lineages);
    censuses[(size_t)w->index * lanes + lane] = census;
}
