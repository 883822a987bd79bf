// Just enough of a web server to show a page on loopback.
#pragma once

#include "core/text.h"
#include "os/sockets.h"

/// Fills the empty `body` with the file of that path, which has no `/` before it. It gives the
/// status: 200, or with words in the body, 404 or 500.
typedef int (*HttpHandler)(void *context, const char *path, Text *body);

/// Until the program is interrupted.
void http_serve(OsSocket listener, HttpHandler handler, void *context);
