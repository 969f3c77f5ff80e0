// Sensing, acting and decay. Genes sense `now` and the old type, while actions change `next`.

static bool is_met(const World *w, int tile, global const Condition *condition) {
    const int value = condition->kind == TESTS_MORPHOGEN ? (int)w->now[lane_at(w, condition->subject, tile)]
                      : condition->kind == TESTS_TYPE    ? (int)w->type[tile]
                                                         : count_bits(w->touching[tile]);
    const int comparison = value > condition->threshold ? ABOVE : value < condition->threshold ? BELOW : EQUAL_TO;
    return (comparison == condition->comparison) != condition->negated;
}

static bool list_holds(const World *w, int tile, int first, int end, bool any) {
    for (int member = first; member < end; member++)
        if (is_met(w, tile, w->conditions + member) == any) return any;
    return !any && first < end;
}

static bool is_active(const World *w, int tile, global const Gene *gene) {
    return list_holds(w, tile, gene->first_activator, gene->first_inhibitor, gene->any_activator) &&
           !list_holds(w, tile, gene->first_inhibitor, gene->end_inhibitor, gene->any_inhibitor);
}

static void perform(const World *w, int tile, global const Action *action) {
    const int kind = action->kind, neighbours = count_bits(w->touching[tile]);
    if ((kind == DIVIDE && neighbours == 6) || (kind == TRANSPORT && neighbours == 0)) return;
    if (kind == DIVIDE && !(w->marks[tile] & DIVIDING)) FOR_GROUPS GROUP_OF(w->shares, tile) = WHOLE_SHARE / 2;
    w->marks[tile] |= kind == DIVIDE ? DIVIDING : kind == DIE ? DYING : 0;
    for (global const Term *term = w->terms + action->first_term; term < w->terms + action->end_term; term++) {
        const size_t lane = lane_at(w, term->morphogen, tile);
        if (kind == CHANGE_MORPHOGENS) w->next[lane] = bounded((long)w->next[lane] + term->value, 0, w->rules->ceiling);
        else if (kind == DIVIDE) w->shares[lane] = term->value;
        else w->biases[lane] = term->value;
    }
}

static void act_at(const World *w, int tile) {
    FOR_GROUPS {
        GROUP_OF(w->next, tile) = GROUP_OF(w->now, tile);
        if (w->transports) GROUP_OF(w->biases, tile) = 0;
    }
    uint done[MOST_ACTIONS / 32] = {0};
    int type = w->type[tile];
    for (global const Gene *gene = w->genes + w->rules->first_gene; gene < w->genes + w->rules->end_gene; gene++) {
        if (!is_active(w, tile, gene)) continue;
        for (global const Action *action = w->actions + gene->first_action; action < w->actions + gene->end_action;
             action++) {
            if (done[action->number / 32] >> action->number % 32 & 1) continue;
            done[action->number / 32] |= 1u << action->number % 32;
            if (action->kind == CHANGE_TYPE) type = action->type;
            else perform(w, tile, action);
        }
    }
    w->type[tile] = type;
}

static void decay_at(const World *w, int tile) {
    FOR_MORPHOGENS {
        global uint *amount = w->next + lane_at(w, morphogen, tile);
        *amount = *amount <= w->rules->threshold ? 0 : share_of(*amount, w->rules->kept[morphogen]);
    }
}
