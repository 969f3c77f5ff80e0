// Kernels that run between ticks for the chemistry, on the one world of a run.

#define FOR_TILES_OF_OWN_SPAN                \
    OPEN_WORLD(0)                            \
    const Span span = own_span(w->grid);     \
    if (is_outside(w->grid, span)) return;   \
    for (int tile = span.y * width + span.first; tile < span.y * width + span.end; tile++)

#define FOR_MOLECULES_AT(tile, record) \
    for (int inside = 0; inside < 2; inside++) FOR_EACH_IN(inside ? w->held[tile] : w->lying[tile], record)

// The cells with their energy, and the molecules. Those lying under a cell count with its group.
kernel void count_stocks(WORLD_ARGUMENTS) {
    FOR_TILES_OF_OWN_SPAN {
        const int ahead = least(tile + LOOKAHEAD, width * height - 1);
        prefetch_molecule(w, w->lying[ahead]);
        prefetch_molecule(w, w->held[ahead]);
        const uint group = w->occupied[tile] ? group_at(w, tile) : 0;
        if (group) add_stock(w, plain_key(FLOW_LIVING, group, 0), w->energy[tile]);
        FOR_MOLECULES_AT(tile, record) add_stock(w, formula_key(w, inside ? FLOW_HELD : FLOW_LYING, group, record), 0);
    }
}

// The cells that the edit with this number has just placed.
kernel void count_placed(COUNT_PLACED_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    if (w->occupied[tile] && w->id[tile] == ((long)edit << ID_TICK_SHIFT | ID_PLACED | tile))
        add_flow(w, plain_key(FLOW_PLACED, group_at(w, tile), 0), 1, w->energy[tile], 0);
}

// Copies the makers of each tile's molecules to `kept` in the lists' order, or back from there.
kernel void carry_makers(CARRY_MAKERS_ARGUMENTS) {
    FOR_TILES_OF_OWN_SPAN {
        global Maker *maker = kept + starts[tile];
        FOR_MOLECULES_AT(tile, record) {
            if (restores) w->makers[record] = *maker++;
            else *maker++ = w->makers[record];
        }
    }
}

static bool has_formula(const World *w, uint record, global const ushort *formula) {
    bool same = true;
    FOR_EACH_ELEMENT same &= atoms_of(w, record, element) == formula[element];
    return same;
}

// These two fill `counts` for the chosen tiles, with NOBODY where they ask about a cell and there is none.

kernel void count_formula(COUNT_FORMULA_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    int count = 0;
    FOR_EACH_IN(inside ? w->held[tile] : w->lying[tile], record) count += has_formula(w, record, formula);
    counts[item] = inside && !w->occupied[tile] ? NOBODY : count;
}

kernel void count_enzyme(COUNT_ENZYME_ARGUMENTS) {
    OPEN_CHOSEN_TILE
    int count = 0;
    for (int slot = 0; w->occupied[tile] && slot < w->enzyme_count[tile]; slot++)
        count += kind_at(w, tile, slot)->enzyme_type == wanted_type &&
                 kind_at(w, tile, slot)->specificity == specificity;
    counts[item] = w->occupied[tile] ? count : NOBODY;
}
