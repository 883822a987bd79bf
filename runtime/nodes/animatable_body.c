// AnimatableBody3D: a platform that a script moves. It carries and pushes what it meets.
#include "nodes/types.h"

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_PLATFORM, node->handle);
}

/// By its move on this tick, or if it has not moved yet, on the last.
static int get_velocity_at(lua_State *L) {
  const Body *body = check_self(L, &ANIMATABLE_BODY_TYPE)->body;
  Vec3d point = d3(check_point(L, 2, "the point"));
  const World *world = world_of(L);
  bool is_recent = body->moved_in_step && body->moved_in_step >= world->steps;
  if (!is_recent) return push_vec3(L, v3_all(0));
  Vec3d before = transform_carry(&body->pose, &body->tick_start_pose, point);
  return push_vec3(L, d3_round(d3_scale(d3_sub(point, before), sim_of(L)->tick_rate)));
}

const NodeType ANIMATABLE_BODY_TYPE = {
    .name = "AnimatableBody3D",
    .module = "physics",
    .parent = &PHYSICS_BODY_TYPE,
    .methods = (const PublicFunction[]){{"get_velocity_at", get_velocity_at, 2}, {0}},
    .moves_first = true,
    .create = create,
};
