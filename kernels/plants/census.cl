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
