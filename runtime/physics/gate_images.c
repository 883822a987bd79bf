// What collides through a pair of gates that are joined.
#include "physics/gates.h"

/// Metres from a gate within which something that sticks out of it may be met.
#define IMAGE_REACH 4.0f

const Gate *gate_of_owner(const World *world, Handle owner) {
  if (!world->gates.items) return NULL;
  FOR_EACH (gate, &world->gates) {
    ASSERT(*gate);
    if (handle_equal((*gate)->owner, owner)) return *gate;
  }
  return NULL;
}

Transform gate_way_through(const Gate *gate, const Gate *exit, float fraction) {
  Transform from = gate_pose_at(gate, fraction);
  Transform to = gate_pose_at(exit, fraction);
  return gate_way_between(&from, &to);
}

Transform gate_way_between(const Transform *gate, const Transform *exit) {
  Basis back = basis_transpose(&gate->basis);
  Basis out = basis_scale(&exit->basis, v3(-1, 1, -1));
  Transform way = {basis_multiply(&out, &back), v3_all(0)};
  way.origin = d3_round(d3_sub(d3(exit->origin), transform_apply_exactly(&way, d3(gate->origin))));
  return way;
}

void gate_cut_near_side(const Gate *gate, float fraction, const Frame *frame, Openings *openings) {
  Transform pose = gate_pose_at(gate, fraction);
  pose.basis = basis_scale(&pose.basis, v3(-1, 1, -1));
  openings->count = 1;
  openings->gates[0] = (Gate){.pose = gate_in_frame(&pose, frame),
                              .half_width = MAX_COORDINATE,
                              .half_height = MAX_COORDINATE};
}

static bool may_see(const Gate *gate, const Body *body, Box region) {
  return gate_faces(gate, body_gate_middle(body)) &&
         box_overlaps(box_grow(gate_bounds(gate), IMAGE_REACH), region);
}

bool gate_shows(const World *world, const Gate *gate, const Body *body, Box region,
                const Body *other) {
  const Gate *exit = gate_exit(world, gate);
  if (!exit || other == body || !body_is_solid(other) || !may_see(gate, body, region)) return false;
  Transform way = gate_way_through(gate, exit, 1);
  if (!box_overlaps(transform_box(&way, region), other->swept_bounds)) return false;
  bool reaches_in = box_overlaps(gate_bounds(gate), box_include(region, body_gate_middle(body)));
  if (other->kind <= BODY_PLATFORM) return reaches_in;
  return gate_faces(exit, body_gate_middle(other)) &&
         (reaches_in || box_overlaps(gate_bounds(exit), other->placed.bounds));
}

void gates_find_images(World *world, const Body *body, Box region, uint64_t mask, TakeImage take,
                       void *context) {
  FOR_EACH (gate, &world->gates) {
    const Gate *exit = may_see(*gate, body, region) ? gate_exit(world, *gate) : NULL;
    if (!exit) continue;
    Transform way = gate_way_through(*gate, exit, 1);
    const BodyList *found = world_search(world, transform_box(&way, region), mask);
    FOR_EACH (other, found)
      if (gate_shows(world, *gate, body, region, *other)) take(context, *gate, *other);
  }
}

Transform gates_way_to(const World *world, vec3s point, const Body *body) {
  Box near = box_grow(body->placed.bounds, 0.05f);
  for (size_t i = 0; i < world->gates.count && !box_contains(near, (Box){point, point}); i++) {
    const Gate *gate = world->gates.items[i];
    const Gate *exit = gate_exit(world, gate);
    if (!exit) continue;
    Transform way = gate_way_through(gate, exit, 1);
    vec3s beyond = transform_apply(&way, point);
    if (box_contains(near, (Box){beyond, beyond})) return way;
  }
  return transform_at(v3_all(0));
}
