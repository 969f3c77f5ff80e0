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
    const int row = new_row(w, LIST_BONDS, &w->counts->bonds, w->room_for_bonds);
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
    const long longest = w->parameters->longest_bond;
    for (int row = 0; row < w->counts->bonds; row++) {
        global const Bond *bond = w->bonds + row;
        if (bond->other == NOBODY) continue;
        const long dx = w->atoms[bond->one].x - w->atoms[bond->other].x,
                   dy = w->atoms[bond->one].y - w->atoms[bond->other].y;
        if (dx * dx + dy * dy > longest * longest) break_bond(w, row);
    }
}

// While the lists are closed up, an atom's `partner` holds its new row.
static int new_row_of(const World *w, int row) { return row == NOBODY ? NOBODY : w->atoms[row].partner; }

// Closes up the lists, keeping their order.
static void drop_the_gone(const World *w) {
    global Counts *counts = w->counts;
    int atoms = 0, bonds = 0, propulsions = 0;
    FOR_ATOMS(atom->partner = atom->gone ? NOBODY : atoms++)
    for (int row = 0; row < counts->bonds; row++) {
        const int one = new_row_of(w, w->bonds[row].one), other = new_row_of(w, w->bonds[row].other);
        w->bonds[bonds].one = one;
        w->bonds[bonds].other = other;
        bonds += one != NOBODY && other != NOBODY;
    }
    counts->bonds = bonds;
    if (atoms == counts->atoms) return;
    for (int row = 0; row < counts->signals; row++) w->signals[row].actor = new_row_of(w, w->signals[row].actor);
    for (int row = 0; row < counts->propulsions; row++) {
        w->propulsions[propulsions] = w->propulsions[row];
        w->propulsions[propulsions].atom = new_row_of(w, w->propulsions[row].atom);
        propulsions += w->propulsions[propulsions].atom != NOBODY;
    }
    FOR_ATOMS(if (!atom->gone) w->atoms[atom->partner] = *atom)
    counts->destroyed += counts->atoms - atoms;
    counts->atoms = atoms;
    counts->propulsions = propulsions;
}

static int find_first(const World *w, int row) {
    while (w->atoms[row].molecule != row) {
        global Atom *atom = w->atoms + row;
        atom->molecule = first_of(w, atom)->molecule;  // halves the path for the next search
        row = atom->molecule;
    }
    return row;
}

static void find_molecules(const World *w) {
    FOR_ATOMS({
        atom->molecule = row;
        atom->mass = 0;
        atom->first_bond = NOBODY;
    })
    for (int row = 0; row < w->counts->bonds; row++) {
        list_bond(w, row);
        const int one = find_first(w, w->bonds[row].one), other = find_first(w, w->bonds[row].other);
        w->atoms[max(one, other)].molecule = min(one, other);
    }
    FOR_ATOMS({
        atom->molecule = first_of(w, atom)->molecule;  // earlier rows are done
        first_of(w, atom)->mass++;
    })
}

enum { SUM_VX, SUM_VY, SUM_AX, SUM_AY };  // a first atom's `sums` while motion is shared

// A molecule takes the means of its atoms' v and a, which leaves an unchanged one as it was.
static void share_motion(const World *w) {
    FOR_ATOMS({
        global long *sums = first_of(w, atom)->sums;
        if (first_of(w, atom)->mass == 1) continue;
        if (atom->molecule == row) sums[SUM_VX] = sums[SUM_VY] = sums[SUM_AX] = sums[SUM_AY] = 0;
        sums[SUM_VX] += atom->vx;
        sums[SUM_VY] += atom->vy;
        sums[SUM_AX] += atom->ax;
        sums[SUM_AY] += atom->ay;
    })
    FOR_ATOMS({
        global const Atom *first = first_of(w, atom);
        if (first->mass == 1) continue;
        atom->vx = first->sums[SUM_VX] / first->mass;
        atom->vy = first->sums[SUM_VY] / first->mass;
        atom->ax = first->sums[SUM_AX] / first->mass;
        atom->ay = first->sums[SUM_AY] / first->mass;
    })
}
