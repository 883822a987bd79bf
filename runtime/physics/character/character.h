// The kinematic character controller: a capsule that walks, slides, steps and rides.
#pragma once

#include "physics/world.h"

/// Metres that a character at rest keeps from every surface.
#define CHARACTER_SKIN 0.001f

enum { MAX_COLLISIONS = 8 };

typedef struct {
  Handle body;
  vec3s position; ///< on the surface
  vec3s normal;
} Collision;

/// Call `character_reshape` after changing a setting.
typedef struct {
  float radius, height; ///< metres; a height below twice the radius makes a sphere
  float step_height;    ///< metres from the floor underfoot to the next ledge
  float max_slope;      ///< degrees
  float snap_length;    ///< metres that it drops to stay on the floor; negative: `step_height`
  vec3s up;             ///< unit; the capsule stands along it
  bool floating;        ///< there is no floor: everything is a wall
  bool constant_speed;  ///< speed is kept along a slope, rather than as seen from above
  bool flat_foot;       ///< at the rim of a drop its feet stay level with the top
  bool pushes_characters;
} CharacterSettings;

/// Its ground contact.
typedef struct {
  Handle body;
  vec3s normal;
  float height; ///< of the touching point above the feet: up to a radius on the edge of a step
  bool is_face;
} Floor;

struct Character {
  CharacterSettings settings;
  float mass, push_force; ///< kilograms and newtons, against rigid bodies
  bool rides_rigid;       ///< it is among the world's `riders`
  vec3s floor_load;       ///< newtons a kilogram that it put on a rigid floor in the last sub-step
  bool follows_gravity;   ///< volumes give it its up
  vec3s saved_up;         ///< what it had before volumes set it; zero outside them
  float floor_cosine;     ///< of `max_slope`
  vec3s velocity;         ///< metres a second, not counting a platform's
  Vec3d feet;             ///< doubles, so that a creep is as even 5 km out as at the origin
  vec3s last_up;          ///< the up of its last move; zero after a teleport

  // What the last move found.
  bool on_floor, on_wall, on_ceiling, crushed;
  Floor floor;
  vec3s wall_normal, ceiling_normal;
  vec3s woke_at;   ///< where it was when it last woke the bodies around it
  vec3s travel;    ///< not counting a platform's
  float step_rise; ///< metres of that which steps added along up, for a view to smooth out
  Collision collisions[MAX_COLLISIONS];
  int collision_count;

  vec3s carried;           ///< how far a platform has taken it since its last move
  uint64_t carried_step;   ///< and in which step
  vec3s platform_velocity; ///< at its last move
  vec3s carried_turn, platform_angular_velocity; ///< the same for its turn
  vec3s shove;        ///< how far platforms have pushed it into loose bodies since those last moved
  bool is_jammed;     ///< such a body has not given way
  vec3s acceleration; ///< what its script last added to its velocity, a second, between two moves
                      ///< aloft
  vec3s left_velocity;      ///< as its last move left it
  bool was_aloft;           ///< after that move, and it has not been teleported since
  vec3s inherited_velocity; ///< the level velocity that a platform handed over when it left
  LeafCache leaves;         ///< of the level round it
};

/// Moves by `velocity * seconds`, slides along what it meets, and leaves the slid velocity.
/// Never ends inside geometry or beyond it, however fast it goes.
void character_move_and_slide(World *world, Body *body, float seconds);

/// Moves until something is in the way, and says whether something was. `travel` is set either way.
bool character_move_and_collide(World *world, Body *body, vec3s motion, Collision *collision,
                                vec3s *travel);

/// The same from any place, and with nothing changed.
bool character_test_move(World *world, Body *body, Vec3d from, vec3s motion, Collision *collision,
                         vec3s *travel);

/// Puts it on a floor that is within its snap length, if there is one.
void character_snap_to_floor(World *world, Body *body);

/// Whether it could grow to this height where it stands.
bool character_has_room(World *world, Body *body, float height);

/// Moves aside a character that a motion would run into. Gives the direction of that push, if it
/// has given way; else zero.
vec3s character_push_others(World *world, Body *body, vec3s motion);

void character_reshape(World *world, Body *body);

/// Where it touches its floor.
static inline Vec3d character_ground_point(const Character *character) {
  return d3_along(character->feet, d3(v3_sub(character->settings.up, character->floor.normal)),
                  character->settings.radius);
}

// For the world's use.
void character_init(World *world, Body *body);
void character_teleported(Body *body);
PlacedShape character_capsule(const Character *character, vec3s feet);

/// Of what no property shows. Those are hashed by their rows, in nodes/.
Hash character_hash(Hash hash, const Character *character);
