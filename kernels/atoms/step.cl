// Runs whole steps, a work item for each world. A world is a few hundred atoms, too few to share out.

static void run_step(World *w) {
    w->tick_key = key_of_tick(w->desk->seed, w->tick);
    w->regroups = false;
    w->desk->cell_steps += w->desk->atoms;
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
    w->desk->molecules = 0;
    for (int type = 0; type < TYPE_COUNT; type++) w->desk->of_type[type] = 0;
    FOR_ATOMS({
        w->desk->molecules += atom->molecule == row;
        w->desk->of_type[atom->type]++;
    })
}

// With no ticks, it works out what the device caches about a world that has just been written.
kernel void advance(uint first_tick, int ticks, int worlds, int width, int height, int atom_room, int bond_room,
                    int signal_room, int propulsion_room, global Atom *atoms, global Bond *bonds,
                    global Signal *signals, global Propulsion *propulsions, global Desk *desks, global Cell *cells,
                    global const Rule *rules) {
    const size_t index = get_global_id(0);
    if (index >= worlds) return;
    World world = {atoms + index * atom_room, bonds + index * bond_room, signals + index * signal_room,
                   propulsions + index * propulsion_room, desks + index, cells + index * (width + 2) * (height + 2),
                   rules, width, height, {0, atom_room, bond_room, signal_room, propulsion_room}, first_tick, 0, false};
    World *w = &world;
    if (ticks) share_motion(w);  // an edit may have joined two molecules
    else {
        find_molecules(w);
        for (int row = 0; row < w->desk->propulsions; row++) w->atoms[w->propulsions[row].atom].propulsions++;
    }
    for (; w->tick < first_tick + ticks && w->desk->full_list == LIST_NONE; w->tick++) run_step(w);
    take_census(w);
}
