// One world of atoms, which one work item runs alone. World, the other structs and the constants are
// generated from workbench/models/atoms/program.py.
//
// Places count 2^-PLACE_BITS of a cell; velocities and forces 2^-SPEED_BITS. Every atom carries its
// molecule's velocity v, and its pending force divided by its mass, a. The grid of cells has a border
// that matches nothing.

#define CELL_SIDE (1 << PLACE_BITS)
#define UNIT_SPEED (1L << SPEED_BITS)
#define NO_BID 0xFFFFFFFFu

// Runs `action` for each `atom` and its `row`. It must add or remove none.
#define FOR_ATOMS(action)                                               \
    for (int row = 0, rows = w->counts->atoms; row < rows; row++) {       \
        global Atom *atom = w->atoms + row;                             \
        action;                                                         \
    }
#define FOR_IN_CELL(row, cell) \
    for (int row = w->cells[cell].first_atom; row != NOBODY; row = w->atoms[row].next_in_cell)

static global Atom *first_of(const World *w, global const Atom *atom) { return w->atoms + atom->molecule; }

static int cell_at(const World *w, int x, int y) { return (y + 1) * (w->grid.width + 2) + x + 1; }
static int cell_of_tile(const World *w, int tile) { return cell_at(w, tile % w->grid.width, tile / w->grid.width); }

// Directions count eighths of a turn clockwise from north.
static int step_x(int direction) {
    if (direction % 4 == 0) return 0;
    return direction < 4 ? 1 : -1;
}
static int step_y(int direction) { return step_x((direction + 2) & 7); }
static bool is_diagonal(int direction) { return direction & 1; }

// The direction in the world of what is k eighths from the atom's own north.
static int world_direction(global const Atom *atom, int k) { return (atom->direction + (atom->mirrored ? -k : k)) & 7; }

// The row for one more item of a list. If there is no room, the host runs these steps again with more,
// so what happens to the world meanwhile does not matter.
static int new_row(const World *w, int list, global int *count, int room) {
    if (*count < room) return (*count)++;
    w->counts->full_list = list;
    return NOBODY;
}

static uint draw_for(const World *w, long id, int rule, int purpose) {
    Random random = open_stream(scramble(w->tick_key + id * GOLDEN_GAMMA), rule, purpose);
    return draw_bits(&random);
}

static bool is_due(const World *w, long first_due) { return first_due <= (long)w->tick; }

// The float is only a first guess, so the result is the same on every device.
static long square_root(long square) {
    long root = (long)sqrt((float)square);
    while (root * root > square) root--;
    while ((root + 1) * (root + 1) <= square) root++;
    return root;
}
