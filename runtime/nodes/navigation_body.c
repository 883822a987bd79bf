// NavigationBody3D: moves over the map and slides along its edges, with no physics.
#include "nodes/navigation.h"
#include "nodes/types.h"
#include "scene/spatial.h"

#define POINT_RADIUS 0.005f // metres: enough for an area that stands on the same floor to notice
#define STOREY 1.0          // metres of height beyond which two do not meet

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

static void resize(Scene *scene, Node *node) {
  body_set_shape(scene->world, node->body,
                 shape_capsule(max_f(((NavigationBody *)node)->radius, POINT_RADIUS), 0));
}

/// The first that a motion would run into, and the fraction of it that is free.
static double find_blocker(Scene *scene, const NavigationBody *body, NavPlace from, Point motion,
                           Point *normal) {
  const Body *own = body->node.body;
  Box near = box_near(p2_lift(from.at, from.y), body->radius + p2_length(motion) + STOREY);
  const BodyList *found = world_search(scene->world, near, LAYER_OF_KIND(BODY_POINT));
  double first = 1;
  FOR_EACH (other, found) {
    float radius = ((const NavigationBody *)scene_node(scene, (*other)->owner))->radius;
    Point apart = p2_sub(from.at, p2((*other)->pose.origin));
    double closing = -p2_dot(apart, motion);
    if (*other == own || radius == 0 || !(own->mask & (*other)->layer) || closing <= 1e-9 ||
        fabs((*other)->pose.origin.y - from.y) > STOREY || bodies_pass_through(own, *other))
      continue;
    double reach = radius + body->radius;
    double room =
        closing * closing - p2_dot(motion, motion) * (p2_dot(apart, apart) - reach * reach);
    double fraction = room > 0 ? max_d((closing - sqrt(room)) / p2_dot(motion, motion), 0) : 1;
    if (fraction >= first) continue;
    first = fraction;
    *normal = p2_unit(p2_along(apart, motion, fraction));
  }
  return first;
}

/// Slides round one other body, and stops short of any that the walls would then turn it into.
static NavSlide slide_among_others(Scene *scene, NavigationBody *body, NavGraph *graph,
                                   Point motion) {
  NavPlace from = body->tracker.place;
  Point normal = {0, 0};
  double fraction = body->radius > 0 ? find_blocker(scene, body, from, motion, &normal) : 1;
  motion = p2_along(motion, normal, -p2_dot(motion, normal) * (1 - fraction));
  body->wall_normal = d3_round(p2_lift(normal, 0));
  NavSlide slide = nav_slide(graph, from.face, from.at, p2_add(from.at, motion));
  if (body->radius == 0) return slide;
  Point end = p2_sub(slide.at, from.at);
  Point other_normal = normal;
  fraction = find_blocker(scene, body, from, end, &other_normal);
  bool only_grazes = slide.wall == NAV_NONE && p2_dot(other_normal, normal) > 0.9;
  return fraction == 1 || only_grazes
             ? slide
             : nav_slide(graph, from.face, from.at, p2_along(from.at, end, fraction));
}

bool navigation_body_move(Scene *scene, NavigationBody *body, float seconds) {
  Node *node = &body->node;
  NavGraph *graph = navigation_graph(scene, body->layers);
  nav_tracker_update(graph, &body->tracker, navigation_position(node));
  body->wall_normal = v3_all(0);
  NavPlace from = body->tracker.place;
  if (from.face == NAV_NONE) return false;
  NavSlide slide = slide_among_others(scene, body, graph, p2_scale(p2(body->velocity), seconds));
  for (int i = 0; node->in_tree && i < slide.bend_count; i++)
    body_pass_through(scene->world, node->body,
                      d3_round(p2_lift(slide.bends[i].at, slide.bends[i].y)));
  body->tracker.place = nav_place(graph, slide.face, slide.at);
  body->tracker.position = nav_round(
      graph, slide.wall == NAV_NONE ? body->tracker.place
                                    : clear_of_corner(graph, body->tracker.place, slide.wall));
  spatial_set_global_position(scene, node, body->tracker.position);
  body->velocity.y = 0;
  body->velocity = v3_slide(body->velocity, body->wall_normal);
  if (slide.wall == NAV_NONE) return v3_length2(body->wall_normal) > 0;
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
    {"radius", PROPERTY_NUMBER, FIELD(NavigationBody, radius), .range = {0, 1e3},
     .changed = resize},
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
