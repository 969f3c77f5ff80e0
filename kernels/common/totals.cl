// 64-bit running totals from 32-bit atomics, which is all that OpenCL 1.2 promises.

// OpenCL's atomics order nothing but themselves. PoCL's also wait for every earlier load and
// store, so Clang's relaxed ones stand in.
#if CLANG_BUILTINS
#define ATOMIC_ADD(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)
#define ATOMIC_XCHG(address, value) __atomic_exchange_n(address, value, __ATOMIC_RELAXED)
#else
#define ATOMIC_ADD atomic_add
#define ATOMIC_XCHG atomic_xchg
#endif

typedef struct {
    uint low, high;
} Total;

// This work item's stripe of a world's `count` totals.
#define OWN_TOTALS(totals, world_index, count) \
    ((totals) + ((world_index) * STRIPES + get_global_id(1) % STRIPES) * (count))

// Whoever wraps the low word carries, so the sum is exact in any order. It is whole only
// once the kernel has ended.
static void add_to_total(global Total *total, long amount) {
    const uint low = (uint)amount;
    uint high = (uint)((ulong)amount >> 32);
    if (low) high += ATOMIC_ADD(&total->low, low) + low < low;
    if (high) ATOMIC_ADD(&total->high, high);
}
