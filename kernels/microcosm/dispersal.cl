// A child that lands anywhere. Its parent bids for that tile against the tile's own neighbours, with the same odds.

#define ANYWHERE 25  // the place of such a bid, beyond those of the block
#define DISPERSAL_TRIES 64
#define NO_TILE (-1)

// A hash of a tile that is `bits` long. It is cheap enough to take on every tile, and no two tiles have the same.
// The steps are those of MurmurHash3's finaliser, each of which can be undone, with a half of the key added twice.
static uint shuffled(uint tile, ulong key, int bits) {
    const uint mask = 0xFFFFFFFFu >> (32 - bits);
    uint value = (tile * 0x9E3779B1u + (uint)key) & mask;
    value = ((value ^ value >> 16) * 0x85EBCA6Bu) & mask;
    return ((value ^ value >> 13) * 0xC2B2AE35u + (uint)(key >> 32)) & mask;
}

static ulong key_for(const World *w, uint purpose) { return open_stream(w->tick_key, 0, purpose).counter; }

// Every migrant's bid names the same place, so its upper bits must tell the bidders apart.
static uint migrant_bid(const World *w, Site parent) {
    return shuffled(parent.tile, key_for(w, FOR_MIGRANT_BID), 27) << 5 | ANYWHERE;
}

// With the chance `dispersal`, a uniform draw among the tiles that were empty at the start of the tick. Otherwise,
// or if the world is so full that none is found, NO_TILE. Asked again in the same tick, it gives the same answer.
static int far_birthplace(const World *w, Site parent) {
    Random random = stream_at(w, parent, FOR_DISPERSAL);
    if (!draw_chance(&random, w->parameters->dispersal)) return NO_TILE;
    for (int tries = 0; tries < DISPERSAL_TRIES; tries++) {
        const int tile = draw_below(&random, w->grid.width * w->grid.height);
        const bool was_empty = w->row_vacancies[tile] >> 2 & 1;
        if (was_empty && !is_wall(w, tile)) return tile;
    }
    return NO_TILE;
}

// Returns whether the parent bid for a tile anywhere.
static bool claim_far_birthplace(const World *w, Site parent) {
    const int tile = w->parameters->dispersal ? far_birthplace(w, parent) : NO_TILE;
    if (tile != NO_TILE) atomic_min(w->claim + tile, migrant_bid(w, parent));
    return tile != NO_TILE;
}

// As `collect_claim`. It also gives the site that was bid for.
static bool collect_far_claim(const World *w, Site parent, Site *target) {
    const int tile = far_birthplace(w, parent);
    *target = site_at(w->grid, tile % w->grid.width, tile / w->grid.width);
    if (atomic_or(w->claim + tile, 0) != migrant_bid(w, parent)) return false;
    clear_claim(w, *target);
    tally(w, TOTAL_MIGRANTS, 1);
    return true;
}
