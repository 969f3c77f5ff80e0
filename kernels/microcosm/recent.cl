// What the view needs to know of the last few ticks, and of who descends from whom. It lies outside the state: no
// rule reads it.

static uint end_of_marks(const World *w) { return w->tick + MARK_TICKS; }

// An id ends in its cell's tile.
static int tile_of_cell(long id) { return id == NOBODY ? NOBODY : (int)(id & TILE_IN_ID); }

// A killer is kept as its place in its prey's 3 x 3 block, row by row from the north-west.
#define NO_KILLER 4

static int place_of_killer(const World *w, int tile, long killer) {
    if (killer == NOBODY) return NO_KILLER;
    const int width = w->grid.width, other = tile_of_cell(killer);
    return 3 * wrap(other / width - tile / width + 1, w->grid.height) + wrap(other % width - tile % width + 1, width);
}

// `other` is the id of the parent or the predator, if there is one.
static void remember_life_event(const World *w, int kind, int tile, long other) {
    if (kind == BORN) {
        w->heir[tile] = w->heir[tile_of_cell(other)];
    } else {
        w->heir[tile] = false;
        w->recent[tile].death_until = end_of_marks(w);
        w->recent[tile].killer = place_of_killer(w, tile, other);
        w->recent[tile].reaction_until = 0;
    }
}

static void remember_reaction(const World *w, int tile, int slot, fixed energy_change) {
    w->recent[tile].reaction_until = end_of_marks(w);
    w->recent[tile].slot = slot;
    w->recent[tile].gained = energy_change > 0;
}
