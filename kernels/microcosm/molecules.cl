// Where molecules are kept.
//
// The pool has one record for each atom. A molecule of N atoms owns N records, linked into a
// ring by `spare`; the first describes it. Joining molecules joins their rings and splitting
// one splits its ring, so nothing is ever allocated and no tile or cell can be too full.
//
// `next` links the molecules that lie on one tile, are held by one cell, or wait in one inbox.
// Only the work item that owns a list may touch it; anyone may post to an inbox.
//
// A record is a small Molecule and a larger Body. Most molecules have no element twice, so their
// `recipe` is their whole formula, and they diffuse without their Body being read.

#define ALL_ELEMENTS ((1u << ELEMENT_COUNT) - 1)

#define FOR_EACH_IN(list, record) \
    for (uint record = (list); record != NO_RECORD; record = w->molecules[record].next)

#define FOR_EACH_ELEMENT _Pragma("unroll") for (int element = 0; element < ELEMENT_COUNT; element++)

// Runs `action` for each `element` that a molecule contains.
#define FOR_ELEMENTS_OF(record, action)                                \
    for (uint left = elements_of(w, record); left; left &= left - 1) { \
        const int element = lowest_bit(left);                          \
        action;                                                        \
    }

static uint elements_of(const World *w, uint record) { return w->molecules[record].recipe & ALL_ELEMENTS; }

static bool has_repeats(const World *w, uint record) { return w->molecules[record].recipe & REPEATS; }

static bool is_bonded(const World *w, uint record) { return w->molecules[record].recipe & BONDED; }

static bool is_single_atom(const World *w, uint record) {
    const uint recipe = w->molecules[record].recipe & ~BONDED;
    return !(recipe & (recipe - 1));
}

static int atoms_of(const World *w, uint record, int element) {
    return has_repeats(w, record) ? w->bodies[record].atoms[element] : elements_of(w, record) >> element & 1;
}

static int size_of(const World *w, uint record) {
    if (!has_repeats(w, record)) return count_bits(elements_of(w, record));
    int size = 0;
    FOR_EACH_ELEMENT size += w->bodies[record].atoms[element];
    return size;
}

// Brings a molecule's recipe up to date.
static void body_changed(const World *w, uint record) {
    uint recipe = w->bodies[record].bond_multiplier == ONE ? 0 : BONDED;
    FOR_EACH_ELEMENT {
        const int atoms = w->bodies[record].atoms[element];
        recipe |= (uint)(atoms > 0) << element | (atoms > 1 ? REPEATS : 0);
    }
    w->molecules[record].recipe = recipe;
}

static fixed elemental_energy(const World *w, uint record) {
    fixed energy = 0;
    FOR_EACH_ELEMENT
        energy += w->bodies[record].atoms[element] * w->parameters->element_energy[element];
    return energy;
}

static fixed energy_in_bonds(fixed elemental, fixed bond_multiplier) {
    return most(0, times(elemental, bond_multiplier - ONE));
}

static fixed bond_energy(const World *w, uint record) {
    return energy_in_bonds(elemental_energy(w, record), w->bodies[record].bond_multiplier);
}

static int turn_period_of_body(const World *w, uint record) {
    fixed polarity = 0;
    FOR_EACH_ELEMENT
        polarity += w->bodies[record].atoms[element] * w->parameters->element_polarity[element];
    const long size = size_of(w, record);
    const fixed bonus = divide_rounded(times(polarity, w->parameters->diffusion_polarity), size * (size + 1));
    const uint rate = (uint)least(w->parameters->diffusion_max, w->parameters->diffusion_base + bonus);
    return ((uint)ONE + rate / 2) / rate;
}

// The ticks from one of a molecule's turns to the next.
static int turn_period(const World *w, uint record) {
    if (has_repeats(w, record)) return turn_period_of_body(w, record);
    return w->parameters->turn_periods[elements_of(w, record)];
}

static void join_rings(const World *w, uint one, uint other) {
    const uint spare = w->bodies[one].spare;
    w->bodies[one].spare = w->bodies[other].spare;
    w->bodies[other].spare = spare;
}

// Cuts `count` records out of the ring of `record`, and returns one of the ring that they make.
static uint split_ring(const World *w, uint record, int count) {
    uint last = record;
    for (int step = 0; step < count; step++) last = w->bodies[last].spare;
    join_rings(w, record, last);  // Within one ring, the same exchange parts it.
    return last;
}

// Splits a molecule in two. Its record keeps the first fragment; returns the second's.
static uint make_fragments(const World *w, uint record, Random *random) {
    global Body *first = w->bodies + record;
    int left = size_of(w, record);
    int wanted = bounded((int)nearest_whole(left * w->parameters->fragment_share), 1, left - 1);
    const uint second_record = split_ring(w, record, left - wanted);
    global Body *second = w->bodies + second_record;
    FOR_EACH_ELEMENT {
        int kept = 0;
        for (int atom = 0; atom < first->atoms[element]; atom++)
            kept += draw_picks_next(random, wanted - kept, left--);
        second->atoms[element] = first->atoms[element] - kept;
        first->atoms[element] = kept;
        wanted -= kept;
    }
    first->bond_multiplier = second->bond_multiplier = ONE;
    body_changed(w, record);
    body_changed(w, second_record);
    return second_record;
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

// The link of a list that leads to one of its molecules.
static global uint *link_to(const World *w, global uint *link, uint record) {
    while (*link != record) link = &w->molecules[*link].next;
    return link;
}

// The plane that counts an element's atoms lying on each tile.
static global int *lying_atoms(const World *w, int element) {
    return w->atoms + (size_t)element * w->grid.width * w->grid.height;
}

// Neighbours change these too: the receiver of a hop takes the molecule off its old tile's count.
static void count_atoms(const World *w, int tile, uint record, int sign) {
    if (is_single_atom(w, record)) {
        add_to_tile(w, lying_atoms(w, trailing_zeros(elements_of(w, record))), tile, sign);
        return;
    }
    FOR_ELEMENTS_OF(record, add_to_tile(w, lying_atoms(w, element), tile, sign * atoms_of(w, record, element)))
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
    w->held_atoms[tile] += size_of(w, record);
}

// Takes a molecule out of the cell or off the tile, wherever it is.
static void take_out(const World *w, int tile, uint record) {
    const bool held = w->molecules[record].last_hop == HELD;
    pop(w, link_to(w, (held ? w->held : w->lying) + tile, record));
    if (held) w->held_atoms[tile] -= size_of(w, record);
    else count_atoms(w, tile, record, -1);
}

// Readies a new or released molecule for landing.
static void set_adrift(const World *w, uint record, Random *random) {
    global Molecule *molecule = w->molecules + record;
    molecule->last_hop = NO_HOP;
    molecule->turn = (ushort)(w->tick + 1 + draw_below(random, turn_period(w, record)));
}

// Posts to a tile's inbox, which any neighbour may do. The first to post raises the tile's flag.
static void post(const World *w, global uint *inboxes, global uchar *flags, int tile, uint record) {
    uint earlier;
    if (is_sheltered(w, tile)) {
        earlier = inboxes[tile];
        inboxes[tile] = record;
        flags[tile] = true;
    } else {
        earlier = ATOMIC_XCHG(inboxes + tile, record);
        if (earlier == NO_RECORD) flags[tile] = true;
    }
    w->molecules[record].next = earlier;
}

static bool sorts_before(const World *w, uint one_record, uint other_record) {
    global const Molecule *one = w->molecules + one_record, *other = w->molecules + other_record;
    if (one->last_hop != other->last_hop) return one->last_hop < other->last_hop;
    if (one->turn != other->turn) return one->turn < other->turn;
    global const Body *body = w->bodies + one_record, *other_body = w->bodies + other_record;
    FOR_EACH_ELEMENT
        if (body->atoms[element] != other_body->atoms[element])
            return body->atoms[element] < other_body->atoms[element];
    if (body->bond_multiplier != other_body->bond_multiplier)
        return body->bond_multiplier < other_body->bond_multiplier;
    return maker_sorts_before(w, one_record, other_record);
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
        while (*link != NO_RECORD && !sorts_before(w, record, *link)) link = &w->molecules[*link].next;
        push(w, link, record);
    }
}
