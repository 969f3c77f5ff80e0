// Telling a CPU what a cell's enzymes will need. None of this changes a result.

// Both parts of a record, which may be NO_RECORD.
static void prefetch_record(const World *w, uint record) {
    prefetch_molecule(w, record);
    PREFETCH(w->bodies + (record == NO_RECORD ? 0 : record));
}

static void prefetch_enzymes(const World *w, int tile) {
    PREFETCH(w->lying + tile);
    PREFETCH(w->held + tile);
    PREFETCH(w->energy + tile);
    PREFETCH(w->timer + tile);
    PREFETCH(w->sensed + tile);
    PREFETCH(w->optimal_enval + tile);
    PREFETCH(w->enzyme_count + tile);
    PREFETCH(kind_at(w, tile, 0));
    PREFETCH(tuning_at(w, tile, lowest_bit(w->ready[tile])));
    PREFETCH(&tuning_at(w, tile, 1)->own_number);
}

static void prefetch_substrates(const World *w, int tile) {
    prefetch_molecule(w, w->lying[tile]);
    prefetch_molecule(w, w->held[tile]);
}

// The body of a list's first molecule, and its second molecule.
static void prefetch_beyond_first(const World *w, uint list) {
    const uint first = list == NO_RECORD ? 0 : list;
    PREFETCH(w->bodies + first);
    prefetch_molecule(w, w->molecules[first].next);
}

// Each of three steps needs what the one before it fetched, so each runs two cells behind the last.
static void fetch_ahead_of(const World *w, const Chosen *ready, int index) {
    if (index + 5 < ready->count) prefetch_enzymes(w, ready->tiles[index + 5]);
    if (index + 3 >= 0 && index + 3 < ready->count) prefetch_substrates(w, ready->tiles[index + 3]);
    if (index + 1 >= 0 && index + 1 < ready->count) {
        prefetch_beyond_first(w, w->lying[ready->tiles[index + 1]]);
        prefetch_beyond_first(w, w->held[ready->tiles[index + 1]]);
    }
}
