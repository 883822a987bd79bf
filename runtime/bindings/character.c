// lope.physics.CharacterBody3D.
#include "physics/character/character.h"

#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/spatial.h"

#define MAX_SPEED 1e9f // metres a second
#define MIN_SIZE 0.01  // metres: ten skins
#define MAX_SIZE 1000.0

#define SETTINGS node->body->character->settings
#define RESHAPE character_reshape(world_of(L), node->body)

static Node *self_node(lua_State *L) { return check_self(L, KIND(NODE_CHARACTER)); }
static const Character *self(lua_State *L) { return self_node(L)->body->character; }

FLOAT_ACCESSORS(radius, SETTINGS.radius, MIN_SIZE, MAX_SIZE, RESHAPE)
FLOAT_ACCESSORS(step_height, SETTINGS.step_height, 0, MAX_SIZE, )
FLOAT_ACCESSORS(max_slope, SETTINGS.max_slope, 0, 90, RESHAPE)
FLOAT_ACCESSORS(mass, node->body->character->mass, 1e-3, 1e9, )
FLOAT_ACCESSORS(push_force, node->body->character->push_force, 0, 1e12, )
BOOLEAN_ACCESSORS(floor_constant_speed, SETTINGS.constant_speed)

static int get_floor_snap_length(lua_State *L, Node *node) {
  return push_float(L, SETTINGS.snap_length < 0 ? SETTINGS.step_height : SETTINGS.snap_length);
}

static void set_floor_snap_length(lua_State *L, Node *node) {
  SETTINGS.snap_length = optional_float(L, NEW_VALUE, "floor_snap_length", 0, MAX_SIZE, -1);
}

static float check_height(lua_State *L, int index) {
  return (float)check_number(L, index, "height", MIN_SIZE, MAX_SIZE);
}

static bool change_height(lua_State *L, Node *node, float height) {
  if (!character_has_room(world_of(L), node->body, height)) return false;
  SETTINGS.height = height;
  RESHAPE;
  return true;
}

static int get_height(lua_State *L, Node *node) { return push_float(L, SETTINGS.height); }
static void set_height(lua_State *L, Node *node) {
  change_height(L, node, check_height(L, NEW_VALUE));
}

static int try_set_height(lua_State *L) {
  Node *node = self_node(L);
  return push_boolean(L, change_height(L, node, check_height(L, 2)));
}

static int get_up_direction(lua_State *L, Node *node) { return push_vec3(L, SETTINGS.up); }

static void set_up_direction(lua_State *L, Node *node) {
  SETTINGS.up = check_direction(L, NEW_VALUE, "up_direction");
  RESHAPE;
}

BOOLEAN_ACCESSORS(follows_gravity, node->body->character->follows_gravity)

static int get_gravity(lua_State *L) {
  const Body *body = check_self(L, KIND(NODE_CHARACTER))->body;
  return push_vec3(
      L, field_effective_gravity(volumes_field(world_of(L), body_middle(body), body->layer)));
}

static const char *const MODES[] = {"grounded", "floating", NULL};
static int get_motion_mode(lua_State *L, Node *node) {
  return push_string(L, MODES[SETTINGS.floating]);
}
static void set_motion_mode(lua_State *L, Node *node) {
  SETTINGS.floating = check_choice(L, NEW_VALUE, "motion_mode", MODES);
}
static int get_velocity(lua_State *L, Node *node) {
  return push_vec3(L, node->body->character->velocity);
}

static void set_velocity(lua_State *L, Node *node) {
  node->body->character->velocity =
      check_vector_within(L, NEW_VALUE, "velocity", TAG_VEC3, MAX_SPEED);
}

static void follow(Scene *scene, Node *node) {
  spatial_follow_body(scene, node);
  if (scene->world->pushed_characters.count) spatial_follow_shoved(scene);
}

static int move_and_slide(lua_State *L) {
  Sim *sim = sim_of(L);
  Node *node = self_node(L);
  vec3s asked = node->body->character->velocity;
  character_move_and_slide(&sim->world, node->body, sim_seconds(sim));
  if (sim->world.rigid_tree.root)
    dynamics_push_by_character(&sim->world, node->body, asked, sim_seconds(sim));
  follow(&sim->scene, node);
  return push_boolean(L, node->body->character->collision_count > 0);
}

static int push_collision(lua_State *L, Collision collision) {
  lua_createtable(L, 0, 4);
  set_field(L, "position", push_vec3(L, collision.position));
  set_field(L, "normal", push_vec3(L, collision.normal));
  push_body_node(L, world_body(world_of(L), collision.body));
  if (lua_isnil(L, -1)) lua_newtable(L);
  else lua_getfield(L, -1, "tags");
  lua_setfield(L, -3, "tags");
  lua_setfield(L, -2, "node");
  return 1;
}

static int move_and_collide(lua_State *L) {
  Node *node = self_node(L);
  vec3s motion = check_point(L, 2, "the motion");
  vec3s travel;
  Collision collision;
  bool blocked = character_move_and_collide(world_of(L), node->body, motion, &collision, &travel);
  follow(scene_of(L), node);
  if (!blocked) return push_nil(L);
  push_collision(L, collision);
  set_field(L, "travel", push_vec3(L, travel));
  set_field(L, "remainder", push_vec3(L, v3_sub(motion, travel)));
  set_field(
      L, "fraction",
      push_number(L, v3_length2(motion) > 0 ? min_f(v3_length(travel) / v3_length(motion), 1) : 0));
  return 1;
}

static int get_slide_collisions(lua_State *L) {
  Character character = *self(L);
  lua_createtable(L, character.collision_count, 0);
  for (int i = 0; i < character.collision_count; i++)
    append(L, push_collision(L, character.collisions[i]));
  return 1;
}

static int get_slide_collision(lua_State *L) {
  const Character *character = self(L);
  int64_t place = check_integer(L, 2, "the index", 1, INT32_MAX);
  return place <= character->collision_count ? push_collision(L, character->collisions[place - 1])
                                             : push_nil(L);
}

/// `c` is the character.
#define READER(name, result)                                                                       \
  static int name(lua_State *L) {                                                                  \
    const Character *c = self(L);                                                                  \
    return result;                                                                                 \
  }

static double angle_between(vec3s a, vec3s b) {
  return maths_atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

READER(is_on_floor, push_boolean(L, c->on_floor))
READER(is_on_wall, push_boolean(L, c->on_wall))
READER(is_on_ceiling, push_boolean(L, c->on_ceiling))
READER(is_on_wall_only, push_boolean(L, c->on_wall && !c->on_floor && !c->on_ceiling))
READER(is_crushed, push_boolean(L, c->crushed))
READER(get_floor_normal, push_vec3(L, c->on_floor ? c->floor.normal : v3_all(0)))
READER(get_wall_normal, push_vec3(L, c->on_wall ? c->wall_normal : v3_all(0)))
READER(get_ceiling_normal, push_vec3(L, c->on_ceiling ? c->ceiling_normal : v3_all(0)))
READER(get_floor_angle,
       push_number(L, c->on_floor ? angle_between(c->floor.normal, c->settings.up) : 0))
READER(get_floor_node,
       push_body_node(L, c->on_floor ? world_body(world_of(L), c->floor.body) : NULL))
READER(get_slide_collision_count, push_integer(L, c->collision_count))
READER(get_real_velocity,
       push_vec3(L, v3_along(c->platform_velocity, c->travel, (float)sim_of(L)->tick_rate)))
READER(get_platform_velocity, push_vec3(L, c->platform_velocity))
READER(get_step_rise, push_number(L, c->step_rise))

void open_character(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(radius),
                                        PROPERTY(height),
                                        PROPERTY(step_height),
                                        PROPERTY(max_slope),
                                        PROPERTY(floor_snap_length),
                                        PROPERTY(floor_constant_speed),
                                        PROPERTY(up_direction),
                                        PROPERTY(follows_gravity),
                                        PROPERTY(motion_mode),
                                        PROPERTY(velocity),
                                        PROPERTY(mass),
                                        PROPERTY(push_force),
                                        {0}};
  static const luaL_Reg METHODS[] = {{"move_and_slide", move_and_slide},
                                     {"move_and_collide", move_and_collide},
                                     {"try_set_height", try_set_height},
                                     {"is_on_floor", is_on_floor},
                                     {"is_on_wall", is_on_wall},
                                     {"is_on_ceiling", is_on_ceiling},
                                     {"is_on_wall_only", is_on_wall_only},
                                     {"is_crushed", is_crushed},
                                     {"get_floor_normal", get_floor_normal},
                                     {"get_wall_normal", get_wall_normal},
                                     {"get_ceiling_normal", get_ceiling_normal},
                                     {"get_floor_angle", get_floor_angle},
                                     {"get_floor_node", get_floor_node},
                                     {"get_slide_collisions", get_slide_collisions},
                                     {"get_slide_collision", get_slide_collision},
                                     {"get_slide_collision_count", get_slide_collision_count},
                                     {"get_real_velocity", get_real_velocity},
                                     {"get_platform_velocity", get_platform_velocity},
                                     {"get_step_rise", get_step_rise},
                                     {"get_gravity", get_gravity},
                                     {0}};
  class_define(L, &(ClassDefinition){"CharacterBody3D", "CollisionObject3D", NODE_CHARACTER, 0,
                                     PROPERTIES, METHODS, (const char *[]){"crushed", NULL}});
}
