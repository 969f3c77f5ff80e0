// For the view, with a work item for each sample of a patch.

// The categories of the channel `poison`: a bit for each poison, or a wall.
kernel void sample_poison(SAMPLE_POISON_ARGUMENTS) {
    OPEN_WORLD(chosen_world)
    OPEN_PATCH
    const int tile = y * width + x;
    const int poisons = has_organic_poison(w, tile) + 2 * has_charge_poison(w, tile);
    categories[sample] = w->type[tile] == WALL ? WALL_CATEGORY : poisons;
}
