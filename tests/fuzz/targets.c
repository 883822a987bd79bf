#include "targets.h"

#include "nav/asset.h"
#include "nav/load.h"
#include "nav/store.h"
#include "net/match.h"

#include <string.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "fault: %s\n", #condition), abort()))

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
  Files files;
  REQUIRE(files_open(&files, folder, &(Error){""}));
  return assets_create(&files);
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

/// Its line of a replay must read back as the same line.
static void require_a_text_form(const Event *event) {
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

static void send_nowhere(void *context, int peer, const void *bytes, size_t size) {
  (void)context;
  (void)peer;
  (void)bytes;
  REQUIRE(size <= MAX_PACKET);
}

static void disconnect(void *context, int peer) {
  (void)context;
  (void)peer;
}

static void open_match(Match *match, bool is_host) {
  GameSetup game = {.path = BUILT_IN "demos",
                    .script = "require('lope.net').spawn_players(function() end)"};
  REQUIRE(match_open(match, &(MatchOptions){is_host, .seats = 1},
                     &(RunOptions){game, .last_tick = 200},
                     (Transport){send_nowhere, disconnect, NULL}, &(Error){""}));
}

/// A client gets the host's true terms first, and a host a true greeting.
static void play_packets(Reader *in, bool is_host) {
  Match *match = memory_new(2, sizeof *match);
  Match *host = match + 1;
  open_match(match, is_host);
  if (is_host) {
    match_receive(match, 0, (char[]){PACKET_HELLO, PROTOCOL, SIM_VERSION, 0}, 4, 0);
  } else {
    open_match(host, true);
    text_add_bytes(&match->peers[0].channel.unread, host->stream.items, host->stream.count);
    match_close(host);
  }
  for (int frame = 0; frame < 40 && in->at < in->end; frame++) {
    size_t size = wire_get_fixed(in, 1);
    size_t left = (size_t)(in->end - in->at);
    match_update(match, frame / 20.0);
    match_receive(match, 0, in->at, size = size < left ? size : left, frame / 20.0);
    in->at += size;
  }
  match_update(match, 2);
  REQUIRE(!match->run.game || match->run.game->status == STATUS_OK);
  REQUIRE(!is_host || match->status == STATUS_OK);
  match_close(match);
  free(match);
}

/// The first byte says what follows: records, terms, or packets for a host or a client, each after
/// its size.
static void parse_packets(const uint8_t *bytes, size_t size) {
  Reader in = wire_read(bytes, size);
  uint64_t what = wire_get_fixed(&in, 1);
  Terms terms = {0};
  int64_t tick = 0;
  if (what == 'h' || what == 'c') {
    play_packets(&in, what == 'h');
  } else if (what == 't') {
    terms_read(&terms, &in);
    terms_free(&terms);
  } else {
    for (Record record; wire_get_record(&in, &record, &tick);)
      if (record.kind < RECORD_CHECK) require_a_text_form(&record.event);
  }
}

const FuzzTarget FUZZ_TARGETS[] = {{"obj", parse_obj},
                                   {"gltf", parse_gltf},
                                   {"mesh_info", parse_mesh_info},
                                   {"navmesh", parse_navmesh},
                                   {"replay", parse_replay},
                                   {"packets", parse_packets},
                                   {0}};
