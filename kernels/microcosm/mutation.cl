// A child's genome: its parent's, mutated.

// value x (1 + U(-step, step)), at least `floor`.
static fixed rescale(const World *w, fixed value, fixed step, fixed floor, fixed limit, Random *random) {
    return saturate_at(w, most(floor, times(value, ONE + draw_within(random, step))), limit);
}

// value + U(-step, step), within 0 and 1.
static fraction nudge(fraction value, fixed step, Random *random) {
    return to_fraction(from_fraction(value) + draw_within(random, step));
}

// 0 with chance `keep`, otherwise -1 or 1 with even odds.
static int draw_drift(Random *random, fixed keep) {
    return draw_chance(random, keep) ? 0 : 2 * draw_below(random, 2) - 1;
}

static ushort bounded_level(const World *w, long level) { return (ushort)saturate_at(w, most(1, level), LEVEL_LIMIT); }

static void give_class(const World *w, Enzyme *enzyme, int enzyme_type) {
    enzyme->enzyme_type = enzyme_type;
    enzyme->own_fraction = w->parameters->own_fraction[enzyme_type];
    enzyme->bond_multiplier = enzyme_type == ANABOLASE ? w->parameters->bond_multiplier : 0;
}

// An enzyme with its class's defaults. Fields that the class does not have are 0.
static Enzyme fresh_enzyme(const World *w, int enzyme_type, uint specificity, fraction secretion, Random *random) {
    global const Parameters *parameters = w->parameters;
    Enzyme enzyme = {0};
    enzyme.enzyme_type = enzyme_type;
    if (!is_metabolic(enzyme_type)) {
        const fixed level = parameters->combat_level_mean + times(parameters->combat_level_sd, draw_gaussian(random));
        enzyme.combat_level = bounded_level(w, nearest_whole(level));
        return enzyme;
    }
    give_class(w, &enzyme, enzyme_type);
    enzyme.specificity = specificity;
    enzyme.secretion_prob = secretion;
    enzyme.enval_sigma = draw_between(random, parameters->enval_sigma_min, parameters->enval_sigma_max);
    enzyme.enval_throughput = parameters->throughput[enzyme_type];
    enzyme.enval_energy_fraction = parameters->enval_energy_fraction;
    enzyme.enval_release_fraction = parameters->enval_release_fraction;
    enzyme.enval_pump = parameters->enval_pump;
    return enzyme;
}

static uint mutated_specificity(uint specificity, Random *random) {
    const bool drops = specificity == ALL_ELEMENTS || (count_bits(specificity) > 1 && draw_below(random, 2));
    return specificity ^ 1u << draw_set_bit(random, drops ? specificity : ALL_ELEMENTS & ~specificity);
}

static void mutate_class(const World *w, Enzyme *enzyme, fraction default_secretion, Random *random) {
    const int drawn = draw_below(random, ENZYME_TYPE_COUNT);
    if (!is_metabolic(drawn) || !is_metabolic(enzyme->enzyme_type)) {
        const uint specificity = drawn == TRANSMUTASE ? ALL_ELEMENTS : w->parameters->default_specificity;
        *enzyme = fresh_enzyme(w, drawn, specificity, default_secretion, random);
    } else if (drawn != enzyme->enzyme_type) {
        give_class(w, enzyme, drawn);
    }
}

static void touch_enzyme(const World *w, Enzyme *enzyme, fixed rate, fraction default_secretion, Random *random) {
    global const Parameters *parameters = w->parameters;
    if (is_metabolic(enzyme->enzyme_type) && draw_chance(random, rate))
        enzyme->specificity = mutated_specificity(enzyme->specificity, random);
    if (draw_chance(random, times(rate, parameters->class_mutation_weight)))
        mutate_class(w, enzyme, default_secretion, random);
    if (!is_metabolic(enzyme->enzyme_type)) return;

    if (draw_chance(random, rate))
        enzyme->enval_sigma =
            rescale(w, enzyme->enval_sigma, parameters->sigma_step, parameters->sigma_floor, SIGMA_LIMIT, random);
    if (draw_chance(random, rate))
        enzyme->secretion_prob = nudge(enzyme->secretion_prob, parameters->secretion_step, random);
    if (draw_chance(random, rate))
        enzyme->enval_throughput = rescale(w, enzyme->enval_throughput, parameters->throughput_step,
                                           parameters->throughput_floor, FLOW_LIMIT, random);
    if (enzyme->enzyme_type == ANABOLASE && draw_chance(random, rate))
        enzyme->bond_multiplier = rescale(w, enzyme->bond_multiplier, parameters->bond_multiplier_step,
                                          parameters->bond_multiplier_floor, BOND_MULTIPLIER_LIMIT, random);
    if (enzyme->enzyme_type == TRANSMUTASE && draw_chance(random, rate))
        enzyme->own_fraction = nudge(enzyme->own_fraction, parameters->harvest_step, random);
}

static Enzyme gained_enzyme(const World *w, Random *random) {
    const int enzyme_type = draw_below(random, ENZYME_TYPE_COUNT);
    uint specificity = 0;
    for (int missing = 1 + draw_below(random, w->parameters->gained_elements_max); missing > 0; missing--)
        specificity |= 1u << draw_set_bit(random, ALL_ELEMENTS & ~specificity);
    const fraction secretion = to_fraction(draw_unit(random));
    return fresh_enzyme(w, enzyme_type, specificity, secretion, random);
}

static void inherit_enzymes(const World *w, int child, int parent, Random *random) {
    global const Parameters *parameters = w->parameters;
    const fixed rate = w->mutation_rate[parent];
    int count = w->enzyme_count[parent];
    for (int slot = 0; slot < count; slot++) {
        Enzyme enzyme = enzyme_at(w, parent, slot);
        if (!is_metabolic(enzyme.enzyme_type)) {
            const int drift = draw_drift(random, parameters->combat_level_keep);
            const int step = 1 + draw_below(random, parameters->combat_level_step);
            enzyme.combat_level = bounded_level(w, enzyme.combat_level + drift * step);
        }
        if (draw_chance(random, rate)) touch_enzyme(w, &enzyme, rate, w->default_secretion_prob[child], random);
        set_enzyme(w, child, slot, enzyme);
    }
    if (draw_chance(random, times(rate, parameters->enzyme_loss_weight)) && count > 1) {
        const int lost = draw_below(random, count--);
        set_enzyme(w, child, lost, enzyme_at(w, child, count));
    } else if (draw_chance(random, times(rate, parameters->enzyme_gain_weight)) && count < parameters->max_enzymes) {
        set_enzyme(w, child, count++, gained_enzyme(w, random));
    }
    w->enzyme_count[child] = count;
    enzymes_changed(w, child);
}

#define COPY_GENE(name) w->name[child] = w->name[parent];

static void inherit_genome(const World *w, int child, int parent, fixed local_enval, Random *random) {
    global const Parameters *parameters = w->parameters;
    GENES(COPY_GENE)
    const fixed rate = w->mutation_rate[parent], optimum = w->optimal_enval[parent];
    const fixed shift = most(times(magnitude(optimum - local_enval), parameters->optimal_enval_step),
                            w->enval_mutation_floor[parent]);
    w->optimal_enval[child] =
        saturate_at(w, optimum + draw_drift(random, parameters->optimal_enval_keep) * shift, ENVAL_LIMIT);

    if (draw_chance(random, rate))
        w->repro_threshold[child] = rescale(w, w->repro_threshold[parent], parameters->repro_threshold_step,
                                            parameters->repro_threshold_floor, THRESHOLD_LIMIT, random);
    if (draw_chance(random, rate))
        w->decay_time[child] = ONE * nearest_whole(rescale(w, w->decay_time[parent], parameters->decay_time_step,
                                                           parameters->decay_time_floor * ONE, DECAY_LIMIT, random));
    if (draw_chance(random, rate))
        w->default_secretion_prob[child] =
            nudge(w->default_secretion_prob[parent], parameters->default_secretion_step, random);
    if (draw_chance(random, times(rate, parameters->stress_mutation_weight)))
        w->enval_stress_factor[child] = rescale(w, w->enval_stress_factor[parent], parameters->stress_factor_step,
                                                parameters->stress_factor_floor, STRESS_LIMIT, random);
    inherit_enzymes(w, child, parent, random);
}
