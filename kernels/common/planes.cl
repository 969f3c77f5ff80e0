// For models that keep each quantity in a plane, an array with an item for each tile of each world.
// A model's PLANES macro lists them, and its OPEN_WORLD declares `w`, which points at one world's part.

#define AS_ARGUMENT(type, name) global type *name,
#define AS_MEMBER(type, name) global type *name;
#define OPEN_PLANE(type, name) world.name = name + first_tile;

// This work item's stripe of a world's `count` totals.
#define OWN_TOTALS(totals, world_index, count) \
    ((totals) + ((world_index) * STRIPES + get_global_id(1) % STRIPES) * (count))
