// As many floats at a time as WIDE_LANES says, for code that is compiled once with 4 and once
// with 8. The second needs `simd_has_avx2`. A lane's bits are the same in both, and in the scalar
// form.
#pragma once

#include "core/simd.h"

#include <string.h>

#define WIDE_UNROLLED _Pragma("GCC unroll 8")

#if WIDE_LANES == 8
#include <immintrin.h>

#define WIDE_FUNCTION __attribute__((target("avx2"))) static
#define WIDE_INLINE __attribute__((target("avx2"))) ALWAYS_INLINE

typedef float Wide __attribute__((vector_size(32)));
typedef int32_t WideMask __attribute__((vector_size(32)));

/// One member of each of a list of pointers.
#define WIDE_GATHER(list, member)                                                                  \
  ((Wide){(list)[0]->member, (list)[1]->member, (list)[2]->member, (list)[3]->member,              \
          (list)[4]->member, (list)[5]->member, (list)[6]->member, (list)[7]->member})

WIDE_INLINE Wide wide(float x) { return _mm256_set1_ps(x); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
WIDE_INLINE Wide wide_sqrt(Wide a) { return _mm256_sqrt_ps(a); }

WIDE_INLINE Wide wide_select(WideMask mask, Wide yes, Wide no) {
  return _mm256_blendv_ps(no, yes, (Wide)mask);
}

/// Each half by itself, as a matrix of four by four.
WIDE_INLINE void wide_transpose(Wide rows[4]) {
  Wide low[] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
  Wide high[] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
  rows[0] = _mm256_shuffle_ps(low[0], low[1], _MM_SHUFFLE(1, 0, 1, 0));
  rows[1] = _mm256_shuffle_ps(low[0], low[1], _MM_SHUFFLE(3, 2, 3, 2));
  rows[2] = _mm256_shuffle_ps(high[0], high[1], _MM_SHUFFLE(1, 0, 1, 0));
  rows[3] = _mm256_shuffle_ps(high[0], high[1], _MM_SHUFFLE(3, 2, 3, 2));
}

WIDE_INLINE Wide wide_load_row(const void *const *vectors, int row) {
  return _mm256_loadu2_m128(vectors[row + 4], vectors[row]);
}

WIDE_INLINE void wide_store_row(void *const *vectors, int row, Wide value) {
  _mm256_storeu2_m128(vectors[row + 4], vectors[row], value);
}
#else
#define WIDE_FUNCTION static
#define WIDE_INLINE ALWAYS_INLINE

typedef Float4 Wide;
typedef Mask4 WideMask;

#define WIDE_GATHER(list, member)                                                                  \
  ((Wide){(list)[0]->member, (list)[1]->member, (list)[2]->member, (list)[3]->member})

WIDE_INLINE Wide wide(float x) { return f4(x); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return f4_min(a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return f4_max(a, b); }
WIDE_INLINE Wide wide_sqrt(Wide a) { return f4_sqrt(a); }
WIDE_INLINE Wide wide_select(WideMask mask, Wide yes, Wide no) { return f4_select(mask, yes, no); }
WIDE_INLINE void wide_transpose(Wide rows[4]) { f4_transpose(rows); }

WIDE_INLINE Wide wide_load_row(const void *const *vectors, int row) {
  Wide value;
  memcpy(&value, vectors[row], sizeof value);
  return value;
}

WIDE_INLINE void wide_store_row(void *const *vectors, int row, Wide value) {
  memcpy(vectors[row], &value, sizeof value);
}
#endif

/// A vector in each lane.
typedef struct {
  Wide x, y, z;
} Wide3;

WIDE_INLINE Wide3 w3(Wide x, Wide y, Wide z) { return (Wide3){x, y, z}; }
WIDE_INLINE Wide3 w3_zero(void) { return w3(wide(0), wide(0), wide(0)); }
WIDE_INLINE Wide3 w3_add(Wide3 a, Wide3 b) { return w3(a.x + b.x, a.y + b.y, a.z + b.z); }
WIDE_INLINE Wide3 w3_sub(Wide3 a, Wide3 b) { return w3(a.x - b.x, a.y - b.y, a.z - b.z); }
WIDE_INLINE Wide3 w3_scale(Wide3 a, Wide s) { return w3(a.x * s, a.y * s, a.z * s); }
WIDE_INLINE Wide3 w3_along(Wide3 a, Wide3 way, Wide s) { return w3_add(a, w3_scale(way, s)); }
WIDE_INLINE Wide w3_dot(Wide3 a, Wide3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
WIDE_INLINE vec3s w3_get(const Wide3 *a, int lane) {
  return v3(a->x[lane], a->y[lane], a->z[lane]);
}

WIDE_INLINE Wide3 w3_cross(Wide3 a, Wide3 b) {
  return w3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// From four floats for each lane. `fourth` is optional.
WIDE_INLINE Wide3 w3_load(const void *const vectors[WIDE_LANES], Wide *fourth) {
  Wide rows[] = {wide_load_row(vectors, 0), wide_load_row(vectors, 1), wide_load_row(vectors, 2),
                 wide_load_row(vectors, 3)};
  wide_transpose(rows);
  if (fourth) *fourth = rows[3];
  return w3(rows[0], rows[1], rows[2]);
}

/// To four floats for each lane, of which the last becomes zero.
WIDE_INLINE void w3_store(void *const vectors[WIDE_LANES], Wide3 value) {
  Wide rows[] = {value.x, value.y, value.z, wide(0)};
  wide_transpose(rows);
  WIDE_UNROLLED
  for (int row = 0; row < 4; row++) wide_store_row(vectors, row, rows[row]);
}
