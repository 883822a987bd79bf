#include "render/gl.h"

#include <stddef.h>

Gl gl;

static void *find_required(void *(*find)(const char *name), const char *name, bool *has_all) {
  void *function = find(name);
  *has_all &= function != NULL;
  return function;
}

bool gl_load(void *(*find)(const char *name)) {
  bool has_all = true;
#define X(name) gl.name = (__typeof__(gl.name))find_required(find, "gl" #name, &has_all);
  GL_FUNCTIONS(X)
#undef X
  return has_all;
}
