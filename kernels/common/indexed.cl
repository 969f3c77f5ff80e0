// What any device array can do. The first two move chosen items to or from a packed array, a work item for each.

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

// Sets every byte of an array, since Apple's clEnqueueFillBuffer is reported to write zeros whatever it is given.
// A work item fills a stretch of SPAN_TILES longs. There are `stretches` whole ones, and then `more_bytes`.
kernel void fill_bytes(global ulong *array, uint first_long, int byte, int stretches, int more_bytes) {
    const long item = get_global_id(0);
    if (item > stretches) return;
    global ulong *own = array + first_long + item * SPAN_TILES;
    if (item < stretches)
        for (int place = 0; place < SPAN_TILES; place++) own[place] = (ulong)byte * 0x0101010101010101UL;
    else
        for (int place = 0; place < more_bytes; place++) ((global uchar *)own)[place] = byte;
}
