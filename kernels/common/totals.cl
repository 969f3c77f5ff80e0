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

// For a total that no other work item adds to meanwhile.
static void add_to_own_total(global Total *total, long amount) {
    const ulong sum = ((ulong)total->high << 32 | total->low) + amount;
    total->low = (uint)sum;
    total->high = (uint)(sum >> 32);
}

// A GPU's work items would queue at a total's address. So a work-group gathers its own sums in local memory, and
// then adds each to the total once. A CPU's work item has many tiles, and PoCL's barriers are costly, so it adds
// straight to the total.
#define GROUPS_GATHER (SPAN_TILES == 1)

#if GROUPS_GATHER
typedef local Total GroupTotal;

static void add_to_group_total(GroupTotal *total, long amount) {
    const uint low = (uint)amount;
    uint high = (uint)((ulong)amount >> 32);
    if (low) high += atomic_add(&total->low, low) + low < low;
    if (high) atomic_add(&total->high, high);
}

// Deals the places from 0 to `count` - 1 out among the work-group.
#define FOR_OWN_PLACES(count)                                                                \
    for (int place = get_local_id(1) * get_local_size(0) + get_local_id(0); place < (count); \
         place += get_local_size(0) * get_local_size(1))

// Runs `action`, which adds to `group_totals` and must not return, and passes those on to the `count` `totals`.
// `room` is a constant that `count` never exceeds. Every work item of the kernel must come here.
//
// `get_local_id(2)` is always 0. It keeps the address from being a constant, which the optimiser would move into the
// functions that are given it, where PoCL 3.1 takes it for another array.
#define GATHER(totals, count, room, action)                                       \
    local Total group_memory[room];                                               \
    GroupTotal *group_totals = group_memory + get_local_id(2);                    \
    FOR_OWN_PLACES(count) group_totals[place].low = group_totals[place].high = 0; \
    barrier(CLK_LOCAL_MEM_FENCE);                                                 \
    action;                                                                       \
    barrier(CLK_LOCAL_MEM_FENCE);                                                 \
    FOR_OWN_PLACES(count)                                                         \
        add_to_total((totals) + place, (long)((ulong)group_totals[place].high << 32 | group_totals[place].low));

// Stands for `kernel void name(arguments)`, in a kernel that adds to the Sums called `sums`, of the world
// `get_global_id(2)`. The body becomes a function, so it may return early.
#define SUMMING_KERNEL(name, arguments, sums)                                                      \
    __attribute__((always_inline))                                                                 \
    static void name##_body(arguments, int gathered_sums, GroupTotal *group_totals);               \
    kernel void name(arguments) {                                                                  \
        GATHER(OWN_TOTALS(sums, get_global_id(2), SUMS_IN_##sums), SUMS_IN_##sums, SUMS_IN_##sums, \
               name##_body(NAMES_OF_##arguments, SUMS_##sums, group_totals))                       \
    }                                                                                              \
    static void name##_body(arguments, int gathered_sums, GroupTotal *group_totals)

// Adds to the sum numbered `total` of the world's Sums called `sums`. It works in any kernel.
#define ADD_TO_SUMS(w, sums, total, amount)                                                      \
    ((w)->gathered_sums == SUMS_##sums ? add_to_group_total((w)->group_totals + (total), amount) \
                                       : add_to_total((w)->sums + (total), amount))
#else
typedef global Total GroupTotal;
#define add_to_group_total add_to_total
#define GATHER(totals, count, room, action) \
    GroupTotal *group_totals = (totals);    \
    action;
#define SUMMING_KERNEL(name, arguments, sums) kernel void name(arguments)
#define ADD_TO_SUMS(w, sums, total, amount) add_to_total((w)->sums + (total), amount)
#endif

// OPEN_WORLD finds these in a kernel that gathers nothing. In a SUMMING_KERNEL, its own hide them.
enum { gathered_sums = -1, group_totals = 0 };
