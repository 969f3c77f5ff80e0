// Acting on due signals, one action after another. Where signals contend for an atom or a cell, all
// bid for it, and then the one whose bid was lowest acts.

enum { OPEN_BIDDING, BID, ACT };

static bool needs_actor(int action) { return action <= GRAPPLE; }

// Whether the signal now acts on what is bid for.
static bool contends(const World *w, global const Signal *signal, global uint *lowest, int stage) {
    const uint bid = draw_for(w, signal->sender, signal->rule, signal->action) >> 1;
    const bool wins = stage == ACT && bid == *lowest;
    *lowest = stage == OPEN_BIDDING || wins ? NO_BID : min(*lowest, bid);
    return wins;
}

// Puts the atom at the actor's own fractional position within a tile.
static void align(const World *w, global Atom *atom, global const Atom *actor, int tile) {
    atom->x = tile % w->width * CELL_SIDE + actor->seen_x % CELL_SIDE;
    atom->y = tile / w->width * CELL_SIDE + actor->seen_y % CELL_SIDE;
}

static void create_atom(World *w, global const Signal *signal) {
    if (w->desk->atoms >= (int)w->desk->most_atoms) return;
    const int row = new_row(w, LIST_ATOMS, &w->desk->atoms);
    if (row == NOBODY) return;
    global Atom *atom = w->atoms + row;
    *atom = w->atoms[signal->actor];
    align(w, atom, w->atoms + signal->actor, signal->tile);
    atom->id = (long)w->tick << ID_TICK_SHIFT | signal->tile;
    atom->birth_tick = w->tick;
    atom->type = signal->new_type;
    atom->direction = signal->direction;
    atom->mirrored = signal->mirrored;
    atom->ax = atom->ay = atom->propulsions = 0;
    atom->first_bond = NOBODY;
    make_bond(w, signal->actor, row);
    w->desk->created++;
}

static void act_on_atom(World *w, global const Signal *signal, int row, int stage) {
    global Atom *atom = w->atoms + row;
    const int action = signal->action;
    if (action == BOND || (action == GRAPPLE && stage == BID)) make_bond(w, signal->actor, row);
    if (action == UNBOND && find_bond(w, signal->actor, row) != NOBODY) break_bond(w, find_bond(w, signal->actor, row));
    if (action == DESTROY && atom->type != IMMUNE) w->regroups = atom->gone = true;
    if (action < GRAPPLE || action > TYPE || !contends(w, signal, &atom->bid, stage)) return;
    if (action == GRAPPLE) align(w, atom, w->atoms + signal->actor, signal->destination);
    else if (action == ORIENT) {
        atom->direction = signal->direction;
        atom->mirrored = signal->mirrored;
    } else {
        w->desk->food_eaten += signal->scores && atom->type != signal->new_type;
        atom->type = signal->new_type;
    }
}

static void act_on_cell(World *w, global const Signal *signal, int stage) {
    const int cell = cell_of_tile(w, signal->tile);
    if (signal->action == CREATE) {
        if (w->cells[cell].holds == EMPTY_CELL && contends(w, signal, &w->cells[cell].bid, stage))
            create_atom(w, signal);
        return;
    }
    FOR_IN_CELL(row, cell)
        if (w->atoms[row].seen_type == signal->type && !(needs_actor(signal->action) && row == signal->actor))
            act_on_atom(w, signal, row, stage);
}

static bool acts_now(const World *w, global const Signal *signal) {
    return is_due(w, signal->first_due) && !(needs_actor(signal->action) && signal->actor == NOBODY);
}

static void act(World *w) {
    global Signal *end = w->signals + w->desk->signals, *kept = w->signals;
    uint due = 0;
    for (global const Signal *signal = w->signals; signal < end; signal++) due |= acts_now(w, signal) << signal->action;
    for (; due; due &= due - 1) {
        const int action = lowest_bit(due);
        for (int stage = action >= CREATE && action <= TYPE ? OPEN_BIDDING : ACT; stage <= ACT; stage++)
            for (global const Signal *signal = w->signals; signal < end; signal++)
                if (signal->action == action && acts_now(w, signal)) act_on_cell(w, signal, stage);
    }
    for (global const Signal *signal = w->signals; signal < end; signal++)
        if (!is_due(w, signal->last_due)) *kept++ = *signal;
    w->desk->signals = kept - w->signals;
}
