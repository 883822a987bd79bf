#include "camera/spring_arm.h"

#include "geometry/planes.h"

#define CLEARANCE 1e-3f // metres added to the least radius, to cover a sweep's slop
enum { MAX_CONTACTS = 16 };

static void add_boundary(const ArmObstacles *obstacles, vec3s pivot, Box region, Nearby *nearby) {
  for (size_t i = 0; i < obstacles->boundary_count; i++) {
    vec3s a = v3_sub(obstacles->boundary[i], pivot);
    vec3s b = v3_sub(obstacles->boundary[(i + 1) % obstacles->boundary_count], pivot);
    a.y = region.min.y;
    b.y = region.min.y;
    if (!box_overlaps(box_between(a, b), region)) continue;
    vec3s over_a = v3(a.x, region.max.y, a.z);
    vec3s over_b = v3(b.x, region.max.y, b.z);
    nearby_add_triangle(nearby, a, b, over_b);
    nearby_add_triangle(nearby, a, over_b, over_a);
  }
}

static void gather(const Arm *arm, const ArmObstacles *obstacles, Nearby *nearby) {
  Frame frame = {.axes = basis_identity(), .origin = d3(arm->pivot), .is_world_aligned = true};
  // Room for the sphere, and for the shift that frees it.
  Box region =
      box_grow(box_between(v3_all(0), v3_scale(arm->direction, arm->length)), 3 * nearby->radius);
  nearby_clear(nearby);
  if (obstacles->world) {
    Box bounds = box_shift(region, arm->pivot);
    const BodyList *found = obstacles->is_read_only
                                ? world_peek(obstacles->world, bounds, obstacles->filter.mask)
                                : world_search(obstacles->world, bounds, obstacles->filter.mask);
    Openings openings;
    openings.count = obstacles->opening != NULL;
    if (obstacles->opening) {
      openings.gates[0] = *obstacles->opening;
      openings.gates[0].pose = gate_in_frame(&obstacles->opening->pose, &frame);
    }
    FOR_EACH (body, found) {
      if (!query_accepts(&obstacles->filter, *body)) continue;
      size_t first = nearby->count;
      nearby_add(nearby, &frame, region, &(*body)->placed, 0);
      if (openings.count && body_is_cut_by_gates(*body))
        openings_cut_nearby(nearby, first, &openings, 0);
    }
  }
  if (obstacles->ground) nearby_add(nearby, &frame, region, obstacles->ground, 0);
  add_boundary(obstacles, arm->pivot, region, nearby);
  nearby_finish(nearby);
}

/// The least shift that frees the sphere. Each contact's plane parts the pivot from its triangle,
/// so no shift that they all allow goes through one.
static bool find_room(const Nearby *nearby, vec3s *shift) {
  for (int round = 0; round < 8; round++) {
    Contact contacts[MAX_CONTACTS];
    if (!nearby_contacts(nearby, *shift, -NEARBY_SLOP, contacts, 1)) return true;
    int count = nearby_contacts(nearby, *shift, 0, contacts, MAX_CONTACTS);
    Plane planes[MAX_CONTACTS];
    for (int i = 0; i < count; i++) planes[i] = (Plane){contacts[i].normal, -contacts[i].gap};
    vec3s push = v3_all(0);
    if (!planes_solve(&push, planes, count) || v3_length(v3_add(*shift, push)) > 2 * nearby->radius)
      return false;
    float fraction;
    nearby_sweep(nearby, *shift, push, &fraction, contacts);
    *shift = v3_along(*shift, push, fraction);
  }
  return false;
}

ArmResult spring_arm_cast(const Arm *arm, const ArmObstacles *obstacles, Nearby *scratch) {
  float least = arm->min_radius + CLEARANCE;
  scratch->radius = max_f(arm->radius, least);
  scratch->base = 0;
  scratch->segment = 0;
  gather(arm, obstacles, scratch);
  ArmResult reach = {v3_all(0), arm->length};
  while (!find_room(scratch, &reach.shift)) {
    if (!(scratch->radius > least)) break;
    scratch->radius = max_f(scratch->radius * 0.7f, least);
    reach.shift = v3_all(0);
  }
  float fraction;
  Contact contact;
  if (nearby_sweep(scratch, reach.shift, v3_scale(arm->direction, arm->length), &fraction,
                   &contact))
    reach.length = max_f(fraction * arm->length - arm->margin, 0);
  return reach;
}

float spring_arm_ease(float length, float free_length, float rate, float seconds) {
  if (free_length - length < 1e-4f || rate <= 0) return free_length;
  return free_length + (length - free_length) * (float)maths_exp(-(double)rate * seconds);
}
