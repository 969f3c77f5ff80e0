// Each atom picks at most one of its due propulsions, and its molecule gets the weighted mean of the picks.

// The first is each atom's own. The rest are a molecule's, in its first atom.
enum { UNPICKED, PICKED_WEIGHT, PICKED_X, PICKED_Y };

#define FOR_DUE(action)                                                           \
    for (global const Propulsion *entry = w->propulsions; entry < end; entry++) { \
        global Atom *atom = w->atoms + entry->atom;                               \
        if (is_due(w, entry->first_due)) action;                                  \
    }

// Forces are summed coarsely enough that the heaviest molecule's sum still fits.
#define COARSER 4096

static void propel(const World *w) {
    global const Propulsion *end = w->propulsions + w->counts->propulsions;
    if (!w->counts->propulsions) return;
    FOR_ATOMS(atom->sums[UNPICKED] = atom->sums[PICKED_WEIGHT] = atom->sums[PICKED_X] = atom->sums[PICKED_Y] = 0)
    FOR_DUE(atom->sums[UNPICKED] += entry->weight)
    // A point below the sum of the weights, or below 1 if that is more. The pick is the entry that it falls in.
    FOR_ATOMS(if (atom->sums[UNPICKED])
        atom->sums[UNPICKED] = most(atom->sums[UNPICKED], ONE) * (draw_for(w, atom->id, 0, ACTION_PROPEL) >> 4) >> 28)
    FOR_DUE({
        if (atom->sums[UNPICKED] < 0) continue;  // it has picked
        atom->sums[UNPICKED] -= entry->weight;
        if (atom->sums[UNPICKED] < 0) {
            global long *picks = first_of(w, atom)->sums;
            picks[PICKED_WEIGHT] += entry->weight;
            picks[PICKED_X] += (long)entry->weight * entry->force_x / COARSER;
            picks[PICKED_Y] += (long)entry->weight * entry->force_y / COARSER;
        }
    })
    FOR_ATOMS({
        global const Atom *first = first_of(w, atom);
        const long weight = first->sums[PICKED_WEIGHT];
        if (!weight) continue;
        atom->ax += first->sums[PICKED_X] / first->mass * COARSER / weight;
        atom->ay += first->sums[PICKED_Y] / first->mass * COARSER / weight;
    })
    global Propulsion *kept = w->propulsions;
    for (global const Propulsion *entry = w->propulsions; entry < end; entry++) {
        if (is_due(w, entry->last_due)) w->atoms[entry->atom].propulsions--;
        else *kept++ = *entry;
    }
    w->counts->propulsions = kept - w->propulsions;
}
