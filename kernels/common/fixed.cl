// Fixed-point arithmetic. Floats differ between devices; these integers do not.
//
// A `fixed` counts units of 2^-FIXED_BITS. A `fraction` is a 16-bit number from 0 to 1.

typedef long fixed;
typedef ushort fraction;

#define ONE (1L << FIXED_BITS)
#define HALF (ONE / 2)

// PoCL may call even min and clz out of line. Where the compiler is known to be Clang, which
// PREFETCHES also needs, plain C and Clang's own built-ins stand in.
#define CLANG_BUILTINS PREFETCHES

// Unlike OpenCL's overloaded min, max and clamp, `least` and `most` take any mix of integer types.
#if CLANG_BUILTINS
static long least(long one, long other) { return one < other ? one : other; }
static long most(long one, long other) { return one > other ? one : other; }
static int leading_zeros(ulong bits) { return bits ? __builtin_clzl(bits) : 64; }
static int lowest_bit(uint bits) { return bits ? __builtin_ctz(bits) : -1; }
static int count_bits(uint bits) { return __builtin_popcount(bits); }
static int trailing_zeros(ulong bits) { return bits ? __builtin_ctzl(bits) : 64; }
static int count_long_bits(ulong bits) { return __builtin_popcountl(bits); }
#else
// These are not written with < because Mesa 22.3 miscompiles a comparison between a constant and
// an int that has been widened to a long. Compare such a value while it is still an int.
static long least(long one, long other) { return min(one, other); }
static long most(long one, long other) { return max(one, other); }
static int leading_zeros(ulong bits) { return (int)clz(bits); }
static int lowest_bit(uint bits) { return 31 - (int)clz(bits & -bits); }
static int count_bits(uint bits) { return (int)popcount(bits); }
static int trailing_zeros(ulong bits) { return (int)popcount(~bits & (bits - 1)); }
static int count_long_bits(ulong bits) { return (int)popcount(bits); }
#endif

static long bounded(long value, long low, long high) { return least(most(value, low), high); }

// The product, rounded to nearest. Splitting `large` means that only a result
// beyond 2^43, or a `small` beyond 2^23, can overflow.
static fixed times(fixed large, fixed small) {
    return (large >> FIXED_BITS) * small + (((large & (ONE - 1)) * small + HALF) >> FIXED_BITS);
}

// The quotient of two whole numbers, rounded to nearest with halves away from zero.
static long divide_rounded(long value, long divisor) {
    const long sign = value >> 63 | 1;
    return (value + sign * (divisor / 2)) / divisor;
}

static fixed ratio(fixed value, fixed divisor) { return divide_rounded(value * ONE, divisor); }

static long nearest_whole(fixed value) { return (value + HALF) >> FIXED_BITS; }

static fixed magnitude(fixed value) { return most(value, -value); }

static fixed from_fraction(fraction value) { return (fixed)value << (FIXED_BITS - FRACTION_BITS); }

static fraction to_fraction(fixed value) {
    const int dropped = FIXED_BITS - FRACTION_BITS;
    return (fraction)((bounded(value, 0, ONE) + (1 << (dropped - 1))) >> dropped);
}

// Logarithms and powers work in 30 fractional bits, with least-squares polynomials on [0, 1).
#define FINE_BITS 30
#define FINE_ONE (1L << FINE_BITS)
#define FINE_LOG2_E 1549082005L

// a + b x. Polynomials are built from these as a tree, which is a shorter wait than a chain.
static long line(long a, long b, long x) { return a + ((b * x) >> FINE_BITS); }

// log2 of a positive `fixed`, in fine units, within 3e-6.
static long fine_log2(fixed value) {
    const int zeros = leading_zeros(value);
    const long x = (long)(((ulong)value << zeros) >> (63 - FINE_BITS)) - FINE_ONE;
    const long x2 = line(0, x, x), x4 = line(0, x2, x2);
    const long low = line(line(0, 1548909912L, x), line(-770982489L, 490868725L, x), x2);
    const long high = line(line(-297790947L, 130428207L, x), -27693442L, x2);
    return (63 - FIXED_BITS - zeros) * FINE_ONE + line(low, high, x4);
}

// 2 to a power below 40 that is given in fine units, within a relative 2e-7 before rounding.
static fixed fine_exp2(long power) {
    const long x = power & (FINE_ONE - 1);
    const long x2 = line(0, x, x), x4 = line(0, x2, x2);
    const long low = line(line(FINE_ONE, 744266868L, x), line(257861717L, 59954115L, x), x2);
    const long mantissa = line(low, line(9634545L, 2024452L, x), x4);
    const long shift = least(31 + FINE_BITS - FIXED_BITS - (power >> FINE_BITS), 63);
    return (((mantissa << 31) >> (shift - 1)) + 1) >> 1;
}

#define FINE_LOG2_OF_ZERO (-64 * FINE_ONE)  // low enough that its power rounds to 0

// log2(base^exponent) in fine units, for a base of 0 or more and an exponent above 0.
static long log2_of_power(fixed base, fixed exponent) {
    const long logarithm = (fine_log2(most(base, 1)) * exponent) >> FIXED_BITS;
    return base == 0 ? FINE_LOG2_OF_ZERO : logarithm;
}

// base^exponent, for the same.
static fixed power_of(fixed base, fixed exponent) { return fine_exp2(log2_of_power(base, exponent)); }

// exp(-distance^2 / 2 sigma^2).
static fixed bell(fixed distance, fixed sigma) {
    // Beyond six sigmas the result rounds to zero.
    const fixed sigmas = ratio(least(magnitude(distance), 6 * sigma), sigma);
    return fine_exp2(-((times(sigmas, sigmas) * FINE_LOG2_E) >> (FIXED_BITS + 1)));
}
