// Walls. A tile's `reach` has a bit for each of the 25 places of its block that no wall hides, numbered row
// by row from the north-west. A place is hidden unless some shortest path of cardinal steps leads to it past no wall,
// so a line one tile thick stops everything, even where it runs diagonally. A wall itself reaches nothing.

#define ALL_PLACES 0x1FFFFFFu
#define INNER_PLACES 0x739C0u  // the 3 x 3 block

static uint place_bit(int dx, int dy) { return 1u << (5 * dy + dx + 12); }

static Site site_of_place(const World *w, Site site, int place) {
    return shifted(w->grid, site, place % 5 - 2, place / 5 - 2);
}

// These two planes exist only if `has_walls`, which is so once any world of the batch has had a wall.
static global const uint *reach_plane(const World *w) {
    return w->reach + (size_t)w->index * w->grid.width * w->grid.height;
}

// The steps from each tile to the nearest wall, diagonal ones included: 0, 1, 2, or 3 for more. Most tiles need only
// this, and it is a quarter as much to read.
static global const uchar *clearance_plane(const World *w) {
    return w->clearance + (size_t)w->index * w->grid.width * w->grid.height;
}

// Whether a wall lies within `radius`, which is 2 at most.
static bool is_near_wall(const World *w, int tile, int radius) {
    return w->has_walls && clearance_plane(w)[tile] <= radius;
}

static uint reach_of(const World *w, int tile) { return is_near_wall(w, tile, 2) ? reach_plane(w)[tile] : ALL_PLACES; }

static bool is_wall(const World *w, int tile) { return is_near_wall(w, tile, 0); }

static bool reaches(const World *w, int tile, int dx, int dy) { return reach_of(w, tile) & place_bit(dx, dy); }

// A bit for each of the eight neighbours that is in reach, row by row from the north-west.
static uint neighbours_in_reach(const World *w, int tile) {
    const uint reach = reach_of(w, tile);
    return (reach >> 6 & 7) | (reach >> 11 & 1) << 3 | (reach >> 13 & 1) << 4 | (reach >> 16 & 7) << 5;
}

static uint sensed_places(const World *w) { return w->parameters->sensing_radius == 2 ? ALL_PLACES : INNER_PLACES; }

// The sum of a plane over some places of a block, which lie within `radius`. Nothing branches on which they are.
static int sum_over_places(const World *w, global const int *plane, Site site, uint places, int radius) {
    int sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        global const int *row = plane + row_start(w->grid, site.y + dy);
#pragma unroll
        for (int dx = -2; dx <= 2; dx++)
            if (-radius <= dx && dx <= radius)
                sum += row[wrap(site.x + dx, w->grid.width)] & -(int)((places & place_bit(dx, dy)) != 0);
    }
    return sum;
}

// Notes the sum of a cell's block at the start of the tick, with each hidden tile counted as the mean of the others.
static void sense_beside_wall(const World *w, Site site) {
    const uint places = sensed_places(w) & reach_plane(w)[site.tile];
    const long sum = sum_over_places(w, w->enval, site, places, 2);
    w->sensed[site.tile] = (int)divide_rounded(sum * count_bits(sensed_places(w)), count_bits(places));
}

// Smoothing exchanges shares with all eight neighbours. This takes back the exchanges that went through a wall.
static void return_hidden_shares(const World *w, Site site) {
    const uint hidden = INNER_PLACES & ~reach_plane(w)[site.tile];
    w->enval[site.tile] += count_bits(hidden) * w->share[site.tile] - sum_over_places(w, w->share, site, hidden, 1);
}
