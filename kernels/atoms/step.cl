// Runs whole steps, a work item for each world. A world is a few hundred atoms, too few to share out.

static void run_step(World *w) {
    w->tick_key = key_of_tick(w->parameters->seed, w->tick);
    w->regroups = false;
    w->counts->cell_steps += w->counts->atoms;
    move(w);
    take_snapshot(w);
    collide(w);
    match_rules(w);
    act(w);
    forget_snapshot(w);
    break_long_bonds(w);
    if (w->regroups) {
        drop_the_gone(w);
        find_molecules(w);
        share_motion(w);
    }
    propel(w);
}

static void take_census(const World *w) {
    w->counts->molecules = 0;
    for (int type = 0; type < TYPE_COUNT; type++) w->counts->of_type[type] = 0;
    FOR_ATOMS({
        w->counts->molecules += atom->molecule == row;
        w->counts->of_type[atom->type]++;
    })
}

// Works out what the device caches about a world that has just been written.
kernel void prepare(PREPARE_ARGUMENTS) {
    if (get_global_id(0) >= worlds) return;
    OPEN_WORLD(get_global_id(0))
    find_molecules(w);
    for (int row = 0; row < w->counts->propulsions; row++) w->atoms[w->propulsions[row].atom].propulsions++;
    take_census(w);
}

// Runs `ticks` steps, of which `tick` is the first, or stops once a list is full.
kernel void advance(ADVANCE_ARGUMENTS) {
    if (get_global_id(0) >= worlds) return;
    OPEN_WORLD(get_global_id(0))
    share_motion(w);  // an edit may have joined two molecules
    for (; world.tick < tick + ticks && w->counts->full_list == NOBODY; world.tick++) run_step(&world);
    take_census(w);
}
