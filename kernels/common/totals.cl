// 64-bit running totals from 32-bit atomics, which is all that OpenCL 1.2 promises.

typedef struct {
    uint low, high;
} Total;

// Whoever wraps the low word carries, so the sum is exact in any order. It is whole only
// once the kernel has ended.
static void add_to_total(global Total *total, long amount) {
    const uint low = (uint)amount;
    uint high = (uint)((ulong)amount >> 32);
    if (low) high += atomic_add(&total->low, low) + low < low;
    if (high) atomic_add(&total->high, high);
}
