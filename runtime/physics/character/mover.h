// One move of one character, in the frame where its up is +Y and its feet start at the origin.
// "Level" means across that up. Private to the controller: mover.c holds the sweep and the
// collide-and-slide that the other moves are made of.
#pragma once

#include "geometry/planes.h"
#include "physics/character/character.h"
#include "physics/gates.h"

#define NEGLIGIBLE 1e-6f // metres of motion

/// Sweeps in one slide. A corner takes three, and each step climbed takes one more.
enum { MAX_SLIDES = 10 };

typedef struct {
  World *world;
  Body *body;
  Character *character;
  Frame frame;
  Nearby *nearby;
  vec3s middle;       ///< in the world, as the move begins
  bool sees_openings; ///< gates have cut into what is nearby
  Box gathered;       ///< `nearby` holds every triangle in here

  // Which bodies are in the way, besides what the mask says. Call mover_refilter after a change.
  const Body *only, *ignored;
  bool is_carried;   ///< moving platforms and their riders are ignored
  bool passes_loose; ///< so are rigid bodies that can give way, but for its floor
  bool passes_characters;

  vec3s feet, velocity;
  bool on_floor;
  Contact floor; ///< while on the floor; a contact's source is the index of its body
  float step_rise;
  bool leaves_no_trail;
  bool records_collisions; ///< whether touches become the character's collisions
} Mover;

void mover_begin(Mover *mover, World *world, Body *body);

/// Gives the character the floor that the mover has, or has not.
void mover_keep_floor(Mover *mover);

/// Puts the character where the mover is.
void mover_end(Mover *mover);

static inline void mover_refilter(Mover *mover) { mover->gathered = box_empty(); }

/// Gathers at once what this motion is likely to need.
void mover_gather_for_motion(Mover *mover, vec3s motion);

/// Makes sure that `nearby` holds the triangles in a region.
void mover_gather_region(Mover *mover, Box region);

int mover_contacts(Mover *mover, float reach, Contact *contacts, int capacity);

/// Sweeps the capsule along a line. Returns 1, or the fraction done before `contact` stopped it.
float mover_advance(Mover *mover, vec3s motion, Contact *contact);

/// Collide and slide, with no floors or steps. Clips the velocity.
void mover_slide(Mover *mover, vec3s motion);

/// Adds its position to the body's trail, so that an area inside a bend of its path is not entered.
void mover_mark_trail(Mover *mover);

Collision mover_collision(const Mover *mover, const Contact *contact);

typedef enum { TOUCH_FLOOR, TOUCH_WALL, TOUCH_CEILING } Touch;

void mover_record(Mover *mover, const Contact *contact, Touch touch);

/// Records a contact that is in the way, as a wall or as a ceiling.
Touch mover_record_obstacle(Mover *mover, const Contact *contact);

static inline const Body *mover_body_of(const Mover *mover, const Contact *contact) {
  return mover->world->bodies.slots.items[contact->source].item;
}

static inline bool mover_can_stand_on(const Mover *mover, vec3s normal) {
  return normal.y >= mover->character->floor_cosine;
}

/// The tangent of `max_slope`.
static inline float mover_max_gradient(const Mover *mover) {
  float cosine = mover->character->floor_cosine;
  return sqrtf(1 - cosine * cosine) / cosine;
}

static inline float mover_snap_length(const Mover *mover) {
  const CharacterSettings *settings = &mover->character->settings;
  return settings->snap_length < 0 ? settings->step_height : settings->snap_length;
}

/// How far a level motion climbs on a ramp with this normal.
static inline float ramp_rise(vec3s ramp, vec3s level) {
  return -(ramp.x * level.x + ramp.z * level.z) / ramp.y;
}

/// What is left of a level motion that follows a ramp and may not enter these surfaces.
vec3s clip_level_motion(vec3s level, vec3s ramp, const Plane *surfaces, int count);

// mover_recover.c

/// Depenetration: gets out of whatever it overlaps. `motion` is where it is about to go.
void mover_recover(Mover *mover, vec3s motion);

/// To the nearest free spot beside those that it is inside. False if there is none.
bool mover_leave_crowd(Mover *mover);

/// Whether a platform may push it into this body, which will then give way.
static inline bool mover_can_shove(const Mover *mover, const Body *body) {
  return body->is_dynamic && !mover->character->is_jammed &&
         !handle_equal(body->handle, mover->character->floor.body);
}

void mover_set_crushed(Mover *mover, const Body *crusher);

// mover_walk.c and mover_fly.c. Each returns the fraction of the motion left for the other.

/// `aloft` is the fraction of the time without a floor: what is left, and its last stride.
float mover_walk(Mover *mover, vec3s level, float *aloft);
float mover_fly(Mover *mover, vec3s level, float rise);

/// Comes down onto a floor within the snap length, or stays where it is.
void mover_snap(Mover *mover);
