// Phase 4. Each approached tile chooses among its claimants, and then the winners fill it.

#define BULLET_REST 30
#define LEAST_OFFSPRING_REST 5
#define OFFSPRING_RESTS 40

static bool is_unmarked_wood(const World *w, int tile) { return w->acting[tile] == WOOD && !is_marked(w, tile); }

static void award(const World *w, Site site) {
    const int tile = site.tile;
    ulong best = 0;
    w->winner[tile] = LONE;
    FOR_DIRECTIONS {
        const int claimant = tile_toward(w, site, direction), plan = w->plan[claimant];
        if (plan < GROW || is_marked(w, claimant) || !aims_here(w, claimant, direction)) continue;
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
    return (w->aim[site.tile] >> direction & 1) &&
           w->winner[tile_toward(w, site, direction)] == turned(direction, BACK);
}

static void move_cell(const World *w, int from, int to) {
#define MOVE_PLANE(type, name) w->name[to] = w->name[from];
    CELL_PLANES(MOVE_PLANE)
    w->type[from] = EMPTY;
}

// Makes a lone cell of this type beside its maker, which pays for it, and returns its tile.
static int bear(const World *w, Site maker, int direction, int type) {
    const int tile = tile_toward(w, maker, direction);
#define CLEAR_PLANE(type, name) w->name[tile] = 0;
    CELL_PLANES(CLEAR_PLANE)
    w->type[tile] = type;
    w->facing[tile] = direction;
    w->parent[tile] = LONE;
    w->life[tile] = w->parameters->life;
    w->genome[tile] = w->genome[maker.tile];
    w->slot[tile] = w->slot[maker.tile];
    w->clan[tile] = w->clan[maker.tile];
    w->id[tile] = (long)w->tick << ID_TICK_SHIFT | tile;
    w->birth_tick[tile] = w->tick;
    w->fate[tile] = FRESH;
    w->energy[maker.tile] -= cell_cost(w);
    tally(w, TOTAL_BIRTHS, 1);
    tally(w, TOTAL_ENERGY_WORK, w->parameters->work_cost);
    return tile;
}

static void launch_seed(const World *w, Site site) {
    const int tile = site.tile, seed = bear(w, site, w->facing[tile], SEED);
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
    const uint place = draw_below(&random, w->parameters->genes * GENE_BYTES);
    w->mutation[tile] = place << 8 | draw_below(&random, 256);
    w->genome[tile] = w->id[tile];
    w->fate[tile] |= MUTANT;
    tally(w, TOTAL_MUTATIONS, 1);
}

static int type_grown_by(uchar byte) {
    return byte < FIRST_LEAF ? SPROUT : byte < FIRST_ANTENNA ? LEAF : byte < FIRST_ROOT ? ANTENNA : ROOT;
}

static void grow(const World *w, Site site) {
    const int tile = site.tile;
    global const uchar *gene = active_gene(w, tile);
    uint sprouts = 0;
    for (int side = 0; side < 3; side++) {
        const int direction = turned(w->facing[tile], LEFT + side), type = type_grown_by(gene[side]);
        if (!has_won(w, site, direction)) continue;
        const int child = bear(w, site, direction, type);
        w->level[child] = w->level[tile] + 1;
        w->parent[child] = turned(direction, BACK);
        w->children[tile] |= 1 << direction;
        if (type == SPROUT) {
            w->gene[child] = gene_number(w, gene[side]);
            sprouts |= 1 << direction;
            perhaps_mutate(w, child);
        } else w->feed[child] = 1 << w->parent[child];
    }
    w->type[tile] = WOOD;
    w->fate[tile] |= FRESH;
    w->feed[tile] |= sprouts;
    if (!sprouts) return;
    FOR_DIRECTIONS
        if (sprouts >> direction & 1) w->inbox[tile_toward(w, site, direction)] = w->energy[tile] / count_bits(sprouts);
    w->energy[tile] %= count_bits(sprouts);
}

static void place_from(const World *w, Site site) {
    const int tile = site.tile, plan = w->plan[tile], facing = w->facing[tile], ahead = tile_toward(w, site, facing);
    if (is_marked(w, tile)) return;
    if (plan == GROW) grow(w, site);
    else if (plan == ATTACH ? is_unmarked_wood(w, ahead) : has_won(w, site, facing)) {
        if (plan != FLY) succeed(w, tile);
        if (plan == ATTACH) w->parent[tile] = facing;
        else if (plan >= SHOOT_BULLET) launch_seed(w, site);
        else move_cell(w, tile, ahead);
    }
}
