// The fields and methods of draw.Material.
#include "assets/glsl.h"
#include "bindings/bindings.h"
#include "bindings/shaders.h"
#include "scene/class.h"
#include "scene/material_value.h"
#include "scene/property.h"

#include <string.h>

enum { SELF = 1, KEY };

#define OWN(member) FIELD(Material, member)

static const Property ROWS[] = {
    {"metallic", PROPERTY_NUMBER, OWN(metallic), .range = {0, 1}},
    {"roughness", PROPERTY_NUMBER, OWN(roughness), .range = {0, 1}},
    {"specular", PROPERTY_NUMBER, OWN(specular), .range = {0, 1}},
    {"emission_energy", PROPERTY_NUMBER, OWN(emission_energy), .range = {0, 1e4}},
    {"normal_scale", PROPERTY_NUMBER, OWN(normal_scale), .range = {-100, 100}},
    {"occlusion_strength", PROPERTY_NUMBER, OWN(occlusion_strength), .range = {0, 1}},
    {"alpha_cutoff", PROPERTY_NUMBER, OWN(alpha_cutoff), .range = {0, 1}},
    {"transparency", PROPERTY_CHOICE, OWN(alpha_mode),
     .choices = (const char *const[]){"opaque", "mask", "blend", "add", NULL}},
    {"cull_mode", PROPERTY_CHOICE, OWN(cull_mode),
     .choices = (const char *const[]){"disabled", "back", "front", NULL}},
    {"render_priority", PROPERTY_INTEGER, OWN(render_priority), .range = {-128, 127}},
    {"unshaded", PROPERTY_BOOLEAN, OWN(is_unshaded)},
    {"no_depth_test", PROPERTY_BOOLEAN, OWN(skips_depth_test)},
};

/// The fields that no row can describe. The first are in the order of MapKind.
static const char *const OTHERS[] = {"albedo_texture",
                                     "metallic_roughness_texture",
                                     "normal_texture",
                                     "occlusion_texture",
                                     "emission_texture",
                                     "albedo_color",
                                     "emission",
                                     "uv_scale",
                                     "uv_offset",
                                     "texture_filter",
                                     "texture_repeat",
                                     "shader",
                                     NULL};
enum { ALBEDO = MAP_COUNT, EMISSION, UV_SCALE, UV_OFFSET, FILTER, REPEAT, SHADER };

static const char *const FILTERS[] = {"linear", "nearest", NULL};

static MaterialValue *check_material(lua_State *L) {
  if (value_tag(L, SELF) != TAG_MATERIAL)
    check_failed(L, SELF, "self (call methods with ':')", "a material");
  return lua_touserdata(L, SELF);
}

static const Property *find_row(const char *name) {
  for (const Property *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++)
    if (strcmp(row->name, name) == 0) return row;
  return NULL;
}

static int find_other(const char *name) {
  int found = text_find(name, OTHERS);
  return found >= 0 && strcmp(OTHERS[found], name) == 0 ? found : -1;
}

static _Noreturn void fail_field(lua_State *L, const char *name) {
  Suggestion suggestion = {.wrong = name};
  for (size_t i = 0; i < COUNT_OF(ROWS); i++) suggestion_consider(&suggestion, ROWS[i].name);
  suggestion_consider_all(&suggestion, OTHERS);
  if (strcmp(name, "color") == 0 || strcmp(name, "albedo") == 0) suggestion.best = OTHERS[ALBEDO];
  if (strcmp(name, "texture") == 0) suggestion.best = OTHERS[MAP_ALBEDO];
  if (strcmp(name, "emission_energy_multiplier") == 0) suggestion.best = "emission_energy";
  vm_error(L, "a Material has no field '%.60s'%s", name, suggestion_hint(&suggestion));
}

static uint8_t to_byte(float value) { return (uint8_t)(255 * clamp_f(value, 0, 1) + 0.5f); }

static int push_linear(lua_State *L, const float rgb[3], float alpha) {
  return push_color(L, (Color){to_byte(linear_to_srgb(rgb[0])), to_byte(linear_to_srgb(rgb[1])),
                               to_byte(linear_to_srgb(rgb[2])), to_byte(alpha)});
}

static int get_other(lua_State *L, const Material *material, int field) {
  const Sampler *sampler = &material->maps[MAP_ALBEDO].sampler;
  switch (field) {
  case ALBEDO: return push_linear(L, material->color, material->color[3]);
  case EMISSION: return push_linear(L, material->emission, 1);
  case UV_SCALE: return push_vec2(L, material->uv_scale[0], material->uv_scale[1]);
  case UV_OFFSET: return push_vec2(L, material->uv_offset[0], material->uv_offset[1]);
  case FILTER: return push_string(L, FILTERS[sampler->magnifies_nearest]);
  case REPEAT: return push_boolean(L, sampler->wrap[0] != WRAP_CLAMP);
  default: material_value_push_kept(L, SELF, OTHERS[field]); return 1;
  }
}

static int get_field(lua_State *L) {
  const Material *material = &check_material(L)->material;
  const char *name = check_string(L, KEY, "the name of a material's field");
  const Property *row = find_row(name);
  if (row) return property_push_field(L, (const char *)material + row->field.offset, row);
  int other = find_other(name);
  if (other >= 0) return get_other(L, material, other);
  lua_getfield(L, lua_upvalueindex(1), name);
  return 1;
}

static void set_map(lua_State *L, MaterialValue *value, MapKind kind) {
  Material *material = &value->material;
  const Image *image = lua_isnil(L, NEW_VALUE) ? NULL : check_image(L, NEW_VALUE, OTHERS[kind]);
  char key[] = {(char)('0' + kind), 0};
  if (image) push_asset_holder(L, &image->asset);
  else lua_pushnil(L);
  material_value_keep(L, SELF, key);
  material->maps[kind].image = image;
  for (int i = 0; kind == MAP_EMISSION && !value->has_chosen_emission && i < 3; i++)
    material->emission[i] = image ? 1 : 0;
  lua_pushvalue(L, NEW_VALUE);
  material_value_keep(L, SELF, OTHERS[kind]);
}

static void set_pair(lua_State *L, float pair[2], const char *name) {
  vec3s given = lua_type(L, NEW_VALUE) == LUA_TNUMBER
                    ? v3_all((float)check_number(L, NEW_VALUE, name, -1e6, 1e6))
                    : check_vector_within(L, NEW_VALUE, name, TAG_VEC2, 1e6f);
  memcpy(pair, given.raw, 2 * sizeof(float));
}

static void set_color(lua_State *L, MaterialValue *value, int field) {
  Material *material = &value->material;
  float linear[4];
  color_to_linear(check_color(L, NEW_VALUE, OTHERS[field]), linear);
  if (field == EMISSION) {
    memcpy(material->emission, linear, sizeof material->emission);
    value->has_chosen_emission = true;
    return;
  }
  memcpy(material->color, linear, sizeof material->color);
  if (!value->has_chosen_alpha_mode)
    material->alpha_mode = linear[3] < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
}

static void set_samplers(lua_State *L, Material *material, int field) {
  for (TextureMap *map = material->maps; map < material->maps + MAP_COUNT; map++) {
    Sampler *sampler = &map->sampler;
    if (field == FILTER) {
      sampler->magnifies_nearest = check_choice(L, NEW_VALUE, OTHERS[field], FILTERS);
      continue;
    }
    sampler->wrap[0] = check_boolean(L, NEW_VALUE, OTHERS[field]) ? WRAP_REPEAT : WRAP_CLAMP;
    sampler->wrap[1] = sampler->wrap[0];
  }
}

static void set_shader(lua_State *L, MaterialValue *value) {
  Material *material = &value->material;
  const ShaderSource *shader = lua_isnil(L, NEW_VALUE) ? NULL : check_shader(L, NEW_VALUE);
  if (shader != material->shader) material->parameters = NULL;
  material->shader = shader;
  if (shader && !value->has_chosen_alpha_mode && glsl_uses(shader->text, "alpha"))
    material->alpha_mode = ALPHA_BLEND;
  lua_pushvalue(L, NEW_VALUE);
  material_value_keep(L, SELF, OTHERS[SHADER]);
}

static int set_material_field(lua_State *L) {
  MaterialValue *value = check_material(L);
  Material *material = &value->material;
  const char *name = check_string(L, KEY, "the name of a material's field");
  const Property *row = find_row(name);
  int field = find_other(name);
  if (row) property_assign_field(L, (char *)material + row->field.offset, row);
  else if (field < 0) fail_field(L, name);
  else if (field < MAP_COUNT) set_map(L, value, (MapKind)field);
  else if (field == ALBEDO || field == EMISSION) set_color(L, value, field);
  else if (field == UV_SCALE) set_pair(L, material->uv_scale, name);
  else if (field == UV_OFFSET) set_pair(L, material->uv_offset, name);
  else if (field == SHADER) set_shader(L, value);
  else set_samplers(L, material, field);
  value->has_chosen_alpha_mode |= row && row->field.offset == offsetof(Material, alpha_mode);
  return 0;
}

/// Gives the material at `index` a list of its own, which starts as a copy.
static ShaderParameters *make_parameters(lua_State *L, int index, Material *material) {
  ShaderParameters *own = push_scratch(L, 1, sizeof *own);
  *own = material->parameters ? *material->parameters : (ShaderParameters){0};
  material_value_keep(L, index, "parameters");
  material->parameters = own;
  return own;
}

static const char *push_parameter_key(lua_State *L, const char *what) {
  return lua_pushfstring(L, "%s %s", what, check_string(L, KEY, "the uniform's name"));
}

static int set_shader_parameter(lua_State *L) {
  Material *material = &check_material(L)->material;
  lua_settop(L, NEW_VALUE);
  if (!material->shader) vm_error(L, "give the material a shader before its parameters");
  ShaderParameter parameter = check_shader_parameter(L, material->shader, KEY, NEW_VALUE);
  if (parameter.image) push_asset_holder(L, &parameter.image->asset);
  else lua_pushnil(L);
  int holder = lua_gettop(L);
  if (!material->parameters) make_parameters(L, SELF, material);
  shader_parameters_set(L, (ShaderParameters *)material->parameters, &parameter);
  const char *key = push_parameter_key(L, "picture");
  lua_pushvalue(L, holder);
  material_value_keep(L, SELF, key);
  key = push_parameter_key(L, "value");
  lua_pushvalue(L, NEW_VALUE);
  material_value_keep(L, SELF, key);
  return 0;
}

static int get_shader_parameter(lua_State *L) {
  if (!check_material(L)->material.parameters) return push_nil(L);
  material_value_push_kept(L, SELF, push_parameter_key(L, "value"));
  return 1;
}

static int duplicate(lua_State *L) {
  const MaterialValue *source = check_material(L);
  lua_settop(L, SELF);
  MaterialValue *copy = push_material(L, &source->material);
  *copy = *source;
  lua_getiuservalue(L, SELF, 1);
  for (lua_pushnil(L); lua_next(L, 3);) material_value_keep(L, 2, lua_tostring(L, -2));
  if (copy->material.parameters) make_parameters(L, 2, &copy->material);
  lua_settop(L, 2);
  return 1;
}

static int material_text(lua_State *L) { return push_string(L, "Material"); }

/// scripts/lope/draw.lua gives it its fields.
static int create_material(lua_State *L) {
  Material material = material_default();
  push_material(L, &material);
  return 1;
}

void open_host_materials(lua_State *L) {
  static const PublicFunction METHODS[] = {{"set_shader_parameter", set_shader_parameter, 3},
                                           {"get_shader_parameter", get_shader_parameter, 2},
                                           {"duplicate", duplicate, 1},
                                           {0}};
  vm_set_functions(
      L, (luaL_Reg[]){{"create_material", create_material}, {"reload_shader", reload_shader}, {0}});
  lua_newtable(L);
  set_field(L, "__name", push_string(L, "material"));
  set_field(L, "__metatable", push_string(L, "material"));
  vm_set_functions(
      L, (luaL_Reg[]){{"__newindex", set_material_field}, {"__tostring", material_text}, {0}});
  lua_newtable(L);
  vm_set_public_functions(L, METHODS);
  lua_pushcclosure(L, get_field, 1);
  lua_setfield(L, -2, "__index");
  lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_MATERIAL);
}
