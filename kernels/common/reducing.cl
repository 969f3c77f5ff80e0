// Reduces arrays to what the host needs of them. workbench/device/reducing.py is the other side, and declares the
// structs. Dimension 2 is the world.

// Folds a world's `rows` into `folds` rows, with a work item for each number of those. `ways` has one for each column.
kernel void fold_rows(global const long *table, global long *folded, global const uchar *ways,
                      int columns, int rows, int folds) {
    const int item = get_global_id(0), column = item % columns;
    if (item >= folds * columns) return;
    global const long *own = table + get_global_id(2) * rows * columns;
    long value = own[item];
    for (int row = item / columns + folds; row < rows; row += folds) {
        const long other = own[row * columns + column];
        if (ways[column] == FOLD_LEAST) value = min(value, other);
        else if (ways[column] == FOLD_MOST) value = max(value, other);
        else value = as_long(as_ulong(value) + as_ulong(other));
    }
    folded[get_global_id(2) * folds * columns + item] = value;
}

// Both kinds of counting use a hash table for each world, with open addressing.

#define FREE_SLOT 0u

static uint first_slot(ulong key, uint slots) { return mul_hi((uint)(key * 0x9E3779B97F4A7C15UL >> 32), slots); }
static uint next_slot(uint slot, uint slots) { return slot + 1 == slots ? 0 : slot + 1; }

// Declares the `start` and `end` of the work item's `chunk` neighbouring items, among its world's `length`.
// Neighbours are often equal, and a streak of them costs one visit to the table.
#define OPEN_CHUNK                                  \
    if (get_global_id(0) * chunk >= length) return; \
    const int start = get_global_id(0) * chunk, end = start + min(chunk, length - start);

// Counting whatever values there are.

static void add_streak(global Slot *table, uint slots, int most_probes, global Header *header, uint value, uint items) {
    uint slot = first_slot(value, slots);
    for (int probe = 0; probe < most_probes; probe++) {
        const uint held = atomic_cmpxchg(&table[slot].value, FREE_SLOT, value);
        if (held == FREE_SLOT || held == value) {
            atomic_add(&table[slot].items, items);
            return;
        }
        slot = next_slot(slot, slots);
    }
    atomic_or(&header->overflowed, 1u);
}

kernel void count_values(global Slot *tables, uint slots, global Header *header,
                         global const uint *values, int length, int chunk, int most_probes) {
    OPEN_CHUNK
    if (get_global_id(2) == 0 && start == 0) header->listed = 0;
    global const uint *own = values + get_global_id(2) * length;
    global Slot *table = tables + get_global_id(2) * slots;
    uint value = 0, streak = 0;
    for (int item = start; item < end; item++) {
        if (own[item] == 0) continue;
        if (streak && own[item] != value) {
            add_streak(table, slots, most_probes, header, value, streak);
            streak = 0;
        }
        value = own[item];
        streak++;
    }
    if (streak) add_streak(table, slots, most_probes, header, value, streak);
}

// Lists what the tables hold, in any order, and frees them for the next count. A work item has one slot.
kernel void list_counts(global Slot *tables, uint slots, global Header *header, global Counted *list) {
    if (get_global_id(0) >= slots) return;
    global Slot *slot = tables + get_global_id(2) * slots + get_global_id(0);
    if (slot->value == FREE_SLOT) return;
    global Counted *entry = list + atomic_inc(&header->listed);
    entry->world = get_global_id(2);
    entry->value = slot->value;
    entry->items = slot->items;
    slot->value = FREE_SLOT;
    slot->items = 0;
}

// Counting the items that bear each of some names. OpenCL 1.2 has no 64-bit atomics, so a slot holds one more than
// the place of its name. Each world's names lie between two of `bounds`, and its table has two slots for each.

#define OPEN_NAMES                                                     \
    const uint first_name = bounds[get_global_id(2)];                  \
    const uint name_count = bounds[get_global_id(2) + 1] - first_name; \
    const uint slots = 2 * name_count;                                 \
    global uint *table = tables + 2 * (size_t)first_name;

// A work item has one name. The tables are free to begin with.
kernel void index_names(global const uint *bounds, global const long *names, global uint *tables, global uint *counts) {
    OPEN_NAMES
    if (get_global_id(0) >= name_count) return;
    const uint place = first_name + get_global_id(0);
    counts[place] = 0;
    uint slot = first_slot(names[place], slots);
    while (atomic_cmpxchg(table + slot, FREE_SLOT, place + 1) != FREE_SLOT) slot = next_slot(slot, slots);
}

static void add_to_name(global const long *names, global const uint *table, uint slots, global uint *counts,
                        long name, uint items) {
    uint slot = first_slot(name, slots);
    while (table[slot] != FREE_SLOT && names[table[slot] - 1] != name) slot = next_slot(slot, slots);
    if (table[slot] != FREE_SLOT) atomic_add(counts + table[slot] - 1, items);
}

// It counts the items whose mark is from `least_mark` to `most_mark`, in the worlds from `first_world` on.
kernel void count_names(global const uint *bounds, global const long *names, global uint *tables, global uint *counts,
                        int first_world, global const long *borne, int length, int chunk,
                        global const uchar *marks, int least_mark, int most_mark) {
    OPEN_CHUNK
    OPEN_NAMES
    if (!name_count) return;
    const size_t first = (first_world + get_global_id(2)) * length;
    long name = 0;
    uint streak = 0;
    for (int item = start; item < end; item++) {
        if (marks[first + item] < least_mark || marks[first + item] > most_mark) continue;
        if (streak && borne[first + item] != name) {
            add_to_name(names, table, slots, counts, name, streak);
            streak = 0;
        }
        name = borne[first + item];
        streak++;
    }
    if (streak) add_to_name(names, table, slots, counts, name, streak);
}
