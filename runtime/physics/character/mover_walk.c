// Moving on the floor. Each stride goes forward, over ramps and steps and along walls, and then
// comes down onto whatever is underfoot.
#include "physics/character/ground.h"

#include "core/assert.h"

enum { MAX_STRIDES = 64 };

#define UP v3(0, 1, 0)
#define CREEP (10 * NEARBY_SLOP) // metres in a stride

typedef struct {
  Plane walls[MAX_SLIDES];
  int wall_count;
  vec3s ramp;       ///< the normal of the plane that the stride follows
  bool may_descend; ///< not off an edge, which may be a cliff's
  float lifted;     ///< metres gained to clear steps
  float highest_ledge;
} Stride;

static vec3s along_ramp(const Mover *mover, const Stride *stride, vec3s level) {
  vec3s motion = v3(level.x, ramp_rise(stride->ramp, level), level.z);
  if (!stride->may_descend) motion.y = max_f(motion.y, 0);
  else if (mover->character->settings.constant_speed)
    motion = v3_scale(motion, v3_length(level) / v3_length(motion));
  return motion;
}

static void handle_contact(Mover *mover, Stride *stride, const Contact *contact) {
  float limit = ground_stair_limit(mover, contact);
  float ledge;
  if (ground_is_floor(mover, contact, limit)) {
    stride->ramp = contact->normal;
    stride->may_descend = false;
    return;
  }
  if (!mover_can_stand_on(mover, contact->normal) &&
      ground_find_ledge(mover, contact, limit, &ledge)) {
    float gained = ground_step_up(mover, ledge);
    stride->lifted += gained;
    if (gained >= CHARACTER_SKIN / 2) {
      stride->ramp = UP;
      stride->highest_ledge = max_f(stride->highest_ledge, ledge);
      return;
    }
  }
  ASSERT(stride->wall_count < MAX_SLIDES);
  stride->walls[stride->wall_count++] = (Plane){contact->normal, 0};
  // The ramp may have ended before this ceiling. If not, the next sweep finds it again.
  if (contact->normal.y < -0.01f) stride->ramp = UP;
  mover_record_obstacle(mover, contact);
  mover_mark_trail(mover);
}

/// A creep sinks into an edge too slowly for a sweep to notice, so it looks further ahead.
static void step_up_early(Mover *mover, Stride *stride, vec3s level) {
  vec3s start = mover->feet;
  Contact contact;
  float done = mover_advance(mover, v3_scale(v3_normalize(level), CREEP), &contact);
  mover->feet = start;
  float ledge;
  if (done == 1 || mover_can_stand_on(mover, contact.normal) ||
      !ground_find_ledge(mover, &contact, ground_stair_limit(mover, &contact), &ledge))
    return;
  stride->lifted += ground_step_up(mover, ledge);
  stride->highest_ledge = ledge;
}

static void go_forward(Mover *mover, Stride *stride, vec3s level) {
  float length2 = v3_length2(level);
  if (length2 > NEGLIGIBLE * NEGLIGIBLE && length2 < CREEP * CREEP)
    step_up_early(mover, stride, level);
  for (int slide = 0; slide < MAX_SLIDES; slide++) {
    vec3s allowed = clip_level_motion(level, stride->ramp, stride->walls, stride->wall_count);
    if (v3_length2(allowed) < NEGLIGIBLE * NEGLIGIBLE) return;
    Contact contact;
    float done = mover_advance(mover, along_ramp(mover, stride, allowed), &contact);
    if (done == 1) return;
    level = v3_scale(level, 1 - done);
    handle_contact(mover, stride, &contact);
  }
}

/// The edge of a step holds a character that is climbing it, or that has a next step to go down
/// to. The edge of a cliff lets it go.
static bool holds_on_edge(Mover *mover, const Contact *contact, float limit, vec3s travel) {
  float ledge;
  if (mover_can_stand_on(mover, contact->normal) ||
      !ground_find_ledge(mover, contact, limit, &ledge))
    return false;
  bool leaving = contact->normal.x * travel.x + contact->normal.z * travel.z > NEGLIGIBLE;
  return !leaving ||
         ground_has_tread(mover, contact, ledge,
                          max_f(mover_snap_length(mover), mover->character->settings.step_height));
}

/// Comes down by at most `reach`, sliding off what is too steep. False if that finds no floor.
static bool snap_to_floor(Mover *mover, float reach, float limit, vec3s travel, Contact *floor) {
  Plane steep[4];
  for (int count = 0; count < (int)COUNT_OF(steep);) {
    vec3s motion = v3(0, -reach, 0);
    if (count && !planes_solve(&motion, steep, count)) return false;
    float done = mover_advance(mover, motion, floor);
    if (done == 1) return false;
    if (floor->point.y > limit) limit = max_f(limit, ground_stair_limit(mover, floor));
    if (ground_is_floor(mover, floor, limit) || holds_on_edge(mover, floor, limit, travel))
      return true;
    reach *= 1 - done;
    steep[count++] = (Plane){floor->normal, 0};
    if (ground_is_crease(mover, steep, count, floor)) return true;
  }
  return false;
}

static void take_stride(Mover *mover, vec3s level, float length, vec3s velocity) {
  Contact before = mover->floor;
  Contact after;
  vec3s start = mover->feet;
  bool on_ramp = mover_can_stand_on(mover, before.normal);
  Stride stride = {.ramp = on_ramp ? before.normal : UP,
                   .may_descend = on_ramp && before.on_face,
                   .highest_ledge = -INFINITY};
  go_forward(mover, &stride, level);
  if (stride.wall_count) {
    vec3s slid = clip_level_motion(v3(velocity.x, 0, velocity.z), stride.ramp, stride.walls,
                                   stride.wall_count);
    mover->velocity.x = slid.x;
    mover->velocity.z = slid.z;
  }

  vec3s top = mover->feet;
  vec3s travel = v3_sub(top, start);
  float slope = length * min_f(mover_max_gradient(mover), 2);
  float drop =
      mover_snap_length(mover) + (mover_snap_length(mover) > 0 ? slope : 0) + 2 * CHARACTER_SKIN;
  if (mover->character->settings.flat_foot && !before.on_face)
    drop = max_f(drop, mover->nearby->radius / 2); // it may be held up over a rim
  float limit = max_f(ground_step_limit(mover, top), stride.highest_ledge + CHARACTER_SKIN);
  bool found_floor = snap_to_floor(mover, max_f(travel.y, 0) + drop, limit, travel, &after);
  mover->on_floor = found_floor && after.point.y >= before.point.y + min_f(travel.y, 0) - drop;
  if (!mover->on_floor) {
    mover->feet = top;
    if (stride.lifted > 0) mover_advance(mover, v3(0, -stride.lifted, 0), &after);
    return;
  }
  mover->floor = after;
  float rise = mover->feet.y - start.y;
  bool smooth = before.on_face && after.on_face && stride.lifted == 0 &&
                fabsf(rise) <= slope + CHARACTER_SKIN;
  if (!smooth) mover->step_rise += rise;
}

float mover_walk(Mover *mover, vec3s level, float *aloft) {
  ASSERT(mover->on_floor && level.y == 0);
  // No stride is long enough to skip a step or to bridge a gap that the capsule would fall into.
  float length = v3_length(level);
  int strides = 1 + (int)min_f(length / (mover->nearby->radius / 2), MAX_STRIDES);
  if (strides > 1) {
    level = v3_divide(level, (float)strides);
    length /= (float)strides;
  }
  vec3s velocity = mover->velocity;
  for (int taken = 1; taken <= strides; taken++) {
    vec3s start = mover->feet;
    take_stride(mover, level, length, velocity);
    if (!mover->on_floor) {
      *aloft = (float)(strides - taken + 1) / (float)strides;
      return (float)(strides - taken) / (float)strides;
    }
    if (taken < strides && v3_distance(mover->feet, start) < NEGLIGIBLE) break;
  }
  return 0;
}

void mover_snap(Mover *mover) {
  vec3s start = mover->feet;
  float reach = mover_snap_length(mover) + 2 * CHARACTER_SKIN;
  Contact floor;
  mover->on_floor = snap_to_floor(mover, reach, ground_step_limit(mover, start), v3_all(0), &floor);
  if (mover->on_floor) mover->floor = floor;
  else mover->feet = start;
}
