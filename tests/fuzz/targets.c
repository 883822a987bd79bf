#include "targets.h"

#include "animation/clip.h"
#include "host/replay.h"
#include "nav/asset.h"
#include "nav/load.h"
#include "nav/store.h"
#include "net/wire.h"

#include <string.h>
#include <unistd.h>

static char folder[64], path[MAX_PATH];

static void remove_folder(void) { rmdir(folder); }

static Assets *put_file(const char *name, const void *bytes, size_t size) {
  if (!*folder) {
    snprintf(folder, sizeof folder, "%s/lope-fuzz-XXXXXX",
             access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
  }
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "wb");
  REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
  Mount files;
  REQUIRE(mount_open(&files, folder, &(Error){""}));
  return assets_create(&files);
}

static void play_clips(const Level *level) {
  Skeleton *skeleton = skeleton_of(level);
  for (int i = 0; i < (int)level->rig.clips.count; i++) {
    const Clip *clip = clip_of(skeleton, i, &(Error){""});
    if (!clip) continue;
    clip_sample(clip, 0.3f * skeleton_clip_source(skeleton, i)->length, skeleton->pose);
    for (size_t place = 0; place < 4 * skeleton->size.vectors; place++)
      REQUIRE(isfinite(pose_get(skeleton->pose, place)));
  }
  FOR_EACH (node, &level->nodes) {
    if (!node->skin) continue;
    REQUIRE(node->mesh->skins.count == node->mesh->looks.count);
    FOR_EACH (vertex, &node->mesh->skins)
      for (int i = 0; i < MAX_INFLUENCES; i++) REQUIRE(vertex->joints[i] < node->skin->count);
  }
}

static void parse_level(const char *name, const uint8_t *bytes, size_t size) {
  Assets *assets = put_file(name, bytes, size);
  Error error = {""};
  const Level *level = assets_level(assets, name, &error);
  REQUIRE(level || strstr(error.text, name));
  for (size_t i = 0; level && i < level->nodes.count; i++) {
    const Mesh *mesh = level->nodes.items[i].mesh;
    if (!mesh) continue;
    FOR_EACH (index, &mesh->triangles.indices)
      REQUIRE(*index < mesh->looks.count &&
              v3_within(mesh->triangles.positions.items[*index], 1e30f));
  }
  if (level && !*level->rig.failure.text) play_clips(level);
  assets_destroy(assets);
  unlink(path);
}

static void parse_obj(const uint8_t *bytes, size_t size) { parse_level("input.obj", bytes, size); }
static void parse_gltf(const uint8_t *bytes, size_t size) {
  parse_level("input.gltf", bytes, size);
}

/// What is read is also joined, as the first query would have it.
static void parse_faces(const char *name, const void *bytes, size_t size) {
  Assets *assets = put_file(name, bytes, size);
  NavSource source = {0};
  NavStore store = {0};
  Error error = {""};
  NavMesh mesh = {0};
  const NavAsset *kept = NULL;
  if (nav_load(&source, assets, name, NULL, &error))
    kept = nav_asset_add(assets, 1, &source, &error);
  else nav_source_free(&source);
  if (kept) mesh.base = &kept->source;
  REQUIRE(mesh.base ? nav_store_mesh_graph(&store, &mesh) != NULL : *error.text != 0);
  nav_store_free(&store);
  assets_destroy(assets);
  unlink(path);
}

static void parse_mesh_info(const uint8_t *bytes, size_t size) {
  parse_faces("input.json", bytes, size);
}

/// The checksum is mended, or nothing would get past it.
static void parse_navmesh(const uint8_t *bytes, size_t size) {
  Text file = {0};
  uint64_t hash = 0xcbf29ce484222325u;
  size_t body = size < 8 ? 0 : size - 8;
  for (size_t i = 0; i < body; i++) hash = (hash ^ bytes[i]) * 0x100000001b3u;
  text_add_bytes(&file, bytes, body);
  wire_put_fixed(&file, hash, 8);
  parse_faces("input.navmesh", file.items, file.count);
  ARRAY_FREE(&file);
}

void require_a_text_form(const Event *event) {
  Text first = {0};
  Text second = {0};
  EventList read = {0};
  event_format(event, &first);
  char *copy = memory_copy_string(first.items);
  REQUIRE(!strpbrk(copy, "\n\r") && event_parse(copy, 1, &read, &(Error){""}));
  if (read.count == 1) event_format(read.items, &second);
  REQUIRE(read.count > 1 || strcmp(first.items, text_string(&second)) == 0);
  free(copy);
  ARRAY_FREE(&first);
  ARRAY_FREE(&second);
  ARRAY_FREE(&read);
}

static void parse_replay(const uint8_t *bytes, size_t size) {
  assets_destroy(put_file("input.replay", bytes, size));
  Replay replay = {0};
  Error error = {""};
  REQUIRE(replay_load(&replay, path, &error) || strstr(error.text, "input.replay"));
  FOR_EACH (event, &replay.events) require_a_text_form(event);
  replay_free(&replay);
  unlink(path);
}

/// Every file in it is read.
static void parse_zip(const uint8_t *bytes, size_t size) {
  Text zip = {0};
  Error error = {""};
  text_add_bytes(&zip, bytes, size);
  Archive *archive = archive_open_bytes(&zip, &error);
  REQUIRE(archive || *error.text);
  size_t count = 0;
  const ArchiveEntry *entries = archive ? archive_entries(archive, &count) : NULL;
  for (size_t i = 0; i < count; i++) {
    const char *name = entries[i].path;
    REQUIRE(*name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../"));
    Text file = {0};
    bool is_small = entries[i].size < 1 << 20;
    if (is_small && archive_read(archive, &entries[i], &file, &error))
      REQUIRE(file.count == entries[i].size);
    ARRAY_FREE(&file);
  }
  archive_release(archive);
}

const FuzzTarget FUZZ_TARGETS[] = {{"obj", parse_obj},
                                   {"gltf", parse_gltf},
                                   {"mesh_info", parse_mesh_info},
                                   {"navmesh", parse_navmesh},
                                   {"replay", parse_replay},
                                   {"zip", parse_zip},
                                   {"handshake", fuzz_handshake},
                                   {"packets", fuzz_packets},
                                   {"matches", fuzz_matches},
                                   {0}};
