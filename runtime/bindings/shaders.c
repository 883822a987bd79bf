#include "bindings/shaders.h"

#include "assets/glsl.h"
#include "bindings/bindings.h"
#include "scene/class.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SHADER_BYTES = 256 << 10 };

/// Its user value is its text.
typedef struct {
  ValueTag tag;
  ShaderSource source;
  char name[];
} ShaderValue;

static void check_text(lua_State *L, const char *name, const char *text) {
  if (strlen(text) > MAX_SHADER_BYTES)
    vm_error(L, "%s: a shader may have %d kB", name, MAX_SHADER_BYTES >> 10);
  if (text_starts_with(text + strspn(text, " \t\r\n"), "#version"))
    vm_error(L, "%s:1: remove the #version line; lope puts its own before a shader", name);
  if (!glsl_defines(text, "surface") && !glsl_defines(text, "vertex") &&
      !glsl_defines(text, "screen"))
    vm_error(L,
             "%s:1: a shader needs 'void surface(inout Surface s)', 'void vertex(inout Vertex v)' "
             "or 'vec3 screen(vec2 uv)'",
             name);
}

/// Pops the text, for the shader that is under it.
static void take_text(lua_State *L) {
  ShaderSource *shader = &((ShaderValue *)lua_touserdata(L, -2))->source;
  const char *text = lua_tostring(L, -1);
  check_text(L, shader->name, text);
  lua_setiuservalue(L, -2, 1);
  shader->text = text;
  shader->version = hash_string(hash_string(0, shader->name), text);
  shader->is_for_screen_only = !glsl_defines(text, "surface") && !glsl_defines(text, "vertex");
  shader->reads_scene = glsl_uses(text, "scene_color") || glsl_uses(text, "scene_distance");
}

const ShaderSource *check_shader(lua_State *L, int index) {
  char path[MAX_PATH];
  char name[MAX_PATH];
  check_path(L, index, "shader", path);
  if (!text_ends_with(path, ".glsl")) vm_error(L, "a shader is the path of a .glsl file");
  files_resolve(&sim_of(L)->assets->files, path, name);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_SHADERS);
  if (lua_getfield(L, -1, name) == LUA_TNIL) {
    lua_pop(L, 1);
    ShaderValue *made = lua_newuserdatauv(L, sizeof *made + strlen(name) + 1, 1);
    *made = (ShaderValue){TAG_NONE, {.name = made->name}};
    memcpy(made->name, name, strlen(name) + 1);
    bindings_push_source(L, name);
    take_text(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, name);
  }
  const ShaderValue *value = lua_touserdata(L, -1);
  lua_pop(L, 2);
  return &value->source;
}

int reload_shader(lua_State *L) {
  const char *name = check_string(L, 1, "the file");
  check_string(L, 2, "the text");
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_SHADERS);
  if (lua_getfield(L, -1, name) == LUA_TNIL) vm_error(L, "%s: no material has this shader", name);
  lua_pushvalue(L, 2);
  take_text(L);
  return 0;
}

static void read_value(lua_State *L, int index, ShaderParameter *parameter) {
  ValueTag tag = value_tag(L, index);
  bool is_text = lua_type(L, index) == LUA_TSTRING;
  if (lua_type(L, index) == LUA_TNUMBER || lua_isboolean(L, index)) {
    parameter->width = 1;
    parameter->numbers[0] = lua_isboolean(L, index) ? (float)lua_toboolean(L, index)
                                                    : check_float(L, index, parameter->name);
  } else if (tag == TAG_VEC2 || tag == TAG_VEC3) {
    parameter->width = tag == TAG_VEC2 ? 2 : 3;
    vec3s vector = check_vector_within(L, index, parameter->name, tag, 1e12f);
    memcpy(parameter->numbers, vector.raw, sizeof vector.raw);
  } else if (is_text && !strchr(lua_tostring(L, index), '.')) {
    parameter->width = 4;
    parameter->is_color = true;
    color_to_linear(check_color(L, index, parameter->name), parameter->numbers);
  } else if (is_text) {
    parameter->image = check_image(L, index, parameter->name);
  } else {
    check_failed(L, index, parameter->name,
                 "a number, a boolean, a vector, a colour such as \"#f80\" or a picture's path");
  }
}

ShaderParameter check_shader_parameter(lua_State *L, const ShaderSource *shader, int name,
                                       int value) {
  const char *given = check_string(L, name, "the uniform's name");
  if (strlen(given) >= MAX_PARAMETER_NAME)
    vm_error(L, "a uniform's name may have %d letters", MAX_PARAMETER_NAME - 1);
  if (!glsl_line_of_uniform(shader->text, given))
    vm_warn(L, "%s has no uniform '%s'", shader->name, given);
  ShaderParameter parameter = {0};
  snprintf(parameter.name, sizeof parameter.name, "%s", given);
  read_value(L, value, &parameter);
  return parameter;
}

void shader_parameters_set(lua_State *L, ShaderParameters *all, const ShaderParameter *parameter) {
  int place = all->count;
  int images = parameter->image != NULL;
  for (int i = 0; i < all->count; i++) {
    if (strcmp(all->items[i].name, parameter->name) == 0) place = i;
    else images += all->items[i].image != NULL;
  }
  if (place == MAX_SHADER_PARAMETERS || images > MAX_SHADER_IMAGES)
    vm_error(L, "a shader may be given %d parameters, of which %d pictures", MAX_SHADER_PARAMETERS,
             MAX_SHADER_IMAGES);
  all->items[place] = *parameter;
  all->count += place == all->count;
}
