// Moves chosen items of a device array to or from a packed one, a work item for each.

kernel void take_items(global const uchar *array, global uchar *packed, global const long *indices,
                       int item_bytes, int count) {
    const long item = get_global_id(0);
    if (item >= count) return;
    for (int byte = 0; byte < item_bytes; byte++)
        packed[item * item_bytes + byte] = array[indices[item] * item_bytes + byte];
}

// The indices are distinct.
kernel void put_items(global uchar *array, global const uchar *packed, global const long *indices,
                      int item_bytes, int count) {
    const long item = get_global_id(0);
    if (item >= count) return;
    for (int byte = 0; byte < item_bytes; byte++)
        array[indices[item] * item_bytes + byte] = packed[item * item_bytes + byte];
}
