#include "tools/plot.h"

#include "assets/output_files.h"

#include <stdio.h>
#include <string.h>

static const char *const INKS[MAX_PLOTTED] = {"#d9480f", "#1c64c8", "#2b8a3e", "#862e9c"};
static const char *const WASHES[] = {"#a5d8ff", "#ffd8a8", "#b2f2bb", "#eebefa",
                                     "#ffec99", "#ffc9c9", "#c5f6fa", "#dee2e6"};

typedef enum { VIEW_TRACK, VIEW_SPEED, VIEW_HEIGHT } View;

/// A chart: where it is on the page, and what it spans.
typedef struct {
  double left, top, width, height;
  double low[2], high[2];
} Chart;

/// Over the ground. A teleport has none of its own.
static double speed_at(const Plotted *run, size_t tick, bool is_level) {
  const Sample *to = &run->track.items[tick];
  if (!tick || to->jumped || !to[-1].is_known) return 0;
  vec3s move = v3_sub(to->position, to[-1].position);
  return (double)v3_length(is_level ? v3(move.x, 0, move.z) : move) * run->tick_rate;
}

static void value_at(const Plotted *run, size_t tick, View view, double value[2]) {
  vec3s at = run->track.items[tick].position;
  value[0] = view == VIEW_TRACK ? at.x : (double)tick / run->tick_rate;
  if (view == VIEW_TRACK) value[1] = at.z;
  else if (view == VIEW_HEIGHT) value[1] = at.y;
  else value[1] = speed_at(run, tick, true);
}

static void fit(Chart *chart, const Plotted *runs, int count, View view) {
  double value[2];
  double spans[2];
  for (int i = 0; i < 2; i++) {
    chart->low[i] = INFINITY;
    chart->high[i] = -INFINITY;
  }
  for (const Plotted *run = runs; run < runs + count; run++) {
    for (size_t tick = 0; tick < run->track.count; tick++) {
      value_at(run, tick, view, value);
      for (int i = 0; i < 2 && run->track.items[tick].is_known; i++) {
        chart->low[i] = min_d(chart->low[i], value[i]);
        chart->high[i] = max_d(chart->high[i], value[i]);
      }
    }
  }
  for (int i = 0; i < 2; i++)
    spans[i] = max_d(chart->high[i] - chart->low[i], i || view == VIEW_TRACK ? 1 : 0.01);
  for (int i = view != VIEW_TRACK; i < 2; i++) { // the track has one scale for both ways
    double middle = (chart->low[i] + chart->high[i]) / 2;
    double half = 0.55 * (view == VIEW_TRACK ? max_d(spans[0], spans[1]) : spans[i]);
    chart->low[i] = middle - half;
    chart->high[i] = middle + half;
  }
  if (view != VIEW_TRACK) {
    chart->low[0] = 0;
    chart->high[0] = max_d(chart->high[0], 0.01);
  }
}

static double page_x(const Chart *chart, double value) {
  return chart->left + chart->width * (value - chart->low[0]) / (chart->high[0] - chart->low[0]);
}

/// From above, -Z is up the page.
static double page_y(const Chart *chart, View view, double value) {
  double share = (value - chart->low[1]) / (chart->high[1] - chart->low[1]);
  return chart->top + chart->height * (view == VIEW_TRACK ? share : 1 - share);
}

static void add_label(Text *svg, double x, double y, const char *style, const char *text) {
  text_add(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
  text_add_xml(svg, text);
  text_add(svg, "</text>\n");
}

/// 1, 2 or 5 times a power of ten.
static double round_step(double least) {
  double power = pow(10, floor(log10(least)));
  if (least <= power) return power;
  if (least <= 2 * power) return 2 * power;
  if (least <= 5 * power) return 5 * power;
  return 10 * power;
}

static void add_grid(Text *svg, const Chart *chart, View view) {
  for (int axis = 0; axis < 2; axis++) {
    double step = round_step((chart->high[axis] - chart->low[axis]) /
                             ((axis ? chart->height : chart->width) / 45));
    for (int64_t count = (int64_t)ceil(chart->low[axis] / step);
         (double)count * step <= chart->high[axis]; count++) {
      char number[32];
      double value = (double)count * step;
      double x = axis ? chart->left : page_x(chart, value);
      double y = axis ? page_y(chart, view, value) : chart->top;
      snprintf(number, sizeof number, "%g", value);
      text_add(svg, "<path d=\"M%.1f %.1f%c%.0f\" stroke=\"#e3e6ea\"/>\n", x, y, axis ? 'h' : 'v',
               axis ? chart->width : chart->height);
      add_label(svg, axis ? x - 6 : x, axis ? y + 4 : y + chart->height + 15,
                axis ? "text-anchor=\"end\"" : "text-anchor=\"middle\"", number);
    }
  }
}

static void add_curve(Text *svg, const Chart *chart, const Plotted *run, View view,
                      const char *ink) {
  double value[2];
  bool has_begun = false;
  text_add(svg,
           "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" stroke-linejoin=\"round\" d=\"",
           ink);
  for (size_t tick = 0; tick < run->track.count; tick++) {
    const Sample *sample = &run->track.items[tick];
    value_at(run, tick, view, value);
    if (sample->is_known)
      text_add(svg, "%c%.1f %.1f", has_begun && !sample->jumped ? 'L' : 'M',
               page_x(chart, value[0]), page_y(chart, view, value[1]));
    has_begun = sample->is_known;
  }
  text_add(svg, "\"/>\n");
  if (view == VIEW_TRACK && run->track.items[0].is_known)
    text_add(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\" fill=\"%s\"/>\n",
             page_x(chart, run->track.items[0].position.x),
             page_y(chart, view, run->track.items[0].position.z), ink);
}

static void add_states(Text *svg, const Chart *time, double top, const Plotted *runs, int count) {
  const char *seen[64];
  size_t seen_count = 0;
  add_label(svg, time->left, top - 8, "font-weight=\"bold\"", "State");
  for (int number = 0; number < count; number++) {
    const Track *track = &runs[number].track;
    double y = top + 22 * number;
    text_add(svg, "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"5\" fill=\"%s\"/>\n", time->left - 12, y + 9,
             INKS[number]);
    for (size_t first = 0, end = 0; first < track->count; first = end) {
      const char *state = track->items[first].state;
      while (end < track->count && strcmp(track->items[end].state, state) == 0) end++;
      size_t index = 0;
      while (index < seen_count && strcmp(seen[index], state) != 0) index++;
      if (!*state || index == COUNT_OF(seen)) continue;
      if (index == seen_count) seen[seen_count++] = state;
      double from = page_x(time, (double)(first ? first - 1 : 0) / runs[number].tick_rate);
      double to = page_x(time, (double)(end - 1) / runs[number].tick_rate);
      text_add(svg, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"18\" fill=\"%s\"/>\n",
               from, y, to - from, WASHES[index % COUNT_OF(WASHES)]);
    }
  }
  double x = time->left + 60;
  for (size_t i = 0; i < seen_count; x += 30 + 7 * (double)strlen(seen[i]), i++) {
    text_add(svg, "<rect x=\"%.0f\" y=\"%.0f\" width=\"12\" height=\"12\" fill=\"%s\"/>\n", x,
             top - 18, WASHES[i % COUNT_OF(WASHES)]);
    add_label(svg, x + 16, top - 8, "", seen[i]);
  }
}

void plot_svg(const Plotted *runs, int count, Text *svg) {
  static const char *const TITLES[] = {"From above: x across and z down, in metres",
                                       "Speed over the ground, m/s, by seconds", "Height, m"};
  Chart charts[] = {{.left = 50, .top = 60, .width = 500, .height = 500},
                    {.left = 620, .top = 60, .width = 550, .height = 170},
                    {.left = 620, .top = 280, .width = 550, .height = 170}};
  text_add(
      svg,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1200\" height=\"600\" viewBox=\"0 0 1200 "
      "600\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#333\">\n"
      "<rect width=\"1200\" height=\"600\" fill=\"#fff\"/>\n");
  for (int number = 0; number < count; number++) {
    text_add(svg, "<circle cx=\"%d\" cy=\"18\" r=\"5\" fill=\"%s\"/>\n", 55 + 285 * number,
             INKS[number]);
    add_label(svg, 66 + 285 * number, 22, "", runs[number].name);
  }
  for (View view = VIEW_TRACK; view <= VIEW_HEIGHT; view++) {
    Chart *chart = &charts[view];
    fit(chart, runs, count, view);
    add_label(svg, chart->left, chart->top - 8, "font-weight=\"bold\"", TITLES[view]);
    add_grid(svg, chart, view);
    for (int number = 0; number < count; number++)
      add_curve(svg, chart, &runs[number], view, INKS[number]);
  }
  add_states(svg, &charts[VIEW_HEIGHT], 500, runs, count);
  text_add(svg, "</svg>\n");
}

static void add_cell(Text *csv, const char *text) {
  bool is_quoted = strpbrk(text, ",\"\n\r") != NULL;
  text_add(csv, "%s", is_quoted ? "\"" : "");
  if (*text && strchr("=+-@\t\r", *text)) text_add(csv, "'"); // or a spreadsheet would run it
  for (; *text; text++) text_add(csv, *text == '"' ? "\"%c" : "%c", *text);
  text_add(csv, "%s", is_quoted ? "\"" : "");
}

void plot_csv(const Plotted *runs, int count, Text *csv) {
  text_add(csv, PLOT_CSV_START);
  for (const Plotted *run = runs; run < runs + count; run++) {
    for (size_t tick = 1; tick < run->track.count; tick++) {
      const Sample *sample = &run->track.items[tick];
      if (!sample->is_known) continue;
      text_add(csv, "%zu,%.4f,%.4f,%.4f,%.4f,%.4f,%.4f,", tick, (double)tick / run->tick_rate,
               sample->position.x, sample->position.y, sample->position.z,
               speed_at(run, tick, false), speed_at(run, tick, true));
      add_cell(csv, sample->state);
      text_add(csv, ",");
      add_cell(csv, run->name);
      text_add(csv, "\n");
    }
  }
}
