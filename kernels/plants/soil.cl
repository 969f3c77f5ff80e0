// Phase 3: every withdrawal, and then every deposit. The requests of marked cells are dropped.

#define KEPT_ON_SCATTERING (3 * UNIT)

static bool still_plans(const World *w, int tile, int plan) { return w->plan[tile] == plan && !is_marked(w, tile); }

static int pullers(const World *w, Site site, int plan) {
    int count = 0;
    FOR_DIRECTIONS {
        const int neighbour = tile_toward(w, site, direction);
        count += still_plans(w, neighbour, plan) && aims_here(w, neighbour, direction);
    }
    return count;
}

// Gives a ration to each taker of all, and up to `intake` to the occupant. Returns what that one took.
static long share_out(global long *stock, global long *ration, int takers_of_all, bool takes_in, long intake) {
    const int takers = takers_of_all + takes_in;
    if (!takers) return 0;
    *ration = takers == 1 ? *stock : *stock / takers;
    const long taken = takes_in ? least(*ration, intake) : 0;
    *stock -= takers_of_all * *ration + taken;
    return taken;
}

static void take_organic(const World *w, Site site, int plan, bool is_pulled) {
    const int tile = site.tile;
    const int takers_of_all = (plan == PUSH_ORGANIC) + (is_pulled ? pullers(w, site, PULL_ORGANIC) : 0);
    const long intake = w->parameters->root_intake;
    w->energy[tile] +=
        UNIT * share_out(w->organic + tile, w->organic_ration + tile, takers_of_all, plan == TAKE_ORGANIC, intake);
}

static void take_charge(const World *w, Site site, int plan, bool is_pulled) {
    const int tile = site.tile;
    const int takers_of_all = (plan == PUSH_CHARGE) + (is_pulled ? pullers(w, site, PULL_CHARGE) : 0);
    const bool is_sprout = w->acting[tile] == SPROUT;
    const long intake = is_sprout ? w->parameters->sprout_intake : w->parameters->antenna_intake;
    w->energy[tile] += share_out(w->charge + tile, w->charge_ration + tile, takers_of_all, plan == TAKE_CHARGE, intake);
    if (plan == TAKE_CHARGE && is_sprout && w->charge_ration[tile] > intake) succeed(w, tile);
}

// Each tile of its block will gather a share, in whole units of organic matter.
static void scatter(const World *w, int tile) {
    const long spare = w->energy[tile] - KEPT_ON_SCATTERING;
    w->share[tile] = spare / (BLOCK_TILES * UNIT);
    w->energy[tile] = KEPT_ON_SCATTERING;
    tally(w, TOTAL_ENERGY_ROUNDED, spare % (BLOCK_TILES * UNIT));
}

static void withdraw_at(const World *w, Site site) {
    const int plan = is_marked(w, site.tile) ? NO_PLAN : w->plan[site.tile];
    const bool is_pulled = w->notices[site.tile] & PULLED;
    take_organic(w, site, plan, is_pulled);
    take_charge(w, site, plan, is_pulled);
    if (plan == SCATTER) scatter(w, site.tile);
}

static void receive_push(const World *w, int tile, int pusher) {
    if (still_plans(w, pusher, PUSH_ORGANIC)) w->organic[tile] += w->organic_ration[pusher];
    if (still_plans(w, pusher, PUSH_CHARGE)) w->charge[tile] += w->charge_ration[pusher];
}

static void finish_pull(const World *w, int tile, int source) {
    const long organic = still_plans(w, tile, PULL_ORGANIC) ? w->organic_ration[source] : 0;
    const long charge = still_plans(w, tile, PULL_CHARGE) ? w->charge_ration[source] : 0;
    w->organic[tile] += organic;
    w->charge[tile] += charge;
    if (organic || charge) succeed(w, tile);
}

static void gather_deposits(const World *w, Site site) {
    const int tile = site.tile;
    FOR_BLOCK(1) {
        const int neighbour = tile_at(w, site, dx, dy);
        if (still_plans(w, neighbour, SCATTER)) w->organic[tile] += w->share[neighbour];
    }
    FOR_DIRECTIONS {
        const int neighbour = tile_toward(w, site, direction);
        if (aims_here(w, neighbour, direction)) receive_push(w, tile, neighbour);
        if (aims_toward(w, tile, direction)) finish_pull(w, tile, neighbour);
    }
}
