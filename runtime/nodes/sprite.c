// Sprite3D: a picture in the world, which faces each eye that sees it.
#include "nodes/types.h"
#include "scene/draw_list.h"

#include <string.h>

typedef enum { BILLBOARD_ENABLED, BILLBOARD_FIXED_Y, BILLBOARD_DISABLED } Billboard;

typedef struct {
  Node node;
  ImageField texture;
  float height; ///< metres
  int32_t columns, rows, frame;
  Billboard billboard;
  AlphaMode alpha_mode;
  bool is_shaded, is_nearest, is_flipped, skips_depth_test;
} Sprite;

/// A frame keeps its shape.
static vec3s size_of(const Sprite *sprite, const Transform *place) {
  const Image *image = sprite->texture.image;
  float aspect = (float)sprite->rows / (float)sprite->columns;
  aspect = image ? aspect * (float)image->width / (float)image->height : 1;
  return v3(sprite->height * aspect * v3_length(place->basis.x),
            sprite->height * v3_length(place->basis.y), 1);
}

static Box bounds(const Node *node, const Transform *place) {
  vec3s size = size_of((const Sprite *)node, place);
  return box_around(place->origin, v3_all((size.x + size.y) / 2));
}

static Basis turn_for(const Sprite *sprite, const Transform *place, const Transform *eye) {
  if (sprite->billboard == BILLBOARD_ENABLED) return eye->basis;
  Basis own = {v3_normalize(place->basis.x), v3_normalize(place->basis.y),
               v3_normalize(place->basis.z)};
  vec3s right = v3_normalize(v3_cross(own.y, v3_sub(eye->origin, place->origin)));
  if (sprite->billboard == BILLBOARD_DISABLED || v3_length2(right) == 0) return own;
  return (Basis){right, own.y, v3_cross(right, own.y)};
}

static const Material *material_for(DrawList *list, const Sprite *sprite) {
  Material material = material_default();
  material.specular = 0;
  material.is_sprite = true;
  material.is_unshaded = !sprite->is_shaded;
  material.skips_depth_test = sprite->skips_depth_test;
  material.alpha_mode = sprite->alpha_mode;
  material.maps[MAP_ALBEDO].image = sprite->texture.image;
  material.maps[MAP_ALBEDO].sampler =
      (Sampler){.magnifies_nearest = sprite->is_nearest, .wrap = {WRAP_CLAMP, WRAP_CLAMP}};
  return draw_list_share_material(list, &material);
}

static void draw(DrawList *list, const Node *node, const Transform *place) {
  const Sprite *sprite = (const Sprite *)node;
  Basis turn = turn_for(sprite, place, &list->eye);
  DrawItem item = {assets_primitive(list->assets, PRIMITIVE_QUAD),
                   {basis_scale(&turn, size_of(sprite, place)), place->origin},
                   node->color,
                   .casts_shadow = node->casts_shadow,
                   .material = node->material ? node->material : material_for(list, sprite)};
  int frame = (sprite->frame - 1) % (sprite->columns * sprite->rows);
  int row = frame / sprite->columns;
  float across = 1 / (float)sprite->columns;
  float down = 1 / (float)sprite->rows;
  float left = across * (float)(frame % sprite->columns + sprite->is_flipped);
  float cut[] = {1 - (sprite->is_flipped ? -across : across), 1 - down, left, down * (float)row};
  memcpy(item.uv_cut, cut, sizeof cut);
  draw_list_add(list, node, item);
}

static const Property PROPERTIES[] = {
    {"texture", PROPERTY_IMAGE, FIELD(Sprite, texture)},
    {"height", PROPERTY_NUMBER, FIELD(Sprite, height), .range = {0, 1e4}, .initial = {1}},
    {"color", PROPERTY_COLOR, FIELD(Node, color)},
    {"billboard", PROPERTY_CHOICE, FIELD(Sprite, billboard),
     .choices = (const char *const[]){"enabled", "fixed_y", "disabled", NULL}},
    {"hframes", PROPERTY_INTEGER, FIELD(Sprite, columns), .range = {1, 1024}, .initial = {1}},
    {"vframes", PROPERTY_INTEGER, FIELD(Sprite, rows), .range = {1, 1024}, .initial = {1}},
    {"frame", PROPERTY_INTEGER, FIELD(Sprite, frame), .range = {1, INT32_MAX}, .initial = {1}},
    {"flip_h", PROPERTY_BOOLEAN, FIELD(Sprite, is_flipped)},
    {"transparency", PROPERTY_CHOICE, FIELD(Sprite, alpha_mode), .initial = {ALPHA_BLEND},
     .choices = (const char *const[]){"opaque", "mask", "blend", "add", NULL}},
    {"texture_filter", PROPERTY_CHOICE, FIELD(Sprite, is_nearest),
     .choices = (const char *const[]){"linear", "nearest", NULL}},
    {"shaded", PROPERTY_BOOLEAN, FIELD(Sprite, is_shaded)},
    {"no_depth_test", PROPERTY_BOOLEAN, FIELD(Sprite, skips_depth_test)},
    {"cast_shadow", PROPERTY_BOOLEAN, FIELD(Node, casts_shadow)},
    {"material_override", PROPERTY_MATERIAL, FIELD(Node, material)},
    {0},
};

const NodeType SPRITE_TYPE = {
    .name = "Sprite3D",
    .module = "draw",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .size = sizeof(Sprite),
    .bounds = bounds,
    .draw = draw,
};
