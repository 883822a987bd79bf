#include "assets/rig.h"

#include <stdlib.h>

void clip_source_free(ClipSource *clip) {
  FOR_EACH (track, &clip->tracks) {
    free(track->times);
    free(track->values);
  }
  ARRAY_FREE(&clip->tracks);
  free(clip->name);
}

void rig_free(Rig *rig) {
  FOR_EACH (skin, &rig->skins) ARRAY_FREE(skin);
  FOR_EACH (clip, &rig->clips) clip_source_free(clip);
  ARRAY_FREE(&rig->skins);
  ARRAY_FREE(&rig->clips);
}
