// Reads what the view shows. These run between ticks, on one world, with a work item for each sample of a patch.

#define OPEN_SAMPLE          \
    OPEN_WORLD(chosen_world) \
    OPEN_PATCH               \
    const int tile = y * width + x;

// Floats are for the eye only.
kernel void sample_channel(SAMPLE_CHANNEL_ARGUMENTS) {
    OPEN_SAMPLE
    values[sample] = as_int((float)measure(w, tile, channel) / (float)ONE);
}

// A size is an area. A cell's width grows in step with its energy at first, and then levels off to fit its tile.
static uchar size_of_cell(const World *w, int tile) {
    const float ratio = (float)w->energy[tile] / HALF_SIZE_ENERGY;
    return (uchar)(FULL_SIZE - (FULL_SIZE - SMALLEST_SIZE) / (1 + ratio * ratio));
}

kernel void sample_sizes(SAMPLE_SIZES_ARGUMENTS) {
    OPEN_SAMPLE
    sizes[sample] = w->occupied[tile] ? size_of_cell(w, tile) : is_wall(w, tile) ? WALL_SIZE : 0;
}

// Fills a table of formulas with the first molecules of a list, and with zeros after its end.
#define COPY_FORMULAS(list, table)                                                         \
    {                                                                                      \
        for (int place = 0; place < MOST_SHOWN * ELEMENT_COUNT; place++) table[place] = 0; \
        int row = 0;                                                                       \
        FOR_EACH_IN(list, record) {                                                        \
            report_molecule(w, table, row, record);                                        \
            if (++row == MOST_SHOWN) break;                                                \
        }                                                                                  \
    }

kernel void look_closely(LOOK_CLOSELY_ARGUMENTS) {
    OPEN_SAMPLE
    global CloseUp *seen = close_ups + sample;
    const bool has_cell = w->occupied[tile];
    seen->size = has_cell ? size_of_cell(w, tile) : 0;
    seen->birth_tick = has_cell ? w->birth_tick[tile] : 0;
    seen->enzyme_count = has_cell ? w->enzyme_count[tile] : 0;
    for (int slot = 0; slot < ENZYME_SLOTS; slot++)
        seen->enzyme_types[slot] = slot < seen->enzyme_count ? kind_at(w, tile, slot)->enzyme_type : 0;
    COPY_FORMULAS(w->lying[tile], seen->lying)
    COPY_FORMULAS(w->held[tile], seen->held)
}

static int tile_of_killer(const World *w, Site site) {
    const int place = w->recent[site.tile].killer;
    return place == NO_KILLER ? NOBODY : shifted(w->grid, site, place % 3 - 1, place / 3 - 1).tile;
}

static void add_mark(global Mark *marks, global uint *count, int tile, int other, uint age, bool is_birth) {
    global Mark *mark = marks + atomic_inc(count);
    mark->tile = tile;
    mark->other = other;
    mark->age = age;
    mark->is_birth = is_birth;
}

// They come in any order. A cell's own birth is known from the state.
kernel void list_marks(LIST_MARKS_ARGUMENTS) {
    OPEN_SAMPLE
    const uint until = w->recent[tile].death_until;
    if (until > tick)
        add_mark(marks, mark_count, tile, tile_of_killer(w, site_at(w->grid, x, y)), end_of_marks(w) - until, false);
    if (!w->occupied[tile]) return;
    const uint age = tick - w->birth_tick[tile];
    if (age < MARK_TICKS && w->parent[tile] != NOBODY)
        add_mark(marks, mark_count, tile, tile_of_cell(w->parent[tile]), age, true);
}
