#include "physics/rigid/collide.h"

#include "core/assert.h"

static const PolytopeFace TRIANGLE_FACES[] = {{.first = 0, .count = 3}, {.first = 3, .count = 3}};
static const PolytopeEdge TRIANGLE_EDGES[] = {{0, 1, {0, 1}}, {1, 2, {0, 1}}, {2, 0, {0, 1}}};
static const int TRIANGLE_LOOPS[] = {0, 1, 2, 2, 1, 0};
static const Polytope TRIANGLE = {.faces = {(PolytopeFace *)TRIANGLE_FACES, 2, 0},
                                  .edges = {(PolytopeEdge *)TRIANGLE_EDGES, 3, 0},
                                  .loops = {(int *)TRIANGLE_LOOPS, 6, 0}};

void piece_place(ConvexPiece *piece, const Shape *shape, const Basis *basis, vec3s position) {
  piece->is_triangle = false;
  piece->is_mirrored = false;
  piece->middle = position;
  piece->is_cylinder = shape_is_cylinder(shape, basis);
  if (piece->is_cylinder) {
    piece->cylinder_radius = shape->size.x / 2 * v3_length(basis->x);
    piece->cylinder_ends[0] = v3_along(position, basis->y, -shape->size.y / 2);
    piece->cylinder_ends[1] = v3_along(position, basis->y, shape->size.y / 2);
  }
  if (shape->kind == SHAPE_ROUND) {
    vec3s half = v3_scale(basis->y, (shape->size.y - shape->size.x) / 2);
    piece->polytope = NULL;
    piece->corner_count = shape->size.y > shape->size.x ? 2 : 1;
    piece->corners[0] = v3_sub(position, half);
    piece->corners[1] = v3_add(position, half);
    piece->radius = shape->size.x / 2 * sqrtf(max_f(v3_length2(basis->x), v3_length2(basis->z)));
    return;
  }
  const Polytope *polytope = triangle_mesh_polytope(shape->mesh);
  piece->polytope = polytope;
  Transform pose = {basis_scale(basis, shape->size), position};
  const Basis *m = &pose.basis;
  Basis for_normals = {v3_cross(m->y, m->z), v3_cross(m->z, m->x), v3_cross(m->x, m->y)};
  piece->is_mirrored = v3_dot(m->x, for_normals.x) < 0;
  piece->corner_count = (int)polytope->corners.count;
  ASSERT(piece->corner_count <= MAX_HULL_CORNERS && polytope->faces.count <= MAX_PIECE_FACES);
  piece->radius = 0;
  vec3s sum = v3_all(0);
  for (int i = 0; i < piece->corner_count; i++) {
    piece->corners[i] = transform_apply(&pose, polytope->corners.items[i]);
    sum = v3_add(sum, piece->corners[i]);
  }
  piece->middle = v3_divide(sum, (float)piece->corner_count);
  for (size_t i = 0; i < polytope->faces.count; i++) {
    const PolytopeFace *face = &polytope->faces.items[i];
    vec3s normal = basis_apply(&for_normals, face->normal);
    normal =
        v3_scale(normal, (piece->is_mirrored ? -1.0f : 1.0f) / max_f(v3_length(normal), 1e-30f));
    piece->planes[i] =
        (FacePlane){normal, v3_dot(normal, piece->corners[polytope->loops.items[face->first]])};
  }
}

bool piece_from_triangle(ConvexPiece *piece, const vec3s corners[3]) {
  vec3s normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
  float area = v3_length(normal);
  if (!(area > 1e-10f)) return false;
  piece->polytope = &TRIANGLE;
  piece->corner_count = 3;
  piece->radius = 0;
  piece->is_triangle = true;
  piece->is_cylinder = false;
  piece->is_mirrored = false;
  for (int i = 0; i < 3; i++) piece->corners[i] = corners[i];
  piece->middle = v3_scale(v3_add(v3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
  normal = v3_scale(normal, 1 / area);
  piece->planes[0] = (FacePlane){normal, v3_dot(normal, corners[0])};
  piece->planes[1] = (FacePlane){v3_negate(normal), -piece->planes[0].offset};
  return true;
}

void nearest_on_segments(vec3s p, vec3s p_end, vec3s q, vec3s q_end, float *on_p, float *on_q) {
  vec3s u = v3_sub(p_end, p);
  vec3s v = v3_sub(q_end, q);
  vec3s apart = v3_sub(p, q);
  float uu = v3_dot(u, u);
  float vv = v3_dot(v, v);
  float uv = v3_dot(u, v);
  float along_u = v3_dot(u, apart);
  float along_v = v3_dot(v, apart);
  float skew = uu * vv - uv * uv;
  float fraction = skew > 1e-7f * uu * vv ? clamp_f((uv * along_v - vv * along_u) / skew, 0, 1) : 0;
  *on_q = vv > 0 ? clamp_f((uv * fraction + along_v) / vv, 0, 1) : 0;
  *on_p = uu > 0 ? clamp_f((uv * *on_q - along_u) / uu, 0, 1) : 0;
}

static void bring_forward(ContactPoint *points, int place, int chosen) {
  ContactPoint point = points[chosen];
  points[chosen] = points[place];
  points[place] = point;
}

int contact_points_reduce(ContactPoint *points, int count, vec3s normal) {
  if (count <= MAX_CONTACT_POINTS) return count;
  // The deepest point comes first. Ties go by position, so that a face at rest keeps the same
  // points.
  int chosen = 0;
  float best = -INFINITY;
  vec3s aside = v3_perpendicular(normal);
  for (int i = 0; i < count; i++) {
    float score = 0.002f * v3_dot(points[i].position, aside) - points[i].separation;
    if (score > best) {
      best = score;
      chosen = i;
    }
  }
  bring_forward(points, 0, chosen);
  for (int place = 1; place < MAX_CONTACT_POINTS; place++) {
    vec3s across = v3_cross(normal, v3_sub(points[1].position, points[0].position));
    best = -INFINITY;
    chosen = place;
    for (int i = place; i < count; i++) {
      vec3s way = v3_sub(points[i].position, points[0].position);
      // The second point is the furthest from the first; the last two, to each side of that line.
      float score;
      if (place == 1) score = v3_length(way);
      else if (place == 2) score = v3_dot(way, across);
      else score = -v3_dot(way, across);
      score /= 1 + 20 * max_f(points[i].separation - points[0].separation, 0);
      if (score > best) {
        best = score;
        chosen = i;
      }
    }
    bring_forward(points, place, chosen);
  }
  return MAX_CONTACT_POINTS;
}

static ContactQuery flipped_query(const ContactQuery *query) {
  return (ContactQuery){.motion = v3_negate(query->motion),
                        .support_normal = v3_negate(query->support_normal),
                        .speculative_distance = query->speculative_distance,
                        .overlap_tolerance = query->overlap_tolerance};
}

/// Makes it the other piece's.
static void flip_patch(ContactPatch *patch) {
  for (int i = 0; i < patch->count; i++)
    patch->points[i].position =
        v3_along(patch->points[i].position, patch->normal, -patch->points[i].separation);
  patch->normal = v3_negate(patch->normal);
}

static bool collide_as_given(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                             ContactPatch *patch) {
  if (a->polytope && b->polytope) return collide_polytopes(a, b, query, patch);
  if (!a->polytope && !b->polytope) return collide_capsules(a, b, query, patch);
  if (b->polytope) return collide_capsule_polytope(a, b, query, patch);
  ContactQuery flipped = flipped_query(query);
  if (!collide_capsule_polytope(b, a, &flipped, patch)) return false;
  flip_patch(patch);
  return true;
}

bool collide_pieces(const ConvexPiece *a, const ConvexPiece *b, const ContactQuery *query,
                    ContactPatch *patch) {
  ASSERT(query->speculative_distance >= 0 && query->overlap_tolerance >= 0);
  patch->count = 0;
  if (!collide_as_given(a, b, query, patch)) return false;
  bool first_rolls = a->is_cylinder && collide_cylinder(a, b, query, patch);
  if (b->is_cylinder && !first_rolls) {
    ContactQuery flipped = flipped_query(query);
    flip_patch(patch);
    collide_cylinder(b, a, &flipped, patch);
    flip_patch(patch);
  }
  return patch->count > 0;
}
