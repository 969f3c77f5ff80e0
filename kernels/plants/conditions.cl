// A gene's conditions, which are declared in workbench/models/plants/opcodes.py. They read other
// tiles as the last tick left them.

enum { LIGHT, CHARGE, ORGANIC, FREE_TILES };  // what a cell can sense

#define LIGHT_REACH 3
#define NO_RIVAL (-1)

static bool is_free(const World *w, int tile) { return w->type[tile] == EMPTY && !is_poisoned(w, tile); }

// In ten-thousandths for both kinds of soil.
static long amount_on(const World *w, int tile, int what) {
    if (what == CHARGE) return w->charge[tile];
    if (what == ORGANIC) return w->organic[tile] * UNIT;
    return is_free(w, tile);
}

static long block_sum(const World *w, Site centre, int what) {
    long sum = 0;
    FOR_BLOCK(1) sum += amount_on(w, tile_at(w, centre, dx, dy), what);
    return sum;
}

static long light_toward(const World *w, Site site, int direction) {
    long light = 0;
    for (int steps = 1; steps <= LIGHT_REACH; steps++) {
        const int tile = toward(w, site, direction, steps).tile;
        light += has_organic_poison(w, tile) ? 0 : w->organic[tile];
    }
    return light;
}

static long sensed(const World *w, Site site, int what, int side) {
    const int direction = turned(w->facing[site.tile], side);
    if (what == LIGHT) return light_toward(w, site, direction);
    return block_sum(w, toward(w, site, direction, 2), what);
}

static bool sees_food(const World *w, Site site) {
    const int facing = w->facing[site.tile];
    const Site ahead = toward(w, site, facing, 1);
    return is_edible(w->type[ahead.tile]) ||
           is_edible(w->type[tile_toward(w, site, turned(facing, LEFT))]) ||
           is_edible(w->type[tile_toward(w, site, turned(facing, RIGHT))]) ||
           is_edible(w->type[tile_toward(w, ahead, turned(facing, LEFT))]) ||
           is_edible(w->type[tile_toward(w, ahead, turned(facing, RIGHT))]);
}

// Asks whether there is more of something toward one side than toward its rival or, with NO_RIVAL,
// than a threshold.
typedef struct {
    int what, side, rival;
} Survey;

static Survey survey(int what, int side, int rival) {
    const Survey made = {what, side, rival};
    return made;
}

// Surveys are the costly conditions. They are first put in one form, so that work items which run
// side by side can share the work of answering them.
static Survey survey_of(int condition) {
    switch (condition) {
        case IF_MORE_LIGHT_AHEAD_THAN_RIGHT: return survey(LIGHT, AHEAD, RIGHT);
        case IF_MORE_LIGHT_RIGHT_THAN_AHEAD: return survey(LIGHT, RIGHT, AHEAD);
        case IF_MORE_LIGHT_AHEAD_THAN_LEFT: return survey(LIGHT, AHEAD, LEFT);
        case IF_MORE_LIGHT_LEFT_THAN_AHEAD: return survey(LIGHT, LEFT, AHEAD);
        case IF_MORE_LIGHT_LEFT_THAN_RIGHT: return survey(LIGHT, LEFT, RIGHT);
        case IF_MORE_LIGHT_RIGHT_THAN_LEFT: return survey(LIGHT, RIGHT, LEFT);

        case IF_MORE_CHARGE_AHEAD_THAN_RIGHT: return survey(CHARGE, AHEAD, RIGHT);
        case IF_MORE_CHARGE_RIGHT_THAN_AHEAD: return survey(CHARGE, RIGHT, AHEAD);
        case IF_MORE_CHARGE_AHEAD_THAN_LEFT: return survey(CHARGE, AHEAD, LEFT);
        case IF_MORE_CHARGE_LEFT_THAN_AHEAD: return survey(CHARGE, LEFT, AHEAD);
        case IF_MORE_CHARGE_LEFT_THAN_RIGHT: return survey(CHARGE, LEFT, RIGHT);
        case IF_MORE_CHARGE_RIGHT_THAN_LEFT: return survey(CHARGE, RIGHT, LEFT);
        case IF_MUCH_CHARGE_LEFT: return survey(CHARGE, LEFT, NO_RIVAL);
        case IF_MUCH_CHARGE_AHEAD: return survey(CHARGE, AHEAD, NO_RIVAL);
        case IF_MUCH_CHARGE_RIGHT: return survey(CHARGE, RIGHT, NO_RIVAL);

        case IF_MORE_ORGANIC_AHEAD_THAN_RIGHT: return survey(ORGANIC, AHEAD, RIGHT);
        case IF_MORE_ORGANIC_RIGHT_THAN_AHEAD: return survey(ORGANIC, RIGHT, AHEAD);
        case IF_MORE_ORGANIC_AHEAD_THAN_LEFT: return survey(ORGANIC, AHEAD, LEFT);
        case IF_MORE_ORGANIC_LEFT_THAN_AHEAD: return survey(ORGANIC, LEFT, AHEAD);
        case IF_MORE_ORGANIC_LEFT_THAN_RIGHT: return survey(ORGANIC, LEFT, RIGHT);
        case IF_MORE_ORGANIC_RIGHT_THAN_LEFT: return survey(ORGANIC, RIGHT, LEFT);
        case IF_MUCH_ORGANIC_LEFT: return survey(ORGANIC, LEFT, NO_RIVAL);
        case IF_MUCH_ORGANIC_AHEAD: return survey(ORGANIC, AHEAD, NO_RIVAL);
        case IF_MUCH_ORGANIC_RIGHT: return survey(ORGANIC, RIGHT, NO_RIVAL);

        case IF_MORE_FREE_TILES_AHEAD_THAN_RIGHT: return survey(FREE_TILES, AHEAD, RIGHT);
        case IF_MORE_FREE_TILES_RIGHT_THAN_AHEAD: return survey(FREE_TILES, RIGHT, AHEAD);
        case IF_MORE_FREE_TILES_AHEAD_THAN_LEFT: return survey(FREE_TILES, AHEAD, LEFT);
        case IF_MORE_FREE_TILES_LEFT_THAN_AHEAD: return survey(FREE_TILES, LEFT, AHEAD);
        case IF_MORE_FREE_TILES_LEFT_THAN_RIGHT: return survey(FREE_TILES, LEFT, RIGHT);
        case IF_MORE_FREE_TILES_RIGHT_THAN_LEFT: return survey(FREE_TILES, RIGHT, LEFT);
        case IF_MANY_FREE_TILES_LEFT: return survey(FREE_TILES, LEFT, NO_RIVAL);
        case IF_MANY_FREE_TILES_AHEAD: return survey(FREE_TILES, AHEAD, NO_RIVAL);
        case IF_MANY_FREE_TILES_RIGHT:
        default: return survey(FREE_TILES, RIGHT, NO_RIVAL);
    }
}

// What the parameter p stands for, for a cell or a tile, and for the nine tiles of a block.
static long threshold(int p) { return 2L * p * UNIT; }
static long block_threshold(int p) { return BLOCK_TILES * threshold(p); }

static bool survey_holds(const World *w, Site site, Survey asked, int p) {
    const long found = sensed(w, site, asked.what, asked.side);
    if (asked.rival != NO_RIVAL) return found > sensed(w, site, asked.what, asked.rival);
    if (asked.what == FREE_TILES) return (int)found > p % 10;
    return found > block_threshold(p);
}

static bool holds(const World *w, Site site, int condition, int p, long energy_before, Random *random) {
    const int tile = site.tile;
    const uint level = w->level[tile];
    const long energy = w->energy[tile];
    switch (condition) {
        case IF_POOR_TILE: return amount_on(w, tile, ORGANIC) < threshold(p);
        case IF_POOR_TILE_TWIN:
            if (w->parameters->repair_condition_1) return amount_on(w, tile, ORGANIC) >= threshold(p);
            return amount_on(w, tile, ORGANIC) < threshold(p);

        case IF_ENERGY_ABOVE: return energy > threshold(p);
        case IF_ENERGY_BELOW: return energy < threshold(p);
        case IF_ENERGY_HAS_NOT_FALLEN: return energy >= energy_before;
        case IF_ENERGY_HAS_FALLEN: return energy < energy_before;

        case IF_LEVEL_DIVIDES: return p % (level + 1) == 0;
        case IF_LEVEL_IS_A_MULTIPLE: return level % (p + 1) == 0;
        case IF_LEVEL_ABOVE: return level > (uint)p;
        case IF_LEVEL_BELOW: return level < (uint)p;
        case IF_ATTACHED: return is_attached(w, tile);
        case IF_CHANCE: return draw_below(random, 256) >= p;

        case IF_BLOCK_ORGANIC_ABOVE: return block_sum(w, site, ORGANIC) > block_threshold(p);
        case IF_BLOCK_ORGANIC_BELOW: return block_sum(w, site, ORGANIC) < block_threshold(p);
        case IF_BLOCK_CHARGE_ABOVE: return block_sum(w, site, CHARGE) > block_threshold(p);
        case IF_BLOCK_CHARGE_BELOW: return block_sum(w, site, CHARGE) < block_threshold(p);
        case IF_MORE_CHARGE_THAN_ORGANIC: return block_sum(w, site, CHARGE) > block_sum(w, site, ORGANIC);
        case IF_LESS_CHARGE_THAN_ORGANIC: return block_sum(w, site, CHARGE) < block_sum(w, site, ORGANIC);

        case IF_FOOD_IS_NEAR: return sees_food(w, site);
        case IF_ALL_SIDES_FREE:
            return is_free(w, tile_on(w, site, LEFT)) && is_free(w, tile_on(w, site, AHEAD)) &&
                   is_free(w, tile_on(w, site, RIGHT));
        case IF_FREE_LEFT: return is_free(w, tile_on(w, site, LEFT));
        case IF_FREE_AHEAD: return is_free(w, tile_on(w, site, AHEAD));
        case IF_FREE_RIGHT: return is_free(w, tile_on(w, site, RIGHT));
        case IF_NOT_FREE_LEFT: return !is_free(w, tile_on(w, site, LEFT));
        case IF_NOT_FREE_AHEAD: return !is_free(w, tile_on(w, site, AHEAD));
        case IF_NOT_FREE_RIGHT: return !is_free(w, tile_on(w, site, RIGHT));

        case IF_ORGANIC_POISON_LEFT: return has_organic_poison(w, tile_on(w, site, LEFT));
        case IF_ORGANIC_POISON_AHEAD: return has_organic_poison(w, tile_on(w, site, AHEAD));
        case IF_ORGANIC_POISON_RIGHT: return has_organic_poison(w, tile_on(w, site, RIGHT));
        case IF_CHARGE_POISON_LEFT: return has_charge_poison(w, tile_on(w, site, LEFT));
        case IF_CHARGE_POISON_AHEAD: return has_charge_poison(w, tile_on(w, site, AHEAD));
        case IF_CHARGE_POISON_RIGHT: return has_charge_poison(w, tile_on(w, site, RIGHT));
        case IF_POISON_LEFT: return is_poisoned(w, tile_on(w, site, LEFT));
        case IF_POISON_AHEAD: return is_poisoned(w, tile_on(w, site, AHEAD));
        case IF_POISON_RIGHT: return is_poisoned(w, tile_on(w, site, RIGHT));

        default: return survey_holds(w, site, survey_of(condition), p);
    }
}
