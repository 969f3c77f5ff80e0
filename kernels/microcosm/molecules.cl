// Where molecules are kept.
//
// The pool has one record for each atom. A molecule of N atoms owns N records, linked into a
// ring by `spare`; the first describes it. Joining molecules joins their rings and splitting
// one splits its ring, so nothing is ever allocated and no tile or cell can be too full.
//
// `next` links the molecules that lie on one tile, are held by one cell, or wait in one inbox.
// Only the work item that owns a list may touch it; anyone may post to an inbox.

#define FOR_EACH_IN(list, record) \
    for (uint record = (list); record != NO_RECORD; record = w->molecules[record].next)

#define FOR_EACH_ELEMENT _Pragma("unroll") for (int element = 0; element < ELEMENT_COUNT; element++)

// Fetches the first few molecules of each site's list. Walking the lists side by side lets the
// waits overlap, where walking one after another would add them up.
static void prefetch_lists(const World *w, global const uint *lists, const Sites *sites) {
    if (!PREFETCHES) return;
    uint records[SPAN_TILES + 1];
    int count = 0;
    FOR_SITES(*sites, w->grid, records[count] = lists[site.tile]; count += records[count] != NO_RECORD)
    for (int depth = 0; depth < 6 && count; depth++) {
        for (int index = 0; index < count; index++) {
            PREFETCH(w->molecules + records[index]);
            PREFETCH(&w->molecules[records[index]].elements);
        }
        int longer = 0;
        for (int index = 0; index < count; index++) {
            records[longer] = w->molecules[records[index]].next;
            longer += records[longer] != NO_RECORD;
        }
        count = longer;
    }
}

static int size_of(global const Molecule *molecule) {
    int size = 0;
    FOR_EACH_ELEMENT size += molecule->atoms[element];
    return size;
}

static uchar elements_in(global const Molecule *molecule) {
    uint elements = 0;
    FOR_EACH_ELEMENT
        elements |= (uint)(molecule->atoms[element] > 0) << element;
    return (uchar)elements;
}

static fixed elemental_energy(const World *w, global const Molecule *molecule) {
    fixed energy = 0;
    FOR_EACH_ELEMENT
        energy += molecule->atoms[element] * w->rules->element_energy[element];
    return energy;
}

static fixed energy_in_bonds(fixed elemental, fixed bond_multiplier) {
    return most(0, times(elemental, bond_multiplier - ONE));
}

static fixed bond_energy(const World *w, global const Molecule *molecule) {
    return energy_in_bonds(elemental_energy(w, molecule), molecule->bond_multiplier);
}

// The ticks from one of a molecule's turns to the next.
static int turn_period(const World *w, global const Molecule *molecule) {
    fixed polarity = 0;
    FOR_EACH_ELEMENT
        polarity += molecule->atoms[element] * w->rules->element_polarity[element];
    const long size = size_of(molecule);
    const fixed bonus = divide_rounded(times(polarity, w->rules->diffusion_polarity), size * (size + 1));
    const uint rate = (uint)least(w->rules->diffusion_max, w->rules->diffusion_base + bonus);
    return ((uint)ONE + rate / 2) / rate;
}

static void join_rings(const World *w, uint one, uint other) {
    const uint spare = w->molecules[one].spare;
    w->molecules[one].spare = w->molecules[other].spare;
    w->molecules[other].spare = spare;
}

// Leaves `kept` records in the ring of `record`, and returns the first of a ring of the rest.
static uint split_ring(const World *w, uint record, int kept) {
    uint last_kept = record;
    for (int step = 1; step < kept; step++) last_kept = w->molecules[last_kept].spare;
    const uint rest = w->molecules[last_kept].spare;
    uint last = rest;
    while (w->molecules[last].spare != record) last = w->molecules[last].spare;
    join_rings(w, last_kept, last);
    return rest;
}

static void push(const World *w, global uint *list, uint record) {
    w->molecules[record].next = *list;
    *list = record;
}

static uint pop(const World *w, global uint *list) {
    const uint record = *list;
    *list = w->molecules[record].next;
    return record;
}

// Atomic, because the receiver of a hop takes the molecule off its old tile's count.
static void count_atoms(const World *w, int tile, uint record, int sign) {
    global const Molecule *molecule = w->molecules + record;
    for (uint elements = molecule->elements; elements; elements &= elements - 1) {
        const int element = lowest_bit(elements);
        ATOMIC_ADD(w->atoms[tile].of + element, sign * molecule->atoms[element]);
    }
}

// Turns are kept as the low 16 bits of their tick, which is more than any period needs.
static ushort ticks_until(const World *w, ushort turn) { return (ushort)(turn - w->tick); }

static void lay_on_tile(const World *w, int tile, uint record) {
    push(w, w->lying + tile, record);
    count_atoms(w, tile, record, 1);
    const ushort turn = w->molecules[record].turn;
    if (ticks_until(w, turn) < ticks_until(w, w->next_turn[tile])) w->next_turn[tile] = turn;
    w->ready[tile] = ALL_SLOTS;
}

static void put_in_cell(const World *w, int tile, uint record) {
    push(w, w->held + tile, record);
    w->molecules[record].last_hop = HELD;
    w->held_atoms[tile] += size_of(w->molecules + record);
}

// Takes a molecule out of the cell or off the tile, wherever it is.
static void take_out(const World *w, int tile, uint record) {
    const bool held = w->molecules[record].last_hop == HELD;
    global uint *link = (held ? w->held : w->lying) + tile;
    while (*link != record) link = &w->molecules[*link].next;
    pop(w, link);
    if (held) w->held_atoms[tile] -= size_of(w->molecules + record);
    else count_atoms(w, tile, record, -1);
}

// Readies a new or released molecule for landing.
static void set_adrift(const World *w, uint record, Random *random) {
    global Molecule *molecule = w->molecules + record;
    molecule->last_hop = NO_HOP;
    molecule->turn = (ushort)(w->tick + 1 + draw_below(random, turn_period(w, molecule)));
}

static void post(const World *w, global uint *inbox, uint record) {
    w->molecules[record].next = ATOMIC_XCHG(inbox, record);
}

static bool sorts_before(global const Molecule *one, global const Molecule *other) {
    if (one->last_hop != other->last_hop) return one->last_hop < other->last_hop;
    if (one->turn != other->turn) return one->turn < other->turn;
    FOR_EACH_ELEMENT
        if (one->atoms[element] != other->atoms[element]) return one->atoms[element] < other->atoms[element];
    return one->bond_multiplier <= other->bond_multiplier;
}

// An inbox fills in whatever order its senders ran. Sorting it by content removes that:
// molecules that tie are the same in every way.
static void sort_inbox(const World *w, global uint *inbox) {
    uint unsorted = w->molecules[*inbox].next;
    w->molecules[*inbox].next = NO_RECORD;
    while (unsorted != NO_RECORD) {
        const uint record = unsorted;
        unsorted = w->molecules[record].next;
        global uint *link = inbox;
        while (*link != NO_RECORD && !sorts_before(w->molecules + record, w->molecules + *link))
            link = &w->molecules[*link].next;
        push(w, link, record);
    }
}
