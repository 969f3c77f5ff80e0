// Sums of what passes between groups of cells, outside the state. workbench/sdk/flows.py is their other side.
// Nothing here is called unless `is_counting`.

static bool is_counting(const World *w) { return w->flow_room != 0; }

// What a sum is of. The model says what its `kind`s, and the rest, mean.
typedef struct {
    uint kind, group, about[FLOW_KEY_WORDS - 2];
} FlowKey;

// A word of a row's key is 0 until it is set to 1 + its value, and never changes again. So a stale read does no harm.
static bool takes_word(global uint *word, uint value) {
    uint found = *word;
    if (!found) found = atomic_cmpxchg(word, 0, value + 1);
    return !found || found == value + 1;
}

// Whoever sets a word goes on to the next, so every key gets finished, and no work item waits for another.
static bool takes_row(global Flow *flow, FlowKey key) {
    return takes_word(flow->key, key.kind) && takes_word(flow->key + 1, key.group) &&
           takes_word(flow->key + 2, key.about[0]) && takes_word(flow->key + 3, key.about[1]) &&
           takes_word(flow->key + 4, key.about[2]);
}

static uint hash_of_key(FlowKey key) {
    const uint mixed = key.kind * 0x9E3779B1u + key.group * 0x85EBCA77u + key.about[0] * 0xC2B2AE3Du +
                       key.about[1] * 0x27D4EB2Fu + key.about[2] * 0x165667B1u;
    const uint folded = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
    return folded ^ folded >> 16;
}

// Kept out of line and away from the World, so that the rules stay as small and quick as they are without it.
#define OUT_OF_LINE __attribute__((noinline)) static

OUT_OF_LINE void add_to_table(global Flow *flows, uint room, global FlowSettings *settings, uint tick, uint kind,
                              uint group, uint one, uint two, uint three, long count, long energy, long bonus) {
    const FlowKey key = {kind, group, {one, two, three}};
    uint place = hash_of_key(key);
    for (int probe = 0; probe < MOST_FLOW_PROBES; probe++, place += probe) {
        global Flow *flow = flows + (place & (room - 1));
        if (!takes_row(flow, key)) continue;
        if (!flow->first) atomic_cmpxchg(&flow->first, 0, tick);
        add_to_total((global Total *)&flow->count, count);
        add_to_total((global Total *)&flow->energy, energy);
        add_to_total((global Total *)&flow->bonus, bonus);
        return;
    }
    ATOMIC_XCHG(&settings->overflowed, 1u);
}

// Adds to the row with this key. If there is no room for it, the host is told, and counts again in a larger table.
static void add_flow(const World *w, FlowKey key, long count, long energy, long bonus) {
    add_to_table(w->flows, w->flow_room, w->flow_settings, w->tick, key.kind, key.group, key.about[0], key.about[1],
                 key.about[2], count, energy, bonus);
}

OUT_OF_LINE bool is_among(global const long *sorted, uint count, long id) {
    uint low = 0, high = count;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (sorted[middle] == id) return true;
        if (sorted[middle] < id) low = middle + 1;
        else high = middle;
    }
    return false;
}

// A cell's group is twice its lineage, plus 1 if it is in the chosen clade or among the chosen cells.
// A clade lies within one lineage, and a placed cell founds another, so the stale mark on its tile means nothing.
static uint group_with(const World *w, int tile, uint lineage) {
    if (lineage == w->flow_settings->clade_lineage) return 2 * lineage + w->in_clade[tile];
    const uint chosen = w->flow_settings->chosen_count;
    return 2 * lineage + (chosen && is_among(w->chosen_ids, chosen, w->id[tile]));
}

// For a child, or for a cell that moves.
static void pass_on_clade(const World *w, int from, int to) {
    if (is_counting(w) && w->flow_settings->clade_lineage) w->in_clade[to] = w->in_clade[from];
}
