#include "os/places.h"

#include <stdlib.h>

const char *os_user_folder(OsUserFolder which, char folder[OS_MAX_PATH]) {
  static const struct {
    const char *variable, *under_home, *complaint;
  } FOLDERS[] = {
      [OS_USER_DATA] = {"XDG_DATA_HOME", ".local/share", "neither XDG_DATA_HOME nor HOME is set"},
      [OS_USER_STATE] = {"XDG_STATE_HOME", ".local/state",
                         "neither XDG_STATE_HOME nor HOME is set"}};
  const char *given = getenv(FOLDERS[which].variable);
  const char *home = getenv("HOME");
  int length;
  if (given && *given) length = snprintf(folder, OS_MAX_PATH, "%s", given);
  else if (home && *home)
    length = snprintf(folder, OS_MAX_PATH, "%s/%s", home, FOLDERS[which].under_home);
  else return FOLDERS[which].complaint;
  return length < OS_MAX_PATH ? NULL : "the path of the user's folder is too long";
}
