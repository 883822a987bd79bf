#include "assets/primitives.h"

enum { SIDES = 32, RINGS = 16 };

static Mesh *create_hull_of_corners(bool ramp) {
  vec3s corners[8];
  size_t count = 0;
  for (int i = 0; i < 8; i++)
    if (!ramp || (i & 6) != 6)
      corners[count++] = v3(i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f);
  return mesh_create_hull(corners, count);
}

/// A point of the outline that is spun about Y, and the normal there.
typedef struct {
  float radius, y, normal_out, normal_y;
} Outline;

/// The outline runs from the top down.
static void spin(Mesh *mesh, const Outline *outline, int count) {
  uint32_t first = (uint32_t)mesh->looks.count;
  for (const Outline *at = outline; at < outline + count; at++) {
    for (int side = 0; side < SIDES; side++) {
      float x = (float)maths_sin(2 * PI * side / SIDES);
      float z = (float)maths_cos(2 * PI * side / SIDES);
      VertexLook look = look_plain();
      look.normal = v3(x * at->normal_out, at->normal_y, z * at->normal_out);
      mesh_add_vertex(mesh, v3(x * at->radius, at->y, z * at->radius), look);
    }
  }
  for (int ring = 0; ring + 1 < count; ring++, first += SIDES) {
    for (uint32_t side = 0; side < SIDES; side++) {
      uint32_t a = first + side;
      uint32_t b = first + (side + 1) % SIDES;
      if (outline[ring + 1].radius > 0)
        mesh_add_triangle(mesh, a, a + SIDES, b + SIDES, &MATERIAL_PLAIN);
      if (outline[ring].radius > 0) mesh_add_triangle(mesh, a, b + SIDES, b, &MATERIAL_PLAIN);
    }
  }
}

static Mesh *create_quad(void) {
  Mesh *mesh = memory_new(1, sizeof *mesh);
  for (int corner = 0; corner < 4; corner++) {
    VertexLook look = look_plain();
    look.uv[0] = corner & 1 ? 1 : 0;
    look.uv[1] = corner & 2 ? 1 : 0;
    mesh_add_vertex(mesh, v3(look.uv[0] - 0.5f, 0.5f - look.uv[1], 0), look);
  }
  mesh_add_triangle(mesh, 0, 2, 1, &MATERIAL_PLAIN);
  mesh_add_triangle(mesh, 1, 2, 3, &MATERIAL_PLAIN);
  mesh->has_uvs = true;
  triangle_mesh_finish(&mesh->triangles);
  return mesh;
}

Mesh *primitive_create(Primitive primitive) {
  if (primitive == PRIMITIVE_QUAD) return create_quad();
  if (primitive == PRIMITIVE_BOX || primitive == PRIMITIVE_RAMP)
    return create_hull_of_corners(primitive == PRIMITIVE_RAMP);
  Mesh *mesh = memory_new(1, sizeof *mesh);
  if (primitive == PRIMITIVE_SPHERE || primitive == PRIMITIVE_DOME) {
    Outline outline[RINGS + 1];
    for (int ring = 0; ring <= RINGS; ring++) {
      float out = ring % RINGS ? (float)maths_sin(PI * ring / RINGS) : 0;
      float y = (float)maths_cos(PI * ring / RINGS);
      outline[ring] = (Outline){out / 2, y / 2, out, y};
    }
    spin(mesh, outline, 1 + (primitive == PRIMITIVE_DOME ? RINGS / 2 : RINGS));
  } else {
    spin(mesh, (Outline[]){{0.5f, 0.5f, 1, 0}, {0.5f, -0.5f, 1, 0}}, 2);
  }
  if (primitive == PRIMITIVE_CYLINDER) {
    spin(mesh, (Outline[]){{0, 0.5f, 0, 1}, {0.5f, 0.5f, 0, 1}}, 2);
    spin(mesh, (Outline[]){{0.5f, -0.5f, 0, -1}, {0, -0.5f, 0, -1}}, 2);
    mesh->triangles.convex = true;
    mesh->triangles.is_cylinder = true;
  }
  triangle_mesh_finish(&mesh->triangles);
  return mesh;
}
