// Goes into Lua's own files, so that string.format writes what it does on Linux.
#ifndef __linux__
int os_format_like_glibc(char *text, size_t size, const char *format, ...);
#undef l_sprintf
#define l_sprintf os_format_like_glibc
#endif

// Lua takes Windows for C89, which lacks hexadecimal floats. MinGW has them.
#ifdef _WIN32
#define lua_number2strx(L, text, size, format, number) l_sprintf(text, size, format, (double)(number))
#define lua_strx2number(text, end) lua_str2number(text, end)
#endif

// A buffer that outgrows this makes an object, which scripts can count. Stock Lua has half of it on
// 32-bit systems. libraries.mk gives lope's own code the same.
#undef LUAL_BUFFERSIZE
#define LUAL_BUFFERSIZE 1024
