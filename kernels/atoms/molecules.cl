// Bonds, and the connected sets that they make. A bond is listed at the earlier of its atoms.

static void list_bond(const World *w, int row) {
    global Atom *owner = w->atoms + w->bonds[row].one;
    w->bonds[row].next = owner->first_bond;
    owner->first_bond = row;
}

static int find_bond(const World *w, int one, int other) {
    int row = w->atoms[min(one, other)].first_bond;
    while (row != NOBODY && w->bonds[row].other != max(one, other)) row = w->bonds[row].next;
    return row;
}

static void make_bond(World *w, int one, int other) {
    if (find_bond(w, one, other) != NOBODY) return;
    const int row = new_row(w, LIST_BONDS, &w->desk->bonds);
    if (row == NOBODY) return;
    w->bonds[row].one = min(one, other);
    w->bonds[row].other = max(one, other);
    list_bond(w, row);
    w->regroups = true;
}

// It stays in its list, joining nothing, until `drop_the_gone`.
static void break_bond(World *w, int row) {
    w->bonds[row].other = NOBODY;
    w->regroups = true;
}

static void break_long_bonds(World *w) {
    for (int row = 0; row < w->desk->bonds; row++) {
        global const Bond *bond = w->bonds + row;
        if (bond->other == NOBODY) continue;
        const long dx = w->atoms[bond->one].x - w->atoms[bond->other].x,
                   dy = w->atoms[bond->one].y - w->atoms[bond->other].y;
        if (dx * dx + dy * dy > w->desk->longest_bond * w->desk->longest_bond) break_bond(w, row);
    }
}

static int new_row_of(const World *w, int row) { return row == NOBODY ? NOBODY : w->atoms[row].partner; }

// Closes up the lists, keeping their order.
static void drop_the_gone(const World *w) {
    global Desk *desk = w->desk;
    int atoms = 0, bonds = 0, propulsions = 0;
    FOR_ATOMS(atom->partner = atom->gone ? NOBODY : atoms++)
    for (int row = 0; row < desk->bonds; row++) {
        const int one = new_row_of(w, w->bonds[row].one), other = new_row_of(w, w->bonds[row].other);
        w->bonds[bonds].one = one;
        w->bonds[bonds].other = other;
        bonds += one != NOBODY && other != NOBODY;
    }
    desk->bonds = bonds;
    if (atoms == desk->atoms) return;
    for (int row = 0; row < desk->signals; row++) w->signals[row].actor = new_row_of(w, w->signals[row].actor);
    for (int row = 0; row < desk->propulsions; row++) {
        w->propulsions[propulsions] = w->propulsions[row];
        w->propulsions[propulsions].atom = new_row_of(w, w->propulsions[row].atom);
        propulsions += w->propulsions[propulsions].atom != NOBODY;
    }
    FOR_ATOMS(if (!atom->gone) w->atoms[atom->partner] = *atom)
    desk->destroyed += desk->atoms - atoms;
    desk->atoms = atoms;
    desk->propulsions = propulsions;
}

static int find_first(const World *w, int row) {
    while (w->atoms[row].molecule != row) row = w->atoms[row].molecule = w->atoms[w->atoms[row].molecule].molecule;
    return row;
}

static void find_molecules(const World *w) {
    FOR_ATOMS({
        atom->molecule = row;
        atom->mass = 0;
        atom->first_bond = NOBODY;
    })
    for (int row = 0; row < w->desk->bonds; row++) {
        list_bond(w, row);
        const int one = find_first(w, w->bonds[row].one), other = find_first(w, w->bonds[row].other);
        w->atoms[max(one, other)].molecule = min(one, other);
    }
    FOR_ATOMS({
        atom->molecule = first_of(w, atom)->molecule;  // earlier rows are done
        first_of(w, atom)->mass++;
    })
}

// A molecule takes the means of its atoms' v and a, which leaves an unchanged one as it was.
static void share_motion(const World *w) {
    FOR_ATOMS({
        global long *sums = first_of(w, atom)->sums;
        if (first_of(w, atom)->mass == 1) continue;
        if (atom->molecule == row) sums[0] = sums[1] = sums[2] = sums[3] = 0;
        sums[0] += atom->vx;
        sums[1] += atom->vy;
        sums[2] += atom->ax;
        sums[3] += atom->ay;
    })
    FOR_ATOMS({
        global const Atom *first = first_of(w, atom);
        if (first->mass == 1) continue;
        atom->vx = first->sums[0] / first->mass;
        atom->vy = first->sums[1] / first->mass;
        atom->ax = first->sums[2] / first->mass;
        atom->ay = first->sums[3] / first->mass;
    })
}
