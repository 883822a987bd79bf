#include "camera/gate_steering.h"

#define WIDEST_BEND 0.8f // radians, at which the camera has been drawn right up to the gate

bool gate_steer(const Gate *gate, const Arm *arm, Steering *steering) {
  vec3s pivot = basis_apply_transposed(&gate->pose.basis, v3_sub(arm->pivot, gate->pose.origin));
  vec3s wanted = basis_apply_transposed(&gate->pose.basis, arm->direction);
  if (!(pivot.z > 0)) return false;
  vec3s crossing = v3_along(pivot, wanted, pivot.z / max_f(-wanted.z, 1e-3f));
  float inset = max_f(arm->radius, arm->min_radius) * min_f(pivot.z, 1) + 1e-3f;
  float across = max_f(gate->half_width - inset, 0);
  float up = max_f(gate->half_height - inset, 0);
  crossing = v3(clamp_f(crossing.x, -across, across), clamp_f(crossing.y, -up, up), 0);
  vec3s way = v3_normalize(v3_sub(crossing, pivot));
  float bend = (float)maths_atan2(v3_length(v3_cross(way, wanted)), v3_dot(way, wanted));
  steering->direction = basis_apply(&gate->pose.basis, way);
  steering->distance = v3_distance(crossing, pivot);
  float beyond = (arm->length - steering->distance) * max_f(1 - bend / WIDEST_BEND, 0);
  steering->length = min_f(steering->distance + beyond, arm->length);
  return true;
}

/// Wide enough that the sphere does not touch the rim.
static Gate widened(const Gate *gate, const Arm *arm) {
  Gate wide = *gate;
  wide.half_width += 2 * max_f(arm->radius, arm->min_radius);
  wide.half_height += 2 * max_f(arm->radius, arm->min_radius);
  return wide;
}

ArmResult gate_cast_arm(const Gate *gate, const Steering *steering, Arm arm, ArmObstacles obstacles,
                        Nearby *scratch) {
  const Gate *exit = gate_exit(obstacles.world, gate);
  float length = min_f(arm.length, steering->length);
  Gate opening = widened(gate, &arm);
  obstacles.opening = &opening;
  arm.direction = steering->direction;
  arm.length = min_f(length, steering->distance);
  ArmResult near = spring_arm_cast(&arm, &obstacles, scratch);
  if (near.length < arm.length || length <= steering->distance) return near;
  Transform way = gate_way_through(gate, exit, 1);
  opening = widened(exit, &arm);
  arm.pivot =
      transform_apply(&way, v3_along(v3_add(arm.pivot, near.shift), arm.direction, arm.length));
  arm.direction = basis_apply(&way.basis, arm.direction);
  arm.length = length - steering->distance;
  near.length += spring_arm_cast(&arm, &obstacles, scratch).length;
  return near;
}
