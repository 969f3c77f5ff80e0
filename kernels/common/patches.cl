// For kernels that have a work item for each sample of a patch, as workbench/sdk/patches.py describes it.

static int sampled(int first, int step, int stride, int side) {
    const int period = (side + stride - 1) / stride, place = first + step;
    return (place < period ? place : place - period) * stride;
}

// Declares `sample`, the work item's place in the patch, and the `x` and `y` of its site.
#define OPEN_PATCH                                                              \
    const int sample = get_global_id(0);                                        \
    if (sample >= columns * rows) return;                                       \
    const int x = sampled(patch_left, sample % columns, patch_stride, width);   \
    const int y = sampled(patch_top, sample / columns, patch_stride, height);

// Packs the items of a plane that lie on a patch's samples.
kernel void take_patch(global const uchar *plane, global uchar *packed, int item_bytes, int start, int row_length,
                       int width, int height, int patch_left, int patch_top, int columns, int rows, int patch_stride) {
    OPEN_PATCH
    const long item = (long)start + y * row_length + x;
    for (int byte = 0; byte < item_bytes; byte++)
        packed[(long)sample * item_bytes + byte] = plane[item * item_bytes + byte];
}
