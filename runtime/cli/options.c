#include "cli/cli.h"

#include "host/game.h"
#include "os/files.h"
#include "os/signals.h"
#include "os/system.h"
#include "os/terminal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static bool is_unattended;

void expect_nobody(void) { is_unattended = true; }

int complain(const char *format, ...) {
  char text[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "lope: %s\n", text);
  if (!is_unattended) os_show_error("The game cannot go on", text, NULL);
  return STATUS_UNUSABLE;
}

void show_progress(void *unused, const char *path, double share) {
  (void)unused;
  fprintf(stderr, "loading %s: %.0f%%%s", path, 100 * share,
          share < 1 && os_is_terminal(stderr) ? "\r" : "\n");
}

int status_after_interruption(int status) {
  return status == STATUS_OK && os_interruption() ? 128 + os_interruption() : status;
}

static const Option *find_option(const CommandLine *line, const char *name) {
  Suggestion suggestion = {.wrong = name};
  for (const Option *option = line->options; option->name; option++) {
    if (strcmp(option->name, name) == 0) return option;
    suggestion_consider(&suggestion, option->name);
  }
  complain("%s has no option %s%s\nSee lope %s --help.", line->name, name,
           suggestion_hint(&suggestion), line->name);
  return NULL;
}

static bool take_value(const Option *option, char *value) {
  Error error;
  if (value && !option->is_no_path) os_use_forward_slashes(value);
  if (option->flag && value) {
    complain("%s takes no value", option->name);
  } else if (option->flag) {
    *option->flag = true;
    return true;
  } else if (!value || !*value || strncmp(value, "--", 2) == 0) {
    complain("%s needs a value after it", option->name);
  } else if (option->writes && !output_may_write(value, option->writes, &error)) {
    complain("%s %s", option->name, error.text);
  } else if (option->text) {
    *option->text = value;
    return true;
  } else if (option->repeats && option->repeats->count == MAX_REPEATS) {
    complain("%s may be given %d times", option->name, MAX_REPEATS);
  } else if (option->repeats) {
    option->repeats->values[option->repeats->count++] = value;
    return true;
  } else if (text_to_integer(value, option->low, option->high, option->number)) {
    return true;
  } else {
    complain("%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option->name,
             option->low, option->high, value);
  }
  return false;
}

bool command_line_read(CommandLine *line, int count, char **words) {
  line->operands = words;
  line->status = STATUS_UNUSABLE;
  for (int i = 0; i < count; i++) {
    char *word = words[i];
    if (strcmp(word, "--") == 0) {
      line->passed_on = words + i + 1;
      line->passed_on_count = count - i - 1;
      break;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
      fputs(line->help, stdout);
      line->status = STATUS_OK;
      return false;
    }
    if (word[0] != '-') {
      os_use_forward_slashes(word);
      words[line->operand_count++] = word;
      continue;
    }
    char *value = word;
    const Option *option = find_option(line, text_next_field(&value, "="));
    if (option && !option->flag && !value && i + 1 < count) value = words[++i];
    if (!option || !take_value(option, value)) return false;
  }
  return true;
}
