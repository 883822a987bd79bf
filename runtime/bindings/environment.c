// lope.draw's sky, sun and fog, and the passes over the whole picture.
#include "assets/glsl.h"
#include "bindings/bindings.h"
#include "scene/class.h"
#include "scene/material_value.h"
#include "scene/property.h"

#define OWN(member) FIELD(Environment, member)

/// The last is the only one that cannot be undone by copying, so nothing can fail after it.
static const Property ROWS[] = {
    {"sky_top", PROPERTY_COLOR, OWN(sky_top)},
    {"sky_horizon", PROPERTY_COLOR, OWN(sky_horizon)},
    {"ground", PROPERTY_COLOR, OWN(ground)},
    {"sun_color", PROPERTY_COLOR, OWN(sun_color)},
    {"sun_direction", PROPERTY_DIRECTION, OWN(sun_direction)},
    {"sun_energy", PROPERTY_NUMBER, OWN(sun_energy), .range = {0, 100}},
    {"sun_shadows", PROPERTY_BOOLEAN, OWN(sun_shadows)},
    {"ambient_color", PROPERTY_COLOR, OWN(ambient_color)},
    {"ambient_energy", PROPERTY_NUMBER, OWN(ambient_energy), .range = {0, 100}},
    {"fog_color", PROPERTY_OPTIONAL_COLOR, OWN(fog_color)},
    {"fog_density", PROPERTY_NUMBER, OWN(fog_density), .range = {0, 100}},
    {"exposure", PROPERTY_NUMBER, OWN(exposure), .range = {0.001, 1000}},
    {"tonemap", PROPERTY_CHOICE, OWN(tonemap),
     .choices = (const char *const[]){"soft", "filmic", "linear", NULL}},
    {"glow_strength", PROPERTY_NUMBER, OWN(glow_strength), .range = {0, 100}},
    {"gate_depth", PROPERTY_INTEGER, OWN(gate_depth), .range = {1, 16}},
    {"glow_threshold", PROPERTY_NUMBER, OWN(glow_threshold), .range = {0, 100}},
    {"sky", PROPERTY_IMAGE, OWN(sky)},
};

static int set_environment(lua_State *L) {
  const char *keys[COUNT_OF(ROWS) + 1] = {0};
  for (size_t i = 0; i < COUNT_OF(ROWS); i++) keys[i] = ROWS[i].name;
  if (!check_options(L, 1, "the environment", keys))
    check_failed(L, 1, "the environment", "a table");
  lua_settop(L, 1);
  lua_newtable(L); // a plain copy, so that no script runs from here on
  for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
    lua_getfield(L, 1, keys[i]);
    lua_setfield(L, 2, keys[i]);
  }
  Environment changed = scene_of(L)->environment;
  for (const Property *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    lua_settop(L, NEW_VALUE - 1);
    if (lua_getfield(L, 2, row->name) != LUA_TNIL)
      property_assign_field(L, (char *)&changed + row->field.offset, row);
  }
  scene_of(L)->environment = changed;
  return 0;
}

/// What it lacks is false, so that setting the result again brings all of it back.
static int get_environment(lua_State *L) {
  const char *environment = (const char *)&scene_of(L)->environment;
  lua_newtable(L);
  for (const Property *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    property_push_field(L, environment + row->field.offset, row);
    if (lua_isnil(L, -1)) {
      lua_pop(L, 1);
      lua_pushboolean(L, false);
    }
    lua_setfield(L, -2, row->name);
  }
  return 1;
}

static int set_screen_material(lua_State *L) {
  lua_settop(L, 1);
  const Material *material = optional_material(L, 1, "the material");
  if (material && !(material->shader && glsl_defines(material->shader->text, "screen")))
    vm_error(L, "the screen's material needs a shader with 'vec3 screen(vec2 uv)'");
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_SHADERS);
  lua_pushvalue(L, 1);
  lua_rawseti(L, -2, 1);
  scene_of(L)->environment.screen_material = material;
  return 0;
}

static int set_fullscreen(lua_State *L) {
  bool is_on = check_boolean(L, 1, "whether it is full screen");
  bool is_for_all = lua_isnoneornil(L, 2);
  int own = is_for_all ? sim_acting_player(sim_of(L))
                       : (int)check_integer(L, 2, "the player", 1, MAX_PLAYERS);
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    ScreenWish *wish = &sim_of(L)->screen_wishes[player - 1];
    if (!own || own == player) *wish = (ScreenWish){wish->count + 1, is_on};
  }
  return 0;
}

void open_environment(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"set_environment", set_environment, 1},
                                             {"get_environment", get_environment, 0},
                                             {"set_screen_material", set_screen_material, 1},
                                             {"set_fullscreen", set_fullscreen, 2},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
