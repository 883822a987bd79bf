#include "core/maths.h"

#include "core/memory.h"

/// A number as the sum of two doubles: about 106 bits.
typedef struct {
  double high, low;
} Wide;

static const Wide HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Wide LOG_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static inline Wide exact_sum(double a, double b) {
  double sum = a + b;
  double b_share = sum - a;
  return (Wide){sum, (a - (sum - b_share)) + (b - b_share)};
}

/// Splits each factor into halves of 26 bits, whose products round nothing off.
static inline Wide exact_product(double a, double b) {
  double a_scaled = a * 134217729.0;
  double a_high = a_scaled - (a_scaled - a);
  double a_low = a - a_high;
  double b_scaled = b * 134217729.0;
  double b_high = b_scaled - (b_scaled - b);
  double b_low = b - b_high;
  double product = a * b;
  return (Wide){product,
                ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

static inline Wide wide(double x) { return (Wide){x, 0}; }

static inline Wide wide_add(Wide a, Wide b) {
  Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + a.low + b.low);
}

static inline Wide wide_multiply(Wide a, Wide b) {
  Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + a.high * b.low + a.low * b.high);
}

static inline Wide wide_divide(Wide a, Wide b) {
  double quotient = a.high / b.high;
  Wide rest = wide_add(a, wide_multiply(b, wide(-quotient)));
  return exact_sum(quotient, rest.high / b.high);
}

/// The terms are in rising order of power.
static inline double polynomial(double x, const double *terms, size_t count) {
  double sum = terms[count - 1];
#pragma GCC unroll 16
  for (size_t i = count - 1; i > 0; i--) sum = sum * x + terms[i - 1];
  return sum;
}

/// For magnitudes below 2^51.
static inline double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// Takes whole quarter turns off `angle`, and returns how many.
static inline unsigned reduce_angle(double angle, Wide *rest) {
  if (fabs(angle) > 1e15) angle = fmod(angle, 2 * PI);
  double quarters = nearest_whole(angle * (2 / PI));
  if (fabs(quarters) < 0x1p20) { // pi/2 in parts of 33 bits, so that the products are exact
    *rest = exact_sum(angle - quarters * 0x1.921fb544p+0, -quarters * 0x1.0b4611a6p-34);
    *rest = exact_sum(rest->high, rest->low - quarters * 0x1.3198a2e037073p-69);
  } else {
    *rest = wide_add(wide_add(wide(angle), exact_product(-quarters, HALF_PI.high)),
                     exact_product(-quarters, HALF_PI.low));
    *rest = wide_add(*rest, wide(quarters * 0x1.f1976b7ed8fbcp-110));
  }
  return (unsigned)((unsigned long long)(long long)quarters & 3);
}

/// The sine of `quarters` quarter turns plus `x`, by Taylor series.
static inline double sine_in_quadrant(unsigned quarters, Wide x) {
  static const double SINE[] = {
      -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
      -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
  static const double COSINE[] = {
      1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
      1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
  double square = x.high * x.high;
  double value;
  if (quarters & 1) {
    Wide head = exact_sum(1, -square / 2);
    double tail = square * square * polynomial(square, COSINE, COUNT_OF(COSINE));
    value = head.high + (head.low + (tail - x.high * x.low));
  } else {
    double tail = x.high * square * polynomial(square, SINE, COUNT_OF(SINE));
    value = x.high + (tail + x.low * (1 - square / 2));
  }
  return quarters & 2 ? -value : value;
}

double maths_sin(double angle) {
  if (!isfinite(angle)) return NAN;
  if (angle == 0) return angle;
  Wide rest;
  unsigned quarters = reduce_angle(angle, &rest);
  return sine_in_quadrant(quarters, rest);
}

double maths_cos(double angle) {
  if (!isfinite(angle)) return NAN;
  Wide rest;
  unsigned quarters = reduce_angle(angle, &rest);
  return sine_in_quadrant(quarters + 1, rest);
}

double maths_tan(double angle) { return maths_sin(angle) / maths_cos(angle); }

/// For x in [0, 1]: a known angle nearby, plus a short series for the difference.
static Wide small_atan(double x) {
  static const Wide ATAN_OF_QUARTERS[] = {{0, 0},
                                          {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                          {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                          {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                          {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
  static const double SERIES[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7,  1.0 / 9,  -1.0 / 11, 1.0 / 13,
                                  -1.0 / 15, 1.0 / 17, -1.0 / 19, 1.0 / 21, -1.0 / 23};
  int quarters = (int)(x * 4 + 0.25);
  double known = quarters / 4.0;
  double rest = (x - known) / (1 + x * known);
  double tail = rest * rest * rest * polynomial(rest * rest, SERIES, COUNT_OF(SERIES));
  return wide_add(ATAN_OF_QUARTERS[quarters], (Wide){rest, tail});
}

static inline Wide wide_negate(Wide x) { return (Wide){-x.high, -x.low}; }

double maths_atan2(double y, double x) {
  if (isnan(x) || isnan(y)) return NAN;
  double across = fabs(x);
  double up = fabs(y);
  Wide angle;
  if (up == 0) angle = wide(0);
  else if (up == across) angle = small_atan(1);
  else if (up < across) angle = small_atan(up / across);
  else angle = wide_add(HALF_PI, wide_negate(small_atan(across / up)));
  if (signbit(x)) angle = wide_add((Wide){2 * HALF_PI.high, 2 * HALF_PI.low}, wide_negate(angle));
  return copysign(angle.high, y);
}

double maths_asin(double sine) { return maths_atan2(sine, sqrt((1 - sine) * (1 + sine))); }
double maths_acos(double cosine) { return maths_atan2(sqrt((1 - cosine) * (1 + cosine)), cosine); }

static double wide_exp(Wide x) {
  static const double SERIES[] = {
      1.0 / 6,          1.0 / 24,          1.0 / 120,          1.0 / 720,      1.0 / 5040,
      1.0 / 40320,      1.0 / 362880,      1.0 / 3628800,      1.0 / 39916800, 1.0 / 479001600,
      1.0 / 6227020800, 1.0 / 87178291200, 1.0 / 1307674368000};
  if (x.high > 710) return INFINITY;
  if (x.high < -746) return 0;
  double doublings = nearest_whole(x.high / LOG_2.high);
  Wide rest = wide_add(x, wide_multiply(LOG_2, wide(-doublings)));
  Wide square = wide_multiply(rest, rest);
  double tail = square.high * rest.high * polynomial(rest.high, SERIES, COUNT_OF(SERIES));
  Wide sum = wide_add(wide_add(wide(1), rest), (Wide){square.high / 2, square.low / 2 + tail});
  return ldexp(sum.high, (int)doublings);
}

double maths_exp(double x) { return isnan(x) ? NAN : wide_exp(wide(x)); }

/// For finite x > 0. With m near 1, log m = 2 atanh((m - 1) / (m + 1)).
static Wide wide_log(double x) {
  static const double SERIES[] = {1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
                                  1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};
  int doublings;
  double mantissa = frexp(x, &doublings);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    doublings--;
  }
  Wide ratio = wide_divide(wide(mantissa - 1), exact_sum(mantissa, 1));
  Wide square = wide_multiply(ratio, ratio);
  Wide factor = wide_add(wide_divide(wide(1), wide(3)),
                         wide(square.high * polynomial(square.high, SERIES, COUNT_OF(SERIES))));
  Wide half = wide_add(ratio, wide_multiply(wide_multiply(square, ratio), factor));
  return wide_add(wide_multiply(LOG_2, wide(doublings)), (Wide){2 * half.high, 2 * half.low});
}

static bool has_finite_log(double x) { return x > 0 && isfinite(x); }

double maths_log(double x) {
  if (has_finite_log(x)) return wide_log(x).high;
  if (x == 0) return -INFINITY;
  return x > 0 ? INFINITY : NAN;
}

double maths_log_base(double x, double base) {
  if (!has_finite_log(x) || !has_finite_log(base) || base == 1)
    return maths_log(x) / maths_log(base);
  return wide_divide(wide_log(x), wide_log(base)).high;
}

double maths_pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (isnan(base) || isnan(exponent)) return NAN;
  bool whole = floor(exponent) == exponent;
  if (base < 0 && isfinite(base) && !whole) return NAN;
  double size = fabs(base);
  double result;
  if (size == 1) result = 1;
  else if (size == 0 || isinf(size) || fabs(exponent) > 1e20)
    result = (size > 1) == (exponent > 0) ? INFINITY : 0;
  else if (exponent == 0.5) result = sqrt(size);
  else result = wide_exp(wide_multiply(wide_log(size), wide(exponent)));
  bool odd = whole && isfinite(exponent) && fmod(exponent, 2) != 0;
  return odd && signbit(base) ? -result : result;
}
