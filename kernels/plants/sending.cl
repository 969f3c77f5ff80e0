// Phases 5 and 6. A cell's `news` has a bit for each direction in which it sent its `share`, and these.

enum {
    REDIRECTS = 16,  // it has nobody to feed, and turns to feed its parent
    CUTS = 32        // it dies or detaches, and loses all its links
};

// Returns the directions in which it sent.
static uint send_energy(const World *w, int tile) {
    const uint feed = w->feed[tile], takers = count_bits(feed);
    w->share[tile] = takers == 1 ? w->energy[tile] : w->energy[tile] / takers;
    w->energy[tile] -= w->share[tile] * takers;
    return feed;
}

// A debt is forgiven, and energy with nowhere to go falls to the soil as charge.
static void lose_a_life(const World *w, int tile, long *forgiven) {
    *forgiven += most(-w->energy[tile], 0);
    w->charge[tile] += most(w->energy[tile], 0);
    w->energy[tile] = 0;
    w->life[tile] -= w->life[tile] > 0;
}

// Returns its news.
static uint live_as_tissue(const World *w, int tile, long *paid, long *forgiven) {
    const bool lone = !is_attached(w, tile);
    uint news = 0;
    *paid += pay(w, tile, w->parameters->tissue_upkeep);
    if (w->energy[tile] < 0 || (!w->feed[tile] && lone)) lose_a_life(w, tile, forgiven);
    else if (w->feed[tile]) news = send_energy(w, tile);
    else news = REDIRECTS;
    if (w->life[tile] == 0 || (lone && w->type[tile] != WOOD)) w->fate[tile] |= MARKED;
    return news;
}

static void send_from(const World *w, int tile, long *paid, long *forgiven) {
    uint news = 0;
    if (is_marked(w, tile)) {
        if (w->energy[tile] > 0 && w->feed[tile]) news = send_energy(w, tile);
    } else if (is_tissue(w->type[tile]) && !(w->fate[tile] & FRESH)) {
        news = live_as_tissue(w, tile, paid, forgiven);
    }
    w->news[tile] = news | (w->fate[tile] & (MARKED | DETACHING) ? CUTS : 0);
}

// Energy, redirections and cuts all travel along links, so only linked neighbours are asked.
static void hear_news(const World *w, Site site) {
    const int tile = site.tile;
    uint parent = w->parent[tile], children = w->children[tile], feed = w->feed[tile];
    long received = 0;
    if (w->news[tile] & REDIRECTS) feed |= 1 << parent;
    for (uint links = (children | 1 << parent) & ALL_DIRECTIONS; links; links &= links - 1) {
        const uint direction = lowest_bit(links), bit = 1 << direction;
        const int neighbour = tile_toward(w, site, direction);
        const uint news = w->news[neighbour];
        const bool sent_here = news >> turned(direction, BACK) & 1;
        const bool is_cut_off = news & CUTS;
        const bool now_feeds_us = (news & REDIRECTS) && (children & bit);
        received += sent_here ? w->share[neighbour] : 0;
        if (is_cut_off || now_feeds_us) feed &= ~bit;
        if (is_cut_off) children &= ~bit;
        if (is_cut_off && parent == direction) parent = LONE;
    }
    const bool cut = w->news[tile] & CUTS;
    w->inbox[tile] += received;
    w->parent[tile] = cut ? LONE : parent;
    w->children[tile] = cut ? 0 : children;
    w->feed[tile] = cut ? 0 : feed;
}
