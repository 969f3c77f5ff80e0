// Sensing, acting and decay. Genes sense `now` and the old type, while actions change `next`.

static int sensed(const World *w, int tile, global const Condition *condition) {
    switch (condition->kind) {
        case TESTS_MORPHOGEN: return w->now[lane_at(w, condition->morphogen, tile)];
        case TESTS_TYPE: return w->type[tile];
        default: return count_bits(w->touching[tile]);
    }
}

static int compared(int value, int threshold) {
    if (value == threshold) return IS_EQUAL_TO;
    return value > threshold ? IS_ABOVE : IS_BELOW;
}

static bool is_met(const World *w, int tile, global const Condition *condition) {
    const bool holds = compared(sensed(w, tile, condition), condition->threshold) == condition->comparison;
    return holds != condition->negated;
}

// An empty list never holds.
static bool list_holds(const World *w, int tile, int first, int end, bool one_is_enough) {
    for (int member = first; member < end; member++) {
        const bool met = is_met(w, tile, w->conditions + member);
        if (met && one_is_enough) return true;
        if (!met && !one_is_enough) return false;
    }
    return !one_is_enough && first < end;
}

static bool is_active(const World *w, int tile, global const Gene *gene) {
    return list_holds(w, tile, gene->first_activator, gene->first_inhibitor, gene->any_activator) &&
           !list_holds(w, tile, gene->first_inhibitor, gene->end_inhibitor, gene->any_inhibitor);
}

// Runs for each `term` of the action: one of its amounts.
#define FOR_TERMS \
    for (global const Term *term = w->terms + action->first_term; term < w->terms + action->end_term; term++)

static void change_morphogens(const World *w, int tile, global const Action *action) {
    FOR_TERMS {
        global uint *amount = w->next + lane_at(w, term->morphogen, tile);
        *amount = bounded((long)*amount + term->value, 0, w->parameters->ceiling);
    }
}

static void begin_dividing(const World *w, int tile, global const Action *action) {
    if (count_bits(w->touching[tile]) == 6) return;
    if (!(w->marks[tile] & DIVIDING)) FOR_GROUPS GROUP_OF(w->shares, tile) = WHOLE_SHARE / 2;
    w->marks[tile] |= DIVIDING;
    FOR_TERMS w->shares[lane_at(w, term->morphogen, tile)] = term->value;
}

static void set_biases(const World *w, int tile, global const Action *action) {
    if (!w->touching[tile]) return;
    FOR_TERMS w->biases[lane_at(w, term->morphogen, tile)] = term->value;
}

// `done` has a bit for each of the genome's actions, since one that several genes list runs once.
static bool is_first_time(uint *done, global const Action *action) {
    const uint bit = 1u << action->number % 32;
    if (done[action->number / 32] & bit) return false;
    done[action->number / 32] |= bit;
    return true;
}

static void act_at(const World *w, int tile) {
    FOR_GROUPS {
        GROUP_OF(w->next, tile) = GROUP_OF(w->now, tile);
        if (w->transports) GROUP_OF(w->biases, tile) = 0;
    }
    uint done[MOST_ACTIONS / 32] = {0};
    int new_type = w->type[tile];
    for (uint place = w->parameters->first_gene; place < w->parameters->end_gene; place++) {
        global const Gene *gene = w->genes + place;
        if (!is_active(w, tile, gene)) continue;
        for (int member = gene->first_action; member < gene->end_action; member++) {
            global const Action *action = w->actions + member;
            if (!is_first_time(done, action)) continue;
            switch (action->kind) {
                case ACTION_CHANGE_MORPHOGENS: change_morphogens(w, tile, action); break;
                case ACTION_CHANGE_TYPE: new_type = action->type; break;
                case ACTION_DIE: w->marks[tile] |= DYING; break;
                case ACTION_DIVIDE: begin_dividing(w, tile, action); break;
                case ACTION_TRANSPORT: set_biases(w, tile, action); break;
            }
        }
    }
    w->type[tile] = new_type;
}

static void decay_at(const World *w, int tile) {
    FOR_MORPHOGENS {
        global uint *amount = w->next + lane_at(w, morphogen, tile);
        *amount = *amount <= w->parameters->threshold ? 0 : share_of(*amount, w->parameters->kept[morphogen]);
    }
}
