#include "os/encoding.h"

#include <iconv.h>
#include <stdint.h>

OsConversion os_convert_to_utf8(const char *encoding, const char *bytes, size_t size, char *utf8,
                                size_t *utf8_size) {
  size_t room = *utf8_size;
  *utf8_size = 0;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return OS_HAS_NO_CONVERTER;
  char *in = (char *)bytes; // iconv only reads it
  char *out = utf8;
  size_t result = iconv(converter, &in, &size, &out, &room);
  iconv_close(converter);
  *utf8_size = (size_t)(out - utf8);
  return result == (size_t)-1 ? OS_TEXT_IS_INVALID : OS_CONVERTED;
}
