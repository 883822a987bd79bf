// A line of Lua, sent to the game as an event.
#include "tools/studio.h"

#include <string.h>

enum { SHOWN_LINES = 12, ROW = 20, MAX_LINE = 1000, MAX_SAID = 8000 };

void console_add(Console *console, const char *text) {
  size_t length = strlen(text);
  if (!length) return;
  text_add(&console->said, "%s", length > MAX_SAID ? text + length - MAX_SAID : text);
  size_t start = console->said.count;
  for (int lines = 0; start > 0 && console->said.count - start < MAX_SAID; start--) {
    if (console->said.items[start - 1] == '\n') lines++;
    if (lines > SHOWN_LINES) break;
  }
  text_drop_start(&console->said, start);
}

static void submit(Studio *studio) {
  Console *console = &studio->console;
  if (!console->line.count || studio->run->game->status != STATUS_OK) return;
  char *line = memory_copy_string(console->line.items);
  ARRAY_PUSH(&console->past, line);
  console_add(console, "> ");
  console_add(console, line);
  console_add(console, "\n");
  studio_command(studio, (Event){.kind = EVENT_CONSOLE, .body = line});
  console->line.count = console->recalled = 0;
}

static void recall(Console *console, bool older) {
  if (older && console->recalled < console->past.count) console->recalled++;
  if (!older && console->recalled) console->recalled--;
  console->line.count = 0;
  if (console->recalled)
    text_add(&console->line, "%s", console->past.items[console->past.count - console->recalled]);
}

static void erase_character(Text *line) {
  if (!line->count) return;
  size_t start = line->count - 1;
  while (start && (line->items[start] & 0xc0) == 0x80) start--; // UTF-8's continuation bytes
  text_truncate(line, start);
}

bool console_take(Studio *studio, const Event *event) {
  Console *console = &studio->console;
  if (!console->is_open) return false;
  if (event->kind == EVENT_TEXT && console->line.count < MAX_LINE)
    text_add(&console->line, "%s", event->text);
  if (event->kind != EVENT_KEY || event->value == 0) return event->kind == EVENT_TEXT;
  const char *key = control_name(CONTROL_KEY, event->code);
  if (strcmp(key, "Return") == 0 || strcmp(key, "Keypad Enter") == 0) submit(studio);
  else if (strcmp(key, "Backspace") == 0) erase_character(&console->line);
  else if (strcmp(key, "Up") == 0 || strcmp(key, "Down") == 0) recall(console, *key == 'U');
  else if (strcmp(key, "Escape") == 0) console->is_open = false;
  return !(key[0] == 'F' && key[1] >= '1' && key[1] <= '9');
}

float console_height(const Console *console) {
  return console->is_open ? (SHOWN_LINES + 2) * ROW : 0;
}

void console_draw(Studio *studio) {
  const Console *console = &studio->console;
  if (!console->is_open) return;
  float bottom = console_height(console) - 30;
  studio_rect(studio, 0, 0, studio->width, console_height(console), STUDIO_BACK);
  int count = 0;
  for (const char *at = text_string(&console->said); *at; at++) count += *at == '\n';
  for (const char *at = text_string(&console->said); count; count--, at += strcspn(at, "\n") + 1)
    studio_text(studio, 12, bottom - (float)count * ROW, STUDIO_FAINT, "%.*s",
                (int)strcspn(at, "\n"), at);
  studio_text(studio, 12, bottom + 4, COLOR_WHITE, "> %s_", text_string(&console->line));
}
