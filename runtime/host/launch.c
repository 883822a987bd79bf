#include "host/launch.h"

#include "os/files.h"

static const char *copy_of(Launch *launch, const char *string) {
  if (!string) return NULL;
  ARRAY_PUSH(&launch->copies, memory_copy_string(string));
  return launch->copies.items[launch->copies.count - 1];
}

static void copy_lists(Launch *launch, const lope_options *given) {
  GameSetup *setup = &launch->options.setup;
  for (const char *const *arg = given->args; arg && *arg; arg++)
    ARRAY_PUSH(&launch->args, copy_of(launch, *arg));
  if (given->args) {
    setup->args = launch->args.items;
    setup->arg_count = launch->args.count;
  }
  for (const char *const *mod = given->mods; mod && *mod; mod++)
    ARRAY_PUSH(&launch->mods, copy_of(launch, *mod));
  FOR_EACH (path, &launch->replay.mod_paths) ARRAY_PUSH(&launch->mods, *path);
  setup->mods.paths = launch->mods.items;
  setup->mods.path_count = launch->mods.count;
  for (const lope_module *module = given->modules; module && module->name; module++)
    ARRAY_PUSH(&launch->modules, (lope_module){copy_of(launch, module->name), module->open});
  setup->modules = launch->modules.items;
  setup->module_count = launch->modules.count;
}

bool launch_prepare(Launch *launch, const lope_options *given, Error *error) {
  RunOptions *options = &launch->options;
  *options = (RunOptions){.record = copy_of(launch, given->record), .last_tick = NO_LAST_TICK};
  if (os_is_same_file(given->record, given->replay) || os_is_same_file(given->record, given->game))
    return error_set(error,
                     "%s: recording there would overwrite what is being played; name another file",
                     given->record);
  if (given->replay) {
    if (!replay_load(&launch->replay, given->replay, error)) return false;
    options->setup = replay_setup(&launch->replay);
    options->replay = &launch->replay;
    options->last_tick = launch->replay.end;
  }
  if (given->game) options->setup.path = copy_of(launch, given->game);
  if (!options->setup.path || !*options->setup.path)
    return error_set(error, "run needs a game%s, as in: lope run my-game",
                     given->replay ? ", since the replay names none" : "");
  if (!given->game && !path_is_built_in(options->setup.path) && os_is_missing(options->setup.path))
    return error_set(
        error, "%s: its game, %s, is not here; name your own, as in: lope run my-game --replay %s",
        given->replay, options->setup.path, given->replay);
  if (given->character) options->setup.character = copy_of(launch, given->character);
  if (given->seed) options->setup.seed = *given->seed;
  if (given->last_tick) options->last_tick = *given->last_tick;
  options->setup.keeps_saves = given->keeps_saves;
  options->setup.time_limit = given->time_limit;
  options->setup.threads = given->threads;
  options->setup.progress = (Progress){given->on_progress, given->context};
  copy_lists(launch, given);
  return true;
}

void launch_free(Launch *launch) {
  FOR_EACH (copy, &launch->copies) free(*copy);
  ARRAY_FREE(&launch->copies);
  ARRAY_FREE(&launch->args);
  ARRAY_FREE(&launch->mods);
  ARRAY_FREE(&launch->modules);
  replay_free(&launch->replay);
}
