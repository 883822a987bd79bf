// lope.h: reading a game.
#include "host/embed.h"

#include "nodes/types.h"

#include <string.h>

_Static_assert(sizeof(lope_look) == sizeof(VertexLook) && sizeof(vec3s) == 3 * sizeof(float),
               "meshes are handed over as they are");
_Static_assert((int)LOPE_WORLD_TEXT == MARK_WORLD_TEXT, "the kinds are in one order");

bool lope_get_pose(lope_game *game, const char *name, lope_pose *pose) {
  const Node *root = game->run.game->sim->scene.root;
  const Node *node = root;
  if (game->is_ruined) return false;
  while (node && (!node_is(node, &NODE_3D_TYPE) || strcmp(node->name, name) != 0))
    node = node_next(node, root);
  if (!node) return error_set(&game->error, "there is no 3D node called '%.60s'", name);
  Pose found = {.position = node->global.origin};
  basis_decompose(&node->global.basis, &found.rotation, &found.scale);
  memcpy(pose->position, found.position.raw, sizeof pose->position);
  memcpy(pose->rotation, found.rotation.raw, sizeof pose->rotation);
  memcpy(pose->scale, found.scale.raw, sizeof pose->scale);
  return true;
}

static bool evaluate(lope_game *game, void *expression) {
  game->answer.count = 0;
  return game_probe(game->run.game, "read", expression, &game->answer) ||
         error_set(&game->error, "%s", text_string(&game->answer));
}

const char *lope_evaluate(lope_game *game, const char *expression) {
  return embed_guard(game, evaluate, (void *)expression) ? text_string(&game->answer) : NULL;
}

static void move_text(Text *to, Text *from) {
  text_add_bytes(to, text_string(from), from->count);
  from->count = 0;
}

/// The program may keep what it is handed, so that stays until `lope_release_assets`.
static void lend(const Asset *asset) { ((Asset *)asset)->is_lent = true; }

static lope_sound sound_of(const SoundCue *cue) {
  lope_sound sound = {.stops = cue->stops,
                      .loops = cue->loops,
                      .has_position = cue->positional,
                      .volume = cue->volume,
                      .position = {cue->position.x, cue->position.y, cue->position.z},
                      .range = cue->range};
  if (!cue->sound) return sound;
  lend(&cue->sound->asset);
  sound.path = cue->sound->path;
  sound.file = cue->sound->file.items;
  sound.file_size = cue->sound->file.count;
  return sound;
}

static bool list_voices(lope_game *game, void *player) {
  const Scene *scene = &game->run.game->sim->scene;
  FOR_EACH (voice, &scene->voices.all) {
    if (voice->is_over) continue;
    SoundCue cue = {voice->sound,
                    false,
                    voice->loops,
                    voice->is_placed,
                    voice_gain(&scene->voices, voice, *(int *)player),
                    voice_place(scene, voice),
                    voice->range};
    ARRAY_PUSH(&game->voices,
               (lope_voice){voice->id, sound_of(&cue), voice->position, voice->pitch});
  }
  return true;
}

const lope_voice *lope_get_voices(lope_game *game, int player, size_t *count) {
  game->voices.count = 0;
  if (player >= 1 && player <= MAX_PLAYERS) embed_guard(game, list_voices, &player);
  *count = game->voices.count;
  return *count ? game->voices.items : NULL;
}

float lope_get_time_scale(const lope_game *game) {
  return game->is_ruined ? 1 : scene_pace(&game->run.game->sim->scene);
}

static bool take_output(lope_game *game, void *output) {
  Outputs *outputs = &game->run.game->outputs;
  game->printed.count = game->warnings.count = game->sounds.count = 0;
  move_text(&game->printed, &outputs->printed);
  move_text(&game->warnings, &outputs->notes);
  move_text(&game->warnings, &outputs->warnings);
  move_text(&game->warnings, &game->run.report);
  FOR_EACH (cue, &outputs->sounds) ARRAY_PUSH(&game->sounds, sound_of(cue));
  outputs->sounds.count = 0;
  *(lope_output *)output = (lope_output){game->printed.items, game->warnings.items,
                                         game->sounds.items, game->sounds.count};
  return true;
}

lope_output lope_take_output(lope_game *game) {
  lope_output output = {"", "", NULL, 0};
  embed_guard(game, take_output, &output);
  return output;
}

static void write_matrix(float matrix[16], const Transform *transform) {
  const vec3s columns[] = {transform->basis.x, transform->basis.y, transform->basis.z,
                           transform->origin};
  for (size_t i = 0; i < 4; i++) {
    memcpy(matrix + 4 * i, columns[i].raw, sizeof columns[i].raw);
    matrix[4 * i + 3] = i == 3 ? 1.0f : 0.0f;
  }
}

static lope_image image_of(const Image *image) {
  if (!image) return (lope_image){0};
  lend(&image->asset);
  return (lope_image){image->file.items, image->file.count};
}

static lope_image font_of(const Font *font) {
  if (!font) return (lope_image){0};
  lend(&font->asset);
  return (lope_image){font->file.items, font->file.count};
}

static bool build_frame(lope_game *game, void *context) {
  const Viewpoint *viewpoint = context;
  const Game *own = game->run.game;
  const Overlay *overlay = &own->outputs.overlay;
  game->items.count = game->marks.count = 0;
  draw_list_build(&game->list, &own->sim->scene, own->assets, viewpoint);
  FOR_EACH (drawn, &game->list.items) {
    if (draw_item_surrounds(drawn, game->list.eye.origin)) continue;
    if (drawn->mesh == own->assets->primitives[PRIMITIVE_QUAD])
      continue; // a sprite, with no picture here
    lend(&drawn->mesh->asset);
    lope_item item = {drawn->mesh->asset.id, .casts_shadow = drawn->casts_shadow};
    write_matrix(item.matrix, &drawn->transform);
    memcpy(item.color, &drawn->color, sizeof item.color);
    const Deformation *bent = &drawn->deformation;
    item.morph_count = (size_t)bent->morph_count;
    item.joint_count = (size_t)bent->joint_count;
    if (item.morph_count) item.morphs = game->list.palette.items[bent->first_morph].numbers;
    if (item.joint_count) item.joints = game->list.palette.items[bent->first_joint].numbers;
    ARRAY_PUSH(&game->items, item);
  }
  FOR_EACH (mark, &overlay->marks) {
    if (mark->player && mark->player != viewpoint->player) continue;
    bool has_text = mark->kind == MARK_TEXT || mark->kind == MARK_WORLD_TEXT;
    ARRAY_PUSH(&game->marks,
               (lope_mark){(lope_mark_kind)mark->kind,
                           {mark->color.r, mark->color.g, mark->color.b, mark->color.a},
                           mark->x,
                           mark->y,
                           mark->width,
                           mark->height,
                           mark->size,
                           mark->outline,
                           mark->align,
                           {mark->position.x, mark->position.y, mark->position.z},
                           has_text ? overlay->text.items + mark->text : "",
                           image_of(mark->image),
                           {mark->crop[0], mark->crop[1], 1 - mark->crop[2], 1 - mark->crop[3]},
                           {mark->clip.x, mark->clip.y, mark->clip.width, mark->clip.height},
                           font_of(mark->font)});
  }
  return true;
}

bool lope_get_frame(lope_game *game, int player, float blend, lope_frame *frame) {
  if (player < 1 || player > MAX_PLAYERS || !isfinite(blend))
    return error_set(&game->error, "players are from 1 to %d, and a blend is from 0 to 1",
                     MAX_PLAYERS);
  float aspect = game->run.game->sim->input.players[player - 1].aspect;
  if (!embed_guard(game, build_frame, &(Viewpoint){player, clamp_f(blend, 0, 1), .aspect = aspect}))
    return false;
  const Lens *lens = &game->list.lens;
  *frame = (lope_frame){{0},
                        lens->fov,
                        lens->near,
                        lens->far,
                        game->items.items,
                        game->items.count,
                        game->marks.items,
                        game->marks.count};
  write_matrix(frame->eye, &game->list.eye);
  return true;
}

_Static_assert(sizeof(lope_skin) == sizeof(VertexSkin), "they are handed over as they are");

static bool list_parts(lope_game *game, void *context) {
  const Mesh *mesh = context;
  game->parts.count = 0;
  FOR_EACH (own, &mesh->parts) {
    lope_part part = {own->first_index, own->index_count,
                      .texture = image_of(own->material->maps[MAP_ALBEDO].image)};
    memcpy(part.color, own->material->color, sizeof part.color);
    if (!material_is_blended(own->material)) part.color[3] = 1;
    ARRAY_PUSH(&game->parts, part);
  }
  return true;
}

static Mesh *find_mesh(const lope_game *game, uint32_t id) {
  if (game->is_ruined) return NULL;
  return mesh_of_asset(asset_store_find_id(&game->run.game->assets->store, id));
}

bool lope_has_mesh(const lope_game *game, uint32_t id) { return find_mesh(game, id) != NULL; }

void lope_release_assets(lope_game *game) {
  if (game->is_ruined) return;
  FOR_EACH (asset, &game->run.game->assets->store.all) (*asset)->is_lent = false;
}

bool lope_get_mesh(lope_game *game, uint32_t id, lope_mesh *mesh) {
  Mesh *own = find_mesh(game, id);
  if (!own) return error_set(&game->error, "there is no mesh %u", id);
  lend(&own->asset);
  if (!embed_guard(game, list_parts, own)) return false;
  *mesh = (lope_mesh){(const float *)own->triangles.positions.items,
                      (const lope_look *)own->looks.items,
                      own->looks.count,
                      own->triangles.indices.items,
                      own->triangles.indices.count,
                      game->parts.items,
                      game->parts.count,
                      (const lope_skin *)own->skins.items,
                      (const float *)own->morph_offsets.items};
  return true;
}
