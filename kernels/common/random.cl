// Random numbers as hashes of seed, tick, site and purpose, so that no draw depends on
// which work item ran first. The mixer is SplitMix64 (Steele, Lea and Flood, 2014).

typedef struct {
    ulong counter;
} Random;

#define GOLDEN_GAMMA 0x9E3779B97F4A7C15UL

static ulong scramble(ulong bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBUL;
    return bits ^ (bits >> 31);
}

static ulong key_of_tick(ulong seed, uint tick) { return scramble(seed + tick * GOLDEN_GAMMA); }

// The stream of draws that one site may use for one purpose (below 256) in one tick.
static Random open_stream(ulong tick_key, uint site, uint purpose) {
    const Random stream = {scramble(tick_key ^ ((ulong)site << 8 | purpose))};
    return stream;
}

static uint draw_bits(Random *random) {
    random->counter += GOLDEN_GAMMA;
    return (uint)(scramble(random->counter) >> 32);
}

// Uniform in 0 .. count - 1.
static int draw_below(Random *random, uint count) { return (int)((ulong)draw_bits(random) * count >> 32); }

// Uniform in [0, 1).
static fixed draw_unit(Random *random) { return draw_bits(random) >> (32 - FIXED_BITS); }

static bool draw_chance(Random *random, fixed chance) { return draw_unit(random) < chance; }

static fixed draw_between(Random *random, fixed low, fixed high) {
    return low + times(high - low, draw_unit(random));
}

static fixed draw_within(Random *random, fixed reach) { return draw_between(random, -reach, reach); }

// The sum of twelve uniforms: mean 0, variance 1, and no tails beyond six.
static fixed draw_gaussian(Random *random) {
    fixed sum = -6 * ONE;
    for (int term = 0; term < 12; term++) sum += draw_unit(random);
    return sum;
}

// The position of one uniformly drawn bit among those set in `bits`, which is not 0.
static int draw_set_bit(Random *random, uint bits) {
    for (int skipped = draw_below(random, count_bits(bits)); skipped > 0; skipped--) bits &= bits - 1;
    return lowest_bit(bits);
}

// Asked once for each of `left` items in turn, this picks `wanted` of them uniformly.
static bool draw_picks_next(Random *random, int wanted, int left) {
    return draw_below(random, left) < wanted;
}
