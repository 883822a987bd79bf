// NavigationBody3D: moves over the map and slides along its edges, with no physics.
#include "nodes/navigation.h"
#include "nodes/types.h"
#include "scene/spatial.h"

#define POINT_RADIUS 0.005f // metres: enough for an area that stands on the same floor to notice

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_POINT, node->handle);
  body_set_shape(scene->world, node->body, shape_capsule(POINT_RADIUS, 0));
}

static Hash hash_state(Hash hash, const Node *node) {
  const NavigationBody *body = (const NavigationBody *)node;
  return nav_tracker_hash(HASH_FIELD(hash, body->wall_normal), &body->tracker);
}

/// Another island may touch this one at the end of a wall, and a position there would be on both.
static NavPlace clear_of_corner(const NavGraph *graph, NavPlace place, int wall) {
  const NavEdge *edge = &graph->edges.items[wall];
  if (min_d(p2_distance(place.at, edge->at), p2_distance(place.at, edge[1].at)) > graph->tolerance)
    return place;
  return nav_place(graph, place.face,
                   p2_along(place.at, p2_unit(p2_sub(nav_face_middle(graph, place.face), place.at)),
                            2 * graph->tolerance));
}

bool navigation_body_move(Scene *scene, NavigationBody *body, float seconds) {
  Node *node = &body->node;
  NavGraph *graph = navigation_graph(scene, body->layers);
  nav_tracker_update(graph, &body->tracker, navigation_position(node));
  body->wall_normal = v3_all(0);
  NavPlace from = body->tracker.place;
  if (from.face == NAV_NONE) return false;
  NavSlide slide =
      nav_slide(graph, from.face, from.at, p2_along(from.at, p2(body->velocity), seconds));
  for (int i = 0; node->in_tree && i < slide.bend_count; i++)
    body_pass_through(scene->world, node->body,
                      d3_round(p2_lift(slide.bends[i].at, slide.bends[i].y)));
  body->tracker.place = nav_place(graph, slide.face, slide.at);
  body->tracker.position = nav_round(
      graph, slide.wall == NAV_NONE ? body->tracker.place
                                    : clear_of_corner(graph, body->tracker.place, slide.wall));
  spatial_set_global_position(scene, node, body->tracker.position);
  body->velocity.y = 0;
  if (slide.wall == NAV_NONE) return false;
  body->wall_normal = d3_round(p2_lift(nav_wall_normal(graph, slide.wall), 0));
  body->velocity = slide.wedged ? v3_all(0) : v3_slide(body->velocity, body->wall_normal);
  return true;
}

static NavigationBody *self(lua_State *L) {
  return (NavigationBody *)check_self(L, &NAVIGATION_BODY_TYPE);
}

static int move_and_slide(lua_State *L) {
  return push_boolean(L, navigation_body_move(scene_of(L), self(L), sim_seconds(sim_of(L))));
}

static int is_on_wall(lua_State *L) {
  return push_boolean(L, v3_length2(self(L)->wall_normal) > 0);
}

static int get_wall_normal(lua_State *L) { return push_vec3(L, self(L)->wall_normal); }

static const Property PROPERTIES[] = {
    {"velocity", PROPERTY_VECTOR, FIELD(NavigationBody, velocity), .range = {-1e9, 1e9}},
    {"navigation_layers", PROPERTY_LAYERS, FIELD(NavigationBody, layers), .initial = {1}},
    {0},
};

static const PublicFunction METHODS[] = {
    {"move_and_slide", move_and_slide, 1},
    {"is_on_wall", is_on_wall, 1},
    {"get_wall_normal", get_wall_normal, 1},
    {0},
};

const NodeType NAVIGATION_BODY_TYPE = {
    .name = "NavigationBody3D",
    .module = "nav",
    .parent = &COLLISION_OBJECT_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .hash = hash_state,
    .size = sizeof(NavigationBody),
    .create = create,
};
