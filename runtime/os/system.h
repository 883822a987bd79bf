// What sets one system apart from the others, and the start and the end of a program on it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *name;            ///< "linux", "windows" or "web"
  bool has_gles;               ///< it draws with WebGL 2, and not with OpenGL 3.3
  bool has_page;               ///< a page has the icon, and decides on the size and on full screen
  const char *graphics_advice; ///< for a user who cannot draw
  const char *displayless_video; ///< SDL's driver that draws with no display; or NULL
  const char *why_no_sockets;    ///< NULL where it has them
  size_t most_reserved;          ///< the bytes of address space that one game may take
} OsTraits;

extern const OsTraits OS_TRAITS;

/// Call it first. It leaves the arguments as UTF-8, and the standard streams writing their bytes as
/// they are.
void os_start_program(int *count, char ***words);

/// For a program that was started with no terminal to read, where that is usual; anywhere else it
/// does nothing. It waits for an answer. `replay` is optional: a file that it offers to the player.
void os_show_error(const char *title, const char *text, const char *replay);

/// As `memmem`, which not every system has. Its time is linear.
const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size);

/// `snprintf` for one conversion, with pointers and "%a" as Linux writes them. The ports' Lua calls
/// it.
int os_format_like_glibc(char *text, size_t size, const char *format, ...);

/// False where there is no page, and the window has to do it.
bool os_set_page_fullscreen(bool is_on);
