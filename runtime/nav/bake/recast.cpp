#include "nav/bake/recast.h"

#include <recastnavigation/Recast.h>

#include <cstdio>
#include <memory>
#include <vector>

namespace {

constexpr int MAX_CORNERS = 6;
constexpr int MERGED_BELOW = 20 * 20; // cells
constexpr float OUTLINE_ERROR = 1.3f; // cells
constexpr float LONGEST_WALL = 40;    // cells
constexpr float DETAIL_SPACING = 6;   // cells

class Log : public rcContext {
public:
  Log(char *text, size_t size) : text_(text), size_(size) {}

protected:
  void doLog(const rcLogCategory kind, const char *message, const int length) override {
    if (kind == RC_LOG_ERROR) snprintf(text_, size_, "%.*s", length, message);
  }

private:
  char *text_;
  size_t size_;
};

// As rcMarkWalkableTriangles, whose cosine would be the C library's.
std::vector<unsigned char> mark_walkable(const RecastJob &job) {
  std::vector<unsigned char> areas(job.triangle_count);
  for (size_t i = 0; i < areas.size(); i++) {
    float sides[2][3];
    float normal[3];
    for (size_t side = 0; side < 2; side++)
      rcVsub(sides[side], &job.vertices[size_t{3} * job.indices[3 * i + 1 + side]],
             &job.vertices[size_t{3} * job.indices[3 * i]]);
    rcVcross(normal, sides[0], sides[1]);
    rcVnormalize(normal);
    if (normal[1] > job.least_normal_y) areas[i] = RC_WALKABLE_AREA;
  }
  return areas;
}

bool find_open_space(Log &log, const RecastJob &job, rcCompactHeightfield &open) {
  int width = 0;
  int depth = 0;
  rcCalcGridSize(job.low, job.high, job.cell_size, &width, &depth);
  const std::vector<unsigned char> areas = mark_walkable(job);
  rcHeightfield solid;
  if (!rcCreateHeightfield(&log, solid, rcMax(width, 1), rcMax(depth, 1), job.low, job.high,
                           job.cell_size, job.cell_height) ||
      !rcRasterizeTriangles(&log, job.vertices, job.vertex_count, job.indices, areas.data(),
                            job.triangle_count, solid, job.climb))
    return false;
  rcFilterLowHangingWalkableObstacles(&log, job.climb, solid);
  rcFilterLedgeSpans(&log, job.height, job.ledge, solid);
  rcFilterWalkableLowHeightSpans(&log, job.height, solid);
  return rcBuildCompactHeightfield(&log, job.height, job.climb, solid, open) &&
         rcErodeWalkableArea(&log, job.radius, open);
}

void hand_over(const RecastJob &job, const rcPolyMesh &mesh, const rcPolyMeshDetail &detail) {
  std::vector<float> triangles;
  for (size_t face = 0; face < static_cast<size_t>(detail.nmeshes); face++) {
    const unsigned short *ring = &mesh.polys[face * 2 * MAX_CORNERS];
    const unsigned *range = &detail.meshes[face * 4];
    float corners[3 * MAX_CORNERS];
    size_t count = 0;
    for (; count < MAX_CORNERS && ring[count] != RC_MESH_NULL_IDX; count++) {
      const unsigned short *cell = &mesh.verts[size_t{3} * ring[count]];
      for (size_t axis = 0; axis < 3; axis++)
        corners[3 * count + axis] =
            mesh.bmin[axis] + static_cast<float>(cell[axis]) * (axis == 1 ? mesh.ch : mesh.cs);
    }
    triangles.clear();
    for (size_t triangle = range[2]; triangle < range[2] + range[3]; triangle++) {
      for (size_t i = 0; i < 3; i++) {
        const float *at = &detail.verts[size_t{3} * (range[0] + detail.tris[4 * triangle + i])];
        triangles.insert(triangles.end(), at, at + 3);
      }
    }
    job.take_face(job.context, corners, count, triangles.data(), triangles.size() / 3);
  }
}

} // namespace

bool recast_run(const RecastJob *job, char *problem, size_t problem_size) {
  Log log(problem, problem_size);
  snprintf(problem, problem_size, "out of memory");
  rcCompactHeightfield open;
  rcContourSet outlines;
  rcPolyMesh mesh;
  const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(
      rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  if (!detail || !find_open_space(log, *job, open)) return false;
  if (open.spanCount == 0) return true;
  if (!rcBuildDistanceField(&log, open) ||
      !rcBuildRegions(&log, open, 0, job->smallest_island, MERGED_BELOW) ||
      !rcBuildContours(&log, open, OUTLINE_ERROR, static_cast<int>(LONGEST_WALL), outlines))
    return false;
  if (outlines.nconts == 0) return true;
  if (!rcBuildPolyMesh(&log, outlines, MAX_CORNERS, mesh) ||
      !rcBuildPolyMeshDetail(&log, mesh, open, DETAIL_SPACING * job->cell_size, job->cell_height,
                             *detail))
    return false;
  hand_over(*job, mesh, *detail);
  return true;
}
