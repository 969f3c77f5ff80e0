// Diffusion and transport. One kernel stores each donor's rate, and the next gathers. Both ends work
// out a flow from the same numbers, so nothing is made or lost short of the ceiling.

static void count_receivers_at(const World *w, Site site) {
    FOR_GROUPS {
        const int4 own = as_int4(GROUP_OF(w->now, site.tile));
        int4 receivers = 0;
        FOR_NEIGHBOURS {
            const int4 drop = own - as_int4(GROUP_OF(w->now, neighbour(w, site, direction).tile));
            if (touches(w, site, direction)) receivers -= drop >= (int)w->parameters->threshold;  // true is -1
        }
        const int4 places = (group * LANES + (int4)(0, 1, 2, 3)) * RATES_PER_MORPHOGEN + receivers;
        global const uint *rates = w->parameters->flow_rates;
        GROUP_OF(w->rates, site.tile) = (uint4)(rates[places.x], rates[places.y], rates[places.z], rates[places.w]);
    }
}

static void diffuse_at(const World *w, Site site, bool flows) {
    const uint4 ceiling = w->parameters->ceiling;  // Oclgrind's min cannot mix a vector and a scalar
    FOR_GROUPS {
        const uint4 own = GROUP_OF(w->now, site.tile), own_rate = GROUP_OF(w->rates, site.tile);
        uint4 kept = own, gained = 0;
        FOR_NEIGHBOURS {
            if (!flows || !touches(w, site, direction)) continue;
            const int other = neighbour(w, site, direction).tile;
            const uint4 theirs = GROUP_OF(w->now, other), gives = as_uint4(own > theirs);
            const uint4 drop = max(own, theirs) - min(own, theirs);
            const uint4 rate = (own_rate & gives) | (GROUP_OF(w->rates, other) & ~gives);
            const uint4 flow = convert_uint4(convert_ulong4(drop) * convert_ulong4(rate) >> 32) &
                               as_uint4(drop >= w->parameters->threshold);
            kept -= flow & gives;
            gained = min(gained + (flow & ~gives), ceiling);
        }
        GROUP_OF(w->next, site.tile) = min(kept + gained, ceiling);
    }
}

// Twice ρ, from one cell to a neighbour.
static uint pressure(const World *w, int morphogen, int from, int to) {
    return max(0, w->biases[lane_at(w, morphogen, from)] - w->biases[lane_at(w, morphogen, to)]);
}

// The rate is c max ρ / Σρ, which each flow is ρ times.
static void weigh_biases_at(const World *w, Site site) {
    FOR_MORPHOGENS {
        uint greatest = 0, sum = 0;
        FOR_NEIGHBOURS {
            if (!touches(w, site, direction)) continue;
            const uint own = pressure(w, morphogen, site.tile, neighbour(w, site, direction).tile);
            greatest = max(greatest, own);
            sum += own;
        }
        const size_t lane = lane_at(w, morphogen, site.tile);
        w->rates[lane] = sum ? (ulong)w->now[lane] * greatest / sum : 0;
    }
}

static long carried(const World *w, int morphogen, int from, int to) {
    return (long)w->rates[lane_at(w, morphogen, from)] * pressure(w, morphogen, from, to) >> (SHARE_BITS + 1);
}

static void transport_at(const World *w, Site site) {
    FOR_MORPHOGENS {
        long amount = w->now[lane_at(w, morphogen, site.tile)];
        FOR_NEIGHBOURS {
            const int other = neighbour(w, site, direction).tile;
            if (touches(w, site, direction))
                amount += carried(w, morphogen, other, site.tile) - carried(w, morphogen, site.tile, other);
        }
        w->next[lane_at(w, morphogen, site.tile)] = least(amount, w->parameters->ceiling);
    }
}
