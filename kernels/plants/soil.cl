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

static void withdraw_at(const World *w, Site site) {
    const int tile = site.tile, plan = is_marked(w, tile) ? NO_PLAN : w->plan[tile];
    const bool pulled = w->notices[tile] & PULLED, sprout = w->acting[tile] == SPROUT;
    const int of_organic = (plan == PUSH_ORGANIC) + (pulled ? pullers(w, site, PULL_ORGANIC) : 0);
    const int of_charge = (plan == PUSH_CHARGE) + (pulled ? pullers(w, site, PULL_CHARGE) : 0);
    const long intake = sprout ? w->parameters->sprout_intake : w->parameters->antenna_intake;
    w->energy[tile] += UNIT * share_out(w->organic + tile, w->organic_ration + tile, of_organic, plan == TAKE_ORGANIC,
                                        w->parameters->root_intake) +
                       share_out(w->charge + tile, w->charge_ration + tile, of_charge, plan == TAKE_CHARGE, intake);
    if (plan == TAKE_CHARGE && sprout && w->charge_ration[tile] > intake) succeed(w, tile);
    if (plan == SCATTER) {
        const long spare = w->energy[tile] - KEPT_ON_SCATTERING;
        w->share[tile] = spare / (9 * UNIT);
        w->energy[tile] = KEPT_ON_SCATTERING;
        tally(w, TOTAL_ENERGY_ROUNDED, spare % (9 * UNIT));
    }
}

static void gather_deposits(const World *w, Site site) {
    const int tile = site.tile;
    FOR_BLOCK(1) {
        const int neighbour = tile_at(w, site, dx, dy);
        if (still_plans(w, neighbour, SCATTER)) w->organic[tile] += w->share[neighbour];
    }
    FOR_DIRECTIONS {
        const int neighbour = tile_toward(w, site, direction);
        const bool pushes = aims_here(w, neighbour, direction), pulls = w->aim[tile] >> direction & 1;
        if (pushes && still_plans(w, neighbour, PUSH_ORGANIC)) w->organic[tile] += w->organic_ration[neighbour];
        if (pushes && still_plans(w, neighbour, PUSH_CHARGE)) w->charge[tile] += w->charge_ration[neighbour];
        const long organic = pulls && still_plans(w, tile, PULL_ORGANIC) ? w->organic_ration[neighbour] : 0;
        const long charge = pulls && still_plans(w, tile, PULL_CHARGE) ? w->charge_ration[neighbour] : 0;
        w->organic[tile] += organic;
        w->charge[tile] += charge;
        if (organic || charge) succeed(w, tile);
    }
}
