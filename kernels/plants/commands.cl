// A gene's commands, which are declared in workbench/models/plants/opcodes.py. One that concerns
// another tile only leaves a plan here, and succeeds or fails in a later phase.

#define SEED_REST 8
#define LEAST_TO_SCATTER (12 * UNIT)

static void request(const World *w, Site site, int plan, int side, uint notice) {
    const int direction = turned(w->facing[site.tile], side);
    w->plan[site.tile] = plan;
    w->aim[site.tile] |= 1 << direction;
    post(w, tile_toward(w, site, direction), notice);
}

// Returns the cost, for the ledger.
static long pay(const World *w, int tile, long cost) {
    w->energy[tile] -= cost;
    return cost;
}

static void become_seed(const World *w, int tile, bool flying) {
    w->acting[tile] = SEED;
    w->rest[tile] = SEED_REST;
    w->flying[tile] = flying;
}

static void plan_shot(const World *w, Site site, int plan) {
    if (w->energy[site.tile] >= shot_cost(w)) request(w, site, plan, AHEAD, APPROACHED);
}

static void run_body_command(const World *w, Site site, int command) {
    const int tile = site.tile;
    switch (command) {
        case BODY_WAIT: break;
        case BODY_FLY_OFF_AS_SEED:
            become_seed(w, tile, true);
            w->fate[tile] = DETACHING;
            break;
        case BODY_BECOME_RESTING_SEED: become_seed(w, tile, false); break;
        case BODY_BECOME_FLYING_SEED: become_seed(w, tile, true); break;
        case BODY_FEED_PARENT_AND_DIE:
            w->feed[tile] |= 1 << w->parent[tile];
            w->fate[tile] = MARKED;
            break;
        case BODY_DETACH: w->fate[tile] = DETACHING; break;

        case BODY_PUSH_CHARGE_LEFT: request(w, site, PUSH_CHARGE, LEFT, DEPOSITED); break;
        case BODY_PUSH_CHARGE_AHEAD: request(w, site, PUSH_CHARGE, AHEAD, DEPOSITED); break;
        case BODY_PUSH_CHARGE_RIGHT: request(w, site, PUSH_CHARGE, RIGHT, DEPOSITED); break;
        case BODY_PUSH_ORGANIC_LEFT: request(w, site, PUSH_ORGANIC, LEFT, DEPOSITED); break;
        case BODY_PUSH_ORGANIC_AHEAD: request(w, site, PUSH_ORGANIC, AHEAD, DEPOSITED); break;
        case BODY_PUSH_ORGANIC_RIGHT: request(w, site, PUSH_ORGANIC, RIGHT, DEPOSITED); break;
        case BODY_SCATTER_ENERGY:
            if (w->energy[tile] < LEAST_TO_SCATTER) return;
            w->plan[tile] = SCATTER;
            post_around(w, site, DEPOSITED);
            break;

        // A shot succeeds only once it has landed.
        case BODY_SHOOT_BULLET: plan_shot(w, site, SHOOT_BULLET); return;
        case BODY_SHOOT_OFFSPRING: plan_shot(w, site, SHOOT_OFFSPRING); return;
    }
    succeed(w, tile);
}

static int random_turn(const World *w, int tile) {
    Random random = stream_at(w, tile, FOR_TURN);
    const int tenth = draw_below(&random, 10);
    if (tenth < 3) return RIGHT;
    return tenth < 6 ? LEFT : AHEAD;
}

// Each of a lone sprout's commands returns what it costs.

static long turn(const World *w, int tile, int side) {
    w->facing[tile] = turned(w->facing[tile], side);
    succeed(w, tile);
    return 0;
}

static long turn_and_step(const World *w, Site site, int side) {
    w->facing[site.tile] = turned(w->facing[site.tile], side);
    request(w, site, STEP, AHEAD, APPROACHED);
    return w->parameters->step_cost;
}

static long pull(const World *w, Site site, int plan, int side) {
    request(w, site, plan, side, PULLED);
    post(w, site.tile, DEPOSITED);
    return 0;
}

static long run_lone_command(const World *w, Site site, int command) {
    const int tile = site.tile;
    switch (command) {
        case LONE_TURN_LEFT: return turn(w, tile, LEFT);
        case LONE_TURN_RIGHT: return turn(w, tile, RIGHT);
        case LONE_TURN_AROUND: return turn(w, tile, BACK);
        case LONE_TURN_AT_RANDOM: return turn(w, tile, random_turn(w, tile));

        case LONE_STEP: return turn_and_step(w, site, AHEAD);
        case LONE_TURN_LEFT_AND_STEP: return turn_and_step(w, site, LEFT);
        case LONE_TURN_RIGHT_AND_STEP: return turn_and_step(w, site, RIGHT);
        case LONE_TURN_AROUND_AND_STEP: return turn_and_step(w, site, BACK);
        case LONE_TURN_AT_RANDOM_AND_STEP: return turn_and_step(w, site, random_turn(w, tile));

        case LONE_PULL_ORGANIC_LEFT: return pull(w, site, PULL_ORGANIC, LEFT);
        case LONE_PULL_ORGANIC_AHEAD: return pull(w, site, PULL_ORGANIC, AHEAD);
        case LONE_PULL_ORGANIC_RIGHT: return pull(w, site, PULL_ORGANIC, RIGHT);
        case LONE_PULL_CHARGE_LEFT: return pull(w, site, PULL_CHARGE, LEFT);
        case LONE_PULL_CHARGE_AHEAD: return pull(w, site, PULL_CHARGE, AHEAD);
        case LONE_PULL_CHARGE_RIGHT: return pull(w, site, PULL_CHARGE, RIGHT);

        case LONE_ATTACH: request(w, site, ATTACH, AHEAD, APPROACHED); break;
        case LONE_ABSORB_CHARGE: w->plan[tile] = TAKE_CHARGE; break;
        case LONE_BITE:
            w->plan[tile] = BITE;
            post_around(w, site, BITTEN);
            return w->parameters->bite_cost;
    }
    return 0;
}
