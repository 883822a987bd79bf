// CharacterBody3D: a capsule that a script moves, and that slides, steps and rides.
#include "nodes/types.h"
#include "physics/character/character.h"
#include "scene/spatial.h"

#define MAX_SPEED 1e9f // metres a second
#define MIN_SIZE 0.01  // metres: ten skins
#define MAX_SIZE 1000.0

static const char *const MOTION_MODES[] = {"grounded", "floating", NULL};

static void create(Scene *scene, Node *node) {
  node->body = body_create(scene->world, BODY_CHARACTER, node->handle);
}

static Hash hash_state(Hash hash, const Node *node) {
  return character_hash(hash, node->body->character);
}

static void *character_of(Node *node) { return node->body->character; }

static void reshape(Scene *scene, Node *node) { character_reshape(scene->world, node->body); }

static int get_floor_snap_length(lua_State *L, Node *node) {
  const CharacterSettings *settings = &node->body->character->settings;
  return push_float(L, settings->snap_length < 0 ? settings->step_height : settings->snap_length);
}

static int get_floor_max_angle(lua_State *L, Node *node) {
  return push_number(L, node->body->character->settings.max_slope * (PI / 180));
}

static void set_floor_max_angle(lua_State *L, Node *node) {
  double radians = check_number(L, NEW_VALUE, "floor_max_angle, in radians,", 0, PI);
  node->body->character->settings.max_slope = (float)min_d(radians * (180 / PI), 90);
}

static float check_height(lua_State *L, int index) {
  return (float)check_number(L, index, "height", MIN_SIZE, MAX_SIZE);
}

static bool change_height(lua_State *L, Node *node, float height) {
  if (!character_has_room(world_of(L), node->body, height)) return false;
  node->body->character->settings.height = height;
  reshape(scene_of(L), node);
  return true;
}

static void set_height(lua_State *L, Node *node) {
  change_height(L, node, check_height(L, NEW_VALUE));
}

static Node *self_node(lua_State *L) { return check_self(L, &CHARACTER_BODY_TYPE); }

static const Character *self(lua_State *L) { return self_node(L)->body->character; }

static int try_set_height(lua_State *L) {
  Node *node = self_node(L);
  return push_boolean(L, change_height(L, node, check_height(L, 2)));
}

static int get_gravity(lua_State *L) {
  const Body *body = check_self(L, &CHARACTER_BODY_TYPE)->body;
  return push_vec3(
      L, field_effective_gravity(volumes_field(world_of(L), body_middle(body), body->layer)));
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
  Body *body = node->body;
  bool is_test = lua_isboolean(L, 3) && lua_toboolean(L, 3);
  bool blocked = is_test
                     ? character_test_move(world_of(L), body, body->character->feet, motion,
                                           &collision, &travel)
                     : character_move_and_collide(world_of(L), body, motion, &collision, &travel);
  if (!is_test) follow(scene_of(L), node);
  if (!blocked) return push_nil(L);
  push_collision(L, collision);
  set_field(L, "travel", push_vec3(L, travel));
  set_field(L, "remainder", push_vec3(L, v3_sub(motion, travel)));
  set_field(
      L, "fraction",
      push_number(L, v3_length2(motion) > 0 ? min_f(v3_length(travel) / v3_length(motion), 1) : 0));
  return 1;
}

static int test_move(lua_State *L) {
  Body *body = self_node(L)->body;
  vec3s from = value_tag(L, 2) == TAG_VEC3 ? check_point(L, 2, "from")
                                           : check_transform(L, 2, "from").origin;
  vec3s motion = check_point(L, 3, "the motion");
  Vec3d feet = v3_equal(from, body->pose.origin) ? body->character->feet : d3(from);
  vec3s travel;
  Collision collision;
  return push_boolean(L, character_test_move(world_of(L), body, feet, motion, &collision, &travel));
}

static int apply_floor_snap(lua_State *L) {
  Node *node = self_node(L);
  character_snap_to_floor(world_of(L), node->body);
  follow(scene_of(L), node);
  return 0;
}

static int get_last_slide_collision(lua_State *L) {
  const Character *character = self(L);
  if (!character->collision_count) return push_nil(L);
  int last = character->collision_count - 1;
  const Collision *collisions = character->collisions;
  bool is_floor = character->on_floor && v3_equal(collisions[last].normal, character->floor.normal);
  return push_collision(L, collisions[is_floor && last > 0 ? last - 1 : last]);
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

static double angle_between(vec3s a, vec3s b) {
  return maths_atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

static int is_on_floor(lua_State *L) { return push_boolean(L, self(L)->on_floor); }

static int is_on_wall(lua_State *L) { return push_boolean(L, self(L)->on_wall); }

static int is_on_ceiling(lua_State *L) { return push_boolean(L, self(L)->on_ceiling); }

static int is_on_wall_only(lua_State *L) {
  const Character *character = self(L);
  return push_boolean(L, character->on_wall && !character->on_floor && !character->on_ceiling);
}

static int is_crushed(lua_State *L) { return push_boolean(L, self(L)->crushed); }

static int get_floor_normal(lua_State *L) {
  const Character *character = self(L);
  return push_vec3(L, character->on_floor ? character->floor.normal : v3_all(0));
}

static int get_wall_normal(lua_State *L) {
  const Character *character = self(L);
  return push_vec3(L, character->on_wall ? character->wall_normal : v3_all(0));
}

static int get_ceiling_normal(lua_State *L) {
  const Character *character = self(L);
  return push_vec3(L, character->on_ceiling ? character->ceiling_normal : v3_all(0));
}

static int get_floor_angle(lua_State *L) {
  const Character *character = self(L);
  return push_number(
      L, character->on_floor ? angle_between(character->floor.normal, character->settings.up) : 0);
}

static int get_floor_node(lua_State *L) {
  const Character *character = self(L);
  return push_body_node(L, character->on_floor ? world_body(world_of(L), character->floor.body)
                                               : NULL);
}

static int get_slide_collision_count(lua_State *L) {
  return push_integer(L, self(L)->collision_count);
}

static int get_real_velocity(lua_State *L) {
  const Character *character = self(L);
  return push_vec3(
      L, v3_along(character->platform_velocity, character->travel, (float)sim_of(L)->tick_rate));
}

static int get_platform_velocity(lua_State *L) { return push_vec3(L, self(L)->platform_velocity); }

static int get_platform_angular_velocity(lua_State *L) {
  return push_vec3(L, self(L)->platform_angular_velocity);
}

static int get_air_acceleration(lua_State *L) { return push_vec3(L, self(L)->acceleration); }

static int get_step_rise(lua_State *L) { return push_number(L, self(L)->step_rise); }

static const Property PROPERTIES[] = {
    {"radius", PROPERTY_NUMBER, RECORD_FIELD(Character, settings.radius),
     .range = {MIN_SIZE, MAX_SIZE}, .changed = reshape},
    {"height", PROPERTY_NUMBER, RECORD_FIELD(Character, settings.height), .set = set_height},
    {"step_height", PROPERTY_NUMBER, RECORD_FIELD(Character, settings.step_height),
     .range = {0, MAX_SIZE}},
    {"max_slope", PROPERTY_NUMBER, RECORD_FIELD(Character, settings.max_slope), .range = {0, 90},
     .is_degrees = true, .changed = reshape},
    {"floor_max_angle", PROPERTY_COMPUTED, .gives_way = true, .changed = reshape,
     .get = get_floor_max_angle, .set = set_floor_max_angle},
    {"floor_snap_length", PROPERTY_NUMBER, RECORD_FIELD(Character, settings.snap_length),
     .range = {0, MAX_SIZE}, .is_optional = true, .unset = -1, .get = get_floor_snap_length},
    {"floor_constant_speed", PROPERTY_BOOLEAN, RECORD_FIELD(Character, settings.constant_speed)},
    {"flat_foot", PROPERTY_BOOLEAN, RECORD_FIELD(Character, settings.flat_foot)},
    {"pushes_characters", PROPERTY_BOOLEAN, RECORD_FIELD(Character, settings.pushes_characters)},
    {"up_direction", PROPERTY_DIRECTION, RECORD_FIELD(Character, settings.up), .changed = reshape},
    {"follows_gravity", PROPERTY_BOOLEAN, RECORD_FIELD(Character, follows_gravity)},
    {"motion_mode", PROPERTY_CHOICE, RECORD_FIELD(Character, settings.floating),
     .choices = MOTION_MODES},
    {"velocity", PROPERTY_VECTOR, RECORD_FIELD(Character, velocity),
     .range = {-MAX_SPEED, MAX_SPEED}},
    {"mass", PROPERTY_NUMBER, RECORD_FIELD(Character, mass), .range = {1e-3, 1e9}},
    {"push_force", PROPERTY_NUMBER, RECORD_FIELD(Character, push_force), .range = {0, 1e12}},
    {0},
};

static const PublicFunction METHODS[] = {
    {"move_and_slide", move_and_slide, 1},
    {"move_and_collide", move_and_collide, 3},
    {"test_move", test_move, 3},
    {"apply_floor_snap", apply_floor_snap, 1},
    {"get_last_slide_collision", get_last_slide_collision, 1},
    {"try_set_height", try_set_height, 2},
    {"get_gravity", get_gravity, 1},
    {"get_slide_collisions", get_slide_collisions, 1},
    {"get_slide_collision", get_slide_collision, 2},
    {"is_on_floor", is_on_floor, 1},
    {"is_on_wall", is_on_wall, 1},
    {"is_on_ceiling", is_on_ceiling, 1},
    {"is_on_wall_only", is_on_wall_only, 1},
    {"is_crushed", is_crushed, 1},
    {"get_floor_normal", get_floor_normal, 1},
    {"get_wall_normal", get_wall_normal, 1},
    {"get_ceiling_normal", get_ceiling_normal, 1},
    {"get_floor_angle", get_floor_angle, 1},
    {"get_floor_node", get_floor_node, 1},
    {"get_slide_collision_count", get_slide_collision_count, 1},
    {"get_real_velocity", get_real_velocity, 1},
    {"get_platform_velocity", get_platform_velocity, 1},
    {"get_platform_angular_velocity", get_platform_angular_velocity, 1},
    {"get_air_acceleration", get_air_acceleration, 1},
    {"get_step_rise", get_step_rise, 1},
    {0},
};

static const char *const SIGNALS[] = {"crushed", NULL};

const NodeType CHARACTER_BODY_TYPE = {
    .name = "CharacterBody3D",
    .module = "physics",
    .parent = &COLLISION_OBJECT_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = SIGNALS,
    .record = character_of,
    .hash = hash_state,
    .create = create,
};
