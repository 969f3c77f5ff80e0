// A round of division: each unserved parent claims a free site, and then sees whether it has won.
// `turn` numbers the rounds of a step.

// A stream's first draw is the priority, of which the lowest wins. Ties go to the lower site.
static ulong priority(const World *w, Site site, int turn) {
    Random random = stream_at(w, site, turn);
    return (ulong)draw_bits(&random) << 32 | (uint)site.tile;
}

static void claim_from(const World *w, Site site, int turn) {
    uint free = 0;
    FOR_NEIGHBOURS free |= (w->type[neighbour(w, site, direction).tile] == EMPTY) << direction;
    if (!free) {
        w->marks[site.tile] &= ~DIVIDING;
        return;
    }
    Random random = stream_at(w, site, turn);
    draw_bits(&random);  // its priority
    w->choice[site.tile] = 1 + draw_set_bit(&random, free);
}

static bool wins(const World *w, Site parent, Site claimed, int turn) {
    bool beaten = false;
    FOR_NEIGHBOURS {
        const Site rival = neighbour(w, claimed, direction);
        const bool claims_it = w->choice[rival.tile] == 1 + opposite(direction);
        beaten |= claims_it && priority(w, rival, turn) < priority(w, parent, turn);
    }
    return !beaten;
}

// The winner alone writes the claimed site.
static void settle_claim(const World *w, Site site, int turn) {
    const Site daughter = neighbour(w, site, w->choice[site.tile] - 1);
    if (!wins(w, site, daughter, turn)) return;
    FOR_MORPHOGENS {
        const size_t own = lane_at(w, morphogen, site.tile), hers = lane_at(w, morphogen, daughter.tile);
        w->now[hers] = share_of(w->now[own], w->shares[own]);
        w->now[own] -= w->now[hers];
        w->biases[hers] = 0;
    }
    w->marks[site.tile] &= ~DIVIDING;
    w->type[daughter.tile] = w->type[site.tile];
    const int tile_without_border = (daughter.y - 1) * (w->grid.width - 2) + daughter.x - 1;
    w->id[daughter.tile] = (long)w->tick << ID_TICK_SHIFT | tile_without_border;
    w->birth_tick[daughter.tile] = w->tick;
    tally(w, TOTAL_BIRTHS, 1);
    tally(w, TOTAL_EDGE_BIRTHS, is_at_edge(w, daughter));
}
