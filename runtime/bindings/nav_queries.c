// The questions that a NavigationMesh3D and the NavigationServer3D both answer.
#include "bindings/nav.h"

#include "nav/mesh/locate.h"

#include <string.h>

enum { MAX_DRAWN_LINES = 200000 };

// With no tolerance given, a point is on the mesh if it is this near to being right over it.
#define USUAL_SIDEWAYS 1e-3 // metres
#define USUAL_HEIGHT 0.25   // metres

#define DRAWN_LIFT 0.03 // metres

/// The upvalue is the server, or false for a mesh. The server may be called with '.' or ':'; either
/// way its own arguments start at 2 afterwards.
static void take_self(lua_State *L) {

  if (!lua_toboolean(L, lua_upvalueindex(2))) {
    check_self_navmesh(L);
  } else if (!lua_rawequal(L, 1, lua_upvalueindex(2))) {
    lua_pushnil(L);
    lua_insert(L, 1);
  }
}

/// Call after reading the other arguments. The server takes its layers from one more.
static NavGraph *graph_of(lua_State *L, int layers) {
  if (value_tag(L, 1) == TAG_NAVMESH) {
    Scene *scene = scene_of(L);
    NavGraph *graph = nav_store_mesh_graph(scene->nav, check_self_navmesh(L));
    nav_store_warn(scene->nav, graph, &scene->nav_warned);
    return graph;
  }
  return navigation_graph(
      scene_of(L), lua_isnoneornil(L, layers) ? 1 : check_layers(L, layers, "navigation_layers"));
}

static double optional_distance(lua_State *L, int index, const char *what) {
  return lua_isnoneornil(L, index) ? INFINITY : check_number(L, index, what, 0, INFINITY);
}

static int push_place(lua_State *L, const NavGraph *graph, NavPlace place) {
  return place.face == NAV_NONE ? push_nil(L) : push_vec3(L, nav_round(graph, place));
}

static int find_path(lua_State *L) {
  take_self(L);
  vec3s from = check_point(L, 2, "from");
  vec3s to = check_point(L, 3, "to");
  double reach = optional_distance(L, 4, "max_distance");
  NavGraph *graph = graph_of(L, 5);
  NavPath *path = &scene_of(L)->nav->path;
  if (nav_path_find(graph, nav_locate(graph, d3(from), reach, NULL),
                    nav_locate(graph, d3(to), reach, NULL), path))
    nav_path_lift_ends(path, from.y, to.y);
  lua_createtable(L, (int)path->waypoints.count, 0);
  for (size_t i = 0; i < path->waypoints.count; i++) {
    push_vec3(L, path->waypoints.items[i].at);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int get_closest_point(lua_State *L) {
  take_self(L);
  vec3s point = check_point(L, 2, "the point");
  double reach = optional_distance(L, 3, "max_distance");
  const NavGraph *graph = graph_of(L, 4);
  return push_place(L, graph, nav_closest(graph, d3(point), reach));
}

static int is_point_on_mesh(lua_State *L) {
  take_self(L);
  vec3s point = check_point(L, 2, "the point");
  double tolerance = optional_distance(L, 3, "the tolerance");
  const NavGraph *graph = graph_of(L, 4);
  if (!lua_isnoneornil(L, 3))
    return push_boolean(L, nav_closest(graph, d3(point), tolerance).face != NAV_NONE);
  NavPlace place = nav_locate(graph, d3(point), USUAL_SIDEWAYS, NULL);
  return push_boolean(L, place.face != NAV_NONE && fabs(place.y - point.y) <= USUAL_HEIGHT);
}

static int sample_position(lua_State *L) {
  take_self(L);
  vec3s centre = check_point(L, 2, "the center");
  double radius = min_d(optional_distance(L, 3, "the radius"), 4 * MAX_COORDINATE);
  int attempts = lua_isnoneornil(L, 4) ? 30 : (int)check_integer(L, 4, "max_attempts", 0, 1000000);
  const NavGraph *graph = graph_of(L, 5);
  return push_place(L, graph,
                    nav_sample(graph, d3(centre), radius, attempts, &sim_of(L)->vm->random));
}

static int push_hit(lua_State *L, vec3s position, Point normal, double fraction) {
  lua_createtable(L, 0, 3);
  set_field(L, "position", push_vec3(L, position));
  set_field(L, "normal", push_vec3(L, v3_add(d3_round(p2_lift(normal, 0)), v3_all(0))));
  set_field(L, "fraction", push_number(L, fraction));
  return 1;
}

static int raycast(lua_State *L) {
  take_self(L);
  vec3s from = check_point(L, 2, "from");
  vec3s to = check_point(L, 3, "to");
  NavGraph *graph = graph_of(L, 4);
  NavPlace start = nav_locate(graph, d3(from), INFINITY, NULL);
  if (start.face != NAV_NONE && p2_distance(start.at, p2(from)) > USUAL_SIDEWAYS + graph->tolerance)
    return push_hit(L, nav_round(graph, start), p2_unit(p2_sub(start.at, p2(from))), 0);
  Point back = p2_unit(p2_sub(p2(from), p2(to)));
  if (start.face == NAV_NONE) return push_hit(L, from, back, 0);
  NavTrace trace = nav_trace(graph, start.face, start.at, nav_target(p2(to)));
  if (trace.arrived) return push_nil(L);
  return push_hit(L, nav_round(graph, nav_place(graph, trace.face, trace.at)),
                  trace.wall == NAV_NONE ? back : nav_wall_normal(graph, trace.wall),
                  trace.fraction);
}

static int get_area(lua_State *L) {
  take_self(L);
  const NavGraph *graph = graph_of(L, 2);
  double area = 0;
  for (int face = 0; face < (int)graph->faces.count; face++) area += nav_face_area(graph, face);
  return push_number(L, area);
}

static vec3s vertex_of(const NavGraph *graph, const NavEdge *edge, double lift) {
  return d3_round(p2_lift(edge->at, nav_height(graph, edge->face, edge->at) + lift));
}

static int get_polygons(lua_State *L) {
  take_self(L);
  const NavGraph *graph = graph_of(L, 2);
  lua_createtable(L, (int)graph->faces.count, 0);
  FOR_EACH (face, &graph->faces) {
    if (!face->count) continue;
    lua_createtable(L, face->count, 0);
    for (int i = face->count; i-- > 0;) // anticlockwise from above
      append(L, push_vec3(L, vertex_of(graph, &graph->edges.items[face->first + i], 0)));
    append(L, 1);
  }
  return 1;
}

static int get_outline(lua_State *L) {
  take_self(L);
  const NavGraph *graph = graph_of(L, 2);
  lua_settop(L, 1);
  bool *done = memset(push_scratch(L, graph->edges.count, sizeof *done), 0, graph->edges.count);
  lua_newtable(L);
  FOR_EACH (face, &graph->faces) {
    for (int first = face->first; first < face->first + face->count; first++) {
      if (done[first] || graph->edges.items[first].twin != NAV_NONE) continue;
      lua_newtable(L);
      for (int wall = first; !done[wall]; wall = nav_wall_before(graph, wall)) {
        done[wall] = true;
        append(L, push_vec3(L, vertex_of(graph, &graph->edges.items[wall], 0)));
      }
      append(L, 1);
    }
  }
  return 1;
}

int navmesh_list_walls(lua_State *L) {
  watch_allow_loading(vm_of(L)->watch);
  const NavGraph *graph = nav_store_mesh_graph(scene_of(L)->nav, check_self_navmesh(L));
  lua_newtable(L);
  FOR_EACH (face, &graph->faces) {
    for (const NavEdge *edge = &graph->edges.items[face->first];
         edge < &graph->edges.items[face->first + face->count]; edge++) {
      if (edge->twin != NAV_NONE) continue;
      lua_createtable(L, 0, 3);
      set_field(L, "from", push_vec3(L, vertex_of(graph, edge, 0)));
      set_field(L, "to", push_vec3(L, vertex_of(graph, edge + 1, 0)));
      set_field(L, "island", push_integer(L, face->island));
      append(L, 1);
    }
  }
  return 1;
}

int navmesh_find_island(lua_State *L) {
  vec3s point = check_point(L, 2, "the point");
  double reach = optional_distance(L, 3, "max_distance");
  const NavGraph *graph = nav_store_mesh_graph(scene_of(L)->nav, check_self_navmesh(L));
  NavPlace place = nav_closest(graph, d3(point), reach);
  if (place.face == NAV_NONE) return 0;
  push_integer(L, graph->faces.items[place.face].island);
  return 1 + push_place(L, graph, place);
}

static int get_problems(lua_State *L) {
  take_self(L);
  const NavGraph *graph = graph_of(L, 2);
  lua_newtable(L);
  for (const char *line = text_string(&graph->ground->problems); *line;
       line = strchr(line, '\n') + 1) {
    lua_pushlstring(L, line, strcspn(line, "\n"));
    append(L, 1);
  }
  return 1;
}

static int draw(lua_State *L) {
  static const Color WALL = {0, 225, 255, 255};
  static const Color SEAM = {0, 150, 220, 110};
  static const Color LINK = {255, 170, 0, 255};
  take_self(L);
  const NavGraph *graph = graph_of(L, 2);
  Overlay *overlay = &sim_of(L)->outputs->overlay;
  FOR_EACH (face, &graph->faces) {
    for (int i = face->first;
         i < face->first + face->count && overlay->lines.count < MAX_DRAWN_LINES; i++) {
      const NavEdge *edge = &graph->edges.items[i];
      if (edge->twin > i) continue;
      int pieces = graph->heights.patches.items[face->patch].count == 1 ? 1 : 8;
      vec3s from = vertex_of(graph, edge, DRAWN_LIFT);
      for (int piece = 1; piece <= pieces; piece++) {
        NavEdge along = {p2_lerp(edge->at, edge[1].at, (double)piece / pieces), .face = edge->face};
        vec3s to = vertex_of(graph, &along, DRAWN_LIFT);
        ARRAY_PUSH(&overlay->lines, (DebugLine){from, to, edge->twin == NAV_NONE ? WALL : SEAM});
        from = to;
      }
    }
  }
  for (size_t i = 0; i < graph->links.count && overlay->lines.count < MAX_DRAWN_LINES; i++) {
    const NavCorner *ends = &graph->corners.items[(size_t)graph->first_link_end + 2 * i];
    NavEdge from = {ends[0].at, .face = ends[0].face};
    NavEdge to = {ends[1].at, .face = ends[1].face};
    ARRAY_PUSH(&overlay->lines, (DebugLine){vertex_of(graph, &from, DRAWN_LIFT),
                                            vertex_of(graph, &to, DRAWN_LIFT), LINK});
  }
  return 0;
}

static const PublicFunction QUERIES[] = {{"find_path", find_path, 5},
                                         {"get_closest_point", get_closest_point, 4},
                                         {"is_point_on_mesh", is_point_on_mesh, 4},
                                         {"sample_position", sample_position, 5},
                                         {"raycast", raycast, 4},
                                         {"get_area", get_area, 2},
                                         {"get_polygons", get_polygons, 2},
                                         {"get_outline", get_outline, 2},
                                         {"get_problems", get_problems, 2},
                                         {"draw", draw, 2},
                                         {0}};

void set_nav_queries(lua_State *L) {
  lua_pushboolean(L, false);
  vm_set_public_closures(L, QUERIES);
}

void open_nav_server(lua_State *L) {
  lua_newtable(L);
  lua_pushvalue(L, -1);
  vm_set_public_closures(L, QUERIES);
  lua_setfield(L, -2, "NavigationServer3D");
}
