// What the game does not draw by itself: colliders, contacts, the navmesh, and some readings.
#include "tools/studio.h"

#include "nodes/joint.h"
#include "nodes/model.h"
#include "nodes/navigation.h"
#include "physics/character/character.h"
#include "physics/rigid/hover.h"

#include <inttypes.h>

#define SIGHT 25.0f     // metres around the player
#define JOINT_SIZE 0.3f // metres

enum { MAX_LINES = 60000, RING_SIDES = 20 };

static void add_line(Studio *studio, vec3s from, vec3s to, Color color) {
  if (studio->overlay.lines.count < MAX_LINES)
    ARRAY_PUSH(&studio->overlay.lines, (DebugLine){from, to, color});
}

/// Half of it is around each end, so that it outlines a capsule.
static void add_ring(Studio *studio, const vec3s ends[2], vec3s along, vec3s across, Color color) {
  vec3s before = v3_add(ends[0], across);
  for (int side = 0; side <= RING_SIDES + 1; side++) {
    bool is_first_half = side <= RING_SIDES / 2;
    float angle = 2 * (float)PI * (float)(is_first_half ? side : side - 1) / RING_SIDES;
    vec3s point = v3_along(v3_along(ends[is_first_half], across, cosf(angle)), along, sinf(angle));
    add_line(studio, before, point, color);
    before = point;
  }
}

static void add_round(Studio *studio, const PlacedShape *shape, Color color) {
  vec3s axis = v3_equal(shape->ends[0], shape->ends[1])
                   ? v3(0, 1, 0)
                   : v3_normalize(v3_sub(shape->ends[1], shape->ends[0]));
  vec3s x = v3_scale(v3_perpendicular(axis), shape->radius);
  vec3s z = v3_cross(axis, x);
  vec3s y = v3_scale(axis, shape->radius);
  add_ring(studio, shape->ends, y, x, color);
  add_ring(studio, shape->ends, y, z, color);
  for (int end = 0; end < 2; end++)
    add_ring(studio, (vec3s[]){shape->ends[end], shape->ends[end]}, x, z, color);
}

static void add_collider(Studio *studio, const Body *body, Box sight) {
  static const Color COLORS[] = {{0, 160, 255, 255}, {0, 220, 200, 255},  {60, 255, 60, 255},
                                 {255, 160, 0, 255}, {255, 80, 255, 255}, {255, 255, 255, 255}};
  const PlacedShape *shape = &body->placed;
  Color color = body->rigid && body->rigid->sleeping ? STUDIO_FAINT : COLORS[body->kind];
  if (shape->kind == SHAPE_ROUND) add_round(studio, shape, color);
  for (size_t i = 0; shape->kind == SHAPE_MESH && i < triangle_mesh_count(shape->mesh); i++) {
    vec3s at[3];
    for (int j = 0; j < 3; j++)
      at[j] = transform_apply(&shape->to_world, triangle_mesh_corner(shape->mesh, i, j));
    for (int j = 0; j < 3 && box_overlaps(box_include(box_between(at[0], at[1]), at[2]), sight);
         j++)
      add_line(studio, at[j], at[(j + 1) % 3], color);
  }
}

static void add_contact(Studio *studio, vec3s point, vec3s normal) {
  Color red = {255, 30, 30, 255};
  vec3s x = v3_scale(v3_perpendicular(normal), 0.12f);
  vec3s z = v3_cross(normal, x);
  add_line(studio, point, v3_along(point, normal, 0.6f), red);
  add_line(studio, v3_sub(point, x), v3_add(point, x), red);
  add_line(studio, v3_sub(point, z), v3_add(point, z), red);
}

static void add_contacts(Studio *studio, const Body *body) {
  const Character *character = body->character;
  for (int i = 0; character && i < character->collision_count; i++)
    add_contact(studio, character->collisions[i].position, character->collisions[i].normal);
  if (character && character->on_floor)
    add_contact(studio, body->pose.origin, character->floor.normal);
  if (!body->rigid) return;
  FOR_EACH (pair, &body->rigid->pairs)
    if (pair->touching) add_contact(studio, pair->point, pair->normal);
  const HoverState *hover = body->rigid->hover ? &body->rigid->hover->state : NULL;
  if (hover && hover->spring_force > 0)
    add_contact(studio, v3_along(body->pose.origin, hover->up, -hover->height),
                hover->floor_normal);
}

/// A fan in the plane of two directions, from one angle to another.
static void add_fan(Studio *studio, vec3s centre, vec3s zero, vec3s quarter, float from, float to,
                    Color color) {
  vec3s before = centre;
  for (int side = 0; side <= RING_SIDES; side++) {
    float angle = from + (to - from) * (float)side / RING_SIDES;
    vec3s point = v3_along(v3_along(centre, zero, cosf(angle)), quarter, sinf(angle));
    add_line(studio, before, point, color);
    before = point;
  }
  add_line(studio, before, centre, color);
}

/// In yellow, what the second body allows; in green, where the first is.
static void add_joint(Studio *studio, const World *world, const Joint *joint) {
  Color yellow = {255, 230, 0, 255};
  Color green = {60, 255, 60, 255};
  const JointSettings *settings = &joint->settings;
  Transform first = joint_frame(world, joint, 0);
  Transform second = joint_frame(world, joint, 1);
  Basis axes = basis_scale(&second.basis, v3_all(JOINT_SIZE));
  vec3s pivot = second.origin;
  add_line(studio, first.origin, pivot, joint->kind == JOINT_DISTANCE ? yellow : green);
  for (int end = 0; end < 2; end++) {
    const Body *body = world_body(world, joint->bodies[end]);
    if (body) add_line(studio, body_middle(body), end ? pivot : first.origin, STUDIO_FAINT);
  }
  add_round(studio, &(PlacedShape){.ends = {pivot, pivot}, .radius = JOINT_SIZE / 10}, yellow);
  if (joint->kind == JOINT_HINGE || joint->kind == JOINT_CONE_TWIST)
    add_line(studio, first.origin, v3_along(first.origin, first.basis.x, JOINT_SIZE), green);
  if (joint->kind == JOINT_HINGE) {
    add_line(studio, v3_sub(pivot, axes.z), v3_add(pivot, axes.z), yellow);
    add_fan(studio, pivot, axes.x, axes.y, max_f(settings->lower_limit, -(float)PI),
            min_f(settings->upper_limit, (float)PI), yellow);
  } else if (joint->kind == JOINT_SLIDER) {
    add_line(studio, v3_along(pivot, second.basis.x, max_f(settings->lower_limit, -SIGHT)),
             v3_along(pivot, second.basis.x, min_f(settings->upper_limit, SIGHT)), yellow);
  } else if (joint->kind == JOINT_CONE_TWIST) {
    add_fan(studio, pivot, axes.x, axes.y, -settings->swing_span, settings->swing_span, yellow);
    add_fan(studio, pivot, axes.x, axes.z, -settings->swing_span, settings->swing_span, yellow);
  }
}

static void add_joints(Studio *studio, vec3s around) {
  const Scene *scene = &studio->run->game->sim->scene;
  for (const Node *node = scene->root; node; node = node_next(node, scene->root)) {
    const JointNode *own = node_is(node, &JOINT_TYPE) ? (const JointNode *)node : NULL;
    if (own && joint_node_holds(scene, own) &&
        v3_distance(joint_frame(scene->world, &own->joint, 0).origin, around) < SIGHT)
      add_joint(studio, scene->world, &own->joint);
  }
}

static vec3s just_above(const NavGraph *graph, int face, Point at) {
  return v3((float)at.x, (float)nav_height(graph, face, at) + 0.03f, (float)at.z);
}

/// Asking for the graph fills only caches, so the game does not see it.
static void add_navmesh(Studio *studio, Box sight) {
  Game *game = studio->run->game;
  const NavGraph *graph = navigation_graph(&game->sim->scene, UINT32_MAX);
  FOR_EACH (face, &graph->faces) {
    for (const NavEdge *edge = &graph->edges.items[face->first], *end = edge + face->count;
         edge < end; edge++) {
      vec3s from = just_above(graph, edge->face, edge->at);
      vec3s to = just_above(graph, edge->face, edge[1].at);
      if (box_overlaps(box_between(from, to), box_grow(sight, SIGHT)))
        add_line(studio, from, to,
                 edge->twin == NAV_NONE ? (Color){0, 60, 255, 255} : (Color){0, 200, 255, 140});
    }
  }
}

static void add_bones(Studio *studio, const ModelNode *model) {
  const LevelNode *nodes = model->level->nodes.items;
  for (int bone = 0; bone < (int)model->level->nodes.count; bone++) {
    int parent = nodes[bone].parent;
    if (parent < 0 || (nodes[bone].mesh && nodes[parent].is_joint) || nodes[bone].skin) continue;
    vec3s from = transform_apply(&model->node.global, model_bone(model, parent, 0).origin);
    vec3s to = transform_apply(&model->node.global, model_bone(model, bone, 0).origin);
    add_line(studio, from, to, (Color){255, 230, 0, 255});
  }
}

/// The next in tree order that has a file and is shown; or NULL.
static const ModelNode *next_model(const Studio *studio, const ModelNode *after) {
  const Node *root = studio->run->game->sim->scene.root;
  for (const Node *node = after ? node_next(&after->node, root) : root; node;
       node = node_next(node, root))
    if (node_is(node, &MODEL_TYPE) && ((const ModelNode *)node)->level && node_is_shown(node))
      return (const ModelNode *)node;
  return NULL;
}

/// Of the player's own models, or with no player of the first.
static void add_weights(Text *text, const Studio *studio, const Node *player) {
  for (const ModelNode *model = next_model(studio, NULL); model;
       model = player ? next_model(studio, model) : NULL) {
    if (player && !node_contains(player, &model->node)) continue;
    FOR_EACH (playback, &model->mixer.playbacks)
      for (int i = 0; i < playback->count; i++)
        text_add(text, "layer %d: %.2f %.30s\n", playback->layer + 1,
                 playback->weight * playback->clips[i].share,
                 model->level->rig.clips.items[playback->clips[i].clip].name);
  }
}

void overlays_draw_world(Studio *studio, vec3s around) {
  Box sight = box_around(around, v3_all(SIGHT));
  if (studio->shows[SHOW_NAVMESH]) add_navmesh(studio, sight);
  for (const ModelNode *model = studio->shows[SHOW_BONES] ? next_model(studio, NULL) : NULL; model;
       model = next_model(studio, model))
    if (v3_distance(model->node.global.origin, around) < SIGHT) add_bones(studio, model);
  if (studio->shows[SHOW_JOINTS]) add_joints(studio, around);
  if (!studio->shows[SHOW_COLLIDERS] && !studio->shows[SHOW_CONTACTS]) return;
  FOR_EACH (slot, &studio->run->game->sim->world.bodies.slots) {
    const Body *body = slot->item;
    if (!body || !body->enabled || !box_overlaps(body->placed.bounds, sight)) continue;
    if (studio->shows[SHOW_COLLIDERS]) add_collider(studio, body, sight);
    if (studio->shows[SHOW_CONTACTS]) add_contacts(studio, body);
  }
}

static void add_state(Text *text, const Studio *studio, const Node *player) {
  const Game *game = studio->run->game;
  const Track *trail = &studio->timeline.trail;
  size_t now = (size_t)game_now(game);
  text_add(text, "tick %zu\n", now);
  if (!player || !now || now >= trail->count) return;
  vec3s at = trail->items[now].position;
  vec3s velocity =
      v3_scale(v3_sub(at, trail->items[now - 1].position), (float)game->sim->tick_rate);
  text_add(text, "%.30s: %s\nat %.2f, %.2f, %.2f\nmoving %.2f, %.2f, %.2f (%.2f m/s)\n",
           player->name, trail->items[now].state, at.x, at.y, at.z, velocity.x, velocity.y,
           velocity.z, v3_length(velocity));
}

static void add_inputs(Text *text, const Game *game) {
  const Input *input = &game->sim->input;
  text_add(text, "input:");
  for (size_t action = 0; action < input->actions.count; action++) {
    ActionState state = input_action(input, 0, action);
    if (state.down || game_now(game) - state.pressed_tick < 6)
      text_add(text, " %s %.2g", input->actions.items[action].name, state.strength);
  }
  text_add(text, "\n");
}

void overlays_draw_readings(Studio *studio, const Node *player) {
  static const char *const STAGES[STAGE_COUNT] = {"input",   "waits",  "_physics_process",
                                                  "physics", "agents", "_process",
                                                  "cameras", "_draw",  "frees"};
  Text text = {0};
  if (studio->shows[SHOW_STATE]) add_state(&text, studio, player);
  if (studio->shows[SHOW_BONES]) add_weights(&text, studio, player);
  if (studio->shows[SHOW_INPUTS]) add_inputs(&text, studio->run->game);
  for (int stage = 0; stage < STAGE_COUNT && studio->shows[SHOW_TIMES]; stage++)
    text_add(&text, "%.3f ms  %s\n", studio->stage_seconds[stage] * 1000, STAGES[stage]);
  if (!text.count) return;
  float width;
  int lines;
  font_measure(&studio->run->game->assets->font, text.items, &width, &lines);
  float top = max_f(80, console_height(&studio->console) + 8);
  studio_rect(studio, 8, top, max_f(18 * width + 20, 320), 18 * (float)lines, STUDIO_BACK);
  studio_text(studio, 18, top + 8, COLOR_WHITE, "%s", text.items);
  ARRAY_FREE(&text);
}
