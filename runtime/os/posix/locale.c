#include "os/locale.h"

#include <locale.h>
#include <stddef.h>

OsLocale os_use_plain_locale(void) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  return (OsLocale){.plain = plain, .outer = uselocale(plain)};
}

void os_restore_locale(OsLocale locale) {
  uselocale(locale.outer);
  if (locale.plain) freelocale(locale.plain);
}
