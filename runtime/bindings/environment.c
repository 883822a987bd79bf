// lope.draw's sky, sun and fog.
#include "bindings/bindings.h"
#include "scene/class.h"

static const char *const KEYS[] = {"sky_top",        "sky_horizon",   "ground",
                                   "sun_color",      "sun_direction", "sun_energy",
                                   "ambient_energy", "fog_density",   NULL};
enum { COLORS = 4, DIRECTION = COLORS, FIRST_NUMBER, NUMBERS = 3 };

typedef struct {
  Color *colors[COLORS];
  float *numbers[NUMBERS];
} Fields;

static Fields fields_of(Environment *e) {
  return (Fields){{&e->sky_top, &e->sky_horizon, &e->ground, &e->sun_color},
                  {&e->sun_energy, &e->ambient_energy, &e->fog_density}};
}

static int set_environment(lua_State *L) {
  Environment changed = scene_of(L)->environment;
  Fields fields = fields_of(&changed);
  if (!check_options(L, 1, "the environment", KEYS))
    check_failed(L, 1, "the environment", "a table");
  for (int i = 0; KEYS[i]; i++) {
    if (lua_getfield(L, 1, KEYS[i]) == LUA_TNIL) continue;
    if (i < COLORS) *fields.colors[i] = check_color(L, lua_gettop(L), KEYS[i]);
    else if (i == DIRECTION) changed.sun_direction = check_direction(L, -1, KEYS[i]);
    else *fields.numbers[i - FIRST_NUMBER] = (float)check_number(L, -1, KEYS[i], 0, 100);
  }
  scene_of(L)->environment = changed;
  return 0;
}

static int get_environment(lua_State *L) {
  Fields fields = fields_of(&scene_of(L)->environment);
  lua_newtable(L);
  for (int i = 0; i < COLORS; i++) set_field(L, KEYS[i], push_color(L, *fields.colors[i]));
  for (int i = 0; i < NUMBERS; i++)
    set_field(L, KEYS[FIRST_NUMBER + i], push_float(L, *fields.numbers[i]));
  set_field(L, KEYS[DIRECTION], push_vec3(L, scene_of(L)->environment.sun_direction));
  return 1;
}

void open_environment(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {
      {"set_environment", set_environment, 1}, {"get_environment", get_environment, 0}, {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
