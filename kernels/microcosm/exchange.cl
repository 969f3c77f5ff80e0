// Moving molecules between the host's tables and the pool, edits, and measuring tiles for the view.
// These run between ticks, on one world, with a work item for each chosen tile.

#define CHOSEN_TILES int chosen_world, global const int *tiles, int tile_count

#define OPEN_CHOSEN_TILE                \
    OPEN_WORLD(chosen_world)            \
    const int item = get_global_id(0);  \
    if (item >= tile_count) return;     \
    const int tile = tiles[item];

kernel void count_molecules(WORLD_ARGUMENTS, CHOSEN_TILES, global uint *counts) {
    OPEN_CHOSEN_TILE
    uint count = 0;
    FOR_EACH_IN(w->lying[tile], record) count++;
    FOR_EACH_IN(w->held[tile], record) count++;
    counts[item] = count;
}

// Copies out the molecules on each tile and then those in its cell, in the lists' order.
kernel void read_molecules(WORLD_ARGUMENTS, CHOSEN_TILES, global const uint *starts, global Molecule *rows) {
    OPEN_CHOSEN_TILE
    global Molecule *row = rows + starts[item];
    FOR_EACH_IN(w->lying[tile], record) *row++ = w->molecules[record];
    FOR_EACH_IN(w->held[tile], record) *row++ = w->molecules[record];
}

// Puts rows at the front of each tile's lists, keeping their order. A row's `spare` is the
// first of the unused records that the host has set aside for its atoms.
kernel void add_molecules(WORLD_ARGUMENTS, CHOSEN_TILES, global const uint *starts, global const Molecule *rows) {
    OPEN_CHOSEN_TILE
    for (uint row = starts[item + 1]; row-- > starts[item];) {
        const uint record = rows[row].spare, size = size_of(rows + row);
        w->molecules[record] = rows[row];
        w->molecules[record].elements = elements_in(rows + row);
        for (uint atom = 0; atom < size; atom++) w->molecules[record + atom].spare = record + (atom + 1) % size;
        if (rows[row].last_hop == HELD) put_in_cell(w, tile, record);
        else lay_on_tile(w, tile, record);
    }
}

kernel void kill_cells(WORLD_ARGUMENTS, CHOSEN_TILES, uint edit) {
    OPEN_CHOSEN_TILE
    if (w->lineage[tile] == NO_CELL) return;
    Random random = open_stream(key_of_tick(w->tick_key, edit), tile, FOR_DEATH);
    die_with(w, tile, KILLED, &random);
}

static fixed measure(const World *w, int tile, int channel) {
    if (channel >= CHANNEL_ELEMENT_A) return w->atoms[tile].of[channel - CHANNEL_ELEMENT_A] * ONE;
    fixed sum = 0;
    if (channel == CHANNEL_MASS) {
        FOR_EACH_ELEMENT sum += w->atoms[tile].of[element] * ONE;
    } else if (channel == CHANNEL_ENVAL) {
        sum = w->enval[tile];
    } else if (channel == CHANNEL_OCCUPANCY) {
        sum = w->lineage[tile] == NO_CELL ? 0 : ONE;
    } else {
        FOR_EACH_IN(w->lying[tile], record)
            sum += channel == CHANNEL_MOLECULES ? ONE : bond_energy(w, w->molecules + record);
    }
    return sum;
}

// Floats are for the eye only. `share` is free between ticks, so the picture goes there.
kernel void measure_channel(WORLD_ARGUMENTS, int chosen_world, int channel) {
    OPEN_WORLD(chosen_world)
    const Span span = own_span(w->grid);
    if (is_outside(w->grid, span)) return;
    for (int tile = span.y * width + span.first; tile < span.y * width + span.end; tile++)
        w->share[tile] = as_int((float)measure(w, tile, channel) / (float)ONE);
}
