// A version of a level is its files as one word of text, a zip in Base64, so that an event and a
// replay can hold it.
#pragma once

#include "assets/archive.h"

bool level_version_write(Text *version, const FileCopies *parts, Error *error);

/// Leaves `parts` NULL for a word that holds no files, which stands for those on the disk.
bool level_version_open(Archive **parts, const char *version, Error *error);
