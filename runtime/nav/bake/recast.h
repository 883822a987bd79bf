// The C face of Recast, which finds the walkable surface of a level by way of voxels.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Lengths are in cells unless they say otherwise. The caller has checked every range.
typedef struct {
  const float *vertices;
  const int *indices;
  int vertex_count, triangle_count;
  float low[3], high[3];        ///< metres
  float cell_size, cell_height; ///< metres
  float least_normal_y;         ///< of a floor
  int height, radius, climb;
  int smallest_island; ///< in area
  int ledge;           ///< the most that a cell's neighbours may differ in height

  /// Gets each convex polygon, with the corners of its triangles of detail, as x, y and z.
  void (*take_face)(void *context, const float *corners, size_t count, const float *detail,
                    size_t detail_count);
  void *context;
} RecastJob;

/// On failure, `problem` has Recast's own words.
bool recast_run(const RecastJob *job, char *problem, size_t problem_size);

#ifdef __cplusplus
}
#endif
