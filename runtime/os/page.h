// The page around a game in a browser: packaging/web/page.js. Only the web has these.
#pragma once

#include <stdbool.h>

/// Calls back for each of the display's frames, until that gives false. It returns at once.
void os_page_run(bool (*frame)(void *context), void *context);

/// Whether the browser has really given it the mouse.
bool os_page_has_pointer(void);

/// Takes the loading bar away; or, once it has ended, offers to play again.
void os_page_show(bool has_ended);
