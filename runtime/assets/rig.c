#include "assets/rig.h"

#include <stdlib.h>

void rig_free(Rig *rig) {
  FOR_EACH (skin, &rig->skins) ARRAY_FREE(skin);
  FOR_EACH (clip, &rig->clips) {
    FOR_EACH (track, &clip->tracks) {
      free(track->times);
      free(track->values);
    }
    ARRAY_FREE(&clip->tracks);
    free(clip->name);
  }
  ARRAY_FREE(&rig->skins);
  ARRAY_FREE(&rig->clips);
}
