// Acting on due signals, one action after another. Where signals contend for an atom or a cell, all
// bid for it, and then the one whose bid was lowest acts.

enum { OPEN_BIDDING, BID, ACT };

// Such a signal lapses if its actor is gone, and never acts on the actor itself.
static bool needs_actor(int action) {
    return action == ACTION_BOND || action == ACTION_UNBOND || action == ACTION_CREATE || action == ACTION_GRAPPLE;
}

// Of such signals, only one can act on an atom or a cell in a step.
static bool is_contended(int action) {
    return action == ACTION_CREATE || action == ACTION_GRAPPLE || action == ACTION_ORIENT || action == ACTION_TYPE;
}

// Whether the signal now acts on what is bid for.
static bool contends(const World *w, global const Signal *signal, global uint *lowest, int stage) {
    const uint bid = draw_for(w, signal->sender, signal->rule, signal->action) >> 1;
    const bool wins = stage == ACT && bid == *lowest;
    *lowest = stage == OPEN_BIDDING || wins ? NO_BID : min(*lowest, bid);
    return wins;
}

// Puts the atom at the actor's own fractional position within a tile.
static void align(const World *w, global Atom *atom, global const Atom *actor, int tile) {
    atom->x = tile % w->grid.width * CELL_SIDE + actor->seen_x % CELL_SIDE;
    atom->y = tile / w->grid.width * CELL_SIDE + actor->seen_y % CELL_SIDE;
}

static void create_atom(World *w, global const Signal *signal) {
    if (w->counts->atoms >= (int)w->parameters->most_atoms) return;
    const int row = new_row(w, LIST_ATOMS, &w->counts->atoms, w->room_for_atoms);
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
    w->counts->created++;
}

static void act_on_atom(World *w, global const Signal *signal, int row, int stage) {
    global Atom *atom = w->atoms + row;
    switch (signal->action) {
        case ACTION_BOND:
            make_bond(w, signal->actor, row);
            break;
        case ACTION_UNBOND: {
            const int bond = find_bond(w, signal->actor, row);
            if (bond != NOBODY) break_bond(w, bond);
            break;
        }
        case ACTION_GRAPPLE:  // All who grapple are bonded, and the winner moves the atom.
            if (stage == BID) make_bond(w, signal->actor, row);
            if (contends(w, signal, &atom->bid, stage)) align(w, atom, w->atoms + signal->actor, signal->destination);
            break;
        case ACTION_ORIENT:
            if (!contends(w, signal, &atom->bid, stage)) break;
            atom->direction = signal->direction;
            atom->mirrored = signal->mirrored;
            break;
        case ACTION_TYPE:
            if (!contends(w, signal, &atom->bid, stage)) break;
            if (signal->scores && atom->type != signal->new_type) w->counts->food_eaten++;
            atom->type = signal->new_type;
            break;
        case ACTION_DESTROY:
            if (atom->type == IMMUNE) break;
            atom->gone = true;
            w->regroups = true;
            break;
    }
}

static void act_on_cell(World *w, global const Signal *signal, int stage) {
    const int cell = cell_of_tile(w, signal->tile);
    if (signal->action == ACTION_CREATE) {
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

#define FOR_SIGNALS \
    for (global const Signal *signal = w->signals, *end = signal + w->counts->signals; signal < end; signal++)

static void drop_spent_signals(const World *w) {
    global Signal *kept = w->signals;
    FOR_SIGNALS if (!is_due(w, signal->last_due)) *kept++ = *signal;
    w->counts->signals = kept - w->signals;
}

static void act(World *w) {
    uint due_actions = 0;
    FOR_SIGNALS due_actions |= acts_now(w, signal) << signal->action;
    for (; due_actions; due_actions &= due_actions - 1) {
        const int action = lowest_bit(due_actions);
        for (int stage = is_contended(action) ? OPEN_BIDDING : ACT; stage <= ACT; stage++)
            FOR_SIGNALS if (signal->action == action && acts_now(w, signal)) act_on_cell(w, signal, stage);
    }
    drop_spent_signals(w);
}
