// The tuning panel: a switch for each overlay, a slider for each export, and a button that saves
// them.
#include "tools/studio.h"

#include "assets/json.h"
#include "assets/system_files.h"
#include "os/files.h"

#include <string.h>

#define WIDTH 400.0f
#define SLIDER_LEFT 240.0f
#define SLIDER_WIDTH 145.0f
#define TUNABLES "tunables.json"

enum {
  SWITCH_ROWS = (SHOW_COUNT + 2) / 3,
  SAVE_ROW = SWITCH_ROWS,
  FIRST_DIAL_ROW,
  ROWS = 27,
  MAX_DIALS = 2000
};

static const char *const SHOWINGS[SHOW_COUNT] = {
    "Trail", "Colliders", "Contacts", "Navmesh", "State", "Inputs", "Times", "Bones", "Joints"};

static bool read_dial(Dial *dial, char *line) {
  const char *node = text_next_field(&line, "\t");
  const char *field = text_next_field(&line, "\t");
  const char *value = text_next_field(&line, "\t");
  if (!value || snprintf(dial->node, sizeof dial->node, "%s", node) >= (int)sizeof dial->node ||
      snprintf(dial->field, sizeof dial->field, "%s", field) >= (int)sizeof dial->field)
    return false;
  dial->is_switch = !text_to_number(value, &dial->value);
  if (dial->is_switch) dial->value = *value == 't';
  return text_to_number(text_next_field(&line, "\t"), &dial->low) &&
         text_to_number(text_next_field(&line, "\t"), &dial->high) &&
         text_to_number(text_next_field(&line, "\t"), &dial->step) && dial->high > dial->low;
}

void panel_read(Studio *studio) {
  Panel *panel = &studio->panel;
  if (!panel->is_open || studio->run->game->status != STATUS_OK) return;
  Text answer = {0};
  panel->dials.count = 0;
  panel->held = 0;
  char *cursor = game_probe(studio->run->game, "exports", "", &answer) ? answer.items : NULL;
  while (cursor && panel->dials.count < MAX_DIALS) {
    char *line = text_next_line(&cursor);
    if (!line) break;
    Dial dial = {0};
    if (read_dial(&dial, line)) ARRAY_PUSH(&panel->dials, dial);
  }
  ARRAY_FREE(&answer);
}

static void put_tuning(cJSON *root, const Event *tune) {
  cJSON *values = json_get(root, tune->subject);
  if (!cJSON_IsObject(values)) {
    cJSON_DeleteItemFromObjectCaseSensitive(root, tune->subject);
    values = cJSON_AddObjectToObject(root, tune->subject);
  }
  cJSON_DeleteItemFromObjectCaseSensitive(values, tune->text);
  double number;
  if (text_to_number(tune->body, &number)) cJSON_AddNumberToObject(values, tune->text, number);
  else cJSON_AddBoolToObject(values, tune->text, text_same(tune->body, "true"));
}

/// Adds every tuning of this run to what the file has.
static bool save(const Run *run, Error *error) {
  char path[MAX_PATH];
  Text old = {0};
  if (!files_system_path(&run->game->assets->files, TUNABLES, path))
    return error_set(error, "Only a game in a folder can keep its tuning.");
  if (os_is_missing(path)) text_add(&old, "{\"format\": 1}");
  else if (!files_read_system(path, &old, error)) return false;
  cJSON *root = json_parse(&old, path, error);
  ARRAY_FREE(&old);
  if (!root) return false;
  const EventList *lists[] = {&run->history, &run->pending};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    FOR_EACH (event, lists[i])
      if (event->kind == EVENT_TUNE) put_tuning(root, event);
  char *text = cJSON_Print(root);
  bool saved = text && files_write_system(path, text, strlen(text), error);
  cJSON_free(text);
  cJSON_Delete(root);
  return saved;
}

static void slide(Panel *panel, float x) {
  Dial *dial = &panel->dials.items[panel->held - 1];
  double value =
      dial->low + (dial->high - dial->low) * clamp_d((x - SLIDER_LEFT) / SLIDER_WIDTH, 0, 1);
  if (dial->step > 0)
    value = clamp_d(dial->low + round((value - dial->low) / dial->step) * dial->step, dial->low,
                    dial->high);
  panel->is_due |= value != dial->value;
  dial->value = value;
}

static void press(Studio *studio, float x, int row) {
  Panel *panel = &studio->panel;
  size_t showing = (size_t)row * 3 + (size_t)(x / (WIDTH / 3));
  size_t index = (size_t)row + (size_t)panel->first_row - FIRST_DIAL_ROW;
  Error error;
  if (row < SWITCH_ROWS && showing < SHOW_COUNT) studio->shows[showing] ^= true;
  if (row == SAVE_ROW)
    studio_say(studio, "%s", save(studio->run, &error) ? "Saved " TUNABLES : error.text);
  if (row < FIRST_DIAL_ROW || index >= panel->dials.count || x < SLIDER_LEFT - 10) return;
  panel->held = (int)index + 1;
  Dial *dial = &panel->dials.items[index];
  if (dial->is_switch) {
    dial->value = 1 - dial->value;
    panel->is_due = true;
  } else {
    slide(panel, x);
  }
}

bool panel_take(Studio *studio, const Event *event) {
  Panel *panel = &studio->panel;
  if (!panel->is_open || (event->kind != EVENT_MOUSE_BUTTON && event->kind != EVENT_MOUSE_MOTION))
    return false;
  if (event->has_position) {
    panel->x = event->x - (studio->width - WIDTH);
    panel->y = event->y;
  }
  if (panel->held) {
    if (!panel->dials.items[panel->held - 1].is_switch) slide(panel, panel->x);
    if (event->kind == EVENT_MOUSE_BUTTON && event->value == 0) {
      panel_update(studio);
      panel->held = 0;
    }
    return true;
  }
  if (panel->x < 0 || panel->x >= WIDTH || panel->y < 0 || panel->y >= ROWS * STUDIO_ROW ||
      event->kind == EVENT_MOUSE_MOTION || event->value == 0)
    return false;
  int most = (int)panel->dials.count - (ROWS - FIRST_DIAL_ROW);
  if (event->code == MOUSE_WHEEL_UP) panel->first_row -= panel->first_row > 0;
  else if (event->code == MOUSE_WHEEL_DOWN) panel->first_row += panel->first_row < most;
  else press(studio, panel->x, (int)(panel->y / STUDIO_ROW));
  return true;
}

void panel_update(Studio *studio) {
  Panel *panel = &studio->panel;
  if (!panel->is_due || !panel->held || studio->run->game->status != STATUS_OK) return;
  panel->is_due = false;
  const Dial *dial = &panel->dials.items[panel->held - 1];
  char value[32];
  if (dial->is_switch) snprintf(value, sizeof value, "%s", dial->value > 0 ? "true" : "false");
  else snprintf(value, sizeof value, "%.6g", dial->value);
  Event event = {.kind = EVENT_TUNE, .subject = dial->node, .body = value};
  memcpy(event.text, dial->field, sizeof event.text);
  studio_command(studio, event);
}

static void draw_switch(Studio *studio, float x, float y, bool is_on) {
  studio_rect(studio, x, y + 5, 14, 14, is_on ? STUDIO_ACCENT : (Color){70, 76, 92, 255});
}

static void draw_dial(Studio *studio, const Dial *dial, float left, float y) {
  studio_text(studio, left + 10, y + 3, COLOR_WHITE, "%.20s", dial->field);
  if (dial->is_switch) {
    draw_switch(studio, left + SLIDER_LEFT, y, dial->value > 0);
    return;
  }
  float share = (float)clamp_d((dial->value - dial->low) / (dial->high - dial->low), 0, 1);
  studio_text(studio, left + 186, y + 3, STUDIO_FAINT, "%.4g", dial->value);
  studio_rect(studio, left + SLIDER_LEFT, y + 10, SLIDER_WIDTH, 4, (Color){70, 76, 92, 255});
  studio_rect(studio, left + SLIDER_LEFT + SLIDER_WIDTH * share - 4, y + 4, 8, 16, STUDIO_ACCENT);
}

void panel_draw(Studio *studio) {
  const Panel *panel = &studio->panel;
  if (!panel->is_open) return;
  float left = studio->width - WIDTH;
  int rows = FIRST_DIAL_ROW + (int)panel->dials.count - panel->first_row;
  if (rows > ROWS) rows = ROWS;
  if (rows < FIRST_DIAL_ROW) rows = FIRST_DIAL_ROW;
  studio_rect(studio, left, 0, WIDTH, (float)rows * STUDIO_ROW + 6, STUDIO_BACK);
  for (int i = 0; i < SHOW_COUNT; i++) {
    int row = i / 3;
    float x = left + 10 + (float)(i % 3) * WIDTH / 3;
    float y = (float)row * STUDIO_ROW;
    draw_switch(studio, x, y, studio->shows[i]);
    studio_text(studio, x + 22, y + 3, COLOR_WHITE, "%s", SHOWINGS[i]);
  }
  studio_text(studio, left + 10, SAVE_ROW * STUDIO_ROW + 3, STUDIO_ACCENT, "%s",
              panel->dials.count ? "Save to " TUNABLES : "No node has `exports` to tune");
  for (int row = FIRST_DIAL_ROW; row < rows; row++) {
    const Dial *dial = &panel->dials.items[row - FIRST_DIAL_ROW + panel->first_row];
    float y = (float)row * STUDIO_ROW;
    if (row == FIRST_DIAL_ROW || strcmp(dial->node, dial[-1].node) != 0) { // on a tab at its side
      studio_rect(studio, left - 130, y, 130, STUDIO_ROW, STUDIO_BACK);
      studio_text(studio, left - 122, y + 3, STUDIO_ACCENT, "%.13s", dial->node);
    }
    draw_dial(studio, dial, left, y);
  }
}
