// Finds the builds of lope that games are packed with.
#include "cli/pack.h"

#include "assets/embedded.h"
#include "assets/system_files.h"
#include "os/files.h"
#include "os/system.h"

#include <string.h>

static const struct {
  const char *port, *program;
} PORTS[] = {[TARGET_LINUX] = {"portable", "lope"},
             [TARGET_WINDOWS] = {"windows", "lope.exe"},
             [TARGET_WEB] = {"web", "player.wasm"}};

/// From this program's folder: in a checkout's build folder, in an installed tree, and right beside
/// it.
static const char *const PLACES[] = {"..", "../lib/lope", "."};

bool runtime_read(const Runtime *runtime, const char *name, Text *bytes, Error *error) {
  char path[MAX_PATH];
  return path_format(path, error, "%s/%s", runtime->folder, name) &&
         files_read_system(path, bytes, error);
}

bool runtime_open_own(Runtime *runtime, Error *error) {
  return files_read_system(os_own_executable(), &runtime->program, error) &&
         files_read_system(BUILT_IN LICENSES_FILE, &runtime->licenses, error);
}

static bool find_folder(Runtime *runtime, Target target) {
  char own[OS_MAX_PATH];
  char folder[MAX_PATH];
  char program[MAX_PATH];
  Error unused;
  if (!os_real_path(os_own_executable(), own)) return false;
  path_folder(folder, own);
  for (size_t i = 0; i < COUNT_OF(PLACES); i++)
    if (path_format(runtime->folder, &unused, "%s/%s/%s", folder, PLACES[i], PORTS[target].port) &&
        path_format(program, &unused, "%s/%s", runtime->folder, PORTS[target].program) &&
        !os_is_missing(program))
      return true;
  return false;
}

bool runtime_open(Runtime *runtime, Target target, Error *error) {
  const char *port = PORTS[target].port;
  if (target != TARGET_WEB && strcmp(embedded_port, port) == 0)
    return runtime_open_own(runtime, error);
  if (!find_folder(runtime, target))
    return error_set(
        error,
        "this lope lacks its %s build; run `./dev build %s` in lope's sources, and then install "
        "it again, or copy build/%s beside this program",
        port, port, port);
  if (!runtime_read(runtime, PORTS[target].program, &runtime->program, error)) return false;
  if (!os_find_bytes(text_string(&runtime->program), runtime->program.count, embedded_stamp,
                     strlen(embedded_stamp) + 1))
    return error_set(
        error,
        "the build in %s is of other sources than this lope, so their replays could differ; "
        "run `./dev build` and `./dev build %s` again",
        runtime->folder, port);
  return runtime_read(runtime, LICENSES_FILE, &runtime->licenses, error);
}

void runtime_free(Runtime *runtime) {
  ARRAY_FREE(&runtime->program);
  ARRAY_FREE(&runtime->licenses);
  *runtime->folder = 0;
}
