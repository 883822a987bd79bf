#include "physics/character/ground.h"

#define PROBE 0.01f       // metres from an edge at which its two sides are looked at
#define ALLOWANCE 0.002f  // metres; a step of exactly `step_height` is climbed
#define UPRIGHT 0.02f     // a normal that rises less than this is a side's
#define CREASE_SINE 0.17f // a crease that falls less than 10 degrees holds a character still

enum { TREADS_IN_RADIUS = 6 }; // a shallower one is a moulding, not a stair

/// The level direction from the capsule into what it touches.
static vec3s inward(const Contact *contact) {
  return v3_normalize(v3(-contact->normal.x, 0, -contact->normal.z));
}

static float gradient(float cosine) {
  return sqrtf(max_f(1 - cosine * cosine, 0)) / max_f(cosine, UPRIGHT);
}

static bool probe(Mover *mover, vec3s point, float low, float high, Surface *surface) {
  mover_gather_region(mover, (Box){v3(point.x, low, point.z), v3(point.x, high, point.z)});
  return nearby_probe_vertical(mover->nearby, point, low, high, surface);
}

static bool is_walkable(const Mover *mover, const Surface *surface) {
  return surface->slope_cosine >= mover->character->floor_cosine;
}

float ground_step_limit(const Mover *mover, vec3s point) {
  const Contact *floor = &mover->floor;
  float base = floor->point.y;
  if (floor->on_face && mover_can_stand_on(mover, floor->normal)) {
    // A ramp goes on rising up to the foot of the step.
    vec3s touching = v3_along(mover->feet, floor->normal, -mover->nearby->radius);
    base += max_f(ramp_rise(floor->normal, v3_sub(point, touching)), 0);
  }
  return base + mover->character->settings.step_height + ALLOWANCE;
}

float ground_stair_limit(Mover *mover, const Contact *contact) {
  float limit = ground_step_limit(mover, contact->point);
  if (contact->point.y <= limit || contact->on_face || contact->normal.y < UPRIGHT) return limit;
  float step = mover->character->settings.step_height + ALLOWANCE;
  for (int back = TREADS_IN_RADIUS; back > 0; back--) {
    vec3s point = v3_along(contact->point, inward(contact),
                           -(float)back * mover->nearby->radius / TREADS_IN_RADIUS);
    point.y = limit;
    Surface tread;
    if (probe(mover, point, limit - step, limit, &tread) && is_walkable(mover, &tread))
      limit = tread.height + step;
  }
  return limit;
}

bool ground_has_tread(Mover *mover, const Contact *contact, float ledge, float depth) {
  // Further back too, for open stairs with gaps between their treads and for sloping kerbs.
  for (int i = 0; i < 3; i++) {
    float back = PROBE + (float)i * mover->nearby->radius / 2;
    vec3s point = v3_along(contact->point, inward(contact), -back);
    point.y = ledge;
    Surface tread;
    float slack = ALLOWANCE + PROBE * mover_max_gradient(mover);
    if (probe(mover, point, ledge - depth - slack, ledge + ALLOWANCE, &tread) &&
        is_walkable(mover, &tread))
      return true;
  }
  return false;
}

bool ground_is_floor(Mover *mover, const Contact *contact, float limit) {
  if (!mover_can_stand_on(mover, contact->normal)) return false;
  // A wide capsule meets even a high edge at a gentle angle.
  return contact->on_face || contact->point.y <= limit ||
         ground_has_tread(mover, contact, contact->point.y, mover->character->settings.step_height);
}

/// The capsule's side is against it, so only a step higher than its radius can be there.
static bool find_ledge_beside(Mover *mover, const Contact *contact, float limit, float *ledge) {
  float low = mover->feet.y + mover->nearby->base * (1 - 2 * UPRIGHT);
  if (limit < low) return false;
  vec3s point = v3_along(contact->point, inward(contact), PROBE);
  point.y = limit;
  Surface top;
  float slack = PROBE * mover_max_gradient(mover);
  if (!probe(mover, point, low - slack, limit + slack, &top) || !is_walkable(mover, &top))
    return false;
  *ledge = top.height;
  return top.height - PROBE * gradient(top.slope_cosine) <= limit;
}

/// Follows the surface uphill from the contact until it levels off, turns down or passes the limit.
static bool follow_uphill(Mover *mover, const Contact *contact, float limit, float *ledge) {
  vec3s point = contact->point;
  vec3s direction = inward(contact);
  float steepness = gradient(contact->normal.y);
  float stride = PROBE;
  for (int i = 0; i < 24 && point.y <= limit; i++) {
    *ledge = point.y;
    point = v3_along(point, direction, stride);
    Surface next;
    if (!probe(mover, point, point.y - 4 * stride, point.y + stride * steepness + 2 * PROBE, &next))
      return i == 0 && !contact->on_face; // the top of something thin
    if (is_walkable(mover, &next) && (i > 0 || contact->on_face))
      *ledge = max_f(*ledge, next.height);
    if (is_walkable(mover, &next) || next.height < point.y) return *ledge <= limit;
    point.y = next.height;
    steepness = gradient(next.slope_cosine);
    stride = max_f(mover->character->settings.step_height / 8, PROBE) / max_f(steepness, 1);
  }
  return false;
}

/// Something small and light is to be kicked along, not climbed.
static bool is_clutter(const Mover *mover, const Body *body) {
  return body->pushable_mass > 0 && mover->character->push_force > 0 &&
         body->pushable_mass < mover->character->mass / 4 &&
         v3_largest(box_half(body->placed.bounds)) < mover->nearby->radius;
}

bool ground_find_ledge(Mover *mover, const Contact *contact, float limit, float *ledge) {
  if (contact->normal.y < -UPRIGHT || mover->character->settings.step_height <= 0) return false;
  const Body *body = mover_body_of(mover, contact);
  if (body->kind == BODY_CHARACTER || is_clutter(mover, body)) return false;
  if (contact_round_top(contact, ledge)) return *ledge <= limit;
  if (contact->normal.y < UPRIGHT) return find_ledge_beside(mover, contact, limit, ledge);
  if (contact->point.y > limit) return false;
  float cosine = mover->character->floor_cosine; // the hip of a steep roof is no way up it
  if (!contact->on_face && contact_edge_rise(contact) > sqrtf(1 - cosine * cosine)) return false;
  return follow_uphill(mover, contact, limit, ledge);
}

float ground_step_up(Mover *mover, float ledge) {
  float before = mover->feet.y;
  float needed = ledge + CHARACTER_SKIN + NEARBY_SLOP - before;
  if (needed < CHARACTER_SKIN / 2) return 0;
  Contact ceiling;
  mover_advance(mover, v3(0, needed, 0), &ceiling);
  return mover->feet.y - before;
}

bool ground_is_crease(const Mover *mover, const Plane *surfaces, int count, Contact *contact) {
  vec3s slip = v3(0, -1, 0);
  if (count < 2 || !planes_solve(&slip, surfaces, count)) return false;
  vec3s normal = v3_normalize(v3(slip.x, slip.y + 1, slip.z));
  if (v3_length(slip) > CREASE_SINE || !mover_can_stand_on(mover, normal)) return false;
  contact->normal = normal;
  contact->point = mover->feet;
  contact->on_face = true;
  return true;
}

void ground_stand_on_rim(Mover *mover) {
  const Contact *floor = &mover->floor;
  float top;
  float sunk = floor->point.y - mover->feet.y;
  if (floor->on_face || sunk < CHARACTER_SKIN || contact_round_top(floor, &top) ||
      ground_has_tread(mover, floor, floor->point.y, mover->character->settings.step_height))
    return;
  Surface behind; // on a slope, the feet are below where it touches anyway
  vec3s point = v3_along(floor->point, inward(floor), PROBE);
  if (probe(mover, point, point.y - 2 * PROBE, point.y + 2 * PROBE, &behind))
    sunk -= mover->nearby->radius * (1 - behind.slope_cosine);
  mover->step_rise += ground_step_up(mover, mover->feet.y + sunk - NEARBY_SLOP);
}
