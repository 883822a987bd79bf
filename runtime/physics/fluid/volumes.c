#include "physics/fluid/volumes.h"

#include "core/assert.h"
#include "geometry/polytope.h"
#include "physics/character/character.h"

#define LAYER_SEAM 0.01f // metres past the top of one fluid at which the next is looked for

enum { MAX_LAYERS = 8 };

Volume *volume_create(World *world, Handle owner) {
  Volume *volume = arena_alloc(world->arena, sizeof *volume);
  *volume = (Volume){.settings = {.density = -1, .mask = UINT32_MAX, .enabled = true},
                     .owner = owner,
                     .is_boundless = true};
  return volume;
}

static Box bounds_of(const Volume *volume) {
  return volume->is_boundless ? box_around(v3_all(0), v3_all(8 * MAX_COORDINATE))
                              : volume->placed.bounds;
}

static void wake_inside(World *world, const Volume *volume) {
  if (world->rigid_tree.root) ARENA_PUSH(world->arena, &world->wake_regions, bounds_of(volume));
}

static void unlist(World *world, const Volume *volume) {
  size_t kept = 0;
  FOR_EACH (known, &world->volumes) {
    if (*known != volume) world->volumes.items[kept++] = *known;
    else wake_inside(world, volume);
  }
  world->volumes.count = kept;
}

void volume_destroy(World *world, Volume *volume) {
  unlist(world, volume);
  ARENA_FREE(world->arena, &volume->faces);
  arena_free(world->arena, volume, sizeof *volume);
}

/// Unlike its bounds, this does not change as it moves.
static float extent_of(const Volume *volume) {
  const PlacedShape *shape = &volume->placed;
  if (volume->is_boundless) return INFINITY;
  if (!shape->mesh) return v3_distance(shape->ends[0], shape->ends[1]) + 2 * shape->radius;
  return v3_length(basis_apply(&shape->to_world.basis,
                               v3_sub(shape->mesh->bounds.max, shape->mesh->bounds.min)));
}

/// Of two with one priority, the smaller is probably meant to lie in the larger.
static bool outranks(const Volume *a, const Volume *b) {
  if (a->settings.priority != b->settings.priority)
    return a->settings.priority > b->settings.priority;
  float extent = extent_of(a);
  float other = extent_of(b);
  if (extent < 0.999f * other || other < 0.999f * extent) return extent < other;
  return a->owner.index > b->owner.index;
}

static void list_faces(World *world, Volume *volume) {
  const PlacedShape *shape = &volume->placed;
  volume->faces.count = 0;
  if (!shape->mesh) return;
  const Polytope *polytope = triangle_mesh_polytope(shape->mesh);
  FOR_EACH (face, &polytope->faces) {
    vec3s normal = basis_apply_transposed(&shape->to_mesh, face->normal);
    normal = v3_normalize(v3_divide(normal, v3_largest(v3_abs(normal))));
    vec3s on = basis_apply(&shape->to_world.basis,
                           polytope->corners.items[polytope->loops.items[face->first]]);
    ARENA_PUSH(world->arena, &volume->faces, (BoundaryPlane){normal, v3_dot(normal, on)});
  }
}

void volume_place(World *world, Volume *volume, const Shape *shape, const Transform *pose,
                  bool is_in_world) {
  unlist(world, volume);
  volume->pose = transform_without_scale(pose);
  volume->placed = shape_place(shape, pose);
  volume->is_boundless = shape->kind == SHAPE_NONE;
  list_faces(world, volume);
  bool has_room = volume->is_boundless || volume->placed.kind != SHAPE_NONE;
  if (!is_in_world || !volume->settings.enabled || !has_room ||
      !v3_within(pose->origin, MAX_COORDINATE))
    return;
  ARENA_PUSH(world->arena, &world->volumes, volume);
  Volume **list = world->volumes.items;
  for (size_t i = world->volumes.count - 1; i > 0 && outranks(volume, list[i - 1]); i--) {
    list[i] = list[i - 1];
    list[i - 1] = volume;
  }
  wake_inside(world, volume);
}

static BoundaryPlane round_boundary_plane(const PlacedShape *shape, vec3s point) {
  vec3s axis = v3_sub(shape->ends[1], shape->ends[0]);
  vec3s out = v3_sub(point, shape->ends[0]);
  if (v3_length2(axis) > 0)
    out = v3_along(out, axis, -clamp_f(v3_dot(out, axis) / v3_length2(axis), 0, 1));
  return (BoundaryPlane){v3_normalize(out), shape->radius - v3_length(out)};
}

int volume_boundary_planes(const Volume *volume, vec3s point, float reach, BoundaryPlane *planes,
                           int capacity) {
  ASSERT(capacity >= 1);
  if (volume->is_boundless) return 0;
  if (!box_overlaps(volume->placed.bounds, box_around(point, v3_all(reach)))) return -1;
  if (volume->placed.kind == SHAPE_ROUND) {
    planes[0] = round_boundary_plane(&volume->placed, point);
    if (planes[0].depth < -reach) return -1;
    return planes[0].depth < reach ? 1 : 0;
  }
  int count = 0;
  FOR_EACH (face, &volume->faces) { // the least deep are kept, in order
    BoundaryPlane plane = {face->normal,
                           face->depth - v3_dot(face->normal, v3_sub(point, volume->pose.origin))};
    if (plane.depth < -reach) return -1;
    if (plane.depth >= (count == capacity ? planes[count - 1].depth : reach)) continue;
    if (count < capacity) count++;
    int at = count - 1;
    for (; at > 0 && planes[at - 1].depth > plane.depth; at--) planes[at] = planes[at - 1];
    planes[at] = plane;
  }
  return count;
}

/// From 0 outside to 1 past its blend.
static float weight_at(const Volume *volume, vec3s point, uint32_t layer) {
  BoundaryPlane nearest;
  float blend = volume->settings.blend;
  int count = volume->settings.mask & layer
                  ? volume_boundary_planes(volume, point, blend, &nearest, 1)
                  : -1;
  if (count <= 0) return count == 0 ? 1 : 0;
  return nearest.depth > 0 ? nearest.depth / blend : 0;
}

/// Beyond its radius it falls off as it would around a solid of that shape, and so does it within.
static vec3s gravity_of(const Volume *volume, vec3s out) {
  const VolumeSettings *settings = &volume->settings;
  if (settings->gravity_mode == GRAVITY_UNIFORM)
    return basis_apply(&volume->pose.basis, settings->gravity);
  if (settings->gravity_mode == GRAVITY_CYLINDRICAL) out = v3_slide(out, volume->pose.basis.y);
  float strength = settings->gravity_form == GRAVITY_AS_STRENGTH ? -settings->gravity.y
                                                                 : v3_length(settings->gravity);
  if (settings->gravity_radius > 0) {
    float radii = min_f(v3_length(out) / settings->gravity_radius, 1e15f);
    if (radii < 1) strength *= radii;
    else if (settings->gravity_mode == GRAVITY_SPHERICAL) strength *= 1 / (radii * radii);
    else strength *= 1 / radii;
  }
  return v3_scale(v3_normalize(out), -strength);
}

static void add_frame(ForceField *field, const Volume *volume, vec3s out, float weight) {
  vec3s angular_velocity = basis_apply(&volume->pose.basis, volume->settings.spin);
  vec3s carried = v3_add(v3_cross(angular_velocity, v3_cross(angular_velocity, out)),
                         basis_apply(&volume->pose.basis, volume->settings.acceleration));
  field->frame_acceleration = v3_along(field->frame_acceleration, carried, -weight);
  field->frame_angular_velocity = v3_along(field->frame_angular_velocity, angular_velocity, weight);
  field->is_local = true;
}

ForceField volumes_field(const World *world, vec3s point, uint32_t layer) {
  ForceField field = {.is_local = false};
  float left = 1; // for the gravity of those of lower rank
  FOR_EACH (each, &world->volumes) {
    const Volume *volume = *each;
    const VolumeSettings *settings = &volume->settings;
    bool has_frame = v3_length2(settings->spin) + v3_length2(settings->acceleration) > 0;
    bool has_wind = settings->density < 0 && v3_length2(settings->flow) > 0;
    float weight =
        settings->gravity_form || has_frame || has_wind ? weight_at(volume, point, layer) : 0;
    if (weight == 0) continue;
    vec3s out = v3_sub(point, volume->pose.origin);
    if (has_frame) add_frame(&field, volume, out, weight);
    if (has_wind)
      field.wind = v3_along(field.wind, basis_apply(&volume->pose.basis, settings->flow), weight);
    if (!settings->gravity_form) continue;
    field.gravity = v3_along(field.gravity, gravity_of(volume, out), weight * left);
    field.is_local = true;
    if (!settings->gravity_adds) left *= 1 - weight;
  }
  field.gravity = v3_along(field.gravity, world->gravity, left);
  return field;
}

Fluid volumes_fluid(const World *world, vec3s point, uint32_t layer) {
  Fluid fluid = {0};
  float left = 1;
  FOR_EACH (each, &world->volumes) {
    const VolumeSettings *settings = &(*each)->settings;
    float weight = settings->density >= 0 && left > 0 ? weight_at(*each, point, layer) : 0;
    fluid.density += settings->density * weight * left;
    fluid.flow = v3_along(fluid.flow, basis_apply(&(*each)->pose.basis, settings->flow),
                          settings->density * weight * left);
    left *= 1 - weight;
  }
  if (fluid.density > 0) fluid.flow = v3_divide(fluid.flow, fluid.density);
  return fluid;
}

/// How far a point inside is from the surface, that way.
static float exit_distance(const Volume *volume, vec3s point, vec3s direction) {
  if (volume->placed.kind == SHAPE_ROUND) { // as if on a ball, or across a tube
    BoundaryPlane plane = round_boundary_plane(&volume->placed, point);
    float radius = volume->placed.radius;
    float out = radius - plane.depth;
    float along = out * v3_dot(plane.normal, direction);
    return sqrtf(max_f(along * along + plane.depth * (radius + out), 0)) - along;
  }
  float least = 4 * MAX_COORDINATE;
  FOR_EACH (face, &volume->faces) {
    float nearing = v3_dot(face->normal, direction);
    if (nearing > 1e-6f)
      least =
          min_f(least,
                (face->depth - v3_dot(face->normal, v3_sub(point, volume->pose.origin))) / nearing);
  }
  return least;
}

static const Volume *fluid_at(const World *world, vec3s point, uint32_t layer) {
  FOR_EACH (volume, &world->volumes)
    if ((*volume)->settings.density >= 0 && weight_at(*volume, point, layer) > 0) return *volume;
  return NULL;
}

float volumes_pressure(const World *world, vec3s point, uint32_t layer) {
  vec3s up = v3_negate(v3_normalize(field_effective_gravity(volumes_field(world, point, layer))));
  float pressure = 0;
  for (int count = 0; count < MAX_LAYERS && v3_length2(up) > 0; count++) {
    const Volume *volume = fluid_at(world, point, layer);
    if (!volume || volume->is_boundless) break;
    float height = exit_distance(volume, point, up);
    vec3s gravity =
        field_effective_gravity(volumes_field(world, v3_along(point, up, height / 2), layer));
    pressure += volume->settings.density * height * max_f(-v3_dot(gravity, up), 0);
    point = v3_along(point, up, height + LAYER_SEAM);
  }
  return pressure;
}

static void orient(World *world, Body *body) {
  Character *character = body->character;
  ForceField field = volumes_field(world, body_middle(body), body->layer);
  bool follows = field.is_local && character->follows_gravity;
  vec3s up = follows ? v3_negate(field_effective_gravity(field)) : character->saved_up;
  if (follows && v3_length2(character->saved_up) == 0) character->saved_up = character->settings.up;
  if (!follows) character->saved_up = v3_all(0);
  world->has_turned_characters |= follows;
  if (v3_length2(up) < 1e-8f || v3_equal(v3_normalize(up), character->settings.up)) return;
  character->settings.up = v3_normalize(up);
  character_reshape(world, body);
}

void volumes_orient_characters(World *world) {
  if (!world->volumes.count && !world->has_turned_characters) return;
  world->has_turned_characters = false;
  FOR_EACH (slot, &world->bodies.slots) {
    Body *body = slot->item;
    if (body && body->character && body->enabled) orient(world, body);
  }
}
