// Fixed-point arithmetic. Floats differ between devices; these integers do not.
//
// A `fixed` counts units of 2^-FIXED_BITS. A `fraction` is a 16-bit number from 0 to 1.

typedef long fixed;
typedef ushort fraction;

#define ONE (1L << FIXED_BITS)
#define HALF (ONE / 2)

// The product, rounded to nearest. Splitting `large` means that only a result
// beyond 2^43, or a `small` beyond 2^23, can overflow.
static fixed times(fixed large, fixed small) {
    return (large >> FIXED_BITS) * small + (((large & (ONE - 1)) * small + HALF) >> FIXED_BITS);
}

// The quotient of two whole numbers, rounded to nearest with halves away from zero.
static long divide_rounded(long value, long divisor) {
    return (value + (value < 0 ? -(divisor / 2) : divisor / 2)) / divisor;
}

static fixed ratio(fixed value, fixed divisor) { return divide_rounded(value * ONE, divisor); }

static long nearest_whole(fixed value) { return (value + HALF) >> FIXED_BITS; }

static fixed magnitude(fixed value) { return value < 0 ? -value : value; }

static fixed from_fraction(fraction value) { return (fixed)value << (FIXED_BITS - FRACTION_BITS); }

static fraction to_fraction(fixed value) {
    const int dropped = FIXED_BITS - FRACTION_BITS;
    return (fraction)((clamp(value, 0L, ONE) + (1 << (dropped - 1))) >> dropped);
}

// Logarithms and powers work in 30 fractional bits, with least-squares polynomials on [0, 1).
#define FINE_BITS 30
#define FINE_ONE (1L << FINE_BITS)
#define FINE_LOG2_E 1549082005L

static long horner(long sum, long x, long coefficient) { return ((sum * x) >> FINE_BITS) + coefficient; }

// log2 of a positive `fixed`, in fine units, within 3e-6.
static long fine_log2(fixed value) {
    const int zeros = (int)clz(value);
    const long x = (long)(((ulong)value << zeros) >> (63 - FINE_BITS)) - FINE_ONE;
    long sum = horner(-27693442L, x, 130428207L);
    sum = horner(sum, x, -297790947L);
    sum = horner(sum, x, 490868725L);
    sum = horner(sum, x, -770982489L);
    sum = horner(sum, x, 1548909912L);
    return horner(sum, x, (63 - FIXED_BITS - zeros) * FINE_ONE);
}

// 2 to a power below 40 that is given in fine units, within a relative 2e-7 before rounding.
static fixed fine_exp2(long power) {
    const long x = power & (FINE_ONE - 1);
    long sum = horner(2024452L, x, 9634545L);
    sum = horner(sum, x, 59954115L);
    sum = horner(sum, x, 257861717L);
    sum = horner(sum, x, 744266868L);
    sum = horner(sum, x, FINE_ONE);
    const long shift = min(31 + FINE_BITS - FIXED_BITS - (power >> FINE_BITS), 63L);
    return (((sum << 31) >> (shift - 1)) + 1) >> 1;
}

// base^exponent for a base of 0 or more and an exponent above 0.
static fixed power_of(fixed base, fixed exponent) {
    const fixed result = fine_exp2((fine_log2(max(base, 1L)) * exponent) >> FIXED_BITS);
    return base > 0 ? result : 0;
}

// exp(-distance^2 / 2 sigma^2).
static fixed bell(fixed distance, fixed sigma) {
    // Beyond six sigmas the result rounds to zero.
    const fixed sigmas = ratio(min(magnitude(distance), 6 * sigma), sigma);
    return fine_exp2(-((times(sigmas, sigmas) * FINE_LOG2_E) >> (FIXED_BITS + 1)));
}
