// Held enval and flow, which end a tick in a kernel of their own. It is launched only if some world has either.

// One of the planes that say what each tile's flow, feed and held enval are. They exist only if `has_ground`.
// The host has merged the parameters with what was painted, and has set the rates of walls to 0.
static global const int *ground_plane(const World *w, int plane) {
    return w->ground + ((size_t)w->index * GROUND_COUNT + plane) * w->grid.width * w->grid.height;
}

// sin(pi x / 2) for x from -1 to 1, in fine units: Taylor's series to the eleventh power, which is within 1e-7.
static long fine_sine(long x) {
    const long x2 = line(0, x, x);
    const long high = line(-5026995L, line(172272L, -3864L, x2), x2);
    return line(0, line(1686629713L, line(-693598668L, line(85569306L, high, x2), x2), x2), x);
}

// sin(2 pi tick / season_length).
static int season(const World *w) {
    const uint length = (uint)w->parameters->season_length;
    const long quarters = (long)(w->tick % length) * 4 * FINE_ONE / length;
    const long folded = magnitude(((quarters + 3 * FINE_ONE) & (4 * FINE_ONE - 1)) - 2 * FINE_ONE) - FINE_ONE;
    return (int)divide_rounded(fine_sine(folded), FINE_ONE / ONE);
}

// As `times`, in a form that a CPU can vectorise.
static int scaled(int value, int factor) { return (int)(((long)value * factor + HALF) >> FIXED_BITS); }

// What the season makes of every tile's ground in this tick.
typedef struct {
    int sine, flow_factor, hold_factor;
} Weather;

static Weather weather_now(const World *w) {
    Weather weather;
    weather.sine = season(w);
    weather.flow_factor = (int)ONE + scaled((int)w->parameters->flow_swing, weather.sine);
    weather.hold_factor = (int)ONE + scaled((int)w->parameters->hold_rate_swing, weather.sine);
    return weather;
}

static int within(int value, int limit) { return value > limit ? limit : value < -limit ? -limit : value; }

static int seasonal_rate(int rate, int factor) { return within(scaled(rate, factor), (int)ONE); }

static int seasonal_target(int target, int swing, int sine) {
    return within(target + scaled(swing, sine), ENVAL_LIMIT);
}

static int flow_rate_at(const World *w, Weather weather, long tile) {
    return seasonal_rate(ground_plane(w, GROUND_FLOW_RATE)[tile], weather.flow_factor);
}

// Draws each tile's enval toward its target, and returns what that added. Most worlds' rates have no seasons, and
// the compiler makes a loop of its own for those.
static long hold_span(const World *w, Weather weather, Span span) {
    const long first = first_tile_of(w, span), length = length_of(span);
    global int *restrict enval = w->enval + first;
    global const int *targets = ground_plane(w, GROUND_HELD_ENVAL) + first;
    global const int *swings = ground_plane(w, GROUND_ENVAL_SWING) + first;
    global const int *rates = ground_plane(w, GROUND_HOLD_RATE) + first;
    const bool is_steady = weather.hold_factor == (int)ONE;
    long added = 0;
    IN_FOUR_CHAINS
    for (long place = 0; place < length; place++) {
        const int rate = is_steady ? rates[place] : seasonal_rate(rates[place], weather.hold_factor);
        const int change = scaled(seasonal_target(targets[place], swings[place], weather.sine) - enval[place], rate);
        enval[place] += change;
        added += change;
    }
    return added;
}

// The kinds of molecule in a tile's feed. The first with no amount ends the list.
static global const FeedItem *feed_at(const World *w, int tile) {
    return w->feeds + ((size_t)w->index * FEED_SLOTS + ground_plane(w, GROUND_FEED)[tile]) * (MOST_FEED_KINDS + 1);
}

// How many of one kind a refill brings, on average.
static fixed amount_at(const World *w, int tile, global const FeedItem *item) {
    return times(item->amount, ground_plane(w, GROUND_FEED_STRENGTH)[tile]);
}

// What flow has carried in and out of a work item's tiles. It is tallied once, at the end.
typedef struct {
    int fed[ELEMENT_COUNT], washed[ELEMENT_COUNT];
    int molecules;
} Carried;

static void wash_away_molecules(const World *w, int tile, global uint *list, Spares *spares, Carried *carried) {
    while (*list != NO_RECORD) {
        const uint record = *list;
        take_out(w, tile, record);
        FOR_EACH_ELEMENT carried->washed[element] += atoms_of(w, record, element);
        carried->molecules--;
        discard_molecule(w, spares, record);
    }
}

static void wash_away_cell(const World *w, int tile) {
    tally(w, TOTAL_CELLS_WASHED, 1);
    tally(w, TOTAL_ENERGY_WASHED, w->energy[tile]);
    tally(w, TOTAL_ENERGY_LOST, w->energy[tile]);
    note_death(w, tile, WASHED_OUT);
    report_life_event(w, WASHED_OUT, tile, NOBODY, 0);
    remove_cell(w, tile);
}

static void refill(const World *w, Site site, Spares *spares, Carried *carried) {
    Random random = stream_at(w, site, FOR_FEED);
    for (global const FeedItem *item = feed_at(w, site.tile); item->amount; item++) {
        const int count = (int)((amount_at(w, site.tile, item) + draw_unit(&random)) >> FIXED_BITS);
        for (int made = 0; made < count; made++) {
            const uint record = create_molecule(w, spares, item);
            set_adrift(w, record, &random);
            lay_on_tile(w, site.tile, record);
        }
        FOR_EACH_ELEMENT carried->fed[element] += count * item->atoms[element];
        carried->molecules += count;
    }
}

static void renew_tile(const World *w, Site site, Spares *spares, Carried *carried) {
    wash_away_molecules(w, site.tile, w->lying + site.tile, spares, carried);
    if (w->occupied[site.tile]) {
        wash_away_molecules(w, site.tile, w->held + site.tile, spares, carried);
        wash_away_cell(w, site.tile);
    }
    refill(w, site, spares, carried);
}

static void tally_carried(const World *w, const Carried *carried) {
    FOR_EACH_ELEMENT {
        tally(w, TOTAL_FED_A + element, carried->fed[element]);
        tally(w, TOTAL_WASHED_A + element, carried->washed[element]);
    }
    tally(w, TOTAL_MOLECULES, carried->molecules);
}

// A tile is washed out if this is below its rate.
static int flow_draw(ulong key, long tile) { return (int)(shuffled((uint)tile, key, 32) >> (32 - FIXED_BITS)); }

// Tells a CPU what renewing these tiles will need, as far as their first molecules.
static void fetch_for_renewal(const World *w, Band band, const Chosen *chosen) {
    FETCH_FOR(*chosen, {
        PREFETCH(w->lying + site.tile);
        PREFETCH(w->held + site.tile);
        PREFETCH(ground_plane(w, GROUND_FLOW_RATE) + site.tile);
        PREFETCH(ground_plane(w, GROUND_FEED) + site.tile);
        PREFETCH(ground_plane(w, GROUND_FEED_STRENGTH) + site.tile);
    })
    FETCH_FOR(*chosen, {
        prefetch_record(w, w->lying[site.tile]);
        prefetch_record(w, w->held[site.tile]);
        PREFETCH(w->ready + site.tile);
        FOR_EACH_ELEMENT PREFETCH(lying_atoms(w, element) + site.tile);
    })
}

// No tile has a higher rate than `top_rate`, so the draws alone rule most tiles out.
static void flow_through_band(const World *w, Weather weather, Band band, int top_rate, Spares *spares) {
    const ulong key = key_for(w, FOR_FLOW);
    const int limit = seasonal_rate(top_rate, weather.flow_factor);
    Chosen chosen;
    CHOOSE(flow_draw(key, tile) < limit)
    fetch_for_renewal(w, band, &chosen);
    Carried carried = {{0}, {0}, 0};
    FOR_CHOSEN({
        if (flow_draw(key, site.tile) < flow_rate_at(w, weather, site.tile)) renew_tile(w, site, spares, &carried);
    })
    give_back_spares(w, spares);
    tally_carried(w, &carried);
}

// One of the landscape's channels.
static fixed measure_landscape(const World *w, int tile, int channel) {
    if (channel == CHANNEL_WALL) return is_wall(w, tile) ? ONE : 0;
    if (!w->has_ground) return 0;
    const Weather weather = weather_now(w);
    if (channel == CHANNEL_FLOW_RATE) return flow_rate_at(w, weather, tile);
    const int hold_rate = ground_plane(w, GROUND_HOLD_RATE)[tile];
    if (channel == CHANNEL_HOLD_RATE) return seasonal_rate(hold_rate, weather.hold_factor);
    if (channel == CHANNEL_HELD_ENVAL) {
        const int target = ground_plane(w, GROUND_HELD_ENVAL)[tile], swing = ground_plane(w, GROUND_ENVAL_SWING)[tile];
        return hold_rate ? seasonal_target(target, swing, weather.sine) : 0;
    }
    if (!ground_plane(w, GROUND_FLOW_RATE)[tile]) return 0;
    fixed atoms = 0;
    for (global const FeedItem *item = feed_at(w, tile); item->amount; item++)
        FOR_EACH_ELEMENT atoms += item->atoms[element] * amount_at(w, tile, item);
    return atoms;
}
