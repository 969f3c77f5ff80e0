// Reports for the host, outside the state. They are appended in any order; the host sorts
// them, and empties the buffers before a tick could overfill one.

static bool is_watched(const World *w, int tile) {
    bool watched = false;
    for (uint index = 0; index < w->counters->watching; index++) watched |= w->counters->watched[index] == w->id[tile];
    return watched;
}

static void report_life_event(const World *w, int kind, int tile, long other, uint enzymes_passed) {
    remember_life_event(w, kind, tile, other);
    if (!w->counters->recording && (kind == BORN || !is_watched(w, tile))) return;
    global LifeEvent *event = w->life_events + atomic_inc(&w->counters->life_events);
    event->cell = w->id[tile];
    event->other = other;
    event->world = w->index;
    event->tick = w->tick;
    event->tile = tile;
    event->kind = kind;
    event->enzymes_passed = enzymes_passed;
}

// A blank report for a reaction of the cell on `tile`, or 0 if nobody watches that cell.
static global ReactionEvent *open_reaction_report(const World *w, int tile, int slot) {
    if (!is_watched(w, tile)) return 0;
    global ReactionEvent *event = w->reaction_events + atomic_inc(&w->counters->reaction_events);
    for (int index = 0; index < MOST_SUBSTRATES * ELEMENT_COUNT; index++) event->substrates[index] = 0;
    for (int index = 0; index < MOST_PRODUCTS * ELEMENT_COUNT; index++) event->products[index] = 0;
    event->cell = w->id[tile];
    event->world = w->index;
    event->tick = w->tick;
    event->tile = tile;
    event->slot = slot;
    return event;
}

static void report_molecule(const World *w, global ushort *table, int row, uint record) {
    FOR_EACH_ELEMENT
        table[row * ELEMENT_COUNT + element] = w->bodies[record].atoms[element];
}
