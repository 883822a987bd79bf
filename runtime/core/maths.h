// Transcendental functions that give the same bits on every processor, which libm's do not.
// They use only IEEE addition, multiplication, division and square root, and are within 2 ulp
// (3 for tan, asin and acos). Sines of angles beyond 1e15 are repeatable but mean nothing.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

double maths_sin(double angle);
double maths_cos(double angle);
double maths_tan(double angle);
double maths_asin(double sine);
double maths_acos(double cosine);
double maths_atan2(double y, double x);
double maths_exp(double x);
double maths_log(double x);

/// Exact where the answer is a whole number: the logarithm of 1000 to base 10 is 3.
double maths_log_base(double x, double base);

/// Exact where the answer can be represented.
double maths_pow(double base, double exponent);

// Unlike fminf and fmaxf these compile to one instruction and treat zeros alike everywhere.
static inline int min_i(int a, int b) { return a < b ? a : b; }
static inline int max_i(int a, int b) { return a > b ? a : b; }
static inline float min_f(float a, float b) { return a < b ? a : b; }
static inline float max_f(float a, float b) { return a > b ? a : b; }
static inline double min_d(double a, double b) { return a < b ? a : b; }
static inline double max_d(double a, double b) { return a > b ? a : b; }
static inline float clamp_f(float x, float low, float high) { return min_f(max_f(x, low), high); }
static inline double clamp_d(double x, double low, double high) {
  if (x < low) return low;
  return x > high ? high : x;
}
