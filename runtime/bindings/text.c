// Text on the canvas and in the world, and the game's fonts. Each run of one font and one colour on
// one line becomes a mark.
#include "bindings/bindings.h"
#include "bindings/canvas.h"

#include <string.h>

enum { MAX_TEXT = 4 << 20 };
#define DEFAULT_TEXT_SIZE 22.0f

typedef struct {
  const Font *fonts[MAX_FONTS + 2];
  TextStyle style;
  float size, line_spacing, outline;
  Color outline_color;
  size_t visible; ///< letters
} Setting;

static const Font *check_font(lua_State *L, int index) {
  char path[MAX_PATH];
  Error error;
  check_path(L, index, "a font", path);
  make_room_for_asset(L);
  const Font *font = assets_font(sim_of(L)->assets, path, &error);
  if (!font) vm_error(L, "%s", error.text);
  return font;
}

static int set_fonts(lua_State *L) {
  Sim *sim = sim_of(L);
  const Font *fonts[MAX_FONTS];
  int count = lua_gettop(L);
  if (count > MAX_FONTS) vm_error(L, "a game may have %d fonts to fall back on", MAX_FONTS);
  for (int i = 0; i < count; i++) {
    fonts[i] = check_font(L, i + 1);
    push_asset_holder(L, &fonts[i]->asset); // while the next is loaded
  }
  for (int i = 0; i < count; i++) holdings_add(&sim->scene.holdings, sim->arena, &fonts[i]->asset);
  for (int i = 0; i < sim->font_count; i++)
    holdings_remove(&sim->scene.holdings, &sim->fonts[i]->asset);
  for (int i = 0; i < count; i++) sim->fonts[i] = fonts[i];
  sim->font_count = count;
  return 0;
}

/// The font is read last, as nothing holds it and reading a field may run a script.
static void read_options(lua_State *L, int index, Setting *setting) {
  enum { WIDTH, MARKUP, SPACING, OUTLINE, OUTLINE_COLOR, VISIBLE, FONT };
  static const char *const KEYS[] = {
      "width", "markup", "line_spacing", "outline", "outline_color", "visible_characters",
      "font",  NULL};
  if (!check_options(L, index, "the options", KEYS)) return;
  int first = lua_gettop(L) + 1;
  for (int i = 0; KEYS[i]; i++) lua_getfield(L, index, KEYS[i]);
  setting->style.width = optional_float(L, first + WIDTH, "width", 1, 1e6, 0) / setting->size;
  setting->style.has_markup = lua_toboolean(L, first + MARKUP);
  setting->line_spacing = optional_float(L, first + SPACING, "line_spacing", 0.1, 10, 1);
  setting->outline = optional_float(L, first + OUTLINE, "outline", 0, 100, 0);
  if (!lua_isnil(L, first + OUTLINE_COLOR))
    setting->outline_color = check_color(L, first + OUTLINE_COLOR, "outline_color");
  float visible = optional_float(L, first + VISIBLE, "visible_characters", -1, 1e9, -1);
  if (visible >= 0) setting->visible = (size_t)visible;
  if (!lua_isnil(L, first + FONT))
    setting->fonts[setting->style.font_count++] = check_font(L, first + FONT);
}

/// `options` is 0 for none. The result lasts until the next.
static const TextLayout *lay_out(lua_State *L, const char *text, Color color, int size, int options,
                                 Setting *setting) {
  Sim *sim = sim_of(L);
  *setting = (Setting){.style = {setting->fonts, .color = color},
                       .size = optional_float(L, size, "the size", 1, 1000, DEFAULT_TEXT_SIZE),
                       .line_spacing = 1,
                       .outline_color = {0, 0, 0, 255},
                       .visible = SIZE_MAX};
  if (options) read_options(L, options, setting);
  for (int i = 0; i < sim->font_count; i++)
    setting->fonts[setting->style.font_count++] = sim->fonts[i];
  setting->fonts[setting->style.font_count++] = &sim->assets->font;
  if (strlen(text) > MAX_TEXT) vm_error(L, "one tick may draw %d MB of text", MAX_TEXT >> 20);
  Error error;
  const TextLayout *layout =
      layout_cache_get(&sim->outputs->layouts, text, &setting->style, &error);
  if (!layout) vm_error(L, "%s", error.text);
  return layout;
}

static size_t end_of_run(const TextLayout *layout, size_t first, size_t most) {
  const Letter *letters = layout->letters.items;
  size_t end = first + 1;
  while (end < most && letters[end].font == letters[first].font &&
         letters[end].line == letters[first].line && letters[end].code_point != '\n' &&
         memcmp(&letters[end].color, &letters[first].color, sizeof(Color)) == 0)
    end++;
  return end;
}

/// A run that is a whole line keeps its alignment, for a program that draws with a font of its own.
static Mark place_run(const TextLayout *layout, const Setting *setting, Mark mark, size_t first,
                      size_t end) {
  const Letter *start = &layout->letters.items[first];
  const Letter *last = &layout->letters.items[end - 1];
  float width = layout->line_widths.items[start->line];
  mark.y += (float)start->line * setting->size * setting->line_spacing;
  mark.size = setting->size;
  mark.font = start->font->asset.id ? start->font : NULL;
  if (start->x == 0 && last->x + last->advance == width) return mark;
  mark.x += (start->x - mark.align * width) * setting->size;
  mark.align = 0;
  return mark;
}

/// With an outline in `whole`, all of them take its colour.
static void add_runs(lua_State *L, const TextLayout *layout, const Setting *setting, Mark whole) {
  size_t most = setting->visible < layout->letters.count ? setting->visible : layout->letters.count;
  for (size_t first = 0, end; first < most; first = end) {
    const Letter *letters = layout->letters.items;
    end = end_of_run(layout, first, most);
    if (letters[first].code_point == '\n') continue;
    Overlay *overlay = overlay_with_room(L);
    if (overlay->text.count > MAX_TEXT)
      vm_error(L, "one tick may draw %d MB of text", MAX_TEXT >> 20);
    Mark mark = place_run(layout, setting, whole, first, end);
    if (whole.outline == 0) mark.color = letters[first].color;
    mark.text = overlay->text.count;
    for (size_t i = first; i < end; i++) text_add_code_point(&overlay->text, letters[i].code_point);
    text_add_bytes(&overlay->text, "", 1);
    ARRAY_PUSH(&overlay->marks, mark);
  }
}

static int add_text(lua_State *L, Mark mark, int text, int color, int options) {
  Setting setting;
  const char *string = luaL_tolstring(L, text, NULL);
  mark.color = optional_color(L, color);
  const TextLayout *layout = lay_out(L, string, mark.color, color + 1, options, &setting);
  if (setting.outline > 0) {
    Mark under = mark;
    under.outline = setting.outline;
    under.color = setting.outline_color;
    under.color.a = (uint8_t)(under.color.a * mark.color.a / 255);
    add_runs(L, layout, &setting, under);
  }
  add_runs(L, layout, &setting, mark);
  if (layout->missing)
    vm_warn(L, "no font has some letters of this text, so they show as boxes; add one with "
               "draw.set_fonts");
  return 0;
}

int canvas_text(lua_State *L) {
  static const char *const ALIGNMENTS[] = {"left", "center", "right", NULL};
  lua_settop(L, 8);
  Mark mark = canvas_begin_mark(L, MARK_TEXT, 3);
  if (!lua_isnil(L, 7)) mark.align = (float)check_choice(L, 7, "the alignment", ALIGNMENTS) / 2;
  return add_text(L, mark, 2, 5, 8);
}

static int world_text(lua_State *L) {
  lua_settop(L, 5);
  Mark mark = {
      .kind = MARK_WORLD_TEXT, .position = check_point(L, 2, "the position"), .align = 0.5f};
  return add_text(L, mark, 1, 3, 5);
}

static int measure_text(lua_State *L) {
  Setting setting;
  lua_settop(L, 3);
  const TextLayout *layout =
      lay_out(L, check_string(L, 1, "the text"), COLOR_WHITE, 2, 3, &setting);
  float lines = 1 + (float)(layout->line_widths.count - 1) * setting.line_spacing;
  return push_vec2(L, layout->width * setting.size, lines * setting.size);
}

static int count_characters(lua_State *L) {
  Setting setting;
  lua_settop(L, 3);
  const TextLayout *layout =
      lay_out(L, check_string(L, 1, "the text"), COLOR_WHITE, 3, 2, &setting);
  return push_integer(L, (lua_Integer)layout->letters.count);
}

void open_text(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"text", world_text, 5},
                                             {"measure_text", measure_text, 3},
                                             {"count_characters", count_characters, 2},
                                             {"set_fonts", set_fonts, MAX_FONTS},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
