// Phase 1. Neighbours are reading `type`, so a cell that changes its own writes `acting`.
// workbench/models/plants/genes.py says where in a gene each of its parts is.

static void plan_growth(const World *w, Site site, global const uchar *gene) {
    const int tile = site.tile;
    int wanted = 0;
    FOR_GROWING_SIDES wanted += gene[side] < FIRST_NOTHING;
    if (wanted == 0 && !is_attached(w, tile)) w->gene[tile] = 0;
    if (w->energy[tile] < wanted * cell_cost(w)) return;
    FOR_GROWING_SIDES
        if (gene[side] < FIRST_NOTHING) request(w, site, GROW, LEFT + side, APPROACHED);
}

static bool has_conditions(global const uchar *gene) {
    return gene[FIRST_CONDITION] < IF_COUNT || gene[SECOND_CONDITION] < IF_COUNT;
}

// A condition's parameter is the byte after it.
static bool is_met(const World *w, Site site, global const uchar *gene, long energy_before) {
    Random random = stream_at(w, site.tile, FOR_CONDITIONS);
    for (int place = FIRST_CONDITION; place <= SECOND_CONDITION; place += SECOND_CONDITION - FIRST_CONDITION) {
        const bool is_used = gene[place] < IF_COUNT;
        if (is_used && !holds(w, site, gene[place], gene[place + 1], energy_before, &random)) return false;
    }
    return true;
}

// A command, and the genes that follow its success and its failure.
static global const uchar *branch_of(global const uchar *gene, bool attached, bool met) {
    if (attached) return gene + (met ? ATTACHED_MET : ATTACHED_UNMET);
    return gene + (met ? LONE_MET : LONE_UNMET);
}

// Returns what the gene's command costs.
static long run_gene(const World *w, Site site, long energy_before) {
    const int tile = site.tile;
    global const uchar *gene = active_gene(w, tile);
    if (!has_conditions(gene)) {
        plan_growth(w, site, gene);
        return 0;
    }
    const bool attached = is_attached(w, tile);
    const bool met = is_met(w, site, gene, energy_before);
    global const uchar *branch = branch_of(gene, attached, met);
    const int command = branch[0];
    if (command >= (attached ? BODY_COUNT : LONE_COUNT)) {
        w->gene[tile] = gene_number(w, gene[met ? NEXT_IF_MET : NEXT_IF_UNMET]);
        return 0;
    }
    w->success_gene[tile] = gene_number(w, branch[ON_SUCCESS]);
    w->gene[tile] = gene_number(w, branch[ON_FAILURE]);
    if (!attached) return run_lone_command(w, site, command);
    run_body_command(w, site, command);
    return 0;
}

// Returns all that it pays.
static long decide_as_sprout(const World *w, Site site, long energy_before) {
    const int tile = site.tile;
    const long upkeep = pay(w, tile, w->parameters->sprout_upkeep);
    if (!is_attached(w, tile)) {
        w->level[tile] = 0;
    } else if (w->energy[tile] > w->parameters->sprout_detach) {
        w->fate[tile] = DETACHING;
        w->gene[tile] = 0;
        return upkeep;
    }
    return upkeep + pay(w, tile, run_gene(w, site, energy_before));
}

static void germinate(const World *w, int tile) {
    w->acting[tile] = SPROUT;
    w->gene[tile] = 0;
    w->level[tile] = 0;
    w->flying[tile] = false;
    w->life[tile] = w->parameters->life;
}

// Returns all that it pays.
static long decide_as_seed(const World *w, Site site) {
    const int tile = site.tile;
    const long upkeep = pay(w, tile, w->parameters->seed_upkeep);
    if (is_attached(w, tile)) {
        if (w->energy[tile] > w->parameters->seed_detach) w->fate[tile] = DETACHING;
        return upkeep;
    }
    if (w->rest[tile] == 0) {
        germinate(w, tile);
        return upkeep;
    }
    w->rest[tile]--;
    if (!w->flying[tile]) return upkeep;
    request(w, site, FLY, AHEAD, APPROACHED);
    return upkeep + pay(w, tile, w->parameters->flight_cost);
}

// Returns what the leaf gains.
static long gather_light(const World *w, Site site) {
    int occupied = -1, leaves = -1;  // less the leaf itself
    FOR_BLOCK(1) {
        const int type = w->type[tile_at(w, site, dx, dy)];
        occupied += type != EMPTY;
        leaves += type == LEAF;
    }
    const long light = leaves ? 0 : most(0, w->parameters->light_base - occupied);
    const long gain = w->organic[site.tile] * light * w->parameters->light_coefficient / LIGHT_DIVISOR;
    w->energy[site.tile] += gain;
    return gain;
}

static bool is_doomed(const World *w, int tile, int type) {
    if (type != ROOT && has_organic_poison(w, tile)) return true;
    if (type != ANTENNA && has_charge_poison(w, tile)) return true;
    if (!is_tissue(type)) return w->energy[tile] < 0;
    return type == WOOD && !is_attached(w, tile) && !w->children[tile];
}

static void decide_at(const World *w, Site site, long *paid, long *gained) {
    const int tile = site.tile, type = w->type[tile];
    const long energy_before = w->energy[tile];
    w->energy[tile] += w->inbox[tile];
    w->inbox[tile] = 0;
    if (is_doomed(w, tile, type)) w->fate[tile] = MARKED;
    else if (type == SPROUT) *paid += decide_as_sprout(w, site, energy_before);
    else if (type == SEED) *paid += decide_as_seed(w, site);
    else if (type == LEAF) *gained += gather_light(w, site);
    else if (type != WOOD) w->plan[tile] = type == ROOT ? TAKE_ORGANIC : TAKE_CHARGE;
}
