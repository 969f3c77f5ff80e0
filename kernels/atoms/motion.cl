// Moving, binning and colliding. A molecule's first atom gathers for all of them in its `sums`.

enum { SHIFT_X, SHIFT_Y };                               // the sums while moving
enum { APPROACH, NORMAL_X, NORMAL_Y, OWN_ATOM };         // and while colliding
#define WALL (-2)                                        // a `partner` that is no atom

static bool is_moving(global const Atom *atom) { return atom->vx | atom->vy; }

static void accelerate(const World *w, global Atom *atom) {
    long vx = (long)atom->vx + atom->ax, vy = (long)atom->vy + atom->ay;
    const long cap = w->parameters->speed_cap;
    const long kept = UNIT_SPEED - w->parameters->viscosity;
    if (vx * vx + vy * vy > cap * cap) {
        const long speed = square_root(vx * vx + vy * vy - 1) + 1;
        vx = vx * cap / speed;
        vy = vy * cap / speed;
    }
    atom->vx = vx * kept / UNIT_SPEED;
    atom->vy = vy * kept / UNIT_SPEED;
    atom->ax = atom->ay = 0;
}

static void move(const World *w) {
    FOR_ATOMS({
        if (!(atom->vx | atom->vy | atom->ax | atom->ay)) continue;
        accelerate(w, atom);
        global long *shift = first_of(w, atom)->sums;
        if (atom->molecule == row) {
            shift[SHIFT_X] = divide_rounded(atom->vx, UNIT_SPEED / CELL_SIDE);
            shift[SHIFT_Y] = divide_rounded(atom->vy, UNIT_SPEED / CELL_SIDE);
        }
        shift[SHIFT_X] = bounded(shift[SHIFT_X], -atom->x, w->grid.width * CELL_SIDE - 1 - atom->x);
        shift[SHIFT_Y] = bounded(shift[SHIFT_Y], -atom->y, w->grid.height * CELL_SIDE - 1 - atom->y);
    })
    FOR_ATOMS({
        if (!is_moving(atom)) continue;
        atom->x += first_of(w, atom)->sums[SHIFT_X];
        atom->y += first_of(w, atom)->sums[SHIFT_Y];
    })
}

static void take_snapshot(const World *w) {
    FOR_ATOMS({
        atom->cell = cell_at(w, atom->x >> PLACE_BITS, atom->y >> PLACE_BITS);
        global Cell *cell = w->cells + atom->cell;
        atom->next_in_cell = cell->first_atom;
        cell->first_atom = row;
        cell->holds = (cell->holds & ~EMPTY_CELL) | 1 << atom->type;
        atom->seen_x = atom->x;
        atom->seen_y = atom->y;
        atom->seen_type = atom->type;
        atom->partner = NOBODY;
    })
}

static void forget_snapshot(const World *w) {
    FOR_ATOMS({
        w->cells[atom->cell].first_atom = NOBODY;
        w->cells[atom->cell].holds = EMPTY_CELL;
    })
}

// The same order for both molecules of a contact: by the lower id, and then the higher.
static bool has_lower_ids(const World *w, int one, int other, int than_one, int than_other) {
    const long a = w->atoms[one].id, b = w->atoms[other].id, c = w->atoms[than_one].id, d = w->atoms[than_other].id;
    return least(a, b) != least(c, d) ? least(a, b) < least(c, d) : most(a, b) < most(c, d);
}

// Any contact with a wall beats any with an atom. Otherwise the one that closes faster wins.
static bool is_best_contact(const World *w, int row, int partner, long approach) {
    global const Atom *first = first_of(w, w->atoms + row);
    if (first->partner == NOBODY) return true;
    if ((partner == WALL) != (first->partner == WALL)) return partner == WALL;
    if (approach != first->sums[APPROACH]) return approach < first->sums[APPROACH];
    return partner != WALL && has_lower_ids(w, row, partner, first->sums[OWN_ATOM], first->partner);
}

// Makes this the molecule's contact if it is the best so far.
static void offer_contact(const World *w, int row, int partner, long approach, long normal_x, long normal_y) {
    if (!is_best_contact(w, row, partner, approach)) return;
    global Atom *first = first_of(w, w->atoms + row);
    global long *best = first->sums;
    first->partner = partner;
    best[APPROACH] = approach;
    best[NORMAL_X] = normal_x;
    best[NORMAL_Y] = normal_y;
    best[OWN_ATOM] = row;
}

static bool touch_walls(const World *w, int row) {
    global const Atom *atom = w->atoms + row;
    const bool across = atom->vx && (atom->vx < 0 ? atom->x : w->grid.width * CELL_SIDE - atom->x) <= CELL_SIDE / 2;
    const bool along = atom->vy && (atom->vy < 0 ? atom->y : w->grid.height * CELL_SIDE - atom->y) <= CELL_SIDE / 2;
    if (across) offer_contact(w, row, WALL, -magnitude(atom->vx), atom->vx < 0 ? UNIT_SPEED : -UNIT_SPEED, 0);
    if (along) offer_contact(w, row, WALL, -magnitude(atom->vy), 0, atom->vy < 0 ? UNIT_SPEED : -UNIT_SPEED);
    return across || along;
}

static bool touch_atom(const World *w, int row, int other_row) {
    global const Atom *atom = w->atoms + row, *other = w->atoms + other_row;
    const long dx = atom->x - other->x, dy = atom->y - other->y, square = dx * dx + dy * dy;
    const long closing = (atom->vx - other->vx) * dx + (atom->vy - other->vy) * dy;
    if (atom->molecule == other->molecule || square >= (long)CELL_SIDE * CELL_SIDE || closing >= 0) return false;
    const long finer = UNIT_SPEED / CELL_SIDE;
    const long distance = square_root(square * finer * finer);
    const long approach = closing * finer / distance;
    const long normal_x = dx * finer * UNIT_SPEED / distance, normal_y = dy * finer * UNIT_SPEED / distance;
    offer_contact(w, row, other_row, approach, normal_x, normal_y);
    offer_contact(w, other_row, row, approach, -normal_x, -normal_y);
    return true;
}

// A molecule that has hit a wall is left out of all pairs, so it must not be anyone's best contact.
static bool touch_atoms(const World *w, int row) {
    bool touched = false;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            FOR_IN_CELL(other, w->atoms[row].cell + dy * (w->grid.width + 2) + dx)
                if (first_of(w, w->atoms + other)->partner != WALL) touched |= touch_atom(w, row, other);
    return touched;
}

static void feel_collision(const World *w, global Atom *atom, bool is_first) {
    global const Atom *first = first_of(w, atom);
    const bool wall = first->partner == WALL;
    global const Atom *other = wall ? first : first_of(w, w->atoms + first->partner);
    if (!wall && (other->partner != first->sums[OWN_ATOM] || other->sums[OWN_ATOM] != first->partner)) return;
    const long other_mass = wall ? w->parameters->wall_mass : other->mass;
    const long rebound = -first->sums[APPROACH] * (UNIT_SPEED + w->parameters->restitution) / UNIT_SPEED;
    const long change = rebound * other_mass / (first->mass + other_mass);  // J / m
    atom->ax += change * first->sums[NORMAL_X] / UNIT_SPEED;
    atom->ay += change * first->sums[NORMAL_Y] / UNIT_SPEED;
    if (is_first && first <= other) w->counts->collisions++;  // once for the two molecules
}

// A contact needs one of its atoms to move, so those at rest need not look for any.
static void collide(const World *w) {
    bool touched = false;
    FOR_ATOMS(if (is_moving(atom)) touched |= touch_walls(w, row))
    FOR_ATOMS(if (is_moving(atom) && first_of(w, atom)->partner != WALL) touched |= touch_atoms(w, row))
    if (touched) FOR_ATOMS(if (first_of(w, atom)->partner != NOBODY) feel_collision(w, atom, atom->molecule == row))
}
