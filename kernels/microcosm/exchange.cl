// Moving molecules between the host's tables and the pool, edits, and measuring tiles for the view.
// These run between ticks, on one world, with a work item for each chosen tile.
// What each takes beyond the World is among the `own_arguments` in layout.py.

#define OPEN_CHOSEN_TILE                \
    OPEN_WORLD(chosen_world)            \
    const int item = get_global_id(0);  \
    if (item >= tile_count) return;     \
    const int tile = tiles[item];

kernel void count_molecules(COUNT_MOLECULES_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    uint count = 0;
    FOR_EACH_IN(w->lying[tile], record) count++;
    FOR_EACH_IN(w->held[tile], record) count++;
    counts[item] = count;
}

static void read_molecule(const World *w, uint record, global MoleculeRow *row) {
    FOR_EACH_ELEMENT row->atoms[element] = w->bodies[record].atoms[element];
    row->bond_multiplier = w->bodies[record].bond_multiplier;
    row->turn = w->molecules[record].turn;
    row->last_hop = w->molecules[record].last_hop;
}

// A row's `record` is the first of the unused ones that the host has set aside for its atoms.
static void write_molecule(const World *w, global const MoleculeRow *row) {
    const uint record = row->record;
    FOR_EACH_ELEMENT w->bodies[record].atoms[element] = row->atoms[element];
    w->bodies[record].bond_multiplier = row->bond_multiplier;
    w->molecules[record].turn = row->turn;
    w->molecules[record].last_hop = row->last_hop;
    body_changed(w, record);
    note_arrival(w, record);
    const uint size = size_of(w, record);
    for (uint atom = 0; atom < size; atom++) w->bodies[record + atom].spare = record + (atom + 1) % size;
}

// Copies out the molecules on each tile and then those in its cell, in the lists' order.
kernel void read_molecules(READ_MOLECULES_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    global MoleculeRow *row = rows + starts[item];
    FOR_EACH_IN(w->lying[tile], record) read_molecule(w, record, row++);
    FOR_EACH_IN(w->held[tile], record) read_molecule(w, record, row++);
}

// Puts rows at the front of each tile's lists, keeping their order.
kernel void add_molecules(ADD_MOLECULES_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    for (uint row = starts[item + 1]; row-- > starts[item];) {
        write_molecule(w, rows + row);
        if (rows[row].last_hop == HELD) put_in_cell(w, tile, rows[row].record);
        else lay_on_tile(w, tile, rows[row].record);
    }
}

kernel void kill_cells(KILL_CELLS_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    if (w->lineage[tile] == NO_CELL) return;
    Random random = open_stream(key_of_tick(w->tick_key, edit), tile, FOR_DEATH);
    die_with(w, tile, KILLED, &random);
}

static fixed measure(const World *w, int tile, int channel) {
    if (channel >= CHANNEL_ELEMENT_A) return lying_atoms(w, channel - CHANNEL_ELEMENT_A)[tile] * ONE;
    if (channel >= CHANNEL_WALL) return measure_landscape(w, tile, channel);
    fixed sum = 0;
    if (channel == CHANNEL_MASS) {
        FOR_EACH_ELEMENT sum += lying_atoms(w, element)[tile] * ONE;
    } else if (channel == CHANNEL_ENVAL) {
        sum = w->enval[tile];
    } else if (channel == CHANNEL_OCCUPANCY) {
        sum = w->lineage[tile] == NO_CELL ? 0 : ONE;
    } else {
        FOR_EACH_IN(w->lying[tile], record)
            sum += channel == CHANNEL_MOLECULES ? ONE : bond_energy(w, record);
    }
    return sum;
}
