// Matching every rule at every atom, and sending the signals.

static bool matches(const World *w, global const Atom *atom, global const Rule *rule, const int *ring) {
    for (int test = 0; test < rule->tests; test++)
        if (!(w->cells[atom->cell + ring[world_direction(atom, rule->ring_places[test])]].holds & rule->accepted[test]))
            return false;
    return true;
}

// The tile at a local offset from the atom, turned `further` eighths beyond its own direction; NOBODY if outside.
static int tile_at_offset(const World *w, global const Atom *atom, int x, int y, int further) {
    const int direction = world_direction(atom, further);
    const int reach = max(max(x, -x), max(y, -y));
    int2 offset = (int2)(atom->mirrored ? -x : x, y);
    // An eighth of a turn moves it along its square around the atom.
    if (is_diagonal(direction))
        offset = clamp((int2)(offset.x + offset.y, offset.y - offset.x), (int2)(-reach), (int2)(reach));
    for (int quarter = 0; quarter < direction / 2; quarter++) offset = (int2)(offset.y, -offset.x);
    x = (atom->x >> PLACE_BITS) + offset.x;
    y = (atom->y >> PLACE_BITS) + offset.y;
    return x < 0 || y < 0 || x >= w->grid.width || y >= w->grid.height ? NOBODY : y * w->grid.width + x;
}

static void deliver_propulsion(const World *w, int tile, int direction, global const Rule *rule) {
    const long force = (long)rule->strength * (is_diagonal(direction) ? DIAGONAL : UNIT_SPEED) >> FIXED_BITS;
    FOR_IN_CELL(target, cell_of_tile(w, tile)) {
        if (w->atoms[target].type != rule->type || w->atoms[target].propulsions == MOST_PROPULSIONS) continue;
        const int row = new_row(w, LIST_PROPULSIONS, &w->counts->propulsions, w->room_for_propulsions);
        if (row == NOBODY) return;
        global Propulsion *entry = w->propulsions + row;
        entry->atom = target;
        entry->force_x = force * step_x(direction);
        entry->force_y = force * step_y(direction);
        entry->weight = rule->tendency;
        entry->first_due = (long)w->tick + rule->delay;
        entry->last_due = entry->first_due + rule->duration - 1;
        w->atoms[target].propulsions++;
    }
}

static void send(const World *w, int actor, global const Rule *rule) {
    global const Atom *atom = w->atoms + actor;
    const int action = rule->action;
    const int direction = world_direction(atom, rule->direction);
    const int tile = tile_at_offset(w, atom, rule->x, rule->y, 0);
    const int destination =
        action == ACTION_GRAPPLE ? tile_at_offset(w, atom, rule->x, rule->y, rule->direction) : tile;
    const int subject = action == ACTION_TYPE ? rule->old_type : rule->type;
    const bool makes_food = (action == ACTION_CREATE || action == ACTION_TYPE) && rule->type == FOOD;
    if (action == ACTION_NONE || tile == NOBODY || destination == NOBODY || subject == NOBODY || makes_food) return;
    if (action == ACTION_PROPEL) {
        if (rule->tendency > 0) deliver_propulsion(w, tile, direction, rule);
        return;
    }
    const int row = new_row(w, LIST_SIGNALS, &w->counts->signals, w->room_for_signals);
    if (row == NOBODY) return;
    global Signal *signal = w->signals + row;
    signal->first_due = (long)w->tick + rule->delay;
    signal->last_due = signal->first_due + rule->duration - 1;
    signal->sender = atom->id;
    signal->actor = actor;
    signal->rule = rule->number;
    signal->tile = tile;
    signal->destination = destination;
    signal->action = action;
    signal->type = subject;
    signal->new_type = rule->type;
    signal->direction = direction;
    signal->mirrored = atom->mirrored != rule->mirror;
    signal->scores = rule->scores;
}

static void match_rules(const World *w) {
    int ring[8];
    for (int direction = 0; direction < 8; direction++)
        ring[direction] = step_y(direction) * (w->grid.width + 2) + step_x(direction);
    FOR_ATOMS({
        global const Rule *end = w->rules + w->first_rule[atom->type + 1];
        for (global const Rule *rule = w->rules + w->first_rule[atom->type]; rule < end; rule++) {
            if (!matches(w, atom, rule, ring)) continue;
            w->counts->matches++;
            send(w, row, rule);
        }
    })
}
