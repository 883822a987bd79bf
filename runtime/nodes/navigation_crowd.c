// The agents' part of a tick. Threads share those that are simply walking, on the map of the first
// agent; the rest is done in the order of the nodes.
#include "nodes/navigation.h"
#include "nodes/types.h"

enum { AGENTS_FOR_THREADS = 128, AGENT_GRAIN = 16, NODES_AHEAD = 4 };

typedef struct {
  Scene *scene;
  const HandleList *list;
  float seconds;
  Workers *workers;
  uint32_t shared_layers;
} CrowdStep;

static NavAgent *agent_of(Node *node) { return &((NavigationAgent *)node)->agent; }

static NavGraph *find_detoured_graph(void *scene, const NavAgent *agent) {
  const Recovery *recovery = &agent->recovery;
  return navigation_graph_with_detours(scene, agent->settings.navigation_layers, recovery->detours,
                                       recovery->detour_count);
}

static AgentContext context_on(NavGraph *graph, const Node *node, float seconds) {
  return (AgentContext){.graph = graph,
                        .position = navigation_position(node),
                        .seconds = seconds,
                        .is_confined =
                            node->parent && node_is(node->parent, &NAVIGATION_BODY_TYPE)};
}

AgentContext navigation_agent_context(Scene *scene, Node *node, float seconds) {
  NavGraph *graph = navigation_graph(scene, agent_of(node)->settings.navigation_layers);
  AgentContext context = context_on(graph, node, seconds);
  context.arena = scene->arena;
  context.scratch = &scene->nav->path;
  context.find_detoured_graph = find_detoured_graph;
  context.scene = scene;
  return context;
}

static Disc disc_of(Node *node, int rank) {
  NavAgent *agent = agent_of(node);
  const AgentSettings *settings = &agent->settings;
  bool runs = node_runs(node);
  vec3s at = navigation_position(node);
  Disc disc = {.at = p2(at),
               .y = at.y,
               .radius = settings->radius,
               .height = settings->height,
               .layers = settings->avoidance_layers,
               .yields = runs && agent_is_steering(agent)};
  if (runs) disc.velocity = p2(agent->velocity);
  if (disc.yields) disc.heading = p2_unit(agent->preferred_velocity);
  if (agent->state == AGENT_FINISHED) disc.settled_target = &agent->target;
  if (runs && settings->steps_aside &&
      (agent->state == AGENT_IDLE || agent->state == AGENT_FINISHED))
    disc.idler = agent;
  if (disc.yields && !agent->has_override) agent_state_claim(agent, &disc, rank);
  return disc;
}

static void note_plan(AgentStatus *status, size_t index, AgentEvent event) {
  bool avoids = agent_of(status->node)->settings.avoids;
  status->event = (uint8_t)event;
  status->is_planned = true;
  status->disc_number = avoids ? 0 : NAV_NONE;
  if (avoids) status->disc = disc_of(status->node, (int)index);
}

static bool can_be_shared(const CrowdStep *step, Node *node) {
  return node_is(node, &NAVIGATION_AGENT_TYPE) && node_runs(node) &&
         agent_of(node)->state == AGENT_WALKING &&
         agent_of(node)->settings.navigation_layers == step->shared_layers;
}

ALWAYS_INLINE void fetch_node(const Node *node) {
  __builtin_prefetch(node);
  __builtin_prefetch(&node->in_tree);
  __builtin_prefetch(&node->paused);
  __builtin_prefetch(&node->global.origin);
  memory_prefetch(node + 1, sizeof(NavAgent));
}

static void plan_shared_moves(void *context, WorkPart part) {
  const CrowdStep *step = context;
  NavStore *store = step->scene->nav;
  for (size_t i = part.first; i < part.end; i++) {
    if (i + NODES_AHEAD < part.end) fetch_node(store->agents.items[i + NODES_AHEAD].node);
    AgentStatus *status = &store->agents.items[i];
    if (!can_be_shared(step, status->node)) continue;
    NavAgent *agent = agent_of(status->node);
    NavAgent before = *agent;
    AgentContext own =
        context_on(&store->views.items[part.thread].graph, status->node, step->seconds);
    AgentEvent event = agent_plan_move(agent, &own);
    if (event == AGENT_NEEDS_SEARCH) *agent = before;
    else note_plan(status, i, event);
    status->is_shared = status->is_planned && agent_is_steering(agent);
  }
}

static void choose_shared_velocities(void *context, WorkPart part) {
  const CrowdStep *step = context;
  NavStore *store = step->scene->nav;
  for (size_t i = part.first; i < part.end; i++) {
    if (i + NODES_AHEAD < part.end) fetch_node(store->agents.items[i + NODES_AHEAD].node);
    AgentStatus *status = &store->agents.items[i];
    if (!status->is_shared) continue;
    AgentContext own =
        context_on(&store->views.items[part.thread].graph, status->node, step->seconds);
    status->is_stuck =
        agent_choose_velocity(agent_of(status->node), &own, &store->crowd, status->disc_number);
  }
}

/// The graph is looked up each time, as another agent's may have taken its place.
static void share(CrowdStep *step, Work work) {
  NavStore *store = step->scene->nav;
  if (!step->shared_layers) return;
  const NavGraph *graph = navigation_graph(step->scene, step->shared_layers);
  while (store->views.count < (size_t)workers_count(step->workers))
    ARRAY_PUSH(&store->views, (NavGraphView){0});
  FOR_EACH (view, &store->views) nav_graph_view(view, graph);
  workers_run(step->workers, store->agents.count, AGENT_GRAIN, work, step);
}

static void plan_move(const CrowdStep *step, AgentStatus *status, size_t index) {
  NavAgent *agent = agent_of(status->node);
  bool runs = node_runs(status->node);
  AgentEvent event = AGENT_NO_EVENT;
  if (runs &&
      (agent->state != AGENT_IDLE || agent->has_override || agent->recovery.aside_for > 0)) {
    AgentContext context = navigation_agent_context(step->scene, status->node, step->seconds);
    event = agent_plan_move(agent, &context);
  } else if (runs) {
    agent->velocity = v3_all(0);
  }
  note_plan(status, index, event);
}

static void plan_other_moves(const CrowdStep *step) {
  Scene *scene = step->scene;
  Crowd *crowd = &scene->nav->crowd;
  for (size_t i = 0; i < step->list->count; i++) {
    AgentStatus *status = &scene->nav->agents.items[i];
    if (!step->workers && i + NODES_AHEAD < step->list->count) fetch_node(status[NODES_AHEAD].node);
    if (!status->is_planned && !node_is(status->node, &NAVIGATION_AGENT_TYPE)) {
      navigation_obstacle_add(scene, status->node, step->seconds);
      continue;
    }
    if (!status->is_planned) plan_move(step, status, i);
    if (status->event != AGENT_NO_EVENT)
      ARENA_PUSH(scene->arena, &scene->arrivals, (Arrival){step->list->items[i], status->event});
    if (status->disc_number == NAV_NONE) continue;
    status->disc_number = (int)crowd->discs.count;
    ARRAY_PUSH(&crowd->discs, status->disc);
  }
}

static void choose_other_velocities(const CrowdStep *step) {
  const Crowd *crowd = &step->scene->nav->crowd;
  FOR_EACH (status, &step->scene->nav->agents) {
    if (!status->is_planned || (status->is_shared && !status->is_stuck) || !node_runs(status->node))
      continue;
    NavAgent *agent = agent_of(status->node);
    if (agent_is_steering(agent)) {
      AgentContext context = navigation_agent_context(step->scene, status->node, step->seconds);
      if (status->is_stuck || agent_choose_velocity(agent, &context, crowd, status->disc_number))
        agent_find_way_round(agent, &context, crowd, status->disc_number);
    } else if (agent->state == AGENT_FINISHED && agent->recovery.waits_for_way) {
      agent_watch_way(agent, crowd, status->disc_number);
    }
  }
}

/// Of the first agent that is walking; or none.
static uint32_t choose_shared_layers(const NavStore *store) {
  FOR_EACH (status, &store->agents) {
    Node *node = status->node;
    if (node_is(node, &NAVIGATION_AGENT_TYPE) && node_runs(node) &&
        agent_of(node)->state == AGENT_WALKING)
      return agent_of(node)->settings.navigation_layers;
  }
  return 0;
}

void navigation_agents_step(Scene *scene, float seconds) {
  NavStore *store = scene->nav;
  const HandleList *list = scene_nodes_of(scene, &NAVIGATION_AGENT_TYPE);
  CrowdStep step = {.scene = scene,
                    .list = list,
                    .seconds = seconds,
                    .workers = workers_if(scene->workers, list->count, AGENTS_FOR_THREADS)};
  store->crowd.discs.count = 0;
  store->agents.count = 0;
  scene->arrivals.count = 0;
  FOR_EACH (handle, list)
    ARRAY_PUSH(&store->agents, (AgentStatus){.node = scene_node(scene, *handle)});
  if (step.workers) step.shared_layers = choose_shared_layers(store);
  share(&step, plan_shared_moves);
  plan_other_moves(&step);
  crowd_index(&store->crowd);
  share(&step, choose_shared_velocities);
  choose_other_velocities(&step);
}
