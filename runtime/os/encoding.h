// The system's converter of text.
#pragma once

#include <stddef.h>

typedef enum { OS_CONVERTED, OS_TEXT_IS_INVALID, OS_HAS_NO_CONVERTER } OsConversion;

/// `encoding` is a name such as "UTF-16LE". `*utf8_size` is the room in `utf8`, which must be
/// enough, and becomes the number of bytes written, up to any fault.
OsConversion os_convert_to_utf8(const char *encoding, const char *bytes, size_t size, char *utf8,
                                size_t *utf8_size);
