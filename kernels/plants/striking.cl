// Phase 2: bites, and then shots and flight impacts. A cell with captors has been eaten.

// Numbers the eight neighbours so that the way back from n is 7 - n.
static int neighbour_number(int dx, int dy) {
    const int place = 3 * dy + dx + 4;
    return place - (place > 4);
}

// Its captors share its energy and its body. A biter or a stepper is caught only by a higher priority.
static void suffer_bites(const World *w, Site site) {
    const int tile = site.tile;
    if (!is_edible(w->acting[tile])) return;
    const bool dodges = w->plan[tile] == BITE || w->plan[tile] == STEP;
    uint captors = 0;
    FOR_BLOCK(1) {
        const int biter = tile_at(w, site, dx, dy);
        if (biter != tile && w->plan[biter] == BITE && (!dodges || priority(w, biter) > priority(w, tile)))
            captors |= 1 << neighbour_number(dx, dy);
    }
    if (!captors) return;
    const long meal = most(w->energy[tile], 0) + w->parameters->body_cost * UNIT;
    tally(w, TOTAL_ENERGY_FORGIVEN, most(-w->energy[tile], 0));
    tally(w, TOTAL_EATEN, 1);
    w->captors[tile] = captors;
    w->share[tile] = meal / count_bits(captors);
    w->energy[tile] = meal % count_bits(captors);
    note_meal(w, site, captors, w->share[tile]);
    w->fate[tile] |= MARKED;
}

static void collect_meals(const World *w, Site site) {
    FOR_BLOCK(1) {
        const int prey = tile_at(w, site, dx, dy);
        if (prey == site.tile || !(w->captors[prey] >> neighbour_number(-dx, -dy) & 1)) continue;
        w->energy[site.tile] += w->share[prey];
        succeed(w, site.tile);
    }
}

static bool fires(const World *w, int tile) { return is_shot(w->plan[tile]) && !w->captors[tile]; }

// For a flying seed or a shooter. An empty tile ahead is left to the placing phase.
static void strike_ahead(const World *w, Site site) {
    const int tile = site.tile;
    const int target = tile_on(w, site, AHEAD);
    const int struck = w->acting[target];
    if (w->plan[tile] == FLY) {
        if (struck == WALL) w->flying[tile] = false;
        if (is_cell(struck)) w->fate[tile] |= MARKED;
    } else if (is_cell(struck) && fires(w, tile)) {
        w->energy[tile] -= shot_cost(w);
        if (w->genome[target] != w->genome[tile]) tally(w, TOTAL_ENERGY_SHOT, shot_cost(w));
        succeed(w, tile);
    }
}

static void finish_attack(const World *w, Site site) {
    if (w->plan[site.tile] == BITE) collect_meals(w, site);
    else strike_ahead(w, site);
}

// A shot feeds a cell with the shooter's genome. It kills any other, as a flying seed does.
static void suffer_strikes(const World *w, Site site) {
    const int tile = site.tile;
    FOR_DIRECTIONS {
        const int striker = tile_toward(w, site, direction);
        if (!aims_here(w, striker, direction)) continue;
        if (fires(w, striker) && w->genome[striker] == w->genome[tile]) w->energy[tile] += shot_cost(w);
        else if (fires(w, striker) || w->plan[striker] == FLY) w->fate[tile] |= MARKED;
    }
}
