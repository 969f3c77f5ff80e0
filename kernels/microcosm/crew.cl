// Many ticks in one launch, for a CPU, where a launch takes as long as a whole stage of a small world.
//
// A crew of work items, one for each core, goes through the stages together. Each member has its own run of the
// batch's bands, which so stay in that core's cache, and helps with the others' when it has finished. OpenCL does not
// promise that work items run side by side, and nothing here needs them to. A member waits only for bands that
// another has already begun, and not for long: whoever ends a stage's last band goes on, alone if need be.

#if CLANG_BUILTINS

// How often a member looks whether the others have ended a stage, before it leaves the rest to them.
#define PATIENCE 500000

// The bands that one member has first call on. Its count, like that of the bands done, runs on from stage to stage.
typedef struct {
    global uint *begun;
    uint first, length;
} Beat;

static Beat beat_of(global Progress *progress, uint member, uint crew, uint bands) {
    const uint first = (ulong)bands * member / crew, end = (ulong)bands * (member + 1) / crew;
    const Beat beat = {&progress[1 + member].count, first, end - first};
    return beat;
}

// The number of a band that nobody has begun in this stage, or -1.
static int begin_band(Beat beat, uint stage) {
    uint begun = __atomic_load_n(beat.begun, __ATOMIC_RELAXED);
    while (begun < (stage + 1) * beat.length)
        if (__atomic_compare_exchange_n(beat.begun, &begun, begun + 1, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return beat.first + begun - stage * beat.length;
    return -1;
}

// Reports a member's bands, and returns whether all were done in time. It then sees all that the others wrote.
static bool end_stage(global uint *all_done, uint own_done, uint goal) {
    __atomic_fetch_add(all_done, own_done, __ATOMIC_RELEASE);
    for (int looks = 0; looks < PATIENCE; looks++)
        if (__atomic_load_n(all_done, __ATOMIC_ACQUIRE) >= goal) return true;
    return false;
}

// As `is_halted`. Later launches begin with a tick's first stage, so its flag is the one to set for them.
static bool crew_must_halt(global EventCounters *counters, uint kernel_number) {
    const bool must = __atomic_load_n(counters->halt + kernel_number % TICK_KERNEL_COUNT, __ATOMIC_RELAXED);
    if (must) __atomic_store_n(counters->halt + KERNEL_DIFFUSE_AND_SURVEY, 1, __ATOMIC_RELAXED);
    return must;
}

static void take_shelter(World *w, Band band, uint crew) {
    w->owns_totals = crew <= STRIPES;
    if (crew == 1) {
        w->shelter_first = INT_MIN;
        w->shelter_end = INT_MAX;
    } else if (length_of(band.top) == w->grid.width) {
        w->shelter_first = first_tile_of(w, band.top);
        w->shelter_end = w->shelter_first + band.rows * w->grid.width;
    }
}

// Runs `ticks` ticks from `tick` on, the first of them from `first_kernel`. `progress` starts at 0.
kernel void run_ticks(RUN_TICKS_ARGUMENTS) {
    const uint across = (width + SPAN_TILES - 1) / SPAN_TILES, down = (height + BAND_ROWS - 1) / BAND_ROWS;
    const uint bands = across * down * worlds, first_tick = tick;
    const uint stages_in_a_tick = TICK_KERNEL_COUNT + (any_hold || top_flow_rate);
    for (uint stage = 0; first_kernel + stage < ticks * stages_in_a_tick; stage++) {
        const uint kernel_number = (first_kernel + stage) % stages_in_a_tick;
        tick = first_tick + (first_kernel + stage) / stages_in_a_tick;
        if (crew_must_halt(counters, kernel_number)) return;
        uint done = 0;
        for (uint helped = 0; helped < crew; helped++) {
            const Beat beat = beat_of(progress, (get_global_id(1) + helped) % crew, crew, bands);
            for (int number = begin_band(beat, stage); number >= 0; number = begin_band(beat, stage)) {
                OPEN_WORLD(number / (across * down))
                const Band band = band_at(w->grid, number % across, number / across % down);
                take_shelter(&world, band, crew);
                if (kernel_number == KERNEL_DIFFUSE_AND_SURVEY && number == 0) free_unused_room(counters);
                if (kernel_number == KERNEL_DIFFUSE_AND_SURVEY) diffuse_and_survey_in(w, band);
                else if (kernel_number == KERNEL_LAND_AND_LIVE) land_and_live_in(w, band);
                else if (kernel_number == KERNEL_DIVIDE) divide_in(w, band);
                else if (kernel_number == KERNEL_SETTLE_AND_HUNT) settle_and_hunt_in(w, band);
                else if (kernel_number == KERNEL_FEED_AND_SMOOTH) feed_and_smooth_in(w, band);
                else flow_and_hold_in(w, band, any_hold, top_flow_rate, no_spares(spare_queue, spare_ends));
                done++;
            }
        }
        if (!end_stage(&progress[0].count, done, (stage + 1) * bands)) return;
    }
}

#endif
