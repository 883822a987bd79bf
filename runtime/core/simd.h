// Four floats at a time. Each operation gives the bits of its scalar form on every processor.
#pragma once

#include "core/transform.h"

#include <stdint.h>
#if defined(__SSE2__) && !defined(LOPE_NO_SIMD)
#define SIMD_SSE2 1
#include <emmintrin.h>
#elif defined(__aarch64__) && !defined(LOPE_NO_SIMD)
#define SIMD_NEON 1
#include <arm_neon.h>
#endif

#if defined(SIMD_SSE2) && defined(__x86_64__)
#define SIMD_AVX2 1 // core/wide.h has that form, for the processors that can run it
static inline bool simd_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#endif

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Mask4 __attribute__((vector_size(16))); ///< what comparing two Float4 gives

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE Float4 f4(float x) { return (Float4){x, x, x, x}; }
ALWAYS_INLINE Float4 f4_abs(Float4 a) { return (Float4)((Mask4)a & 0x7fffffff); }

/// `a` where the mask is set, else zero.
ALWAYS_INLINE Float4 f4_keep(Mask4 mask, Float4 a) { return (Float4)(mask & (Mask4)a); }

ALWAYS_INLINE Float4 f4_select(Mask4 mask, Float4 yes, Float4 no) {
  return (Float4)((mask & (Mask4)yes) | (~mask & (Mask4)no));
}

#ifdef SIMD_SSE2
ALWAYS_INLINE Float4 f4_min(Float4 a, Float4 b) { return _mm_min_ps(a, b); }
ALWAYS_INLINE Float4 f4_max(Float4 a, Float4 b) { return _mm_max_ps(a, b); }
ALWAYS_INLINE Float4 f4_sqrt(Float4 a) { return _mm_sqrt_ps(a); }
ALWAYS_INLINE unsigned mask_bits(Mask4 mask) { return (unsigned)_mm_movemask_ps((Float4)mask); }
ALWAYS_INLINE void f4_transpose(Float4 rows[4]) {
  _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}
#else
// NEON's own minimum and maximum differ from these for zeros and NaNs.
ALWAYS_INLINE Float4 f4_min(Float4 a, Float4 b) { return f4_select(a < b, a, b); }
ALWAYS_INLINE Float4 f4_max(Float4 a, Float4 b) { return f4_select(a > b, a, b); }
#endif

#if defined(SIMD_NEON)
ALWAYS_INLINE Float4 f4_sqrt(Float4 a) { return vsqrtq_f32(a); }
ALWAYS_INLINE unsigned mask_bits(Mask4 mask) {
  return (unsigned)vaddvq_s32(mask & (Mask4){1, 2, 4, 8});
}

ALWAYS_INLINE void f4_transpose(Float4 rows[4]) {
  Float4 low[] = {vzip1q_f32(rows[0], rows[2]), vzip1q_f32(rows[1], rows[3])};
  Float4 high[] = {vzip2q_f32(rows[0], rows[2]), vzip2q_f32(rows[1], rows[3])};
  rows[0] = vzip1q_f32(low[0], low[1]);
  rows[1] = vzip2q_f32(low[0], low[1]);
  rows[2] = vzip1q_f32(high[0], high[1]);
  rows[3] = vzip2q_f32(high[0], high[1]);
}
#elif !defined(SIMD_SSE2)
ALWAYS_INLINE void f4_transpose(Float4 rows[4]) {
  Float4 old[] = {rows[0], rows[1], rows[2], rows[3]};
  for (int i = 0; i < 4; i++) rows[i] = (Float4){old[0][i], old[1][i], old[2][i], old[3][i]};
}

ALWAYS_INLINE Float4 f4_sqrt(Float4 a) {
  return (Float4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
ALWAYS_INLINE unsigned mask_bits(Mask4 mask) {
  return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

ALWAYS_INLINE Float4 f4_clamp(Float4 x, Float4 low, Float4 high) {
  return f4_min(f4_max(x, low), high);
}

/// Runs its body once for each set bit, with `lane` as the bit's number.
#define FOR_EACH_LANE(lane, bits)                                                                  \
  for (unsigned lane##_left = (bits), lane; /* NOLINT(bugprone-macro-parentheses): a name */       \
       lane##_left && ((lane) = (unsigned)__builtin_ctz(lane##_left), true);                       \
       lane##_left &= lane##_left - 1)

/// Four vectors.
typedef union {
  struct {
    Float4 x, y, z;
  };
  Float4 axis[3];
} Vec3x4;

ALWAYS_INLINE Vec3x4 x4(Float4 x, Float4 y, Float4 z) { return (Vec3x4){{x, y, z}}; }
ALWAYS_INLINE Vec3x4 x4_all(vec3s a) { return x4(f4(a.x), f4(a.y), f4(a.z)); }
ALWAYS_INLINE Vec3x4 x4_add(Vec3x4 a, Vec3x4 b) { return x4(a.x + b.x, a.y + b.y, a.z + b.z); }
ALWAYS_INLINE Vec3x4 x4_sub(Vec3x4 a, Vec3x4 b) { return x4(a.x - b.x, a.y - b.y, a.z - b.z); }
ALWAYS_INLINE Vec3x4 x4_scale(Vec3x4 a, Float4 s) { return x4(a.x * s, a.y * s, a.z * s); }
ALWAYS_INLINE Vec3x4 x4_abs(Vec3x4 a) { return x4(f4_abs(a.x), f4_abs(a.y), f4_abs(a.z)); }
ALWAYS_INLINE Float4 x4_dot(Vec3x4 a, Vec3x4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

ALWAYS_INLINE Vec3x4 x4_cross(Vec3x4 a, Vec3x4 b) {
  return x4(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

ALWAYS_INLINE Vec3x4 x4_min(Vec3x4 a, Vec3x4 b) {
  return x4(f4_min(a.x, b.x), f4_min(a.y, b.y), f4_min(a.z, b.z));
}

ALWAYS_INLINE Vec3x4 x4_max(Vec3x4 a, Vec3x4 b) {
  return x4(f4_max(a.x, b.x), f4_max(a.y, b.y), f4_max(a.z, b.z));
}

ALWAYS_INLINE Vec3x4 x4_select(Mask4 mask, Vec3x4 yes, Vec3x4 no) {
  return x4(f4_select(mask, yes.x, no.x), f4_select(mask, yes.y, no.y),
            f4_select(mask, yes.z, no.z));
}

ALWAYS_INLINE Vec3x4 x4_transform(const Basis *m, Vec3x4 v) {
  return x4_add(x4_add(x4_scale(x4_all(m->x), v.x), x4_scale(x4_all(m->y), v.y)),
                x4_scale(x4_all(m->z), v.z));
}

/// Which of four boxes, from `min` to `max`, overlap the box from `low` to `high`.
ALWAYS_INLINE Mask4 x4_overlaps(Vec3x4 min, Vec3x4 max, Vec3x4 low, Vec3x4 high) {
  return (min.x <= high.x) & (max.x >= low.x) & (min.y <= high.y) & (max.y >= low.y) &
         (min.z <= high.z) & (max.z >= low.z);
}

ALWAYS_INLINE vec3s x4_get(const Vec3x4 *a, unsigned lane) {
  return v3(a->x[lane], a->y[lane], a->z[lane]);
}

ALWAYS_INLINE void x4_set(Vec3x4 *a, unsigned lane, vec3s value) {
  a->x[lane] = value.x;
  a->y[lane] = value.y;
  a->z[lane] = value.z;
}
