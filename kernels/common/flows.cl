// Sums of what passes between groups of cells, outside the state. workbench/sdk/flows.py is their other side.
// Nothing here is called unless `is_counting`.

// The hint keeps the counting out of the way of the rules' own code, which is otherwise a little slower for it.
#if CLANG_BUILTINS
static bool is_counting(const World *w) { return __builtin_expect(w->flow_room != 0, 0); }
#else
static bool is_counting(const World *w) { return w->flow_room != 0; }
#endif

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

// If there is no room for the key, the host is told, and counts again in a larger table.
static void add_to_table(global Flow *flows, uint room, global FlowSettings *settings, FlowKey key, uint tick,
                         long count, long energy, long bonus) {
    uint place = hash_of_key(key);
    for (int probe = 0; probe < MOST_FLOW_PROBES; probe++, place += probe) {
        global Flow *flow = flows + (place & (room - 1));
        if (!takes_row(flow, key)) continue;
        // Inverted, so that the 0 of an empty row is the latest tick.
        if (flow->first < ~tick) atomic_max(&flow->first, ~tick);
        add_to_total((global Total *)&flow->count, count);
        add_to_total((global Total *)&flow->energy, energy);
        add_to_total((global Total *)&flow->bonus, bonus);
        return;
    }
    ATOMIC_XCHG(&settings->overflowed, 1u);
}

// A tick drives the table out of a CPU's caches, and each flow would wait for its row. So flows are written down in
// a log, and added later with their rows fetched ahead. The log has a lane for each core, whose first item counts the
// others in `first`. A flow that finds its lane full, or no log, goes straight to the table.
#define MAY_LOG (SPAN_TILES > 1)
#define FLOW_LOOKAHEAD 12

static global Flow *reserve_in_log(global Flow *log, global const FlowSettings *settings) {
    if (!MAY_LOG || !settings->lanes) return 0;
    global Flow *lane = log + (uint)(get_global_id(0) + get_global_id(1)) % settings->lanes * settings->lane_room;
    if (lane->first >= settings->lane_room) return 0;
    const uint place = ATOMIC_ADD(&lane->first, 1u) + 1;
    return place < settings->lane_room ? lane + place : 0;
}

static FlowKey key_of(global const Flow *logged) {
    const FlowKey key = {logged->key[0], logged->key[1], {logged->key[2], logged->key[3], logged->key[4]}};
    return key;
}

// With a work item for each lane.
kernel void empty_flow_log(WORLD_ARGUMENTS) {
    if (get_global_id(0) >= flow_settings->lanes) return;
    global Flow *lane = flow_log + get_global_id(0) * flow_settings->lane_room;
    const uint last = least(lane->first, flow_settings->lane_room - 1);
    for (uint place = 1; place <= last; place++) {
        PREFETCH(flows + (hash_of_key(key_of(lane + least(place + FLOW_LOOKAHEAD, last))) & (flow_room - 1)));
        global const Flow *flow = lane + place;
        add_to_table(flows, flow_room, flow_settings, key_of(flow), flow->first, flow->count, flow->energy, flow->bonus);
    }
    lane->first = 0;
}

// Kept out of line and away from the World, so that the rules stay as small and quick as they are without it.
#define OUT_OF_LINE __attribute__((noinline)) static

OUT_OF_LINE void log_or_add(global Flow *log, global Flow *flows, uint room, global FlowSettings *settings, uint tick,
                            uint kind, uint group, uint one, uint two, uint three, long count, long energy, long bonus) {
    global Flow *logged = reserve_in_log(log, settings);
    if (logged) {
        const Flow flow = {{kind, group, one, two, three}, tick, count, energy, bonus};
        *logged = flow;
    } else {
        const FlowKey key = {kind, group, {one, two, three}};
        add_to_table(flows, room, settings, key, tick, count, energy, bonus);
    }
}

// Adds to the sums under this key.
static void add_flow(const World *w, FlowKey key, long count, long energy, long bonus) {
    log_or_add(w->flow_log, w->flows, w->flow_room, w->flow_settings, w->tick, key.kind, key.group, key.about[0],
               key.about[1], key.about[2], count, energy, bonus);
}

// Adds one cell or molecule, in a kernel that does nothing else and so keeps the table in the caches.
static void add_stock(const World *w, FlowKey key, long energy) {
    add_to_table(w->flows, w->flow_room, w->flow_settings, key, w->tick, 1, energy, 0);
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
