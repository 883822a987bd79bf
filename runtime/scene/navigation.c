#include "scene/navigation.h"

#include "scene/spatial.h"

enum { MAX_MAPS = 32 };

#define POINT_RADIUS 0.005f // metres: enough for an area that stands on the same floor to notice

void navigation_create(Scene *scene, Node *node) {
  if (node->kind == NODE_NAV_REGION || node->kind == NODE_NAV_LINK)
    node->roles = 1u << ROLE_NAV_MAP;
  if (node->kind == NODE_NAV_AGENT || node->kind == NODE_NAV_OBSTACLE)
    node->roles = 1u << ROLE_NAV_CROWD;
  switch (node->kind) {
  case NODE_NAV_REGION: node->region = (RegionData){NULL, 1, true}; break;
  case NODE_NAV_LINK:
    node->link = (LinkData){{.travel_cost = 1, .reach = 1, .both_ways = true}, 1, true};
    break;
  case NODE_NAV_AGENT:
    node->agent = arena_alloc(scene->arena, sizeof *node->agent);
    *node->agent = agent_default();
    break;
  case NODE_NAV_OBSTACLE:
    node->obstacle = (ObstacleData){.radius = 0.5f, .height = 1.8f, .layers = 1, .enabled = true};
    break;
  case NODE_NAV_BODY:
    node->walker = (WalkerData){.layers = 1};
    body_set_shape(scene->world, node->body, shape_capsule(POINT_RADIUS, 0));
    break;
  default: break;
  }
}

void navigation_destroy(Scene *scene, Node *node) {
  if (node->kind != NODE_NAV_AGENT) return;
  ARENA_FREE(scene->arena, &node->agent->path);
  arena_free(scene->arena, node->agent, sizeof *node->agent);
}

Hash navigation_hash(Hash hash, const Node *node) {
  switch (node->kind) {
  case NODE_NAV_REGION:
    hash = hash_int(hash_int(hash, node->region.layers), node->region.enabled);
    return hash_int(hash, node->region.mesh ? nav_mesh_hash(node->region.mesh) : 0);
  case NODE_NAV_LINK:
    return hash_int(hash_int(HASH_FIELD(hash, node->link.plan), node->link.layers),
                    node->link.enabled);
  case NODE_NAV_AGENT: return agent_hash(hash, node->agent);
  case NODE_NAV_OBSTACLE: {
    const ObstacleData *own = &node->obstacle;
    hash = HASH_FIELD(HASH_FIELD(HASH_FIELD(hash, own->radius), own->height), own->was_at);
    return hash_int(hash_int(hash, own->layers), own->enabled);
  }
  case NODE_NAV_BODY:
    hash = HASH_FIELD(HASH_FIELD(hash, node->walker.velocity), node->walker.wall_normal);
    return nav_tracker_hash(hash_int(hash, node->walker.layers), &node->walker.foot);
  default: return hash;
  }
}

static bool is_in_range(const Transform *pose) {
  const Basis *basis = &pose->basis;
  return v3_within(pose->origin, MAX_COORDINATE) && v3_within(basis->x, 1e3f) &&
         v3_within(basis->y, 1e3f) && v3_within(basis->z, 1e3f);
}

static NavGraph *assemble(Scene *scene, uint32_t layers) {
  NavStore *store = scene->nav;
  store->parts.count = store->links.count = 0;
  const HandleList *list = scene_list(scene, ROLE_NAV_MAP);
  FOR_EACH (handle, list) {
    const Node *node = scene_node(scene, *handle);
    if (!node || !is_in_range(&node->global)) continue;
    if (node->kind == NODE_NAV_REGION) {
      if (node->region.mesh && node->region.enabled && (node->region.layers & layers))
        ARRAY_PUSH(&store->parts, (NavPart){node->region.mesh, node->global});
    } else if (node->link.enabled && (node->link.layers & layers)) {
      NavLinkPlan plan = node->link.plan;
      plan.from = transform_apply(&node->global, plan.from);
      plan.to = transform_apply(&node->global, plan.to);
      plan.number = node->handle.index;
      ARRAY_PUSH(&store->links, plan);
    }
  }
  return nav_store_graph(store, &(NavMap){store->parts.items, store->parts.count,
                                          store->links.items, store->links.count});
}

NavGraph *navigation_graph(Scene *scene, uint32_t layers) {
  FOR_EACH (map, &scene->maps) {
    if (map->layers != layers) continue;
    NavGraph *graph = nav_store_find(scene->nav, map->key);
    return graph ? graph : assemble(scene, layers);
  }
  NavGraph *graph = assemble(scene, layers);
  if (scene->maps.count == MAX_MAPS) scene->maps.count = 0;
  ARENA_PUSH(scene->arena, &scene->maps, (KnownMap){layers, graph->key});
  return graph;
}

Node *navigation_link(const Scene *scene, int number) {
  Node *node =
      (size_t)number < scene->nodes.slots.count ? scene->nodes.slots.items[number].item : NULL;
  return node && node->kind == NODE_NAV_LINK ? node : NULL;
}

/// Scaled parents can take a node further out than a script may put one.
static vec3s position_of(const Node *node) {
  return v3_within(node->global.origin, 2 * MAX_COORDINATE) ? node->global.origin : v3_all(0);
}

static AgentContext context_of(Scene *scene, const Node *node, float seconds) {
  return (AgentContext){
      scene->arena,      navigation_graph(scene, node->agent->settings.navigation_layers),
      &scene->nav->path, position_of(node),
      seconds,           node->parent && node->parent->kind == NODE_NAV_BODY};
}

NavAgent *navigation_refresh_agent(Scene *scene, Node *node, float seconds) {
  if (node->agent->state == AGENT_IDLE || !node->in_tree) return node->agent;
  AgentContext context = context_of(scene, node, seconds);
  agent_refresh(node->agent, &context);
  return node->agent;
}

static void add_obstacle(Scene *scene, Node *node, float seconds) {
  ObstacleData *own = &node->obstacle;
  vec3s at = position_of(node);
  Point moved =
      node->teleported_tick >= scene->tick - 1 ? (Point){0, 0} : p2_sub(p2(at), p2(own->was_at));
  own->was_at = at;
  if (own->enabled)
    ARRAY_PUSH(&scene->nav->crowd.discs, (Disc){p2(at),
                                                p2_scale(moved, 1 / seconds),
                                                {0, 0},
                                                at.y,
                                                own->radius,
                                                own->height,
                                                own->layers,
                                                .yields = false});
}

static void plan_move(Scene *scene, Node *node, float seconds) {
  NavAgent *agent = node->agent;
  const AgentSettings *settings = &agent->settings;
  bool runs = node_runs(node);
  if (runs && (agent->state != AGENT_IDLE || agent->has_override)) {
    AgentContext context = context_of(scene, node, seconds);
    AgentEvent news = agent_plan_move(agent, &context);
    if (news != AGENT_NO_EVENT)
      ARENA_PUSH(scene->arena, &scene->arrivals, (Arrival){node->handle, news});
  } else if (runs) {
    agent->velocity = v3_all(0);
  }
  vec3s at = position_of(node);
  bool yields = runs && agent_is_steering(agent);
  if (!settings->avoids) return;
  Disc disc = {p2(at),
               runs ? p2(agent->velocity) : (Point){0, 0},
               yields ? p2_unit(agent->preferred_velocity) : (Point){0, 0},
               at.y,
               settings->radius,
               settings->height,
               settings->avoidance_layers,
               yields,
               .settled_target = agent->state == AGENT_FINISHED ? &agent->target : NULL};
  if (yields && !agent->has_override)
    agent_state_claim(agent, &disc, (int)scene->nav->crowd.discs.count);
  ARRAY_PUSH(&scene->nav->crowd.discs, disc);
}

void navigation_step(Scene *scene, float seconds) {
  const HandleList *list = scene_list(scene, ROLE_NAV_CROWD);
  Crowd *crowd = &scene->nav->crowd;
  crowd->discs.count = scene->arrivals.count = 0;
  FOR_EACH (handle, list) {
    Node *node = scene_node(scene, *handle);
    if (node->kind == NODE_NAV_AGENT) plan_move(scene, node, seconds);
    else add_obstacle(scene, node, seconds);
  }
  crowd_index(crowd);
  int discs = 0;
  FOR_EACH (handle, list) {
    Node *node = scene_node(scene, *handle);
    bool is_agent = node->kind == NODE_NAV_AGENT;
    int disc =
        (is_agent ? node->agent->settings.avoids : node->obstacle.enabled) ? discs++ : NAV_NONE;
    if (!is_agent || !node_runs(node) || !agent_is_steering(node->agent)) continue;
    AgentContext context = context_of(scene, node, seconds);
    agent_choose_velocity(node->agent, &context, crowd, disc);
  }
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

bool navigation_move_body(Scene *scene, Node *node, float seconds) {
  WalkerData *own = &node->walker;
  NavGraph *graph = navigation_graph(scene, own->layers);
  nav_tracker_update(graph, &own->foot, position_of(node));
  own->wall_normal = v3_all(0);
  NavPlace from = own->foot.place;
  if (from.face == NAV_NONE) return false;
  NavSlide slide =
      nav_slide(graph, from.face, from.at, p2_along(from.at, p2(own->velocity), seconds));
  for (int i = 0; node->in_tree && i < slide.bend_count; i++)
    body_pass_through(scene->world, node->body,
                      d3_round(p2_lift(slide.bends[i].at, slide.bends[i].y)));
  own->foot.place = nav_place(graph, slide.face, slide.at);
  own->foot.position = nav_round(graph, slide.wall == NAV_NONE
                                            ? own->foot.place
                                            : clear_of_corner(graph, own->foot.place, slide.wall));
  spatial_set_global_position(scene, node, own->foot.position);
  own->velocity.y = 0;
  if (slide.wall == NAV_NONE) return false;
  own->wall_normal = d3_round(p2_lift(nav_wall_normal(graph, slide.wall), 0));
  own->velocity = slide.wedged ? v3_all(0) : v3_slide(own->velocity, own->wall_normal);
  return true;
}
