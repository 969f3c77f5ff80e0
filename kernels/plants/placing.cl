// Phase 4. Each approached tile chooses among its claimants, and then the winners fill it.

#define BULLET_REST 30
#define LEAST_OFFSPRING_REST 5
#define OFFSPRING_RESTS 40

static bool is_unmarked_wood(const World *w, int tile) { return w->acting[tile] == WOOD && !is_marked(w, tile); }

// Wood takes every sprout that attaches to it, and an empty tile the claimant of highest priority.
static void award(const World *w, Site site) {
    const int tile = site.tile;
    ulong best = 0;
    w->winner[tile] = LONE;
    FOR_DIRECTIONS {
        const int claimant = tile_toward(w, site, direction), plan = w->plan[claimant];
        if (!is_placement(plan) || is_marked(w, claimant) || !aims_here(w, claimant, direction)) continue;
        if (plan == ATTACH && is_unmarked_wood(w, tile)) {
            w->children[tile] |= 1 << direction;
            w->feed[tile] |= 1 << direction;
        } else if (plan != ATTACH && w->acting[tile] == EMPTY && priority(w, claimant) >= best) {
            best = priority(w, claimant);
            w->winner[tile] = direction;
        }
    }
}

static bool has_won(const World *w, Site site, int direction) {
    return aims_toward(w, site.tile, direction) &&
           w->winner[tile_toward(w, site, direction)] == turned(direction, BACK);
}

static void move_cell(const World *w, int from, int to) {
#define MOVE_PLANE(name) w->name[to] = w->name[from];
    CELL_PLANES(MOVE_PLANE)
    pass_on_clade(w, from, to);
    w->type[from] = EMPTY;
}

// Makes a lone cell of this type beside its maker, which pays for it, and returns its tile.
static int bear(const World *w, Site maker, int direction, int type) {
    const int tile = tile_toward(w, maker, direction);
#define CLEAR_PLANE(name) w->name[tile] = 0;
    CELL_PLANES(CLEAR_PLANE)
    w->type[tile] = type;
    w->facing[tile] = direction;
    w->parent[tile] = LONE;
    w->life[tile] = w->parameters->life;
    w->genome[tile] = w->genome[maker.tile];
    w->slot[tile] = w->slot[maker.tile];
    w->clan[tile] = w->clan[maker.tile];
    pass_on_clade(w, maker.tile, tile);
    w->id[tile] = (long)w->tick << ID_TICK_SHIFT | tile;
    w->birth_tick[tile] = w->tick;
    w->fate[tile] = FRESH;
    w->energy[maker.tile] -= cell_cost(w);
    tally(w, TOTAL_BIRTHS, 1);
    tally(w, TOTAL_ENERGY_WORK, w->parameters->work_cost);
    return tile;
}

static void launch_seed(const World *w, Site site) {
    const int tile = site.tile;
    const int seed = bear(w, site, w->facing[tile], SEED);
    const bool bullet = w->plan[tile] == SHOOT_BULLET;
    Random random = stream_at(w, tile, FOR_REST);
    w->flying[seed] = true;
    w->rest[seed] = bullet ? BULLET_REST : LEAST_OFFSPRING_REST + draw_below(&random, OFFSPRING_RESTS);
    w->energy[seed] = bullet ? BULLET_ENERGY : w->energy[tile];
    w->energy[tile] -= w->energy[seed];
}

// The sprout keeps its parent's slot until `store_mutants` gives it one of its own.
static void perhaps_mutate(const World *w, int tile) {
    Random random = stream_at(w, tile, FOR_MUTATION);
    if (!draw_chance(&random, w->parameters->mutation_chance)) return;
    w->mutated_place[tile] = draw_below(&random, w->parameters->genes * GENE_BYTES);
    w->mutated_value[tile] = draw_below(&random, 256);
    w->genome[tile] = w->id[tile];
    w->fate[tile] |= MUTANT;
    tally(w, TOTAL_MUTATIONS, 1);
}

static int type_grown_by(uchar byte) {
    if (byte < FIRST_LEAF) return SPROUT;
    if (byte < FIRST_ANTENNA) return LEAF;
    return byte < FIRST_ROOT ? ANTENNA : ROOT;
}

// A sprout is fed by its parent, and any other child feeds it.
static void grow_child(const World *w, Site site, int direction, uchar byte) {
    const int type = type_grown_by(byte);
    const int child = bear(w, site, direction, type);
    w->level[child] = w->level[site.tile] + 1;
    w->parent[child] = turned(direction, BACK);
    w->children[site.tile] |= 1 << direction;
    if (type == SPROUT) {
        w->gene[child] = gene_number(w, byte);
        perhaps_mutate(w, child);
    } else {
        w->feed[child] = 1 << w->parent[child];
    }
}

// `sprouts` has a bit for the direction of each.
static void endow_sprouts(const World *w, Site site, uint sprouts) {
    const int tile = site.tile;
    const long share = w->energy[tile] / count_bits(sprouts);
    FOR_DIRECTIONS
        if (sprouts >> direction & 1) w->inbox[tile_toward(w, site, direction)] = share;
    w->energy[tile] %= count_bits(sprouts);
    w->feed[tile] |= sprouts;
}

// It turns to wood whether or not it has won any tile.
static void grow(const World *w, Site site) {
    const int tile = site.tile;
    global const uchar *gene = active_gene(w, tile);
    uint sprouts = 0;
    FOR_GROWING_SIDES {
        const int direction = turned(w->facing[tile], LEFT + side);
        if (!has_won(w, site, direction)) continue;
        grow_child(w, site, direction, gene[side]);
        if (type_grown_by(gene[side]) == SPROUT) sprouts |= 1 << direction;
    }
    w->type[tile] = WOOD;
    w->fate[tile] |= FRESH;
    if (sprouts) endow_sprouts(w, site, sprouts);
}

static void attach(const World *w, Site site) {
    if (!is_unmarked_wood(w, tile_on(w, site, AHEAD))) return;
    succeed(w, site.tile);
    w->parent[site.tile] = w->facing[site.tile];
}

// For a step, a flight or a shot that has won the tile ahead.
static void advance(const World *w, Site site, int plan) {
    if (plan != FLY) succeed(w, site.tile);
    if (is_shot(plan)) launch_seed(w, site);
    else move_cell(w, site.tile, tile_on(w, site, AHEAD));
}

static void place_from(const World *w, Site site) {
    if (is_marked(w, site.tile)) return;
    const int plan = w->plan[site.tile];
    if (plan == GROW) grow(w, site);
    else if (plan == ATTACH) attach(w, site);
    else if (has_won(w, site, w->facing[site.tile])) advance(w, site, plan);
}
