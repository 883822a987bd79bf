// One frame of a scene, between its last two ticks. Making one never changes the game.
#pragma once

#include "assets/assets.h"
#include "camera/lens.h"
#include "input/stick_lead.h"
#include "scene/corrections.h"
#include "scene/effects.h"
#include "scene/view_volume.h"

/// A joint is three: the rows of its matrix. A morph target is one: its first offset, and its
/// weight.
typedef struct {
  float numbers[4];
} PaletteRow;

/// How a model bends one of its meshes, by rows of the list's palette.
typedef struct {
  int first_joint, joint_count, first_morph, morph_count;
  Box bounds; ///< of the bent mesh
} Deformation;

/// A capsule, from inside which a model is not drawn.
typedef struct {
  vec3s from, to;
  float radius;
} Inside;

typedef struct {
  const Mesh *mesh;
  Transform transform;
  Color color;
  bool casts_shadow;
  bool is_of_model; ///< it has a deformation, and no grid
  Deformation deformation;
  Inside inside;
  const Material *material; ///< in place of the mesh's own; or NULL
  float uv_cut[4];          ///< a sprite's frame: how much less than all of u and v, and from where
  uint32_t node;            ///< the index of its handle, to break ties
  Box bounds;               ///< in the world
  int cut;                  ///< from 1, among the list's `cuts`; 0 for none
} DrawItem;

static inline const Material *draw_item_material(const DrawItem *item, const MeshPart *part) {
  return item->material ? item->material : part->material;
}

enum { MAX_LIGHTS = 64, MAX_SHADOWED_LIGHTS = 4, MAX_BLOBS = 32 };

#define SUN_SHADOW_REACH 110.0f // metres from the eye

typedef struct {
  vec3s position, direction;
  vec3s color; ///< linear, times its energy
  float range, attenuation;
  float cos_inner, cos_outer; ///< of a spot's cone; both are under -1 for all round
  bool casts_shadow;          ///< once the list is gathered, only the nearest few
  float distance;             ///< from the eye; by this the nearest are chosen
  uint32_t node;
} DrawLight;

/// A round shadow on what faces `up`, within `depth` of its centre.
typedef struct {
  vec3s position, up;
  float radius, depth, opacity;
  float distance;
} DrawBlob;

/// Particles, or a trail. The GPU works their places out from rows of the palette.
typedef struct {
  const EffectLook *look;
  const ParticleMotion *motion; ///< NULL for a trail
  int first_row, row_count;
  int quad_count;
  float scale;  ///< of particles
  vec3s centre; ///< by which it is sorted
} DrawEffect;

bool draw_item_surrounds(const DrawItem *item, vec3s eye);

typedef struct {
  Transform pane; ///< from a unit square to the opening
  Transform pose; ///< of the opening, without its size
  Transform exit; ///< where the view through it is from, and the plane behind which nothing is
  bool is_joined; ///< what is part-way through it shows at the exit too
} DrawGate;

/// What is behind this plane is left out.
typedef struct {
  vec3s point, normal;
} DrawCut;

typedef struct {
  int player;
  float blend; ///< 0 is the tick before the last, 1 the last
  float aspect;
  float mouse_right, mouse_down; ///< counts that no tick has had yet
  const StickLead *stick_lead;   ///< optional
  bool has_eye;                  ///< in place of the camera's
  Transform eye;
  const Corrections *corrections; ///< optional
} Viewpoint;

/// A node that has lately moved, where this frame has it.
typedef struct {
  const Node *node;
  Box bounds;
} Restless;

typedef struct {
  uint32_t frame; ///< it is known if this is the list's
  Transform place;
} KnownPlace;

/// What a node has left to do for its items, which are in the list already.
typedef struct DrawJob {
  void (*run)(DrawList *list, const struct DrawJob *job, int thread); ///< it changes only those
  const Node *node;
  Transform place;
  size_t first_item;
} DrawJob;

struct DrawList {
  ARRAY(DrawItem) items;
  ARRAY(PaletteRow) palette;
  ARRAY(DrawLight) lights;    ///< the nearest first
  float next_shadow_distance; ///< of the nearest light that has had to go without
  ARRAY(DrawBlob) blobs;
  ARRAY(DrawEffect) effects;
  ViewVolume volume; ///< what the eye sees
  ARRAY(DrawGate) gates;
  ARRAY(DrawCut) cuts;
  Transform eye; ///< without scale
  Lens lens;
  Environment environment;
  int player;
  double seconds; ///< since the game began

  // For the hooks of node types, while it is being built.
  const Scene *scene;
  Assets *assets;
  const Viewpoint *viewpoint;

  uint32_t frame;
  ARRAY(KnownPlace) places; ///< by the index of a node's handle
  ARRAY(Restless) restless;
  ARRAY(DrawJob) jobs;
  ARRAY(Material *) sprite_materials; ///< so that like sprites are drawn in one call
  size_t visited;                     ///< nodes and boxes, since the frame began
};

/// Finds the camera, the sun and the gates. The scene and the viewpoint must stay as they are until
/// the last gathering. Each of these reuses the list's memory.
void draw_list_begin(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint);

/// Fills it with what may be seen from an eye, or may cast a shadow on that.
void draw_list_gather(DrawList *list, const Transform *eye);

/// Begins it, and fills it with all that the tree has, in its order.
void draw_list_build(DrawList *list, const Scene *scene, Assets *assets,
                     const Viewpoint *viewpoint);
void draw_list_free(DrawList *list);

// For the hooks of node types.

/// Where a node stands in this frame.
const Transform *draw_list_place(DrawList *list, const Node *node);

/// Adds all that a node shows.
void draw_list_add_node(DrawList *list, const Node *node, const Transform *place);

/// Cuts what is part-way through a gate, and adds the rest of it at the exit. See draw_crossings.c.
void draw_list_add_crossings(DrawList *list);

/// Gives it its bounds.
void draw_list_add(DrawList *list, const Node *node, DrawItem item);

/// Sets its `bounds` from its other fields.
void draw_item_bound(DrawItem *item);

/// Runs the jobs that nodes have added. Until then their items have no place.
void draw_list_finish_jobs(DrawList *list);

/// A material that lasts as long as the list, and is the same for all equal ones.
const Material *draw_list_share_material(DrawList *list, const Material *material);
