// Finds cells by their ids, with a work item for each site. `wanted` is in rising order.

kernel void find_ids(global const long *ids, global const uchar *types, int first_lifeless_type, int start, int sites,
                     global const long *wanted, int count, global int *found) {
    const int site = get_global_id(0);
    if (site >= sites || types[start + site] >= first_lifeless_type) return;
    const long id = ids[start + site];
    int low = 0;
    for (int high = count - 1; low < high;) {
        const int middle = (low + high) / 2;
        if (wanted[middle] < id) low = middle + 1;
        else high = middle;
    }
    if (wanted[low] == id) found[low] = site;
}
