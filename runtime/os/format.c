#include "os/system.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Pads it as the flags and the width of the format ask.
static int pad(char *text, size_t size, const char *format, const char *sign, const char *body) {
  size_t flags = strspn(format + 1, "-+ #0");
  int width = (int)strtol(format + 1 + flags, NULL, 10);
  bool is_left = memchr(format + 1, '-', flags);
  bool has_zeros = memchr(format + 1, '0', flags) && !is_left && body[0] == '0';
  char whole[400];
  int zeros = has_zeros ? width - (int)(strlen(sign) + strlen(body)) : 0;
  if (zeros > 0) snprintf(whole, sizeof whole, "%s%.2s%0*d%s", sign, body, zeros, 0, body + 2);
  else snprintf(whole, sizeof whole, "%s%s", sign, body);
  return snprintf(text, size, "%*s", is_left ? -width : width, whole);
}

/// One digit before the point, which is 0 for a subnormal number. A tie rounds to the even digit.
static void write_hexadecimal(char body[200], double number, int precision, bool keeps_point) {
  enum { DIGITS = 13, BIAS = 1023 };
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  int exponent = (int)(bits >> 4 * DIGITS & 0x7ff);
  uint64_t mantissa = (bits & (((uint64_t)1 << 4 * DIGITS) - 1)) | (uint64_t)(exponent > 0)
                                                                       << 4 * DIGITS;
  if (precision >= 0 && precision < DIGITS) {
    uint64_t unit = (uint64_t)1 << 4 * (DIGITS - precision);
    mantissa = (mantissa + unit / 2 - 1 + (mantissa / unit & 1)) / unit * unit;
  }
  char digits[120];
  snprintf(digits, sizeof digits, "%0*llx%0100d", DIGITS + 1, (unsigned long long)mantissa, 0);
  int count = precision < 0 ? DIGITS : precision;
  while (precision < 0 && count && digits[count] == '0') count--;
  int power = number == 0 ? 0 : exponent + !exponent - BIAS;
  snprintf(body, 200, "0x%c%s%.*sp%+d", digits[0], count || keeps_point ? "." : "", count,
           digits + 1, power);
}

static int format_hexadecimal(char *text, size_t size, const char *format, double number) {
  const char *point = strchr(format, '.');
  const char *sign = strchr(format, '+') ? "+" : strchr(format, ' ') ? " " : "";
  char body[200];
  if (isfinite(number))
    write_hexadecimal(body, number, point ? (int)strtol(point + 1, NULL, 10) : -1,
                      strchr(format, '#'));
  else snprintf(body, sizeof body, "%s", isnan(number) ? "nan" : "inf");
  for (char *at = body; strchr(format, 'A') && *at; at++)
    if (*at >= 'a') *at = (char)(*at - 'a' + 'A');
  return pad(text, size, format, signbit(number) ? "-" : sign, body);
}

int os_format_like_glibc(char *text, size_t size, const char *format, ...) {
  char conversion = format[strlen(format) - 1];
  va_list arguments;
  va_start(arguments, format);
  int length;
  if (conversion == 'p') {
    char body[32];
    snprintf(body, sizeof body, "0x%llx", (unsigned long long)(uintptr_t)va_arg(arguments, void *));
    length = pad(text, size, format, "", body);
  } else if (conversion == 'a' || conversion == 'A') {
    length = format_hexadecimal(text, size, format, va_arg(arguments, double));
  } else {
    length = vsnprintf(text, size, format, arguments);
  }
  va_end(arguments);
  return length;
}
