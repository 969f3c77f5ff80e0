// The 68 conditions. They read other tiles as the last tick left them.

enum { LIGHT, CHARGE, ORGANIC, FREE_TILES };

static bool is_free(const World *w, int tile) { return w->type[tile] == EMPTY && !is_poisoned(w, tile); }

// In ten-thousandths for both kinds of soil.
static long block_sum(const World *w, Site centre, int what) {
    long sum = 0;
    FOR_BLOCK(1) {
        const int tile = tile_at(w, centre, dx, dy);
        sum += what == CHARGE ? w->charge[tile] : what == ORGANIC ? w->organic[tile] * UNIT : is_free(w, tile);
    }
    return sum;
}

static long sensed(const World *w, Site site, int what, int turn) {
    const int direction = turned(w->facing[site.tile], turn);
    if (what != LIGHT) return block_sum(w, toward(w, site, direction, 2), what);
    long light = 0;
    for (int steps = 1; steps <= 3; steps++) {
        const int tile = toward(w, site, direction, steps).tile;
        light += has_organic_poison(w, tile) ? 0 : w->organic[tile];
    }
    return light;
}

static int nth(int place, int first, int second, int third) { return place == 0 ? first : place == 1 ? second : third; }

// In order: A > R, R > A, A > L, L > A, L > R, R > L.
static bool compares(const World *w, Site site, int what, int which) {
    const long one = sensed(w, site, what, nth(which / 2, AHEAD, AHEAD, LEFT));
    const long other = sensed(w, site, what, nth(which / 2, RIGHT, LEFT, RIGHT));
    return which % 2 ? other > one : one > other;
}

static int tile_on(const World *w, Site site, int turn) {
    return tile_toward(w, site, turned(w->facing[site.tile], turn));
}

static bool sees_food(const World *w, Site site) {
    const int facing = w->facing[site.tile];
    const Site ahead = toward(w, site, facing, 1);
    bool found = is_edible(w->type[ahead.tile]);
    for (int turn = RIGHT; turn <= LEFT; turn += 2) {
        found |= is_edible(w->type[tile_toward(w, site, turned(facing, turn))]);
        found |= is_edible(w->type[tile_toward(w, ahead, turned(facing, turn))]);
    }
    return found;
}

static bool holds(const World *w, Site site, int id, int p, long energy_before, Random *random) {
    const int tile = site.tile;
    const uint level = w->level[tile];
    const long energy = w->energy[tile], two_p = 2L * p * UNIT, eighteen_p = 9 * two_p;
    if (id <= 1) return (w->organic[tile] * UNIT < two_p) != (id == 1 && w->parameters->repair_condition_1);
    if (id <= 3) return id == 2 ? energy > two_p : energy < two_p;
    if (id <= 5) return (id == 4 ? p % (level + 1) : level % (p + 1)) == 0;
    if (id <= 7) return id == 6 ? level > (uint)p : level < (uint)p;
    if (id <= 9) return (energy >= energy_before) == (id == 8);
    if (id <= 15) {
        const long one = block_sum(w, site, id <= 11 ? ORGANIC : CHARGE);
        const long other = id <= 13 ? eighteen_p : block_sum(w, site, ORGANIC);
        return id % 2 ? one < other : one > other;
    }
    if (id == 16) return sees_food(w, site);
    if (id == 17)
        return is_free(w, tile_on(w, site, LEFT)) && is_free(w, tile_on(w, site, AHEAD)) &&
               is_free(w, tile_on(w, site, RIGHT));
    if (id <= 23) return is_free(w, tile_on(w, site, nth((id - 18) % 3, LEFT, AHEAD, RIGHT))) == (id <= 20);
    if (id == 24) return w->parent[tile] != LONE;
    if (id == 25) return draw_below(random, 256) >= p;
    if (id <= 37) return compares(w, site, id <= 31 ? LIGHT : CHARGE, (id - 26) % 6);
    if (id <= 40) return sensed(w, site, CHARGE, nth(id - 38, RIGHT, AHEAD, LEFT)) > eighteen_p;
    if (id <= 46) return compares(w, site, ORGANIC, id - 41);
    if (id <= 49) return sensed(w, site, ORGANIC, nth(id - 47, AHEAD, RIGHT, LEFT)) > eighteen_p;
    if (id <= 55) return compares(w, site, FREE_TILES, id - 50);
    if (id <= 58) return (int)sensed(w, site, FREE_TILES, nth(id - 56, AHEAD, RIGHT, LEFT)) > p % 10;
    const int beside = tile_on(w, site, nth((id - 59) % 3, AHEAD, LEFT, RIGHT));
    return id <= 61 ? has_organic_poison(w, beside) : id <= 64 ? has_charge_poison(w, beside) : is_poisoned(w, beside);
}
