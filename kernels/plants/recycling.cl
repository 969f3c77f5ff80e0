// Phase 7. A death levels the soil of its block: each marked cell works out its pools from the old
// stocks, and then each tile settles with the marked cells around it.

// K, the most blocks of marked cells that cover any one tile of this one's.
static int overlap_at(const World *w, Site site) {
    uint marked = 0;  // a bit for each of the 5 x 5 tiles around it
    FOR_BLOCK(2) marked = marked << 1 | is_marked(w, tile_at(w, site, dx, dy));
    const uint block = 7 << 10 | 7 << 5 | 7;  // the bits of one corner's 3 x 3
    int overlap = 1;
    FOR_BLOCK(1) overlap = most(overlap, count_bits(marked & block << (5 * (dy + 1) + dx + 1)));
    return overlap;
}

static void pool_remains(const World *w, Site site) {
    const int tile = site.tile, overlap = overlap_at(w, site);
    const long energy = w->energy[tile] + w->inbox[tile];
    long organic = w->captors[tile] ? 0 : w->parameters->body_cost;
    long charge = most(energy, 0);
    FOR_BLOCK(1) {
        organic += w->organic[tile_at(w, site, dx, dy)] / overlap;
        charge += w->charge[tile_at(w, site, dx, dy)] / overlap;
    }
    w->overlap[tile] = overlap;
    w->organic_ration[tile] = organic;
    w->charge_ration[tile] = charge;
    tally(w, TOTAL_ENERGY_FORGIVEN, most(-energy, 0));
    post_around(w, site, RECYCLED);
}

static void settle_soil(const World *w, Site site) {
    const int tile = site.tile;
    const long organic = w->organic[tile], charge = w->charge[tile];
    FOR_BLOCK(1) {
        const int dead = tile_at(w, site, dx, dy);
        if (!is_marked(w, dead)) continue;
        w->organic[tile] += w->organic_ration[dead] / BLOCK_TILES - organic / w->overlap[dead];
        w->charge[tile] += w->charge_ration[dead] / BLOCK_TILES - charge / w->overlap[dead];
    }
    w->notices[tile] = 0;
    if (!is_marked(w, tile)) return;
    // What the block cannot share evenly stays on the dead cell's own tile.
    w->organic[tile] += w->organic_ration[tile] % BLOCK_TILES;
    w->charge[tile] += w->charge_ration[tile] % BLOCK_TILES;
    w->type[tile] = EMPTY;
}
