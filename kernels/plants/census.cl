// Statistics, as integer sums. The first counts are those of the types, walls included.

kernel void take_census(WORLD_ARGUMENTS, global Total *censuses, global uint *clan_sizes, int clans) {
    OPEN_SPAN
    long census[CENSUS_COUNT] = {0};
    FOR_OWN_TILES {
        census[CENSUS_ORGANIC] += w->organic[tile];
        census[CENSUS_CHARGE] += w->charge[tile];
        census[CENSUS_ORGANIC_POISONED] += has_organic_poison(w, tile);
        census[CENSUS_CHARGE_POISONED] += has_charge_poison(w, tile);
    }
    CHOOSE(w->type[tile] != EMPTY)
    FOR_CHOSEN({
        census[w->type[site.tile]]++;
        if (w->type[site.tile] == WALL) continue;
        census[CENSUS_LONE] += w->parent[site.tile] == LONE;
        census[CENSUS_ENERGY] += w->energy[site.tile];
        atomic_inc(clan_sizes + get_global_id(2) * clans + w->clan[site.tile]);
    })
    for (int sum = 0; sum < CENSUS_COUNT; sum++)
        add_to_total(OWN_TOTALS(censuses, get_global_id(2), CENSUS_COUNT) + sum, census[sum]);
}
