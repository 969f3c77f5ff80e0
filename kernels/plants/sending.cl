// Phases 5 and 6. A cell's `news` has a bit for each direction in which it sent its `share`, and these.

enum { REDIRECTS = 16, CUTS = 32 };

static uint send_energy(const World *w, int tile) {
    const uint feed = w->feed[tile], takers = count_bits(feed);
    w->share[tile] = takers == 1 ? w->energy[tile] : w->energy[tile] / takers;
    w->energy[tile] -= w->share[tile] * takers;
    return feed;
}

static uint live_as_tissue(const World *w, int tile, long *paid, long *forgiven) {
    const bool lone = w->parent[tile] == LONE;
    uint news = 0;
    *paid += pay(w, tile, w->parameters->tissue_upkeep);
    if (w->energy[tile] < 0 || (!w->feed[tile] && lone)) {
        *forgiven += most(-w->energy[tile], 0);
        w->charge[tile] += most(w->energy[tile], 0);
        w->energy[tile] = 0;
        w->life[tile] -= w->life[tile] > 0;
    } else news = w->feed[tile] ? send_energy(w, tile) : REDIRECTS;
    if (w->life[tile] == 0 || (lone && w->type[tile] != WOOD)) w->fate[tile] |= MARKED;
    return news;
}

static void send_from(const World *w, int tile, long *paid, long *forgiven) {
    uint news = 0;
    if (is_marked(w, tile)) news = w->energy[tile] > 0 && w->feed[tile] ? send_energy(w, tile) : 0;
    else if (is_tissue(w->type[tile]) && !(w->fate[tile] & FRESH)) news = live_as_tissue(w, tile, paid, forgiven);
    w->news[tile] = news | (w->fate[tile] & (MARKED | DETACHING) ? CUTS : 0);
}

// Energy, redirections and cuts all travel along links, so only linked neighbours are asked.
static void hear_news(const World *w, Site site) {
    const int tile = site.tile;
    uint parent = w->parent[tile], children = w->children[tile], feed = w->feed[tile];
    long received = 0;
    if (w->news[tile] & REDIRECTS) feed |= 1 << parent;
    for (uint links = (children | 1 << parent) & 15; links; links &= links - 1) {
        const uint direction = lowest_bit(links), bit = 1 << direction;
        const int neighbour = tile_toward(w, site, direction);
        const uint news = w->news[neighbour];
        received += news >> turned(direction, BACK) & 1 ? w->share[neighbour] : 0;
        feed &= (news & CUTS) || ((news & REDIRECTS) && (children & bit)) ? ~bit : 15;
        children &= news & CUTS ? ~bit : 15;
        parent = (news & CUTS) && parent == direction ? LONE : parent;
    }
    const bool cut = w->news[tile] & CUTS;
    w->inbox[tile] += received;
    w->parent[tile] = cut ? LONE : parent;
    w->children[tile] = cut ? 0 : children;
    w->feed[tile] = cut ? 0 : feed;
}
