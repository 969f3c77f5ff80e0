// Taxa, which are outside the state. A new one begins whenever a cell's set of enzyme classes and
// specificities changes. workbench/models/microcosm/taxa.py declares the marks that they report.

#define BY_A_MEAL (1L << 57)  // sets the names of taxa that predation began apart from the ids of cells

// A word for each metabolic class, with a bit for each specificity. No specificity is 0, so the
// first two words' lowest bits stand for the combat classes.
typedef struct {
    ulong of[3];
} Marks;

#define COMBAT_BIT 1UL

static Marks marks_of(const World *w, int tile) {
    Marks marks = {{0, 0, 0}};
    for (int slot = 0; w->counters->origin_room && slot < w->enzyme_count[tile]; slot++)
        marks.of[kind_at(w, tile, slot)->enzyme_type % 3] |= 1UL << kind_at(w, tile, slot)->specificity;
    return marks;
}

// Whether `count` more births or meals, each of which may begin a taxon, can be reported. If not,
// the caller leaves them undone and every later launch halts, until the host has emptied the
// buffer and run this kernel again.
static bool reserve_origins(const World *w, uint count, uint kernel_number) {
    global EventCounters *counters = w->counters;
    if (!counters->origin_room || ATOMIC_ADD(&counters->reserved, count) + count <= counters->origin_room) return true;
    ATOMIC_XCHG(&counters->halted_tick, w->tick);
    ATOMIC_XCHG(&counters->halted_kernel, kernel_number);
    ATOMIC_XCHG(counters->halt + (kernel_number + 1) % TICK_KERNEL_COUNT, 1u);
    return false;
}

// A tick's first stage frees the room that earlier births and meals reserved, but did not use.
static void free_unused_room(global EventCounters *counters) { counters->reserved = counters->origins; }

// Each kernel reads a flag of its own and sets the next one's, so none reads what it writes.
static bool is_halted(global EventCounters *counters, uint kernel_number) {
    const bool halted = counters->halt[kernel_number];
    if (get_global_id(0) | get_global_id(1) | get_global_id(2)) return halted;
    if (halted) counters->halt[(kernel_number + 1) % TICK_KERNEL_COUNT] = 1;
    else if (kernel_number == KERNEL_DIFFUSE_AND_SURVEY) free_unused_room(counters);
    return halted;
}

// `inherited` is what the cell's taxon stands for.
static void branch_if_changed(const World *w, int tile, Marks inherited, long name, int cause, long donor) {
    const Marks own = marks_of(w, tile);
    if (own.of[0] == inherited.of[0] && own.of[1] == inherited.of[1] && own.of[2] == inherited.of[2]) return;
    global Origin *origin = w->origins + atomic_inc(&w->counters->origins);
    origin->taxon = name;
    origin->parent = w->taxon[tile];
    origin->donor = donor;
    origin->anabolase = own.of[ANABOLASE] & ~COMBAT_BIT;
    origin->catabolase = own.of[CATABOLASE] & ~COMBAT_BIT;
    origin->transmutase = own.of[TRANSMUTASE];
    origin->attackase = own.of[ATTACKASE % 3] & COMBAT_BIT;
    origin->defensase = own.of[DEFENSASE % 3] & COMBAT_BIT;
    origin->world = w->index;
    origin->origin = w->tick;
    origin->tile = tile;
    origin->kin = w->lineage[tile];
    origin->cause = cause;
    w->taxon[tile] = name;
}

static void trace_birth(const World *w, int child, int parent) {
    if (!w->counters->origin_room) return;
    w->taxon[child] = w->taxon[parent];
    branch_if_changed(w, child, marks_of(w, parent), w->id[child], BY_MUTATION, NOBODY);
}

static void trace_meal(const World *w, int predator, int prey, Marks before) {
    if (w->counters->origin_room)
        branch_if_changed(w, predator, before, BY_A_MEAL | (long)w->tick << ID_TICK_SHIFT | prey, BY_PREDATION,
                          w->taxon[prey]);
}
