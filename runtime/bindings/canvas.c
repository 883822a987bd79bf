// What scripts draw afresh on every tick: the canvas that `_draw` gets, and lope.draw's debug
// marks.
#include "bindings/bindings.h"
#include "nodes/camera.h"
#include "scene/class.h"

enum { MAX_MARKS = 1 << 20, MAX_TEXT = 4 << 20 };
#define DEFAULT_TEXT_SIZE 22.0f

static Overlay *overlay_with_room(lua_State *L) {
  Overlay *overlay = &sim_of(L)->outputs->overlay;
  if (overlay->marks.count + overlay->lines.count >= MAX_MARKS)
    vm_error(L, "one tick may draw %d things", MAX_MARKS);
  return overlay;
}

static float units(lua_State *L, int index, const char *what) {
  return (float)check_number(L, index, what, -1e6, 1e6);
}
static float text_size(lua_State *L, int index) {
  return optional_float(L, index, "the size", 1, 1000, DEFAULT_TEXT_SIZE);
}

/// Reads a position from `first` and the argument after it.
static Mark begin_mark(lua_State *L, MarkKind kind, int first) {
  if (lua_type(L, 1) != LUA_TUSERDATA || value_tag(L, 1) != TAG_NONE)
    check_failed(L, 1, "self (call methods with ':')", "the canvas");
  Mark mark = {.kind = kind, .player = running_node(sim_of(L))->player, .x = units(L, first, "x")};
  mark.y = units(L, first + 1, "y");
  return mark;
}

static int add_mark(lua_State *L, Mark mark) {
  Overlay *overlay = overlay_with_room(L);
  ARRAY_PUSH(&overlay->marks, mark);
  return 0;
}

static int add_text(lua_State *L, Mark mark, int index) {
  size_t length;
  const char *text = luaL_tolstring(L, index, &length);
  Overlay *overlay = overlay_with_room(L);
  if (overlay->text.count + length > MAX_TEXT)
    vm_error(L, "one tick may draw %d MB of text", MAX_TEXT >> 20);
  overlay_add_text(overlay, mark, text, length);
  return 0;
}

static int canvas_rect(lua_State *L) {
  Mark mark = begin_mark(L, MARK_RECT, 2);
  mark.width = units(L, 4, "the width");
  mark.height = units(L, 5, "the height");
  mark.color = optional_color(L, 6);
  mark.size = optional_float(L, 7, "the corner radius", 0, 1e6, 0);
  mark.outline = optional_float(L, 8, "the outline", 0, 1e6, 0);
  return add_mark(L, mark);
}

static int canvas_circle(lua_State *L) {
  Mark mark = begin_mark(L, MARK_RECT, 2);
  mark.size = (float)check_number(L, 4, "the radius", 0, 1e6);
  mark.x -= mark.size;
  mark.y -= mark.size;
  mark.width = mark.height = 2 * mark.size;
  mark.color = optional_color(L, 5);
  mark.outline = optional_float(L, 6, "the outline", 0, 1e6, 0);
  return add_mark(L, mark);
}

static int canvas_line(lua_State *L) {
  Mark mark = begin_mark(L, MARK_LINE, 2);
  mark.width = units(L, 4, "the end's x") - mark.x;
  mark.height = units(L, 5, "the end's y") - mark.y;
  mark.color = optional_color(L, 6);
  mark.size = optional_float(L, 7, "the width", 0, 1e6, 2);
  return add_mark(L, mark);
}

static int canvas_text(lua_State *L) {
  Mark mark = begin_mark(L, MARK_TEXT, 3);
  mark.color = optional_color(L, 5);
  mark.size = text_size(L, 6);
  if (!lua_isnoneornil(L, 7))
    mark.align = (float)check_choice(L, 7, "the alignment",
                                     (const char *[]){"left", "center", "right", NULL}) /
                 2;
  return add_text(L, mark, 2);
}

static int canvas_image(lua_State *L) {
  Mark mark = begin_mark(L, MARK_IMAGE, 3);
  char path[MAX_PATH];
  check_path(L, 2, "the path", path);
  make_room_for_asset(L);
  Error error;
  mark.image = assets_image(sim_of(L)->assets, path, &error);
  if (!mark.image) vm_error(L, "%s", error.text);
  mark.width = optional_float(L, 5, "the width", 0, 1e6, (float)mark.image->width);
  mark.height = optional_float(L, 6, "the height", 0, 1e6, (float)mark.image->height);
  mark.color = optional_color(L, 7);
  return add_mark(L, mark);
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

static int measure_text(lua_State *L) {
  float size = text_size(L, 2);
  float width;
  int lines;
  font_measure(&sim_of(L)->assets->font, check_string(L, 1, "the text"), &width, &lines);
  return push_vec2(L, width * size, (float)lines * size);
}

static int debug_line(lua_State *L) {
  DebugLine line = {.from = check_point(L, 1, "from")};
  line.to = check_point(L, 2, "to");
  line.color = optional_color(L, 3);
  Overlay *overlay = overlay_with_room(L);
  ARRAY_PUSH(&overlay->lines, line);
  return 0;
}

static int debug_text(lua_State *L) {
  Mark mark = {
      .kind = MARK_WORLD_TEXT, .position = check_point(L, 2, "the position"), .align = 0.5f};
  mark.color = optional_color(L, 3);
  mark.size = text_size(L, 4);
  return add_text(L, mark, 1);
}

void open_canvas(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"line", debug_line, 3},
                                             {"text", debug_text, 4},
                                             {"measure_text", measure_text, 2},
                                             {"get_screen_size", get_screen_size, 1},
                                             {0}};
  static const PublicFunction METHODS[] = {{"rect", canvas_rect, 8},
                                           {"circle", canvas_circle, 6},
                                           {"line", canvas_line, 7},
                                           {"text", canvas_text, 7},
                                           {"image", canvas_image, 7},
                                           {"get_size", get_screen_size, 1},
                                           {0}};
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
