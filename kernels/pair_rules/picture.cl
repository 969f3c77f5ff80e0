// For the view, with a work item for each sample of a patch.

kernel void count_like_neighbours(COUNT_LIKE_NEIGHBOURS_ARGUMENTS) {
    OPEN_WORLD(chosen_world)
    OPEN_PATCH
    const Site site = site_at(w->grid, x, y);
    int like = -1;  // The loops count the pixel itself.
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) like += w->pixels[shifted(w->grid, site, dx, dy).tile] == w->pixels[site.tile];
    counts[sample] = like;
}
