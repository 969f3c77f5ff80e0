// Predators bid for the neighbours that they beat; then those that nobody claimed eat.

// Neighbours 0 to 7 are numbered row by row, from the north-west.
static Site neighbour_of(const World *w, Site site, int neighbour) {
    const int place = neighbour + (neighbour >= 4);
    return shifted(w->grid, site, place % 3 - 1, place / 3 - 1);
}

static bool beats(const World *w, int one, int other) {
    const int margin = w->attack[one] - w->defense[other];
    return margin > 0 && margin > w->attack[other] - w->defense[one];
}

static void hunt(const World *w, Site site) {
    const uint lineage = w->lineage[site.tile];
    uint strangers = 0;
#pragma unroll
    for (int neighbour = 0; neighbour < 8; neighbour++) {
        const uint other = w->lineage[neighbour_of(w, site, neighbour).tile];
        strangers |= (uint)((other != NO_CELL) & (other != lineage)) << neighbour;
    }
    strangers &= neighbours_in_reach(w, site.tile);
    if (!strangers) return;
    Random random = stream_at(w, site, FOR_HUNT);
    for (int neighbour = 0; neighbour < 8; neighbour++) {
        const Site target = neighbour_of(w, site, neighbour);
        if (!(strangers >> neighbour & 1) || !beats(w, site.tile, target.tile)) continue;
        claim_tile(w, target, neighbour, &random);
        w->quarry[site.tile] |= 1 << neighbour;
    }
}

// Returns which of the prey's slots passed to the predator, a bit for each.
static uint take_enzymes(const World *w, int predator, int prey, Random *random) {
    const int offered = w->enzyme_count[prey];
    const bool full = w->enzyme_count[predator] >= w->parameters->max_enzymes;
    uint replaceable = (1u << w->enzyme_count[predator]) - 1, passed = 0;
    for (int slot = 0; slot < offered; slot++) {
        int target;
        if (full) {
            if (!draw_chance(random, w->parameters->enzyme_replace_prob)) continue;
            target = draw_set_bit(random, replaceable);
            replaceable &= ~(1u << target);
        } else {
            const int room = w->parameters->max_enzymes - w->enzyme_count[predator];
            if (!draw_picks_next(random, room, offered - slot)) continue;
            target = w->enzyme_count[predator]++;
        }
        set_enzyme(w, predator, target, enzyme_at(w, prey, slot));
        passed |= 1u << slot;
    }
    enzymes_changed(w, predator);
    return passed;
}

static void eat(const World *w, int predator, int prey, Random *random) {
    note_meal(w, predator, prey);
    const fixed meal = w->energy[prey];
    w->energy[predator] = saturate_energy(w, w->energy[predator] + meal);
    w->timer[predator] = most(0, w->timer[predator] - times(meal, w->parameters->meal_timer_relief));
    while (w->held[prey] != NO_RECORD) put_in_cell(w, predator, pop(w, w->held + prey));
    const Marks before = marks_of(w, predator);
    const uint passed = take_enzymes(w, predator, prey, random);
    trace_meal(w, predator, prey, before);

    tally(w, TOTAL_PREDATIONS, 1);
    tally(w, TOTAL_ENERGY_EATEN, meal);
    tally(w, TOTAL_ENZYME_TRANSFERS, count_bits(passed));
    report_life_event(w, EATEN, prey, w->id[predator], passed);
    remove_cell(w, prey);
}

// Claims on prey are read until a tick ends, so they are cleared at the start of the next.
static void forget_quarry(const World *w, Site site) {
    for (uint quarry = w->quarry[site.tile]; quarry; quarry &= quarry - 1)
        clear_claim(w, neighbour_of(w, site, lowest_bit(quarry)));
    w->quarry[site.tile] = 0;
}

// A prey is claimed, so it does nothing here itself, and only its one winner writes to it.
static void feed(const World *w, Site site) {
    if (w->claim[site.tile] != UNCLAIMED) return;
    uint meals = 0;
    for (uint quarry = w->quarry[site.tile]; quarry; quarry &= quarry - 1) {
        const int neighbour = lowest_bit(quarry), prey = neighbour_of(w, site, neighbour).tile;
        // It is gone already if this kernel is being run again after a halt.
        if ((w->claim[prey] & CLAIM_PLACES) == neighbour && w->occupied[prey]) meals |= 1 << neighbour;
    }
    if (!meals || !reserve_origins(w, count_bits(meals), KERNEL_FEED_AND_SMOOTH)) return;
    Random random = stream_at(w, site, FOR_MEALS);
    for (; meals; meals &= meals - 1) eat(w, site.tile, neighbour_of(w, site, lowest_bit(meals)).tile, &random);
}
