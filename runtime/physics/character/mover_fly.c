// Moving through the air, for a character that has an up. Level motion and rise are kept apart:
// running at a steep slope must not climb it, and brushing a wall must not shorten a jump.
#include "physics/character/ground.h"

#include "core/assert.h"

#define UP v3(0, 1, 0)

typedef struct {
  Plane surfaces[MAX_SLIDES], walls[MAX_SLIDES];
  int surface_count, wall_count;
  vec3s ramp;   ///< the last floor that it brushed on the way up
  float lifted; ///< metres gained to clear steps
} Flight;

/// Whether a steep contact is the edge of a stair, rather than of a ledge with nothing below.
static bool is_stair(Mover *mover, const Contact *contact, float *ledge) {
  float step = mover->character->settings.step_height;
  float limit = max_f(contact->point.y, mover->feet.y + step);
  return ground_find_ledge(mover, contact, limit + CHARACTER_SKIN, ledge) &&
         ground_has_tread(mover, contact, *ledge, step);
}

static void land(Mover *mover, const Contact *floor) {
  mover->floor = *floor;
  mover->on_floor = true;
}

static void stop_at_obstacle(Mover *mover, Flight *flight, const Contact *contact) {
  ASSERT(flight->surface_count < MAX_SLIDES && flight->wall_count <= flight->surface_count);
  vec3s *velocity = &mover->velocity;
  flight->surfaces[flight->surface_count++] = (Plane){contact->normal, 0};
  if (mover_record_obstacle(mover, contact) == TOUCH_CEILING) {
    if (v3_dot(*velocity, contact->normal) < 0) *velocity = v3_slide(*velocity, contact->normal);
  } else {
    flight->walls[flight->wall_count++] = (Plane){contact->normal, 0};
  }
  // A fall along a steep slope keeps its speed: the slide takes sin(slope) of it each tick, which
  // is what gravity gives, whatever the tick rate.
  vec3s level =
      clip_level_motion(v3(velocity->x, 0, velocity->z), UP, flight->walls, flight->wall_count);
  velocity->x = level.x;
  velocity->z = level.z;
  vec3s climb = UP;
  if (velocity->y > 0 && planes_solve(&climb, flight->surfaces, flight->surface_count) &&
      climb.y < 0.01f)
    velocity->y = 0; // wedged under overhangs
  mover_mark_trail(mover);
}

/// Returns whether it has landed.
static bool handle_contact(Mover *mover, Flight *flight, Contact *contact, bool rising) {
  float ledge;
  if (mover_can_stand_on(mover, contact->normal)) {
    if (!rising) {
      land(mover, contact);
      return true;
    }
    flight->ramp = contact->normal;
    flight->surfaces[flight->surface_count++] = (Plane){contact->normal, 0};
    mover_record(mover, contact, TOUCH_FLOOR);
    return false;
  }
  if (is_stair(mover, contact, &ledge)) {
    if (!rising && contact->normal.y > 0.05f) {
      land(mover, contact);
      return true;
    }
    float gained = ground_step_up(mover, ledge);
    flight->lifted += gained;
    if (gained >= CHARACTER_SKIN / 2) return false;
  }
  stop_at_obstacle(mover, flight, contact);
  if (rising || !ground_is_crease(mover, flight->surfaces, flight->surface_count, contact))
    return false;
  land(mover, contact);
  return true;
}

/// A character that is not rising and all but touches a floor is on it.
static void probe_for_floor(Mover *mover) {
  vec3s feet = mover->feet;
  Contact contact;
  bool hit = mover_advance(mover, v3(0, -CHARACTER_SKIN, 0), &contact) < 1;
  if (hit && mover_can_stand_on(mover, contact.normal)) land(mover, &contact);
  else mover->feet = feet;
}

float mover_fly(Mover *mover, vec3s level, float rise) {
  Flight flight = {.ramp = UP};
  float left = 1;
  Contact contact;
  for (int slide = 0; slide < MAX_SLIDES; slide++) {
    vec3s motion = clip_level_motion(v3_scale(level, left), UP, flight.walls, flight.wall_count);
    motion.y = rise > 0 ? max_f(rise * left, ramp_rise(flight.ramp, motion)) : rise * left;
    if (!planes_solve(&motion, flight.surfaces, flight.surface_count) ||
        v3_length(motion) < NEGLIGIBLE)
      break;
    float done = mover_advance(mover, motion, &contact);
    if (done == 1) break;
    left *= 1 - done;
    if (handle_contact(mover, &flight, &contact, rise > 0)) {
      mover_mark_trail(mover);
      return left;
    }
  }
  if (flight.lifted > 0) mover_advance(mover, v3(0, -flight.lifted, 0), &contact);
  if (rise <= 0) probe_for_floor(mover);
  return 0;
}
