#include "host/replay.h"

#include "assets/system_files.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>

/// Relative to the replay, so that the two can move together, unless they share only the root.
static void add_path(Text *text, const char *word, const char *game, const char *replay) {
  char folder[MAX_PATH];
  char real_folder[OS_MAX_PATH];
  char real_game[OS_MAX_PATH];
  char relative[MAX_PATH];
  Error error;
  path_folder(folder, replay);
  if (!path_is_built_in(game) && os_real_path(game, real_game)) {
    game = real_game;
    size_t top = strcspn(real_game + 1, "/") + 1;
    if (os_real_path(*folder ? folder : ".", real_folder) &&
        strncmp(real_folder, real_game, top) == 0 &&
        path_relative(relative, real_folder, real_game, &error))
      game = relative;
  }
  text_add(text, "%s ", word);
  if (strpbrk(game, TEXT_SPACES "#\"\\")) text_add_quoted(text, game);
  else text_add(text, "%s", game);
  text_add(text, "\n");
}

static void add_mods(Text *text, const Mods *mods, const char *replay) {
  text_add(text, "mods");
  FOR_EACH (mod, &mods->list) {
    if (mod->is_bundled && !mod->has_failed) {
      text_add(text, " ");
      text_add_quoted(text, mod->place);
    }
  }
  text_add(text, "\n");
  FOR_EACH (mod, &mods->list) {
    if (!mod->is_bundled && !mod->has_failed) add_path(text, "mod", mod->place, replay);
    text_add(text, "# %s %s%s\n", mod->id, strpbrk(mod->version, "\n\r") ? "" : mod->version,
             mod->has_failed ? " failed, and is left out" : "");
  }
}

static void add_first_texts(Text *text, const Assets *assets) {
  FOR_EACH (source, &assets->sources) {
    if (!source->was_edited) continue;
    text_add(text, "file ");
    text_add_quoted(text, source->name);
    text_add(text, " ");
    text_add_quoted(text, text_string(&source->text));
    text_add(text, "\n");
  }
}

void replay_add_header(Text *text, const GameSetup *setup, const Game *game, const char *path) {
  text_add(text, "lope-replay %d\n", REPLAY_FORMAT);
  add_path(text, "game", setup->path, path);
  if (setup->character) add_path(text, "character", setup->character, path);
  text_add(text, "seed %" PRId64 "\nsim %d\n", setup->seed, SIM_VERSION);
  for (size_t i = 0; i < setup->arg_count; i++) {
    text_add(text, "%s ", i ? "" : "args");
    text_add_quoted(text, setup->args[i]);
  }
  if (setup->arg_count) text_add(text, "\n");
  if (setup->is_match) text_add(text, "match\n");
  add_mods(text, &game->mods, path);
  if (*game->config.version) text_add(text, "# version %s\n", game->config.version);
  if (game->saved.count) {
    text_add(text, "saved ");
    text_add_quoted(text, game->saved.items);
    text_add(text, "\n");
  }
  add_first_texts(text, game->assets);
}

void replay_add_event(Text *text, const Event *event) {
  text_add(text, "%" PRId64 " ", event->tick);
  event_format(event, text);
  text_add(text, "\n");
}

void replay_add_check(Text *text, int64_t tick, Hash hash) {
  text_add(text, "%" PRId64 " check %016" PRIx64 "\n", tick, hash);
}

/// Keeps the line's spacing and its comment.
static void add_updated_check(Text *text, const char *line, Hash hash) {
  const char *verb = line;
  while (!text_starts_with(verb, "check")) verb++;
  const char *verb_end = verb + strlen("check");
  const char *digits = verb_end + strspn(verb_end, " \t");
  const char *after = digits + strcspn(digits, " \t#");
  text_add(text, "%.*s %016" PRIx64 "%s\n", (int)(verb_end - line), line, hash,
           after == digits ? verb_end : after);
}

bool replay_update(const Replay *replay, Hash final_hash, Error *error) {
  bool needs_check = replay->end > 0;
  FOR_EACH (judgement, &replay->judgements) needs_check &= judgement->expression != NULL;
  Text text = {0};
  char *copy = memory_copy_string(text_string(&replay->source));
  char *cursor = copy;
  size_t next = 0;
  int number = 0;
  for (const char *line = text_next_line(&cursor); line; line = text_next_line(&cursor)) {
    number++;
    const Judgement *judgement =
        next < replay->judgements.count && replay->judgements.items[next].line == number
            ? &replay->judgements.items[next++]
            : NULL;
    if (needs_check && number == replay->end_line) replay_add_check(&text, replay->end, final_hash);
    if (judgement && !judgement->expression) add_updated_check(&text, line, judgement->hash);
    else if (number != replay->sim_line) text_add(&text, "%s\n", line);
    if (number == (replay->sim_line ? replay->sim_line : replay->format_line))
      text_add(&text, "sim %d\n", SIM_VERSION);
  }
  if (needs_check && !replay->end_line) replay_add_check(&text, replay->end, final_hash);
  bool written = strcmp(text_string(&text), text_string(&replay->source)) == 0 ||
                 files_write_system(replay->path, text.items, text.count, error);
  ARRAY_FREE(&text);
  free(copy);
  return written;
}
