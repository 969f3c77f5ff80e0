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
