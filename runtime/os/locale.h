// Numbers with a decimal point, whatever locale an embedding program has set.
#pragma once

typedef struct {
  void *plain, *outer;
} OsLocale;

/// Gives this thread the "C" locale, until the result is given to `os_restore_locale`.
OsLocale os_use_plain_locale(void);
void os_restore_locale(OsLocale locale);
