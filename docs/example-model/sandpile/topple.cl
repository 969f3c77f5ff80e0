// A tile with four grains or more gives one to each side. Those that go over an edge are lost.

static bool is_inside(const World *w, int x, int y) {
    return x >= 0 && x < w->grid.width && y >= 0 && y < w->grid.height;
}

static int topples(const World *w, int x, int y) { return is_inside(w, x, y) && w->grains[y * w->grid.width + x] >= 4; }

// Each tile reads `grains` and writes only its own `next`, so the order of work items cannot matter.
SUMMING_KERNEL(topple, WORLD_ARGUMENTS, totals) {
    OPEN_SPAN
    FOR_OWN_TILES {
        const int x = tile % width, y = span.y, falls = topples(w, x, y);
        const int caught = topples(w, x - 1, y) + topples(w, x + 1, y) + topples(w, x, y - 1) + topples(w, x, y + 1);
        const int edges = (x == 0) + (x == width - 1) + (y == 0) + (y == height - 1);
        Random random = open_stream(w->tick_key, tile, 0);
        const int rained = draw_chance(&random, w->parameters->rain);
        w->next[tile] = w->grains[tile] - 4 * falls + caught + rained;
        ADD_TO_SUMS(w, totals, TOTALS_GRAINS, rained - edges * falls);
        ADD_TO_SUMS(w, totals, TOTALS_TOPPLINGS, falls);
    }
}
