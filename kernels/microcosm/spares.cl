// The records of the pool that belong to no molecule. Flow is the one rule that makes and destroys atoms.
//
// A washed tile builds its feed from the records that it has just freed. Any that it lacks or has left over come from
// or go to a queue, which the whole batch shares. The host keeps more in the queue than the ticks that it enqueues can
// take (see spares.py), so a tick never takes what it gave. Which record an atom gets is no part of the state.

// What a work item has in hand, as one ring.
typedef struct {
    global uint *queue;
    global SpareEnds *ends;
    uint ring;
    int count;
} Spares;

static Spares no_spares(global uint *queue, global SpareEnds *ends) {
    const Spares spares = {queue, ends, NO_RECORD, 0};
    return spares;
}

// The molecule is in no list.
static void discard_molecule(const World *w, Spares *spares, uint record) {
    if (spares->count) join_rings(w, spares->ring, record);
    else spares->ring = record;
    spares->count += size_of(w, record);
}

// A ring of one record.
static uint take_spare(const World *w, Spares *spares) {
    if (spares->count) return --spares->count ? split_ring(w, spares->ring, 1) : spares->ring;
    const uint record = spares->queue[ATOMIC_ADD(&spares->ends->taken, 1u) & spares->ends->mask];
    w->bodies[record].spare = record;
    return record;
}

// A new molecule, which is in no list yet.
static uint create_molecule(const World *w, Spares *spares, global const FeedItem *item) {
    const uint record = take_spare(w, spares);
    FOR_EACH_ELEMENT w->bodies[record].atoms[element] = item->atoms[element];
    w->bodies[record].bond_multiplier = item->bond_multiplier;
    body_changed(w, record);
    for (int missing = size_of(w, record) - 1; missing > 0; missing--) join_rings(w, record, take_spare(w, spares));
    note_arrival(w, record);
    return record;
}

static void give_back_spares(const World *w, Spares *spares) {
    if (!spares->count) return;
    uint place = ATOMIC_ADD(&spares->ends->given, (uint)spares->count);
    for (; spares->count; spares->count--) {
        spares->queue[place++ & spares->ends->mask] = spares->ring;
        spares->ring = w->bodies[spares->ring].spare;
    }
}
