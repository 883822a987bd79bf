// NavigationObstacle3D: a disc that agents keep clear of.
#include "nodes/navigation.h"
#include "nodes/types.h"

typedef struct {
  Node node;
  float radius, height;
  vec3s previous_position; ///< on the last tick
  uint32_t layers;
  bool enabled;
} Obstacle;

static Hash hash_state(Hash hash, const Node *node) {
  return HASH_FIELD(hash, ((const Obstacle *)node)->previous_position);
}

void navigation_obstacle_add(Scene *scene, Node *node, float seconds) {
  Obstacle *obstacle = (Obstacle *)node;
  vec3s position = navigation_position(node);
  Point moved = p2_sub(p2(position), p2(obstacle->previous_position));
  if (node->teleported_tick >= scene->tick - 1) moved = (Point){0, 0};
  obstacle->previous_position = position;
  if (!obstacle->enabled) return;
  Disc disc = {.at = p2(position),
               .velocity = p2_scale(moved, 1 / seconds),
               .y = position.y,
               .radius = obstacle->radius,
               .height = obstacle->height,
               .layers = obstacle->layers};
  ARRAY_PUSH(&scene->nav->crowd.discs, disc);
}

static const Property PROPERTIES[] = {
    {"radius", PROPERTY_NUMBER, FIELD(Obstacle, radius), .range = {0, 1e4}, .initial = {0.5}},
    {"height", PROPERTY_NUMBER, FIELD(Obstacle, height), .range = {0, MAX_COORDINATE},
     .initial = {1.8}},
    {"avoidance_enabled", PROPERTY_BOOLEAN, FIELD(Obstacle, enabled), .initial = {true}},
    {"avoidance_layers", PROPERTY_LAYERS, FIELD(Obstacle, layers), .initial = {1}},
    {0},
};

const NodeType NAVIGATION_OBSTACLE_TYPE = {
    .name = "NavigationObstacle3D",
    .module = "nav",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .hash = hash_state,
    .size = sizeof(Obstacle),
    .list = &NAVIGATION_AGENT_TYPE,
};
