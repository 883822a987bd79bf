// A WAV or Ogg Vorbis file. Only the mixer decodes it, so a headless run never does.
#pragma once

#include "assets/asset_store.h"
#include "assets/path.h"
#include "core/text.h"

typedef struct {
  Asset asset;
  Text file;
  char path[MAX_PATH];
  bool is_ogg;
  double seconds; ///< as its headers have it; 0 if they are damaged
} Sound;

/// Takes the bytes, even when it fails.
Sound *sound_create(Text *file, const char *path, Error *error);
