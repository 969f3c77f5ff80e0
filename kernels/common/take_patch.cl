// Packs the items of a plane that lie on a patch's samples.

kernel void take_patch(global const uchar *plane, global uchar *packed, int item_bytes, int start, int row_length,
                       int width, int height, int patch_left, int patch_top, int columns, int rows, int patch_stride) {
    OPEN_PATCH
    const long item = (long)start + y * row_length + x;
    for (int byte = 0; byte < item_bytes; byte++)
        packed[(long)sample * item_bytes + byte] = plane[item * item_bytes + byte];
}
