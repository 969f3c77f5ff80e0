// The five genes that mutate only if they are given a step. They draw from a stream of their own, so giving one
// a step changes no other mutation of the same birth.

static bool mutates(fixed step, fixed rate, Random *random) { return step && draw_chance(random, rate); }

// The least maintenance cost that a tick does not round to nothing.
static fixed least_maintenance(const World *w) { return (HALF + w->parameters->dt - 1) / w->parameters->dt; }

// The child has its parent's values so far.
static void mutate_optional_genes(const World *w, Site site) {
    global const Parameters *parameters = w->parameters;
    if (!parameters->has_optional_steps) return;
    const int child = site.tile;
    const fixed rate = w->mutation_rate[child];
    Random random = stream_at(w, site, FOR_OPTIONAL_GENES);
    if (mutates(parameters->mutation_rate_step, rate, &random)) {
        const fixed factor = ONE + draw_within(&random, parameters->mutation_rate_step);
        w->mutation_rate[child] = bounded(times(rate, factor), 1, ONE);
    }
    if (mutates(parameters->post_divide_mortality_step, rate, &random)) {
        const fixed change = draw_within(&random, parameters->post_divide_mortality_step);
        w->post_divide_mortality[child] = bounded(w->post_divide_mortality[child] + change, 0, ONE);
    }
    if (mutates(parameters->element_reserve_step, rate, &random)) {
        const int direction = draw_drift(&random, 0);
        const int change = direction * (1 + draw_below(&random, parameters->element_reserve_step));
        w->desired_element_reserve[child] =
            saturate_at(w, most(0, w->desired_element_reserve[child] + change), USHRT_MAX);
    }
    if (mutates(parameters->enval_mutation_floor_step, rate, &random))
        w->enval_mutation_floor[child] =
            rescale(w, w->enval_mutation_floor[child], parameters->enval_mutation_floor_step, 0, ENVAL_LIMIT, &random);
    const int cost = w->maintenance_cost_per_sec[child];
    if (cost && mutates(parameters->maintenance_cost_step, rate, &random))
        w->maintenance_cost_per_sec[child] =
            rescale(w, cost, parameters->maintenance_cost_step, least_maintenance(w), MAINTENANCE_LIMIT, &random);
}
