// For the view, with a work item for each sample of a patch.

kernel void count_like_neighbours(COUNT_LIKE_NEIGHBOURS_ARGUMENTS) {
    OPEN_WORLD(chosen_world)
    OPEN_PATCH
    const Site site = site_at(w->grid, x, y);
    counts[sample] = count_around(w, site) >> 4 * w->pixels[site.tile] & 15;
}
