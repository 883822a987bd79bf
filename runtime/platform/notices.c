#include "platform/notices.h"

#include "input/event.h"

#include <string.h>

#define MARGIN 40.0f
#define TEXT_SIZE 22.0f
#define BANNER_TEXT_SIZE 18.0f

enum { MAX_REPORT_ROWS = 20 };

static void add_line(Overlay *overlay, const char *text, size_t length, float y, float size,
                     Color color) {
  overlay_add_text(overlay,
                   (Mark){.kind = MARK_TEXT, .color = color, .x = MARGIN, .y = y, .size = size},
                   text, length);
}

/// The bytes that fit on one line: whole words where there are any.
static size_t fitting(const Font *font, const char *text, float width) {
  const char *end = text;
  const char *after_space = NULL;
  for (float pen = 0; *end && *end != '\n';) {
    const char *next = end;
    pen += TEXT_SIZE * font_advance(font, text_next_code_point(&next));
    if (pen > width && end > text) return (size_t)((after_space ? after_space : end) - text);
    if (*end == ' ') after_space = next;
    end = next;
  }
  return (size_t)(end - text);
}

void notice_add_error(Overlay *overlay, const Font *font, float width, const char *report,
                      const char *hint) {
  static const char TITLE[] = "The game has stopped";
  float last_y = SCREEN_HEIGHT - MARGIN - TEXT_SIZE;
  ARRAY_PUSH(&overlay->marks, (Mark){.kind = MARK_RECT,
                                     .color = {24, 26, 34, 240},
                                     .width = width,
                                     .height = SCREEN_HEIGHT});
  add_line(overlay, TITLE, strlen(TITLE), MARGIN, 36, (Color){255, 128, 112, 255});
  for (int row = 0; *report && row < MAX_REPORT_ROWS; row++) {
    report += strspn(report, "\t");
    size_t length = fitting(font, report, width - 2 * MARGIN);
    add_line(overlay, report, length, MARGIN + 60 + (float)row * TEXT_SIZE * 1.2f, TEXT_SIZE,
             COLOR_WHITE);
    report += length + (report[length] == '\n');
  }
  add_line(overlay, hint, strlen(hint), last_y, TEXT_SIZE, (Color){160, 168, 184, 255});
}

void notice_add_banner(Overlay *overlay, const Font *font, float width, const char *text, float y,
                       Color back) {
  float text_width;
  int lines;
  font_measure(font, text, &text_width, &lines);
  text_width *= BANNER_TEXT_SIZE;
  size_t length = strlen(text);
  if (text_ends_with(text, "\n")) {
    length--;
    lines--;
  }
  float left = max_f((width - text_width) / 2, 12);
  ARRAY_PUSH(&overlay->marks, (Mark){.kind = MARK_RECT,
                                     .color = back,
                                     .x = left - 10,
                                     .y = y,
                                     .width = text_width + 20,
                                     .height = (float)lines * BANNER_TEXT_SIZE + 12,
                                     .size = 3});
  Mark words = {
      .kind = MARK_TEXT, .color = COLOR_WHITE, .x = left, .y = y + 6, .size = BANNER_TEXT_SIZE};
  overlay_add_text(overlay, words, text, length);
}
