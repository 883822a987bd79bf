// What scripts draw afresh on every tick: the canvas that `_draw` gets, and lope.draw's debug
// marks.
#include "bindings/canvas.h"

#include "bindings/bindings.h"
#include "nodes/camera.h"

enum { MAX_MARKS = 1 << 20 };

Overlay *overlay_with_room(lua_State *L) {
  Overlay *overlay = &sim_of(L)->outputs->overlay;
  if (overlay->marks.count + overlay->lines.count >= MAX_MARKS)
    vm_error(L, "one tick may draw %d things", MAX_MARKS);
  return overlay;
}

static float units(lua_State *L, int index, const char *what) {
  return (float)check_number(L, index, what, -1e6, 1e6);
}

Mark canvas_begin_mark(lua_State *L, MarkKind kind, int first) {
  if (lua_type(L, 1) != LUA_TUSERDATA || value_tag(L, 1) != TAG_NONE)
    check_failed(L, 1, "self (call methods with ':')", "the canvas");
  Mark mark = {.kind = kind, .player = running_node(sim_of(L))->player, .x = units(L, first, "x")};
  mark.y = units(L, first + 1, "y");
  mark.clip = sim_of(L)->outputs->overlay.clip;
  return mark;
}

static int add_mark(lua_State *L, Mark mark) {
  Overlay *overlay = overlay_with_room(L);
  ARRAY_PUSH(&overlay->marks, mark);
  return 0;
}

static int canvas_rect(lua_State *L) {
  Mark mark = canvas_begin_mark(L, MARK_RECT, 2);
  mark.width = units(L, 4, "the width");
  mark.height = units(L, 5, "the height");
  mark.color = optional_color(L, 6);
  mark.size = optional_float(L, 7, "the corner radius", 0, 1e6, 0);
  mark.outline = optional_float(L, 8, "the outline", 0, 1e6, 0);
  return add_mark(L, mark);
}

static int canvas_circle(lua_State *L) {
  Mark mark = canvas_begin_mark(L, MARK_RECT, 2);
  mark.size = (float)check_number(L, 4, "the radius", 0, 1e6);
  mark.x -= mark.size;
  mark.y -= mark.size;
  mark.width = mark.height = 2 * mark.size;
  mark.color = optional_color(L, 5);
  mark.outline = optional_float(L, 6, "the outline", 0, 1e6, 0);
  return add_mark(L, mark);
}

static int canvas_line(lua_State *L) {
  Mark mark = canvas_begin_mark(L, MARK_LINE, 2);
  mark.width = units(L, 4, "the end's x") - mark.x;
  mark.height = units(L, 5, "the end's y") - mark.y;
  mark.color = optional_color(L, 6);
  mark.size = optional_float(L, 7, "the width", 0, 1e6, 2);
  return add_mark(L, mark);
}

static int canvas_clip(lua_State *L) {
  ClipBox *clip = &sim_of(L)->outputs->overlay.clip;
  if (lua_gettop(L) == 1) {
    *clip = (ClipBox){0};
    return 0;
  }
  Mark mark = canvas_begin_mark(L, MARK_RECT, 2);
  float width = max_f(units(L, 4, "the width"), 1e-6f);
  *clip = (ClipBox){mark.x, mark.y, width, max_f(units(L, 5, "the height"), 0)};
  return 0;
}

enum { IMAGE_OPTIONS = 8 };

/// In pixels: x, y, width and height. False if there is none.
static bool read_image_options(lua_State *L, Mark *mark, float region[4]) {
  if (!check_options(L, IMAGE_OPTIONS, "the options", (const char *[]){"region", "filter", NULL}))
    return false;
  if (lua_getfield(L, IMAGE_OPTIONS, "filter") != LUA_TNIL)
    mark->is_nearest = check_choice(L, -1, "filter", (const char *[]){"linear", "nearest", NULL});
  if (lua_getfield(L, IMAGE_OPTIONS, "region") == LUA_TNIL) return false;
  if (!lua_istable(L, -1)) check_failed(L, -1, "region", "{ x, y, width, height }, in pixels");
  for (int i = 0; i < 4; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, i + 1);
    region[i] =
        (float)check_number(L, -1, "each part of { x, y, width, height }", 0, MAX_IMAGE_SIDE);
  }
  return true;
}

static int canvas_image(lua_State *L) {
  lua_settop(L, IMAGE_OPTIONS);
  Mark mark = canvas_begin_mark(L, MARK_IMAGE, 3);
  float region[4] = {0};
  bool has_region = read_image_options(L, &mark, region);
  mark.image = check_image(L, 2, "the path");
  const float whole[] = {(float)mark.image->width, (float)mark.image->height};
  for (int axis = 0; axis < 2; axis++) {
    if (!has_region) region[2 + axis] = whole[axis];
    if (region[axis] + region[2 + axis] > whole[axis] + 0.01f)
      vm_error(L, "the region reaches outside %s, which is %g by %g", lua_tostring(L, 2), whole[0],
               whole[1]);
    mark.crop[axis] = region[axis] / whole[axis];
    mark.crop[2 + axis] = 1 - (region[axis] + region[2 + axis]) / whole[axis];
  }
  mark.width = optional_float(L, 5, "the width", 0, 1e6, region[2]);
  mark.height = optional_float(L, 6, "the height", 0, 1e6, region[3]);
  mark.color = optional_color(L, 7);
  return add_mark(L, mark);
}

static int get_image_size(lua_State *L) {
  const Image *image = check_image(L, 1, "the path");
  return push_vec2(L, (float)image->width, (float)image->height);
}

static int get_screen_size(lua_State *L) {
  Sim *sim = sim_of(L);
  float aspect =
      lua_type(L, 1) == LUA_TNUMBER
          ? input_player(&sim->input, (int)check_integer(L, 1, "the player", 1, MAX_PLAYERS))
                ->aspect
          : camera_aspect(&sim->input, running_node(sim));
  return push_vec2(L, SCREEN_HEIGHT * aspect, SCREEN_HEIGHT);
}

static int debug_line(lua_State *L) {
  DebugLine line = {.from = check_point(L, 1, "from")};
  line.to = check_point(L, 2, "to");
  line.color = optional_color(L, 3);
  Overlay *overlay = overlay_with_room(L);
  ARRAY_PUSH(&overlay->lines, line);
  return 0;
}

void open_canvas(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"line", debug_line, 3},
                                             {"get_image_size", get_image_size, 1},
                                             {"get_screen_size", get_screen_size, 1},
                                             {0}};
  static const PublicFunction METHODS[] = {
      {"rect", canvas_rect, 8},         {"circle", canvas_circle, 6},
      {"line", canvas_line, 7},         {"text", canvas_text, 8},
      {"image", canvas_image, 8},       {"clip", canvas_clip, 5},
      {"get_size", get_screen_size, 1}, {0}};
  vm_set_public_functions(L, FUNCTIONS);
  // Not a table, as every `_draw` gets the same one and none may change it for the rest.
  *(ValueTag *)lua_newuserdatauv(L, sizeof(ValueTag), 0) = TAG_NONE;
  lua_newtable(L);
  set_field(L, "__name", push_string(L, "canvas"));
  set_field(L, "__metatable", push_string(L, "canvas"));
  lua_newtable(L);
  vm_set_public_functions(L, METHODS);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_CANVAS);
}
