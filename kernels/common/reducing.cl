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

// Distinct values are counted in a hash table. OpenCL 1.2 has no 64-bit atomics, so a slot does not hold its value,
// but the place of some item that has it.

#define FREE_SLOT 0u

static long value_at(global const uint *words, int is_wide, size_t place) {
    if (is_wide) return ((global const long *)words)[place];
    return words[place];
}

static void add_to_table(global const uint *words, int is_wide, size_t first, global Slot *table, uint slots,
                         int most_probes, global Header *header, uint item, uint count) {
    const long value = value_at(words, is_wide, first + item);
    uint slot = mul_hi((uint)((ulong)value * 0x9E3779B97F4A7C15UL >> 32), slots);
    for (int probe = 0; probe < most_probes; probe++) {
        const uint owner = atomic_cmpxchg(&table[slot].owner, FREE_SLOT, item + 1);
        if (owner == FREE_SLOT || value_at(words, is_wide, first + owner - 1) == value) {
            atomic_add(&table[slot].items, count);
            return;
        }
        slot = slot + 1 == slots ? 0 : slot + 1;
    }
    atomic_or(&header->overflowed, 1u);
}

// Each work item takes `chunk` neighbouring items of its world's `length`. It counts those whose mark lies between
// `least_mark` and `most_mark` or, with no marks, those that are not 0. Neighbours are often equal, and then cost one
// visit to the table.
kernel void count_values(global const uint *words, int is_wide, int length, global Slot *tables, uint slots,
                         global Header *header, int most_probes, int chunk,
                         int has_marks, global const uchar *marks, int least_mark, int most_mark) {
    const size_t first = get_global_id(2) * length;
    if (get_global_id(0) * chunk >= length) return;
    if (first == 0 && get_global_id(0) == 0) header->listed = 0;
    global Slot *table = tables + get_global_id(2) * slots;
    const int start = get_global_id(0) * chunk, end = start + min(chunk, length - start);
    int run_start = 0, run_length = 0;
    long run_value = 0;
    for (int item = start; item < end; item++) {
        if (has_marks && (marks[first + item] < least_mark || marks[first + item] > most_mark)) continue;
        const long value = value_at(words, is_wide, first + item);
        if (!has_marks && value == 0) continue;
        if (run_length && value != run_value) {
            add_to_table(words, is_wide, first, table, slots, most_probes, header, run_start, run_length);
            run_length = 0;
        }
        if (!run_length) run_start = item;
        run_value = value;
        run_length++;
    }
    if (run_length) add_to_table(words, is_wide, first, table, slots, most_probes, header, run_start, run_length);
}

// Lists what the tables hold, in any order, and frees them for the next count. A work item has one slot.
kernel void list_counts(global const uint *words, int is_wide, int length, global Slot *tables, uint slots,
                        global Header *header, global Counted *list) {
    if (get_global_id(0) >= slots) return;
    global Slot *slot = tables + get_global_id(2) * slots + get_global_id(0);
    if (slot->owner == FREE_SLOT) return;
    global Counted *entry = list + atomic_inc(&header->listed);
    entry->value = value_at(words, is_wide, get_global_id(2) * length + slot->owner - 1);
    entry->items = slot->items;
    entry->world = get_global_id(2);
    slot->owner = FREE_SLOT;
    slot->items = 0;
}
