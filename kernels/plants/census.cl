// Statistics, as integer sums. The first counts are those of the types, walls included.

static void count_occupant(const World *w, int tile, long *counts, global uint *clan_sizes) {
    counts[w->type[tile]]++;
    if (w->type[tile] == WALL) return;
    counts[CENSUS_LONE] += !is_attached(w, tile);
    counts[CENSUS_ENERGY] += w->energy[tile];
    atomic_inc(clan_sizes + w->clan[tile]);
}

// Also counts into `clan_sizes`, which has room for `clans` in each world.
SUMMING_KERNEL(take_census, TAKE_CENSUS_ARGUMENTS, census) {
    OPEN_SPAN
    long counts[CENSUS_COUNT] = {0};
    FOR_OWN_TILES {
        counts[CENSUS_ORGANIC] += w->organic[tile];
        counts[CENSUS_CHARGE] += w->charge[tile];
        counts[CENSUS_ORGANIC_POISONED] += has_organic_poison(w, tile);
        counts[CENSUS_CHARGE_POISONED] += has_charge_poison(w, tile);
    }
    CHOOSE(w->type[tile] != EMPTY)
    FOR_CHOSEN(count_occupant(w, site.tile, counts, clan_sizes + (size_t)w->index * clans))
    for (int sum = 0; sum < CENSUS_COUNT; sum++) ADD_TO_SUMS(w, census, sum, counts[sum]);
}

// Each of `lanes` work items goes through every so many of its world's clans.
kernel void measure_clans(MEASURE_CLANS_ARGUMENTS) {
    const size_t world = get_global_id(2);
    if (get_global_id(0) >= lanes) return;
    uint living = 0, largest = 0;
    for (int clan = get_global_id(0); clan < clans; clan += lanes) {
        const uint size = clan_sizes[world * clans + clan];
        living += size != 0;
        largest = max(largest, size);
    }
    if (!living) return;
    atomic_add(&measures[world].living, living);
    atomic_max(&measures[world].largest, largest);
}
