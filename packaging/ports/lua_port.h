// Goes into Lua's own files, so that string.format writes what it does on Linux.
#ifndef __linux__
int os_format_like_glibc(char *text, size_t size, const char *format, ...);
#undef l_sprintf
#define l_sprintf os_format_like_glibc
#endif
