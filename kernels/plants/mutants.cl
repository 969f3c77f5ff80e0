// The end of a tick: each new mutant gets a genome of its own in the store, and is reported as a taxon.

// Which slot a genome gets depends on the order of the work items, but slots are no part of the state.
// If none is left, the mutant waits for the host to make room.
static void store_mutant(const World *w, Site site) {
    const int tile = site.tile;
    const uint slot = atomic_inc(&w->counters->used);
    if (slot >= w->slots) {
        atomic_dec(&w->counters->used);
        atomic_min(&w->counters->full_at, w->tick);
        return;
    }
    global const uchar *inherited = genome_in(w, w->slot[tile]);
    const uint mutated = w->mutated_place[tile];
    global uchar *own = genome_in(w, slot);
    for (int place = 0; place < w->stride; place++) own[place] = inherited[place];
    own[mutated] = w->mutated_value[tile];
    w->slot[tile] = slot;
    w->fate[tile] &= ~MUTANT;

    global Origin *origin = w->origins + (slot - w->first_new_slot);
    origin->taxon = w->genome[tile];
    origin->parent = w->genome[tile_toward(w, site, w->parent[tile])];
    origin->donor = NOBODY;
    origin->world = w->index;
    origin->origin = w->tick;
    origin->tile = tile;
    origin->kin = w->clan[tile];
    origin->cause = BY_MUTATION;
    origin->genome = w->genome[tile];
    origin->genes = w->parameters->genes;
    origin->mutated_gene = mutated / GENE_BYTES;
    origin->mutated_byte = mutated % GENE_BYTES;
    origin->old_value = inherited[mutated];
    origin->new_value = w->mutated_value[tile];
}
