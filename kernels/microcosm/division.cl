// Parents bid for empty tiles; then each that won makes its child.
//
// The 25 places of a parent's block are numbered row by row, from its north-west corner.

#define ROW_OF_PLACES 0x1Fu

static uchar vacancies_along_row(global const uchar *occupied, int x, int seam) {
    uchar taken = 0;
#pragma unroll
    for (int dx = 2; dx >= -2; dx--) taken += taken + occupied[column(x + dx, seam)];
    return taken ^ ROW_OF_PLACES;
}

// Notes which tiles are empty at the start of the tick.
static void survey_vacancies(const World *w, Span span) {
    global const uchar *occupied = w->occupied + row_start(w->grid, span.y);
    global uchar *vacancies = w->row_vacancies + row_start(w->grid, span.y);
    FOR_COLUMNS(w->grid, span, 2, vacancies[x] = vacancies_along_row(occupied, x, seam))
}

static uint vacant_places(const World *w, Site site) {
    uint places = 0;
#pragma unroll
    for (int row = 0; row < 5; row++)
        places |= (uint)w->row_vacancies[row_start(w->grid, site.y + row - 2) + site.x] << 5 * row;
    places &= reach_of(w, site.tile);
    return w->parameters->division_radius == 2 ? places : places & INNER_PLACES;
}

static void claim_birthplace(const World *w, Site site) {
    const uint places = vacant_places(w, site);
    if (!places) return;
    int place = ANYWHERE;
    if (!claim_far_birthplace(w, site)) {
        Random random = stream_at(w, site, FOR_BIRTH_CLAIM);
        place = draw_set_bit(&random, places);
        claim_tile(w, site_of_place(w, site, place), place, &random);
    }
    w->birthplace[site.tile] = 1 + place;
}

static void share_molecules(const World *w, int child, int parent, Random *random) {
    global uint *link = w->held + parent;
    while (*link != NO_RECORD) {
        if (draw_chance(random, w->parameters->child_molecule_share)) put_in_cell(w, child, pop(w, link));
        else link = &w->molecules[*link].next;
    }
    w->held_atoms[parent] -= w->held_atoms[child];
}

// A tile has one winner, so that parent may write to both.
static void give_birth(const World *w, Site parent_site) {
    if (!reserve_origins(w, 1, KERNEL_DIVIDE)) return;
    const int parent = parent_site.tile, place = w->birthplace[parent] - 1;
    Site site = site_of_place(w, parent_site, place);
    w->birthplace[parent] = 0;
    if (!(place == ANYWHERE ? collect_far_claim(w, parent_site, &site) : collect_claim(w, site, place))) return;
    const int child = site.tile;
    Random random = stream_at(w, site, FOR_BIRTH);

    w->occupied[child] = true;
    w->id[child] = (long)w->tick << ID_TICK_SHIFT | child;
    w->parent[child] = w->id[parent];
    w->lineage[child] = w->lineage[parent];
    w->birth_tick[child] = w->tick;
    w->generation[child] = w->generation[parent] + 1;
    w->timer[child] = 0;
    const fixed share =
        draw_between(&random, w->parameters->child_energy_share_min, w->parameters->child_energy_share_max);
    w->energy[child] = times(w->energy[parent], share);
    w->energy[parent] -= w->energy[child];
    share_molecules(w, child, parent, &random);
    inherit_genome(w, child, parent, sensed_mean(w, w->sensed[parent]), &random);
    mutate_optional_genes(w, site);
    trace_birth(w, child, parent);
    note_birth(w, child, parent);
    tally(w, TOTAL_BIRTHS, 1);
    report_life_event(w, BORN, child, w->id[parent], 0);

    if (draw_chance(&random, w->post_divide_mortality[parent])) die(w, parent_site, DIED_DIVIDING);
}
