// OPEN_WORLD declares `w`. WorldMembers and FILL_WORLD are generated from a model's Program.

#if SHARED_WORLD_BYTES && SPAN_TILES == 1
// A compiler keeps a work item's own pointers in registers for as long as any branch may need them. It loads those
// in local memory where they are used.
typedef local WorldMembers World;
typedef char the_world_fits_its_memory[sizeof(WorldMembers) <= SHARED_WORLD_BYTES ? 1 : -1];

#define OPEN_WORLD(world_index)                         \
    const World *w = (World *)group_world;              \
    if (get_local_id(0) == 0 && get_local_id(1) == 0) { \
        FILL_WORLD(*(World *)group_world, world_index)  \
    }                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);
#else
typedef WorldMembers World;

#define OPEN_WORLD(world_index) \
    World world;                \
    const World *w = &world;    \
    FILL_WORLD(world, world_index)
#endif
