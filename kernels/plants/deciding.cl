// Phase 1. Neighbours are reading `type`, so a cell that changes its own writes `acting`.

#define SEED_REST 8
#define LEAST_TO_SCATTER (12 * UNIT)

// Where in a gene its parts begin.
enum { CONDITION_BYTES = 3, NEXT_GENE_BYTES = 7, BODY_BYTES = 9, LONE_BYTES = 15 };

static void request(const World *w, Site site, int plan, int turn, uint notice) {
    const int direction = turned(w->facing[site.tile], turn);
    w->plan[site.tile] = plan;
    w->aim[site.tile] |= 1 << direction;
    post(w, tile_toward(w, site, direction), notice);
}

static void become_seed(const World *w, int tile, bool flying) {
    w->acting[tile] = SEED;
    w->rest[tile] = SEED_REST;
    w->flying[tile] = flying;
}

static void run_body_command(const World *w, Site site, int command) {
    const int tile = site.tile;
    if (command == 12 || command == 13) {
        if (w->energy[tile] >= shot_cost(w))
            request(w, site, command == 12 ? SHOOT_BULLET : SHOOT_OFFSPRING, AHEAD, APPROACHED);
        return;
    }
    if (command == 14) {
        if (w->energy[tile] < LEAST_TO_SCATTER) return;
        w->plan[tile] = SCATTER;
        post_around(w, site, DEPOSITED);
    }
    if (command >= 1 && command <= 3) become_seed(w, tile, command != 2);
    if (command == 1 || command == 5) w->fate[tile] = DETACHING;
    if (command == 4) {
        w->feed[tile] |= 1 << w->parent[tile];
        w->fate[tile] = MARKED;
    }
    if (command >= 6 && command <= 11)
        request(w, site, command <= 8 ? PUSH_CHARGE : PUSH_ORGANIC, nth(command % 3, LEFT, RIGHT, AHEAD), DEPOSITED);
    succeed(w, tile);
}

static int random_turn(const World *w, int tile) {
    Random random = stream_at(w, tile, FOR_TURN);
    const int tenth = draw_below(&random, 10);
    return tenth < 3 ? RIGHT : tenth < 6 ? LEFT : AHEAD;
}

// Returns what the command costs.
static long run_lone_command(const World *w, Site site, int command) {
    const int tile = site.tile;
    if (command == 7) request(w, site, ATTACH, AHEAD, APPROACHED);
    else if (command <= 9) {
        const int turn = command == 0   ? AHEAD
                         : command >= 8 ? random_turn(w, tile)
                                        : nth((command - 1) % 3, RIGHT, LEFT, BACK);
        w->facing[tile] = turned(w->facing[tile], turn);
        if (command == 0 || (command >= 4 && command != 8)) {
            request(w, site, STEP, AHEAD, APPROACHED);
            return w->parameters->step_cost;
        }
        succeed(w, tile);
    } else if (command <= 15) {
        request(w, site, command <= 12 ? PULL_ORGANIC : PULL_CHARGE, nth((command - 10) % 3, LEFT, AHEAD, RIGHT),
                PULLED);
        post(w, tile, DEPOSITED);
    } else if (command == 16) {
        w->plan[tile] = BITE;
        post_around(w, site, BITTEN);
        return w->parameters->bite_cost;
    } else w->plan[tile] = TAKE_CHARGE;
    return 0;
}

static void plan_growth(const World *w, Site site, global const uchar *gene) {
    int wanted = 0;
    for (int side = 0; side < 3; side++) wanted += gene[side] < FIRST_NOTHING;
    if (wanted == 0 && w->parent[site.tile] == LONE) w->gene[site.tile] = 0;
    if (w->energy[site.tile] < wanted * cell_cost(w)) return;
    for (int side = 0; side < 3; side++)
        if (gene[side] < FIRST_NOTHING) request(w, site, GROW, LEFT + side, APPROACHED);
}

// Returns what the gene's command costs.
static long run_gene(const World *w, Site site, long energy_before) {
    const int tile = site.tile;
    global const uchar *gene = active_gene(w, tile);
    Random random = stream_at(w, tile, FOR_CONDITIONS);
    bool asks = false, met = true;
    for (int place = CONDITION_BYTES; place < NEXT_GENE_BYTES; place += 2) {
        if (gene[place] >= CONDITIONS) continue;
        asks = true;
        met = met && holds(w, site, gene[place], gene[place + 1], energy_before, &random);
    }
    if (!asks) {
        plan_growth(w, site, gene);
        return 0;
    }
    const bool lone = w->parent[tile] == LONE;
    global const uchar *branch = gene + (lone ? LONE_BYTES : BODY_BYTES) + (met ? 0 : 3);
    const bool commands = branch[0] < (lone ? LONE_COMMANDS : BODY_COMMANDS);
    w->success_gene[tile] = gene_number(w, branch[1]);
    w->gene[tile] = gene_number(w, commands ? branch[2] : gene[NEXT_GENE_BYTES + !met]);
    if (commands && lone) return run_lone_command(w, site, branch[0]);
    if (commands) run_body_command(w, site, branch[0]);
    return 0;
}

static long pay(const World *w, int tile, long cost) {
    w->energy[tile] -= cost;
    return cost;
}

static long decide_as_sprout(const World *w, Site site, long energy_before) {
    const int tile = site.tile;
    const long upkeep = pay(w, tile, w->parameters->sprout_upkeep);
    if (w->parent[tile] == LONE) w->level[tile] = 0;
    else if (w->energy[tile] > w->parameters->sprout_detach) {
        w->fate[tile] = DETACHING;
        w->gene[tile] = 0;
        return upkeep;
    }
    return upkeep + pay(w, tile, run_gene(w, site, energy_before));
}

static long decide_as_seed(const World *w, Site site) {
    const int tile = site.tile;
    const long upkeep = pay(w, tile, w->parameters->seed_upkeep);
    if (w->parent[tile] != LONE) {
        if (w->energy[tile] > w->parameters->seed_detach) w->fate[tile] = DETACHING;
    } else if (w->rest[tile] == 0) {
        w->acting[tile] = SPROUT;
        w->gene[tile] = w->level[tile] = w->flying[tile] = 0;
        w->life[tile] = w->parameters->life;
    } else {
        w->rest[tile]--;
        if (!w->flying[tile]) return upkeep;
        request(w, site, FLY, AHEAD, APPROACHED);
        return upkeep + pay(w, tile, w->parameters->flight_cost);
    }
    return upkeep;
}

static long leaf_gain(const World *w, Site site) {
    int occupied = -1, leaves = -1;  // less the leaf itself
    FOR_BLOCK(1) {
        const int type = w->type[tile_at(w, site, dx, dy)];
        occupied += type != EMPTY;
        leaves += type == LEAF;
    }
    const long light = leaves ? 0 : most(0, w->parameters->light_base - occupied);
    return w->organic[site.tile] * light * w->parameters->light_coefficient / LIGHT_DIVISOR;
}

static bool is_doomed(const World *w, int tile, int type) {
    return (type != ROOT && has_organic_poison(w, tile)) || (type != ANTENNA && has_charge_poison(w, tile)) ||
           (!is_tissue(type) && w->energy[tile] < 0) || (type == WOOD && w->parent[tile] == LONE && !w->children[tile]);
}

static void decide_at(const World *w, Site site, long *paid, long *gained) {
    const int tile = site.tile, type = w->type[tile];
    const long energy_before = w->energy[tile];
    w->energy[tile] += w->inbox[tile];
    w->inbox[tile] = 0;
    if (is_doomed(w, tile, type)) w->fate[tile] = MARKED;
    else if (type == SPROUT) *paid += decide_as_sprout(w, site, energy_before);
    else if (type == SEED) *paid += decide_as_seed(w, site);
    else if (type == LEAF) *gained -= pay(w, tile, -leaf_gain(w, site));
    else if (type != WOOD) w->plan[tile] = type == ROOT ? TAKE_ORGANIC : TAKE_CHARGE;
}
