#include "scene/scene.h"

#include "scene/navigation.h"
#include "scene/rigids.h"
#include "scene/spatial.h"

void scene_init(Scene *scene, Arena *arena, World *world, NavStore *nav,
                DynamicsScratch *dynamics) {
  *scene = (Scene){.arena = arena, .world = world, .nav = nav, .dynamics = dynamics, .clock = 1};
  scene->environment = (Environment){.sky_top = {70, 126, 204, 255},
                                     .sky_horizon = {200, 218, 234, 255},
                                     .ground = {142, 134, 124, 255},
                                     .sun_color = {255, 243, 222, 255},
                                     .sun_direction = v3_normalize(v3(0.6f, 0.74f, 0.27f)),
                                     .sun_energy = 1,
                                     .ambient_energy = 1,
                                     .fog_density = 0.004f};
  scene->root = scene_create_node(scene, NODE_PLAIN, "root");
  scene->root->in_tree = scene->root->ready = true;
  scene_inherit(scene, scene->root);
}

Node *scene_create_node(Scene *scene, NodeKind kind, const char *name) {
  if (scene->nodes.live >= MAX_NODES) return NULL;
  Node *node = arena_alloc(scene->arena, sizeof *node);
  *node = (Node){.kind = kind,
                 .name = arena_copy_string(scene->arena, name),
                 .visible = true,
                 .drawn = kind == NODE_MESH,
                 .mode = PROCESS_PAUSABLE,
                 .pose = pose_identity(),
                 .has_euler = true,
                 .global = transform_at(v3_all(0)),
                 .moved_tick = -1,
                 .teleported_tick = scene->tick,
                 .look = {.min_pitch = -1.5f, .max_pitch = 1.5f},
                 .color = COLOR_WHITE,
                 .casts_shadow = true};
  node->handle = pool_add(&scene->nodes, scene->arena, node);
  if (kind == NODE_CAMERA) {
    node->roles = 1u << ROLE_CAMERA;
    node->camera = (CameraData){.lens = lens_default()};
  } else if (kind == NODE_SPRING_ARM) {
    node->roles = 1u << ROLE_SPRING_ARM;
    node->arm = (ArmData){.spring_length = 1,
                          .radius = 0.2f,
                          .margin = 0.01f,
                          .ease_rate = 5,
                          .mask = 1,
                          .length = -1};
  } else if (kind == NODE_RIGID_BODY || kind == NODE_HOVER_BODY) {
    rigids_create(scene, node);
  } else if (kind >= NODE_STATIC_BODY) {
    node->body = body_create(scene->world, (BodyKind)(kind - NODE_STATIC_BODY), node->handle);
  }
  if (kind == NODE_JOINT) node->roles = 1u << ROLE_DYNAMICS;
  if (kind == NODE_GATE) node->gate = (GateData){.width = 1.4f, .height = 2.4f, .enabled = true};
  if (kind == NODE_JOINT) node->joint = (Joint){.length = 1};
  if (kind == NODE_VOLUME) node->volume = volume_create(scene->world, node->handle);
  navigation_create(scene, node);
  return node;
}

void scene_destroy_node(Scene *scene, Node *node) {
  for (Node *child = node->first_child, *next; child; child = next) {
    next = child->next;
    scene_destroy_node(scene, child);
  }
  if (node->kind == NODE_VOLUME) volume_destroy(scene->world, node->volume);
  if (node_is_rigid(node)) rigid_release(scene->world, node->body);
  navigation_destroy(scene, node);
  if (node->body) body_destroy(scene->world, node->body);
  if (node->kind == NODE_SPRING_ARM) {
    ARENA_FREE(scene->arena, &node->arm.excluded);
    ARENA_FREE(scene->arena, &node->arm.boundary);
  }
  ARENA_FREE(scene->arena, &node->stops);
  arena_free_string(scene->arena, node->name);
  pool_remove(&scene->nodes, node->handle);
  arena_free(scene->arena, node, sizeof *node);
}

static int height_of(const Node *node) {
  int tallest = 0;
  FOR_EACH_CHILD (child, node) {
    int height = height_of(child);
    if (height > tallest) tallest = height;
  }
  return tallest + 1;
}

bool scene_can_attach(const Node *parent, const Node *child, Error *error) {
  if (child->parent)
    return error_set(error, "'%s' is already a child of '%s'; use reparent() to move it",
                     child->name, child->parent->name);
  if (child->in_tree) return error_set(error, "the root cannot be a child");
  if (node_contains(child, parent))
    return error_set(error, "'%s' cannot be a child of itself or of its own descendant",
                     child->name);
  int depth = height_of(child);
  for (; parent; parent = parent->parent) depth++;
  return depth <= MAX_TREE_DEPTH || error_set(error, "nodes may be nested %d deep", MAX_TREE_DEPTH);
}

static void after_move(Scene *scene, Node *top, bool in_tree) {
  scene_inherit(scene, top);
  spatial_teleport(scene, top);
  for (Node *node = top; node && node->in_tree != in_tree; node = node_next(node, top)) {
    node->in_tree = in_tree;
    scene->stale_lists |= node->roles;
    if (node->kind == NODE_GATE) spatial_update_gate(scene, node);
    if (node->kind == NODE_VOLUME) spatial_update_volume(scene, node);
    if (node->kind == NODE_JOINT) joint_wake(scene->world, &node->joint);
    if (node_has_role(node, ROLE_NAV_MAP)) navigation_changed(scene);
    if (node->body) body_set_enabled(scene->world, node->body, in_tree);
  }
}

void scene_attach(Scene *scene, Node *parent, Node *child) {
  child->parent = parent;
  child->previous = parent->last_child;
  *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
  parent->last_child = child;
  after_move(scene, child, parent->in_tree);
}

void scene_detach(Scene *scene, Node *child) {
  if (!child->parent) return;
  *(child->previous ? &child->previous->next : &child->parent->first_child) = child->next;
  *(child->next ? &child->next->previous : &child->parent->last_child) = child->previous;
  child->parent = child->previous = child->next = NULL;
  after_move(scene, child, false);
}

void scene_rename(Scene *scene, Node *node, const char *name) {
  arena_free_string(scene->arena, node->name);
  node->name = arena_copy_string(scene->arena, name);
}

void scene_set_callbacks(Scene *scene, Node *node, unsigned roles) {
  roles |= node->roles >> CALLBACK_ROLES << CALLBACK_ROLES;
  if (node->in_tree) scene->stale_lists |= roles ^ node->roles;
  node->roles = roles;
}

void scene_set_priority(Scene *scene, Node *node, int priority) {
  node->priority = priority;
  scene->stale_lists |= node->roles;
}

typedef struct {
  int64_t rank;
  size_t place;
  Handle node;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
  const Ranked *left = a;
  const Ranked *right = b;
  if (left->rank != right->rank) return left->rank < right->rank ? -1 : 1;
  return left->place < right->place ? -1 : 1;
}

static int64_t rank_of(const Node *node, Role role) {
  if (role < ROLE_PHYSICS_PROCESS || role > ROLE_DRAW) return 0;
  bool early = role == ROLE_PHYSICS_PROCESS && node->kind == NODE_PLATFORM; // before its riders
  return 2 * (int64_t)node->priority - early;
}

const HandleList *scene_list(Scene *scene, Role role) {
  HandleList *list = &scene->lists[role];
  if (!(scene->stale_lists >> role & 1)) return list;
  scene->stale_lists &= ~(1u << role);
  ARRAY(Ranked) ranked = {0};
  bool in_order = true;
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    if (!node_has_role(node, role)) continue;
    Ranked entry = {rank_of(node, role), ranked.count, node->handle};
    in_order &= !ranked.count || ranked.items[ranked.count - 1].rank <= entry.rank;
    ARRAY_PUSH(&ranked, entry);
  }
  if (!in_order) qsort(ranked.items, ranked.count, sizeof *ranked.items, compare_ranked);
  list->count = 0;
  FOR_EACH (entry, &ranked) ARENA_PUSH(scene->arena, list, entry->node);
  ARRAY_FREE(&ranked);
  return list;
}
